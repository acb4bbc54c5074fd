package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/peers"
)

const flowTimeout = 3 * time.Minute

var errLeak = errors.New("a session saw another's state")

// state is what a flow reads back from its page.
type state struct {
	Tasks   []string
	Count   string
	Cookies string
	Stored  []string
}

// stateScript leaves the flow's mark, and returns every mark that it can see.
// Marks have names of their own, so in a shared context they pile up.
const stateScript = `() => {
  document.cookie = '%[1]s=1';
  localStorage.setItem('%[1]s', '1');
  return {
    tasks: [...document.querySelectorAll('li')].map((li) => li.textContent),
    count: document.getElementById('count').textContent,
    cookies: document.cookie,
    stored: Object.keys(localStorage),
  };
}`

// flow is one agent's visit in a new MCP session: it opens the app, adds two
// tasks, ticks one off, looks at the page, checks its real state, and leaves.
// Both servers get the same calls.
func flow(ctx context.Context, endpoint, site, mark string) (err error) {
	ctx, cancel := context.WithTimeout(ctx, flowTimeout)
	defer cancel()
	client, err := mcpclient.Dial(ctx, mcpclient.Remote{URL: endpoint})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, client.Close()) }()
	replies := map[string]mcpclient.Reply{}
	for _, step := range []struct {
		tool string
		args peers.Arguments
	}{
		{"navigate", peers.Arguments{URL: site}},
		{"type", peers.Arguments{Target: "#new", Text: mark + " milk", Submit: true}},
		{"type", peers.Arguments{Target: "#new", Text: mark + " eggs", Submit: true}},
		{"click", peers.Arguments{Target: "li:first-child input"}},
		{"snapshot", peers.Arguments{}},
		{"evaluate", peers.Arguments{Function: fmt.Sprintf(stateScript, mark)}},
		{"close", peers.Arguments{}},
	} {
		reply, err := client.Call(ctx, "browser_"+step.tool, step.args)
		if err != nil {
			return err
		}
		if reply.IsError {
			return fmt.Errorf("%s: %.300s", step.tool, reply.Text)
		}
		replies[step.tool] = reply
	}
	var seen state
	if err := json.Unmarshal([]byte(replies["evaluate"].Section("Result")), &seen); err != nil {
		return fmt.Errorf("the page's state: %w: %.300s", err, replies["evaluate"].Text)
	}
	return seen.check(mark, replies["snapshot"].Text)
}

func (s state) check(mark, snapshot string) error {
	for _, item := range append(append(strings.Split(s.Cookies, "; "), s.Stored...), s.Tasks...) {
		if item != "" && !strings.HasPrefix(item, mark) {
			return fmt.Errorf("%w: %s found %q", errLeak, mark, item)
		}
	}
	if len(s.Tasks) != 2 || s.Count != "1 item left" || s.Cookies == "" || len(s.Stored) == 0 {
		return fmt.Errorf("%s ended with %+v", mark, s)
	}
	if !strings.Contains(snapshot, mark+" eggs") || !strings.Contains(snapshot, s.Count) {
		return fmt.Errorf("the snapshot of %s lacks its tasks: %.400s", mark, snapshot)
	}
	return nil
}
