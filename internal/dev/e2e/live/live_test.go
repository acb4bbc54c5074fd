package live_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// TestLiveView runs its parts in turn, each in a session of its own, as they share the person.
func TestLiveView(t *testing.T) {
	tokens := filepath.Join(t.TempDir(), "tokens")
	must(t, os.WriteFile(tokens, []byte("ada: "+adaToken+"\nbob: "+bobToken+"\n"), 0o600))
	server := start(t, "0", tokens)
	person := browsertest.Start(t, "--caps", "vision,devtools", "--timeout-action", "60000", "--timeout-settle", "0", "--allow-unrestricted-file-access")
	for _, part := range []struct {
		name string
		test func(*stage)
	}{
		{"login", testLogin}, {"popup", testPopup}, {"controls", testControls}, {"clipboard", testClipboard}, {"phone", testPhone},
		{"help", testHelp}, {"annotate", testAnnotate}, {"record", testRecord}, {"record-controls", testRecordControls},
		{"calls", testCalls}, {"truth", testTruth}, // the last, as it ends the server
	} {
		t.Run(part.name, func(t *testing.T) {
			s := &stage{service: server, t: t, person: &browsertest.Agent{Site: person.Site, T: t, Client: person.Client}}
			s.join(part.name, adaToken)
			part.test(s)
		})
	}
}

func testLogin(s *stage) {
	s.view("login", adaToken)
	s.shows("You have no session “login”")
	s.look("empty")
	s.agent.Open(rows + `<title><img src=x></title><form onsubmit="event.preventDefault(); if (confirm('Sure?')) document.body.innerHTML = '<h1>Code ' + code.value + '</h1>'">
		<input id=code aria-label=Code style="width: 100%; height: 100%"></form>`)
	for _, path := range []string{"/ui", "/ui/app.js", "/ui/state", "/ui/watch?session=login"} {
		s.expect(s.t, "GET "+path, "", 401, "token")
	}
	s.expect(s.t, "GET /ui/state", bobToken, 200, `"sessions":[]`)
	s.expect(s.t, "GET /ui/watch?session=login", bobToken, 404, "no session")

	s.titled("<img src=x>")
	s.shows("1 of 100")
	s.pictured(1)
	s.agent.Do("type", args{"target": "input", "text": "old"})
	s.shows("type target: input, text: old")
	s.look("watching")

	// The keyboard alone takes over, types, leaves the picture and comes back to it.
	s.person.Eval("control.focus()")
	s.press("Enter")
	s.shows("Shift+Esc leaves it")
	s.agent.Fail("snapshot", nil, "person has taken over", "try again")
	s.press("Control+a", "4", "x", "Backspace", "Shift+Escape")
	s.person.Expect("document.activeElement.textContent", "Hand back")
	for s.person.Eval("document.activeElement === keys") != "true" {
		s.press("Tab")
	}
	s.press("Shift+b", "+", "é", "Enter")
	s.shows("Sure?")
	s.press("Enter")
	s.until("sheet.hidden && document.activeElement === keys")
	s.press("Shift+Escape", "Enter")
	s.shows("The agent is in control")
	s.agent.Snapshot().Has(`heading "Code 4B+é"`, "has handed back")

	// Someone who leaves without handing back must not lock the agent out.
	s.takeOver()
	s.person.Do("navigate", args{"url": "about:blank"})
	browsertest.Eventually(s.t, "the agent has its session", func() bool { return !s.agent.Try("snapshot", nil).IsError })
}
