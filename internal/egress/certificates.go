package egress

import (
	"bytes"
	"context"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"errors"
	"io"
	"net"
	"time"

	"github.com/axwright/axwright/internal/origin"
)

// Certificates are client certificates by origin. The protocol cannot give one
// to the browser, so for those origins the proxy ends the browser's TLS and
// makes a connection of its own. The browser has to trust Fingerprint.
type Certificates struct {
	byOrigin map[origin.Origin][]tls.Certificate
	// key never leaves this process, and ends with the browser.
	key *ecdsa.PrivateKey
}

// NewCertificates makes the key with which a proxy stands in for the origins.
func NewCertificates(byOrigin map[origin.Origin][]tls.Certificate) (*Certificates, error) {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	return &Certificates{byOrigin, key}, err
}

// Fingerprint is the hash of the proxy's public key, as Chrome takes it.
func (c *Certificates) Fingerprint() string {
	public, _ := x509.MarshalPKIXPublicKey(c.key.Public()) // P-256 always marshals
	sum := sha256.Sum256(public)
	return base64.StdEncoding.EncodeToString(sum[:])
}

func (c *Certificates) of(to origin.Origin) []tls.Certificate {
	if c == nil {
		return nil
	}
	return c.byOrigin[to]
}

func (c *Certificates) standIn(host string) (tls.Certificate, error) {
	template := &x509.Certificate{NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(24 * time.Hour), DNSNames: []string{host}}
	if ip := net.ParseIP(host); ip != nil {
		template.DNSNames, template.IPAddresses = nil, []net.IP{ip}
	}
	template.Subject.CommonName = "axwright"
	der, err := x509.CreateCertificate(rand.Reader, template, template, c.key.Public(), c.key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: c.key}, err
}

// tlsConfig is for a connection of our own to a server.
func (c Config) tlsConfig(to origin.Origin) *tls.Config {
	return &tls.Config{ServerName: to.Host, Certificates: c.Certificates.of(to), InsecureSkipVerify: c.IgnoreHTTPSErrors} //nolint:gosec // as the user asked
}

// present carries a browser's TLS connection over one that has the client certificate.
func (p *Proxy) present(ctx context.Context, to origin.Origin, browser, server net.Conn, first []byte) {
	var upstream *tls.Conn
	inner := tls.Server(resumed{browser, io.MultiReader(bytes.NewReader(first), browser)}, &tls.Config{
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			outer := p.cfg.tlsConfig(to)
			outer.NextProtos = hello.SupportedProtos
			upstream = tls.Client(server, outer)
			if err := upstream.HandshakeContext(hello.Context()); err != nil {
				p.note(to.Address(), err)
				_ = browser.Close() // an alert would hide the cause
				return nil, err
			}
			own, err := p.cfg.Certificates.standIn(to.Host)
			inner := &tls.Config{Certificates: []tls.Certificate{own}}
			if protocol := upstream.ConnectionState().NegotiatedProtocol; protocol != "" {
				inner.NextProtos = []string{protocol}
			}
			return inner, err
		},
	})
	ctx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	if inner.HandshakeContext(ctx) != nil {
		return
	}
	both(inner, upstream, func() { pump(upstream, inner) }, func() {
		// In TLS 1.3 a server turns a certificate down after the handshake.
		if _, err := io.Copy(inner, upstream); isAlert(err) {
			p.note(to.Address(), err)
		}
	})
}

// resumed is a connection of which some has been read already.
type resumed struct {
	net.Conn
	from io.Reader
}

func (r resumed) Read(p []byte) (int, error) { return r.from.Read(p) }

func isAlert(err error) bool {
	op, ok := errors.AsType[*net.OpError](err)
	return ok && op.Op == "remote error"
}

// tlsError returns Chrome's name for a failure of TLS, or "".
func tlsError(err error) string {
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "net::ERR_CERT_COMMON_NAME_INVALID"
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "net::ERR_CERT_DATE_INVALID"
	}
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return "net::ERR_CERT_AUTHORITY_INVALID"
	}
	if _, ok := errors.AsType[tls.RecordHeaderError](err); ok {
		return "net::ERR_SSL_PROTOCOL_ERROR"
	}
	if isAlert(err) {
		return "net::ERR_BAD_SSL_CLIENT_AUTH_CERT"
	}
	return ""
}
