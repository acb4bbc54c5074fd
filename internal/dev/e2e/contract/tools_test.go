package contract_test

import (
	"bytes"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestNavigation(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	one := a.Page("/one", `<title>One</title><a href="/two">Next</a><script>sessionStorage.loads = +(sessionStorage.loads ?? 0) + 1</script>`)
	two := a.Page("/two", `<title>Two</title><h1>Second</h1>`)

	r := a.Do("navigate", args{"url": strings.TrimPrefix(one, "http://")})
	r.In(codeSection).Has("await page.goto('" + one + "');")
	r.In("Page").Has("- Page URL: "+one, "- Page Title: One")
	r.In("Snapshot").Has("```yaml\n", `- link "Next" [ref=`)
	a.Click(r.Ref("Next")).Has("- Page URL: "+two, `heading "Second"`)
	a.Do("navigate_back", nil).Has("page.goBack()", `link "Next"`)
	a.Expect("[location.href, sessionStorage.loads]", []string{one, "2"})
	a.Do("reload", nil).Has("page.reload()", `link "Next"`)
	a.Expect("sessionStorage.loads", "3")
	a.Do("navigate_forward", nil).Has("page.goForward()", `heading "Second"`)
	a.Expect("location.href", two)
	a.Fail("navigate_forward", nil, "history")

	a.Do("navigate", args{"url": a.URL + "/status/404"}).In("Page").Has("HTTP status: 404")
	a.HandleFunc("/broken", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	a.Fail("navigate", args{"url": a.URL + "/broken"}, "net::ERR_EMPTY_RESPONSE", "Check the address")
	a.Do("navigate", args{"url": two})
	a.Expect("document.title", "Two")
}

func TestPointerTools(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	r := a.Open(`<button id=b>Press</button> <button id=h onmouseenter="this.textContent = 'Hovered'">Hover</button>
		<p draggable=true id=card ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</p>
		<section id=zone aria-label=Zone style="height:80px" ondragover="event.preventDefault()"
			ondrop="event.preventDefault(); dropped = event.dataTransfer.getData('text/plain'); file = event.dataTransfer.files[0]">Zone</section>
		<script>
		var seen = [], dropped, file;
		for (const type of ['click', 'dblclick', 'auxclick'])
			b.addEventListener(type, (e) => seen.push([type, e.button, e.shiftKey, e.isTrusted].join()));
		b.oncontextmenu = (e) => e.preventDefault();
		</script>`)
	button := r.Ref(`button "Press"`)
	a.Do("click", args{"element": "the button", "target": button}).Has("await page.getByRole('button', { name: 'Press' }).click();")
	a.Expect("seen.splice(0)", []string{"click,0,false,true"})
	a.Do("click", args{"target": button, "button": "right", "modifiers": []string{"Shift"}}).Has(".click({ button: 'right', modifiers: ['Shift'] });")
	a.Expect("seen.splice(0)", []string{"auxclick,2,true,true"})
	a.Do("click", args{"target": button, "doubleClick": true}).Has(".dblclick();")
	a.Expect("seen.splice(0)", []string{"click,0,false,true", "click,0,false,true", "dblclick,0,false,true"})

	a.Do("hover", args{"element": "it", "target": "#h"}).Has(".hover();", `button "Hovered"`)
	a.Expect("h.matches(':hover')", true)

	a.Do("drag", args{"startElement": "card", "startTarget": "#card", "endElement": "zone", "endTarget": r.Ref("region")}).
		Has("await page.locator('#card').dragTo(page.getByRole('region', { name: 'Zone' }));")
	a.Expect("dropped", "card")
	a.Do("drop", args{"element": "zone", "target": "#zone", "data": args{"text/plain": "from outside"}})
	a.Expect("dropped", "from outside")
	write(t, a.Dir, "note.txt", "dropped file")
	a.Do("drop", args{"target": "#zone", "paths": []string{"note.txt"}})
	a.Expect("[file.name, await file.text()]", []string{"note.txt", "dropped file"})
	a.Fail("drop", args{"target": "#zone"}, "paths or data")
}

func TestFormTools(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	r := a.Open(`<form onsubmit="event.preventDefault(); sent = city.value"><label>City <input id=city value=Old onkeydown="keys.push(event.key)"></label></form>
		<label><input type=checkbox id=news> News</label> <label><input type=radio id=red> Red</label>
		<label>Size <select id=size><option value=s>Small<option value=l>Large</select></label>
		<label>Tags <select id=tags multiple><option>a<option>b<option>c</select></label>
		<label>Level <input type=range id=level max=10></label>
		<script>var keys = [], sent</script>`)
	city := r.Ref(`textbox "City"`)
	a.Do("type", args{"element": "city", "target": city, "text": "Oslo", "submit": true}).Has(".fill('Oslo');", ".press('Enter');")
	a.Expect("[city.value, sent]", []string{"Oslo", "Oslo"})
	a.Do("type", args{"target": city, "text": "!?", "slowly": true}).Has(".pressSequentially('!?');")
	a.Expect("[city.value, keys.filter((k) => k !== 'Shift').slice(-2)]", []any{"Oslo!?", []string{"!", "?"}})
	a.Do("press_key", args{"key": "Backspace"}).Has("await page.keyboard.press('Backspace');")
	a.Expect("city.value", "Oslo!")
	a.Do("type", args{"target": city, "text": ""})
	a.Expect("city.value", "")
	a.Fail("press_key", args{"key": "Entre"}, "unknown key", `"Enter"`)

	a.Do("select_option", args{"element": "tags", "target": "#tags", "values": []string{"a", "c"}}).Has(".selectOption(['a', 'c']);")
	a.Expect("[...tags.selectedOptions].map((o) => o.value)", []string{"a", "c"})

	field := func(name, kind, value string) args {
		return args{"name": name, "element": name, "type": kind, "target": r.Ref(kind + ` "` + name + `"`), "value": value}
	}
	a.Do("fill_form", args{"fields": []args{
		field("City", "textbox", "Bergen"), field("News", "checkbox", "true"), field("Red", "radio", "true"),
		field("Size", "combobox", "Large"), field("Level", "slider", "7"),
	}}).Has(".fill('Bergen');", ".check();", ".selectOption('Large');")
	a.Expect("[city.value, news.checked, red.checked, size.value, level.value]", []any{"Bergen", true, true, "l", "7"})

	a.Fail("fill_form", args{"fields": []args{
		field("City", "textbox", "Bodø"), {"name": "Lost", "target": "e999", "value": "x"}, field("News", "checkbox", "false"),
	}}, "Field 2 of 3 (Lost) failed", "e999")
	a.Expect("[city.value, news.checked]", []any{"Bodø", true})
}

func TestModalTools(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open(`<button id=ask onclick="answer = prompt('Name?')">Ask</button> <button id=sure onclick="answer = confirm('Sure?')">Sure</button>
		<input type=file id=pick multiple><script>var answer</script>`)
	a.Fail("handle_dialog", args{"accept": true}, "No dialog")
	a.Click("#ask").In("Modal state").Has(`["prompt" dialog with message "Name?"]`, "browser_handle_dialog")
	a.Fail("snapshot", nil, "browser_handle_dialog").In("Modal state")
	a.Do("handle_dialog", args{"accept": true, "promptText": "Ada"}).Lacks("Modal state")
	a.Expect("answer", "Ada")
	a.Click("#sure")
	a.Do("handle_dialog", args{"accept": false})
	a.Expect("answer", false)

	a.Fail("file_upload", nil, "chooser")
	a.Click("#pick").In("Modal state").Has("[File chooser]", "browser_file_upload")
	a.Fail("click", args{"target": "#ask"}, "file chooser is open")
	a.Do("file_upload", nil).Lacks("Modal state")
	a.Expect("pick.files.length", 0)
	a.Click("#pick")
	write(t, a.Dir, "b.txt", "second")
	a.Do("file_upload", args{"paths": []string{write(t, a.Dir, "a.txt", "first"), "b.txt"}})
	a.Expect("Promise.all([...pick.files].map((f) => f.text()))", []string{"first", "second"})
}

func TestEvaluate(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Page("/inner", `<button>Inside</button>`)
	r := a.Open(`<title>T</title><p id=p>Text</p><iframe src="{{cross}}/inner"></iframe><script>var own = 7</script>`)
	for source, want := range map[string]string{
		"() => own":                      "7",
		"function () { return 'żółw' };": `"żółw"`,
		"async () => ({ a: [await 1] })": "{\n  \"a\": [\n    1\n  ]\n}",
		"document.title // a remark":     `"T"`,
		"const x = 2; x * 3":             "6",
		"await Promise.resolve(4)":       "4",
		"Promise.resolve(5)":             "5",
		"() => {}":                       "undefined",
		"null":                           "null",
		"undefined":                      "undefined",
		"() => 0 / 0":                    `"NaN"`,
		"() => p":                        `"<p id=\"p\">"`,
		"() => new Date(0)":              `"1970-01-01T00:00:00.000Z"`,
		"() => { const a = []; a[0] = a; return a }": "[\n  \"[circular]\"\n]",
		"() => '\\n### Error\\n\\ud800'":             "\"\\n### Error\\n\uFFFD\"",
	} {
		if got := a.Try("evaluate", args{"function": source}); got.Section("Result") != want {
			t.Errorf("%s: want %s, got:\n%s", source, want, got.Text)
		}
	}
	a.Do("evaluate", args{"element": "it", "target": r.Ref("Inside"), "function": "(el) => el.ownerDocument.location.origin"}).
		Has(a.CrossURL, ".contentFrame().getByRole('button', { name: 'Inside' }).evaluate(")
	a.Do("evaluate", args{"target": "#p", "function": "(el) => { el.textContent = 'Changed' }"}).In("Snapshot").Has("Changed")
	a.Expect("p.textContent", "Changed")

	a.Fail("evaluate", args{"function": "() => { throw new RangeError('too far') }"}, "RangeError: too far")
	a.Fail("evaluate", args{"function": "Promise.reject('no')"}, "threw no")
	a.Fail("evaluate", args{"function": "() => {"}, "SyntaxError")
	// A script that throws a SyntaxError of its own must not run a second time.
	a.Fail("evaluate", args{"function": "(own++, JSON.parse('{'))"}, "SyntaxError")
	a.Expect("own", 8)
	a.Fail("evaluate", args{"function": "function* () { for (;;) yield 1 }"}, "items")
	a.Do("evaluate", args{"function": "() => confirm('Go?')"}).Has("no result").In("Modal state")
}

func TestWaitFor(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	open := make(chan struct{})
	a.HandleFunc("/gate", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-open:
		case <-r.Context().Done():
		}
	})
	a.Open(`<p id=p>Loading</p><p hidden>Ready</p><script>
		const poll = setInterval(() => { if (window.go) { clearInterval(poll); fetch('/gate').then(() => setTimeout(() => p.textContent = 'Ready', 300)) } }, 20)</script>`)
	a.Fail("wait_for", args{"text": "Ready", "time": 0.2}, `"Ready" did not appear`)
	a.Fail("wait_for", args{"textGone": "Loading", "time": 0.2}, `"Loading" is still there`)
	a.Eval("window.go = true")
	close(open)
	a.Do("wait_for", args{"text": "Ready", "textGone": "Loading", "time": 30}).In("Result").Has(`"Loading" to go`, `"Ready" to appear`)
	a.Expect("p.textContent", "Ready")

	a.Eval("window.mark = performance.now()")
	a.Do("wait_for", args{"time": "0.3"}).Has("waitForTimeout(300)")
	a.Expect("performance.now() - mark >= 300", true)
	a.Fail("wait_for", nil, "time, text or textGone")
}

