package acting

import "testing"

func TestClickLandsOnOddShapes(t *testing.T) {
	a := start(t)
	a.open(`<p style="width:300px;font:16px/40px monospace">some words that fill a line <a id=wrapped href=#>it wraps</a> and more</p>
		<div id=card style="cursor:pointer;width:200px;padding:20px;text-align:center"><button id=inner>Delete</button></div>
		<a id=floated href=#><span style="float:left">floated</span></a><br>
		<button id=icon><span style="pointer-events:none">icon</span></button>
		<div id=huge onclick="" style="height:5000px;width:3000px">huge</div>`)
	a.Expect("wrapped.getClientRects().length", 2)
	for _, id := range (list{"wrapped", "card", "floated", "huge"}) {
		a.Click("#" + id).Lacks(remarks)
		a.logged(id)
	}
	a.Click("#icon span").Lacks(remarks)
	a.logged("icon")
}

func TestClickScrollsClear(t *testing.T) {
	a := start(t)
	a.open(`<style>html { scroll-behavior: smooth } .box { overflow: auto; height: 150px; width: 300px }</style>
		<header id=header style="position:sticky;top:0;height:450px;background:red;z-index:1"></header>
		<div style="height:1000px"></div><button id=under>Under</button><div style="height:1000px"></div>
		<div class=box><div style="height:900px"></div>
			<div class=box style="height:100px;width:250px"><div style="padding:700px;width:100px"><button id=deep>Deep</button></div></div></div>
		<div style="height:1000px"></div>`)
	a.Eval("scrollTo({top: under.offsetTop - 20, behavior: 'instant'})")
	a.Click("#under")
	a.Click("#deep")
	a.logged("under", "deep")
}

func TestCoverIsNamed(t *testing.T) {
	a := impatient(t)
	page := a.open(`<button id=buy>Buy</button><input id=who aria-label=Who>
		<div id=banner role=region aria-label=Cookies style="position:fixed;inset:0;background:#0008"><p style="margin-top:200px"><button id=agree>Agree</button></div>`)
	a.Fail("click", args{"target": page.Ref(`button "Buy"`)}, "covered by", `"Cookies"`, page.Ref(`"Cookies"`), page.Ref(`button "Agree"`))
	a.Fail("type", args{"target": "#who", "text": "Ada"}, "covered by")
	a.logged()
	a.Expect("who.value", "")

	a.open(`<button id=buy>Buy</button><dialog id=terms aria-label=Terms><button>Close</button></dialog><script>terms.showModal()</script>`)
	a.Fail("click", args{"target": "#buy"}, "covered by", `dialog "Terms"`)
	a.logged()
}

func TestClickWaitsUntilReady(t *testing.T) {
	a := start(t, "--timeout-action", "20000")
	a.open(`<button id=off disabled>Off</button><div id=slot></div>
		<button id=slide style="position:relative" onclick="note('at ' + getComputedStyle(this).left)">Slide</button>`)
	a.Eval("void setTimeout(() => off.disabled = false, 1300)")
	a.Click("#off")
	a.Eval("void setTimeout(() => slot.innerHTML = '<button id=late>Late</button>', 1300)")
	a.Click("#late")
	a.Eval("void slide.animate({left: ['0px', '300px']}, {duration: 1500, fill: 'forwards'})")
	a.Click("#slide")
	a.logged("off", "late", "at 300px", "slide")
}

func TestTimeoutGivesOneReason(t *testing.T) {
	a := impatient(t)
	a.open(`<fieldset disabled><button id=off>Off</button></fieldset><div id=aria role=button aria-disabled=true>Aria</div>
		<button id=gone hidden>Gone</button>
		<style>@keyframes run { to { translate: 600px } }</style><button id=run style="animation:run 9s linear infinite">Run</button>`)
	for target, reason := range map[string]string{
		"#off": "still disabled", "#aria": "still disabled", "#gone": "not visible", "#run": "still moving", "#absent": "Nothing matches",
	} {
		a.Fail("click", args{"target": target}, reason)
	}
	a.logged()
}

