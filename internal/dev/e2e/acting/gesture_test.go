package acting

import (
	"fmt"
	"net/http"
	"testing"
)

func (a agent) scroll(how args) reply {
	a.T.Helper()
	return a.Do("scroll", how)
}

func TestScroll(t *testing.T) {
	a := start(t)
	a.open(`<div id=box style="height:100px;overflow:auto"><p id=row style="height:400px;margin:0">Row</p></div>
		<div id=strip style="overflow:auto" dir=rtl><p style="width:5000px">Strip</p></div>
		<div id=map style="height:400px" onwheel="event.preventDefault(); this.textContent = 'Zoom ' + event.deltaY">Map</div>
		<p style="height:3000px"></p><p>The <b>very</b> end</p><script>box.onwheel = (e) => note('wheel ' + e.isTrusted)</script>`)
	a.scroll(args{"to": "top"}).Has("Nothing scrolled: the page is already at the top")
	a.scroll(args{"target": "#row", "dy": 120}).Has("120 px down", "180 px further", "mouse.wheel(0, 120)")
	a.logged("wheel true")
	a.scroll(args{"target": "#box", "to": "bottom"}).Has("180 px down", "at the bottom")
	a.scroll(args{"target": "#box", "dy": 50}).Has("already at the bottom").Lacks("Scrolled")
	a.Expect("[box.scrollTop, scrollY]", []int{300, 0})
	a.scroll(args{"target": "#strip", "dx": -70}).Has("70 px left")
	a.Expect("strip.scrollLeft", -70)
	a.scroll(args{"target": "#map", "dy": -30}).Has("handled the wheel itself", "Zoom -30")
	a.scroll(args{"dy": 200}).Has("Scrolled the page 200 px down")
	a.Expect("[scrollY, map.textContent]", []any{200, "Zoom -30"})
	a.scroll(args{"until": "the very end"}).Has("showed")
	a.Expect("document.querySelector('b').getBoundingClientRect().bottom <= innerHeight", true)
	a.scroll(args{"until": "very end"}).Has("already in view")
	a.Fail("scroll", args{"target": "#map"}, "to, dx, dy or until")
	a.Fail("scroll", args{"to": "top", "dy": 1}, "not both")

	// An application, whose body scrolls only by its margin.
	a.open(`<div style="display:flex;height:100vh"><nav id=side style="width:200px;overflow:auto"><p style="height:3000px">Side</p></nav>
		<main id=pane style="flex:1;overflow:auto"><p style="height:3000px">Main</p></main></div>
		<dialog id=terms style="height:200px"><p style="height:900px">Terms</p></dialog>`)
	a.scroll(args{"dy": 300}).Has("Scrolled main")
	a.Expect("[side.scrollTop, pane.scrollTop, scrollY, terms.showModal()]", []any{0, 300, 0, nil})
	a.scroll(args{"dy": 100})
	a.Expect("[pane.scrollTop, terms.scrollTop]", []int{300, 100})
	a.Fail("scroll", args{"target": "#terms", "dx": 100}, "scrolls towards the right")

	a.Page("/inner", `<p style="height:3000px">Inner</p><p>Last</p><script>onscroll = () => top.postMessage('at ' + scrollY, '*')</script>`)
	a.open(`<body style="margin:0;overflow:hidden"><iframe style="width:100%;height:100vh" src="` + a.CrossURL + `/inner"></iframe>`)
	a.scroll(args{"dy": 250}).Has("Scrolled the frame 250 px down")
	a.logged("at 250")
	a.scroll(args{"until": "Last"}).Has("contentFrame()")
}

const virtualList = `<div id=rows style="height:300px;overflow:auto"><div id=all style="height:6000px;position:relative"></div></div><script>
	(rows.onscroll = () => {
		const first = Math.floor(rows.scrollTop / 30);
		all.innerHTML = Array.from({ length: Math.min(11, 200 - first) }, (_, i) => '<div style="position:absolute;top:' + (first + i) * 30 + 'px">Row ' + (first + i) + '.</div>').join('');
	})();
</script>`

