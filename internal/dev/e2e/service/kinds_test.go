package service_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// testKinds checks that a failure has one kind, whichever way it was asked for.
func testKinds(t *testing.T, s *service) {
	page := browsertest.NewSite(t).Page("/", `<button id="once" onclick="this.remove()">Once</button><button id="off" disabled>Stays</button><button id="on">On</button>`)
	tool := func(name string, arguments args) args {
		return args{"action": name, "arguments": arguments}
	}
	code := func(body string) args {
		return tool("browser_run_code_unsafe", args{"code": "async (page) => {" + body + "}"})
	}
	e := s.execute(t, script("kinds", args{"action": "goto", "url": page}, args{"action": "browser_snapshot"}, args{"action": "click", "selector": "#once"}))
	ref := regexp.MustCompile(`Once\W+ref=(e\d+)`).FindSubmatch(e.Results[1].Value)
	if !e.OK || ref == nil {
		t.Fatalf("%+v", e)
	}
	for _, c := range []struct {
		action        args
		kind, message string
	}{
		{args{"action": "click", "selector": "#once", "timeout": 100}, "not_found", "Nothing matches"},
		{tool("browser_click", args{"target": string(ref[1])}), "not_found", "was removed from the page. Use a ref from a new browser_snapshot."},
		{code(`await page.click('#once')`), "not_found", "TimeoutError: page.click: nothing matches"},
		{code(`await page.click('#once', {timeout: 50})`), "not_found", "Timeout 50ms exceeded"},
		{code(`await Promise.all([page.setViewportSize({width: 500, height: 500}), page.fill('#on', 'x')])`), "denied", "browser_resize"},
		{code(`await page.click('#once', {timeout: 50}).catch(() => {}); throw new Error('mine')`), "failed", "mine"},
		{code(`await page.click('#off', {timeout: 50})`), "failed", "is not enabled"},
		{code(`await page.fill('#on', 'x')`), "failed", "click the element and use browser_press_key"},
		{args{"action": "wait_for_selector", "selector": "#off", "state": "detached", "timeout": 100}, "timeout", "is not detached"},
		{tool("browser_wait_for", args{"textGone": "Stays", "time": 0.1}), "timeout", "is still there after 100ms. Take a browser_snapshot"},
		{tool("browser_wait_for", args{"text": "Never", "time": 0.1}), "timeout", "did not appear within 100ms"},
		{code(`await page.locator('#off').waitFor({state: 'detached', timeout: 50})`), "timeout", "is not detached"},
	} {
		got := s.execute(t, script("kinds", c.action)).Results[0].Error
		if got.Kind != c.kind || strings.Count(got.Message, c.message) != 1 {
			t.Errorf("%v: want %s with %q, got %+v", c.action, c.kind, c.message, got)
		}
	}
}
