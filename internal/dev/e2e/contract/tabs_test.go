package contract_test

import (
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestTabs(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	tabs := func(action string, more args) reply {
		t.Helper()
		more["action"] = action
		return a.Do("tabs", more)
	}
	second, popup := a.Page("/second", "<title>Second</title><h1>Two</h1>"), a.Page("/popup", "<title>Popup</title>")
	a.Open(`<title>First</title><a href=/popup target=_blank>Open</a>`).Lacks("Open tabs")
	tabs("new", args{"url": second}).Has("- 0: [First]", "- 1: (current) [Second]("+second+")", `heading "Two"`)
	a.Expect("document.title", "Second")
	tabs("select", args{"index": 0}).Has("- 0: (current) [First]", `link "Open"`)
	a.Expect("[document.title, document.visibilityState]", []string{"First", "visible"})

	r := a.Click("a")
	r.In("Events").Has("Tab 2 opened: " + popup)
	r.In("Open tabs").Has("- 0: (current) [First]", "- 2: [Popup]")
	a.Fail("tabs", args{"action": "select", "index": 3}, "no tab 3", "0 to 2")
	a.Fail("tabs", args{"action": "select"}, "index is required")
	tabs("close", args{"index": 1}).Has("- 1: [Popup]").Lacks("Second")
	tabs("close", args{}).Has("- 0: (current) [Popup]").Lacks("First")
	a.Expect("document.title", "Popup")
	tabs("close", args{}).Lacks("Popup")
	a.Do("navigate", args{"url": second})
	tabs("list", args{}).Has("- 0: (current) [Second]").Lacks("- 1:")

	a.Eval("document.cookie = 'kept=1'")
	a.Do("close", nil).Has("No open tabs")
	a.Do("close", nil)
	a.Do("navigate", args{"url": second})
	a.Expect("document.cookie", "")
}

func TestIsolatedContexts(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	page := a.Page("/", `<a href=/ target=_blank>Again</a>`)
	const state = "document.cookie + '|' + (localStorage.who ?? '')"
	open := func(name string) { a.Do("tabs", args{"action": "new", "url": page, "isolatedContext": name}) }
	signIn := func(who string) { a.Eval("document.cookie = 'who=' + (localStorage.who = '" + who + "')") }

	a.Do("navigate", args{"url": page})
	signIn("default")
	open("ann")
	a.Expect(state, "|")
	signIn("ann")
	a.Click("a").In("Open tabs").Has(`- 2: [](` + page + `) [isolatedContext="ann"]`)
	open("bob")
	a.Expect(state, "|")
	open("ann")
	a.Expect(state, "who=ann|ann")
	open("")
	a.Expect(state, "who=default|default")
}

func TestPageCrash(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	page := a.Page("/", `<button onclick="document.title = 'Alive'">B</button>`)
	ref := a.Do("navigate", args{"url": page}).Ref("button")
	a.Try("navigate", args{"url": "chrome://crash"})
	browsertest.Eventually(t, "the tab is marked", func() bool { return strings.Contains(a.Do("tabs", args{"action": "list"}).Text, "[crashed]") })
	a.Fail("click", args{"target": ref}, "crashed", "browser_navigate")
	a.Fail("snapshot", nil, "crashed")
	a.Fail("take_screenshot", nil, "crashed")
	a.Do("console_messages", nil)
	a.Click(a.Do("navigate", args{"url": page}).Ref("button"))
	a.Expect("document.title", "Alive")
	a.Fail("click", args{"target": ref}, "stale")
}
