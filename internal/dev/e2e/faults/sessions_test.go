package faults_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestNamedSessionsShareNothing(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--max-sessions", "2", "--max-queue", "0")
	a.HandleFunc("/file", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename="+r.URL.RawQuery+".txt")
		_, _ = w.Write([]byte("content"))
	})
	page := a.Page("/", `<button onclick="window.open('/')">Pop</button><a href="#" onclick="href = '/file?' + localStorage.who">Get</a>`)
	all := []session{{a, ""}, {a, "red"}, {a, "blue"}}
	for _, s := range all {
		s.do("navigate", args{"url": page})
		s.eval("document.cookie + '|' + localStorage.length").Has(`"|0"`)
		s.eval("document.cookie = 'who=' + (localStorage.who = 'is-" + s.name + "')")
	}
	red, blue := all[1], all[2]
	red.do("click", args{"target": "button"}).In("Events").Has("Tab 1 opened")
	blue.do("tabs", args{"action": "list"}).Lacks("- 1:", "opened")
	blue.do("click", args{"target": "a"})
	browsertest.Eventually(t, "the download is there", func() bool {
		red.do("snapshot", nil).Lacks("is-blue.txt")
		return strings.Contains(listing(t, a.Dir), "is-blue.txt") || blue.do("snapshot", nil).Contains("Events", "is-blue.txt")
	})
	for _, s := range all {
		s.eval("document.cookie").Has(`"who=is-` + s.name + `"`)
	}

	green := session{a, "green"}
	green.fail("navigate", args{"url": page}, "busy", "close sessions")
	red.do("close", nil)
	red.do("navigate", args{"url": page}).In("Events").Has("The session was closed", "cookies and refs are gone")
	red.eval("document.cookie").Has(`""`)
	a.Fail("snapshot", args{"session": strings.Repeat("x", 201)}, "at most 200 bytes")
}

func TestIdleSessionEndsAndSaysSo(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--session-timeout", "300ms", "--timeout-settle", "0")
	gone := make(chan struct{}, 1)
	a.HandleFunc("/stream", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
		gone <- struct{}{}
	})
	s := session{a, "idle"}
	// A call that runs for longer than the timeout is not idleness.
	s.do("batch", args{"steps": []args{
		{"tool": "navigate", "arguments": args{"url": a.Page("/", "<button>Go</button>")}},
		{"tool": "evaluate", "arguments": args{"function": "() => new Promise((open) => (window.kept = new EventSource('/stream')).onopen = () => open())"}},
		{"tool": "wait_for", "arguments": args{"time": 0.8}},
		{"tool": "click", "arguments": args{"target": "button"}},
	}})
	browsertest.Eventually(t, "the page has been closed", func() bool { return len(gone) > 0 })
	s.fail("click", args{"target": "button"}, "has ended", "browser_navigate").In("Events").Has("300ms without a call", "are gone")
	s.do("navigate", args{"url": a.URL}).Has("button").Lacks("are gone")
}

func TestTimeLimits(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-tool", "300ms")
	a.Fail("wait_for", args{"time": 30}, "time limit of 300ms", "--timeout-tool")
	short := session{browsertest.Start(t, "--session-lifetime", "500"), "short"}
	short.fail("wait_for", args{"time": 30}, "time limit of 500ms")
}

func TestOnlyWhatIsSafeIsRepeated(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	var gets, posts atomic.Int32
	cut := func(w http.ResponseWriter) {
		conn, _, _ := w.(http.Hijacker).Hijack()
		_ = conn.Close()
	}
	a.HandleFunc("GET /flaky", func(w http.ResponseWriter, _ *http.Request) {
		// Chrome tries again by itself on a connection that it has used before.
		w.Header().Set("Connection", "close")
		if gets.Add(1) <= 2 {
			cut(w)
			return
		}
		_, _ = w.Write([]byte(`<!doctype html><link rel=icon href=data:,><button onclick="fetch('/pay', {method: 'POST'}).catch(() => {})">Pay</button>`))
	})
	a.HandleFunc("POST /pay", func(w http.ResponseWriter, _ *http.Request) {
		posts.Add(1)
		cut(w)
	})
	a.Do("navigate", args{"url": a.CrossURL + "/flaky"}).Has(`button "Pay"`)
	a.Click("button").In("Events").Has("Request failed: POST")
	if posts.Load() != 1 {
		t.Errorf("the input had its effect %d times", posts.Load())
	}
}

