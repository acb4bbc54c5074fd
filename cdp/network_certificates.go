package cdp

import (
	"crypto/tls"
	"fmt"

	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/internal/egress"
	"github.com/axwright/axwright/internal/origin"
)

// ClientCertificate is presented to one https origin, in a browser that Start launches.
type ClientCertificate struct {
	Origin      string
	Certificate tls.Certificate
}

// proxied reports whether a browser that we launch connects through our proxy.
func (c *Config) proxied() bool { return c.Guard.restricts() || len(c.ClientCertificates) > 0 }

// loadCertificates lets the browser trust the proxy that presents them.
func (b *Browser) loadCertificates(o *launch.Options) (err error) {
	if len(b.cfg.ClientCertificates) == 0 {
		return nil
	}
	byOrigin := map[origin.Origin][]tls.Certificate{}
	for _, c := range b.cfg.ClientCertificates {
		to, known := origin.Of(c.Origin)
		if !known || !to.Secure {
			return fmt.Errorf("a client certificate needs an origin such as https://example.com, not %s", quoted(c.Origin))
		}
		byOrigin[to] = append(byOrigin[to], c.Certificate)
	}
	if b.guard.certificates, err = egress.NewCertificates(byOrigin); err == nil {
		o.Args = append(o.Args, "--ignore-certificate-errors-spki-list="+b.guard.certificates.Fingerprint())
	}
	return err
}
