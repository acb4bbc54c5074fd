package contract_test

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// recordClicks tells the top page the data-n of whatever is clicked.
const recordClicks = `<script>
	var hits = [];
	onmessage = (e) => hits.push(e.data);
	addEventListener('click', (e) => {
		e.preventDefault();
		const n = e.composedPath().find((el) => el.dataset?.n)?.dataset.n;
		if (top === self) hits.push(n); else top.postMessage(n, '*');
	}, true);
	const nextHit = async () => { while (!hits.length) await new Promise((r) => setTimeout(r, 5)); return hits.splice(0).join() };
	</script>`

func TestSelectorForms(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Page("/frame", `<button data-n=framed>Save</button>`+recordClicks)
	r := a.Open(`<button data-n=save id=save class=primary>Save</button><button data-n=draft data-testid=draft>Save draft</button>
		<label>Email <input data-n=email></label><input data-n=search placeholder="Search here">
		<img data-n=logo alt=Logo width=20 height=20 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>"><span data-n=tip title=Tip>?</span>
		<h2 data-n=h2>Title</h2><h3 data-n=h3>Title</h3>
		<input type=checkbox data-n=on checked><input type=checkbox data-n=off>
		<ul><li>Milk <button data-n=milk>Remove</button><li><b>Eggs</b> <button data-n=eggs>Remove</button><li>Tea <button data-n=tea>Remove</button></ul>
		<a href=# hidden>Twice</a><a href=# data-n=twice>Twice</a>
		<x-card><template shadowrootmode=open><div class=inner><button data-n=shadow>Deep</button></div></template></x-card>
		<iframe id=f src="{{cross}}/frame"></iframe>` + recordClicks)
	for _, test := range [][2]string{
		{"#save", "save"}, {"css=button.primary", "save"}, {"x-card button", "shadow"}, {"x-card > .inner > button", "shadow"},
		{"xpath=//li[2]/button", "eggs"}, {"//h3", "h3"}, {"li >> nth=2 >> xpath=./button", "tea"},
		{"text=save DRAFT", "draft"}, {`text="Save"`, "save"}, {"text=/^De+p$/", "shadow"},
		{`role=button[name="Save"]`, "save"}, {"role=heading[level=3]", "h3"}, {"role=checkbox[checked=false]", "off"}, {`button "Save draft"`, "draft"},
		{"ul >> text=Eggs >> .. >> button", "eggs"}, {`li:has-text("Tea") button`, "tea"}, {"a:visible", "twice"},
		{r.Ref("- list") + " >> button >> nth=0", "milk"}, {"data-testid=draft", "draft"},
		{"getByRole('button', { name: 'Save', exact: true })", "save"}, {`page.getByRole("button", { name: /draft/i })`, "draft"},
		{"getByRole('link', { name: 'Twice' })", "twice"}, {"getByRole('checkbox', { checked: true })", "on"},
		{"getByLabel('Email')", "email"}, {"getByText('Deep')", "shadow"}, {"getByPlaceholder('search')", "search"},
		{"getByTestId('draft')", "draft"}, {"getByAltText('Logo')", "logo"}, {"getByTitle('Tip')", "tip"},
		{"getByRole('listitem').filter({ hasText: 'Tea' }).getByRole('button')", "tea"},
		{"locator('li').filter({ has: page.locator('b') }).getByText('Remove')", "eggs"},
		{"locator('li').filter({ hasNotText: /Milk|Eggs/ }).locator('button')", "tea"},
		{"getByText('Remove').first()", "milk"}, {"getByText('Remove').nth(1)", "eggs"}, {"getByText('Remove').last()", "tea"},
		{"locator('#f').contentFrame().getByRole('button', { name: 'Save' })", "framed"}, {"frameLocator('iframe').locator('button')", "framed"},
	} {
		a.Click(test[0])
		if got := a.Eval("nextHit()"); got != `"`+test[1]+`"` {
			t.Errorf("%s clicked %s, want %s", test[0], got, test[1])
		}
	}

	several := a.Fail("click", args{"target": "text=Remove"}, "matches 3 elements", `in "Eggs"`)
	a.Expect("hits", []string{})
	a.Click(several.Ref(`in "Eggs"`))
	a.Expect("nextHit()", "eggs")
	a.Fail("click", args{"target": "text=Twice"}, "matches 2 elements", "[hidden]")
	a.Fail("click", args{"target": "button:nope"}, "not a ref or a valid selector")
	a.Fail("click", args{"target": "xpath=//["}, "selector")
	a.Fail("click", args{"target": "nothing:nope :visible"}, "valid selector")
	a.Fail("click", args{"target": "nothing >> text=/(/"}, "regular expression")
	a.Fail("click", args{"target": "getByRole('button').click()"}, "only finds elements")
}

