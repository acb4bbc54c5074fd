package faults_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestResultsAreCutInThePage(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open("<h1>Big</h1>")
	for _, source := range []string{"'x'.repeat(5e7)", "() => ({ ['x'.repeat(5e7)]: 1 })", "() => ['x'.repeat(5e7), { get late() { window.read = true } }]"} {
		a.Do("evaluate", args{"function": source}).Has("xxx", "Cut at 32000 bytes of over 1 MB")
	}
	a.Expect("window.read ?? false", false)
	a.Fail("evaluate", args{"function": "() => { throw new TypeError('x'.repeat(5e7)) }"}, "threw TypeError: xxx")
	a.Do("evaluate", args{"function": "() => 'x'.repeat(2e6)", "filename": "whole.json"})
	if text, err := os.ReadFile(filepath.Join(a.Dir, "whole.json")); strings.Count(string(text), "x") != 2e6 {
		t.Errorf("the file has %d bytes: %v", len(text), err)
	}
}

func TestASweepKeepsWhatIsStillThere(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	page := a.Open(`<button id=panel onclick="this.textContent = 'Pressed'">Panel</button><ul id=list></ul><iframe srcdoc="<ol><li>Framed</ol>"></iframe><script>
		let round = 0;
		render = (n) => { list.innerHTML = '<li><a href=#>Card ' + ++round + '</a>' + '<li>x'.repeat(n); console.log({ list: list.firstChild }); return round };
		render(0);
	</script>`)
	panel, card := page.Ref("Panel"), page.Ref("Card 1")
	a.Eval("panel.hidden = true")
	for range 12 {
		a.Eval("render(600)")
	}
	a.Do("evaluate", args{"function": "() => { panel.hidden = false }"}).Has("[ref=" + panel + "]").Lacks("Framed")
	a.Click(panel).Has("Pressed")
	a.Fail("click", args{"target": card}, "a part of the page that has gone")
}
