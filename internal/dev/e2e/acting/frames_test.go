package acting

import "testing"

// controls has one target for each kind of input, below the fold.
const controls = `<div style="height:600px"></div>
	<button id=go>Go</button> <input aria-label=Name oninput="note(this.value)" size=5>
	<select aria-label=Size onchange="note(this.value)"><option>S<option>L</select>
	<p><span role=button draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'cargo')">Crate</span>
	<span role=button ondragover="event.preventDefault()" ondrop="event.preventDefault(); note(event.dataTransfer.getData('text/plain'))" style="margin-left:60px">Dock</span>
	<div style="height:600px"></div>`

func useControls(a agent, page reply) {
	a.T.Helper()
	a.fill(page.Ref(`textbox "Name"`), "Zoë").Lacks(remarks)
	a.logged("Zoë")
	a.keys(page.Ref(`textbox "Name"`), "!").Lacks(remarks)
	a.logged("Zoë!")
	a.choose(page.Ref(`combobox "Size"`), "L")
	a.logged("L")
	a.drag(page.Ref("Crate"), page.Ref("Dock"))
	a.logged("cargo")
	a.Do("drop", args{"target": page.Ref("Dock"), "data": map[string]string{"text/plain": "parcel"}})
	a.logged("parcel")
	a.Click(page.Ref(`button "Go"`)).Lacks(remarks)
	a.Expect("log.length < 2", true)
}

func TestActingInFrames(t *testing.T) {
	const gap = `<div style="height:1500px"></div>`
	for name, html := range map[string]string{
		"same site":   gap + `<iframe src=/inner style="border:20px solid;padding:15px"></iframe>`,
		"cross-site":  gap + `<iframe src={{cross}}/inner></iframe>` + gap,
		"nested":      gap + `<iframe src={{cross}}/middle width=500 height=300></iframe>`,
		"transformed": `<div style="transform:rotate(25deg) scale(.7);margin:150px;width:400px"><iframe src={{cross}}/inner style="scale:1.3"></iframe></div>`,
		"zoomed":      `<div style="zoom:1.5"><iframe src=/inner></iframe></div>`,
		"perspective": `<div style="perspective:400px;margin:100px;width:300px"><iframe src=/inner style="transform:rotateY(40deg)"></iframe></div>`,
	} {
		t.Run(name, func(t *testing.T) {
			a := start(t)
			a.Page("/inner", recorder+controls)
			a.Page("/middle", gap+`<iframe src={{url}}/inner style="margin-left:70px"></iframe>`)
			a.open(html)
			useControls(a, a.Snapshot())
			a.logged("go")
		})
	}
}

func TestActingInAClosedShadowRoot(t *testing.T) {
	a := start(t)
	useControls(a, a.open(`<div><template shadowrootmode=closed><div onclick="event.stopPropagation(); note(event.target.id)">`+controls+`</div></template></div>`))
	a.logged("go")
}

func TestActingOnABackgroundTab(t *testing.T) {
	a := start(t)
	a.Page("/other", "Other")
	page := a.open(`<a href=/other target=_blank id=away>Away</a>` + controls)
	a.Click("#away").Has("Tab 1 opened")
	a.logged("away")
	useControls(a, page)
	a.logged("go")
	if shot := a.Do("take_screenshot", nil); len(shot.Images) != 1 {
		t.Errorf("no image in %s", shot.Text)
	}
}

func TestCoverOverACrossSiteFrame(t *testing.T) {
	a := impatient(t)
	a.Page("/inner", recorder+`<button id=go>Go</button>`)
	a.open(`<iframe src={{cross}}/inner></iframe><div id=cover style="position:fixed;inset:0">Offer</div>`)
	a.Fail("click", args{"target": a.Snapshot().Ref(`button "Go"`)}, "covered by", "Offer")
	a.logged()
}

// Between processes the cover races the press, so either may win. The reply
// must say which did, and the cover must never be pressed.
func TestCoverThatRacesAcrossProcesses(t *testing.T) {
	a := impatient(t)
	a.Page("/inner", recorder+`<button id=go onpointerover="parent.postMessage(0, '*')">Go</button>`)
	a.Page("/advert", recorder+`<div id=advert style="position:fixed;inset:0">Advert</div>`)
	for _, html := range (list{
		`<iframe src={{cross}}/inner></iframe><div id=cover hidden style="position:fixed;inset:0">Offer</div>
			<script>onmessage = (e) => { if (e.data === 0) { log.pop(); cover.hidden = false; } }</script>`,
		`<p style="height:200px"></p><button id=go onpointerover="cover.style.left = 0">Go</button>
			<iframe id=cover src={{cross}}/advert style="position:fixed;top:0;left:400px;width:400px;height:400px"></iframe>`,
	}) {
		a.open(html)
		if r := a.Try("click", args{"target": a.Snapshot().Ref(`button "Go"`)}); r.IsError || r.Section("Result") != "" {
			a.Expect("log.filter((id) => id !== 'nothing')", list{})
		} else {
			a.logged("go")
		}
	}
}

func TestDragBetweenFrames(t *testing.T) {
	a := start(t)
	a.Page("/inner", recorder+`<p role=button ondragover="event.preventDefault()" ondrop="event.preventDefault(); note(event.dataTransfer.getData('text/plain'))">Dock</p>`)
	page := a.open(`<p role=button draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'cargo')">Crate</p><iframe src=/inner></iframe>`)
	a.drag(page.Ref("Crate"), page.Ref("Dock"))
	a.logged("cargo")
}
