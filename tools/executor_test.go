package tools

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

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

func TestTheReplyIsData(t *testing.T) {
	const secret = `s3cr3t"va\lue`
	cfg := pool.DefaultConfig()
	cfg.Browser.Launch, cfg.Browser.ActionTimeout = browsertest.Launch(), time.Minute
	cfg.Browser.Guard.Secrets, _ = cdp.NewSecrets(map[string]string{"TOKEN": secret})
	sessions := pool.New(cfg)
	defer sessions.Close()
	e := New(Config{Codegen: "python"}, sessions)
	page := browsertest.NewSite(t).Page("/", `<title>Form</title><input aria-label=Name><button onclick="
		const name = document.querySelector('input').value; console.error(name); console.error(name); confirm(name)">Send</button>`)
	call := func(tool, arguments string, values ...any) Reply {
		t.Helper()
		r := e.Call(t.Context(), Request{Tool: tool, Arguments: fmt.Appendf(nil, arguments, values...)})
		if data := string(marshal(t, r.Reply)); r.IsError || strings.Contains(data+r.Text, "s3cr3t") {
			t.Fatalf("%s failed or shows the secret:\n%s\n%s", tool, data, r.Text)
		}
		return r.Reply
	}
	expect := func(got, want any) {
		t.Helper()
		if !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}

	r := call("navigate", `{"url": %q}`, page)
	expect(r.Page, &Page{URL: page, Title: "Form", Status: 200})
	expect([]any{r.Snapshots[0].Kind, r.Snapshots[0].Text[:2]}, []any{SnapshotTree, "- "})

	r = call("type", `{"target": "input", "text": %q}`, "a "+secret)
	expect(r.Code, &Code{"python", `page.locator("input").fill("a <secret>TOKEN</secret>")`})

	r = call("click", `{"target": "button"}`)
	expect(r.Modals, []Modal{{ModalDialog, "confirm", "a <secret>TOKEN</secret>"}})
	expect(r.Events, []Event{{"console_error", "Console error: a <secret>TOKEN</secret>", 1}})

	call("handle_dialog", `{"accept": true}`)
	expect(call("tabs", `{"action": "list"}`).Tabs, []Tab{{URL: page, Title: "Form", Current: true}})
}
