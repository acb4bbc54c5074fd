package live_test

import (
	"fmt"
	"os"
	"strings"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func testCalls(s *stage) {
	s.agent.Open(rows + `<input type=password aria-label=Password>`)
	s.agent.Eval("'early hunter22'")
	s.agent.Do("type", args{"target": "input", "text": "hunter22"})
	s.agent.Fail("click", args{"target": "e999"})
	s.view("calls", adaToken)
	listed := func(want ...string) {
		s.t.Helper()
		s.until(fmt.Sprintf(`[...calls.children].map((li) => li.className + ' ' + li.querySelector('b').textContent).join() === %q`, strings.Join(want, ",")))
	}
	listed("failed click", "ok type", "ok evaluate", "ok navigate")
	browsertest.Text(s.t, s.person.Eval("calls.textContent")).Has("early").Lacks("hunter22")

	// A headless tab is never hidden.
	hide := func(hidden bool) {
		s.person.Eval(fmt.Sprintf(`(Object.defineProperty(document, 'hidden', {value: %t, configurable: true}), document.dispatchEvent(new Event('visibilitychange')))`, hidden))
	}
	hide(true)
	s.until("control.hidden")
	s.agent.Snapshot()
	hide(false)
	listed("ok snapshot", "failed click", "ok type", "ok evaluate", "ok navigate")

	s.agent.Do("close", nil)
	s.shows("The session’s browser is closed")
	s.agent.Open(rows)
	s.shows("The agent is in control")
	s.pictured(1)
}

func testTruth(s *stage) {
	says := func(headline string) {
		s.t.Helper()
		s.until(fmt.Sprintf("headline.textContent === %q", headline))
	}
	resumes := func() {
		s.t.Helper()
		s.agent.Open(rows + "<title>Private</title>")
		says("The agent is in control.")
		s.person.Expect("detail.textContent", "")
		s.pictured(1)
	}
	s.view("truth", adaToken)
	resumes()
	s.expect(s.t, "DELETE /v1/session?session=truth", adaToken, 204, "")
	says("This session has ended.")
	s.look("ended")
	resumes()

	// As after a change of network, the view loses its stream and the server does not notice.
	s.takeOver()
	s.person.Eval(`(window.unhooked = [AbortController.prototype.abort, ReadableStreamDefaultReader.prototype.read],
		AbortController.prototype.abort = () => { AbortController.prototype.abort = unhooked[0] },
		ReadableStreamDefaultReader.prototype.read = function () {
			ReadableStreamDefaultReader.prototype.read = unhooked[1];
			window.kept = this;
			return Promise.reject();
		}, reload.click(), 0)`)
	s.shows("The connection broke")
	says("The agent is in control.")

	s.takeOver()
	s.stop()
	says("The server cannot be reached.")
	s.look("unreachable")
	s.service = start(s.t, s.url[strings.LastIndex(s.url, ":")+1:], s.tokens)
	says("The server restarted.")
	s.join("truth", adaToken)
	resumes()

	// Ada keeps a second token, with which her agent sees that it has the session back.
	s.takeOver()
	bare := s.begin(s.t, "GET /ui/watch?session=truth", adaToken) // a client that would not leave by itself
	must(s.t, os.WriteFile(s.tokens, []byte("ada: second-token\n"), 0o600))
	bare(200, "event: revoked")
	says("Your token was revoked.")
	s.person.Expect("[picture.hasAttribute('src'), calls.children.length, document.body.textContent.includes('Private')]", []any{false, 0, false})
	s.join("truth", "second-token")
	browsertest.Eventually(s.t, "the agent has its session", func() bool { return !s.agent.Try("snapshot", nil).IsError })
	s.look("revoked")

	// A view that had no stream open cannot know why its login stopped working.
	s.view("none", "second-token")
	s.shows("You have no session")
	must(s.t, os.WriteFile(s.tokens, []byte("ada: a-third-token\n"), 0o600))
	says("The login failed.")
	s.shows("Log in again")
}
