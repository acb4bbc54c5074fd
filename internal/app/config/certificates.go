package config

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"os"

	"github.com/youmark/pkcs8"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/textfile"
)

func (r *reader) clientCertificates(n node) (err error) {
	entries := []node{n}
	if n.isOff() {
		return nil
	} else if n.isList() {
		entries, err = n.children()
	}
	for i := 0; i < len(entries) && err == nil; i++ {
		var c cdp.ClientCertificate
		c, err = r.clientCertificate(entries[i])
		r.File.Certificates = append(r.File.Certificates, c)
	}
	return err
}

func (r *reader) clientCertificate(n node) (c cdp.ClientCertificate, err error) {
	fields, err := n.fields(1, "origin", "certPath", "keyPath", "cert", "key", "pfxPath", "passphrase")
	if err != nil {
		return c, err
	}
	site, err := webAddress(fields["origin"])
	if err != nil || site.Scheme != "https" {
		return c, fields["origin"].errorf("must be an origin such as https://example.com")
	}
	values, err := exactly(fields)
	if err != nil {
		return c, err
	}
	for _, name := range []string{"cert", "key"} {
		if path := values[name+"Path"]; path != "" {
			if values[name], err = textfile.Read(r.fromFolder(path)); err != nil {
				return c, fields[name+"Path"].errorf("%w", err)
			}
		}
	}
	c.Origin = site.String()
	switch pfx, pair := values["pfxPath"] != "", values["cert"] != "" && values["key"] != ""; {
	case pfx == pair:
		err = errors.New("needs either certPath and keyPath, or pfxPath")
	case pfx:
		c.Certificate, err = readPFX(r.fromFolder(values["pfxPath"]), values["passphrase"])
	default:
		c.Certificate, err = readPair(values["cert"], values["key"], values["passphrase"])
	}
	if err != nil {
		return c, n.errorf("%w", err)
	}
	return c, nil
}

func readPFX(path, passphrase string) (tls.Certificate, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return tls.Certificate{}, err
	}
	key, leaf, issuers, err := pkcs12.DecodeChain(data, passphrase)
	if err != nil {
		return tls.Certificate{}, fmt.Errorf("%w. Check pfxPath and passphrase", err)
	}
	c := tls.Certificate{Certificate: [][]byte{leaf.Raw}, PrivateKey: key}
	for _, issuer := range issuers {
		c.Certificate = append(c.Certificate, issuer.Raw)
	}
	return c, nil
}

func readPair(cert, key, passphrase string) (tls.Certificate, error) {
	plain, err := decrypt([]byte(key), []byte(passphrase))
	if err != nil {
		return tls.Certificate{}, errors.New("the key is encrypted, and passphrase does not open it")
	}
	c, err := tls.X509KeyPair([]byte(cert), plain)
	if err != nil {
		return c, fmt.Errorf("%w. Give a certificate and its key, both as PEM", err)
	}
	return c, nil
}

// decrypt returns PEM with its private key in the clear.
func decrypt(text, passphrase []byte) ([]byte, error) {
	for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
		var plain []byte
		var err error
		switch {
		case block.Type == "ENCRYPTED PRIVATE KEY":
			var key any
			if key, err = pkcs8.ParsePKCS8PrivateKey(block.Bytes, passphrase); err == nil {
				plain, err = x509.MarshalPKCS8PrivateKey(key)
			}
		case block.Headers["DEK-Info"] != "":
			plain, err = x509.DecryptPEMBlock(block, passphrase) //nolint:staticcheck // a weak format, in which keys still come
		default:
			continue
		}
		return pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: plain}), err
	}
	return text, nil
}
