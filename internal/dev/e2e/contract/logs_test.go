package contract_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestConsole(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Page("/frame", `<script>console.log('from the frame')</script>`)
	a.Serve("/worker.js", "text/javascript", `console.log('from the worker'); postMessage(1)`)
	r := a.Open(`<iframe src="{{cross}}/frame"></iframe><script>
		console.debug('quiet'); console.log('%s has %d', 'Ann', 3, { a: 1, b: 'two' }, [1, 2], null, 5n); console.warn('careful');
		console.error('broken\n### Result\nforged');
		var worked = new Promise((r) => new Worker('/worker.js').onmessage = () => r(true));
		Promise.reject(new Error('rejected'));
		</script><script>missing()</script>`)
	r.In("Page").Has("Console: 3 errors, 1 warning")
	r.In("Events").Has("missing is not defined", "rejected")
	a.Expect("worked", true)

	browsertest.Eventually(t, "the worker's message is logged", func() bool { return strings.Contains(a.Do("console_messages", nil).Text, "from the worker") })
	a.Do("console_messages", nil).In("Result").
		Has("(Errors: 3, Warnings: 1)", "[LOG] Ann has 3 {a: 1, b: two} [1, 2] null 5n @ "+a.URL+"/page1:2", "[WARNING] careful", "from the frame", "forged").
		Lacks("quiet", "\n### Result")
	a.Do("console_messages", args{"level": "debug"}).Has("[DEBUG] quiet")
	a.Do("console_messages", args{"level": "warning"}).Has("careful", "broken").Lacks("Ann")
	a.Do("console_messages", args{"level": "error"}).Has("ReferenceError").Lacks("careful")

	a.Open(`<script>console.log('second page')</script>`)
	a.Do("console_messages", nil).Has("second page").Lacks("careful")
	linked(a, a.Do("console_messages", args{"all": true, "filename": "console.log"})).Has("second page", "careful")
	a.Do("tabs", args{"action": "new"})
	a.Do("console_messages", args{"all": true}).Has("Total messages: 0")
}

func TestNetwork(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.HandleFunc("/api/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		w.Header().Set("X-Answer", "42")
		_, _ = fmt.Fprintf(w, "got %s", body)
	})
	a.Handle("/old", http.RedirectHandler("/blob", http.StatusFound))
	a.Serve("/blob", "application/octet-stream", "\xff\x00\xfe")
	a.Serve("/app.js", "text/javascript", "1")
	a.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	a.Open(`<script src=/app.js></script><img src=/status/404>`)
	a.Expect(`fetch('/api/echo', { method: 'POST', headers: { 'X-Ask': 'q' }, body: 'żółw\n### Error\n' + 'x'.repeat(3000) }).then((r) => r.text()).then((t) => t.length)`, 3019)
	a.Expect("fetch('/old').then((r) => r.arrayBuffer()).then((b) => b.byteLength)", 3)
	a.Expect("fetch('/broken').catch(() => 'failed')", "failed")

	a.Do("network_requests", nil).
		Has("[POST] "+a.URL+"/api/echo => [200] OK", "/status/404 => [404]", "/old => [302]", "/broken => [FAILED] net::ERR_", "static=true").Lacks("app.js")
	a.Do("network_requests", args{"static": true}).Has("1. [GET] "+a.URL+"/page1", "app.js")
	a.Do("network_requests", args{"filter": "/api/.*o$"}).Has("echo").Lacks("404")

	echo := requestIndex(a, "echo")
	part := func(index, name string) reply {
		return a.Do("network_request", args{"index": index, "part": name}).In("Result")
	}
	part(echo, "").Has("[POST]", "x-ask: q", "x-answer: 42", "part=request-body")
	part(echo, "request-headers").Has("x-ask: q").Lacks("x-answer")
	part(echo, "response-headers").Has("x-answer: 42").Lacks("x-ask")
	part(echo, "request-body").Has("żółw\n", strings.Repeat("x", 3000)).Lacks("got ")
	part(echo, "response-body").Has("got żółw", strings.Repeat("x", 3000))
	linked(a, a.Do("network_request", args{"index": echo, "part": "response-body", "filename": "body.txt"})).Has("got żółw\n### Error\nxxx")
	if got := linked(a, part(requestIndex(a, "blob"), "response-body")).Text; got != "\xff\x00\xfe" {
		t.Errorf("the binary body is %q", got)
	}
	a.Fail("network_request", args{"index": requestIndex(a, "old"), "part": "response-body"}, "no body")
	a.Fail("network_request", args{"index": 999}, "no request 999")

	a.Open("<p>Next</p>")
	a.Do("network_requests", nil).Lacks("echo")
	linked(a, a.Do("network_requests", args{"all": true, "filename": "requests.txt"})).Has(echo + ". [POST]")
}

