package capabilities

import (
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestVitals(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Open(`<style>* { margin: 0 }</style><div id=gap></div><div id=news style="height: 400px; background: #eee"><h1>The day's news</h1></div>
		<button onclick="for (const end = performance.now() + 220; performance.now() < end;);">Slow</button>`)
	a.Do("vitals", nil).Has(`heading "The day's news"`, "render delay", "CLS 0 (good)", "INP: no click", "FCP ", "TTFB ")
	a.Fail("verify_vitals", args{"inp": 200}, "INP has no value")
	a.Do("verify_vitals", args{"cls": 0, "lcp": 600_000}).Has("Verified: LCP ", "CLS 0.")

	a.Eval(`gap.style.height = '250px'`)
	browsertest.Eventually(t, "the shift counts", func() bool { return a.Try("verify_vitals", args{"cls": 0.01}).IsError })
	a.Fail("verify_vitals", args{"cls": 0.01}, "the limit is 0.01", "moved 250 px down")
	a.Do("verify_vitals", args{"cls": 0, "mayShift": list{"#news, button"}})
	a.Fail("verify_vitals", args{"mayShift": list{"e1"}}, "is a ref")

	a.Click("button")
	browsertest.Eventually(t, "the click counts", func() bool {
		a.Eval(`news.style.opacity = 0.5 + Math.random() / 2`) // Chrome reports it with a frame
		return a.Do("vitals", nil).Contains("Result", "handlers")
	})
	a.Fail("verify_vitals", args{"inp": 200}, "the limit is 200 ms", `button "Slow"`, "click")
}
