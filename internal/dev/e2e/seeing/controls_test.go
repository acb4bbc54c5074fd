package seeing

import (
	"net/http"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestClickables(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(recorder + `<style>.hand { cursor: pointer } .icon { display: inline-block; width: 16px; height: 16px }</style>
			<p>Before <span id=span>Listens</span> after <span id=down>Pointer down</span> <span id=delegated class=hand>Dele<b>gated</b></span></p>
			<div id=block>Block</div>
			<div id=contents class=hand style="display: contents"><span>Contents</span></div>
			<svg id=svg width=20 height=20 class=icon-trash><rect width=20 height=20 /></svg>
			<svg width=20 height=20><circle id=dot class=hand data-testid=dot cx=10 cy=10 r=8 /></svg>
			<i id=empty class="icon hand fa fa-close"></i>
			<img id=image class=hand alt="" src=/cog.png width=16 height=16>
			<span id=ligature class="material-icons hand">delete</span>
			<ul id=list><li id=item class=hand>Item</ul>
			<div id=card class=hand><h3>Card</h3><button id=buy>Buy</button></div>
			<div id=handle class="icon resize-handle" style="cursor: col-resize"></div>
			<div id=grip class=resize-grip style="width: 6px; height: 30px"></div>
			<div>Plain</div>
			<script>
			for (const el of [span, block, svg, list, handle, grip]) el.addEventListener('click', () => {})
			down.addEventListener('pointerdown', () => {})
			</script>` + tail)
		bare(r).Has("- text: Before\n", "- generic: Plain\n", "- list:\n").Lacks("resize")
		clickAll(a, r, `hint="trash"`, `hint="dot"`, `hint="close"`, `hint="cog"`, `hint="delete"`, "listitem [clickable]", `button "Buy"`)
		a.Expect("hits.splice(0)", []string{"svg", "dot", "empty", "image", "ligature", "item", "buy"})
		for _, text := range []string{"Listens", "Pointer down", "Delegated", "Block", "Contents"} {
			bare(r).Has("- generic [clickable]: " + text + "\n")
			a.Click(r.Ref(text))
		}
		a.Expect("hits", []string{"span", "down", "delegated", "block", "contents"})
		bare(r).Has("- generic [clickable]:\n    - heading \"Card\"")
	})
}

func TestStyledToggles(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<style>label { display: block; min-height: 20px }</style>
			<label><input type=checkbox hidden><span>Hidden</span></label>
			<input id=c type=checkbox checked style="position: absolute; clip: rect(0,0,0,0); width: 1px; height: 1px"><label for=c>Clipped</label>
			<label><input type=radio style="opacity: 0; width: 0; height: 0">Zero</label>
			<label><input type=checkbox style="visibility: hidden">Unseen</label>
			<label><input type=checkbox style="position: absolute; left: -9999px">Far away</label>
			<input type=checkbox hidden id=dark><label for=dark></label>
			<label style="display: inline"><input type=radio hidden>Inline</label>
			<label><input type=checkbox role=switch aria-checked=true style="opacity: 0">Kit</label>` + tail)
		r.Has(`checkbox "Clipped" [checked]`, `switch "Kit" [checked]`).Lacks("text: ", "[invisible]")
		for _, line := range []string{`checkbox "Hidden"`, `radio "Zero"`, `checkbox "Unseen"`, `checkbox "Far away"`, `radio "Inline"`} {
			a.Click(r.Ref(line)).Has(line + " [checked]")
		}
		clickAll(a, r, `checkbox "Clipped"`, `checkbox [hint="dark"]`)
		a.Expect("[...document.querySelectorAll('input')].map((i) => +i.checked).join('')", "10111110")
	})
}

func TestEditors(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<div id=body contenteditable aria-label=Body><p>One</p><p>Two</p></div>
			<div contenteditable=plaintext-only data-placeholder="Write here"></div>
			<div contenteditable aria-label=Rich><h2>Title</h2><p>See <a href=/x>this</a></div>
			<p>Call me <span contenteditable>Ada</span></p><div contenteditable=false>Fixed</div>` + tail)
		bare(r).Has(`- textbox "Body": "One\nTwo"`, "- textbox:\n    - /placeholder: Write here",
			"- textbox \"Rich\":\n    - heading \"Title\"", `link "this"`, "- textbox: Ada", "- generic: Fixed")
		a.Do("type", args{"target": r.Ref(`"Body"`), "text": "Three"})
		a.Expect("body.textContent", "Three")

		a.Open(inbox + `<iframe srcdoc="<body contenteditable aria-label=Mail><p>Hi"></iframe><iframe srcdoc="Draft<script>document.designMode = 'on'</script>"></iframe>`)
		a.Expect("loaded", true)
		bare(a.Snapshot()).Has(`- textbox "Mail": Hi`, "- textbox: Draft")
		bare(a.Open(`<body contenteditable>Whole page`)).Has("```yaml\n- textbox", ": Whole page\n```")
	})
}

