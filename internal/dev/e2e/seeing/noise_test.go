package seeing

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestIconsThatShowAState(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		const shape = `width=16 height=16><path d="M2 8l4 4 8-8" /></svg>`
		r := a.Open(`<style>a { display: block } .hide:not(.on) svg { visibility: hidden } .fade:not(.on) b { opacity: 0 } .drop:not(.on) i { display: none }</style>
			<div><a class=hide href=#><svg class="svg octicon-check" aria-hidden=true ` + shape + ` urgent</a></div>
			<ul><li><a class=fade href=#><b><svg ` + shape + `</b> nameless</a><li><a class="fade on" href=#><b><svg ` + shape + `</b> already</a></ul>
			<div><a class=drop href=#><i class="fa fa-star"></i> starred</a><a href=#><i class="fa fa-home"></i> decorated</a></div>
			<div><a id=grow href=#>inserted</a></div>
			<script>onclick = (e) => {
				e.preventDefault()
				if (e.target === grow) grow.insertAdjacentHTML('beforeend', '<svg class="lucide lucide-check" ` + shape + `')
				else e.target.closest('a').classList.toggle('on')
			}</script>` + tail)
		bare(r).Has(`link "already" [looks="icon"]`, "link \"decorated\"\n", "link \"urgent\"\n").Lacks("/url")
		for name, looks := range map[string]string{"urgent": "check icon", "nameless": "icon", "starred": "star icon", "inserted": "check icon"} {
			a.Click(r.Ref(name)).Has(`link "` + name + `" [looks="` + looks + `"]`)
		}
		a.Click(r.Ref("urgent")).Has(`link "urgent"`).Lacks("looks")
	})
}

func TestEmptyPlacesToDropOn(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'x')">Card</div>
			<svg id=board width=500 height=200></svg><svg width=16 height=16></svg>
			<div id=box style="height: 90px; overflow: auto"><svg width=900 height=900><g><line x2=900 y2=900 stroke=gray /></g></svg></div>
			<div id=done style="height: 60px; border: 1px solid"></div><div id=spacer style="height: 60px"></div>
			<script>drops = []; ondragover = (e) => e.preventDefault(); ondrop = (e) => { e.preventDefault(); drops.push(e.target.id) }</script>` + tail)
		bare(r).Has("- generic [scrollable]:\n    - ").Lacks("spacer")
		for _, place := range []string{`[hint="board"]`, `[hint="done"]`} {
			a.Do("drag", args{"startTarget": r.Ref("Card"), "endTarget": r.Ref(place)})
		}
		a.Expect("drops", []string{"board", "done"})
	})
}

func TestWordsThatLayoutParts(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		page := bare(a.Open(`<style>.tag, mark, code { padding: 2px 6px }</style>
			<p><span class=tag>bug</span><span class=tag>urgent</span>
			<p><span style="margin-right: 1em">Status</span><!-- --><span><b>open</b></span>
			<p style="display: flex; gap: 4px">Page: <strong>5ms</strong> Template: <strong>1ms</strong>
			<p><b>Un</b>changed <mark>high</mark>light (<code>x</code>)` + tail))
		page.Has(": bug urgent\n", ": Status open\n", "Page: 5ms Template: 1ms", ": Unchanged highlight (x)\n")
		a.Do("read", nil).Has("bug urgent", "Status **open**", "highlight")
	})
}

func TestLinesThatEarnNothing(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open(`<div role=presentation aria-hidden=true style="width: 10px; height: 60px" onpointerdown=""><div style="height: 20px" onpointerdown=""></div></div>
		<tool-button aria-label="New folder" onclick=""><template shadowrootmode=open><button aria-label="New folder">+</button></template></tool-button>
		<div aria-label=Up aria-disabled=true onclick=""><button aria-label=Up disabled></button></div>
		<div role=columnheader onclick=""><div onclick="">Created</div></div>
		<button><img width=9 height=9 src="/avatars/f40aca99b2ca1491dbf6ec55597c4397"></button>
		<a href=#>Menu</a> <a href="javascript:void 0">Script</a>
		<button onclick="place.textContent = 'Ln 2'; setTimeout(() => place.textContent = 'Ln 3', 50)">Down</button>
		<div id=place role=status aria-live=off>Ln 1</div>`)
	same(t, refPattern.ReplaceAllString(tree(t, r), ""), `