func TestScrollUntil(t *testing.T) {
	a := start(t)
	a.open(virtualList)
	a.scroll(args{"target": "#rows", "until": "Row 150."}).Has("Row 150.", "for (let i = 0;", "locator('#rows').getByText('Row 150.')")
	a.Expect("rows.scrollTop <= 4500 && rows.scrollTop + 300 > 4510", true)
	a.scroll(args{"until": "Row 120.", "to": "top"})
	a.Expect("rows.scrollTop <= 3610 && rows.scrollTop + 300 > 3610", true)
	a.Fail("scroll", args{"until": "Row 7."}, "goes no further", "px down")
	a.Expect("rows.scrollTop", 5700)

	a.HandleFunc("/posts", func(w http.ResponseWriter, r *http.Request) {
		for i := range 5 {
			_, _ = fmt.Fprintf(w, `<p style="height:200px">Post %s-%d</p>`, r.FormValue("page"), i)
		}
	})
	a.open(feed)
	a.scroll(args{"to": "bottom"}).Has("It has grown", "Post 2-4")
	a.scroll(args{"until": "Post 9-3"}).Has("showed")
	a.Expect("pages < 12", true)
}

const feed = `<div id=posts></div><p id=more>Loading</p><script>
	var pages = 0;
	new IntersectionObserver(async ([entry]) => {
		if (entry.isIntersecting) posts.insertAdjacentHTML('beforeend', await (await fetch('/posts?page=' + ++pages)).text());
	}).observe(more);
</script>`

func TestScrollEndsOnAnEndlessFeed(t *testing.T) {
	a := impatient(t)
	a.Serve("/posts", "text/html", `<p style="height:1000px">Post</p>`)
	a.open(feed)
	a.Fail("scroll", args{"until": "The end"}, "did not show within 6s", "px down", "repeat the call")
}

func TestPosition(t *testing.T) {
	a := impatient(t)
	a.open(`<div id=pad style="width:3000px;height:3000px;border:5px solid" onclick="note(event.offsetX + ',' + event.offsetY)" onmousemove="window.at = [event.offsetX, event.offsetY]">Pad</div>
		<div id=lid style="position:absolute;left:100px;top:100px;width:50px;height:50px">Lid</div>`)
	at := func(x, y int) args { return args{"target": "#pad", "position": args{"x": x, "y": y}} }
	a.Do("click", at(10, 20)).Has("click({ position: { x: 10, y: 20 } })")
	a.logged("10,20", "pad")
	a.Do("click", at(2900, 2800))
	a.logged("2900,2800", "pad")
	a.Do("hover", at(0, 7)).Has("hover({ position: { x: 0, y: 7 } })")
	a.Expect("at", []int{0, 7})
	a.Fail("click", at(110, 110), "is covered by", "Lid")
	a.Fail("click", at(3100, 5), "is not on", "3010×3010")
	a.Fail("click", args{"target": "#pad", "position": args{"x": 1}}, "position.y is required")
	a.Fail("run_code_unsafe", args{"code": "async (page) => page.locator('#pad').click({ position: { x: 110, y: 110 } })"}, "is covered by")
	a.logged()
}

