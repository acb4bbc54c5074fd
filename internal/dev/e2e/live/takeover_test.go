package live_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

func testPopup(s *stage) {
	s.agent.Page("/provider", rows+`<title>Provider</title><body style="background: #ddf"><button onclick="opener.postMessage('Signed in', '*'); window.close()">Allow</button>`)
	s.agent.Open(rows + `<title>Shop</title><script>onmessage = (e) => { document.title = e.data }</script>
		<button onclick="window.open('{{cross}}/provider', '', 'width=500,height=400')">Sign in</button><a href="/provider" target=_blank>Terms</a>`)
	s.view("popup", adaToken)
	s.pictured(1)
	s.takeOver()
	s.click(0)
	s.titled("Provider")
	s.pictured(2)
	s.look("popup")
	s.person.Click("#tabs >> text=Shop")
	s.pictured(1)
	s.person.Click("#tabs >> text=Provider")
	s.pictured(2)
	s.click(0)
	s.titled("Signed in")
	s.pictured(1)

	s.click(1)
	s.pictured(2)
	s.person.Click(`[aria-label="Close Provider"]`)
	s.pictured(1)
	s.until("tabs.children.length === 1")
	s.handBack()

	// The agent's own popup is listed, and its current tab stays.
	s.agent.Click("text=Terms")
	s.until("tabs.children.length === 2")
	s.agent.Expect("document.title", "Signed in")
}

func testControls(s *stage) {
	s.agent.Page("/framed", rows+`<select onchange="parent.postMessage('framed ' + value, '*')"><option>one<option>two</select>`)
	s.agent.Page("/next", rows+`<body style="background: #fdd"><script>document.title = 'Load ' + (sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1)</script>`)
	s.agent.Open(rows + `<title>Form</title><script>const say = (text) => { document.title = text }; onmessage = (e) => say(e.data)</script>
		<button onclick="say(prompt('Your name?', 'Ada'))">Name</button>
		<select onchange="say(value + ' ' + event.isTrusted)"><option>Austria<option hidden>Atlantis<optgroup label=North><option disabled>Iceland<option>Norway</optgroup><option>Spain</select>
		<input type=file multiple oncancel="say('cancelled')" onchange="Promise.all([...files].map(async (f) => f.name + ':' + await f.text())).then(say)">
		<a href=/next>Next</a>
		<iframe src="{{cross}}/framed" style="border: 0"></iframe>
		<input type=date value=2025-03-01 onclick="showPicker()" onchange="say(value)">`)
	s.view("controls", adaToken)
	s.pictured(1)
	s.takeOver()

	s.click(0)
	s.until("!sheet.hidden && answer.value === 'Ada'")
	s.look("prompt")
	s.person.Click("#accept")
	s.titled("Ada")

	s.click(1)
	s.shows("Choose an option")
	s.person.Expect("[...options.options].map((o) => o.text + (o.disabled ? '!' : ''))", []string{"Austria", "Iceland!", "Norway", "Spain"})
	s.look("select")
	s.person.Click("#options >> text=Norway")
	s.titled("Norway true")
	s.until("sheet.hidden")
	s.press("Space")
	s.until("!sheet.hidden && options.selectedOptions[0].text === 'Norway'")
	s.press("Escape")
	s.until("sheet.hidden")
	s.press("Space")
	s.until("!sheet.hidden")
	s.press("s", "Enter")
	s.titled("Spain true")
	s.click(4)
	s.person.Click("#options >> text=two")
	s.titled("framed two")
	s.click(5)
	s.until("!sheet.hidden && answer.value === '2025-03-01'")
	s.person.Do("type", args{"target": "#answer", "text": "2026-12-24"})
	s.person.Click("#accept")
	s.titled("2026-12-24")

	file := func(name, content string) string {
		path := filepath.Join(s.t.TempDir(), name)
		must(s.t, os.WriteFile(path, []byte(content), 0o600))
		return path
	}
	choose := func(paths ...string) {
		s.person.Click("#files")
		s.person.Do("file_upload", args{"paths": paths})
	}
	s.click(2)
	s.shows("The page asks for files")
	s.look("files")
	s.person.Click("#dismiss")
	s.titled("cancelled")
	s.click(2)
	choose(file("large.txt", strings.Repeat("x", 6000)))
	s.shows("over the limit of 5000 bytes")
	choose(file("päss port.txt", "one"), file("b.txt", "two"))
	s.titled("päss port.txt:one,b.txt:two")
	s.until("sheet.hidden && !toast.textContent")

	s.person.Expect("forward.disabled", true)
	s.click(3)
	s.titled("Load 1")
	s.person.Click("#reload")
	s.titled("Load 2")
	s.person.Click("#back")
	s.pictured(1)
	s.person.Click("#forward")
	s.pictured(0)
}

