package seeing

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestAriaHidden(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(recorder + `<div aria-hidden=true><h2>Offer</h2><p>Ends <b>soon</b></p><span id=more style="cursor: pointer">More</span><button id=claim>Claim</button></div>
			<p>Price <span aria-hidden=true>$5</span><span style="position: absolute; clip: rect(0,0,0,0)">$5</span></p>
			<p>Only <span aria-hidden=true>42 items</span> left <span aria-hidden=true>★</span></p>
			<p aria-hidden=true style="display: none">Not drawn</p>` + tail)
		bare(r).Has(`
  - generic [aria-hidden]:
    - heading "Offer" [level=2]
    - paragraph: Ends soon
    - generic [clickable]: More
    - button "Claim"
  - paragraph:
    - text: Price
    - text [unseen]: $5
  - paragraph:
    - text: Only
    - generic [aria-hidden]: 42 items
    - text: left
`).Lacks("★", "Not drawn")
		clickAll(a, r, "More", `button "Claim"`, `button "Claim"`)
		a.Expect("hits", []string{"more", "claim", "claim"})
		// With the focus inside, Chrome exposes the content itself.
		if text := a.Snapshot().Text; strings.Count(text, "Claim") != 1 || strings.Count(text, "More") != 1 {
			a.T.Errorf("the content should be there once:\n%.1000s", text)
		}
	})
}

func TestInvisible(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		r := a.Open(recorder + `<div style="opacity: 0">Ghost text <button id=ghost>On hover</button></div>
			<p>Seen<span style="opacity: 0"> Ghost span</span></p>
			<div style="height: 0; overflow: hidden">Ghost collapsed</div>
			<div role=tooltip style="position: absolute; left: -9999px">Ghost tooltip</div>
			<div style="position: fixed; left: 100%">Ghost drawer</div>
			<div style="position: absolute; transform: scale(0)">Ghost scaled</div>
			<div style="visibility: hidden">Ghost hidden <b style="visibility: visible">Peeks</b></div>
			<iframe width=0 height=0 srcdoc="Ghost frame"></iframe>
			<p>&#xe001; Glyph <i class="small material-icons">ghost_icon</i></p>
			<select aria-label=Replaced tabindex=-1 style="width: 1px; height: 1px; position: absolute"></select>
			<div style="height: 2000px"></div><p style="opacity: 0">Fades in on scrolling</p>` + tail)
		r.Has(`button "On hover" [invisible]`, `combobox "Replaced" [invisible]`, ": Seen\n", "Peeks", ": Glyph\n", "Fades in").Lacks("Ghost", "ghost", "\ue001", "iframe")
		a.Do("read", nil).Has("Seen", "Peeks", "Glyph", "Fades in").Lacks("Ghost", "ghost", "\ue001")
		a.Click(r.Ref("On hover"))
		a.Expect("hits", []string{"ghost"})
	})
}

func TestModals(t *testing.T) {
	const (
		behind  = `<button>Behind</button><label><input type=checkbox hidden>Behind too</label><i class=icon-behind style="cursor: pointer; padding: 9px"></i>`
		content = `aria-label=Confirm><button id=yes>Yes</button>`
		overlay = `<div style="position: fixed; inset: 0; background: #0008">`
		note    = "the page behind it cannot be used"
	)
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		for _, page := range []string{
			behind + tail + `<dialog id=d ` + content + `</dialog><script>d.showModal()</script>`,
			`<div aria-hidden=true>` + behind + tail + `</div>` + overlay + `<div role=dialog aria-modal=true ` + content,
			`<div aria-hidden=true>` + behind + tail + `</div>` + overlay + `<div role=dialog ` + content,
			`<div inert>` + behind + tail + `</div>` + overlay + `<div role=alertdialog aria-modal=true ` + content,
		} {
			r := a.Open(recorder+page).Has(`dialog "Confirm" [modal]`, note).Lacks("Behind", "icon-behind", `hint="behind"`)
			a.Click(r.Ref(`button "Yes"`))
			a.Expect("hits", []string{"yes"})
		}
		a.Open(behind + overlay + `<div role=dialog aria-modal=true ` + content + `</div></div>` + tail).Has(note)
		a.Open(behind+`<dialog open `+content+`</dialog>`+tail).Has("Behind").Lacks(note, "[modal]")

		a.Open(`<button id=show onclick=d.showModal()>Show</button><dialog id=d><button onclick=d.close()>Close</button></dialog>` + tail)
		opened := a.Click("#show").Has(note)
		a.Click(opened.Ref(`button "Close"`)).Has(`button "Show"`).Lacks(note)
	})
}
