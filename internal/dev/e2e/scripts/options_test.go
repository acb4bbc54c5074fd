package scripts

import (
	"image/png"
	"regexp"
	"strings"
	"testing"
)

func TestOptionsAreApplied(t *testing.T) {
	a := start(t)
	a.Open(`<body style="margin: 0"><div style="margin-left: 100px; width: 50px; height: 50px; background: red"></div><input>
		<script>keys = []; onkeydown = onkeyup = (e) => keys.push({ name: e.type + e.key, at: e.timeStamp })</script>`)
	a.run(`await page.locator('input').pressSequentially('ab', { delay: 60 });
		await page.keyboard.type('cd', { delay: 60 });
		await page.locator('input').press('Shift+E', { delay: 60 });`)
	a.Expect("document.querySelector('input').value", "abcdE")
	a.Expect(`['keydownb', 'keydownd', 'keyupE'].map((name) => keys.findIndex((k) => k.name === name)).map((i) => keys[i].at - keys[i - 1].at > 50)`,
		[]bool{true, true, true})

	a.run(`await page.screenshot({ path: 'clip.png', clip: { x: 100, y: 0, width: 40, height: 30 } })`)
	clip, err := png.Decode(strings.NewReader(a.saved("clip.png")))
	if err != nil {
		t.Fatal(err)
	}
	if red, green, _, _ := clip.At(0, 0).RGBA(); clip.Bounds().Dx() != 40 || clip.Bounds().Dy() != 30 || red != 0xffff || green != 0 {
		t.Errorf("the clip is %v and begins with %v", clip.Bounds(), clip.At(0, 0))
	}
	a.fails(`page.screenshot({ clip: { x: 9000, y: 0, width: 5, height: 5 } })`, "outside the image")
	a.gives(`const size = async (quality) => (await page.screenshot({ type: 'jpeg', quality })).length; return await size(0) < await size(100)`, "true")
	a.fails(`page.screenshot({ quality: 50 })`, "jpeg or webp")

	a.run(`await page.pdf({ path: 'wide.pdf', format: 'A5', landscape: true, margin: { top: '1cm' } })`)
	if box := regexp.MustCompile(`MediaBox \[0 0 [^\]]*`).FindString(a.saved("wide.pdf")); !regexp.MustCompile(` 59\d\S* 4[12]\d`).MatchString(box) {
		t.Errorf("a landscape A5 has %q", box)
	}
	a.fails(`page.pdf({ format: 'A9' })`, "a4")
	a.fails(`page.pdf({ margin: { top: 'wide' } })`, "no length")
}

func TestAFunctionBesideHelpersIsCalled(t *testing.T) {
	a := start(t, "--timeout-action", "1500")
	a.Open(`<input id=who>`)
	for want, code := range map[string]string{
		"a": "const name = 'a';\nasync (page) => { await page.fill('#who', name) }",
		"b": "const run = async (page) => { await page.fill('#who', 'b') };",
		"c": "async function run(page) { await page.fill('#who', label()) }\nfunction label() { return 'c' } // done",
		"d": "async function unused(page) { throw 1 }\nawait page.fill('#who', process.env.NO_SUCH ?? 'd')",
	} {
		a.run(code)
		a.Expect("who.value", want)
	}
	a.fails("function one(page) {}\nfunction two(page) {}", "calls none of them")
	a.run("async (page) => { expect(page.locator('#none')).toBeVisible() }").Has("Uncaught", "matches no element")
}
