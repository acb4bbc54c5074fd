package tools

import (
	"context"
	"errors"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

type scrollArgs struct {
	Element string  `arg:"element" doc:"In words"`
	Target  target  `arg:"target" help:"What to scroll, or something in it. Default: the main pane"`
	To      string  `arg:"to" enum:"top,bottom,left,right" doc:"The edge to go to"`
	DX      float64 `arg:"dx" help:"Pixels right"`
	DY      float64 `arg:"dy" help:"Pixels down"`
	Until   string  `arg:"until" help:"Text to scroll to, also in a virtual list or feed. The others then give the direction"`
}

func (a *scrollArgs) check(*Executor) error {
	a.Until = strings.TrimSpace(a.Until)
	switch by := a.DX != 0 || a.DY != 0; {
	case a.To != "" && by:
		return errors.New("give to, or dx and dy, not both")
	case a.To == "" && !by && a.Until == "":
		return errors.New("give to, dx, dy or until")
	}
	return nil
}

var scrollTool = define(spec{
	name: "browser_scroll", title: "Scroll", effect: inputs,
	description: "Scroll with the wheel: to an edge, by a distance, or until a text shows. Other actions scroll to their target by themselves.",
}, func(ctx context.Context, c *call, a *scrollArgs) error {
	how := cdp.Scroll{To: a.To, By: cdp.Point{X: a.DX, Y: a.DY}, Until: a.Until}
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) { return p.Scroll(ctx, string(a.Target), how) }, a.steps)
})

func (a *scrollArgs) steps(d done) []step.Step {
	aim, turn := step.Mouse.Do("move", d.From.X, d.From.Y), step.Mouse.Do("wheel", d.By.X, d.By.Y)
	if a.Target != "" {
		aim = d.on.Do("hover")
	}
	if a.Until == "" {
		return []step.Step{aim, turn}
	}
	within := d.on // a search adds the locator of where it looked, unless that is the page
	if a.Target != "" {
		within = d.to
	}
	turn.Until = within.Then("getByText", a.Until).Then("first")
	return []step.Step{aim, turn, turn.Until.Do("scrollIntoViewIfNeeded")}
}

type selectTextArgs struct {
	onElement
	Text string `arg:"text,required" doc:"The first occurrence is selected. White space may differ, and so may letter case if nothing else matches"`
}

func (a *selectTextArgs) check(*Executor) error {
	if strings.TrimSpace(a.Text) == "" {
		return errors.New("text is empty. Give the words to select")
	}
	return nil
}

// Playwright can select only all of an element's text.
const (
	selectInField step.Function = `(el, text) => { const at = el.value.indexOf(text); el.focus(); el.setSelectionRange(at, at + text.length); }`
	selectInText  step.Function = `(el, text) => { el.focus(); getSelection().collapse(el); if (!window.find(text, true) && !window.find(text)) throw new Error('no such text'); }`
)

var selectTextTool = define(spec{
	name: "browser_select_text", title: "Select text", effect: inputs,
	description: "Select some text in a field, an editor or the page, to format, copy or replace it.",
}, func(ctx context.Context, c *call, a *selectTextArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.SelectPhrase(ctx, string(a.Target), a.Text) },
		func(d done) []step.Step {
			selecting := d.on.Do("evaluate", selectInText, strings.Join(strings.Fields(a.Text), " "))
			if d.Value != "" {
				selecting = d.on.Do("evaluate", selectInField, d.Value)
			}
			return []step.Step{selecting, d.on.Do("dispatchEvent", "mouseup")}
		})
})
