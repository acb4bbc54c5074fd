package acting

import "testing"

func TestClicksThatNavigateOrSeemTo(t *testing.T) {
	a := start(t, "--timeout-action", "20000")
	a.Page("/next", "<h1>Next</h1>")
	a.open(`<a id=empty href=/status/204>Empty</a> <a id=fragment href=#end>Fragment</a> <a id=script href="javascript:void 0">Script</a>
		<a id=slow href=/next?delay=1500>Slow</a>`)
	for _, id := range (list{"empty", "fragment", "script"}) {
		a.Click("#"+id).Lacks("Still pending", "Not taken")
		a.logged(id)
	}
	a.Click("#slow").Has(`heading "Next"`)
}

func TestLinkForAnotherProgram(t *testing.T) {
	a := start(t)
	a.open(`<a id=mail href=mailto:ada@example.invalid>Mail</a> <a id=app href=no-such-app:open>App</a> <button id=after>After</button><input id=box>`)
	for _, id := range (list{"mail", "app"}) {
		a.Click("#"+id).Lacks("Still pending", "Not taken")
		a.Click("#after")
		a.logged(id, "after")
		a.keys("#box", "x")
	}
}

func TestClickWhoseServerNeverAnswers(t *testing.T) {
	a := impatient(t)
	a.open(`<a href=/hang>Hang</a><button>Other</button>`)
	a.Click("a").Has("Still pending", "/hang")
	a.Fail("click", args{"target": "button"}, "waiting for the server")
	a.Open("<h1>Next</h1>").Has(`heading "Next"`)
}

func TestPageStuckInALoop(t *testing.T) {
	a := impatient(t)
	a.Open(`<button onclick="for (;;);">Spin</button>`)
	a.Fail("click", args{"target": "button"}, "input was sent", "not responding")
	a.Open(`<h1>Next</h1><button onclick="setTimeout(() => { for (;;); }, 1100)">Spin</button>`).Has(`heading "Next"`)
	a.Click("button")
	a.Try("wait_for", args{"time": 1.2})
	a.Open("<h1>Third</h1>").Has(`heading "Third"`)
}

func TestResourcesThatNeverFinish(t *testing.T) {
	// Waiting for the timeout instead would outlast the harness's patience.
	a := start(t, "--timeout-action", "600000", "--timeout-navigation", "600000")
	for _, c := range [][2]string{
		{`<img src=/hang?image>`, "/hang?image"},
		{`<style>@font-face { font-family: f; src: url(/hang?font) } h1 { font-family: f }</style>`, "/hang?font"},
		{`<iframe src={{cross}}/hang?frame></iframe>`, "/hang?frame"},
	} {
		a.Open("<h1>Here</h1>"+c[0]).Has(`heading "Here"`).In("Events").Has("Still pending", c[1])
	}
	a.Open(`<script>new Worker(URL.createObjectURL(new Blob(['onmessage = () => {}']))).terminate()</script>`).Lacks("Still pending")
}

func TestSignInPopup(t *testing.T) {
	a := start(t)
	a.Page("/login", `<button onclick="opener.postMessage('Ada', '*'); window.close()">Allow</button>`)
	a.Page("/silent", `<script>opener.postMessage('Bruno', '*'); window.close()</script>`)
	a.Open(`<button id=login onclick="window.open('{{cross}}/login', '', 'popup')">Sign in</button>
		<button id=silent onclick="window.open('/silent')">Renew</button>
		<h1 id=who>Nobody</h1><script>onmessage = (e) => who.textContent = e.data</script>`)
	a.Click("#login").Has("Tab 1 opened", "/login")
	allow := a.Do("tabs", args{"action": "select", "index": 1}).Ref(`button "Allow"`)
	a.Click(allow).Has("A tab closed", "/page1")
	a.Do("wait_for", args{"text": "Ada"})
	a.Click("#silent").Has("opened")
	a.Do("wait_for", args{"text": "Bruno"})
	a.Expect("location.pathname", "/page1")
}
