package seeing

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// chooser moves the class "on" to the child that is clicked, or toggles it in a set.
const chooser = `<script>addEventListener('click', (e) => {
	e.preventDefault()
	const item = e.target.closest('.one > *, .many > *')
	if (item?.matches('.many > *')) item.classList.toggle('on')
	else for (const el of item?.parentNode.children ?? []) el.classList.toggle('on', el === item)
})</script>`

func TestTheChosenOneAmongItsLike(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<style>button, a { transition: all 5s; transition-property: color, background-color } button:hover, a:hover { background: #fcc !important }
			button.on { background: #1565c0; color: #fff } li.on a { border-bottom: 2px solid oklch(55% .2 260) }
			.many span { cursor: pointer } .many .on { background: color-mix(in srgb, blue 30%, transparent) }
			.x1 { background: #111; color: #fff } .x2 { background: #eee } .gone { opacity: .4 } .lit { color: gold }</style>
			<p class=one><button class=on>S</button> <button>M</button> <button>L</button></p>
			<ul class=one><li class=on><a href=#>Posts</a><li><a href=#>Likes</a></ul>
			<p class=many><span>Vegan</span> <span>Spicy</span></p>
			<p><button class=x2>Day</button> <button class=x1>Week</button> <button class=x2>Year</button></p>
			<nav><a href=#1>1</a> <b>2</b> <a href=#3>3</a></nav>
			<ul><li>Pears<li class=gone>Plums<li>Figs</ul>
			<p><span class=lit>★</span><span class=lit>★</span><span class=lit>★</span><span>★</span></p>` + chooser + tail)
		bare(r).Has(`"S" [looks="highlighted"]`, `"Posts" [looks="highlighted"]`, `"Week" [looks="highlighted"]`, `[looks="highlighted"]: "2"`,
			`listitem [looks="dimmed"]: Plums`, `[looks="3 of 4 highlighted"]`)
		looksCount(a, r, 6)
		a.Do("hover", args{"target": r.Ref(`"L"`)}).Has("No changes.")
		bare(a.Click(r.Ref(`"M"`))).Has(`"M" [looks="highlighted"]`, "button \"S\"\n")
		a.Do("hover", args{"target": r.Ref(`"L"`)}).Has("No changes.")
		a.Click(r.Ref("Likes")).Has(`"Likes" [looks="highlighted"]`)
		for _, chip := range []string{"Vegan", "Spicy"} {
			bare(a.Click(r.Ref(chip))).Has(`[looks="highlighted"]: ` + chip)
		}
		a.Click(r.Ref("Vegan")).Has("Vegan").Lacks("looks")
	})
}

func looksCount(a *browsertest.Agent, r browsertest.Reply, want int) {
	a.T.Helper()
	if got := strings.Count(r.Text, "[looks="); got != want {
		a.T.Errorf("%d lines have looks, want %d:\n%.3000s", got, want, r.Text)
	}
}

func TestStatesOfOneElement(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<style>.done, .was { text-decoration: line-through } .bad { border: 2px solid #d32f2f } .going { background: green }
			input { transition: border-color 5s } #town:focus { border: 2px solid red }
			.track { width: 40px; height: 20px; background: #ccc; cursor: pointer } .track > * { width: 20px; height: 20px; background: #fff } .right > * { margin-left: 20px }</style>
			<ul><li onclick="this.classList.toggle('done')">Water the plants<li>Post the letter</ul>
			<p><span class=was>$40</span> $29</p><a href=/sale>Now <span class=was>$9</span> $5</a>
			<p><label>Postcode <input id=code></label> <label>Town <input id=town class=field></label> <button onclick="code.classList.toggle('bad')">Check</button></p>
			<div><button onclick="this.classList.toggle('going')">Follow</button></div>
			<div class=track onclick="this.classList.toggle('right')"><div></div></div>` + tail)
		bare(r).Has("- text [looks=\"struck\"]: $40\n", "- text: $29\n", `- text [looks="struck"]: $9`)
		bare(a.Click(r.Ref("Water"))).Has(`[looks="struck"]: Water the plants`)
		a.Click(r.Ref("Check")).Has(`textbox "Postcode" [looks="red border"]`)
		a.Click(r.Ref("Town")).Lacks("looks")
		a.Click(r.Ref("Follow")).Has(`"Follow" [looks="highlighted green"]`)
		a.Click(r.Ref("Follow")).Has(`"Follow"`).Lacks("looks")
		a.Click(r.Ref("switch off")).Has(`[looks="switch on"]`)
	})
}

func TestDecorationSaysNothing(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<style>body { background: #123; color: #eee } a { color: orange } tr:nth-child(odd), li.b { background: #345 } tr:hover, .is-hovered { background: red }
			.btn-primary { background: blue } :focus { outline: 2px solid red } ol li::before { content: ""; display: inline-block; width: 8px; height: 8px; background: red }</style>
			<table><tr><td>One<tr class=first><td>Two<tr><td>Three<tr><td>Four</table>
			<ul><li>a<li class=b>b<li>c<li class=b>d</ul><ol><li>Bullet<li>Point</ol>
			<p><button class="btn btn-primary">Save</button> <button class=btn>Cancel</button></p>
			<p><a href=#>Edit</a> <a href=# style="color: red">Trash</a> <a href=#>View</a></p>
			<p><a href=# onmouseenter="this.style.color = 'red'" onmouseleave="this.style.color = ''">Inline</a> <a href=# onmouseenter="this.className = 'is-hovered'">Class</a> <a href=#>Rest</a></p>
			<div style="height: 2px; background: red"></div><div style="width: 30px; height: 30px"></div>` + tail)
		r.Lacks("looks", "unseen")
		for _, line := range []string{`cell "Two"`, "Inline", "Class", "Cancel"} {
			a.Do("hover", args{"target": r.Ref(line)}).Lacks("looks")
			a.Click(r.Ref(line)).Lacks("looks")
		}
	})
}

func TestThingsWithoutText(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<style>i, .state::before { content: ""; display: inline-block; width: 12px; height: 12px; border-radius: 50% } .down::before { background: hsl(0 70% 45%) }
			.swatch { display: inline-block; width: 30px; height: 30px; cursor: pointer }</style>
			<table><tr><td><i id=api style="background: #2e7d32"></i><td>api<tr><td><i aria-hidden=true style="background: #c62828"></i> database<td>main</table>
			<p class="state down">mail</p><button><i style="background: lime"></i> Live</button>
			<p><span class=swatch style="background: navy"></span> <span class=swatch style="background: oklch(75% .17 60)"></span> <span class=swatch style="background: #fff"></span></p>
			<div style="width: 200px; height: 10px; background: #ddd"><div id=bar style="width: 62%; height: 10px; background: #1565c0"></div></div>
			<svg width=200 height=60><circle id=ball cx=30 cy=30 r=20 fill=red onclick="bar.style.width = '80%'; api.style.background = 'gold'" /><rect x=80 y=10 width=40 height=40 fill=blue /></svg>` + recorder + tail)
		for _, looks := range []string{"green dot", "red dot", "blue navy", "orange", "white", "62% full", "red circle", "blue square"} {
			r.Has(`[looks="` + looks + `"]`)
		}
		bare(r).Has(`paragraph [looks="red dot"]: mail`, `button "Live" [looks="green lime dot"]`)
		looksCount(a, r, 10)
		a.Click(r.Ref("red circle")).Has("80% full", "yellow gold dot")
		a.Expect("hits", []string{"ball"})
	})
}
