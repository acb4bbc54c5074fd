package cdp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/selector"
)

// Outcome describes an action that was carried out.
type Outcome struct {
	// Locators find the action's targets again, in order, as Playwright code.
	Locators []string
	// Notes say how the result differs from what the caller may expect.
	Notes []string
	// Secret is set when the target is a password field.
	Secret bool
	// Plain is set when the target has been seen to be no password field.
	Plain bool
	// SecretName is set when the text entered was the secret of that name.
	SecretName string
	// Method is Playwright's for what was done, where the tool leaves it open.
	Method string
	// From is where a gesture began: in the target for a drag, in the viewport for
	// a scroll. By is how far the wheel was turned, in a search each time.
	From, By Point
	// Value is the text that was selected, if it is part of a field's value.
	Value string
	// Options name the chosen options of a select as Playwright reads them.
	Options []string
	// Choices take their place where a text could name another option. Each has a Label or an Index.
	Choices []Choice

	held  *field                     // the target as it was read back
	steps map[string][]selector.Step // by locator
}

// Steps returns one of the Locators as data, or nil if it is empty.
func (o Outcome) Steps(locator string) []selector.Step { return o.steps[locator] }

// ActionOptions change what an action requires of its target, and what it does.
type ActionOptions struct {
	// Force acts on a target that is disabled, moving or covered, and on a field that is hidden.
	Force bool
	// Trial waits until the target is ready, and sends no input.
	Trial bool
	// Mouse keeps clicks from becoming taps on an emulated phone.
	Mouse bool
	// NoWait ends a click or a key press without waiting for its effects.
	NoWait bool
}

type actionOptionsKey struct{}

// WithActionOptions sets the options of the actions under ctx.
func WithActionOptions(ctx context.Context, options ActionOptions) context.Context {
	return context.WithValue(ctx, actionOptionsKey{}, options)
}

func optionsOf(ctx context.Context) ActionOptions {
	options, _ := ctx.Value(actionOptionsKey{}).(ActionOptions)
	return options
}

// errTrialPassed ends a trial where the input would begin.
var errTrialPassed = errors.New("the target is ready")

// action is one run of perform.
type action struct {
	Outcome
	page  *Page
	frame *frame // of the target, once known
	since int64  // by b.clock: what begins later was caused by the action
	// delivered is set once the last input is on its way, from when on a dialog
	// or a closed tab is the action's result and not its failure.
	delivered bool
	// unread is set from a field's input until there is a verdict.
	unread    bool
	framesDue time.Time
	// startingAt is when the new top document was last seen with nothing to show.
	startingAt time.Time
	keyDelay   time.Duration
	// inBoxes says that keys go to a row of boxes, along which the page moves the focus.
	inBoxes bool
	// tapped says that the last click was made with a finger.
	tapped bool
	// began is when the input was about to be sent, by the browser's clock, and
	// detached how many frames had gone by then.
	began    float64
	detached int
	// listed holds what was on the page before a widget was opened.
	listed map[axtree.Key]bool
}

func (a *action) note(format string, args ...any) {
	a.Notes = append(a.Notes, fmt.Sprintf(format, args...))
}

// perform runs an action and decides whether it succeeded.
func (p *Page) perform(ctx context.Context, do func(context.Context, *action) error) (Outcome, error) {
	return (&action{page: p}).run(ctx, do)
}

// sent is an action whose input went out at since. A dialog or a closed tab may
// have come of it already, so that run does not even begin its work.
func (p *Page) sent(since int64) *action { return &action{page: p, since: since, delivered: true} }

// await waits for what an action that has been sent leads to.
func (a *action) await(ctx context.Context) error {
	_, err := a.run(ctx, func(ctx context.Context, a *action) error { return a.settle(ctx) })
	return err
}

func (a *action) run(ctx context.Context, do func(context.Context, *action) error) (Outcome, error) {
	limited, stop := a.page.untilLogin(ctx)
	defer stop()
	err := a.page.operate(limited, func(ctx context.Context) error { return do(ctx, a) })
	if err = a.finish(ctx, err); err != nil && a.since != 0 {
		err = a.page.blamePrompt(ctx, err)
	}
	return a.Outcome, err
}

// settleOpener waits for the tab that a popup has handed back to.
func (a *action) settleOpener(ctx context.Context) error {
	opener := a.page.opener
	if opener == nil || opener != opener.c.Current() {
		return nil
	}
	return opener.sent(a.since).await(ctx)
}

// sequence is input events that are sent together. Presses and releases
// go out at once, so that no dialog or cancellation leaves a key held down.
type sequence []func(context.Context) error

func (in *sequence) add(wait func(context.Context) error) { *in = append(*in, wait) }

// deliver runs send, which sends input; last says that no more will follow. Only
// it and retry write delivered.
func (a *action) deliver(last bool, send func() error) error {
	a.delivered = last
	return send()
}

// send delivers events. With none, it says whether those before were the last.
func (a *action) send(ctx context.Context, in sequence, last bool) error {
	return a.deliver(last, func() error { return a.wait(ctx, in) })
}

// sendLast delivers the last input, and waits for what the action caused.
func (a *action) sendLast(ctx context.Context, send func() error) error {
	if err := a.deliver(true, send); err != nil {
		return err
	}
	return a.settle(ctx)
}

// retry records that the page has not seen the input, which may be sent again.
func (a *action) retry() { a.delivered = false }

// wait returns when the page has handled all the events.
func (a *action) wait(ctx context.Context, in sequence) error {
	ctx, cancel := a.page.withShortTimeout(ctx)
	defer cancel()
	for _, wait := range in {
		err := wait(ctx)
		// The tab's closing is known only once its session has ended.
		if rpc.Refused(err) && a.delivered {
			grace := time.Now().Add(requestGrace)
			if stop := a.page.b.waitUntil(ctx, grace, func() bool { return a.page.activity > a.since }); stop != nil {
				return stop
			}
			if read(a.page.b, func() bool { return a.page.activity > a.since }) {
				continue
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// linger lets the page handle the events so far, and then waits. What is pressed
// is released in any case, so a failure is left to the sequence.
func (a *action) linger(ctx context.Context, in *sequence, delay time.Duration) {
	if delay <= 0 {
		return
	}
	err := a.wait(ctx, *in)
	if err == nil {
		err = sleep(ctx, delay)
	}
	*in = sequence{func(context.Context) error { return err }}
}

// ask makes a call to d, for no longer than it stays and answers.
func ask[T any](ctx context.Context, d *document, call injected.Call[T]) (T, error) {
	p := d.frame.page
	ctx, stop := p.untilNavigation(ctx, d.frame)
	defer stop()
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	return call.Do(ctx)
}

// rendered waits for the next frame of the target's document.
func (a *action) rendered(ctx context.Context, d *document) error {
	_, err := ask(ctx, d, d.script.Rendered())
	return err
}

// left reports whether err only says that the action's document has gone.
func left(err error) bool { return errors.Is(err, errGone) || errors.Is(err, errNavigation) }
