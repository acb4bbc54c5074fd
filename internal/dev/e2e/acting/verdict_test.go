package acting

import (
	"fmt"
	"testing"
)

func TestMenusThatActBeforeTheClick(t *testing.T) {
	a := start(t)
	a.open(`<ul onmouseup="note('released'); this.remove()"><li>Save</ul>
		<ul onmousedown="note('pressed'); this.hidden = true"><li>Close</ul>
		<div onmousedown="this.innerHTML = this.innerHTML"><button>Redrawn</button></div>`)
	a.Click("text=Save").Lacks(remarks)
	a.Click("text=Close").Lacks(remarks)
	a.Expect("log.filter((entry) => entry !== 'nothing')", list{"released", "pressed"})
	a.Click("text=Redrawn").Has("Not confirmed", "no click event")
}

func TestControlsThatShowOnHover(t *testing.T) {
	a := start(t)
	ways := map[string]string{
		"offscreen": "position:relative;left:-9999em", "display": "display:none", "visibility": "visibility:hidden",
		"opacity": "opacity:0", "untouchable": "opacity:0;pointer-events:none", "flat": "height:0;overflow:hidden",
		"narrow": "width:0;overflow:hidden", "scaled": "transform:scale(0)", "clipped": "clip-path:inset(50%)",
	}
	html := `<p style="height:900px"></p><table>`
	for id, style := range ways {
		html += fmt.Sprintf(`<style>tr:not(:hover) .%[1]s { %[2]s }</style><tr><td>Row<div class=%[1]s><button id=%[1]s>Trash %[1]s</button></div><td>May`, id, style)
	}
	page := a.open(html + `</table>
		<p onmouseenter="setTimeout(() => scripted.hidden = false, 150)" onmouseleave="scripted.hidden = true">Row <button id=scripted hidden>Trash</button></p>
		<style>#after { display: none } b:hover + #after, #after:hover { display: inline }</style><p><b>More</b><button id=after>Trash</button></p>`)
	a.Click(page.Ref(`"Trash offscreen"`)).Lacks(remarks)
	a.logged("offscreen")
	ways["scripted"], ways["after"] = "", ""
	for id := range ways {
		a.Click("#" + id).Lacks(remarks)
		a.logged(id)
	}
}

func TestAShapeDoesNotCoverItsLabel(t *testing.T) {
	a := impatient(t)
	a.open(`<svg width=500 height=120><g><rect id=under width=120 height=30 ondblclick="note('edit')" /><text x=20 y=20 style="pointer-events:none">debug</text></g>
		<g><text x=20 y=60>inject</text><rect id=over y=40 width=120 height=30 fill=transparent /></g>
		<g><g><text x=20 y=100>buried</text></g><g><rect y=80 width=120 height=30 /><text x=90 y=100>top</text></g></g></svg>
		<div style="position:relative"><p style="pointer-events:none">Loading row</p><div style="position:absolute;inset:0"></div></div>`)
	a.Do("click", args{"target": "text=debug", "doubleClick": true}).Lacks(remarks)
	a.Click("text=inject").Lacks(remarks)
	a.logged("under", "under", "edit", "over")
	a.Fail("click", args{"target": "text=buried"}, "covered by")
	a.Fail("click", args{"target": "text=Loading row"}, "covered by")
}

func TestListsThatSayLittle(t *testing.T) {
	a := start(t)
	a.open(`<div id=labels role=combobox aria-controls=ticks aria-expanded=false tabindex=0>Labels
			<div id=ticks role=listbox hidden><div role=option>bug</div><div role=option>urgent</div></div></div>
		<div id=milestone role=combobox aria-controls=links aria-expanded=false tabindex=0><span id=chosen>None</span>
			<div id=links role=listbox hidden><a href=#>Spring</a> <a href=#>Autumn</a></div></div>
		<div id=owner role=combobox aria-expanded=false tabindex=0>Nobody</div>
		<div id=popup hidden><input id=query><ul id=found></ul></div>
		<script>
			labels.onclick = (e) => e.target.role === 'option' ? e.target.classList.toggle('on') : labels.ariaExpanded = !(ticks.hidden = !ticks.hidden);
			labels.onblur = () => window.saved = ticks.querySelector('.on')?.textContent;
			milestone.onclick = (e) => {
				if (e.target.href) chosen.textContent = e.target.textContent;
				milestone.ariaExpanded = !(links.hidden = !links.hidden);
			};
			owner.onclick = () => { popup.hidden = false; query.focus(); };
			query.onkeyup = () => found.innerHTML = '<li>' + query.value;
			found.onclick = (e) => { owner.textContent = e.target.textContent; popup.hidden = true; };
		</script>`)
	a.choose("#owner", "tester").Lacks(remarks)
	a.choose("#milestone", "Spring").Lacks(remarks)
	a.choose("#labels", "urgent").Has("Not confirmed", "may undo it")
	a.Expect("[owner.textContent, chosen.textContent, saved]", list{"tester", "Spring", "urgent"})
	a.Fail("select_option", args{"target": "#milestone", "values": list{"Winter"}}, `Choose from "Spring", "Autumn"`)

	a.Eval(`void (ticks.ariaMultiSelectable = ticks.lastChild.ariaSelected = true)`)
	a.choose("#labels", "urgent").Lacks(remarks)
	a.Expect("ticks.lastChild.className", "on")
}

