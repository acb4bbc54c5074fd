package server

import (
	"context"
	"crypto/tls"
	"fmt"
	"time"

	"github.com/rs/zerolog"

	"github.com/axwright/axwright/internal/textfile"
)

const (
	// expiryNotice is how long before its end a certificate is warned about.
	expiryNotice   = 14 * 24 * time.Hour
	expiryReminder = 12 * time.Hour
)

// certificate is the service's key pair, which follows its files.
type certificate struct{ *reloading[*tls.Certificate] }

func loadCertificate(certFile, keyFile string, log zerolog.Logger) (*certificate, error) {
	r, err := newReloading(log, func() (*tls.Certificate, error) {
		chain, err := textfile.Read(certFile)
		if err != nil {
			return nil, fmt.Errorf("--tls-cert: %w", err)
		}
		key, err := textfile.Read(keyFile)
		if err != nil {
			return nil, fmt.Errorf("--tls-key: %w", err)
		}
		pair, err := tls.X509KeyPair([]byte(chain), []byte(key))
		if err != nil {
			return nil, fmt.Errorf("--tls-cert and --tls-key must be a PEM certificate and its unencrypted key: %w", err)
		}
		warnOfExpiry(log, &pair)
		return &pair, nil
	}, certFile, keyFile)
	return &certificate{r}, err
}

func (c *certificate) config() *tls.Config {
	return &tls.Config{
		MinVersion:     tls.VersionTLS12,
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return c.get(), nil },
	}
}

// remind repeats the warning until ctx ends.
func (c *certificate) remind(ctx context.Context) {
	for ticks := time.Tick(expiryReminder); ; {
		select {
		case <-ticks:
			warnOfExpiry(c.log, c.get())
		case <-ctx.Done():
			return
		}
	}
}

func warnOfExpiry(log zerolog.Logger, pair *tls.Certificate) {
	switch end := pair.Leaf.NotAfter; {
	case time.Now().After(end):
		log.Error().Time("expires", end).Msg("the TLS certificate has expired; replace its files, which needs no restart")
	case time.Until(end) < expiryNotice:
		log.Warn().Time("expires", end).Msg("the TLS certificate expires soon; replace its files, which needs no restart")
	}
}