func TestDragByADistance(t *testing.T) {
	a := start(t)
	a.open(`<p id=still style="user-select:none">Still</p><input id=level type=range style="width:216px">
		<div id=crate draggable=true style="height:40px">Crate</div><div style="height:40px" ondragover="event.preventDefault()" ondrop="note('dropped')">Dock</div>
		<div id=knob style="position:absolute;left:300px;top:300px;width:40px;height:40px">Knob</div><script>
		knob.onpointerdown = (down) => {
			const x = knob.offsetLeft - down.clientX, y = knob.offsetTop - down.clientY;
			knob.setPointerCapture(down.pointerId);
			knob.onpointermove = (e) => { knob.style.left = Math.min(x + e.clientX, 500) + 'px'; knob.style.top = y + e.clientY + 'px'; };
		};
		knob.onpointerup = () => knob.onpointermove = null;
	</script>`)
	by := func(target string, dx, dy int) args { return args{"startTarget": target, "dx": dx, "dy": dy} }
	a.Do("drag", by("#crate", 0, 40))
	a.logged("dropped")
	a.Fail("drag", by("#crate", 0, 200), "does not accept")
	a.Do("drag", by("#knob", 120, -45)).Has("moved by 120, -45", "targetPosition: { x: 140, y: -25 }")
	a.Do("drag", by("#knob", 3, 0))
	a.Expect("[knob.offsetLeft, knob.offsetTop]", []int{423, 255})
	a.Do("drag", by("#knob", 300, 0)).Has("moved by 77, 0")
	a.Do("drag", by("#level", 50, 0)).Lacks("Not confirmed")
	a.Expect("level.value", "75")
	a.Do("drag", by("#still", 50, 0)).Has("Not confirmed")
	a.Fail("drag", args{"startTarget": "#knob"}, "endTarget is required")
	a.Fail("drag", args{"startTarget": "#knob", "endTarget": "#still", "dx": 1}, "not both")
}

func TestSelectText(t *testing.T) {
	a := impatient(t)
	a.open(`<p id=prose onmouseup="note('up: ' + getSelection())">One <a href=/away>quick <b>brown</b></a>
			fox, one Fox and one fox.</p>
		<input id=line value="red green blue"><input id=mail type=email value="tester@example.com"><textarea id=area>a&#10;b c</textarea><input id=word type=password value=abc>
		<div id=editor contenteditable><p>Make <i>this</i> bold</p><p>and more</p></div><p id=fixed style="user-select:none">Fixed</p>
		<p id=marker onmouseup="getSelection().removeAllRanges()">Mark it</p><p id=host></p>
		<div id=long style="height:60px;overflow:auto;margin-top:2000px"><p style="height:900px"></p>Far away</div>
		<script>host.attachShadow({ mode: 'open' }).innerHTML = 'In the <b>shade</b>'</script>`)
	choose := func(target, text string) reply {
		t.Helper()
		return a.Do("select_text", args{"target": target, "text": text})
	}
	choose("#prose", "ick brown fox").Lacks(remarks)
	a.logged("up: ick brown fox")
	choose("#prose", "brown")
	choose("#prose", "Fox").Lacks(remarks)
	choose("#prose", "one").Has("2 times")
	a.logged("up: brown", "up: Fox", "up: one")
	for field, text := range map[string]string{"line": "green", "mail": "example", "area": "b"} {
		choose("#"+field, text).Lacks(remarks)
		a.Do("press_key", args{"key": "X"})
	}
	a.Expect("[line.value, mail.value, area.value]", list{"red X blue", "tester@X.com", "a\nX c"})
	choose("#editor", "this bold").Lacks(remarks)
	a.Do("press_key", args{"key": "ControlOrMeta+b"})
	a.Expect("[...editor.querySelectorAll('b')].map((b) => b.textContent).join('')", "this bold")
	choose("#editor", "bold and").Lacks(remarks)
	choose("#host", "the shade").Lacks(remarks)
	choose("#long", "away")
	a.Expect("`${getSelection()}`", "away")
	choose("#marker", "Mark").Has("has since changed")
	a.logged()
	a.Fail("select_text", args{"target": "#prose", "text": "wolf"}, `does not show "wolf"`, "One quick")
	a.Fail("select_text", args{"target": "#fixed", "text": "Fix"}, "user-select")
	a.Fail("select_text", args{"target": "#word", "text": "b"}, "password")
	a.Click("#fixed")
	a.logged("fixed")
}