func testClipboard(s *stage) {
	s.agent.Open(rows + `<title>Codes</title><input value="from the page"><input id=to oninput="document.title = value">
		<button onclick="navigator.clipboard.writeText('by a button')">Copy</button>
		<input onpaste="event.preventDefault(); document.title = 'taken ' + event.clipboardData.getData('text')">`)
	s.view("clipboard", adaToken)
	s.person.Do("run_code_unsafe", args{"code": `(page) => page.context().grantPermissions(['clipboard-read', 'clipboard-write'])`})
	s.pictured(1)
	s.takeOver()
	personCopies := func(text string) { s.person.Eval(fmt.Sprintf("navigator.clipboard.writeText(%q)", text)) }
	pastes := func(row int, want string) {
		s.t.Helper()
		s.click(row)
		s.press("ControlOrMeta+a", "ControlOrMeta+v")
		s.titled(want)
	}
	personHas := func(text string) {
		s.t.Helper()
		s.until(fmt.Sprintf("navigator.clipboard.readText().then((text) => { window.held = text }) && window.held === %q", text))
	}
	personCopies("from the person")
	pastes(1, "from the person")
	s.click(0)
	s.press("ControlOrMeta+a", "ControlOrMeta+c")
	personHas("from the page")
	pastes(1, "from the page")
	s.click(2)
	personHas("by a button")
	pastes(1, "by a button")
	personCopies("123456")
	pastes(3, "taken 123456")

	// The person's browser may refuse the view its clipboard.
	s.person.Eval("(navigator.clipboard.writeText = () => Promise.reject(), document.execCommand = () => false, 0)")
	s.click(0)
	s.press("ControlOrMeta+a", "ControlOrMeta+c")
	s.shows("It pastes in the page only")
	pastes(1, "from the page")
}

func testPhone(s *stage) {
	s.agent.Open(rows + `<title>Second factor</title><body style="height: 3000px" onscroll="document.title = scrollY > 200 ? 'Scrolled' : 'Moved'">
		<input oninput="document.title = value" onclick="clicks++"><input type=range value=0 onchange="document.title = value > 50 ? 'Dragged' : 'Slipped'">
		<script>let clicks = 0</script>`)
	s.view("phone", adaToken)
	s.pictured(1)
	s.takeOver()
	s.person.Do("resize", args{"width": 390, "height": 760})
	s.protocol(`await send('Emulation.setTouchEmulationEnabled', {enabled: true})`)
	defer s.person.Do("close", nil)
	s.person.Eval("keys.blur()")
	// touch puts a finger down, rests it for some milliseconds, and moves it. The events carry their own times.
	touch := func(rest int, fromX, fromY, toX, toY float64) {
		x, y := s.at(fromX, fromY)
		x2, y2 := s.at(toX, toY)
		s.protocol(fmt.Sprintf(`const [x, y, x2, y2, rest] = [%f, %f, %f, %f, %d], began = Date.now() - rest;
			const finger = (type, after, ...touchPoints) => send('Input.dispatchTouchEvent', {type, touchPoints, timestamp: (began + after) / 1000});
			await finger('touchStart', 0, {x, y});
			for (const part of x === x2 && y === y2 ? [] : [0.4, 0.7, 1]) await finger('touchMove', rest + part, {x: x + (x2 - x) * part, y: y + (y2 - y) * part});
			await finger('touchEnd', rest + 2);`, x, y, x2, y2, rest))
	}
	touch(0, 100, 40, 100, 40)
	s.person.Click("#keyboard")
	s.shows("swipe to scroll")
	s.save("phone")
	// As an on-screen keyboard does: it composes a word, corrects it, and deletes without a key.
	s.protocol(`await send('Input.imeSetComposition', {text: 'teh', selectionStart: 3, selectionEnd: 3})`)
	s.titled("teh")
	s.protocol(`await send('Input.insertText', {text: 'the 42ž'})`)
	s.titled("the 42ž")
	s.person.Eval("(keys.blur(), keys.focus(), document.execCommand('delete'))")
	s.titled("the 42")

	touch(700, 8, 120, 390, 120)
	s.titled("Dragged")
	touch(0, 600, 600, 600, 200)
	s.titled("Scrolled")
	s.person.Expect("scrollY", 0)

	// A swipe to the side pans an enlarged picture.
	s.person.Click("#zoom")
	s.person.Expect("[picture.width > 2 * innerWidth, document.documentElement.scrollWidth <= innerWidth]", []bool{true, true})
	s.save("phone-enlarged")
	middle := s.person.Eval("pan.scrollLeft")
	touch(0, 500, 300, 750, 300)
	s.until("pan.scrollLeft < " + middle)
	s.handBack()
	s.agent.Expect("clicks", 1)
}