func TestSnapshotAndFind(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open(`<nav><ul><li><a href=#a>Apples</a><li><a href=#b>Blue apples</a></ul></nav>
		<button style="position:fixed;left:10px;top:200px;width:90px;height:30px">Pears</button>`)
	a.Do("snapshot", args{"target": "nav"}).Has("Apples").Lacks("Pears")
	a.Do("snapshot", args{"depth": 1}).Has("navigation", "Pears").Lacks(`link "Blue apples" [ref`)
	a.Do("snapshot", args{"boxes": true}).Has("[box=10,200,90,30]")
	linked(a, a.Do("snapshot", args{"filename": "out/page.yml"}).Lacks("Pears")).Has(`button "Pears"`)

	a.Do("find", args{"text": "apples"}).Has("Found 2 matches")
	a.Do("find", args{"text": "apples", "maxResults": 1}).Has("offset=1")
	a.Do("find", args{"text": "plums"}).Has("No matches")
	linked(a, a.Do("find", args{"text": "pears", "filename": "found.yml"})).Has(`button "Pears"`)
	linked(a, a.Do("find", args{"text": "plums", "filename": "found.yml"})).Lacks("Pears")
	a.Click(a.Do("find", args{"regex": "/BLUE a\\w+/i"}).Has("Found 1 match").Ref("Blue apples"))
	a.Expect("location.hash", "#b")
	a.Fail("find", args{"regex": "a(b"}, "not a valid pattern")
	a.Fail("find", nil, "text or regex")
	a.Do("read", nil).Has("```markdown", "Blue apples")
}

