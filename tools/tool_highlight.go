package tools

import (
	"context"

	"github.com/axwright/axwright/cdp"
)

type highlightArgs struct {
	onElement
	Style string `arg:"style" help:"More CSS for the box, such as outline: 3px dashed blue"`
}

var highlightTool = define(spec{
	name: "browser_highlight", title: "Highlight", effect: reads, capability: capDevtools,
	description: "Scroll to an element and draw a box over it, for a person or a screenshot. The box stays until it is hidden.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *highlightArgs) error {
	label, err := p.Highlight(ctx, string(a.Target), a.Style)
	if err == nil {
		c.resultf("Highlighted %s.", label)
	}
	return err
}))

type hideHighlightArgs struct {
	Element string `arg:"element" help:"In words"`
	Target  target `arg:"target" help:"Ref or selector; none hides all in the tab"`
}

var hideHighlightTool = define(spec{
	name: "browser_hide_highlight", title: "Hide highlights", effect: reads, capability: capDevtools,
	description: "Remove the boxes that browser_highlight drew.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *hideHighlightArgs) error {
	count, err := p.HideHighlight(ctx, string(a.Target))
	if err == nil {
		c.resultf("Highlights removed: %d.", count)
	}
	return err
}))
