package cdp

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/axwright/axwright/cdp/internal/fieldvalue"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/keys"
	"github.com/axwright/axwright/internal/remedy"
)

// Click describes a click.
type Click struct {
	Button    string // left (the default), right or middle
	Double    bool
	Count     int           // in place of Double
	Delay     time.Duration // between each press and its release
	Steps     int           // the pointer's moves to the target; default 1
	Tap       bool          // with a finger, on a touch screen
	Modifiers []string      // key names; nil for those that are held
	Position  *Point        // nil for any point that can be reached
}

func (c Click) count() int {
	if c.Double {
		return 2
	}
	return max(c.Count, 1)
}

func (c Click) primary() bool { return c.Button == "" || c.Button == "left" }

var errNoTouch = errors.New("the page has no touch screen. Click instead, or emulate a device that has one")

// takesTaps reports whether a person would click with a finger.
func (p *Page) takesTaps(ctx context.Context) bool {
	e := p.b.cfg.Emulation
	return e.Mobile && e.Touch && !optionsOf(ctx).Mouse && len(p.input.buttons) == 0
}

// Click clicks the target once it is ready, and waits for what that causes.
func (p *Page) Click(ctx context.Context, target string, how Click) (Outcome, error) {
	if how.Tap && !p.b.cfg.Emulation.Touch {
		return Outcome{}, errNoTouch
	}
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		var before field
		var clicked *element
		seen, err := a.click(ctx, a.target(target), how, true, func(el *element) {
			a.Locators, clicked = nil, el
			a.claim(ctx, el)
			if n := el.node; n == nil || slices.Contains(toggleRoles, n.Role) {
				before, _ = el.field(ctx) // a failure leaves nothing to compare
			}
		})
		if a.tapped {
			a.Method = "tap"
		}
		if err != nil || optionsOf(ctx).NoWait {
			return err
		}
		if err := a.settle(ctx); err != nil {
			return err
		}
		switch {
		case seen.Press == "half":
			return a.conclude(happenedBut("Only the first click landed: it moved or covered the target, so the second was held back."))
		case !how.primary():
			return nil
		case seen.Press == "hit" && !seen.Clicked:
			return a.conclude(unconfirmed("the press landed, but the page moved, covered or replaced the target, so it got no click event. Check whether the press was enough."))
		case how.count() > 1 || optionsOf(ctx).Force || before.Kind != fieldvalue.Toggle || before.Silent || before.Type == "radio" && before.Value == "true":
			return nil
		}
		if now, ok := a.readBack(ctx, clicked); ok && now.Value == before.Value {
			return a.conclude(happenedBut("The click landed, but the %s is still %s.", before.Type, now.state()))
		}
		return nil
	})
}

// parseModifiers reads key names, or for nil returns the modifiers that are held.
func (s *inputState) parseModifiers(names []string) (modifiers []keys.Key, err error) {
	if names == nil {
		return s.modifiers(), nil
	}
	for _, name := range names {
		chord, err := keys.Parse(name, s.page.b.mac)
		if err != nil {
			return nil, err
		}
		modifiers = append(modifiers, chord.Key)
	}
	return modifiers, nil
}

