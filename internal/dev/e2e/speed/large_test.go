package speed_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// orders is a table that is too large to be read whole at first.
func orders(rows int) string {
	var b strings.Builder
	b.WriteString(`<h1>Orders</h1><button id="far" onclick="document.querySelector('tr:nth-child(700)').cells[1].textContent = 'Changed afar'">Far</button><table>`)
	for i := 1; i <= rows; i++ {
		fmt.Fprintf(&b, `<tr><td>Order %d.<td>Open<td><button id="b%d">Ship %d.</button>`, i, i, i)
	}
	b.WriteString(`</table><script>document.querySelector('table').onclick = (e) => {
		const row = e.target.closest('tr')
		if (e.shiftKey) row.remove(); else row.cells[1].textContent = 'Shipped'
	}</script>`)
	return b.String()
}

func TestDiffsOnAPageThatIsReadInPart(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-action", "30000")
	page := a.Open(orders(1000)).Has("folded").Lacks("Ship 700.")
	small := func(r browsertest.Reply) browsertest.Reply {
		t.Helper()
		if r = r.In("Snapshot").Has("```diff"); len(r.Text) > 600 {
			t.Fatalf("the diff of one row has %d bytes:\n%s", len(r.Text), r.Text)
		}
		return r
	}
	small(a.Click(page.Ref("Ship 2."))).Has(`cell "Shipped"`, "Order 2.")
	small(a.Click("#far")).Has("Changed afar")
	small(a.Click("#b900")).Has(`cell "Shipped"`, "Order 900.")
	small(a.Do("click", args{"target": "#b400", "modifiers": []string{"Shift"}})).Has("\n-   - row", "Order 400.")
	// Reading the rest is no change.
	last := a.Do("find", args{"text": "Ship 1000."}).Ref("Ship 1000.")
	small(a.Click(last)).Has("Order 1000.")
	a.Click(last).In("Snapshot").Has("No changes")
	a.Expect(`[...document.querySelectorAll('tr')].filter((r) => r.cells[1].textContent === 'Shipped').map((r) => r.cells[0].textContent)`,
		[]string{"Order 2.", "Order 900.", "Order 1000."})
}

func TestStyleChangesFarAwayOnALargePage(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--timeout-action", "30000")
	a.Open(`<style>.tip { display: none } body:has(#far:hover) .tip { display: block }</style>` + orders(1000) + `<p class="tip">A tip at the end</p>`)
	a.Do("hover", args{"target": "#far"}).In("Snapshot").Has("+ ", "A tip at the end")
	a.Do("hover", args{"target": "h1"}).In("Snapshot").Has("-   - paragraph", "A tip at the end")
	a.Do("evaluate", args{"function": `() => { document.styleSheets[0].insertRule('h1 { visibility: hidden }') }`}).In("Snapshot").Has(`-   - heading "Orders"`)
}
