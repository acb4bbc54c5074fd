package faults_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// startMarked also returns the folder that marks the server's browsers.
func startMarked(t *testing.T, flags ...string) (*browsertest.Agent, string) {
	t.Helper()
	temp := browsertest.ShortTempDir(t)
	flags = append(append(browsertest.BrowserFlags(), "--isolated"), flags...)
	return browsertest.StartWith(t, mcpclient.Options{Args: flags, Env: []string{"TMPDIR=" + temp}}), temp
}

// renderers returns the page processes of the browsers that temp marks.
func renderers(temp string) (ids []int) {
	groups := map[int]bool{}
	for _, pid := range browsertest.Browsers(temp) {
		group, _ := syscall.Getpgid(pid)
		groups[group] = true
	}
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is valid
	for _, path := range paths {
		pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
		line, _ := os.ReadFile(path)
		if group, err := syscall.Getpgid(pid); err == nil && groups[group] && strings.Contains(string(line), "--type=renderer") {
			ids = append(ids, pid)
		}
	}
	return ids
}

func TestCrashRestoresTheCheckpoint(t *testing.T) {
	t.Parallel()
	a, temp := startMarked(t, "--caps", "network")
	var orders atomic.Int32
	a.HandleFunc("/login", func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "id", Value: r.URL.RawQuery, HttpOnly: true})
	})
	a.HandleFunc("/order", func(http.ResponseWriter, *http.Request) { orders.Add(1) })
	a.HandleFunc("/account", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html><h1>Cookies: %s</h1><button onclick="fetch('/order')">Order</button>`, r.Header.Get("Cookie"))
	})
	help := a.Page("/help", "<title>Help</title>")
	all := []session{{a, ""}, {a, "one"}, {a, "two"}}
	for _, s := range all {
		s.do("navigate", args{"url": help})
		s.eval("fetch('/login?user-" + s.name + "').then(() => 1)")
		s.do("route", args{"pattern": "/mocked", "status": 200, "body": "Mock of " + s.name})
		s.do("tabs", args{"action": "new", "url": a.URL + "/account"})
	}
	browsertest.Kill(browsertest.Browsers(temp)...)
	for _, s := range all {
		browsertest.Eventually(t, "the session is told", func() bool { return s.do("route_list", nil).Contains("Events", "The next call restores") })
		steps := []args{{"tool": "wait_for", "arguments": args{"text": "Order"}}, {"tool": "click", "arguments": args{"target": "button"}}}
		r := s.fail("batch", args{"steps": steps}, "crashed", "was not done")
		r.In("Events").Has("Restored", "1 cookie and 2 tabs")
		s.do("snapshot", nil).Has(`"Cookies: id=user-`+s.name+`"`, "0: [Help]", "1: (current)").Lacks("Restored")
		s.eval("fetch('/mocked').then((r) => r.text())").Has(`"Mock of ` + s.name + `"`)
	}
	if orders.Load() != 0 {
		t.Error("input was sent to the restored page")
	}
}

func TestOtherSessionsCarryOn(t *testing.T) {
	t.Parallel()
	a, temp := startMarked(t, "--timeout-navigation", "4000")
	page := a.Page("/", `<button onclick="this.textContent++">0</button>`)
	victim, bystander := session{a, "victim"}, session{a, "bystander"}
	bystander.do("navigate", args{"url": page})
	spared := renderers(temp)
	for i, fault := range []func(){
		func() {
			browsertest.Kill(slices.DeleteFunc(renderers(temp), func(pid int) bool { return slices.Contains(spared, pid) })...)
			victim.fail("evaluate", args{"function": "() => new Promise(() => {})"}, "crashed", "browser_navigate")
		},
		func() { victim.fail("evaluate", args{"function": "() => { for (;;); }"}, "did not finish") },
		func() { victim.fail("evaluate", args{"function": "() => new Promise(() => {})"}, "did not finish") },
		func() {
			a.Try("evaluate", victim.with(args{"function": "() => { for (;;) alert(1); }"})).Has("Modal state")
		},
	} {
		victim.do("navigate", args{"url": page})
		fault()
		bystander.do("click", args{"target": "button"})
		bystander.eval("document.body.innerText").Has(fmt.Sprintf(`"%d"`, i+1))
	}
	victim.do("navigate", args{"url": page}).Has(`button "0"`)
}

func TestLaunchIsRetried(t *testing.T) {
	t.Parallel()
	flaky := browsertest.Wrapper(t, `mkdir "$here/tried" && exit 9; exec "$browser" "$@"`)
	browsertest.Start(t, "--executable-path", flaky).Open("<h1>Up</h1>").Has(`heading "Up"`)
}

func TestABrokenConnectionIsTriedAgain(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	var tries atomic.Int32
	site.HandleFunc("/json/version", func(w http.ResponseWriter, _ *http.Request) {
		if tries.Add(1) == 1 {
			panic(http.ErrAbortHandler)
		}
		w.WriteHeader(http.StatusUnauthorized)
	})
	browsertest.StartWith(t, mcpclient.Options{Args: []string{"--cdp-endpoint", site.CrossURL}}).Fail("snapshot", nil, "401")
	if n := tries.Load(); n != 2 {
		t.Errorf("it asked %d times; want once more after the break, and not after the refusal", n)
	}
}
