package contract_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// wire is a server that a test talks to line by line.
type wire struct {
	t   *testing.T
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
}

type message struct {
	ID     int
	Method string
	Error  *struct{ Code int }
	Result struct {
		IsError bool
		Content []struct{ Text string }
	}
}

func startWire(t *testing.T, env []string, flags ...string) *wire {
	t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), 3*browsertest.Patience)
	cmd := exec.CommandContext(ctx, browsertest.Binary(), slices.Concat(browsertest.BrowserFlags(), []string{"--isolated"}, flags)...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), env...)
	in, _ := cmd.StdinPipe() // both fail only after Start, or when set twice
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = in.Close(), cmd.Wait() // a test may have ended it
		cancel()
	})
	w := &wire{t, cmd, in, bufio.NewReader(out)}
	w.send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"roots":{"listChanged":true}},"clientInfo":{"name":"test","version":"1"}}}`)
	w.next()
	w.send(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	return w
}

func (w *wire) send(line string) {
	w.t.Helper()
	if _, err := fmt.Fprintln(w.in, line); err != nil {
		w.t.Fatal(err)
	}
}

func (w *wire) call(id int, tool string, arguments any) {
	w.t.Helper()
	params, err := json.Marshal(args{"name": "browser_" + tool, "arguments": arguments})
	if err != nil {
		w.t.Fatal(err)
	}
	w.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":%s}`, id, params))
}

func (w *wire) cancel(id int) {
	w.send(fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, id))
}

// next returns the next line of standard output, which must be a message.
func (w *wire) next() (m message) {
	w.t.Helper()
	line, err := w.out.ReadBytes('\n')
	if err == nil {
		err = json.Unmarshal(line, &m)
	}
	if err != nil {
		w.t.Fatalf("reading %q: %v", line, err)
	}
	return m
}

// result returns the text of a call's successful reply, skipping earlier ones.
func (w *wire) result(id int) string {
	w.t.Helper()
	m := w.next()
	for m.ID != id {
		m = w.next()
	}
	if m.Error != nil || m.Result.IsError {
		w.t.Fatalf("call %d failed: %+v", id, m)
	}
	return m.Result.Content[0].Text
}

func TestPipelinedCallsRunInOrder(t *testing.T) {
	t.Parallel()
	w := startWire(t, nil, "--log-level", "debug")
	w.call(1, "navigate", args{"url": browsertest.NewSite(t).Page("/", "<script>var order = []</script>")})
	var want []string
	for id := 2; id < 30; id++ {
		want = append(want, fmt.Sprint(id))
		w.call(id, "evaluate", args{"function": fmt.Sprintf("async () => { await new Promise((r) => setTimeout(r, %d)); order.push(%d) }", id%3*10, id)})
	}
	w.call(30, "evaluate", args{"function": "order.join()"})
	for id := 1; id < 30; id++ {
		if m := w.next(); m.ID != id || m.Result.IsError {
			t.Fatalf("want the reply to %d, got %+v", id, m)
		}
	}
	if got := w.result(30); !strings.Contains(got, strings.Join(want, ",")) {
		t.Errorf("the page saw:\n%s", got)
	}
}

// Each call here would run for an hour, longer than the test may.
func TestCancellation(t *testing.T) {
	t.Parallel()
	site, begun := browsertest.NewSite(t), make(chan struct{}, 10)
	site.HandleFunc("/begun", func(_ http.ResponseWriter, r *http.Request) {
		begun <- struct{}{}
		if r.URL.Query().Has("hang") {
			<-r.Context().Done()
		}
	})
	w := startWire(t, nil, "--timeout-action", "3600000", "--timeout-navigation", "3600000")
	w.call(1, "navigate", args{"url": site.Page("/", `<title>Here</title><button disabled>B</button><script>
		function begin() { const r = new XMLHttpRequest(); r.open('GET', '/begun', false); r.send() }</script>`)})
	w.result(1)
	spoil := step("evaluate", args{"function": "document.title = 'Spoilt'"})
	begin := step("evaluate", args{"function": "begin()"})
	for i, steps := range [][]args{
		{step("evaluate", args{"function": "() => new Promise(begin)"})},
		{step("evaluate", args{"function": "() => { begin(); for (;;); }"})},
		{begin, step("click", args{"target": "button"})},
		{begin, step("wait_for", args{"text": "Never"})},
		{step("navigate", args{"url": site.URL + "/begun?hang"})},
	} {
		id := 10 * (i + 1)
		w.call(id, "batch", batch(append(steps, spoil)...))
		w.call(id+1, "batch", batch(spoil))
		browsertest.Eventually(t, "the call is running", func() bool { return len(begun) > 0 })
		<-begun
		w.cancel(id + 1) // while it waits its turn
		w.cancel(id)
		w.call(id+2, "evaluate", args{"function": "document.title"})
		// The cancelled calls get no reply.
		if got := w.next(); got.ID != id+2 || !strings.Contains(fmt.Sprint(got.Result), `"Here"`) {
			t.Fatalf("after cancelling %v:\n%+v", steps, got)
		}
	}
}

