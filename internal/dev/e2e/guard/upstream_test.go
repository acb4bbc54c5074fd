package guard

import (
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// userProxy is a proxy with a password that knows one name, shop.test.
func userProxy(t *testing.T, plain, secure *httptest.Server) (address string, seen *sync.Map) {
	seen = new(sync.Map)
	relay := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.Out.URL.Host = plain.Listener.Addr().String() }}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		seen.Store(r.Method+" "+r.Host, true)
		behind := map[string]*httptest.Server{"shop.test": plain, "shop.test:80": plain, "shop.test:443": secure}[r.Host]
		switch {
		case r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("bruno:gate@keeper")):
			w.WriteHeader(http.StatusProxyAuthRequired)
		case behind == nil:
			w.WriteHeader(http.StatusBadGateway)
		case r.Method != http.MethodConnect:
			relay.ServeHTTP(w, r)
		default:
			server, err := net.Dial("tcp", behind.Listener.Addr().String())
			if err != nil {
				return
			}
			defer server.Close()
			client, _, err := http.NewResponseController(w).Hijack()
			if err != nil {
				return
			}
			_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
			go func() { _, _ = io.Copy(client, server); _ = client.Close() }()
			_, _ = io.Copy(server, client)
		}
	}))
	t.Cleanup(proxy.Close)
	return proxy.Listener.Addr().String(), seen
}

func TestGuardChainsToTheUsersProxy(t *testing.T) {
	t.Parallel()
	echo := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("Content-Type", "text/html")
		_, _ = io.WriteString(w, "Shop "+r.Header.Get("Proxy-Authorization")+string(body))
	})
	plain, secure := httptest.NewServer(echo), httptest.NewTLSServer(echo)
	t.Cleanup(plain.Close)
	t.Cleanup(secure.Close)
	proxy, seen := userProxy(t, plain, secure)
	direct := newTrap(t)
	flags := []string{"--ignore-https-errors", "--allowed-origins", "shop.test;" + direct.url(), "--proxy-bypass", "127.0.0.1:" + direct.port(), "--proxy-server"}

	a := browsertest.Start(t, append(flags, "http://bruno:gate%40keeper@"+proxy)...)
	a.Do("navigate", args{"url": "https://shop.test/"}).Has("Shop")
	a.Do("navigate", args{"url": "http://shop.test/"}).Has("Shop")
	a.Expect("[await (await fetch('/', {method: 'POST', body: 'one'})).text(), (await (await fetch('/', {method: 'PUT', body: 'x'.repeat(1e5)})).text()).length]", []any{"Shop one", 100005})
	a.Eval("new Promise((done) => { new WebSocket('ws://shop.test/').onerror = () => done(1) })")
	a.Do("evaluate", args{"function": "() => fetch('http://other.test/').catch(() => 0)"}).Has("blocked: not in --allowed-origins")
	a.Do("navigate", args{"url": direct.url()}).Has("trapped")
	for _, want := range []string{"CONNECT shop.test:443", "POST shop.test", "CONNECT shop.test:80"} {
		if _, ok := seen.Load(want); !ok {
			t.Errorf("the proxy did not get %s", want)
		}
	}
	for request := range seen.Range {
		if !strings.Contains(request.(string), "shop.test") {
			t.Errorf("the proxy got %s", request)
		}
	}

	wrong := browsertest.Start(t, append(flags, "http://bruno:mistaken@"+proxy)...)
	for _, address := range []string{"http://shop.test/", "https://shop.test/"} {
		wrong.Fail("navigate", args{"url": address}, "407", "--proxy-server").Lacks("mistaken")
	}
}