func TestChoicesThatLeaveNoState(t *testing.T) {
	a := start(t)
	a.open(`<select id=add onchange="note(this.value); this.selectedOptions[0].remove()"><option>Add<option>Salt</select>
		<select id=menu onchange="this.after('Archived'); this.value = ''"><option value="">Actions<option>Archive</select>
		<input id=scan oninput="fetch('/status/200', { method: 'POST', body: this.value }); this.value = ''">
		<div id=mute role=checkbox onclick="this.className = 'on'">Mute</div>`)
	a.choose("#add", "Salt").Has("Not confirmed")
	a.choose("#menu", "Archive").Has("Not confirmed", "Archived")
	a.fill("#scan", "4006381333931").Has("Not confirmed", "sent a request")
	a.Do("fill_form", form("#mute", "true")).Has("Not confirmed")
	a.logged("Salt", "mute")
}

func TestAListThatSortsWithoutADrop(t *testing.T) {
	a := start(t)
	a.open(`<ul id=items ondragstart="held = event.target" ondragenter="if (event.target !== held) event.target.after(held)" style="line-height:40px">
		<li draggable=true id=a>A<li draggable=true>B<li draggable=true id=c>C</ul>`)
	a.drag("#a", "#c").Has("Not confirmed")
	a.Expect("items.textContent.trim()", "BCA")
}

func TestAWriteThatANavigationCutsOff(t *testing.T) {
	a := start(t)
	a.Page("/next", `<h1>Next</h1>`)
	const page = `<input id=field onchange="fetch('/hang?write', { method: 'POST', body: this.value })"><a href=/next>Next</a>
		<script>setInterval(function once() {
			if (window.sent) return;
			window.sent = true;
			fetch('/hang?read'); navigator.sendBeacon('/hang?beacon'); fetch('/hang?kept', { method: 'POST', keepalive: true });
		})</script>`
	a.open(page)
	a.fill("#field", "x")
	a.Click("a").In("Events").Has("cut off: POST", "/hang?write").Lacks("?read", "?beacon", "?kept")
	a.Do("network_requests", args{"all": true}).Has("/hang?write").Lacks("[pending]")
}

func TestAWriteThatNavigateCutsOff(t *testing.T) {
	a := impatient(t)
	next := a.Page("/next", `<h1>Next</h1>`)
	a.open(`<button onclick="const r = new XMLHttpRequest(); r.open('PUT', '/hang'); r.send()">Save</button>`)
	a.Click("button")
	a.goTo(next).In("Events").Has("cut off: PUT")
}

func TestATransparentInputDoesNotCoverItsButton(t *testing.T) {
	a := start(t)
	a.open(`<div style="position:relative"><button>Import</button><input type=file id=file style="position:absolute;inset:0;opacity:0"></div>`)
	a.Click("button").Lacks(remarks).Has("Modal state")
}

func TestACoverThatWaitsForAnAnswerIsNotWaitedOut(t *testing.T) {
	a := start(t, "--timeout-action", "600000")
	buy := a.open(`<button id=buy>Buy</button><div id=cover hidden style="position:fixed;inset:0"><button>Agree</button><button>Decline</button></div>`).Ref(`"Buy"`)
	a.Eval("cover.hidden = false")
	a.Fail("click", args{"target": buy}, "covered by", `"Agree"`)
	a.Eval("void (cover.ariaBusy = true, setTimeout(() => cover.hidden = true, 2000))")
	a.Click(buy)
	a.logged("buy")
}

func TestDoubleClickInAListThatIsHalfOnScreen(t *testing.T) {
	a := start(t)
	a.open(`<div style="height:calc(100vh - 60px)"></div><select multiple size=10 ondblclick="note(this.value)"><option id=a>A<option>B</select>`)
	a.Do("click", args{"target": "#a", "doubleClick": true}).Lacks(remarks)
	a.logged("a", "a", "A")
}
