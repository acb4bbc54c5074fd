package launch

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/remote"

	"github.com/axwright/axwright/internal/remedy"
)

// maxDiscovery bounds the reply to /json/version, which is some 400 bytes.
const maxDiscovery = 64 << 10

var errHostRefused = errors.New("the browser accepts only an IP address or localhost as its host name")

// connect attaches to a browser that someone else started.
func (o Options) connect(ctx context.Context) (*Browser, error) {
	if o.Dial != nil {
		conn, err := o.Dial(ctx)
		if err != nil {
			return nil, fmt.Errorf("cannot connect to the browser: %w", err)
		}
		return greet(ctx, conn)
	}
	if o.Attach {
		return o.attach(ctx)
	}
	endpoint := o.Endpoint
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	u, err := url.Parse(endpoint)
	if err != nil || u.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, u.Scheme) {
		return nil, remedy.EndpointForm.Errorf("the endpoint must be an http, https, ws or wss address")
	}
	// Errors name the host alone: the rest of the address often holds a token.
	conn, err := dial(ctx, u, o.Headers)
	if err != nil {
		advice := remedy.CheckConnection
		if status := statusOf(err); status != 0 && status != http.StatusNotFound {
			advice = remedy.CheckAccess
		}
		return nil, advice.Errorf("cannot connect to the browser at %s: %w", u.Host, err)
	}
	b, err := greet(ctx, conn)
	if err != nil {
		return nil, remedy.CheckEndpoint.Errorf("%s does not answer as a browser: %w", u.Host, err)
	}
	b.Local = u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback()
	return b, nil
}

// greet returns the browser that answers on conn, or closes conn.
func greet(ctx context.Context, conn chromedp.Transport) (*Browser, error) {
	v, err := handshake(ctx, conn)
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return &Browser{
		Transport: conn,
		Shell:     v.shell(),
		Headless:  v.headless(),
		UserAgent: v.UserAgent,
		Notes:     v.notes(),
		close: sync.OnceValue(func() error {
			_ = conn.Close() // It fails only when the connection is gone already.
			return nil
		}),
	}, nil
}

func isWebSocket(u *url.URL) bool { return u.Scheme == "ws" || u.Scheme == "wss" }

func dial(ctx context.Context, u *url.URL, headers http.Header) (*remote.Conn, error) {
	if !isWebSocket(u) {
		return dialDiscovered(ctx, u, headers)
	}
	conn, err := dialSocket(ctx, u, headers)
	// A hosted service listens at its root; Chrome itself must be asked where.
	if err == nil || strings.Trim(u.Path, "/") != "" {
		return conn, err
	}
	conn, later := dialDiscovered(ctx, u, headers)
	if status := statusOf(err); later != nil && status != 0 && status != http.StatusNotFound {
		return nil, err
	}
	return conn, later
}

func dialSocket(ctx context.Context, u *url.URL, headers http.Header) (*remote.Conn, error) {
	conn, err := remote.DialContext(ctx, u.String(), remote.WithConnHTTPHeader(headers))
	if err != nil {
		return nil, asRefusal(err, u, headers)
	}
	return conn, nil
}

func dialDiscovered(ctx context.Context, u *url.URL, headers http.Header) (*remote.Conn, error) {
	base := *u
	base.Scheme = strings.Replace(u.Scheme, "ws", "http", 1)
	socket, err := discover(ctx, &base, headers)
	if errors.Is(err, errHostRefused) && base.Scheme == "http" && base.Port() != "" {
		// The usual case is a container that is reached by its service name.
		if ips, _ := net.DefaultResolver.LookupIP(ctx, "ip4", base.Hostname()); len(ips) > 0 {
			base.Host = net.JoinHostPort(ips[0].String(), base.Port())
			socket, err = discover(ctx, &base, headers)
		}
	}
	if statusOf(err) == http.StatusNotFound {
		return dialConsented(ctx, &base, headers, err)
	}
	if err != nil {
		return nil, err
	}
	return dialSocket(ctx, socket, headers)
}

// dialConsented reaches a Chrome whose own settings allow debugging. It has no
// discovery, and holds the socket until its user agrees.
func dialConsented(ctx context.Context, base *url.URL, headers http.Header, notFound error) (*remote.Conn, error) {
	socket := below(base, "/devtools/browser")
	socket.Scheme = strings.Replace(base.Scheme, "http", "ws", 1)
	conn, err := dialSocket(ctx, socket, headers)
	switch {
	case err == nil:
		return conn, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("nobody allowed the connection in the browser's window (%w)", context.Cause(ctx))
	case statusOf(err) == http.StatusNotFound:
		return nil, notFound
	}
	return nil, fmt.Errorf("%w, and %w", notFound, err)
}

// below returns the address of one of the browser's own paths.
func below(base *url.URL, path string) *url.URL {
	u := *base
	u.Path = strings.TrimSuffix(strings.TrimRight(base.Path, "/"), "/json/version") + path
	return &u
}

// discover asks the browser at base for the address of its WebSocket.
func discover(ctx context.Context, base *url.URL, headers http.Header) (*url.URL, error) {
	body, err := get(ctx, below(base, "/json/version"), headers)
	if err != nil {
		return nil, err
	}
	var reply struct {
		Socket string `json:"webSocketDebuggerUrl"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, errors.New("/json/version did not answer with JSON")
	}
	socket, err := url.Parse(reply.Socket)
	if err != nil || !isWebSocket(socket) {
		return nil, errors.New("/json/version gave no WebSocket address")
	}
	// Behind a proxy or a mapped port, Chrome names an address of its own machine.
	ip := net.ParseIP(socket.Hostname())
	if socket.Host == base.Host || socket.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified() {
		socket.Scheme = strings.Replace(base.Scheme, "http", "ws", 1)
		socket.Host, socket.User = base.Host, base.User
		if socket.RawQuery == "" {
			socket.RawQuery = base.RawQuery
		}
	}
	return socket, nil
}

func get(ctx context.Context, u *url.URL, headers http.Header) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, withoutURL(err)
	}
	if headers != nil {
		req.Header = headers.Clone()
		req.Host = headers.Get("Host")
	}
	req.Close = true
	// A redirect would carry the headers, which are often secrets, elsewhere.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return nil, withoutURL(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxDiscovery))
	switch {
	case resp.StatusCode == http.StatusOK:
		return body, err
	case strings.Contains(string(body), "is not an IP address or localhost"):
		return nil, errHostRefused
	default:
		return nil, newRefusal("/json/version", resp.StatusCode, string(body), u, headers)
	}
}

func withoutURL(err error) error {
	if urlErr, ok := errors.AsType[*url.Error](err); ok {
		return urlErr.Err
	}
	return err
}