func TestGuardSwallowsAPressThatWouldMiss(t *testing.T) {
	a := impatient(t)
	const cover = `<div id=cover hidden onpointerdown="note('pressed the cover')" style="position:fixed;inset:0">Offer</div>`
	a.open(`<button id=buy onpointerover="cover.hidden = false">Buy</button>` + cover)
	a.Fail("click", args{"target": "#buy"}, "covered by", "Offer")
	a.logged()

	a.open(`<p style="height:99px"></p><button id=buy onpointerover="this.disabled = true">Buy</button>`)
	a.Fail("click", args{"target": "#buy"}, "disabled")
	a.logged()

	a.open(`<p style="height:200px"></p><button id=shy style="position:relative" onpointerover="this.style.left = this.style.left ? '' : '300px'">Shy</button>`)
	a.Fail("click", args{"target": "#shy"}, "mov")
	a.logged()

	a.Page("/framed", recorder+`<button id=buy>Buy</button>`)
	a.open(`<p style="height:300px"></p><iframe src=/framed></iframe>` + cover +
		`<script>onload = () => frames[0].onpointerover = () => cover.hidden = false</script>`)
	a.Fail("click", args{"target": "iframe >> internal:control=enter-frame >> #buy"}, "covered by", "Offer")
	a.logged()
}

func TestClickFollowsATargetThatMovesOnce(t *testing.T) {
	a := start(t)
	a.open(`<div id=advert></div><button id=buy onpointerover="advert.style.height = '200px'">Buy</button>`)
	a.Click("#buy").Lacks(remarks)
	a.logged("buy")
}

func TestClickSaysWhatDidNotArrive(t *testing.T) {
	a := start(t)
	a.open(`<button id=flee style="position:relative" onmousedown="this.style.left = '300px'">Flee</button>
		<p><button id=menu aria-expanded=false onpointerdown="this.ariaExpanded = true; this.style.pointerEvents = 'none'">Menu</button>
		<div><button id=first style="display:block" onclick="this.remove()">Delete first</button><button id=second style="display:block">Delete second</button></div>
		<div id=grid onclick="this.innerHTML = this.innerHTML" onmousedown="note('press ' + event.detail)"><p>Cell</p></div>
		<input type=checkbox id=locked onclick="return false">`)
	a.Click("#flee").Has("no click event")
	a.Click("#menu").Lacks(remarks)
	a.Eval("log = []")
	a.Do("click", args{"target": "#first", "doubleClick": true}).Has("Only the first click landed")
	a.logged("first")
	a.Do("click", args{"target": "#grid p", "doubleClick": true}).Lacks(remarks)
	a.logged("press 1", "grid", "press 2", "grid")
	a.Click("#locked").Has("still unchecked")
}

func TestRefFollowsItsOnlyTwin(t *testing.T) {
	a := start(t)
	page := a.open(`<div id=one><button id=save>Save</button></div><div id=two><button id=send>Send</button></div>`)
	a.Eval(`void (one.innerHTML = one.innerHTML, two.innerHTML += two.innerHTML)`)
	a.Click(page.Ref(`button "Save"`))
	a.Fail("click", args{"target": page.Ref(`button "Send"`)}, "stale")
	a.logged("save")
}

func TestRowReusedByOurOwnScrollIsRefused(t *testing.T) {
	a := start(t)
	row := a.open(`<div style="height:3000px"></div><button id=far>Open Chen</button>
		<script>onscroll = () => far.textContent = 'Open Dara'</script>`).Ref("Open Chen")
	a.Fail("click", args{"target": row}, "Open Chen", "Open Dara", "nothing was done")
	a.logged()
	a.Click(row)
	a.logged("far")
}

func TestReusedRowIsRefused(t *testing.T) {
	a := start(t, "--snapshot-mode", "none")
	a.open(`<button id=row>Delete Ada</button>
		<ul><li><span id=who>Invoice 1</span> <button id=pay>Pay</button></li><li>Invoice 2 <button>Pay</button></li></ul>`)
	page := a.Snapshot()
	a.Eval(`void (row.textContent = 'Delete Bruno', who.textContent = 'Invoice 9')`)
	a.Fail("click", args{"target": page.Ref("Delete Ada")}, "Delete Ada", "Delete Bruno")
	a.Fail("click", args{"target": page.Ref(`button "Pay"`)}, "Invoice 9")
	a.logged()
}