func TestRootsChange(t *testing.T) {
	t.Parallel()
	w := startWire(t, nil)
	for id, root := range []string{t.TempDir(), t.TempDir()} {
		w.call(id+1, "snapshot", args{"filename": "page.yml"})
		ask := w.next()
		if ask.Method != "roots/list" {
			t.Fatalf("got %+v", ask)
		}
		w.send(fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"result":{"roots":[{"uri":%q}]}}`, ask.ID, "file://"+root))
		w.result(id + 1)
		if !slices.Equal(names(t, root), []string{"page.yml"}) {
			t.Fatalf("the root holds %q", names(t, root))
		}
		w.send(`{"jsonrpc":"2.0","method":"notifications/roots/list_changed"}`)
	}
}

func TestMalformedMessages(t *testing.T) {
	t.Parallel()
	w := startWire(t, nil)
	w.send("{not json")
	if m := w.next(); m.Error == nil || m.Error.Code != -32700 {
		t.Errorf("got %+v", m)
	}
	w.call(1, "nothing", args{})
	if m := w.next(); m.Error == nil {
		t.Errorf("got %+v", m)
	}
	w.call(2, "click", []int{1})
	if m := w.next(); !m.Result.IsError || !strings.Contains(m.Result.Content[0].Text, "JSON object") {
		t.Errorf("got %+v", m)
	}
	w.call(3, "close", nil)
	w.result(3)
}

type schema struct {
	Type, Description    string
	Enum, Required       []string
	Default              any
	Items                *schema
	Properties           map[string]*schema
	AdditionalProperties json.RawMessage
}

func (s *schema) check(t *testing.T, path string) {
	if !slices.Contains([]string{"object", "array", "string", "boolean", "integer", "number"}, s.Type) ||
		(s.Type == "object") != (s.Properties != nil) || (s.Type == "array") != (s.Items != nil) || s.Enum != nil && s.Type != "string" {
		t.Errorf("%s is outside the subset: %+v", path, s)
	}
	for _, name := range s.Required {
		if p := s.Properties[name]; p == nil || p.Default != nil {
			t.Errorf("%s requires %s, which is missing or has a default", path, name)
		}
	}
	for name, p := range s.Properties {
		p.check(t, path+"."+name)
	}
	if s.Items != nil {
		s.Items.check(t, path+"[]")
	}
}

// playwrightArguments are those that Playwright MCP 0.0.86 lists for each tool.
var playwrightArguments = map[string]string{
	"run_code_unsafe": "code filename",
	"navigate":        "url", "navigate_back": "", "close": "",
	"snapshot": "target filename depth boxes", "find": "text regex maxResults filename",
	"click": "element target doubleClick button modifiers", "hover": "element target",
	"drag": "startElement startTarget endElement endTarget", "drop": "element target paths data",
	"type": "element target text submit slowly", "press_key": "key", "fill_form": "fields", "select_option": "element target values",
	"file_upload": "paths", "handle_dialog": "accept promptText", "evaluate": "element target function filename", "wait_for": "time text textGone",
	"take_screenshot": "element target type filename fullPage scale", "console_messages": "level all filename",
	"network_requests": "static filter all filename", "network_request": "index part filename",
	"tabs": "action index url isolatedContext", "resize": "width height", "emulate_media": "colorScheme reducedMotion forcedColors contrast media",
}

func TestToolList(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	raw, err := a.Client.ToolsJSON(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	// A fifth less than Playwright MCP's list.
	if len(raw) > 16_500 {
		t.Errorf("the list takes %d bytes", len(raw))
	}
	var list struct {
		Tools []struct {
			Name, Description string
			InputSchema       *schema
			Annotations       struct {
				Title                         string
				ReadOnlyHint, DestructiveHint *bool
			}
		}
	}
	// Any other keyword, such as $ref or anyOf, fails here.
	decoder := json.NewDecoder(strings.NewReader(string(raw)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&list); err != nil {
		t.Fatal(err)
	}
	own := []string{"browser_ask_person", "browser_batch", "browser_read", "browser_scroll", "browser_select_text"}
	for _, tool := range list.Tools {
		tool.InputSchema.check(t, tool.Name)
		if hints := tool.Annotations; tool.Description == "" || hints.Title == "" || hints.ReadOnlyHint == nil || hints.DestructiveHint == nil {
			t.Errorf("%s lacks a description or an annotation", tool.Name)
		}
		wanted, known := playwrightArguments[strings.TrimPrefix(tool.Name, "browser_")]
		if !known && !slices.Contains(own, tool.Name) {
			t.Errorf("%s should not be listed", tool.Name)
		}
		for name := range strings.FieldsSeq(wanted) {
			if tool.InputSchema.Properties[name] == nil {
				t.Errorf("%s lacks the argument %s", tool.Name, name)
			}
		}
	}
	if want := len(playwrightArguments) + len(own); len(list.Tools) != want {
		t.Errorf("%d tools are listed, want %d", len(list.Tools), want)
	}
	a.Fail("route", args{"pattern": "**"}, "--caps network")
}
