package cdp

import (
	"context"

	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
)

// These actions have no tool of their own. Scripts use them.

// onElement runs an action on a target that need not be visible.
func (p *Page) onElement(ctx context.Context, target string, do func(context.Context, *element) error) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		d, el, err := a.subject(ctx, target)
		if err != nil {
			return err
		}
		if el == nil {
			return CheckTarget(target)
		}
		if err := a.armed(ctx, d); err != nil {
			return err
		}
		return a.sendLast(ctx, func() error { return do(ctx, el) })
	})
}

// Focus gives the target the focus.
func (p *Page) Focus(ctx context.Context, target string) (Outcome, error) {
	return p.nudge(ctx, target, "focus")
}

// Blur takes the focus from the target.
func (p *Page) Blur(ctx context.Context, target string) (Outcome, error) {
	return p.nudge(ctx, target, "blur")
}

// ScrollIntoView scrolls to the target, unless it is in view.
func (p *Page) ScrollIntoView(ctx context.Context, target string) (Outcome, error) {
	return p.nudge(ctx, target, "scroll")
}

// SelectText focuses the target and selects all its text.
func (p *Page) SelectText(ctx context.Context, target string) (Outcome, error) {
	return p.nudge(ctx, target, "select")
}

func (p *Page) nudge(ctx context.Context, target, how string) (Outcome, error) {
	return p.onElement(ctx, target, func(ctx context.Context, el *element) error {
		ctx, cancel := p.withShortTimeout(ctx)
		defer cancel()
		return el.doc.script.Nudge(el.id, how).Run(ctx)
	})
}

// AwaitStill waits until the target is visible and has stopped moving, and scrolls to it.
func (p *Page) AwaitStill(ctx context.Context, target string) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		return a.reach(ctx, a.target(target), visible, func(*element, point) error { return nil })
	})
}

// SetFiles gives files to a file input, which may be hidden; none clears it.
func (p *Page) SetFiles(ctx context.Context, target string, files []string) (Outcome, error) {
	outcome, err := p.onElement(ctx, target, func(ctx context.Context, el *element) error {
		input, err := el.doc.script.FileField(el.id, len(files) == 0).Do(ctx)
		if err != nil || len(files) == 0 {
			return err
		}
		if err := (&element{doc: el.doc, id: input}).accepts(ctx, files, ""); err != nil {
			return err
		}
		open := &chooser{doc: el.doc, input: el.doc.script.Backend(input)}
		p.b.update(func() { p.modal.chooser = open })
		return nil
	})
	if err != nil || len(files) == 0 {
		return outcome, err
	}
	if outcome, err = p.Upload(ctx, files); err != nil {
		p.b.update(func() { p.modal.chooser = nil })
	}
	return outcome, err
}

// untargeted runs an action whose input goes to wherever the focus or the pointer is.
func (p *Page) untargeted(ctx context.Context, kind inputKind, send func(context.Context, *action, *document) error) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		top, _, err := a.subject(ctx, "")
		if err == nil {
			err = a.armed(ctx, top)
		}
		if err == nil {
			err = send(ctx, a, top)
		}
		if err != nil {
			return err
		}
		return a.settleHeard(ctx, top, kind)
	})
}

// AddInitScript runs source in each later document of the tab's own process, before the page's scripts.
func (p *Page) AddInitScript(ctx context.Context, source string) error {
	return p.operate(ctx, func(ctx context.Context) error {
		ctx, cancel := p.withShortTimeout(ctx)
		defer cancel()
		_, err := rpc.Call(ctx, p.session.Session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
		return err
	})
}