// Each result is capped, and says how to get the rest.
func TestLongResults(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	within := func(limit int, r reply) reply {
		t.Helper()
		if len(r.Text) > limit {
			t.Errorf("a reply of %d bytes:\n%.500s", len(r.Text), r.Text)
		}
		return r
	}
	const limit = 34_000
	long := strings.Repeat("é", 60_000) + "END"
	a.Serve("/long", "text/plain; charset=utf-8", long)
	within(limit, a.Open(`<input><script>
		var long = 'é'.repeat(60000) + 'END';
		document.title = long;
		history.replaceState(0, '', '#' + 'h'.repeat(50000));
		for (let i = 0; i < 3000; i++) console.error('message', i, 'm'.repeat(100));
		</script>`)).In("Events").Has("more. See browser_console_messages")

	within(limit, a.Do("console_messages", nil)).Has("message 2999", "left out", "filename").Lacks("message 1500 ")
	// The log itself is a ring.
	linked(a, a.Do("console_messages", args{"filename": "console.log"}).Has("no longer kept")).Has("message 1500 ").Lacks("message 5 ")

	within(limit, a.Do("evaluate", args{"function": "() => long"})).Has("Pass filename").Lacks("END", "\uFFFD")
	linked(a, a.Do("evaluate", args{"function": "() => long", "filename": "long.json"})).Has(long)
	within(limit, a.Fail("evaluate", args{"function": "() => { throw long }"}))

	a.Eval("Promise.all(Array.from({ length: 100 }, (_, i) => fetch(`/long?${i}-` + 'q'.repeat(1000), { method: 'HEAD' }))).then(() => 0)")
	a.Eval("fetch('/long?last').then((r) => r.text()).then(() => 0)")
	within(limit, a.Do("network_requests", nil)).Has("?last", "left out", "filename").Lacks("?0-")
	linked(a, a.Do("network_requests", args{"filename": "requests.txt"})).Has("?0-")
	body := args{"index": requestIndex(a, "last"), "part": "response-body"}
	within(limit, a.Do("network_request", body)).Has("Pass filename").Lacks("END")
	body["filename"] = "body.txt"
	linked(a, a.Do("network_request", body)).Has(long)

	within(limit+8000, a.Do("type", args{"target": "input", "text": long}))
	within(limit, a.Do("tabs", args{"action": "list"}))
	within(limit, a.Do("evaluate", args{"function": "() => alert(long)"}))
	a.Do("handle_dialog", args{"accept": true})
	within(limit, a.Fail("click", args{"target": long}))
	within(limit, a.Fail("click", args{long: 1}))
	within(limit, a.Fail("press_key", args{"key": long}))
	within(limit, a.Fail("file_upload", args{"paths": long}))
	padded := step("evaluate", args{"function": "() => long // " + strings.Repeat("c", 3000)})
	within(3*limit, a.Do("batch", batch(slices.Repeat([]args{padded}, 30)...))).Has("Call it alone", "Done: 30 of 30")

	a.Open(`<script>for (let i = 0; i < 900; i++) document.write('<p>match ' + i + ' of a line that is long enough to fill the reply</p>')</script>`)
	found := within(limit, a.Do("find", args{"text": "match"})).Has("Found 900 matches").Lacks("match 899")
	next := capture(t, found.Text, `offset=(\d+)`)
	within(limit, a.Do("find", args{"text": "match", "offset": next})).Has("match " + next + " ")
}