func TestDownloadsHaveALimit(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--session-max-downloads", "1", "--timeout-action", "60000")
	var cancelled atomic.Bool
	a.HandleFunc("/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Disposition", "attachment")
		_, _ = w.Write(make([]byte, 700<<10))
		if r.PathValue("name") == "endless" {
			_, _ = w.Write(make([]byte, 700<<10))
			<-r.Context().Done()
			cancelled.Store(true)
		}
	})
	page := a.Page("/", `<a href=/endless>endless</a> <a href=/first>first</a> <a href=/second>second</a>`)
	s := session{a, "greedy"}
	s.do("navigate", args{"url": page})
	s.do("click", args{"target": "text=endless"}).Has("Download failed: endless", "--session-max-downloads")
	browsertest.Eventually(t, "the download is cancelled", cancelled.Load)
	s.do("click", args{"target": "text=first"}).Has("Downloaded file first")
	s.do("click", args{"target": "text=second"}).Has("Download failed: second", "1 MB")
	browsertest.Text(t, listing(t, a.Dir)).Has("first").Lacks("second", "endless")
}

func TestNoSessionPastesWhatAnotherCopied(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--grant-permissions", "clipboard-write,clipboard-read")
	page := a.Page("/", `<input id=key><input id=sink><button onclick="navigator.clipboard.writeText(key.value)">Copy</button>
		<p onclick="document.execCommand('copy')" oncopy="event.clipboardData.setData('text/plain', 'set by a handler'); event.preventDefault(); event.stopPropagation()">Handler</p>`)
	ada, bob := session{a, "ada"}, session{a, "bob"}
	for _, s := range []session{ada, bob} {
		s.do("navigate", args{"url": page})
		s.do("type", args{"target": "#key", "text": "key of " + s.name})
	}
	ada.do("press_key", args{"key": "ControlOrMeta+a"})
	ada.do("press_key", args{"key": "ControlOrMeta+c"})
	bob.do("click", args{"target": "#sink", "button": "middle"})
	bob.do("click", args{"target": "#sink"})
	bob.fail("press_key", args{"key": "ControlOrMeta+v"}, "another one wrote to it")
	bob.fail("press_key", args{"key": "Shift+Insert"}, "another one wrote to it")
	// A try that writes nothing does not make the clipboard his.
	bob.do("press_key", args{"key": "ControlOrMeta+c"})
	bob.eval("navigator.clipboard.write([new ClipboardItem({'no/such': new Blob()})]).catch((e) => e.name)").Has("NotAllowedError")
	bob.fail("press_key", args{"key": "ControlOrMeta+v"}, "another one wrote to it")
	bob.eval(`{
		const frame = document.body.appendChild(document.createElement('iframe')).contentWindow;
		document.execCommand('paste');
		return Promise.all([navigator.clipboard.readText(), navigator.clipboard.read(), frame.Clipboard.prototype.readText.call(navigator.clipboard)].map((p) => p.catch((e) => e.name))).then(String);
	}`).Has("NotAllowedError,NotAllowedError,NotAllowedError")
	bob.eval("sink.value").Has(`""`)
	ada.eval("navigator.clipboard.readText()").Has(`"key of ada"`)
	ada.do("click", args{"target": "#sink"})
	ada.do("press_key", args{"key": "ControlOrMeta+v"})
	ada.eval("sink.value").Has(`"key of ada"`)

	bob.do("click", args{"target": "button"})
	ada.fail("press_key", args{"key": "ControlOrMeta+v"}, "another one wrote to it")
	bob.eval("navigator.clipboard.writeText('at once').then(() => navigator.clipboard.readText())").Has(`"at once"`)
	ada.do("click", args{"target": "p"})
	ada.eval("navigator.clipboard.readText()").Has(`"set by a handler"`)
}