func TestScreenshotResizeAndMedia(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	page := a.Page("/", `<body style="margin:0;height:900px"><style>html { scrollbar-width: none }</style><div id=red style="width:60px;height:40px;background:#f00"></div>`)
	a.Do("navigate", args{"url": page})
	a.Do("resize", args{"width": 500, "height": 400}).Has("setViewportSize({ width: 500, height: 400 })")
	a.Expect("[innerWidth, innerHeight]", []int{500, 400})

	check := func(r reply, format string, width, height, inline int) {
		t.Helper()
		picture, got, err := image.Decode(strings.NewReader(linked(a, r).Text))
		if err != nil || got != format || picture.Bounds().Size() != image.Pt(width, height) || len(r.Images) != inline {
			t.Fatalf("want a %s of %d×%d and %d inline, got %s, %v, %d inline", format, width, height, inline, got, err, len(r.Images))
		}
		if red, green, _, _ := picture.At(20, 20).RGBA(); red < 0xf000 || green > 0x1000 {
			t.Errorf("the box is %v", picture.At(20, 20))
		}
	}
	check(a.Do("take_screenshot", nil), "png", 500, 400, 1)
	check(a.Do("take_screenshot", args{"fullPage": true, "type": "jpeg", "scale": "device"}), "jpeg", 500, 900, 1)
	check(a.Do("take_screenshot", args{"element": "box", "target": "#red", "filename": "box.jpg"}), "jpeg", 60, 40, 0)
	if webp := a.Do("take_screenshot", args{"type": "webp"}).Images[0]; webp.MIME != "image/webp" || !bytes.Contains(webp.Data[:16], []byte("WEBP")) {
		t.Errorf("got %s, starting %q", webp.MIME, webp.Data[:16])
	}

	const media = `['(prefers-color-scheme: dark)', '(prefers-reduced-motion: reduce)', '(forced-colors: active)', '(prefers-contrast: more)', 'print'].map((q) => +matchMedia(q).matches).join('')`
	a.Do("emulate_media", args{"colorScheme": "dark", "reducedMotion": "reduce", "forcedColors": "active", "contrast": "more", "media": "print"})
	a.Expect(media, "11111")
	a.Do("emulate_media", args{"forcedColors": nil, "media": "default"}).Has("emulateMedia({ forcedColors: null, media: null })")
	a.Do("navigate", args{"url": a.CrossURL})
	a.Expect("["+media+", innerWidth]", []any{"11010", 500})
}