func TestHints(t *testing.T) {
	t.Parallel()
	a := start(t)
	r := a.Open(`<button title=Close><svg width=9 height=9></svg></button>
		<button data-testid=save-draft></button>
		<button><i class="fa fa-solid fa-trash"></i></button>
		<button><img src="/icons/edit.svg?v=2"></button>
		<button><svg width=9 height=9><use href=#home /></svg></button>
		<button aria-label="" class=menu-toggle></button>
		<button><span aria-hidden=true>archive</span></button>
		<button class=btn-close data-action=dismiss>×</button>
		<button class=acme-ui-button><i class="fa fa-minus"></i></button>
		<button class=acme-ui-button id=zoom-in></button> <button class=close-button id=x12></button>
		<button><i class="fa fa-plus"></i> Add</button>
		<input name=q> <img src=/photos/cat.jpg width=30 height=30> <img alt="" src=/line.gif>`)
	same(t, refPattern.ReplaceAllString(tree(t, r), ""), `
- generic:
  - button "Close"
  - button [hint="save-draft"]
  - button [hint="trash"]
  - button [hint="edit"]
  - button [hint="home"]
  - button [hint="menu-toggle"]
  - button [hint="archive"]
  - button "×" [hint="dismiss"]
  - button [hint="minus"]
  - button [hint="zoom-in"]
  - button [hint="close"]
  - button "Add"
  - textbox [hint="q"]
  - img [hint="cat.jpg"]`)
}

func TestStates(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<input aria-label=A readonly><div role=textbox aria-label=B aria-readonly=true aria-required=true></div>
			<select aria-label=C required aria-invalid=true></select><input aria-label=D type=email value=nope>
			<table><tr><th aria-sort=descending>E<th aria-sort=none>F<tr><td>1<td>2</table>
			<a href=/ aria-current=page>G</a> <span aria-current=step>H</span> <a href=/ aria-current=false>I</a>
			<div aria-busy=true>J</div><div role=checkbox aria-checked=mixed>K</div><fieldset disabled><button>L</button></fieldset>` + tail)
		bare(r).Has(`"A" [readonly]`, `"B" [readonly] [required]`, `"C" [required] [invalid]`, `"D" [invalid]`, `"E" [sorted=descending]`, "\"F\"\n",
			`"G" [current=page]`, `[current=step]: H`, `"I":`, `[busy]: J`, `"K" [checked=mixed]`, `"L" [disabled]`)
	})
}

func TestScrollBoxes(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<style>.box { height: 60px; overflow: auto } [role=row] { position: absolute; height: 20px }</style>
			<div id=grid class=box role=grid aria-rowcount=500 aria-label=People><div id=rows style="height: 10000px; position: relative"></div></div>
			<div class=box><ul aria-label=Feed style="height: 900px"><li aria-setsize=300>Post</ul></div>
			<div class=box role=group aria-label=Wide><div style="width: 5000px">Far</div></div>
			<div class=box role=group aria-label=Fits><p>Short</div>
			<script>(grid.onscroll = () => rows.innerHTML = Array.from({length: 20}, (_, i) => i + (grid.scrollTop / 20 | 0))
				.map((i) => '<div role=row style="top: ' + i * 20 + 'px"><div role=gridcell>Person ' + i + '</div></div>').join(''))()</script>` + tail)
		bare(r).Has(`grid "People" [rows=500] [scrollable]`, "Person 19", "- generic [scrollable]:\n    - list \"Feed\" [rows=300]",
			`"Wide" [scrollable]`, `"Fits":`).Lacks("Person 20")
		a.Eval("new Promise((done) => { grid.addEventListener('scroll', () => done(1)); grid.scrollTop = 8000 })")
		a.Snapshot().Has("Person 400").Lacks("Person 19")
	})
}

func TestRecycledRowIsRefused(t *testing.T) {
	t.Parallel()
	a := start(t)
	// The row changes between two calls, so that no reply shows it.
	release, changed := make(chan struct{}), make(chan struct{})
	a.HandleFunc("/release", func(_ http.ResponseWriter, r *http.Request) {
		select {
		case <-release:
		case <-r.Context().Done():
		}
	})
	a.HandleFunc("/changed", func(http.ResponseWriter, *http.Request) { close(changed) })
	r := a.Open(recorder + `<table><tr><td><input type=checkbox aria-label="Select row"><td id=who>Ada<td><button id=remove>Remove</button></table>
		<script>new EventSource('/release').onerror = () => { who.textContent = 'Grace'; fetch('/changed') }</script>`)
	close(release)
	<-changed
	a.Fail("click", args{"target": r.Ref(`button "Remove"`)}, "Ada", "Grace")
	a.Expect("hits", []string{})
}
