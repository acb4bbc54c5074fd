package launch

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/axwright/axwright/internal/remedy"
)

func TestEndpoint(t *testing.T) {
	sandbox(t)
	o := options()
	o.UserDataDir, o.Args = t.TempDir(), []string{"--remote-debugging-port=0"}
	owner := attach(t, start(t, o))
	owner.eval("window.mark = 'same browser'")
	var port, path string
	eventually(t, "the debugging port", func() bool {
		data, _ := os.ReadFile(filepath.Join(o.UserDataDir, "DevToolsActivePort"))
		port, path, _ = strings.Cut(string(data), "\n")
		return path != ""
	})
	chrome := "127.0.0.1:" + port

	// The gate rewrites Host, so discovery names Chrome's port and not the gate's.
	proxy := &httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(&url.URL{Scheme: "http", Host: chrome}) }}
	passed := make(chan string, 8)
	gate := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Token") != "secret" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		passed <- r.URL.Path
		proxy.ServeHTTP(w, r)
	}))
	defer gate.Close()

	// So does Chrome answer when its own settings allow debugging.
	consented := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/devtools/browser" {
			http.NotFound(w, r)
			return
		}
		r.URL.Path = path
		proxy.ServeHTTP(w, r)
	}))
	defer consented.Close()

	for _, endpoint := range []string{"http://" + chrome + "/", chrome, "ws://" + chrome, "ws://" + chrome + path, gate.URL, consented.URL, "ws://" + consented.Listener.Addr().String()} {
		b := start(t, Options{Endpoint: endpoint, Headers: http.Header{"X-Token": {"secret"}}})
		if got := attach(t, b).eval("window.mark"); got != "same browser" || b.Owned || b.Headless != o.Headless {
			t.Errorf("%s: mark %q, browser %+v", endpoint, got, b)
		}
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	}
	if len(passed) != 2 {
		t.Errorf("%d requests went through the gate, want discovery and the socket", len(passed))
	}
	if got := owner.eval("window.mark"); got != "same browser" {
		t.Errorf("after disconnecting, mark = %q", got)
	}

	_, err := Start(t.Context(), Options{Endpoint: gate.URL})
	wantError(t, err, "HTTP 401")
	wantRemedy(t, err, remedy.CheckAccess)
}

func TestEndpointErrorsHideTheToken(t *testing.T) {
	notBrowser := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer notBrowser.Close()
	hangsUp := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer hangsUp.Close()
	for _, server := range []*httptest.Server{notBrowser, hangsUp} {
		host := server.Listener.Addr().String()
		for _, scheme := range []string{"http://", "ws://"} {
			_, err := Start(t.Context(), Options{Endpoint: scheme + "me:secret@" + host + "/x?token=secret"})
			wantError(t, err, host)
			if strings.Contains(err.Error(), "secret") {
				t.Errorf("the error shows the token: %v", err)
			}
		}
	}
}

func TestEndpointRefusals(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/", "/busy/json/version":
			http.Error(w, "No slot for "+r.URL.Query().Get("token")+" "+r.Header.Get("Authorization")+"\nsecond line", http.StatusTooManyRequests)
		case "/denied/devtools/browser":
			http.Error(w, "Connection rejected", http.StatusForbidden)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	host := server.Listener.Addr().String()
	for endpoint, want := range map[string]struct {
		text   string
		remedy remedy.Code
	}{
		"ws://" + host + "/":         {`WebSocket answered HTTP 429 ("No slot for`, remedy.CheckAccess},
		"http://" + host + "/busy":   {`/json/version answered HTTP 429 ("No slot for`, remedy.CheckAccess},
		"http://" + host + "/denied": {`HTTP 403 ("Connection rejected")`, remedy.CheckConnection},
		"http://" + host + "/absent": {"/json/version answered HTTP 404", remedy.CheckConnection},
	} {
		_, err := Start(t.Context(), Options{Endpoint: endpoint + "?token=hush-hush", Headers: http.Header{"Authorization": {"Bearer hush-too"}}})
		wantError(t, err, want.text)
		wantRemedy(t, err, want.remedy)
		if strings.Contains(err.Error(), "hush") || strings.Contains(err.Error(), "second line") {
			t.Errorf("the error shows too much: %v", err)
		}
	}
}

func TestDial(t *testing.T) {
	sandbox(t)
	running := start(t, options())
	b := start(t, Options{Endpoint: "ignored:", Dial: func(context.Context) (chromedp.Transport, error) { return running.Transport, nil }})
	if got := attach(t, b).eval("navigator.userAgent"); got != b.UserAgent || b.Owned {
		t.Errorf("the page's user agent is %q, and the browser %+v", got, b)
	}

	refused := errors.New("refused")
	if _, err := Start(t.Context(), Options{Dial: func(context.Context) (chromedp.Transport, error) { return nil, refused }}); !errors.Is(err, refused) {
		t.Errorf("error = %v", err)
	}
}