func TestBatch(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open(`<h1>A list of things that is long enough to make a diff the shorter reply</h1>` + strings.Repeat("<p>Some words that stay as they are.</p>", 10) +
		`<input id=task aria-label=Task><button id=add onclick="list.innerHTML += '<li><label><input type=checkbox>' + task.value">Add</button><ul id=list></ul>`)
	add := func(text string) []args {
		return []args{step("type", args{"target": "#task", "text": text}), step("click", args{"ref": "#add"})}
	}
	const items = "[...list.children].map((li) => li.textContent)"

	r := a.Do("batch", batch(slices.Concat(add("Milk"), add("Eggs"), []args{
		step("click", args{"target": "getByLabel('Eggs')"}), {"tool": "evaluate", "arguments": `{"function": "list.children.length"}`},
	})...))
	r.In("Result").Has("Step 6 (browser_evaluate):\n2", "Done: 6 of 6 steps.")
	r.In("Snapshot").Has("```diff", `checkbox "Milk"`, `checkbox "Eggs" [checked]`).Lacks("Some words")
	headings := regexp.MustCompile(`(?m)^### .*`).FindAllString(r.Text, -1)
	if want := []string{"### Result", "### " + codeSection, "### Snapshot"}; !slices.Equal(headings, want) || strings.Count(r.Text, "```diff") != 1 {
		t.Errorf("want one diff and the sections %q:\n%s", want, r.Text)
	}
	a.Expect("list.querySelector(':checked').parentNode.textContent", "Eggs")

	for want, bad := range map[string]args{
		"no tool":        step("clack", nil),
		"target is requ": step("click", nil),
		"closing ]":      step("click", args{"target": "a[b"}),
		"file://":        step("navigate", args{"url": "file://" + a.Dir}),
		"cannot hold":    step("batch", batch(step("snapshot", nil))),
		"--caps network": step("route_list", nil),
	} {
		a.Fail("batch", batch(append(add("Never"), bad)...), "Step 3 ", "no step ran", want)
	}
	a.Fail("batch", batch(append(add("Never"), step("snapshot", args{"filename": "../out.yml"}))...), "outside the allowed folders")
	a.Fail("batch", args{"steps": []args{}}, "1 to 100")
	a.Fail("batch", batch(slices.Repeat(add("Never"), 51)...), "1 to 100")
	a.Expect(items, []string{"Milk", "Eggs"})

	r = a.Fail("batch", batch(slices.Concat(add("Tea"), []args{step("click", args{"target": "e999"})}, add("Never"))...), "Step 3 (browser_click) failed", "e999")
	r.Has("Done: 2 of 5 steps.").In("Snapshot").Has("Tea")
	a.Expect(items, []string{"Milk", "Eggs", "Tea"})

	// A snapshot on the way is a result; the page at the end is the reply's.
	next := a.Page("/next", `<h1>Next</h1>`)
	r = a.Do("batch", batch(step("snapshot", nil), step("navigate", args{"url": next})))
	r.In("Result").Has("Step 1 (browser_snapshot):", "Tea")
	r.In("Snapshot").Has(`heading "Next"`).Lacks("Tea")
}

