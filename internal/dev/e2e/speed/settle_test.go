package speed_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// clickPage runs the script on a click; the script calls done() at its end.
func clickPage(script string) string {
	return `<button>Go</button><p id="out">Idle</p><div id="box" style="width: 20px; height: 20px"></div>
	<script>
		const done = (text = 'Finished') => { out.textContent = text }
		const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))
		document.querySelector('button').onclick = async () => { ` + script + ` }
	</script>`
}

// patient keeps a busy machine from turning a wait into a timeout.
var patient = []string{"--timeout-action", "30000"}

func TestTheReplyShowsWhatTheActionCaused(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, patient...)
	a.Serve("/data", "application/json", `{"word": "Finished"}`)
	a.Serve("/module.js", "text/javascript", `export { word } from '/inner.js?delay=100'`)
	a.Serve("/inner.js", "text/javascript", `export const word = 'Finished'`)
	a.Serve("/classic.js", "text/javascript", `setTimeout(done, 100)`)
	a.Page("/next", `<p id="out">Loading</p><script>fetch('/data?delay=150').then((r) => r.json()).then((d) => out.textContent = d.word)</script>`)
	a.Page("/hop", `<script>setTimeout(() => location.replace('/next'), 50)</script>`)
	a.HandleFunc("/late-body", func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).Flush()
		if reply, err := http.Get(a.URL + "/data?delay=200"); err == nil {
			_ = reply.Body.Close()
		}
		fmt.Fprint(w, "Finished")
	})
	for name, script := range map[string]string{
		"an 800 ms timer":        `setTimeout(done, 800)`,
		"timers in a row":        `await sleep(300); await sleep(400); await sleep(500); done()`,
		"a short countdown":      `let n = 3; (function tick() { n-- ? setTimeout(tick, 20) : done() })()`,
		"three fetches in a row": `let d; for (let i = 0; i < 3; i++) d = await (await fetch('/data?delay=400')).json(); done(d.word)`,
		"a body that comes late": `done(await (await fetch('/late-body')).text())`,
		"an XHR and its timer":   `const x = new XMLHttpRequest(); x.onload = () => setTimeout(done, 100); x.open('GET', '/data?delay=200'); x.send()`,
		"a dynamic import":       `const m = await import('/module.js?delay=100'); await sleep(50); done(m.word)`,
		"a script element":       `document.head.append(Object.assign(document.createElement('script'), { src: '/classic.js?delay=100' }))`,
		"a transition":           `box.ontransitionend = () => setTimeout(done, 50); box.style.transition = 'width 300ms'; box.style.width = '90px'`,
		"animations in a row":    `for (const opacity of [0, 1]) await box.animate({ opacity }, 200).finished; done()`,
		"frames in a row":        `requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(() => done())))`,
		"a resize observer":      `new ResizeObserver(() => setTimeout(done, 100)).observe(box)`,
		"a message to itself":    `const c = new MessageChannel(); c.port1.onmessage = () => setTimeout(done, 100); c.port2.postMessage(0)`,
		"a file read":            `const r = new FileReader(); r.onload = () => done(r.result); r.readAsText(new Blob(['Finished']))`,
		"a delayed navigation":   `setTimeout(() => location.href = '/next?delay=100', 100)`,
		"a redirect by script":   `location.href = '/hop'`,
		"a new cross-site frame": `box.innerHTML = '<iframe src="{{cross}}/next?delay=100"></iframe>'`,
	} {
		a.Open(clickPage(script))
		if r := a.Click("button"); !r.Contains("Snapshot", "Finished") || r.Contains("Events", "pending") {
			t.Errorf("%s is not in the click's reply:\n%s", name, r.Text)
		}
	}
}

func TestDebouncedSearch(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, patient...)
	a.HandleFunc("/search", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "Results for ", r.FormValue("q")) })
	a.Open(`<input aria-label="Search"><p id="out"></p><script>
		let timer
		document.querySelector('input').oninput = (e) => {
			clearTimeout(timer)
			timer = setTimeout(async () => out.textContent = await (await fetch('/search?delay=100&q=' + e.target.value)).text(), 400)
		}</script>`)
	a.Do("type", args{"target": "input", "text": "cat"}).In("Snapshot").Has("Results for cat")
	a.Do("type", args{"target": "input", "text": "fish", "slowly": true}).In("Snapshot").Has("Results for catfish")
}

func TestEffectsInAnotherFrame(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, patient...)
	a.Page("/inner", `<p id="out">Idle</p><script>onmessage = () => setTimeout(() => out.textContent = 'Finished', 200)</script>`)
	a.Open(`<button onclick="frames[0].postMessage(1, '*')">Go</button><iframe src="/inner"></iframe>`)
	a.Click("button").In("Snapshot").Has("Finished")
}

