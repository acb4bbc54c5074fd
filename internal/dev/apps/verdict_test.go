//go:build apps

package apps

import (
	"context"
	"io"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
)

// The suite is worth only as much as its power to tell a bad reply from a good one.
func TestVerdicts(t *testing.T) {
	page := func(lines string) mcpclient.Reply {
		return mcpclient.Reply{Text: "### Snapshot\n```yaml\n- button \"Save\" [ref=e1]\n" + lines + "```"}
	}
	before, after := page(""), page("- text: Saved\n")
	refusal := mcpclient.Reply{Text: "### Error\nIt is covered.", IsError: true}
	for _, c := range []struct {
		name         string
		reply, later mcpclient.Reply
		fault        fault
		done         bool
		bytes        int
	}{
		{"true success", after, after, "", true, len(after.Text)},
		{"late effect", before, after, missingEffect, true, len(before.Text) + len(after.Text)},
		{"no effect", before, before, falseSuccess, false, 2 * len(before.Text)},
		{"error with an effect", refusal, after, falseError, true, len(refusal.Text) + len(after.Text)},
		{"true error", refusal, before, "", false, len(refusal.Text) + len(before.Text)},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			a := &agent{site: &site{t: t}, patience: time.Second, transcript: io.Discard}
			a.server = func(_ context.Context, tool string, _ any) (mcpclient.Reply, error) {
				if tool == "browser_click" {
					return c.reply, nil
				}
				return c.later, nil
			}
			a.memory.Learn(before.Section("Snapshot"))
			a.click(named("button", "Save"), shows("Saved"))
			s := a.steps[0]
			if s.fault != c.fault || s.done != c.done || s.bytes != c.bytes || (a.err == nil) != c.done {
				t.Errorf("got %+v and error %v, want fault %q, done %t and %d bytes", s, a.err, c.fault, c.done, c.bytes)
			}
		})
	}
}
