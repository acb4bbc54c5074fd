package chrome_test

import (
	"context"
	"net/http"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/chromedp"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/internal/app/doctor"
	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

// oldElectron makes a browser refuse new tabs and contexts, and give an old version and a window's user agent.
type oldElectron struct{ chromedp.Transport }

var product = regexp.MustCompile(`(Headless)?Chrome/\d+`)

func (e oldElectron) Write(ctx context.Context, m *cdproto.Message) error {
	if m.Method == "Target.createTarget" || m.Method == "Target.createBrowserContext" {
		m.Method += "X"
	}
	return e.Transport.Write(ctx, m)
}

func (e oldElectron) Read(ctx context.Context, m *cdproto.Message) error {
	err := e.Transport.Read(ctx, m)
	m.Result = product.ReplaceAll(m.Result, []byte("Chrome/108"))
	return err
}

func TestOldElectron(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	var loaded atomic.Bool
	site.HandleFunc("/loaded", func(http.ResponseWriter, *http.Request) { loaded.Store(true) })
	endpoint := runBrowser(t, nil, "--headless", site.Page("/app", `<script>localStorage.user = 'ada'; fetch('/loaded')</script>`))
	browsertest.Eventually(t, "the window has loaded", loaded.Load)
	options := launch.Options{Endpoint: endpoint, Dial: func(ctx context.Context) (chromedp.Transport, error) {
		b, err := launch.Start(ctx, launch.Options{Endpoint: endpoint})
		if err != nil {
			return nil, err
		}
		return oldElectron{b.Transport}, nil
	}}
	config := cdp.Config{Launch: options, ActionTimeout: browsertest.Patience}
	sessions := pool.New(pool.Config{Browser: config})
	defer sessions.Close()
	executor := tools.New(tools.Config{Capabilities: []string{"storage", "testing"}, OutputDir: t.TempDir()}, sessions)
	call := func(session, tool, arguments string) browsertest.Reply {
		return browsertest.Text(t, executor.Call(t.Context(), tools.Request{Tool: "browser_" + tool, Arguments: []byte(arguments), Session: session}).Text)
	}

	const limit = "only its existing windows"
	call("", "snapshot", `{}`).Has("version 108", "121 or later")
	call("", "tabs", `{"action": "new"}`).Has(limit, "Select one")
	call("", "tabs", `{"action": "close"}`).Has(limit, "left open")
	call("other", "snapshot", `{}`).Has(limit, "Leave out session")
	call("", "storage_state", `{}`).Lacks("### Error", "passed over")
	call("", "verify_request", `{"fetch": true, "url": "`+site.URL+`/status/201", "status": 201}`).Lacks("### Error")

	b, err := cdp.Start(t.Context(), config, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if err := b.Probe(t.Context(), time.Now()); err != nil {
		t.Errorf("the browser counts as unhealthy: %v", err)
	}
	var report strings.Builder
	doctor.Run(t.Context(), &report, doctor.Config{Launch: options, OutputDir: t.TempDir()})
	browsertest.Text(t, report.String()).Has("ran a script", "version 108", "121 or later")
}
