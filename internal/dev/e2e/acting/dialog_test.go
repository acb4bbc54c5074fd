package acting

import "testing"

func TestDialogsAreReportedAndAnswered(t *testing.T) {
	a := start(t)
	a.open(`<script>alert('Loading'); note('loaded')</script>
		<button id=timer onclick="setTimeout(() => note('sure: ' + confirm('Sure?')), 100)">Timer</button>
		<button id=ask onclick="event.stopPropagation(); note('name: ' + prompt('Name?', 'Ada'))">Ask</button>`).In("Modal state").Has(`"alert"`, "Loading")
	a.Fail("click", args{"target": "#ask"}, "browser_handle_dialog")
	a.answer(true).Has(`button "Timer"`)
	a.Click("#timer").In("Modal state").Has(`"confirm"`, "Sure?")
	a.answer(false)
	a.logged("loaded", "timer", "sure: false")
	for _, answer := range []args{{"accept": true}, {"accept": true, "promptText": "Zoë"}, {"accept": true, "promptText": ""}, {"accept": false}} {
		a.Click("#ask").In("Modal state").Has(`"prompt"`)
		a.Do("handle_dialog", answer)
	}
	a.logged("name: Ada", "name: Zoë", "name: ", "name: null")
	a.Fail("handle_dialog", args{"accept": true}, "No dialog")
}

func TestDialogInACrossSiteFrame(t *testing.T) {
	a := start(t)
	a.Page("/inner", recorder+`<button onclick="event.stopPropagation(); note('sure: ' + confirm('Sure?'))">Ask</button>`)
	a.open(`<iframe src={{cross}}/inner></iframe>`)
	a.Click(a.Snapshot().Ref(`button "Ask"`)).In("Modal state").Has("Sure?")
	a.answer(true)
	a.logged("sure: true")
}

func TestDialogInTheMiddleOfAnAction(t *testing.T) {
	a := start(t)
	a.open(`<input id=keys oninput="if (this.value === 'ab') alert('Stop')">
		<input id=wiped oninput="alert('No'); this.value = ''">
		<input id=left onchange="alert('Changed')"><input id=last>
		<input type=checkbox id=box onclick="return confirm('Sure?')">
		<p><button id=jumpy onmouseover="this.onmouseover = null; alert('Boo')">Jumpy</button>`)
	a.Fail("type", args{"target": "#keys", "text": "abcd", "slowly": true}, "before the action was finished").Has("Stop")
	a.answer(true)
	a.Expect("keys.value", "ab")

	a.fill("#wiped", "x").Has("could not be read back", "Modal state")
	a.answer(true)

	a.Fail("fill_form", form("#left", "x", "#last", "y"), "Field 2 of 2", "dialog").Has("Changed")
	a.answer(true)
	a.Expect("[left.value, last.value]", list{"x", ""})

	a.Do("fill_form", form("#box", "true")).Has("could not be read back", "Sure?")
	a.answer(false)
	a.Expect("box.checked", false)

	a.Fail("click", args{"target": "#jumpy"}, "before the action was finished").Has("Boo")
	a.answer(true)
	a.Eval("log = []")
	a.Click("#jumpy")
	a.logged("jumpy")
}

func TestBeforeUnload(t *testing.T) {
	a := start(t)
	next := a.Page("/next", "<h1>Next</h1>")
	const guarded = `<a id=link href=/next>Leave</a><button id=edit>Edit</button><script>onbeforeunload = (e) => e.preventDefault()</script>`
	a.open(guarded)
	a.Click("#link").In("Modal state").Has("beforeunload")
	a.answer(false)
	a.Expect("location.pathname", "/page1")
	a.Click("#link")
	a.answer(true).Has(`heading "Next"`)

	a.open(guarded)
	a.Click("#edit")
	a.goTo(next).Has(`heading "Next"`, "beforeunload")

	a.Do("tabs", args{"action": "new"})
	a.open(guarded)
	a.Click("#edit")
	a.Do("tabs", args{"action": "close"})
	a.Expect("location.pathname", "/next")
}

func TestEndlessAlertsCanBeLeft(t *testing.T) {
	a := start(t)
	next := a.Page("/next", "<h1>Next</h1>")
	for _, script := range (list{"for (;;) alert('Again')", "setInterval(() => alert('Again'))"}) {
		a.Open(`<button onclick="` + script + `">Go</button>`)
		a.Click("button")
		a.Try("handle_dialog", args{"accept": true})
		a.goTo(next).Has(`heading "Next"`).Lacks("Modal state")
	}
	// A navigation that leaves the page in place leaves its dialogs working.
	a.Open(`<button onclick="alert('Once')">Go</button>`)
	a.Click("button")
	a.Try("navigate", args{"url": a.URL + "/status/204"})
	a.Click("button").In("Modal state").Has("Once")
	a.goTo(next)

	a.Do("tabs", args{"action": "new"})
	a.Open(`<script>for (;;) alert('Again')</script>`).Has("Again")
	a.answer(true).Has("Again")
	a.Do("tabs", args{"action": "close"})
	a.Expect("location.pathname", "/next")
	a.Open(`<script>for (;;) alert('Again')</script>`)
	a.Do("close", nil)
	a.goTo(next).Has(`heading "Next"`)
}

// The next dialog can open before the answer to the last has been confirmed.
func TestAnAnswerThatOpensTheNextDialogSucceeds(t *testing.T) {
	a := start(t)
	a.Open(`<script>answers = 0; while (answers < 100 && confirm('Round ' + answers)) answers++</script>`).In("Modal state").Has("Round 0")
	for range 100 {
		a.Do("handle_dialog", args{"accept": true})
	}
	a.Expect("answers", 100)
}

func TestABatchShowsTheDialogThatItAnswers(t *testing.T) {
	a := start(t)
	a.open(`<button onclick="alert('Payment failed')">Pay</button>`)
	a.Do("batch", args{"steps": []args{
		{"tool": "click", "arguments": args{"target": "button"}}, {"tool": "handle_dialog", "arguments": args{"accept": true}},
	}}).Has("Payment failed")
}