func TestAliasesAndLenientArguments(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	r := a.Open(`<button id=b ondblclick="doubles++" onclick="clicks++; shift = event.shiftKey">B</button><input id=i><select id=s><option>1<option>2</select><input type=checkbox id=c>
		<p id=from draggable=true>From</p><p id=to ondragover="event.preventDefault()" ondrop="drops++">To</p><script>var clicks = 0, doubles = 0, drops = 0, shift</script>`)
	ref := r.Ref(`button "B"`)
	for _, target := range []args{
		{"ref": ref}, {"selector": "#b"}, {"target": " " + ref + " "}, {"target": "[ref=" + ref + "]"},
		{"target": ref, "ref": "e999", "selector": "", "button": "", "doubleClick": "false", "modifiers": nil},
	} {
		a.Do("click", target)
	}
	a.Expect("[clicks, doubles]", []int{5, 0})
	a.Do("click", args{"ref": ref, "doubleClick": "true", "button": "LEFT", "modifiers": `["Shift"]`})
	a.Expect("[doubles, shift]", []any{1, true})
	a.Do("drag", args{"startRef": r.Ref("From"), "endRef": r.Ref("To")})
	a.Do("type", args{"ref": "#i", "text": uint64(12345678901234567890)})
	a.Do("select_option", args{"ref": "#s", "values": 2})
	a.Do("fill_form", args{"fields": `[{"ref": "#c", "value": true}]`})
	a.Do("resize", args{"width": "640", "height": 480.0})
	a.Expect("[drops, i.value, s.value, c.checked, innerWidth]", []any{1, "12345678901234567890", "2", true, 640})

	a.Fail("click", args{"target": ref, "force": true}, `no argument "force"`, "doubleClick")
	a.Fail("click", args{"target": ref, "button": "top"}, "one of left, right, middle")
	a.Fail("resize", args{"width": "wide", "height": 1}, "width must be a number")
	a.Expect("clicks", 7)

	second := a.Page("/second", "<title>Second</title>")
	a.Do("tab_new", args{"url": second})
	a.Do("tab_list", nil).Has("- 1: (current) [Second](" + second + ")")
	a.Do("tab_select", args{"index": "0"})
	a.Expect("clicks", 7)
	a.Do("tab_close", args{"index": 1}).Lacks("Second")
	a.Expect("clicks", 7)
}

func TestRoutes(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--caps", "network")
	a.HandleFunc("/api/echo", func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte(r.Header.Get("X-Add") + "|" + r.Header.Get("X-Drop")))
	})
	a.Open("<p>App</p>")
	const fetch = "fetch('/api/echo', { headers: { 'X-Drop': 'kept' } }).then(async (r) => [r.status, await r.text()])"
	a.Do("route", args{"pattern": "**/api/*", "headers": []string{"X-Add: added"}, "removeHeaders": "x-drop"})
	a.Expect(fetch, []any{200, "added|"})
	a.Do("route", args{"pattern": "**/{echo,other}", "status": 201, "body": "mock", "contentType": "text/plain"})
	a.Expect(fetch, []any{201, "mock"})
	a.Do("route_list", nil).Has(`1. "**/api/*" changes request headers`, "answers 201")
	a.Do("unroute", args{"pattern": "**/{echo,other}"})
	a.Expect(fetch, []any{200, "added|"})
	a.Do("unroute", nil)
	a.Expect(fetch, []any{200, "|kept"})
}

func TestManualSearch(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	r := a.Do("navigate", args{"url": a.Manual(t)})
	a.Do("type", args{"target": r.Ref(`textbox "Quick search"`), "text": "namedtuple", "submit": true}).Has("search.html?q=namedtuple")
	a.Do("wait_for", args{"text": "collections.namedtuple", "time": 30})
	found := a.Do("find", args{"text": "collections.namedtuple"})
	a.Click(found.Ref(`link "collections.namedtuple"`)).In("Page").Has("library/collections.html", "Container datatypes")
	a.Expect("document.querySelector(':target').id", "collections.namedtuple")
}
