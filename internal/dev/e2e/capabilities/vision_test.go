package capabilities

import (
	"bytes"
	"image/png"
	"strings"
	"testing"
)

func TestMouse(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Open(`<style>body { user-select: none; margin: 0; height: 3000px } div { position: absolute; top: 0; width: 100px; height: 100px }</style>
		<div id=pad onclick="setTimeout(() => this.textContent = 'Clicked late', 100)"></div>
		<div style="left:200px" draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card')"></div>
		<div style="left:400px" ondragover="event.preventDefault()" ondrop="event.preventDefault(); drops.push(event.dataTransfer.getData('text/plain'))"></div>
		<div style="left:600px" onclick="alert('Hi')"></div>
		<script>log = []; drops = []; oncontextmenu = (e) => e.preventDefault();
		for (const type of ['mousedown', 'mouseup', 'dblclick']) pad.addEventListener(type, (e) => log.push([type, e.button, e.x, e.y].join(' ')));
		pad.onmousemove = (e) => (held = e.buttons)</script>`)
	a.Do("mouse_click_xy", args{"x": 10, "y": 20}).Has("Clicked late", "page.mouse.click(10, 20)")
	a.Do("mouse_click_xy", args{"x": 5, "y": 90, "button": "right", "delay": 10})
	a.Expect("log.splice(0)", list{"mousedown 0 10 20", "mouseup 0 10 20", "mousedown 2 5 90", "mouseup 2 5 90"})
	a.Do("mouse_click_xy", args{"x": 5, "y": 90, "clickCount": 2})
	a.Expect("log.splice(0).at(-1)", "dblclick 0 5 90")
	a.Do("mouse_down", nil)
	a.Do("mouse_move_xy", args{"x": 50, "y": 80})
	a.Expect("held", 1)
	a.Do("mouse_up", nil)
	a.Expect("log.splice(0)", list{"mousedown 0 5 90", "mouseup 0 50 80"})

	a.Do("mouse_drag_xy", args{"startX": 250, "startY": 50, "endX": 450, "endY": 50})
	a.Expect("drops.splice(0)", list{"card"})
	a.Do("mouse_move_xy", args{"x": 250, "y": 50})
	a.Do("mouse_down", nil)
	a.Do("mouse_move_xy", args{"x": 450, "y": 50})
	a.Do("mouse_up", nil)
	a.Expect("drops", list{"card"})

	a.Fail("mouse_click_xy", args{"x": 10, "y": 2000}, "outside", "viewport")
	a.Do("mouse_click_xy", args{"x": 650, "y": 50}).Has("alert")
	a.Do("handle_dialog", args{"accept": true})
	a.Do("mouse_wheel", args{"deltaX": 0, "deltaY": 300})
	a.Expect("scrollY", 300)
}

func TestHighlightAndPDF(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Open(`<meta http-equiv=Content-Security-Policy content="style-src 'none'"><dialog id=d><button id=b onclick="window.clicked = true">Buy</button></dialog><script>d.showModal()</script>`)
	green := func() (count int) {
		image, err := png.Decode(bytes.NewReader(a.Do("take_screenshot", args{"target": "#d"}).Images[0].Data))
		if err != nil {
			t.Fatal(err)
		}
		for y := range image.Bounds().Dy() {
			for x := range image.Bounds().Dx() {
				if r, g, b, _ := image.At(x, y).RGBA(); r < 0x2000 && g > 0xe000 && b < 0x2000 {
					count++
				}
			}
		}
		return count
	}
	before := a.Snapshot().Section("Snapshot")
	a.Do("highlight", args{"target": "#b", "style": "background: #0f0; pointer-events: auto !important"}).Has(`button "Buy"`)
	if n := green(); n < 300 {
		t.Errorf("the highlight has %d pixels", n)
	}
	if after := a.Snapshot().Section("Snapshot"); after != before {
		t.Errorf("the snapshot changed from\n%s\nto\n%s", before, after)
	}
	if html, err := a.resource("browser://page/html"); err != nil || strings.Contains(html, "highlight") {
		t.Errorf("the HTML: %v\n%s", err, html)
	}
	a.Click("#b")
	a.Expect("clicked", true)
	a.Do("hide_highlight", nil).Has("removed: 1")
	if n := green(); n != 0 {
		t.Errorf("%d pixels are left", n)
	}

	a.Do("pdf_save", args{"filename": "page.pdf"}).Has("page.pdf")
	if pdf := a.read("page.pdf"); !strings.HasPrefix(pdf, "%PDF-") || !strings.Contains(pdf, "/Font") {
		t.Errorf("not a PDF with text: %.40q", pdf)
	}
}

func TestOffline(t *testing.T) {
	t.Parallel()
	a := start(t)
	url := a.Page("/app", `<p id=p>Online</p><script>onoffline = () => (p.textContent = 'No network')</script>`)
	const probe = `fetch('/status/200').then(() => [true, navigator.onLine], () => [false, navigator.onLine])`
	a.goTo(url)
	a.Do("network_state_set", args{"state": "offline"}).Has("No network")
	a.Expect(probe, []bool{false, false})
	a.Do("tabs", args{"action": "new"})
	a.Fail("navigate", args{"url": url}, "ERR_INTERNET_DISCONNECTED")
	a.Do("network_state_set", args{"state": "online"})
	a.Do("tabs", args{"action": "close"})
	a.Expect(probe, []bool{true, true})
}
