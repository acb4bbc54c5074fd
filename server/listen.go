package server

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"strconv"
)

// HTTPConfig describes the HTTP service.
type HTTPConfig struct {
	Host string
	Port int // 0 takes a free one
	// AllowedHosts replaces the Host headers that are served by default: those
	// of loopback, and Host. "*" allows all.
	AllowedHosts []string
	CORSOrigins  []string

	Token, TokenFile     string
	AllowUnauthenticated bool
	CertFile, KeyFile    string

	RateLimit      int   // requests a minute for each caller; 0 for no limit
	MaxBodyBytes   int64 // 0 for the default
	MaxUploadBytes int64 // 0 for the default

	// Replica names this server among those behind one load balancer.
	Replica string
	// RequiredMetadata are the keys that every REST action must carry.
	RequiredMetadata []string
}

// NamePrefix begins every session name that this server makes up.
func (c *HTTPConfig) NamePrefix() string {
	if c.Replica == "" {
		return ""
	}
	return c.Replica + "."
}

// Listener is a service whose settings have been checked. Listen binds it, and
// Serve runs it.
type Listener struct {
	cfg         Config
	tokens      *reloading[tokens]
	certificate *certificate
	sockets     []net.Listener
}

// NewListener reads the tokens and the certificate, and refuses unsafe settings.
func NewListener(cfg Config) (l *Listener, err error) {
	defaults := DefaultConfig().HTTP
	cfg.HTTP.MaxBodyBytes = cmp.Or(cfg.HTTP.MaxBodyBytes, defaults.MaxBodyBytes)
	cfg.HTTP.MaxUploadBytes = cmp.Or(cfg.HTTP.MaxUploadBytes, defaults.MaxUploadBytes)
	l = &Listener{cfg: cfg}
	if l.tokens, err = loadTokens(cfg); err != nil {
		return nil, err
	}
	if c := cfg.HTTP; !isLoopback(hostname(c.Host)) && l.tokens == nil && !c.AllowUnauthenticated {
		return nil, fmt.Errorf("--host %s would let anyone who can reach it drive the browser. Set AXWRIGHT_AUTH_TOKEN or --auth-token-file, or pass --allow-unauthenticated", c.Host)
	}
	if cfg.HTTP.CertFile != "" {
		l.certificate, err = loadCertificate(cfg.HTTP.CertFile, cfg.HTTP.KeyFile, cfg.Log)
	}
	return l, err
}

// Listen binds the port.
func (l *Listener) Listen() error {
	host, port := hostname(l.cfg.HTTP.Host), l.cfg.HTTP.Port
	local := host == "localhost"
	if local {
		host = "127.0.0.1"
	}
	first, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
	if err != nil {
		return fmt.Errorf("%w. Choose another --port or --host", err)
	}
	l.sockets = append(l.sockets, first)
	// Some clients take localhost for ::1 alone. Not every machine has that.
	if local {
		if second, err := net.Listen("tcp", net.JoinHostPort("::1", strconv.Itoa(l.Port()))); err == nil {
			l.sockets = append(l.sockets, second)
		}
	}
	return nil
}

// Port is the port that Listen has bound.
func (l *Listener) Port() int { return l.sockets[0].Addr().(*net.TCPAddr).Port }

// URL is the service's address as seen from this machine.
func (l *Listener) URL() string {
	scheme, host := "http://", hostname(l.cfg.HTTP.Host)
	if l.certificate != nil {
		scheme = "https://"
	}
	if ip, err := netip.ParseAddr(host); err == nil && ip.IsUnspecified() {
		host = "localhost"
	}
	return scheme + net.JoinHostPort(host, strconv.Itoa(l.Port()))
}
