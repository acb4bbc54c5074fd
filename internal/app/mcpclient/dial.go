package mcpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/mark3labs/mcp-go/client"
	"github.com/mark3labs/mcp-go/client/transport"
	"github.com/mark3labs/mcp-go/mcp"
)

// Remote says how to reach a server over HTTP.
type Remote struct {
	// URL is the endpoint. One whose path ends in /sse gets the legacy SSE transport.
	URL     string
	Token   string // a bearer token, if any
	Headers map[string]string
	// Protocol is the version to ask for. Default: the newest that has sessions.
	Protocol string
	HTTP     *http.Client // nil for the default
}

// Dial connects to a server and shakes hands. ctx bounds the handshake only.
// Close ends the MCP session.
func Dial(ctx context.Context, r Remote) (*Client, error) {
	u, err := url.Parse(r.URL)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" {
		return nil, errors.New("the server's address must look like http://localhost:8931/mcp")
	}
	wire, err := r.transport(strings.HasSuffix(u.Path, "/sse"))
	if err != nil {
		return nil, err
	}
	c := &Client{mcp: client.NewClient(wire, client.WithProtocolVersion(cmp.Or(r.Protocol, mcp.LATEST_LEGACY_PROTOCOL_VERSION)))}
	if err = c.mcp.Start(context.WithoutCancel(ctx)); err == nil {
		err = c.initialize(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("connect to %s: %w", u.Redacted(), errors.Join(err, c.Close()))
	}
	return c, nil
}

func (r Remote) transport(sse bool) (transport.Interface, error) {
	headers := map[string]string{}
	if r.Token != "" {
		headers["Authorization"] = "Bearer " + r.Token
	}
	for name, value := range r.Headers {
		headers[http.CanonicalHeaderKey(name)] = value
	}
	web, quiet := cmp.Or(r.HTTP, &http.Client{}), slog.New(slog.DiscardHandler)
	if sse {
		return transport.NewSSE(r.URL, transport.WithHeaders(headers), transport.WithHTTPClient(web), transport.WithSSELogger(quiet))
	}
	return transport.NewStreamableHTTP(r.URL, transport.WithHTTPHeaders(headers), transport.WithHTTPBasicClient(web), transport.WithHTTPLogger(quiet))
}
