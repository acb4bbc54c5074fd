package acting

import (
	"fmt"
	"strings"
	"testing"
)

func TestOneTimeCodes(t *testing.T) {
	a := start(t)
	a.open(`<p id=now></p><p id=late></p><p id=free></p><p id=spread></p><p id=lossy></p><script>
		function row(p, limit, onInput) {
			p.innerHTML = ('<input size=1 ' + limit + '>').repeat(6);
			p.oninput = (e) => onInput(e.target, [...p.children]);
		}
		const later = (box) => setTimeout(() => box.nextSibling?.focus(), 30);
		row(now, 'maxlength=1', (box) => box.nextSibling?.focus());
		row(late, 'maxlength=1', later);
		row(free, '', (box) => { box.value = box.value.slice(-1); later(box) });
		row(spread, '', (box, all) => [...box.value].forEach((digit, i) => { all[i].value = digit; all[i].focus() }));
		row(lossy, 'maxlength=1', (box) => { if (box.value === '9') box.value = ''; else box.nextSibling?.focus() });
		const code = (p) => [...p.children].map((box) => box.value).join();
	</script>`)
	for _, row := range []string{"now", "late", "free", "spread"} {
		a.Do("type", args{"target": "#" + row + " :first-child", "text": "482913", "slowly": row != "spread"}).Lacks("Not confirmed")
		a.Expect("code("+row+")", "4,8,2,9,1,3")
	}
	a.Fail("type", args{"target": "#lossy :first-child", "text": "482913", "slowly": true}, "did not stick", "4 8 2 1 3")
}

func TestControlsOfUnusualBuild(t *testing.T) {
	a := impatient(t)
	page := a.open(`<svg width=320 height=220 fill=none stroke=black stroke-width=4><path id=curve d="M10 10 Q300 10 300 200"/>
			<g id=ring transform="translate(20 100) scale(2)"><circle cx=25 cy=25 r=22 stroke-width=1 /></g></svg>
		<div id=reader role=button style="position: absolute; left: -1px; top: -1px; width: 1px; height: 1px">Enable</div>
		<style>#plan, #plan::picker(select) { appearance: base-select }</style>
		<select id=plan><option value=free>Free<option value=team><span aria-hidden=true>★</span><div>Team</div><div>10 seats</div>
			<option value=fr><img alt=France></select>
		<select id=mixed multiple><option value=2>1<option value=3>2<option value=1>3<option value=y>4<option value=x>4</select>
		<div role=tree><div id=leaf role=treeitem aria-checked=false onclick="this.ariaChecked = true">Leaf</div></div>
		<input id=fixed type=checkbox checked disabled><x-switch id=custom tabindex=0>Dark</x-switch>
		<div id=list role=listbox tabindex=0 onkeydown="note(event.key)">List</div><p id=plain>Plain</p>
		<script>customElements.define('x-switch', class extends HTMLElement {
			own = Object.assign(this.attachInternals(), { role: 'switch', ariaChecked: 'false' });
			connectedCallback() { this.onclick = () => { this.own.ariaChecked = this.own.ariaChecked !== 'true' } }
		})</script>`)
	a.Click("#curve")
	a.Click("#ring")
	a.Click("#reader").Has("screen readers")
	a.keys("#list", "ab")
	a.logged("curve", "ring", "reader", "a", "b")
	a.Fail("type", args{"target": "#plain", "text": "a", "slowly": true}, "does not take text")

	page.Has("Team 10 seats")
	a.choose("#plan", "Team 10 seats").Has("selectOption('team')")
	a.choose("#plan", "France")
	a.Expect("plan.value", "fr")
	// Playwright would take '3' for the second option's value, and '1' for the first one's label.
	a.choose("#mixed", "3").Has("selectOption({ label: '3' })")
	a.Expect("mixed.selectedIndex", 2)
	a.Do("select_option", args{"target": "#mixed", "values": []string{"x", "2"}}).Has("selectOption([{ index: 4 }, { label: '2' }])")
	a.logged("mixed", "mixed")

	for range 2 {
		a.Do("fill_form", form("#leaf", "true", "#fixed", "true", "#custom", "true")).Lacks("Not confirmed")
	}
	a.logged("leaf", "custom")
	a.Snapshot().Has(`switch "Dark" [checked]`)
}

func TestFieldsThatAreReleasedLater(t *testing.T) {
	a := start(t)
	a.open(`<input id=name readonly><select id=size><option>S<option disabled>L</select>`)
	// An interval is no effect of the call that starts it, so that call does not wait.
	later := func(change string) { a.Eval("void setTimeout(() => setInterval(() => { " + change + " }, 400))") }
	later("document.querySelector('input').readOnly = false")
	a.fill("#name", "Ada")
	later("size.options[1].disabled = false")
	a.choose("#size", "L")
	a.Expect("[document.querySelector('input').value, size.value]", list{"Ada", "L"})
}

func TestACompletionIsNotSubmittedAsAReformat(t *testing.T) {
	a := start(t)
	a.open(`<form onsubmit="note(kind.value); return false"><input id=kind oninput="
		if (value === 'C' && (window.insists || event.inputType === 'insertText')) { value = 'C++'; setSelectionRange(1, 3) }"></form>`)
	a.Do("type", args{"target": "#kind", "text": "C", "submit": true})
	a.logged("C")
	a.Eval("window.insists = true")
	a.Fail("type", args{"target": "#kind", "text": "C", "submit": true}, `completed the text to "C++"`)
	a.logged()
}

func TestRowsThatDifferOnlyInAValue(t *testing.T) {
	a := start(t, "--snapshot-mode", "none") // a reply that shows the new values would make them known
	a.open(`<table>` + strings.Repeat(`<tr><td><input aria-label=Name><td><button>Delete</button>`, 3) + `</table><script>
		const show = (...names) => document.querySelectorAll('input').forEach((input, i) => { input.value = names[i] });
		show('Ada', 'Bob', 'Cy')</script>`)
	page := a.Snapshot()
	button := page.Ref(`button "Delete"`)
	a.fill(page.Ref(`textbox "Name"`), "Ann")
	a.Do("press_key", args{"key": "a"})
	a.Do("hover", args{"target": "table"})
	a.Eval("document.activeElement.blur()")
	a.Click(button)
	a.Eval("show('Bob', 'Cy', 'Di')")
	a.Fail("click", args{"target": button}, `"Anna"`, `"Bob"`, "nothing was done")
	a.logged("nothing")
}

func TestManyLinesArriveInOnePiece(t *testing.T) {
	a := start(t)
	a.open(`<meta http-equiv=Content-Security-Policy content="require-trusted-types-for 'script'">
		<textarea id=area>old</textarea><div id=rich contenteditable>old</div><div id=raw contenteditable=plaintext-only>old</div>
		<script>for (const type of ['beforeinput', 'input']) addEventListener(type, (e) => e.isTrusted && note(type))</script>`)
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, "  <b>%d</b> &amp; x\n", i)
	}
	text.WriteString("end 😀")
	for id, read := range map[string]string{"area": "area.value", "rich": `rich.innerText.replaceAll('\xa0', ' ')`, "raw": "raw.innerText"} {
		a.fill("#"+id, text.String()).Lacks(remarks)
		a.Expect(read, text.String())
		// Chrome's own way has an input event for each line.
		a.Expect("[log[0], log.at(-1), log.splice(0).length < 10]", []any{"beforeinput", "input", true})
	}
}
