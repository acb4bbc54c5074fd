package seeing

import (
	"fmt"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestShadowRoots(t *testing.T) {
	const press = ` onclick="hits.push(this.title)"`
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<x-open id=o><b slot=name>Slotted</b></x-open><x-closed id=c>Label</x-closed>
			<div><template shadowrootmode=closed><span title=empty style="cursor: pointer"` + press + `>Declared</span></template></div>
			<div><template shadowrootmode=closed><button title=slotting` + press + `>Beside</button><slot></slot></template><p>Light</p></div>
			<script>
			hits = []
			o.attachShadow({mode: 'open'}).innerHTML = '<p>Dear <slot name=name></slot> <slot name=none>fallback</slot></p><button title=open` + press + `>Open</button>'
			const root = c.attachShadow({mode: 'closed'})
			root.innerHTML = '<button title=closed` + press + `><slot></slot></button><input aria-label=Inner><div></div>'
			root.lastChild.attachShadow({mode: 'closed'}).innerHTML = '<span title=nested` + press + `>Nested</span>'
			typed = () => root.querySelector('input').value
			</script>` + tail)
		r.Has("Dear Slotted fallback", "Light")
		clickAll(a, r, `button "Open"`, `button "Label"`, "Nested", "Declared", `button "Beside"`)
		a.Do("type", args{"target": r.Ref(`textbox "Inner"`), "text": "hello"})
		a.Expect("[...hits, typed()]", []string{"open", "closed", "nested", "empty", "slotting", "hello"})
		a.Do("read", nil).Has("Dear **Slotted** fallback", "Label", "`hello`", "Nested", "Declared", "Beside", "Light")
	})
}

// framed serves a page whose button reports a click to the top frame.
func framed(a *browsertest.Agent, name, before string) {
	a.Page("/"+name, fmt.Sprintf(`%s<button onclick="top.postMessage('%s', '*')">%[2]s</button>`, before, name))
}

const inbox = `<script>got = []; loaded = new Promise((done) => addEventListener('load', () => done(true)))
	onmessage = (e) => got.push(e.data)
	until = async (n) => { while (got.length < n) await new Promise((go) => setTimeout(go, 5)); return got }</script>`

func TestFrames(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		names := []string{"same", "cross", "nested", "scrolled", "turned", "object", "embed", "hidden"}
		for _, name := range names {
			framed(a, name, map[string]string{"scrolled": `<div style="height: 900px"></div>`}[name])
		}
		a.Page("/middle", `<iframe src={{url}}/nested height=60 width=150></iframe>`)
		a.Open(inbox + `<style>iframe, object, embed { width: 200px; height: 100px }</style>
			<iframe src=/same title=Same></iframe><iframe src={{cross}}/cross></iframe><iframe src={{cross}}/middle></iframe>
			<iframe src={{cross}}/scrolled></iframe><iframe src={{cross}}/turned style="transform: rotate(20deg) scale(.7)"></iframe>
			<object data=/object type=text/html></object><embed src=/embed type=text/html><iframe src=/hidden aria-hidden=true></iframe>
			<iframe srcdoc="<input type=checkbox aria-label=srcdoc>"></iframe>
			<iframe sandbox srcdoc="<input type=checkbox aria-label=sandboxed>"></iframe>` + tail)
		a.Expect("loaded", true)
		r := a.Snapshot()
		bare(r).Has("- iframe \"Same\":\n    - button \"same\"", "- iframe:\n    - iframe:\n      - button \"nested\"", "- iframe [aria-hidden]:\n")
		for i, name := range names {
			a.Click(r.Ref(`button "` + name))
			a.Expect(fmt.Sprintf("until(%d)", i+1), names[:i+1])
		}
		for _, line := range []string{`checkbox "srcdoc"`, `checkbox "sandboxed"`} {
			a.Click(r.Ref(line)).Has(line + " [checked]")
		}
		a.Do("read", nil).Has(names...).Has("[x]")
	})
}

func TestFrameset(t *testing.T) {
	t.Parallel()
	a := start(t)
	framed(a, "left", "")
	framed(a, "right", "")
	a.Open(inbox + `<frameset cols="50%,50%"><frame src=/left><frame src={{cross}}/right></frameset>`)
	a.Expect("loaded", true)
	clickAll(a, a.Snapshot(), `button "left"`, `button "right"`)
	a.Expect("until(2)", []string{"left", "right"})
	a.Do("read", nil).Has("left\n\nright")
}

func TestFramesWithoutContent(t *testing.T) {
	t.Parallel()
	a := start(t)
	framed(a, "lazy", "")
	a.Page("/loop", `<script>onmessage = () => { parent.postMessage('looping', '*'); setTimeout(() => { for (;;); }) }</script>`)

	r := a.Open(`<iframe title=Slow src=/hang></iframe><iframe title=Refused src="http://localhost:1/"></iframe><p>The rest</p>
		<div style="height: 20000px"></div><iframe id=lazy title=Lazy loading=lazy src=/lazy></iframe>`)
	bare(r).Has(`iframe "Slow": (still loading)`, `iframe "Lazy": (not loaded yet)`, "The rest")
	bare(a.Snapshot()).Has(`iframe "Refused": (failed to load)`)
	a.Eval("new Promise((done) => { lazy.onload = () => done(1); lazy.scrollIntoView() })")
	a.Snapshot().Has(`button "lazy"`)

	a.Open(inbox + recorder + `<iframe title=Stuck src={{cross}}/loop></iframe><button id=rest>Rest</button>`)
	a.Expect("loaded", true)
	a.Expect("(frames[0].postMessage('', '*'), until(1))", []string{"looping"})
	r = a.Snapshot()
	for tries := 0; tries < 50 && !strings.Contains(r.Text, "not responding"); tries++ {
		r = a.Snapshot()
	}
	bare(r).Has(`iframe "Stuck": (not responding)`)
	a.Click(r.Ref(`button "Rest"`))
	a.Expect("hits", []string{"rest"})
}

func TestFramesThatComeAndGo(t *testing.T) {
	t.Parallel()
	a := start(t)
	framed(a, "brief", "")
	a.Open(`<p>The rest</p><div id=holder></div>`)
	// Two in three are replaced while they load. The third is left to load, or Chrome's
	// own work for each process would pile up without bound on a slow machine.
	a.Eval(fmt.Sprintf(`(made = 0, (function next() {
		holder.innerHTML = '<iframe src="' + (made++ %% 2 ? '%s' : '') + '/brief"></iframe>';
		if (made %% 3) setTimeout(next, 40); else holder.firstChild.onload = () => setTimeout(next, 40);
	})(), 0)`, a.CrossURL))
	for range 8 {
		a.Snapshot().Has("The rest")
	}
	a.Expect("made > 0", true)
}

func TestManyFramesOfOneProcessAreReadAtOnce(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Page("/widget", strings.Repeat(`<p><span onclick="0">Press</span>`, 5))
	for range 3 {
		a.Open(`<script>loaded = new Promise((done) => { onload = () => done(true) })</script>` + strings.Repeat(`<iframe src=/widget></iframe>`, 8)).Lacks("(removed")
		a.Expect("loaded", true)
		if page := a.Snapshot().Text; strings.Count(page, "Press") != 40 {
			t.Fatalf("want 40 lines to press:\n%s", page)
		}
	}
}
