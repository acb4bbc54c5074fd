package seeing

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestContentThatIsNotRenderedYet(t *testing.T) {
	bothSizes(t, func(a *browsertest.Agent, tail string) {
		const section = `<div style="height: 4000px"></div><section style="content-visibility: auto; contain-intrinsic-size: 500px">`
		a.Open(recorder + `<h1>Top</h1>` + section + `<h2>Pricing</h2><button id=buy>Buy</button></section>` +
			section + `<div><h2>Terms</h2>` + strings.Repeat("<p>Clause</p>", 1600) + `</div></section>` + tail)
		a.Do("find", args{"text": "Pricing"}).Has(`heading "Pricing"`)
		a.Do("find", args{"text": "Terms"}).Has("not rendered yet")
		a.Click(a.Do("find", args{"text": "Buy"}).Ref(`button "Buy"`))
		a.Expect("hits", []string{"buy"})
		if found := a.Do("find", args{"text": "Buy"}).Text; strings.Count(found, `button "Buy"`) != 1 {
			a.T.Errorf("once it is rendered:\n%s", found)
		}
	})
}

func TestNumbersStayApart(t *testing.T) {
	t.Parallel()
	a := start(t)
	page := a.Open(`<p>Area 10<sup>3</sup> m</p><p><span>Qty 1</span><span style="margin-left: 30px">25.00</span></p>
		<p>Order <mark>12</mark><span>34</span></p>`)
	for _, r := range []browsertest.Reply{page, a.Do("read", nil)} {
		r.Has("10^3 m", "Qty 1 25.00", "Order 1234")
	}
}
