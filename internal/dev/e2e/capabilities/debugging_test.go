package capabilities

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestInspect(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Serve("/app.css", "text/css", `body { font-size: 20px }
#save { color: blue; margin: 4px }
.primary { color: green !important; margin-top: 9px; width: 10 px }
.shut { display: none }
@layer base { button { color: gray !important } }
.veil { position: fixed; inset: 0; z-index: 7 }`)
	a.Serve("/built.css", "text/css", "p{padding:3px}\n/*# sourceMappingURL=built.map */")
	a.Serve("/built.map", "application/json", `{"version":3,"sources":["src/p.scss"],"mappings":"AAIA"}`)
	a.Serve("/app.js", "text/javascript", "\nsave.addEventListener('click', () => {}, {once: true});\ndocument.addEventListener('keydown', () => {})")
	a.Page("/frame", "<style>h1 { color: red }</style><h1>Framed</h1>")
	var many string
	for _, side := range strings.Fields("top right bottom left block-start block-end inline-start inline-end") {
		many += fmt.Sprintf("html > body > b#many:not(.few):not(.none) { margin-%[1]s: 1px; padding-%[1]s: 1px; border-%[1]s: solid; scroll-margin-%[1]s: 1px; scroll-padding-%[1]s: 1px }", side)
	}
	a.Open(`<link rel=stylesheet href=/app.css><link rel=stylesheet href=/built.css>
<style>p { text-indent: 2px }` + many + `</style>
<button id=save class=primary style="color: red">Save</button><div class=shut><p id=in>In</p></div><b id=many>Many</b>
<div style="height: 20px; overflow: hidden"><a id=cut href=# style="display: block; margin-top: 50px">Cut</a></div>
<a id=far href=# style="position: absolute; top: 5000px">Far</a><iframe src="{{cross}}/frame"></iframe><script src=/app.js></script>`)
	inspect := func(target string, properties ...string) browsertest.Reply {
		t.Helper()
		return a.Do("inspect", args{"target": target, "properties": properties})
	}
	inspect("#save").Has(`button "Save"`, "- color: rgb(128, 128, 128)\n  wins button { color: gray !important } /app.css:5\n  loses .primary { color: green !important } /app.css:3",
		"wins #save { margin: 4px } /app.css:2", "loses .primary { margin-top: 9px }", "invalid .primary { width: 10 px }",
		"Listeners:\n- click: /app.js:2\n- keydown on document: /app.js:3").Lacks("overed", "Hidden")
	inspect("#in", "fontSize", "padding-left", "text-indent", "colour").Has("Hidden by <div.shut>", ".shut { display: none } /app.css:4",
		"wins body { font-size: 20px } /app.css:1, inherited", "p { padding: 3px } src/p.scss:5", "p { text-indent: 2px } /page1:2", "colour: no such property")
	inspect("#cut").Has("Clipped by ", "style attribute { overflow: hidden }")
	inspect("#far").Has("Outside the viewport")
	a.Expect("scrollY", 0)
	if r := inspect("#many").Has("more. Name them in properties"); len(r.Text) > 4000 {
		t.Errorf("the reply has %d bytes", len(r.Text))
	}
	a.Eval("document.body.insertAdjacentHTML('beforeend', '<div class=veil></div>')")
	inspect("#save").Has("Covered by ", ".veil { z-index: 7 } /app.css:6")
	inspect("iframe >> internal:control=enter-frame >> h1").Has(`heading "Framed"`, "wins h1 { color: red } "+a.CrossURL+"/frame:1")
}

func TestProfile(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Serve("/app.js", "text/javascript", `function quick() {}
function spin() { for (const end = performance.now() + 150; performance.now() < end;); }
function unused() {}
async function load() {
  await fetch('/status/201', {method: 'POST'});
  banner.style.height = '300px';
}
go.onclick = () => { quick(); spin(); load() };`)
	url := a.Page("/app", `<button id=go>Go</button><div id=banner></div><h1>Moves down</h1><script src=/app.js></script>`)
	a.Do("profile", args{"tool": "navigate", "arguments": args{"url": url}}).In("Result").Has("GET /app.js => [200]", "/app.js:1")
	a.Do("profile", args{"tool": "browser_click", "arguments": args{"target": "#go"}, "filename": "trace.json"}).In("Result").
		Has(") spin /app.js:2", " quick /app.js:1", "POST /status/201 => [201]", "from load /app.js:5", "Long tasks:\n- ", `heading "Moves down"`).Lacks("unused")
	a.Expect("banner.style.height", "300px")
	trace := a.read("trace.json")
	for _, name := range (list{"TracingStartedInBrowser", "EventDispatch", "ProfileChunk"}) {
		if !gjson.Valid(trace) || !gjson.Get(trace, `traceEvents.#(name=="`+name+`")`).Exists() {
			t.Errorf("the trace has no %s: %.500s", name, trace)
		}
	}
	a.Do("profile", args{"tool": "click", "arguments": args{"target": "#go"}}).Has(" quick /app.js:1")
	a.Fail("profile", args{"tool": "click", "arguments": args{"target": "e999"}}, "e999")
	a.Fail("profile", args{"tool": "profile"}, "cannot hold another")
	a.Do("profile", args{"tool": "evaluate", "arguments": args{"function": "() => alert('Hi')"}}).Has("only requests", "dialog")
}
