package browsertest

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
)

// Args are a tool's arguments.
type Args map[string]any

// Agent is a client with a server, a browser, a workspace and a site of its own.
type Agent struct {
	*Site
	T      *testing.T
	Client *mcpclient.Client
	Dir    string // the server's working folder

	log   string
	pages int
}

// callTimeout only keeps a hang from taking the whole run with it.
const callTimeout = 2 * time.Minute

// Start starts the server with an isolated profile and the given flags.
func Start(t *testing.T, flags ...string) *Agent {
	t.Helper()
	return StartWith(t, mcpclient.Options{Args: slices.Concat(BrowserFlags(), []string{"--isolated"}, flags)})
}

// StartWith starts the server with exactly the flags in o.
func StartWith(t *testing.T, o mcpclient.Options) *Agent {
	t.Helper()
	a := &Agent{Site: NewSite(t), T: t, Dir: o.Dir, log: filepath.Join(t.TempDir(), "stderr")}
	if a.Dir == "" {
		a.Dir = t.TempDir()
	}
	stderr, err := os.Create(a.log)
	if err != nil {
		t.Fatal(err)
	}
	o.Command, o.Dir, o.Stderr = binary, a.Dir, stderr
	o.Env = append(o.Env, "GORACE=atexit_sleep_ms=0")
	if a.Client, err = mcpclient.Start(t.Context(), o); err != nil {
		t.Fatalf("starting the server: %v\n%s", err, a.Log())
	}
	t.Cleanup(func() {
		_, _ = a.Client.Close(), stderr.Close() // a test may have killed it
		if log := a.Log(); strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic") {
			t.Errorf("the server's log:\n%s", log)
		}
	})
	return a
}

// Log returns what the server has written to standard error.
func (a *Agent) Log() string {
	text, _ := os.ReadFile(a.log)
	return string(text)
}

// Reply is a tool's reply, with assertions.
type Reply struct {
	mcpclient.Reply
	t *testing.T
}

// Text gives any text a reply's assertions.
func Text(t *testing.T, text string) Reply { return Reply{mcpclient.Reply{Text: text}, t} }

// Try calls browser_<tool> and returns whatever it replies.
func (a *Agent) Try(tool string, args Args) Reply {
	a.T.Helper()
	ctx, cancel := context.WithTimeout(a.T.Context(), callTimeout)
	defer cancel()
	start := time.Now()
	reply, err := a.Client.Call(ctx, "browser_"+tool, args)
	if err != nil {
		a.T.Fatalf("%s %v: %v\n%s", tool, args, err, a.Log())
	}
	if os.Getenv("AXWRIGHT_TEST_TRACE") != "" {
		a.T.Logf("%s %.300v (%v)\n%.4000s", tool, args, time.Since(start).Round(time.Millisecond), reply.Text)
	}
	return Reply{reply, a.T}
}

// Do calls a tool that must succeed.
func (a *Agent) Do(tool string, args Args) Reply {
	a.T.Helper()
	r := a.Try(tool, args)
	if r.IsError {
		a.T.Fatalf("%s %.300v failed:\n%s", tool, args, r.Text)
	}
	return r
}

// Fail calls a tool that must fail with an error that has all the parts.
func (a *Agent) Fail(tool string, args Args, parts ...string) Reply {
	a.T.Helper()
	r := a.Try(tool, args)
	if !r.IsError {
		a.T.Fatalf("%s %.300v should have failed:\n%.4000s", tool, args, r.Text)
	}
	r.In("Error").Has(parts...)
	return r
}

// Open serves the HTML as a new page and navigates to it.
func (a *Agent) Open(html string) Reply {
	a.T.Helper()
	a.pages++
	return a.Do("navigate", Args{"url": a.Page(fmt.Sprintf("/page%d", a.pages), html)})
}

// Click clicks a ref or selector.
func (a *Agent) Click(target string) Reply {
	a.T.Helper()
	return a.Do("click", Args{"target": target})
}

// Snapshot takes a snapshot with no arguments.
func (a *Agent) Snapshot() Reply {
	a.T.Helper()
	return a.Do("snapshot", nil)
}

// Eval returns the value of a JavaScript expression in the page, as compact JSON.
func (a *Agent) Eval(expression string) string {
	a.T.Helper()
	result := a.Do("evaluate", Args{"function": "async () => (" + expression + ")"}).Section("Result")
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(result)) != nil {
		return result
	}
	return compact.String()
}

// Expect asserts on the page's real state: expression must equal want as JSON.
func (a *Agent) Expect(expression string, want any) {
	a.T.Helper()
	normal := func(raw []byte) string {
		var v any
		if json.Unmarshal(raw, &v) == nil {
			raw, _ = json.Marshal(v)
		}
		return string(raw)
	}
	wanted, err := json.Marshal(want)
	if got := a.Eval(expression); err != nil || normal([]byte(got)) != normal(wanted) {
		a.T.Fatalf("%s is %s, want %s", expression, got, wanted)
	}
}

// In narrows a reply to one section.
func (r Reply) In(section string) Reply {
	r.t.Helper()
	body := r.Section(section)
	if body == "" {
		r.t.Fatalf("the reply has no section %q:\n%.4000s", section, r.Text)
	}
	r.Text = body
	return r
}

// Has asserts that the reply has all the parts.
func (r Reply) Has(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(r.Text, part) {
			r.t.Fatalf("the reply lacks %q:\n%.4000s", part, r.Text)
		}
	}
	return r
}

// Lacks asserts that the reply has none of the parts.
func (r Reply) Lacks(parts ...string) Reply {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(r.Text, part) {
			r.t.Fatalf("the reply should not have %q:\n%.4000s", part, r.Text)
		}
	}
	return r
}

// Ref returns the ref on the first snapshot line that has the text.
func (r Reply) Ref(line string) string {
	r.t.Helper()
	ref, ok := r.Reply.Ref(line)
	if !ok {
		r.t.Fatalf("no line with a ref has %q:\n%.4000s", line, r.Text)
	}
	return ref
}

// Contains reports whether a section has the text.
func (r Reply) Contains(section, text string) bool { return strings.Contains(r.Section(section), text) }
