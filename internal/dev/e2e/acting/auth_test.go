package acting

import (
	"encoding/base64"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func basic(login string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(login)) }

func withLogin(address, login string) string {
	return strings.Replace(address, "://", "://"+login+"@", 1)
}

// protect serves /private/ to ada alone. Each page shows the request's X-Route header.
func protect(site *browsertest.Site) {
	site.HandleFunc("/private/", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.Header.Get("Authorization") != basic("ada:open@sesame") {
			w.Header().Set("WWW-Authenticate", `Basic realm="private"`)
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, "<h1>Who?</h1>")
			return
		}
		_, _ = io.WriteString(w, "<h1>Private</h1>"+r.Header.Get("X-Route"))
	})
}

func (a agent) fetches(path, want string) {
	a.T.Helper()
	a.Expect("(await fetch('"+path+"')).text()", want)
}

func useLoginAndRoutes(a agent) {
	a.T.Helper()
	a.Do("route", args{"pattern": "**/api", "body": "mocked"})
	a.Do("route", args{"pattern": "**/private/data", "headers": list{"X-Route: added"}})
	a.goTo(withLogin(a.URL, "ada:open%40sesame") + "/private/").Has(`heading "Private"`).Lacks("sesame")
	a.fetches("/api", "mocked")
	a.fetches("/private/data", "<h1>Private</h1>added")
	a.Do("unroute", nil)
	a.fetches("/private/data", "<h1>Private</h1>")
	a.Do("network_requests", nil).Lacks("sesame")
}

func TestBasicAuthWithRoutes(t *testing.T) {
	a := start(t, "--caps", "network")
	protect(a.Site)
	a.Try("navigate", args{"url": a.URL + "/private/"}).Has("user:password@").Lacks(`heading "Private"`)
	a.Try("navigate", args{"url": withLogin(a.URL, "ada:wrong") + "/private/"}).Has("user:password@").Lacks(`heading "Private"`)
	useLoginAndRoutes(a)
	// The password is for one origin.
	a.Try("navigate", args{"url": a.CrossURL + "/private/"}).Has("user:password@").Lacks(`heading "Private"`)
}

func TestProxyPasswordWithAuthAndRoutes(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	protect(site)
	var relayed atomic.Int64
	relay := &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: &http.Transport{DisableKeepAlives: true}}
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case "http://"+r.Host != site.URL:
			http.Error(w, "only the test's site is served", http.StatusForbidden)
		case r.Header.Get("Proxy-Authorization") != basic("bruno:gatekeeper"):
			w.Header().Set("Proxy-Authenticate", `Basic realm="proxy"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
		default:
			relayed.Add(1)
			relay.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)

	wrong := browsertest.Start(t, "--proxy-server", withLogin(proxy.URL, "bruno:mistaken"))
	wrong.Try("navigate", args{"url": site.URL + "/private/"}).Has("407").Lacks("mistaken")

	a := agent{browsertest.Start(t, "--caps", "network", "--proxy-server", withLogin(proxy.URL, "bruno:gatekeeper"))}
	a.Site = site
	useLoginAndRoutes(a)
	if relayed.Load() < 3 || strings.Contains(a.Log(), "gatekeeper") {
		t.Errorf("the proxy relayed %d requests; the log:\n%s", relayed.Load(), a.Log())
	}
}

func TestRoutesReachFramesPopupsAndWorkers(t *testing.T) {
	a := start(t, "--caps", "network")
	const ask = `<script>fetch('/api').then((r) => r.text()).then((text) => (opener ?? parent).postMessage(text, '*'))</script>`
	a.Page("/asks", ask)
	a.Serve("/worker.js", "text/javascript", "fetch('/api').then((r) => r.text()).then(postMessage)")
	a.Do("route", args{"pattern": "**/api", "body": "mocked"})
	a.open(`<iframe src={{cross}}/asks></iframe><button onclick="event.stopPropagation(); window.open('/asks')">Open</button>`)
	a.logged("mocked")
	a.Click("button")
	a.logged("mocked")
	a.Eval("void (new Worker('/worker.js').onmessage = (e) => note(e.data))")
	a.logged("mocked")
	a.Expect("(await fetch('"+a.CrossURL+"/api', {method: 'PUT', headers: {'X-Token': '1'}})).text()", "mocked")
}
