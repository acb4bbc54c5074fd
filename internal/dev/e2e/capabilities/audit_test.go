package capabilities

import (
	_ "embed"
	"encoding/json"
	"maps"
	"regexp"
	"strconv"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

var (
	//go:embed testdata/barriers.html
	barriersPage string
	//go:embed testdata/clean.html
	cleanPage string
)

var brokenRule = regexp.MustCompile(`(?m)^- ([a-z-]+) ×(\d+) \((WCAG \d|best)`)

func TestAudit(t *testing.T) {
	t.Parallel()
	a, site := impatient(t), browsertest.NewSite(t)

	site.Page("/help", `<a href="/">Help</a>`)
	a.goTo(site.Page("/clean", cleanPage))
	a.Eval(`document.querySelector('#name').focus(), document.querySelector('#name').setSelectionRange(1, 3), pane.scrollTop = 20, scrollTo(0, 150)`)
	a.Do("audit", nil).Has("No barriers found.").Lacks("presses of Tab", "not audited")
	a.Expect(`[document.activeElement.id, document.activeElement.selectionStart, document.activeElement.selectionEnd, pane.scrollTop, scrollY, document.querySelector('textarea').value]`,
		[]any{"name", 1, 3, 20, 150, ""})

	a.goTo(site.Page("/barriers", barriersPage))
	if reply := a.Do("audit", nil).Has("keyboard-trap ×1", "filename lists all"); len(reply.Text) > 4096 {
		t.Errorf("the reply has %d bytes", len(reply.Text))
	}
	a.Do("audit", args{"filename": "audit.md"})
	saved := a.read("audit.md")
	browsertest.Text(t, saved).Has("#999999 on #ffffff is 2.84:1, needs 4.5")
	got, want := map[string]int{}, map[string]int{}
	for _, m := range brokenRule.FindAllStringSubmatch(saved, -1) {
		got[m[1]], _ = strconv.Atoi(m[2])
	}
	marked := a.Eval(`[...document.querySelectorAll('[data-breaks]')].flatMap(el => el.dataset.breaks.split(' ')).reduce((n, rule) => ({...n, [rule]: (n[rule] ?? 0) + 1}), {})`)
	if err := json.Unmarshal([]byte(marked), &want); err != nil || !maps.Equal(got, want) {
		t.Errorf("found %v, want %v (%v)\n%s", got, want, err, saved)
	}

	site.Page("/frame", `<button style="outline: none" onclick="textContent = 'Pressed'"></button>`)
	a.goTo(site.Page("/mixed", `<html lang=en><title>Mixed</title><main><h1>Shop</h1>
		<div id=old><p style="color: #aaa">One</p><p style="color: #aaa">Two</p></div>
		<div id=new><button>Fine</button></div><iframe title=Pay src="{{cross}}/frame"></iframe><p id=away hidden>Away</p></main>`))
	found := a.Do("audit", nil).Has("4 barriers", "focus-visible ×1", "button-name ×1", "color-contrast ×2")
	a.Do("audit", args{"target": "#new"}).Has("No barriers found.")
	a.Fail("verify_accessible", args{"target": "#away"}, "not visible")
	a.Fail("verify_accessible", args{"max": 3}, "4 barriers", "max is 3", "button-name")
	a.Do("verify_accessible", args{"max": 1, "accept": []args{{"rule": "color-contrast", "within": "#old p"}, {"rule": "Focus-Visible"}}}).Has("found 1 barrier")
	a.Fail("verify_accessible", args{"accept": []args{{"within": "iframe"}, {"rule": "label", "within": "#old"}}}, "2 barriers", "color-contrast")
	a.Fail("verify_accessible", args{"accept": []args{{"rule": "contrast"}}}, "no rule", "color-contrast")
	a.Fail("verify_accessible", args{"accept": []args{{}}}, "empty entry")
	a.Click(regexp.MustCompile(`button.* \[ref=(e\d+)\]`).FindStringSubmatch(found.Text)[1]).Has("Pressed")
}
