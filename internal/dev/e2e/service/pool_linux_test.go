package service_test

import (
	"bytes"
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func (s *service) awaitMetric(t *testing.T, line string) {
	t.Helper()
	browsertest.Eventually(t, line, func() bool { return strings.Contains(s.do(t, "GET /metrics", "").body, "\n"+line+"\n") })
}

func TestPoolGrowsRetiresAndShrinks(t *testing.T) {
	t.Parallel()
	s := start(t, "--min-browsers", "0", "--max-browsers", "2", "--max-sessions", "4", "--browser-max-sessions", "2", "--browser-idle-timeout", "1")
	site := browsertest.NewSite(t)
	var agents []*browsertest.Agent
	for _, name := range []string{"a", "b", "c"} {
		a := s.agent(t, site, mcpclient.Remote{URL: "/mcp?session=" + name})
		a.Do("navigate", args{"url": site.Page("/"+name, "<script>kept = 1</script>")})
		agents = append(agents, a)
	}
	s.awaitMetric(t, "mcp_browser_retirements_total 1")
	s.awaitMetric(t, "mcp_pool_browsers 2")
	for _, a := range agents {
		a.Expect("kept", 1)
		a.Do("close", nil)
	}
	s.awaitMetric(t, "mcp_pool_browsers 0")
	s.awaitMetric(t, "mcp_browser_crashes_total 0")
}

func TestAHungBrowserIsReplaced(t *testing.T) {
	t.Parallel()
	browser := browsertest.Wrapper(t, `[ -e "$here/first" ] || echo -n $$ > "$here/first"; exec "$browser" "$@"`)
	s := start(t, "--executable-path", browser, "--probe-interval", "1s", "--caps", "network")
	a := s.agent(t, browsertest.NewSite(t), mcpclient.Remote{URL: "/mcp?session=hung"})
	a.Open("<h1>Before</h1><script>document.cookie ||= 'n=' + Math.random()</script>")
	cookie := a.Eval("document.cookie")
	id, _ := os.ReadFile(filepath.Join(filepath.Dir(browser), "first"))
	group, err := strconv.Atoi(string(id))
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.Kill(-group, syscall.SIGSTOP); err != nil {
		t.Fatal(err)
	}
	s.awaitMetric(t, "mcp_browser_crashes_total 1")
	browsertest.Eventually(t, "the session is told", func() bool { return a.Do("route_list", nil).Contains("Events", "The next call restores") })
	// A read must not swallow the news, and let the click go to an emptied form.
	s.do(t, "POST /v1/execute", script("hung", args{"action": "get_text", "selector": "h1"}, args{"action": "click", "selector": "h1"})).
		is(200, `"kind":"transient"`, "Restored")
	if now := a.Eval("document.cookie"); now != cookie {
		t.Errorf("the cookie was %s, and is %s", cookie, now)
	}
}

func TestNoPicturesAreTakenWhileNobodyWatches(t *testing.T) {
	t.Parallel()
	browser := browsertest.Wrapper(t, `exec "$browser" "$@" 3< <(tee -a "$here/commands" <&3)`)
	sent := func(command string) bool {
		commands, _ := os.ReadFile(filepath.Join(filepath.Dir(browser), "commands"))
		return bytes.Contains(commands, []byte(command))
	}
	s := start(t, "--executable-path", browser)
	a := s.agent(t, browsertest.NewSite(t), mcpclient.Remote{URL: "/mcp?session=quiet"})
	a.Open("<button>Go</button>")
	s.do(t, "GET /ui/state", "").is(200, "quiet")
	a.Click("button")
	if !sent("Input.dispatchMouseEvent") || sent("Screencast") || sent("captureScreenshot") {
		t.Fatal("want the click among the commands, and no picture")
	}
	watching, leave := context.WithCancel(t.Context())
	go s.try(watching, http.MethodGet, "/ui/watch?session=quiet", "") //nolint:errcheck // It ends by being cancelled.
	browsertest.Eventually(t, "pictures are taken", func() bool { return sent("Page.startScreencast") })
	leave()
	browsertest.Eventually(t, "they stop", func() bool { return sent("Page.stopScreencast") })
}
