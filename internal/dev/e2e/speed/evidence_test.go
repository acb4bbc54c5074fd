package speed_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/coder/websocket"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// serveSocket answers each message at /socket by sending back its parts, which
// are separated by "|". A part that is a duration is a pause instead. With ?tick,
// it also sends "tick" all the time.
func serveSocket(a *browsertest.Agent) {
	a.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		conn, err := websocket.Accept(w, r, nil)
		if err != nil {
			return
		}
		defer conn.CloseNow() //nolint:errcheck // the page may have gone
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		say := func(text string) bool { return conn.Write(ctx, websocket.MessageText, []byte(text)) == nil }
		go func() {
			for r.URL.Query().Has("tick") && say("tick") {
				time.Sleep(100 * time.Millisecond)
			}
		}()
		for {
			_, message, err := conn.Read(ctx)
			if err != nil {
				return
			}
			for part := range strings.SplitSeq(string(message), "|") {
				if pause, err := time.ParseDuration(part); err == nil {
					time.Sleep(pause)
				} else {
					say(part)
				}
			}
		}
	})
}

func socketPage(path, script string) string {
	return clickPage(script) + `<p id="ticker">0</p><script>
		const socket = new WebSocket('ws://' + location.host + '` + path + `')
		socket.onopen = () => done('Connected')
		socket.onmessage = ({ data }) => data === 'tick' ? ticker.textContent++ : data === 'ack' || done(data)
	</script>`
}

func TestAnAnswerByMessageIsInTheReply(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-settle", "3000", "--timeout-action", "30000")
	serveSocket(a)
	const worker = `const worker = new Worker(URL.createObjectURL(new Blob(['onmessage = ({ data, ports: [port = self] }) => { ' +
		'port.onmessage = (e) => setTimeout(() => port.postMessage(e.data.word), 150); data && port.onmessage({ data }) }'])));`
	for name, c := range map[string]struct{ path, script string }{
		"a socket":                  {"/socket", `socket.send('150ms|Finished')`},
		"after an acknowledgement":  {"/socket", `socket.send('ack|300ms|Finished')`},
		"after a word of progress":  {"/socket", `socket.send('Working…|600ms|Finished')`},
		"after a change of its own": {"/socket", `done('Sent'); socket.send('150ms|Finished')`},
		"a socket that never rests": {"/socket?tick", `socket.send('500ms|Finished')`},
		"a socket of its own":       {"/socket", `const s = new WebSocket(socket.url); s.onopen = () => s.send('150ms|Finished'); s.onmessage = socket.onmessage`},
		"an answer that is fetched": {"/socket", `socket.onmessage = async () => { await fetch('/status/200?delay=300'); done() }; socket.send('ack')`},
		"a worker":                  {"/socket", worker + `worker.onmessage = (e) => done(e.data); worker.postMessage({ word: 'Finished' })`},
		"a worker's port": {"/socket", worker + `const { port1, port2 } = new MessageChannel(); worker.postMessage(0, [port2]);
			port1.onmessage = (e) => done(e.data); port1.postMessage({ word: 'Finished' })`},
	} {
		a.Open(socketPage(c.path, c.script))
		a.Do("wait_for", args{"text": "Connected"})
		if r := a.Click("button"); !r.Contains("Snapshot", "Finished") || r.Contains("Events", "pending") {
			t.Errorf("%s is not in the click's reply:\n%s", name, r.Text)
		}
	}
}

func TestTextThatAScriptFadesInIsLegible(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-settle", "20000")
	a.Open(clickPage(`out.insertAdjacentHTML('afterend', '<p id=late style="opacity: 0.001">Faded in</p>');
		const fade = () => (late.style.opacity *= 1.2) < 1 && requestAnimationFrame(fade); fade()`))
	a.Click("button").In("Snapshot").Has("Faded in").Lacks("unseen")
}

func TestAMessageWithoutAnAnswerIsNamed(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-settle", "200", "--timeout-action", "30000")
	serveSocket(a)
	a.Open(socketPage("/socket", `socket.send('1ms')`))
	a.Do("wait_for", args{"text": "Connected"})
	a.Click("button").In("Events").Has("Still pending: an answer from ws://")
}

// With these limits, a timer of a minute would be sat out if it were judged to
// matter, and the page would show that it had fired.
func TestIdleTimersAreNotSatOut(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-settle", "60000", "--timeout-action", "90000")
	const idle = `setTimeout(() => window.fired = true, 60000)`
	for name, page := range map[string]string{
		"after new text":      clickPage(`done(); ` + idle),
		"after a request":     clickPage(idle + `; await fetch('/status/200?delay=100'); done()`),
		"after an attribute":  `<button onclick="panel.hidden = false; ` + idle + `">Go</button><p id="panel" hidden>Finished</p>`,
		"after a class":       `<style>.shut p { display: none }</style><div id="box" class="shut"><p>Finished</p></div><button onclick="box.className = ''; ` + idle + `">Go</button>`,
		"after a load":        clickPage(`location.href = '/loaded'`),
		"a tooltip's":         clickPage(`done()`) + `<script>onmouseover = () => setTimeout(() => { window.fired = true; out.textContent = 'Tip' }, 15000)</script>`,
		"a crowd":             clickPage(`done(); for (let i = 0; i < 5; i++) setTimeout(() => window.fired = true, 15000 + i)`),
		"a change of colour":  clickPage(`done(); out.ontransitionend = () => window.fired = true; out.style.transition = 'color 60s'; out.style.color = 'red'`),
		"a ripple's progress": clickPage(`done(); box.animate({ scale: 2 }, 60000).onfinish = () => window.fired = true`),
	} {
		if name == "after a load" {
			a.Page("/loaded", `<p>Finished</p><script>`+idle+`</script>`)
		}
		a.Open(page)
		if r := a.Click("button"); !r.Contains("Snapshot", "Finished") || a.Eval("!!window.fired") != "false" {
			t.Fatalf("the timer %s was waited for:\n%s", name, r.Text)
		}
	}
}

