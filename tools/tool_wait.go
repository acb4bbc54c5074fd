package tools

import (
	"context"
	"errors"
	"time"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

type waitArgs struct {
	Time     *float64 `arg:"time" min:"0" help:"Seconds, at most 30; with a text, the timeout"`
	Text     string   `arg:"text" doc:"Text that must appear in some frame, in any letter case"`
	TextGone string   `arg:"textGone" doc:"Text that must go; checked before text"`
}

const maxWaitSeconds = 30

func (a *waitArgs) check(*Executor) error {
	if a.Time == nil && a.Text == "" && a.TextGone == "" {
		return errors.New("give time, text or textGone")
	}
	return nil
}

var waitTool = define(spec{
	name: "browser_wait_for", title: "Wait", effect: reads, waits: true,
	description: "Wait for text to appear or go, or for a time. Actions already wait for their effects.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *waitArgs) error {
	var limit time.Duration
	if a.Time != nil {
		limit = time.Duration(min(*a.Time, maxWaitSeconds) * float64(time.Second))
	}
	c.show(lookChanges)
	if a.Text == "" && a.TextGone == "" {
		start := time.Now()
		if err := p.Wait(ctx, limit); err != nil {
			return err
		}
		c.resultf("Waited for %v.", min(time.Since(start), limit).Round(time.Millisecond))
		c.ran(step.Page.Do("waitForTimeout", int(limit.Milliseconds())))
		return nil
	}
	for _, w := range []struct{ text, state, verb string }{{a.TextGone, "hidden", "go"}, {a.Text, "visible", "appear"}} {
		if w.text == "" {
			continue
		}
		if err := p.WaitForText(ctx, w.text, w.state == "visible", limit); err != nil {
			return err
		}
		c.resultf("Waited for %s to %s.", quote(w.text, 200), w.verb)
		c.ran(step.Page.Then("getByText", w.text).Then("first").Do("waitFor", step.With("state", w.state)))
	}
	return nil
}))
