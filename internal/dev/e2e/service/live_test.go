package service_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// TestLiveView has a second axwright play the person, in a browser of its own.
func TestLiveView(t *testing.T) {
	t.Parallel()
	s := start(t, "--auth-token-file", write(t, filepath.Join(t.TempDir(), "tokens"), "ada: ada-token\nbob: bob-token\n"))
	person := browsertest.Start(t, "--caps", "vision", "--timeout-action", "60000", "--timeout-settle", "0")
	login := person.Page("/login", `<title><img src=x></title><body style="margin: 0; background: lime">
		<form onsubmit="event.preventDefault(); if (confirm('Sure?')) document.body.innerHTML = '<h1>Code ' + code.value + '</h1>'">
		<input id=code aria-label=Code style="width: 50vw; height: 50vh"></form>`)
	agent := s.agent(t, person.Site, mcpclient.Remote{URL: "/mcp?session=checkout", Token: "ada-token"})
	agent.Do("navigate", args{"url": login})

	for _, path := range []string{"/ui", "/ui/app.js", "/ui/state", "/ui/watch?session=checkout"} {
		s.do(t, "GET "+path, "").is(401)
	}
	s.do(t, "GET /ui/state", "", bob).is(200, `"sessions":[]`)
	s.do(t, "GET /ui/watch?session=checkout", "", bob).is(404)

	until := func(condition string) {
		t.Helper()
		browsertest.Eventually(t, condition, func() bool { return person.Eval(condition) == "true" })
	}
	shows := func(text string) { t.Helper(); until(fmt.Sprintf("document.body.innerText.includes(%q)", text)) }
	person.Do("navigate", args{"url": strings.Replace(s.url, "://", "://ada:ada-token@", 1) + "/ui"})
	shows("<img src=x>")
	shows("1 of 100")
	until(`(() => {
		const pen = document.createElement('canvas').getContext('2d');
		pen.drawImage(picture, 0, 0, 100, 100);
		const [red, green] = pen.getImageData(90, 90, 1, 1).data;
		return red < 50 && green > 200;
	})()`)
	agent.Do("type", args{"target": "input", "text": "old"})
	shows("type target: input, text: old")

	person.Click("text=Take over")
	shows("You are in control")
	agent.Fail("snapshot", nil, "person has taken over", "try again")
	var x, y float64
	if _, err := fmt.Sscanf(person.Eval("((b) => [b.x + b.width / 4, b.y + b.height / 4])(picture.getBoundingClientRect())"), "[%f,%f]", &x, &y); err != nil {
		t.Fatal(err)
	}
	person.Do("mouse_click_xy", args{"x": x, "y": y})
	for _, key := range []string{"Control+a", "4", "x", "Backspace", "Shift+b", "+", "é", "Enter"} {
		person.Do("press_key", args{"key": key})
	}
	shows("Sure?")
	person.Click("#accept")
	until("dialog.hidden")
	person.Click("text=Hand back")
	shows("The agent is in control")
	agent.Snapshot().Has(`heading "Code 4B+é"`, "has handed back")

	// Someone who leaves without handing back must not lock the agent out.
	person.Click("text=Take over")
	shows("You are in control")
	person.Do("close", nil)
	browsertest.Eventually(t, "the agent has its session", func() bool { return !agent.Try("snapshot", nil).IsError })
}
