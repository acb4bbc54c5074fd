package seeing

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

const unseenPage = `<style>.reader { position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0) } .over { position: relative; color: #fff }</style>
	<p style="color: #fff">Lost white</p>
	<div style="background: #000"><div style="background: rgb(255 255 255 / 50%)"><p style="color: oklch(60% 0 0)">Lost layers</p></div></div>
	<p style="color: transparent">Lost clear</p><p style="opacity: .02">Lost faint</p>
	<p style="font-size: 0">Lost size</p><div style="transform: scale(0)"><p>Lost scale</p></div>
	<p class=reader>Lost reader</p><p style="clip-path: inset(50%)">Lost path</p><p style="text-indent: -9999px">Lost indent</p>
	<div style="height: 20px; overflow: hidden"><div>Plain top</div><div style="margin-top: 9px">Lost below</div></div>
	<p aria-hidden=true style="color: #fefefe">Lost aside</p>
	<h2>Plain start <span style="color: #fff">Lost middle</span></h2>
	<pre>Plain code<span style="font-size: 0">Lost code</span></pre>
	<button><svg width=16 height=16></svg><span class=reader>Close</span></button>
	<p style="color: #fff; background: #222">Plain dark</p><p style="color: #bbb">Plain pale</p>
	<p style="color: #fff; background: linear-gradient(red, blue)">Plain gradient</p>
	<p style="color: transparent; background: linear-gradient(red, blue) text">Plain filled</p>
	<p style="color: #fff; text-shadow: 0 0 2px #000">Plain shadow</p>
	<div style="font-size: 0"><span style="font-size: 14px">Plain reset</span></div>
	<div style="position: relative"><div style="position: absolute; inset: 0; background: navy"></div><p class=over>Plain sibling</p></div>
	<div style="position: relative"><canvas style="position: absolute; height: 20px; width: 100%"></canvas><p class=over>Plain picture</p></div>`

func TestUnreadableTextIsMarked(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		a.Open(unseenPage + tail)
		page := bare(a.Do("snapshot", args{"maxBytes": 0}))
		read := a.Do("read", nil)
		for name := range strings.FieldsSeq("white layers clear faint size scale reader path indent below aside middle code") {
			page.Has("[unseen]: Lost " + name)
			read.Has("[unseen: Lost " + name + "]")
		}
		page.Has(`button "Close" [unseen]`)
		for line := range strings.Lines(page.Text) {
			if strings.Contains(line, "Plain") && strings.Contains(line, "[unseen]") {
				a.T.Errorf("readable text is marked: %s", line)
			}
		}
		read.Lacks("[unseen: Plain")
	})
}

func TestTextThatBecomesReadable(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(`<style>#box { color: #fff; transition: background-color 9s } .night { background: #000 }</style>
			<button onclick="box.classList.toggle('night')">Switch</button><div id=box><p>Answer</p></div>` + tail)
		bare(a.Click(r.Ref("Switch"))).Has("- paragraph: Answer")
		bare(a.Click(r.Ref("Switch"))).Has("- paragraph [unseen]: Answer")
	})
}

func TestNoCheckPassesOnUnreadableText(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--caps", "testing", "--timeout-action", "1500")
	a.Open(unseenPage + `<a href=/x style="color: #fff">Lost link</a>`)
	a.Do("verify_text_visible", args{"text": "Plain sibling"})
	a.Do("verify_element_visible", args{"role": "button", "accessibleName": "Close"})
	a.Do("verify_element_visible", args{"role": "heading", "accessibleName": "Plain start"})
	a.Do("wait_for", args{"textGone": "Lost white"})
	a.Fail("verify_text_visible", args{"text": "Lost white"}).Has("not visible")
	a.Fail("verify_element_visible", args{"role": "heading", "accessibleName": "Lost middle"}).Has("is visible after")
	a.Fail("verify_element_visible", args{"role": "link", "accessibleName": "Lost link"}).Has("is visible after")
	a.Fail("wait_for", args{"text": "Lost reader"}).Has("did not appear")
}
