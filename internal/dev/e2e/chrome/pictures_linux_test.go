package chrome_test

import (
	"fmt"
	"image"
	_ "image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// longPage has a badge at 100, a lazy image at 9400, then a block that an observer reveals and one that is not rendered.
const longPage = `<!doctype html><meta name=viewport content="width=device-width"><style>
  body { margin: 0 } .block { display: block; width: 200px; height: 200px }
  #menu { position: absolute; top: 0; right: 0; width: 12px; height: 20px }
  #menu p { display: none; position: absolute; margin: 0; top: 20px; right: 0; background: blue } #menu:hover p { display: block }
</style><div id=menu><p class=block></p></div>
<div id=badge class=block style="margin: 100px; background: red"></div><div style="height: 9000px"></div>
<img class=block loading=lazy src=/green.svg><div id=reveal class=block style="background: yellow; opacity: 0; transition: .2s"></div>
<div style="content-visibility: auto; contain-intrinsic-size: 200px"><div class=block style="background: fuchsia"></div></div>
<script>new IntersectionObserver(([e]) => e.isIntersecting && (reveal.style.opacity = 1)).observe(reveal)</script>`

type picture struct {
	image.Image
	t *testing.T
}

func shoot(a *agent, how args) (picture, browsertest.Reply) {
	a.T.Helper()
	name := filepath.Join(a.Dir, "shot.png")
	how["filename"] = name
	r := a.Do("take_screenshot", how)
	file, err := os.Open(name)
	if err != nil {
		a.T.Fatal(err)
	}
	defer os.Remove(name)
	defer file.Close()
	img, _, err := image.Decode(file)
	if err != nil {
		a.T.Fatal(err)
	}
	return picture{img, a.T}, r
}

// is asserts on a pixel's colour, each part rounded to 0 or f.
func (p picture) is(x, y int, want string) {
	p.t.Helper()
	r, g, b, alpha := p.At(x, y).RGBA()
	if got := fmt.Sprintf("%x%x%x", r>>15*15, g>>15*15, b>>15*15); got != want || alpha == 0 {
		p.t.Errorf("the pixel at %d,%d of %v is #%s, want #%s", x, y, p.Bounds().Size(), got, want)
	}
}

func openLong(a *agent) {
	a.Serve("/green.svg", "image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 1 1"><rect width="1" height="1" fill="lime"/></svg>`)
	a.Open(longPage)
}

func checkFullPage(a *agent) {
	a.T.Helper()
	a.Eval("scrollTo(0, 30)")
	var p picture
	var r browsertest.Reply
	browsertest.Eventually(a.T, "the image has loaded", func() bool {
		p, r = shoot(a, args{"fullPage": true})
		return !r.Contains("Result", "images had not loaded")
	})
	r.Lacks("not loaded", "scaled")
	for y, want := range map[int]string{200: "f00", 8392: "fff", 9500: "0f0", 9700: "ff0", 9995: "f0f"} {
		p.is(150, y, want)
	}
	a.Expect("[Math.round(scrollY), document.getAnimations().length]", []int{30, 0})
}

func checkHoverStays(a *agent) {
	a.T.Helper()
	a.Open(longPage)
	a.Do("hover", args{"target": "#menu"})
	p, r := shoot(a, args{"fullPage": true})
	r.Has("was not loaded")
	p.is(p.Bounds().Dx()-100, 100, "00f")
	a.Expect("menu.matches(':hover')", true)
}

func TestFullPageOnAPhone(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--device", "iPhone 15")
	openLong(a)
	checkFullPage(a)
	a.Expect("['(pointer: coarse)', '(hover: hover)'].map((q) => matchMedia(q).matches)", []bool{true, false})

	a.Open(`<button onclick="navigator.clipboard.writeText('x').then(() => window.copied = true, (e) => window.copied = e.name)">Copy</button>`)
	a.Click("button")
	browsertest.Eventually(t, "the copy has ended", func() bool { return a.Eval("'copied' in window") == "true" })
	a.Expect("copied", true)
}

func TestFullPageOnAGPU(t *testing.T) {
	t.Parallel()
	config := filepath.Join(t.TempDir(), "config.json")
	write(t, config, `{"browser": {"launchOptions": {"args":
		["--enable-gpu", "--use-gl=angle", "--use-angle=swiftshader", "--ignore-gpu-blocklist", "--enable-gpu-rasterization"]}}}`)
	a := startFull(t, nil, "--headless", "--isolated", "--viewport-size", "320x2000", "--config", config)
	openLong(a)
	checkFullPage(a)
}

const invoicePage = `<button onclick="show()">Show</button><script>
  const text = 'BT /F1 24 Tf 40 100 Td (Total ' + 6 * 7 + ' EUR) Tj ET';
  const pdf = ['%PDF-1.4', '1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj', '2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj',
    '3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 400 200]/Contents 4 0 R/Resources<</Font<</F1 <</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj',
    '4 0 obj <</Length ' + text.length + '>> stream', text, 'endstream endobj', 'trailer <</Root 1 0 R>>'].join('\n');
  const address = URL.createObjectURL(new Blob([pdf], { type: 'application/pdf' }));
  function show() { location = address; URL.revokeObjectURL(address); }
</script>`

func TestZoomAndPDFInAWindow(t *testing.T) {
	t.Parallel()
	profile := t.TempDir()
	write(t, filepath.Join(profile, "Default", "Preferences"), `{"partition":{"default_zoom_level":{"x":2.2239}}}`)
	a := startFull(t, browsertest.Display(t), "--user-data-dir", profile)
	openLong(a)
	a.Expect("devicePixelRatio.toFixed(1)", "1.5")
	for scale, side := range map[string]int{"css": 200, "device": 300} {
		p, _ := shoot(a, args{"target": "#badge", "scale": scale})
		if size := p.Bounds().Size(); size != image.Pt(side, side) {
			t.Errorf("the badge is %v in %s pixels", size, scale)
		}
		p.is(1, 1, "f00")
		p.is(side-2, side-2, "f00")
	}
	p, _ := shoot(a, args{})
	a.Expect(fmt.Sprintf("Math.abs(innerWidth - %d) <= 1", p.Bounds().Dx()), true)
	p.is(295, 295, "f00")
	p.is(305, 305, "fff")
	checkFullPage(a)
	checkHoverStays(a)

	a.Open(invoicePage)
	a.Click("button").Lacks("chrome-extension:")
	browsertest.Eventually(t, "the PDF's text is in the snapshot", func() bool { return a.Snapshot().Contains("Snapshot", "Total 42 EUR") })
	a.Do("read", nil).Has("Total 42 EUR")
	a.Open(invoicePage)
	a.Eval("void document.body.append(Object.assign(document.createElement('embed'), { src: address, width: 600, height: 300 }))")
	browsertest.Eventually(t, "an embedded PDF's text is in the snapshot", func() bool { return a.Snapshot().Contains("Snapshot", "Total 42 EUR") })
}
