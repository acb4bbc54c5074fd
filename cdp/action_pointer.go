package cdp

import (
	"context"
	"slices"
	"time"

	"github.com/chromedp/cdproto/input"

	"github.com/axwright/axwright/cdp/internal/fieldvalue"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/internal/remedy"
)

// Click describes a click.
type Click struct {
	Button    string // left (the default), right or middle
	Double    bool
	Modifiers []string // key names
	Position  *Point   // nil for any point that can be reached
}

// Click clicks the target once it is ready, and waits for what that causes.
func (p *Page) Click(ctx context.Context, target string, how Click) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		var before field
		var clicked *element
		seen, err := a.click(ctx, a.target(target), how, true, func(el *element) {
			a.Locators, clicked = nil, el
			a.claim(ctx, el)
			if n := el.node; n == nil || slices.Contains([]string{"checkbox", "radio", "switch"}, n.Role) {
				before, _ = el.field(ctx) // a failure leaves nothing to compare
			}
		})
		if err == nil {
			err = a.settle(ctx)
		}
		if err != nil {
			return err
		}
		primary := how.Button == "" || how.Button == "left"
		switch {
		case seen.Press == "half":
			return a.conclude(happenedBut("Only the first click landed: it moved or covered the target, so the second was held back."))
		case !primary:
			return nil
		case seen.Press == "hit" && !seen.Clicked:
			return a.conclude(unconfirmed("the press landed, but the page moved, covered or replaced the target, so it got no click event. Check whether the press was enough."))
		case how.Double || before.Kind != fieldvalue.Toggle || before.Silent || before.Type == "radio" && before.Value == "true":
			return nil
		}
		if now, ok := a.readBack(ctx, clicked); ok && now.Value == before.Value {
			return a.conclude(happenedBut("The click landed, but the %s is still %s.", before.Type, now.state()))
		}
		return nil
	})
}

// click presses and releases on the element that find gives. last says that
// this is the action's last input; before runs just ahead of each try.
func (a *action) click(ctx context.Context, find finder, how Click, last bool, before func(*element)) (seen injected.PressReport, err error) {
	if how.Button == "" {
		how.Button = "left"
	}
	var modifiers []keys.Key
	for _, name := range how.Modifiers {
		chord, err := keys.Parse(name, a.page.b.mac)
		if err != nil {
			return seen, err
		}
		modifiers = append(modifiers, chord.Key)
	}
	err = a.reach(ctx, find, withPosition(pressable, how.Position), func(el *element, at point) (err error) {
		if before != nil {
			before(el)
		}
		seen, err = a.guarded(ctx, el, last, func(in *sequence) {
			p := a.page
			bits := p.input.hold(in, modifiers)
			p.input.mouse(in, input.DispatchMouseEventParams{Type: "mouseMoved", Modifiers: bits}, at, "")
			(*in)[len(*in)-1] = a.beforePress((*in)[len(*in)-1])
			for count := int64(1); count == 1 || count == 2 && how.Double; count++ {
				event := input.DispatchMouseEventParams{Type: "mousePressed", Button: input.MouseButton(how.Button), ClickCount: count, Modifiers: bits}
				p.input.mouse(in, event, at, how.Button)
				event.Type = "mouseReleased"
				p.input.mouse(in, event, at, "")
			}
			p.input.release(in, modifiers)
		})
		return err
	})
	return seen, err
}

// beforePress wraps the wait for the move that is sent along with a press. If
// the move itself opens a dialog or hangs the page, nothing was clicked.
func (a *action) beforePress(move func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		// News of a dialog that the press opened can overtake the move's reply.
		patient, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(requestGrace, cancel) })()
		err := move(patient)
		if err != nil && patient.Err() != nil {
			a.retry()
			return context.Cause(ctx)
		}
		return err
	}
}

// guarded sends a press while every frame is set to swallow one that misses
// el. Since the page then saw nothing, a miss is a reason to try again.
func (a *action) guarded(ctx context.Context, el *element, last bool, send func(*sequence)) (injected.PressReport, error) {
	p := a.page
	a.arm()
	others := slices.DeleteFunc(read(p.b, p.frames.liveDocuments), func(d *document) bool { return d == el.doc })
	// Input takes another way into the page than calls do, and could overtake them.
	var guards sequence
	for _, d := range others {
		sent := d.script.Guard(0).Send()
		if read(p.b, func() bool { return d.frame.holds(el.doc.frame) }) {
			guards.add(sent.Done)
		}
	}
	guards.add(el.doc.script.Guard(el.id).Send().Done)
	docs := append([]*document{el.doc}, others...)
	var ends []injected.Pending[injected.PressReport]
	endGuards := func() {
		for _, d := range docs[len(ends):] {
			ends = append(ends, d.script.EndGuard().Send())
		}
	}
	defer endGuards()
	if err := a.wait(ctx, guards); err != nil {
		return injected.PressReport{}, err
	}
	var in sequence
	send(&in)
	if err := a.send(ctx, in, last); err != nil {
		return injected.PressReport{}, err
	}
	endGuards()
	ctx, stop := p.untilNavigation(ctx, el.doc.frame)
	defer stop()
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	seen, err := ends[0].Wait(ctx)
	if left(err) {
		return injected.PressReport{}, nil // only a press that got through can have caused that
	}
	if err != nil || seen.Press == "hit" || seen.Press == "half" {
		return seen, err
	}
	a.retry()
	swallowed := seen.Press == "missed"
	for _, end := range ends[1:] {
		if !swallowed {
			other, err := end.Wait(ctx)
			swallowed = err == nil && other.Press == "missed"
		}
	}
	if !swallowed {
		return seen, remedy.SnapshotAftermath.Errorf("the press did not reach the target's frame")
	}
	return seen, &retryableError{func(ctx context.Context) error {
		return remedy.Snapshot.Errorf("%s moves or gets covered whenever the pointer comes, so it was not clicked", p.label(ctx, el))
	}}
}

// Hover moves the pointer onto the target.
func (p *Page) Hover(ctx context.Context, target string) (Outcome, error) {
	return p.HoverAt(ctx, target, nil)
}

// HoverAt is Hover for one point of the target, or with nil for any.
func (p *Page) HoverAt(ctx context.Context, target string, position *Point) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		err := a.reach(ctx, a.target(target), withPosition(hoverable, position), func(el *element, at point) error {
			a.claim(ctx, el)
			if err := a.armed(ctx, el.doc); err != nil {
				return err
			}
			return a.send(ctx, p.input.approach(at), true)
		})
		if err != nil {
			return err
		}
		return a.settle(ctx)
	})
}

// armed arms the action and waits until d knows: input could overtake the call.
func (a *action) armed(ctx context.Context, d *document) error {
	a.arm()
	ctx, cancel := a.page.withShortTimeout(ctx)
	defer cancel()
	return d.script.BeginInput().Run(ctx)
}
