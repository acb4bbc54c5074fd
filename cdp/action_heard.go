package cdp

import (
	"context"

	"github.com/axwright/axwright/internal/remedy"
)

// Chrome also acknowledges input that it drops, as it does while a prompt of its
// own is up. So the page is asked whether it heard any.

// inputKind is what a page can be asked about.
type inputKind string

const (
	keyInput     inputKind = "key"
	pointerInput inputKind = "pointer"
	unheardInput inputKind = "" // input of which a page need not hear
)

var errDropped = remedy.Leave.Errorf("the page did not get the input: the browser held it back, as it does behind a prompt of its own")

// armed arms the action and waits until d knows: input could overtake the call.
func (a *action) armed(ctx context.Context, d *document) error {
	a.arm()
	a.detached = read(a.page.b, func() int { return a.page.frames.detached })
	ctx, cancel := a.page.withShortTimeout(ctx)
	defer cancel()
	return d.script.BeginInput().Into(ctx, &a.began)
}

// settleHeard settles, and fails if no frame got the input since armed. The
// question travels with those of settling, and costs no round trip.
func (a *action) settleHeard(ctx context.Context, d *document, kind inputKind) error {
	answer := a.askHeard(d, kind)
	if !optionsOf(ctx).NoWait {
		if err := a.settle(ctx); err != nil {
			return err
		}
	}
	return answer(ctx)
}

// askHeard asks d about the input since armed. Its result awaits the answer, and
// if that is no asks all frames. One that cannot answer may have got the input.
func (a *action) askHeard(d *document, kind inputKind) func(context.Context) error {
	p := a.page
	if kind == unheardInput {
		return func(context.Context) error { return nil }
	}
	first := d.script.MayHaveHeard(string(kind), a.began, false).Send()
	return func(ctx context.Context) error {
		ctx, stop := p.untilNavigation(ctx, d.frame)
		defer stop()
		ctx, cancel := context.WithTimeout(ctx, frameGrace)
		defer cancel()
		if heard, err := first.Wait(ctx); heard || err != nil {
			return nil //nolint:nilerr // see above
		}
		docs := read(p.b, p.frames.liveDocuments)
		blind := read(p.b, func() bool { return len(p.frames.byID) > len(docs) })
		if read(p.b, func() bool { return p.frames.detached != a.detached }) {
			return nil
		}
		for _, d := range docs {
			heard, err := d.script.MayHaveHeard(string(kind), a.began, blind).Do(ctx)
			if heard || err != nil || read(p.b, func() bool { return d.frame.committed > a.since }) {
				return nil //nolint:nilerr // see above
			}
		}
		if top := read(p.b, p.frames.main.current); top == nil || kind == pointerInput && (rawMouse{a, top}).within(ctx, p.input.pointer) != nil {
			return nil
		}
		a.retry()
		return errDropped
	}
}
