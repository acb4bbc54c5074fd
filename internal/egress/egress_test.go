package egress

import (
	"errors"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/axwright/axwright/internal/origin"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func start(t *testing.T, cfg Config) *Proxy {
	t.Helper()
	p, err := Start(cfg)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Close)
	return p
}

func serve(t *testing.T, handler http.HandlerFunc) (*url.URL, int) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	u, _ := url.Parse(server.URL)
	return u, server.Listener.Addr().(*net.TCPAddr).Port
}

func hello(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, "hello "+r.Host) }

func dial(t *testing.T, p *Proxy) *net.TCPConn {
	t.Helper()
	conn, err := net.DialTCP("tcp", nil, p.listener.Addr().(*net.TCPAddr))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	return conn
}

// get asks as Chrome does, and returns all that comes back.
func get(t *testing.T, p *Proxy, host string, port int) string {
	t.Helper()
	conn := dial(t, p)
	request := append([]byte{5, 1, 0, 5, 1, 0, 3, byte(len(host))}, host...)
	_, _ = conn.Write(append(append(request, byte(port>>8), byte(port)), "GET / HTTP/1.1\r\nHost: asked\r\nConnection: close\r\n\r\n"...))
	reply, _ := io.ReadAll(conn)
	return string(reply)
}

func TestOwnPort(t *testing.T) {
	_, own := serve(t, hello)
	_, other := serve(t, hello)
	rules := Rules{OwnPorts: []int{own}}
	p := start(t, Config{Rules: rules})
	if got := get(t, p, "app.localhost", other); !strings.HasSuffix(got, "hello asked") {
		t.Errorf("another port gave %q", got)
	}
	for _, host := range []string{"localhost", "LOCALHOST.", "a.localhost", "127.0.0.1", "::ffff:127.0.0.1", "0.0.0.0"} {
		got := get(t, p, host, own)
		if err := p.Failure(net.JoinHostPort(origin.Host(host), strconv.Itoa(own))); strings.Contains(got, "hello") || !errors.Is(err, ErrOwnPort) {
			t.Errorf("%s: %q, %v", host, got, err)
		}
	}
	// Nothing is dialled for these.
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		t.Fatal(err)
	}
	for _, a := range addresses {
		if host := netip.MustParsePrefix(a.String()).Addr().String(); !rules.IsService(t.Context(), origin.Origin{Host: host, Port: own}) {
			t.Errorf("%s is not taken for this machine", host)
		}
	}

	// The same port of another host, which only a proxy of the test's own hears of.
	via, _ := serve(t, hello)
	p = start(t, Config{Rules: rules, Upstream: Through(via, "")})
	if got := get(t, p, "203.0.113.7", own); !strings.HasSuffix(got, "hello 203.0.113.7:"+strconv.Itoa(own)) {
		t.Errorf("another host gave %q", got)
	}
	if got := get(t, p, "127.0.0.1", own); strings.Contains(got, "hello") {
		t.Errorf("the upstream proxy was asked for the service: %q", got)
	}
}

func TestSOCKSUpstreams(t *testing.T) {
	_, port := serve(t, hello)
	via, _ := url.Parse(start(t, Config{}).URL())
	if got := get(t, start(t, Config{Upstream: Through(via, "")}), "localhost", port); !strings.HasSuffix(got, "hello asked") {
		t.Errorf("SOCKS5 gave %q", got)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() { // grants a request, and repeats it
		if conn, err := listener.Accept(); err == nil {
			request := make([]byte, 9)
			_, _ = io.ReadFull(conn, request)
			_, _ = conn.Write(append([]byte{0, 90, 0, 0, 0, 0, 0, 0}, request...))
			_ = conn.(*net.TCPConn).CloseWrite()
			_, _ = io.Copy(io.Discard, conn)
			_ = conn.Close()
		}
	}()
	p := start(t, Config{Upstream: Through(&url.URL{Scheme: "socks4", Host: listener.Addr().String()}, "")})
	if got := get(t, p, "127.0.0.1", 258); !strings.HasSuffix(got, "\x04\x01\x01\x02\x7f\x00\x00\x01\x00") {
		t.Errorf("SOCKS4 gave %q", got)
	}
}

func TestBypassList(t *testing.T) {
	upstream := Through(&url.URL{}, ".Inner.test, exact.test:8080;10.1.0.0/16,https://tls.test,<local>,[::1]")
	for address, direct := range map[string]bool{
		"http://a.inner.test": true, "http://inner.test": false, "http://exact.test:8080": true, "http://exact.test": false,
		"http://10.1.2.3": true, "http://10.2.2.3": false, "https://tls.test": true, "http://tls.test": false, "http://intranet": true, "http://[::1]:81": true,
	} {
		if to, _ := origin.Of(address); (upstream.via(to) == nil) != direct {
			t.Errorf("%s: direct should be %v", address, direct)
		}
	}
}

// Bytes that are not a request, or name no host, get no connection.
func TestMalformedRequests(t *testing.T) {
	closed, _ := origin.Policy{}.Block("the list", []string{"*"})
	p := start(t, Config{Rules: Rules{Origins: closed}, Blocked: func(address, _ string) {
		if strings.ContainsAny(address, " \r\n/\x00") {
			t.Errorf("%q was taken for an address", address)
		}
	}})
	r := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		request := []byte("\x05\x01\x00\x05\x01\x00\x03\x06a.test\x00\x50")
		request[r.IntN(len(request))] = "\x00\x05\n /\xff"[r.IntN(6)]
		conn := dial(t, p)
		_, _ = conn.Write(request[:len(request)-r.IntN(2)*r.IntN(len(request))])
		_ = conn.CloseWrite()
		if reply, _ := io.ReadAll(conn); len(reply) > 3 && reply[3] == 0 {
			t.Fatalf("%q was granted", request)
		}
		_ = conn.Close()
	}
}