func TestADelayedRenderIsWaitedForAfterAFirstAnswer(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, patient...)
	// Nothing in this callback tells what it does.
	const later = `; const f = done; setTimeout(() => f(), 700)`
	for name, script := range map[string]string{
		"words that trail off":     `done('Chargement…')` + later,
		"a verb":                   `done('Saving')` + later,
		"aria-busy":                `done('Results'); out.ariaBusy = true` + later,
		"a spinner":                `done('Results'); box.animate({ rotate: '1turn' }, { duration: 500, iterations: Infinity })` + later,
		"a disabled button":        `done('Results'); document.querySelector('button').disabled = true` + later,
		"only a pressed state":     `document.querySelector('button').ariaPressed = true` + later,
		"a brief timer":            `done('Results'); const f = done; setTimeout(() => f(), 250)`,
		"a call named for showing": `done('Results'); const showAll = done; setTimeout(() => showAll(), 700)`,
		"an awaited pause":         `done('Results'); await sleep(700); done()`,
		"a callback that writes":   `done('Results'); setTimeout(() => { out.textContent = 'Finished' }, 700)`,
		"polling under a spinner":  `out.ariaBusy = true; for (let i = 0; i < 8; i++) await sleep(200); out.ariaBusy = false; done()`,
	} {
		a.Open(clickPage(script))
		if r := a.Click("button"); !r.Contains("Snapshot", "Finished") {
			t.Errorf("the render after %s is not in the reply:\n%s", name, r.Text)
		}
	}
}

func TestASearchIsWaitedForWhateverItDidBefore(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, patient...)
	a.Open(`<input aria-label="Search"><p id="count"></p><p id="out"></p><script>
		const search = (text) => text.length > 2 && out.replaceChildren('Results for ' + text)
		document.querySelector('input').oninput = ({ target }) => {
			count.textContent = target.value.length + ' letters'
			clearTimeout(window.timer)
			timer = setTimeout(() => search(target.value), 600)
		}</script>`)
	a.Do("type", args{"target": "input", "text": "c"}).In("Snapshot").Lacks("Results")
	a.Do("type", args{"target": "input", "text": "cat"}).In("Snapshot").Has("Results for cat")
}

func TestACallSiteIsJudgedByWhatItDidBefore(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-action", "20000")
	a.Serve("/site.js", "text/javascript", `
		const store = () => fetch(location.search.slice(1)).then(() => window.stored = true)
		const f = () => document.querySelector('input').value += 'x'
		document.querySelector('button').onclick = () => setTimeout(() => store(), 200)
		document.querySelector('a').onclick = () => setTimeout(() => f(), 600)`)
	page := a.Page("/sites", `<button>Store</button> <a role="button">Fill</a> <input aria-label="Code"><script src="/site.js"></script>`)
	a.Do("navigate", args{"url": page + "?/status/200"})
	a.Click("button")
	a.Expect("window.stored", true)
	a.Click("a").In("Snapshot").Has(": x")

	// What was learnt holds in the site's next document.
	a.Do("navigate", args{"url": page + "?/hang"})
	a.Click("button").Lacks("pending")
	a.Click("a").In("Snapshot").Has(": x")
}

func TestAPageThatIsStartingIsWaitedFor(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, patient...)
	serveSocket(a)
	const fetches = `for (const part of [1, 2, 3]) await fetch('/status/200?delay=700&part=' + part)`
	for name, c := range map[string]struct{ shown, script string }{
		"a blank page":    {"", fetches},
		"a splash screen": {"Loading…", fetches},
		"a socket":        {"", `const s = new WebSocket('ws://' + location.host + '/socket'); s.onopen = () => s.send('300ms|ack'); await new Promise((r) => s.onmessage = r)`},
	} {
		r := a.Open(fmt.Sprintf(`<div id="app">%s</div><script>(async () => { %s; app.innerHTML = '<h1>Workbench</h1>' })()</script>`, c.shown, c.script))
		if !r.Contains("Snapshot", "Workbench") || r.Contains("Events", "pending") {
			t.Errorf("%s was not waited for:\n%s", name, r.Text)
		}
	}
	a.Open(`<div id="app"></div>`).Lacks("pending")
}
