package egress

import (
	"context"
	"errors"
	"net"
	"net/http"

	"github.com/axwright/axwright/internal/origin"
)

// RoundTrip makes a request of our own, under the rules of the browser's connections.
func (c Config) RoundTrip(r *http.Request) (*http.Response, error) {
	to, known := origin.Of(r.URL.String())
	if !known {
		return nil, errors.New("the address must start with http:// or https://")
	}
	if reason := c.Rules.Origins.Refusal(to); reason != "" {
		return nil, Refusal(reason)
	}
	transport := &http.Transport{DisableKeepAlives: true, TLSClientConfig: c.tlsConfig(to)}
	switch via := c.Upstream.via(to); {
	case via == nil:
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return c.Rules.dial(ctx, to) }
	case c.Rules.IsService(r.Context(), to):
		return nil, ErrOwnPort
	case !to.Secure && isHTTP(via):
		transport.Proxy = http.ProxyURL(via)
	default:
		transport.DialContext = func(ctx context.Context, _, _ string) (net.Conn, error) { return tunnel(ctx, via, to) }
	}
	return transport.RoundTrip(r)
}
