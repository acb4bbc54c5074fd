package tools

import (
	"context"
	"fmt"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

// These tools do what the REST actions ask for and no listed tool does.

// maxElementText is far above maxText, because a program compares the whole.
const maxElementText = 1 << 20

var getTextTool = define(spec{
	name: "browser_get_text", title: "Get text", effect: reads, unlisted: true,
	description: "Return an element's text, or a field's value, as a JSON string.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *onElement) error {
	text, err := p.Text(ctx, string(a.Target))
	if err != nil {
		return err
	}
	if len(text) > maxElementText {
		return fmt.Errorf("the text is %d bytes, over the limit of %d. Target a smaller element, or use browser_read", len(text), maxElementText)
	}
	c.json = axtree.Quote(c.redact(text))
	c.Results = append(c.Results, c.json)
	return nil
}))

type setCheckedArgs struct {
	onElement
	Checked bool `arg:"checked,required"`
}

var setCheckedTool = define(spec{
	name: "browser_set_checked", title: "Check or uncheck", effect: inputs, unlisted: true,
	description: "Set a checkbox, switch or radio button, and click only if it differs.",
}, func(ctx context.Context, c *call, a *setCheckedArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.Check(ctx, string(a.Target), a.Checked) },
		setting())
})

type waitForSelectorArgs struct {
	onElement
	State string `arg:"state" enum:"visible,hidden,attached,detached" default:"visible" doc:"The first and third need one match to be so, the others all"`
}

var waitForSelectorTool = define(spec{
	name: "browser_wait_for_selector", title: "Wait for an element", effect: reads, unlisted: true,
	description: "Wait, up to the action timeout, for a selector to reach a state. It may match several elements.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *waitForSelectorArgs) error {
	c.show(lookChanges)
	return p.WaitForSelector(ctx, string(a.Target), a.State)
}))