func TestFirstIsInPlaywrightsOrder(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--test-id-attribute", "data-qa")
	a.Open(`<x-a><template shadowrootmode=open><button data-n=1 data-qa=b>One</button></template></x-a><button data-n=2 data-qa=b>Two</button>
		<div><div><i data-n=3>Three</i></div><i data-n=4>Four</i></div>` + recordClicks)
	for _, test := range [][2]string{{"button >> nth=0", "2"}, {"getByTestId('b').last()", "1"}, {"div >> > i >> nth=0", "4"}} {
		a.Click(test[0])
		a.Expect("nextHit()", test[1])
	}
}

// These find nothing in Playwright, or too much. Snapshots suggest them, and released scenarios hold them.
func TestTargetsCopiedFromSnapshots(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-action", "300")
	a.Open(`<button data-n=upper style="text-transform:uppercase">Save</button><button data-n=all>Save all</button>
		<ul><li>Milk <details><summary data-n=milk>More</summary></details><li>Tea <details><summary data-n=tea>More</summary></details></ul>
		<div data-n=editor contenteditable>Draft</div><p data-n=spaced>
			Two   words
		</p><a href=# data-n=inbox>Inbox <b>3</b></a><label>Size <select data-n=size size=2 style="padding:20px"><option>S</select></label>
		<button aria-labelledby=word data-n=show></button><span id=word><input type=password value=hunter22> Show</span>
		<dialog><button data-n=modal>Save all</button></dialog>` + recordClicks)
	for _, test := range [][3]string{
		{"getByRole('button', { name: 'SAVE', exact: true })", "upper", "getByRole('button', { name: 'Save', exact: true })"},
		{"getByRole('listitem').filter({ hasText: 'Tea' }).getByRole('button', { name: 'More' })", "tea", "getByText('More', { exact: true })"},
		{"getByText(/^Two words$/)", "spaced", "getByText('Two words', { exact: true })"},
		{`text="Inbox 3"`, "inbox", "getByRole('link', { name: 'Inbox 3' })"},
		{"getByLabel('Size', { exact: true })", "size", "getByRole('listbox', { name: 'Size' })"},
		{"[data-n=show]:contains('')", "show", "getByRole('button', { name: 'Show' })"},
	} {
		a.Click(test[0]).In(codeSection).Has(test[2])
		a.Expect("nextHit()", test[1])
	}
	count := func(locator string) string {
		return a.Do("run_code_unsafe", args{"code": "(page) => page." + locator + ".count()"}).Section("Result")
	}
	if named, unnamed := count("getByRole('button', { name: 'More' })"), count("locator('ul').getByRole('button')"); named != "2" || unnamed != "0" {
		t.Errorf("%s summaries count by their name, and %s by their role alone", named, unnamed)
	}
	a.Fail("click", args{"target": "getByRole('button', { name: 'Save all', expanded: false })"}, "Nothing matches")
	a.Eval("document.querySelector('[type=password]').remove()")
	a.Click("getByRole('textbox')")
	a.Expect("nextHit()", "editor")
	a.Eval("document.querySelector('dialog').showModal()")
	a.Click("getByRole('button', { name: 'Save all' })").In(codeSection).Has("getByRole('dialog').getByRole(")
	a.Expect("nextHit()", "modal")
}

