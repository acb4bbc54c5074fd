package tools

import (
	"fmt"
	"strings"
	"testing"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/pool"
)

func TestWithoutAPool(t *testing.T) {
	e := New(Config{}, nil)
	for tool, want := range map[string]Kind{"browser_snapshot": KindFatal, "browser_click": KindInvalid} {
		if r := e.Call(t.Context(), Request{Tool: tool}); r.Kind != want {
			t.Errorf("%s gave %q, not %q: %s", tool, r.Kind, want, r.Text)
		}
	}
	if r := e.ReadResource(t.Context(), e.Resources()[0], Request{}); !strings.Contains(r.Error, "no pool") {
		t.Errorf("a resource gave %s", r.Text)
	}
	if _, _, err := e.Drain(t.Context(), Request{}, nil); err == nil {
		t.Error("Drain did not fail")
	}
	e.EndSession(Request{})
}

func TestWithoutLocators(t *testing.T) {
	sessions := pool.New(pool.Config{Browser: cdp.Config{Launch: browsertest.Launch()}})
	defer sessions.Close()
	e, page := New(Config{}, sessions), browsertest.NewSite(t).Page("/", `<button onclick="this.textContent = 'Saved'">Save</button>`)
	e.Call(t.Context(), Request{Tool: "browser_navigate", Arguments: fmt.Appendf(nil, `{"url": %q}`, page)})
	r := e.Call(t.Context(), Request{Tool: "browser_click", Arguments: []byte(`{"target": "button"}`)})
	if !strings.Contains(r.Snapshot, "Saved") || strings.Contains(r.Text, "locator") {
		t.Errorf("no locator was looked for, so the reply must claim nothing of one:\n%s", r.Text)
	}
}
