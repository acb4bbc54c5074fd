package contract_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestNoBrowserOutlivesTheServer(t *testing.T) {
	t.Parallel()
	// The wrapper stays between the server and the browser: it does not exec.
	wrapper := browsertest.Wrapper(t, `"$browser" "$@"; exit $?`)
	for name, signal := range map[string]syscall.Signal{"stdin closes": 0, "SIGTERM": syscall.SIGTERM, "SIGKILL": syscall.SIGKILL} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site, temp, begun := browsertest.NewSite(t), browsertest.ShortTempDir(t), make(chan struct{}, 1)
			site.HandleFunc("/begun", func(http.ResponseWriter, *http.Request) { begun <- struct{}{} })
			env := []string{"TMPDIR=" + temp}
			w := startWire(t, env, "--executable-path", wrapper, "--timeout-navigation", "3600000", "--shutdown-timeout", "100ms")
			w.call(1, "navigate", args{"url": site.Page("/", "<script>onbeforeunload = (e) => e.preventDefault()</script>")})
			w.call(2, "evaluate", args{"function": "() => new Promise(() => fetch('/begun'))"})
			browsertest.Eventually(t, "a call is running", func() bool { return len(begun) > 0 })
			if len(browsertest.Processes(temp)) < 2 || len(names(t, temp)) == 0 {
				t.Fatal("the browser and its profile were not found, so their end would prove nothing")
			}

			var err error
			if signal == 0 {
				err = w.in.Close()
			} else {
				err = w.cmd.Process.Signal(signal)
			}
			if exit := w.cmd.Wait(); err != nil || exit != nil && signal != syscall.SIGKILL {
				t.Fatalf("ending the server: %v, %v", err, exit)
			}
			browsertest.Eventually(t, "the browser has gone", func() bool { return len(browsertest.Processes(temp)) == 0 })
			if signal == syscall.SIGKILL {
				startWire(t, env)
				browsertest.Eventually(t, "the next server has swept up", func() bool { return len(names(t, temp)) == 0 })
			}
			if left := names(t, temp); len(left) > 0 {
				t.Errorf("left behind: %q", left)
			}
		})
	}
}

func TestBrowserCrash(t *testing.T) {
	t.Parallel()
	temp := browsertest.ShortTempDir(t)
	a := browsertest.StartWith(t, mcpclient.Options{Args: append(browsertest.BrowserFlags(), "--isolated"), Env: []string{"TMPDIR=" + temp}})
	kill := func() { browsertest.Kill(browsertest.Browsers(temp)...) }
	a.HandleFunc("/kill", func(http.ResponseWriter, *http.Request) { kill() })
	page := a.Page("/", `<button onclick="document.title = 'Alive'">B</button>`)
	old := a.Do("navigate", args{"url": page}).Ref("button")

	a.Fail("evaluate", args{"function": "() => new Promise(() => fetch('/kill'))"}, "browser", "browser_navigate").In("Events").Has("The browser exited")
	r := a.Do("navigate", args{"url": page}).Lacks("exited")
	a.Fail("click", args{"target": old}, "stale", "a browser that")
	a.Click(r.Ref("button"))
	a.Expect("document.title", "Alive")

	kill()
	browsertest.Eventually(t, "the browser has gone", func() bool { return len(browsertest.Processes(temp)) == 0 })
	a.Do("navigate", args{"url": page}).In("Events").Has("The browser exited")
	a.Do("close", nil)
	if left := names(t, temp); len(left) > 0 {
		t.Errorf("left behind: %q", left)
	}
}

func TestProfiles(t *testing.T) {
	t.Parallel()
	page := browsertest.NewSite(t).Page("/", "<p>Site</p>")
	const remember, recall = "document.cookie = 'who=' + (localStorage.who = 'ann') + '; max-age=9999'", "document.cookie + '|' + (localStorage.who ?? '')"
	start := func(t *testing.T, cache string, flags ...string) *agent {
		return browsertest.StartWith(t, mcpclient.Options{Args: slices.Concat(browsertest.BrowserFlags(), flags), Env: []string{"XDG_CACHE_HOME=" + cache}})
	}
	persists := func(t *testing.T, first, second *agent) {
		t.Helper()
		if err := first.Client.Close(); err != nil {
			t.Fatal(err)
		}
		second.Do("close", nil)
		second.Do("navigate", args{"url": page}).Lacks("temporary profile")
		second.Expect(recall, "who=ann|ann")
	}
	t.Run("default", func(t *testing.T) {
		t.Parallel()
		cache := t.TempDir()
		first, second := start(t, cache), start(t, cache)
		first.Do("navigate", args{"url": page}).Lacks("temporary profile")
		first.Eval(remember)
		second.Do("navigate", args{"url": page}).In("Events").Has("temporary profile", "in use", cache)
		second.Expect(recall, "|")
		persists(t, first, second)
	})
	t.Run("named", func(t *testing.T) {
		t.Parallel()
		cache, dir := t.TempDir(), t.TempDir()
		first, second := start(t, cache, "--user-data-dir", dir), start(t, cache, "--user-data-dir", dir)
		first.Do("navigate", args{"url": page})
		first.Eval(remember)
		second.Fail("navigate", args{"url": page}, "in use", "--isolated")
		persists(t, first, second)
	})
}

func TestLaunchComesLastAndMayFail(t *testing.T) {
	t.Parallel()
	started := filepath.Join(t.TempDir(), "started")
	broken := browsertest.Wrapper(t, fmt.Sprintf("echo >> %q\necho 'chrome: error while loading shared libraries: libnss3.so' >&2\nexit 127", started))
	a := browsertest.Start(t, "--executable-path", broken)
	if _, err := a.Client.Tools(context.Background()); err != nil {
		t.Fatal(err)
	}
	a.Fail("navigate", args{"url": "javascript:alert(1)"}, "cannot be opened")
	a.Fail("click", args{"target": "a["}, "closing ]")
	a.Fail("batch", batch(step("snapshot", nil), step("click", nil)), "no step ran")
	a.Fail("take_screenshot", args{"filename": "../shot.png"}, refused)
	a.Fail("file_upload", args{"paths": []string{"missing"}}, "does not exist")
	a.Do("close", nil)
	if _, err := os.Stat(started); err == nil {
		t.Fatal("a browser was started")
	}

	for range 2 {
		a.Fail("navigate", args{"url": a.URL}, "libnss3.so", "exit status 127", "apt-get install")
	}
	if got := file(a, reply{}, started).Text; got != "\n\n" {
		t.Errorf("want one start for each call, got %d", len(got))
	}
	missing := browsertest.Start(t, "--executable-path", started+"-missing")
	missing.Fail("snapshot", nil, "started-missing", "--executable-path")
}
