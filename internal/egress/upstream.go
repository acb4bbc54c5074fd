package egress

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"

	"github.com/axwright/axwright/internal/origin"
)

// Upstream picks the user's own proxy for a connection, or nil for none. A nil
// Upstream always connects directly.
type Upstream func(origin.Origin) *url.URL

func (u Upstream) via(to origin.Origin) *url.URL {
	if u == nil {
		return nil
	}
	return u(to)
}

// Through sends everything to one proxy, whose address may hold a login, but
// for the hosts of a comma-separated bypass list in Chrome's syntax.
func Through(server *url.URL, bypass string) Upstream {
	rules := strings.FieldsFunc(strings.ToLower(bypass), func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
	return func(to origin.Origin) *url.URL {
		if slices.ContainsFunc(rules, func(rule string) bool { return bypasses(rule, to) }) {
			return nil
		}
		return server
	}
}

func bypasses(rule string, to origin.Origin) bool {
	if scheme, rest, found := strings.Cut(rule, "://"); found {
		rule = rest
		if to.Secure != (scheme == "https" || scheme == "wss") {
			return false
		}
	}
	if block, err := netip.ParsePrefix(rule); err == nil {
		ip, _ := netip.ParseAddr(to.Host)
		return block.Contains(ip)
	}
	if rule == "<local>" {
		return !strings.ContainsAny(to.Host, ".:")
	}
	if host, port, err := net.SplitHostPort(rule); err == nil {
		rule = host
		if port != strconv.Itoa(to.Port) {
			return false
		}
	}
	if strings.HasPrefix(rule, ".") {
		rule = "*" + rule
	}
	matched, _ := path.Match(origin.Host(rule), to.Host)
	return matched
}

// FromEnvironment follows HTTP_PROXY, HTTPS_PROXY and NO_PROXY.
func FromEnvironment() Upstream {
	env := httpproxy.FromEnvironment()
	if env.HTTPProxy == "" && env.HTTPSProxy == "" {
		return nil
	}
	pick := env.ProxyFunc()
	return func(to origin.Origin) *url.URL {
		u, err := url.Parse(to.String())
		if err != nil || isLocalhost(to.Host) {
			return nil
		}
		via, _ := pick(u) // it fails only under CGI
		return via
	}
}

const (
	errNoProxy  netError = "net::ERR_PROXY_CONNECTION_FAILED"
	errNoTunnel netError = "net::ERR_TUNNEL_CONNECTION_FAILED"
)

// ErrProxyLogin is the failure of a connection for which the upstream proxy wants another password.
var ErrProxyLogin error = netError("net::ERR_PROXY_AUTH_REQUESTED")

func isHTTP(via *url.URL) bool { return !strings.HasPrefix(via.Scheme, "socks") }

func dialProxy(ctx context.Context, via *url.URL) (conn net.Conn, err error) {
	address := net.JoinHostPort(via.Hostname(), cmp.Or(via.Port(), map[string]string{"http": "80", "https": "443"}[via.Scheme], "1080"))
	if via.Scheme == "https" {
		conn, err = new(tls.Dialer).DialContext(ctx, "tcp", address)
	} else {
		conn, err = new(net.Dialer).DialContext(ctx, "tcp", address)
	}
	if err != nil {
		return nil, errNoProxy
	}
	return conn, nil
}

func logIn(header http.Header, via *url.URL) {
	if via.User != nil {
		password, _ := via.User.Password()
		header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(via.User.Username()+":"+password)))
	}
}

// tunnel opens a connection to a server through a proxy.
func tunnel(ctx context.Context, via *url.URL, to origin.Origin) (net.Conn, error) {
	conn, err := dialProxy(ctx, via)
	if err != nil {
		return nil, err
	}
	release := context.AfterFunc(ctx, func() { _ = conn.SetDeadline(time.Now()) })
	defer release()
	switch {
	case isHTTP(via):
		err = askHTTP(conn, via, to)
	case via.Scheme == "socks4":
		err = askSOCKS4(ctx, conn, to)
	default:
		err = askSOCKS5(conn, via, to)
	}
	if err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func askHTTP(conn net.Conn, via *url.URL, to origin.Origin) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: to.Address()}, Host: to.Address(), Header: http.Header{}}
	logIn(request.Header, via)
	if request.Write(conn) != nil {
		return errNoTunnel
	}
	// The browser speaks first in a tunnel, so nothing of it is read ahead.
	reply, err := http.ReadResponse(bufio.NewReader(io.LimitReader(conn, 1<<20)), request) //nolint:bodyclose // the body is the tunnel
	switch {
	case err == nil && reply.StatusCode == http.StatusProxyAuthRequired:
		return ErrProxyLogin
	case err != nil || reply.StatusCode/100 != 2:
		return errNoTunnel
	}
	return nil
}

// dialled hands a connection that is already open to a library that wants to dial.
type dialled struct{ conn net.Conn }

func (d dialled) Dial(_, _ string) (net.Conn, error) { return d.conn, nil }

func askSOCKS5(conn net.Conn, via *url.URL, to origin.Origin) error {
	dialer, err := proxy.FromURL(via, dialled{conn})
	if err == nil {
		_, err = dialer.Dial("tcp", to.Address())
	}
	if err != nil {
		return errNoTunnel
	}
	return nil
}

func askSOCKS4(ctx context.Context, conn net.Conn, to origin.Origin) error {
	const version, granted = 4, 90
	ips, err := net.DefaultResolver.LookupNetIP(ctx, "ip4", to.Host)
	if err != nil {
		return err
	}
	request := slices.Concat(binary.BigEndian.AppendUint16([]byte{version, connect}, uint16(to.Port)), ips[0].Unmap().AsSlice(), []byte{0})
	var reply [8]byte
	if _, err = conn.Write(request); err == nil {
		_, err = io.ReadFull(conn, reply[:])
	}
	if err != nil || reply[1] != granted {
		return errNoTunnel
	}
	return nil
}

// forward hands plain HTTP to an HTTP proxy request by request, as a browser
// does: many proxies open tunnels only to port 443.
func (p *Proxy) forward(ctx context.Context, via *url.URL, to origin.Origin, browser net.Conn, first []byte) (server net.Conn, relay func(), err error) {
	requests := bufio.NewReader(io.MultiReader(bytes.NewReader(first), browser))
	request, err := http.ReadRequest(requests)
	if err != nil {
		return nil, nil, fmt.Errorf("reading the browser's request: %w", err)
	}
	if request.Header.Get("Upgrade") != "" {
		server, err = tunnel(ctx, via, to)
		return server, func() {
			both(browser, server, func() {
				if request.Write(server) == nil {
					pump(server, requests)
				}
			}, func() { pump(browser, server) })
		}, err
	}
	server, err = dialProxy(ctx, via)
	send := func() {
		for err := error(nil); err == nil; request, err = http.ReadRequest(requests) {
			// The host that was checked, whatever the request's own header says.
			request.URL.Scheme, request.Host = "http", strings.TrimPrefix(to.String(), "http://")
			logIn(request.Header, via)
			if request.WriteProxy(server) != nil {
				return
			}
		}
	}
	return server, func() {
		both(browser, server, send, func() {
			// Chrome takes a 407 only from what it knows to be a proxy.
			replies := bufio.NewReader(server)
			if status, _ := replies.Peek(len("HTTP/1.1 407")); bytes.HasSuffix(status, []byte(" 407")) {
				p.note(to.Address(), ErrProxyLogin)
				return
			}
			pump(browser, replies)
		})
	}, err
}