// click presses and releases on the element that find gives. last says that
// this is the action's last input; before runs just ahead of each try.
func (a *action) click(ctx context.Context, find finder, how Click, last bool, before func(*element)) (seen injected.PressReport, err error) {
	p := a.page
	modifiers, err := p.input.parseModifiers(how.Modifiers)
	if err != nil {
		return seen, err
	}
	if before == nil {
		before = func(*element) {}
	}
	plain := how.primary() && how.count() == 1 && len(modifiers) == 0 && how.Delay == 0
	tap := how.Tap || plain && p.takesTaps(ctx)
	want := withPosition(pressable, how.Position)
	want.Unseen = plain && how.Position == nil
	err = a.reach(ctx, find, want, func(el *element, at point) (err error) {
		before(el)
		a.tapped = tap
		seen, err = a.guarded(ctx, el, last, func(in *sequence) {
			held := p.input.holdOnly(in, modifiers)
			defer p.input.holdOnly(in, held)
			if tap {
				p.input.touch(in, at)
				return
			}
			if steps := min(how.Steps, maxMouseSteps); steps > 1 {
				err := a.glide(ctx, el.doc, between(p.input.pointer, at, steps-1, steps), steps-1)
				if err != nil {
					a.retry()
					in.add(func(context.Context) error { return err })
					return
				}
			}
			p.input.moveTo(in, at)
			(*in)[len(*in)-1] = a.beforePress((*in)[len(*in)-1])
			a.clicks(ctx, in, MouseClick{Button: how.Button, Count: how.count(), Delay: how.Delay})
		})
		return err
	})
	if unseen, ok := errors.AsType[*unseenError](err); ok {
		before(unseen.el)
		err = a.activate(ctx, unseen.el, last)
	}
	return seen, err
}

// activate clicks a control as a screen reader does.
func (a *action) activate(ctx context.Context, el *element, last bool) error {
	a.frame = el.doc.frame
	if err := a.armed(ctx, el.doc); err != nil {
		return err
	}
	a.note("No pointer can reach this control, which is for screen readers, so it was clicked by script.")
	return a.deliver(last, func() error {
		if _, err := ask(ctx, el.doc, el.doc.script.Activate(el.id)); !left(err) {
			return err
		}
		return nil
	})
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
	deliver := func() error {
		return a.deliver(last, func() error {
			var in sequence
			send(&in)
			return a.wait(ctx, in)
		})
	}
	if optionsOf(ctx).Force {
		return injected.PressReport{}, a.unguarded(ctx, el.doc, deliver)
	}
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
	if err := deliver(); err != nil {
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

// unguarded delivers a press to whatever is under the pointer.
func (a *action) unguarded(ctx context.Context, d *document, deliver func() error) error {
	err := a.armed(ctx, d)
	if err == nil {
		err = deliver()
	}
	if err == nil && a.tapped {
		err = a.awaitTap(ctx, d)
	}
	if err != nil {
		return err
	}
	return a.askHeard(d, pointerInput)(ctx)
}

// Hover describes a hover.
type Hover struct {
	Modifiers []string // key names; nil for those that are held
	Position  *Point   // nil for any point that can be reached
}

// Hover moves the pointer onto the target.
func (p *Page) Hover(ctx context.Context, target string) (Outcome, error) {
	return p.HoverWith(ctx, target, Hover{})
}

// HoverAt is Hover for one point of the target, or with nil for any.
func (p *Page) HoverAt(ctx context.Context, target string, position *Point) (Outcome, error) {
	return p.HoverWith(ctx, target, Hover{Position: position})
}

// HoverWith is Hover with options.
func (p *Page) HoverWith(ctx context.Context, target string, how Hover) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		modifiers, err := p.input.parseModifiers(how.Modifiers)
		if err != nil {
			return err
		}
		var d *document
		kind := pointerInput
		err = a.reach(ctx, a.target(target), withPosition(hoverable, how.Position), func(el *element, at point) error {
			d = el.doc
			a.claim(ctx, el)
			if err := a.armed(ctx, d); err != nil {
				return err
			}
			var in sequence
			held := p.input.holdOnly(&in, modifiers)
			return a.deliver(true, func() (err error) {
				if len(p.input.buttons) == 0 {
					in = append(in, p.input.approach(at)...)
				} else {
					kind, err = unheardInput, a.carryTo(ctx, d, at, 1)
				}
				p.input.holdOnly(&in, held)
				return cmp.Or(err, a.wait(ctx, in))
			})
		})
		if err != nil {
			return err
		}
		return a.settleHeard(ctx, d, kind)
	})
}
