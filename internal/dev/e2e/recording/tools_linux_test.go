package recording

import (
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

type args = browsertest.Args

const twins = head + `<title>Twins</title>
<table><tr><td><input type=checkbox><td><a href=#a>Pears</a><td><button>Delete</button><tr><td><input id=t1000 type=checkbox><td><a href=#b>Plums</a><td><button id=t1001>Delete</button></table>
<ul><li>Milk <button>Edit</button><li>Tea <b>green</b> <button id=t1002>Edit</button></ul>
<div class=card><h3>Red</h3><button>Buy</button></div><div class=card><h3>Blue</h3><button id=t1003>Buy</button></div>
<nav aria-label=Top><a id=t1004 href=#c>Home</a></nav><nav aria-label=Foot><a href=#d>Home</a></nav>
<button id=t1005 data-testid=save><svg width=20 height=20><rect width=20 height=20 /></svg></button> <span id=t1006 onclick="">Plain</span>`

// TestTools has an agent and a person take turns.
func TestTools(t *testing.T) {
	t.Parallel()
	s, p := newSite(t), browsertest.NewPerson(t)
	a := browsertest.StartWith(t, mcpclient.Options{Args: slices.Concat(p.Flags, []string{"--caps", "devtools,testing"}), Env: p.Env})
	a.Fail("stop_recording", nil, "browser_start_recording")

	// The locators are an agent's.
	a.Open(twins)
	a.Do("start_recording", nil).Has("window")
	a.Fail("start_recording", nil, "already")
	p.Look("/page")
	var want []string
	for _, id := range []string{"#t1000", "#t1001", "#t1002", "#t1003", "#t1004", "#t1005", "#t1006"} {
		want = append(want, "page."+strings.TrimSpace(a.Do("generate_locator", args{"target": id}).Section("Result"))+".")
		p.Click("$('" + id + "')")
	}
	p.Stop()
	p.Await("!$('axwright-bar')")
	p.Click("$('[href=\"#a\"]')")
	p.Await("location.hash === '#a'")
	a.Do("wait_for", args{"text": "Milk"}).Has("The recording has ended")
	a.Fail("stop_recording", args{"filename": "../outside.yaml"}, "outside")
	a.Do("stop_recording", nil).Has(want...).Lacks("Pears", "Milk")
	a.Do("save_scenario", args{"clear": true}).Has("getByTestId('save')")

	// Each step is there once, in order, whoever made it.
	a.Do("navigate", args{"url": s.URL + "/login"})
	a.Do("start_recording", nil)
	p.Click("$('[name=user]')")
	p.Type("an")
	p.Await("$('[name=user]').value === 'an'")
	field := a.Snapshot().Ref(`textbox "Password"`)
	p.Type("n")
	p.Await("$('[name=user]').value === 'ann'")
	a.Do("batch", args{"steps": []args{
		{"tool": "type", "arguments": args{"target": field, "text": password}},
		{"tool": "click", "arguments": args{"target": "button"}},
	}})
	p.Click("$('#help')")
	p.Look("/help")
	p.Click("$('button')")
	s.await("helped")
	a.Do("wait_for", args{"text": "Orders"})
	a.Do("verify_text_visible", args{"text": "Orders"})
	a.Do("stop_recording", args{"filename": "turns.yaml"}).Has("9 steps").Lacks(password)
	const steps = `steps:
  - navigate: {url: /login}
  - type: {target: "getByRole('textbox', { name: 'User' })", text: ann}
  - type: {target: "getByRole('textbox', { name: 'Password' })", text: PASSWORD}
  - click: {target: button}
  - click: {target: "getByRole('link', { name: 'Help' })"}
  - tabs: {action: select, index: 1}
  - click: {target: "getByRole('button', { name: 'Thanks' })"}
  - tabs: {action: select, index: 0}
  - verify_text_visible: {text: Orders}`
	browsertest.Text(t, read(t, a.Dir, "turns.yaml")).Has(steps)
	a.Do("save_scenario", nil).Has(steps)

	// Afterwards, the chooser is the agent's again.
	a.Click("[type=file]").Has("browser_file_upload")
}