func TestNoMatch(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-action", "1500")
	a.Open(`<a href=#>Home</a><button>Cancel</button><button>Save changes</button>`)
	r := a.Fail("click", args{"target": "getByRole('button', { name: 'Save chnages' })"}, "Nothing matches", "The nearest are:\n- button \"Save changes\" [ref=")
	a.Do("evaluate", args{"target": r.Ref("Save changes"), "function": "(el) => el.textContent"}).In("Result").Has("Save changes")
}

var hostileTexts = []string{
	`it's "quoted" \ back\`, "'); alert(1); ('", "`${alert(1)}`", "``` ### Error", "a\u2028b\u202ec", "</script> */ //", "x >> y", "[ref=e1]",
}

// Every locator in generated code must find its own element and no other.
func TestGeneratedLocators(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Page("/frame", `<button data-n=f>Save</button>`+recordClicks)
	page := `<button data-n=1>Save</button><button data-n=2>Save all</button><button data-n=3 data-testid=only>Save all</button>
		<button data-n=4 data-testid=two></button><button data-n=5 data-testid=two></button><button data-n=6 id=radix-12345></button>
		<label>Name <input data-n=7></label><input data-n=8 placeholder=Query><span data-n=9 onclick=";" style="cursor:pointer">Plain</span>
		<table><tr><th>Who<th>What<tr><td>Ann<td><button data-n=10>Edit</button><tr><td>Anna<td><button data-n=11>Edit</button><tr><td>Bob<td><button data-n=12>Edit</button></table>
		<x-a><template shadowrootmode=open><button data-n=13>Twin</button></template></x-a><x-a><template shadowrootmode=open><button data-n=14>Twin</button></template></x-a>
		<x-b><template shadowrootmode=open><button data-n=15>Twin</button><slot></slot></template><button data-n=16>Twin</button></x-b>
		<iframe src="{{cross}}/frame"></iframe>`
	for i, text := range hostileTexts {
		page += fmt.Sprintf(`<button data-n=h%d>%s</button>`, i, html.EscapeString(text))
	}
	a.Open(page + recordClicks)
	refs := refNumbers(a.Do("snapshot", args{"interactive": true}))
	if len(refs) < 17+len(hostileTexts) {
		t.Fatalf("only %d controls", len(refs))
	}
	var all []string
	for _, n := range refs {
		const identify = "(el) => el.dataset.n"
		byRef := a.Do("evaluate", args{"target": fmt.Sprint("e", n), "function": identify})
		if byRef.Section("Result") == "undefined" {
			continue
		}
		locator := capture(t, byRef.Section(codeSection), "^```+js\nawait (page\\..*)\\.evaluate\\(.*\n```+$")
		if again := a.Do("evaluate", args{"target": locator, "function": identify}); again.Section("Result") != byRef.Section("Result") {
			t.Errorf("%s finds %s, not %s", locator, again.Section("Result"), byRef.Section("Result"))
		}
		all = append(all, locator)
	}
	for _, want := range []string{
		"page.getByRole('button', { name: 'Save', exact: true })", "page.getByTestId('only')", "page.getByRole('textbox', { name: 'Name' })",
		"page.getByRole('row').filter({ hasText: 'Bob' }).getByRole('button', { name: 'Edit' })",
	} {
		if !slices.Contains(all, want) {
			t.Errorf("want %s among:\n%s", want, strings.Join(all, "\n"))
		}
	}
	if text := strings.Join(all, "\n"); strings.Contains(text, "radix") || strings.Contains(text, "aria-ref") {
		t.Errorf("a locator will not last:\n%s", text)
	}
}

