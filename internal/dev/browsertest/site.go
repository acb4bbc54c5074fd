package browsertest

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/cdp/launch"
)

// Launch returns the options for the browser under test: the one named by
// AXWRIGHT_TEST_BROWSER or else the first found, headed if AXWRIGHT_TEST_HEADED
// is set.
func Launch() launch.Options {
	return launch.Options{
		ExecutablePath: os.Getenv("AXWRIGHT_TEST_BROWSER"),
		Headless:       os.Getenv("AXWRIGHT_TEST_HEADED") == "",
		Isolated:       true,
	}
}

// Site is a loopback server for one test. Besides what the test adds, it has:
//
//	/status/500   any status
//	/hang         no answer, ever
//	?delay=200    on any path, an answer after so many milliseconds
type Site struct {
	*http.ServeMux
	// URL is on localhost. CrossURL is the same server on 127.0.0.1, which the
	// browser takes for another site and puts in another process.
	URL, CrossURL string
}

// NewSite starts a server that ends with the test.
func NewSite(t testing.TB) *Site {
	s := &Site{ServeMux: http.NewServeMux()}
	ended := make(chan struct{})
	wait := func(r *http.Request, timer <-chan time.Time) {
		select {
		case <-timer:
		case <-ended:
		case <-r.Context().Done():
		}
	}
	s.HandleFunc("/hang", func(_ http.ResponseWriter, r *http.Request) { wait(r, nil) })
	s.HandleFunc("/status/{code}", func(w http.ResponseWriter, r *http.Request) {
		code, _ := strconv.Atoi(r.PathValue("code"))
		http.Error(w, http.StatusText(code), code)
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ms, err := strconv.Atoi(r.URL.Query().Get("delay")); err == nil {
			wait(r, time.After(time.Duration(ms)*time.Millisecond))
		}
		s.ServeHTTP(w, r)
	}))
	t.Cleanup(func() {
		close(ended)
		server.CloseClientConnections()
		server.Close()
	})
	s.CrossURL, s.URL = server.URL, strings.Replace(server.URL, "127.0.0.1", "localhost", 1)
	return s
}

// Page serves HTML at path and returns its address. In the HTML, {{url}} and
// {{cross}} stand for the site's two addresses.
func (s *Site) Page(path, html string) string {
	return s.Serve(path, "text/html; charset=utf-8", "<!doctype html>"+strings.NewReplacer("{{url}}", s.URL, "{{cross}}", s.CrossURL).Replace(html))
}

// Serve serves any content at path and returns its address.
func (s *Site) Serve(path, contentType, body string) string {
	pattern := path
	if strings.HasSuffix(path, "/") {
		pattern += "{$}"
	}
	s.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		_, _ = io.WriteString(w, body) // the browser may have gone
	})
	return s.URL + path
}

// ManualDir is where Debian's python3.11-doc installs the manual.
const ManualDir = "/usr/share/doc/python3.11/html"

// Manual serves the Python manual and returns the address of its root.
func (s *Site) Manual(t testing.TB) string {
	t.Helper()
	if _, err := os.Stat(ManualDir); err != nil {
		t.Fatalf("install Debian's python3.11-doc, as make test does: %v", err)
	}
	s.Handle("/manual/", http.StripPrefix("/manual/", http.FileServer(http.Dir(ManualDir))))
	return s.URL + "/manual/"
}