func TestHiddenCheckboxes(t *testing.T) {
	a := start(t)
	page := a.open(`<label><input type=checkbox id=c1 hidden>Undisplayed</label>
		<p><input type=checkbox id=c2 style="position:absolute;clip:rect(0 0 0 0)"><label for=c2>Clipped</label>
		<p><label><input type=checkbox id=c3 style="position:absolute;left:-9999px">I accept <a href=#terms id=terms>the very long terms of service</a></label>
		<p><label style="position:relative"><input type=radio id=c4><span style="position:absolute;inset:0;background:red"></span>Painted</label>
		<div style="width:40px;height:20px;background:blue" onclick="event.preventDefault(); c5.ariaChecked = c5.ariaChecked !== 'true'">
			<input type=checkbox role=switch id=c5 aria-label=Cancelled aria-checked=false style="width:0;height:0;opacity:0"></div>`)
	for _, name := range (list{`checkbox "Undisplayed`, `checkbox "Clipped`, `checkbox "I accept`, `radio "Painted`, `switch "Cancelled`}) {
		a.Click(page.Ref(name)).Lacks(remarks)
	}
	const state = "[c1.checked, c2.checked, c3.checked, c4.checked, c5.ariaChecked === 'true', location.hash !== '']"
	a.Expect(state, []bool{true, true, true, true, true, false})
	a.Do("fill_form", form("#c1", "false", "#c2", "true", "#c3", "false", "#c5", "false"))
	a.Expect(state, []bool{false, true, false, true, false, false})
}

func TestClickOptions(t *testing.T) {
	a := start(t)
	a.open(`<p id=t>Target</p><script>
		for (const type of ['dblclick', 'contextmenu', 'auxclick']) t.addEventListener(type, (e) => { e.preventDefault(); if (type !== 'auxclick' || e.button === 1) note(type); });
		t.onclick = (e) => e.shiftKey && note('shift');
		t.addEventListener('mouseenter', (e) => note('enter ' + e.isTrusted), { once: true });
	</script>`)
	a.Do("hover", args{"target": "#t"})
	a.logged("enter true")
	a.Do("click", args{"target": "#t", "modifiers": list{"Shift"}})
	a.Do("click", args{"target": "#t", "doubleClick": true})
	a.Do("click", args{"target": "#t", "button": "right"})
	a.Do("click", args{"target": "#t", "button": "middle"})
	a.logged("shift", "t", "t", "t", "dblclick", "contextmenu", "auxclick")
}

func TestTargetsWithoutABoxOfTheirOwn(t *testing.T) {
	a := start(t)
	page := a.open(`<svg width=200 height=100><line id=edge x1=10 x2=190 y1=50 y2=50 stroke=black stroke-width=12 /></svg>
		<div style="height: 2000px"></div>
		<img usemap=#m width=200 height=100 src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
		<map name=m><area id=west shape=rect coords=0,0,60,100 href=#w alt=West><area id=east shape=circle coords=160,50,20 href=#e alt=East></map>`)
	a.Click("#edge")
	a.Click(page.Ref(`link "East"`))
	a.Click(page.Ref(`link "West"`))
	a.logged("edge", "east", "west")
}

func TestACollapsedTargetIsNotCalledCovered(t *testing.T) {
	a := impatient(t)
	a.open(`<div style="max-height: 0; overflow: hidden"><button>Inside</button></div><div>Next panel</div>`)
	a.Fail("click", args{"target": "button"}, "not visible")
}

func TestWhatTheScrollLoadsIsWaitedFor(t *testing.T) {
	a := start(t)
	a.open(`<div style="height: 3000px"></div><p id=end>End</p><script>new IntersectionObserver(async ([seen]) => {
		if (seen.isIntersecting) { await fetch('/status/200?delay=300'); document.body.append('More rows'); }
	}).observe(end)</script>`)
	a.Do("hover", args{"target": "#end"}).Has("More rows")
}
