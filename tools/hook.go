package tools

import (
	"context"

	"github.com/axwright/axwright/cdp"
)

// hook is a feature's part in every call. Each stage may be nil. All run while
// the call has its session's turn. State that outlasts the call is kept in pool.State.
type hook struct {
	// before runs first. An error is the call's reply, and no other stage follows.
	before func(*call, boundCall) error
	// beforeStep and afterStep run around the call's tool, and around each step
	// of a batch or macro. An error keeps the step from running.
	beforeStep func(context.Context, *call, boundCall) error
	afterStep  func(*call, boundCall, error)
	// closing runs before a tool closes a tab, or with nil the browser.
	closing func(context.Context, *call, *cdp.Page)
	// report runs before the page's state is added to a reply that will be read.
	report func(context.Context, *call, boundCall)
	// event sees each of the browser's events as it is reported.
	event func(*call, cdp.Event)
	// after gets the finished result, which it may change.
	after func(context.Context, *call, boundCall, *Result)
}

// hooks run in this order, but afterStep and after in reverse: the first hook
// wraps all the others.
var hooks = []hook{
	{before: showCall, closing: forgetCalls},
	{before: refuseIfTakenOver},
	{before: beginTrace, event: traceTab, after: traceCall},
	{before: beginDetail, after: addDetail},
	{after: shape},
	{beforeStep: permitOutputs},
	{beforeStep: checkOutputs},
	{beforeStep: enterMacro, afterStep: leaveMacro},
	{beforeStep: withdrawAsk},
	{beforeStep: checkChooser},
	{beforeStep: checkPrompt},
	{beforeStep: noteAction},
	{beforeStep: pauseHand, afterStep: resumeHand, report: reportHand},
	{afterStep: record},
	{report: checkpoint},
	{report: followVideo, closing: cutVideo},
	{report: reportNews},
	{report: reportReturn},
	{report: reportAnswer},
	{report: reportPageTools},
}

func (c *call) closing(ctx context.Context, p *cdp.Page) {
	for _, h := range hooks {
		if h.closing != nil {
			h.closing(ctx, c, p)
		}
	}
}

func (c *call) heard(e cdp.Event) {
	for _, h := range hooks {
		if h.event != nil {
			h.event(c, e)
		}
	}
}

// checkpoint saves what a crash would lose, while the page is being reported.
func checkpoint(ctx context.Context, c *call, b boundCall) {
	if b.tool.effect != reads || c.look != lookNone {
		finish := c.session.Checkpoint()
		c.afterReport = append(c.afterReport, func() { finish(ctx) })
	}
}