- generic:
  - button "New folder": "+"
  - button "Up" [disabled]
  - columnheader "Created" [clickable]
  - button
  - link "Menu"
  - link "Script"
  - button "Down"
  - status: Ln 1`)
	a.Click(r.Ref("Down")).Lacks("Came and went")
}

func TestLongSelectIsFolded(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open(`<select id=depot aria-label=Depot>` + repeat(270, "<option>Depot %d.") + `</select><script>depot.selectedIndex = 100</script>`)
	r.Has(`"Depot 3."`, `option "Depot 100." [selected]`, "96 options", "169 options").Lacks("Depot 50.")
	tree(t, r)
	a.Do("find", args{"text": "Depot 250."}).Has(`option "Depot 250."`)
	a.Do("snapshot", args{"target": r.Ref("combobox")}).Has("Depot 50.", "Depot 269.")
	a.Do("select_option", args{"target": r.Ref("combobox"), "values": []string{"Depot 200."}}).Has(`option "Depot 200." [selected]`)
	a.Expect("depot.value", "Depot 200.")
}

func TestRunsOfShapesAreFolded(t *testing.T) {
	t.Parallel()
	a := start(t)
	const style = `<style>i { display: inline-block; width: 9px; height: 9px; cursor: pointer }</style>`
	days := repeat(370, `<i id=d%[1]d aria-label="Day %[1]d."></i>`)
	var tools strings.Builder
	for _, letter := range "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMN" {
		tools.WriteString(`<button aria-label="Tool ` + string(letter) + `"></button>`)
	}
	for _, year := range []string{days, strings.Repeat("<div>"+strings.Repeat("<i></i>", 7)+"</div>", 53)} {
		r := a.Open(style+"<section aria-label=Year>"+year+"</section>"+tools.String()).Has("- folded", `"Tool N"`)
		if lines := strings.Count(r.Text, "[clickable]"); lines == 0 || lines > 7 {
			t.Errorf("%d days are shown:\n%s", lines, r.Text)
		}
		if lines := strings.Count(a.Do("snapshot", args{"target": r.Ref("Year")}).Text, "[clickable]"); lines < 370 {
			t.Errorf("its own snapshot has %d days", lines)
		}
	}
	r := a.Open(recorder + style + "<button onclick=year.hidden=false>Show</button><section id=year hidden>" + days + "</section>")
	a.Click(r.Ref("Show")).Has("Day 0.", "- folded").Lacks("Day 200.")
	a.Click(a.Do("find", args{"text": "Day 200."}).Ref("Day 200."))
	a.Expect("hits", []string{"d200"})
}

func TestFoldingKeepsThePaginator(t *testing.T) {
	t.Parallel()
	a := start(t)
	const row, pages = `<tr><td><input type=checkbox><td><a href="/product/%[1]d/change/">Part %[1]d</a><td>Supplier %[1]d<td>%[1]d.00`, `1 <a href="?p=2">Next</a> of many`
	for _, html := range []string{
		"<table>" + repeat(200, row) + "</table><p>" + pages,
		"<div style='float: left'><table>" + repeat(200, row) + "</table><p>" + pages + "</div><div style='float: left'>Filters</div>",
		"<div><table>" + repeat(2000, row) + "</table></div><p>" + pages,
		"<table>" + repeat(200, row) + "<tfoot><tr><td colspan=4>" + pages + "</table>",
	} {
		for _, r := range []browsertest.Reply{a.Open("<h1>Products</h1>" + html), a.Snapshot()} {
			within(t, r.Has(`"Part 0"`, "- folded", `link "Next"`, "of many"), budget)
		}
	}
}

func TestDiffHasOnlyTheAncestorsThatPlaceIt(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open(`<main><section aria-label=Notebook><div role=feed aria-label=Cells><article aria-label=Cell><div role=toolbar><div role=group aria-label=Actions>
		<button aria-pressed=false onclick="this.ariaPressed = true">Pin</button></div></div></article></div></section></main>`)
	same(t, refPattern.ReplaceAllString(fenced(t, a.Click(r.Ref("Pin")), "Snapshot", "diff"), ""), `
  - article "Cell":
    - group "Actions":
~     - button "Pin" [pressed] [active]`)
}

func TestKitsRepeatNothing(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open(`<a href=# aria-label="Edit “Menu”">Edit</a> | <button aria-label=Save style="text-transform: uppercase">Save</button>
		<button aria-label=Unmute>Mute</button>
		<label aria-hidden=true><p>Customer</p></label><div><input aria-label=Customer></div>
		<div><input type=checkbox aria-label="Gift wrap"><p>Gift wrap</p></div>
		<form onclick=""><button>Go</button></form>
		<div role=grid><div role=row><div role=columnheader><div role=columnheader>Name</div></div></div></div>
		<img src=/f40aca99b2ca1491dbf6ec55597c4397 width=20 height=20><button class="css-6xix1i menu"></button>`)
	same(t, refPattern.ReplaceAllString(tree(t, r), ""), `
- generic:
  - link "Edit “Menu”"
  - button "Save"
  - button "Unmute": Mute
  - textbox "Customer"
  - checkbox "Gift wrap"
  - form:
    - button "Go"
  - grid:
    - row:
      - columnheader "Name"
  - button [hint="menu"]`)
}

func TestAMessageOnItsWayOutIsNoNews(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Open(`<div id=note role=alert>Saved</div><button onclick="note.className = 'leaving'; setTimeout(() => note.remove(), 30)">Close</button>`)
	a.Click("button").Lacks("Came and went")
}

func TestAMenuThatOpensLeavesItsNeighbourUsable(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open(recorder + `<form><div><div role=combobox id=labels onclick="menu.hidden = false">Labels<div id=menu hidden><a href=#>bug</a></div></div>
		<div>No label</div><div role=combobox id=milestone>Milestone</div></div></form>`)
	clickAll(a, r, "Labels", "Milestone")
	a.Expect("hits", []string{"labels", "milestone"})
}

func TestASliderWithPartsShowsItsValue(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open(`<div role=slider aria-label=Volume aria-valuenow=10 onclick="this.ariaValueNow = 25"><div style="cursor: pointer; height: 30px"></div></div>`)
	a.Click(r.Has(`"10"`).Ref("Volume")).Has(`"25"`)
}

func TestADiffRepeatsNothingAboutThePage(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Open(`<title>Tasks</title><p>` + strings.Repeat("Some text. ", 50) + `</p><div id=box role=dialog aria-modal=true hidden>
		<button id=count onclick="this.append('!')">Count</button> <button id=rename onclick="document.title = 'Done'">Rename</button></div>
		<button id=show onclick="box.hidden = false">Open</button>`).Has("Page URL")
	a.Click("#show").Has("is modal").Lacks("### Page")
	a.Click("#count").Has("Count!").Lacks("is modal", "### Page")
	a.Click("#rename").Has("Page URL", "Page Title: Done")
	a.Snapshot().Has("Page URL", "is modal")
}