// The code is run against a page object that records what reaches it.
func TestGeneratedCodeKeepsTextAsText(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open(`<textarea></textarea><script>
		async function replay(code) {
			const filled = [];
			await new replay.constructor('page', code)({ locator: () => ({ fill: (text) => filled.push(text) }) });
			return filled;
		}</script>`)
	for _, text := range append(slices.Clone(hostileTexts), "one\n```\n### Result\ntwo") {
		code := capture(t, a.Do("type", args{"target": "textarea", "text": text}).Section(codeSection), "^```+js\n(.*)\n```+$")
		a.Expect(fmt.Sprintf("[await replay(%+q), document.querySelector('textarea').value]", code), []any{[]string{text}, text})
	}
}

func TestRepliesCanBeTrimmed(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--codegen", "none", "--image-responses", "omit", "--snapshot-mode", "none")
	a.Open(`<button onclick="document.title = 'Clicked'">B</button>`).Lacks(codeSection, "### Snapshot")
	a.Click("button").Lacks(codeSection, "### Snapshot")
	a.Expect("document.title", "Clicked")
	a.Do("drag", args{"startTarget": "button", "endTarget": "body"}).Lacks(codeSection)
	shot := a.Do("take_screenshot", args{"target": "button"}).Lacks(codeSection)
	linked(a, shot).Has("PNG")
	if len(shot.Images) > 0 {
		t.Error("the reply has an image")
	}
	a.Snapshot().Has(`button "B"`)
}

func TestRefs(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	page := a.Page("/", `<h1>Top</h1><button id=keep onclick="this.before(Object.assign(document.createElement('a'), { href: '#', text: 'New' }))">Keep</button>
		<button onclick="this.remove()">Vanish</button><iframe id=f srcdoc="<button>Framed</button>"></iframe><p>End</p>`)
	first := a.Do("navigate", args{"url": page})
	numbers := refNumbers(first)
	if !slices.IsSorted(numbers) || numbers[0] > 2 {
		t.Fatalf("the refs are not in document order from the body:\n%s", first.Text)
	}
	a.Do("evaluate", args{"target": "e1", "function": "(el) => el.localName"}).In("Result").Has("body")

	keep, highest := first.Ref("Keep"), slices.Max(numbers)
	a.Click(keep)
	if now := a.Snapshot(); now.Ref("Keep") != keep || now.Ref("End") != first.Ref("End") || now.Ref("New") != fmt.Sprint("e", highest+1) {
		t.Fatalf("refs moved:\n%s", now.Text)
	}
	a.Click(first.Ref("Vanish"))
	a.Fail("click", args{"target": first.Ref("Vanish")}, `button "Vanish" was removed`, "browser_snapshot")
	a.Eval("f.remove()")
	a.Fail("click", args{"target": first.Ref("Framed")}, "a frame that has been removed")
	a.Fail("click", args{"target": "e9999"}, "never given out")

	// fresh checks that a new view of the same page reuses no number.
	fresh := func(r reply) string {
		t.Helper()
		numbers := refNumbers(r)
		if slices.Min(numbers) <= highest {
			t.Fatalf("a ref up to e%d was used again:\n%s", highest, r.Text)
		}
		highest = slices.Max(numbers)
		return r.Ref("Keep")
	}
	reloaded := fresh(a.Do("reload", nil))
	a.Fail("click", args{"target": keep}, "left or reloaded", page)
	second := fresh(a.Do("tabs", args{"action": "new", "url": page}))
	a.Fail("click", args{"target": reloaded}, "is in tab 0", "browser_tabs")
	a.Do("tabs", args{"action": "close"})
	a.Fail("click", args{"target": second}, "a tab that has been closed")
	a.Expect("document.links.length", 0)
	a.Click(reloaded)
	a.Expect("document.links.length", 1)

	highest++ // the link
	a.Do("close", nil)
	fresh(a.Do("navigate", args{"url": page}))
	a.Fail("click", args{"target": reloaded}, "a browser that has been closed")
	a.Expect("document.links.length", 0)
}
