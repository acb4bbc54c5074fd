package contract_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// runBrowser starts a browser as a user would, and returns its loopback host and its socket's path.
func runBrowser(t *testing.T, page string) (host, socket string) {
	t.Helper()
	dir := browsertest.ShortTempDir(t)
	flags := []string{
		"--remote-debugging-port=0", "--user-data-dir=" + dir + "/profile", "--no-first-run", "--no-sandbox", "--site-per-process",
		"--disable-background-networking", "--disable-component-update", "--password-store=basic", page,
	}
	if browsertest.Launch().Headless {
		flags = append(flags, "--headless")
	}
	cmd := exec.Command(browsertest.BrowserPath(t), flags...)
	cmd.Env, cmd.SysProcAttr = append(os.Environ(), "TMPDIR="+dir), &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait() // it ends by the signal
		browsertest.Eventually(t, "the browser has gone", func() bool { return len(browsertest.Processes(dir)) == 0 })
	})
	var port int
	browsertest.Eventually(t, "the browser listens", func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, "profile", "DevToolsActivePort"))
		_, err := fmt.Sscanf(string(text), "%d\n%s", &port, &socket)
		return err == nil
	})
	return fmt.Sprint("127.0.0.1:", port), socket
}

func TestCDPEndpoint(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	var loaded atomic.Int32
	site.HandleFunc("/loaded", func(http.ResponseWriter, *http.Request) { loaded.Add(1) })
	site.Page("/frame", `<button onclick="top.postMessage(1, '*')">{{cross}} <script>document.write(location.hostname)</script></button>`)
	host, socket := runBrowser(t, site.Page("/", `<title>Mine</title><iframe src="{{cross}}/frame"></iframe><iframe src=/frame></iframe><script>
		var clicks = 0; onmessage = () => clicks++; onload = () => fetch('/loaded')</script>`))
	browsertest.Eventually(t, "the page has loaded", func() bool { return loaded.Load() > 0 })

	forward := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: host})
	guarded := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "open, please" {
			http.Error(w, "no key", http.StatusUnauthorized)
			return
		}
		forward.ServeHTTP(w, r)
	}))
	t.Cleanup(guarded.Close)
	connect := func(flags ...string) *agent {
		return browsertest.StartWith(t, mcpclient.Options{Args: append([]string{"--cdp-endpoint"}, flags...)})
	}
	connect(guarded.URL).Fail("snapshot", nil, "401", "--cdp-header")

	other := site.Page("/other", "<title>Other</title>")
	for i, flags := range [][]string{{"http://" + host}, {"ws://" + host + socket}, {guarded.URL, "--cdp-header", "X-Key: open, please"}} {
		a := connect(flags...)
		tabs := a.Do("tabs", args{"action": "list"}).Lacks("Events")
		if got, want := strings.Count(tabs.Text, "\n- "), min(i+1, 2); got != want {
			t.Fatalf("want %d tabs:\n%s", want, tabs.Text)
		}
		r := a.Do("tabs", args{"action": "select", "index": capture(t, tabs.Text, `- (\d): (?:\(current\) )?\[Mine\]`)})
		a.Click(r.Ref(` 127.0.0.1"`))
		a.Click(r.Ref(` localhost"`))
		browsertest.Eventually(t, "both frames were clicked", func() bool { return a.Eval("clicks") == fmt.Sprint(2*(i+1)) })
		if i == 0 {
			a.Do("tabs", args{"action": "new", "url": other})
			a.Do("close", nil).Has("still running")
			a.Do("tabs", args{"action": "list"}).Has("[Mine]", "[Other]")
		}
		if err := a.Client.Close(); err != nil {
			t.Fatal(err)
		}
	}
	if loaded.Load() != 1 {
		t.Errorf("the user's page was loaded %d times", loaded.Load())
	}
}