// An action that waited for endless work would run into the action timeout,
// and its reply would name that work as pending.
func TestEndlessWorkHoldsNothingUp(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-action", "20000")
	a.Serve("/data", "text/plain", "x")
	a.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, "data: 1\n\n")
		_ = http.NewResponseController(w).Flush()
		<-r.Context().Done()
	})
	for name, script := range map[string]string{
		"an interval that fetches": `setInterval(() => fetch('/hang'), 2000); setInterval(() => fetch('/data?delay=60').then((r) => r.text()).then(() => sleep(900)), 50)`,
		"polling by timer":         `(async function poll() { await (await fetch('/data')).text(); setTimeout(poll, 100 + Math.random() * 100) })()`,
		"polling in a loop":        `(async () => { for (;;) await (await fetch('/data?delay=50&t=' + Date.now())).text() })()`,
		"polling by XHR":           `(function poll() { const x = new XMLHttpRequest(); x.onload = poll; x.open('GET', '/data?delay=50'); x.send() })()`,
		"an event source":          `new EventSource('/events').onmessage = () => fetch('/hang')`,
		"a fetched stream":         `fetch('/events').then(async (r) => { const s = r.body.getReader(); for (;;) await s.read() })`,
		"an animation loop":        `(function frame() { box.style.width = Math.random() * 50 + 'px'; requestAnimationFrame(frame) })()`,
		"an infinite animation":    `box.animate({ opacity: [0, 1] }, { duration: 100, iterations: Infinity })`,
		"animations for ever":      `(async () => { for (;;) await box.animate({ opacity: [0, 1] }, 50).finished })()`,
		"beacons":                  `navigator.sendBeacon('/hang'); fetch('/hang', { keepalive: true })`,
		"a long timer":             `setTimeout(() => done('Too late'), 600000)`,
	} {
		a.Open(clickPage(`if (!window.begun) { ` + script + `; window.begun = true; done('Begun') } else done()`))
		for _, want := range []string{"Begun", "Finished"} {
			if r := a.Click("button"); !r.Contains("Snapshot", want) || r.Contains("Events", "pending") {
				t.Errorf("%s held up the click that should show %q:\n%s", name, want, r.Text)
			}
		}
	}
}

func TestTheTimeoutNamesWhatIsPending(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-action", "1500")
	a.Open(clickPage(`if (window.sent) return done(); sent = true; done('Saving'); await fetch('/hang', { method: 'POST' })`))
	r := a.Click("button")
	r.In("Snapshot").Has("Saving")
	r.In("Events").Has("Still pending: POST /hang")
	// The same request is background work for the next action.
	a.Click("button").Has("Finished").Lacks("pending")
}

func TestTimeoutSettle(t *testing.T) {
	t.Parallel()
	longer := browsertest.Start(t, "--timeout-settle", "3000", "--timeout-action", "30000")
	longer.Open(clickPage(`setTimeout(done, 1500)`))
	longer.Click("button").In("Snapshot").Has("Finished")

	off := browsertest.Start(t, "--timeout-settle", "0")
	off.Open(clickPage(`done('Sent'); await fetch('/hang')`))
	off.Click("button").Has("Sent").Lacks("pending")
	off.Page("/next", "<h1>Next</h1>")
	off.Open(`<a href="/next?delay=100">On</a>`)
	off.Click("a").In("Snapshot").Has(`heading "Next"`)
}

func TestACheerfulToastCannotHideAFailure(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, patient...)
	a.Open(clickPage(`
		await fetch('/status/500', { method: 'PUT' })
		await fetch('http://localhost:1/').catch(() => {})
		console.error('could not save')
		const toast = document.body.appendChild(Object.assign(document.createElement('div'), { role: 'alert', textContent: 'Saved!' }))
		setTimeout(() => toast.remove(), 300)
		setTimeout(() => { throw new TypeError('broken') }, 0)`))
	r := a.Click("button")
	r.In("Snapshot").Has("No changes")
	r.In("Events").Has("PUT "+a.URL+"/status/500 => [500]", "GET http://localhost:1/ => [FAILED]",
		"Console error: could not save", "Uncaught TypeError: broken", `Came and went: alert "Saved!"`)
	a.Snapshot().Lacks("### Events")

	a.Open(clickPage(`out.role = 'status'; done('Saving'); await sleep(100); done('Done')`))
	r = a.Click("button")
	r.In("Events").Has(`Came and went: status "Saving"`).Lacks("Done")
	r.In("Snapshot").Has("Done")
}

func TestPagesCannotTellTheHook(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open(`<script>rejections = []; onunhandledrejection = (e) => rejections.push(e.reason.name)</script>`)
	a.Expect(`[setTimeout, fetch, XMLHttpRequest.prototype.send, Function.prototype.toString, WebSocket].map((f) => [String(f), f.name, f.length, 'prototype' in f])`, [][]any{
		{"function setTimeout() { [native code] }", "setTimeout", 1, false},
		{"function fetch() { [native code] }", "fetch", 1, false},
		{"function send() { [native code] }", "send", 0, false},
		{"function toString() { [native code] }", "toString", 0, false},
		{"function WebSocket() { [native code] }", "WebSocket", 1, true},
	})
	a.Expect(`Object.getOwnPropertyNames(window).filter((name) => /axwright|channel$/.test(name))`, []string{})
	a.Expect(`new Promise((resolve) => setTimeout(function (...args) { resolve([this === window, args]) }, 1, 'a', 2))`, []any{true, []any{"a", 2}})
	a.Expect(`new Promise((resolve) => { window.viaString = resolve; setTimeout('viaString(7)') })`, 7)
	a.Expect(`new Promise((resolve) => { clearTimeout(setTimeout(() => resolve('fired'))); setTimeout(() => resolve('cleared'), 20) })`, "cleared")
	a.Expect(`void fetch('http://localhost:1/') ?? new Promise((resolve) => addEventListener('unhandledrejection', () => resolve(rejections)))`, []string{"TypeError"})
}
