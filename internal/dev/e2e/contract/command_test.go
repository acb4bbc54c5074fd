package contract_test

import (
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// run runs the program to its end, which must come with the given status.
func run(t *testing.T, status int, arguments ...string) (stdout, stderr string) {
	t.Helper()
	var out, errs strings.Builder
	cmd := exec.CommandContext(t.Context(), browsertest.Binary(), arguments...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = t.TempDir(), &out, &errs
	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != status {
		t.Fatalf("%q: want status %d, got %v\n%s%s", arguments, status, err, &out, &errs)
	}
	return out.String(), errs.String()
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}

func TestBadFlags(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"--hedless":                                   `did you mean "--headless"`,
		"--isolated --user-data-dir p":                "can't be used together",
		"--viewport-size big":                         "1280x720",
		"--timeout-action 0":                          "--timeout-action",
		"--timeout-settle soon":                       "--timeout-settle",
		"--snapshot-mode some":                        "diff",
		"--snapshot-max-bytes=-1":                     "0 or more",
		"--codegen cobol":                             "typescript",
		"--cdp-endpoint localhost --cdp-header :text": "Name: value",
		"--proxy-server ://":                          "--proxy-server",
		"snapshot a b":                                "unexpected argument b",
		"dance":                                       "dance",
	} {
		stdout, stderr := run(t, 2, strings.Fields(line)...)
		contains(t, stderr, want, "--help")
		if stdout != "" {
			t.Errorf("%s wrote to standard output: %s", line, stdout)
		}
	}
	// What is wrong with the browser is told to the agent, by the call that needs one.
	browsertest.StartWith(t, mcpclient.Options{Args: []string{"--browser", "firefox"}}).Fail("snapshot", nil, "not supported", "--browser chrome")
	browsertest.Start(t, "--cdp-endpoint", "ftp://localhost").Fail("snapshot", nil, "http, https, ws or wss")

	help, _ := run(t, 0, "--help")
	contains(t, help, "demo", "snapshot <url>", "axwright serve --help")
	if lines := strings.Split(strings.TrimSpace(help), "\n"); len(lines) > 24 || slices.ContainsFunc(lines, func(line string) bool { return len(line) > 80 }) {
		t.Errorf("the help does not fit a screen of 80 by 24:\n%s", help)
	}
	flags, _ := run(t, 0, "serve", "--help")
	contains(t, flags, "--cdp-endpoint", "$AXWRIGHT_HEADLESS")
	version, _ := run(t, 0, "--version")
	capture(t, version, `^(\d+\.\d+\.\d+)\S*\n$`)
	_, warning := run(t, 0, "--caps", "network,telepathy")
	contains(t, warning, "telepathy", "no such capability")
}

func TestBrowserFlagsAndEnvironment(t *testing.T) {
	t.Parallel()
	secure := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.UserAgent()) }))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0)
	secure.StartTLS()
	t.Cleanup(secure.Close)
	a := browsertest.StartWith(t, mcpclient.Options{
		Args: append(browsertest.BrowserFlags(), "--user-agent", "From the flag", "--ignore-https-errors"),
		Env:  []string{"AXWRIGHT_ISOLATED=true", "AXWRIGHT_VIEWPORT_SIZE=700x500", "AXWRIGHT_USER_AGENT=From the environment"},
	})
	a.Do("navigate", args{"url": secure.URL})
	a.Expect("[document.body.innerText, innerWidth, innerHeight]", []any{"From the flag", 700, 500})
	browsertest.Start(t).Fail("navigate", args{"url": secure.URL}, "ERR_CERT", "--ignore-https-errors")
}

func TestNavigationTimeout(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-navigation", "1500")
	a.Fail("navigate", args{"url": a.URL + "/hang"}, "did not answer within 1.5s", "--timeout-navigation")
	a.Fail("evaluate", args{"function": "() => { for (;;); }"}, "did not finish within 1.5s")
}

func TestDemo(t *testing.T) {
	t.Parallel()
	stdout, _ := run(t, 0, append([]string{"demo"}, browsertest.BrowserFlags()...)...)
	contains(t, stdout, "→ browser_navigate", "→ browser_click", "### Snapshot", "[checked]", "Added 3 tasks", `"2 items left"`)
}

func TestSnapshotCommand(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	snapshot := func(status int, arguments ...string) (string, string) {
		return run(t, status, append(browsertest.BrowserFlags(), append([]string{"snapshot"}, arguments...)...)...)
	}
	page := site.Page("/", "<h1>Hello</h1><img src=/status/500 alt=Lost>")
	stdout, stderr := snapshot(0, strings.TrimPrefix(page, "http://"))
	if want := "- generic [ref=e1]:\n  - heading \"Hello\" [level=1] [ref=e2]\n  - img \"Lost\" [ref=e3]\n"; stdout != want {
		t.Errorf("got:\n%swant:\n%s", stdout, want)
	}
	contains(t, stderr, "Request failed")
	_, stderr = snapshot(0, site.Page("/long", strings.Repeat("<p>A line of text</p>", 300)), "--snapshot-max-bytes", "2000")
	contains(t, stderr, "--snapshot-max-bytes 0")
	_, stderr = snapshot(1, "file://"+t.TempDir())
	contains(t, stderr, "file:// URLs are refused")
}
