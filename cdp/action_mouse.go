package cdp

import (
	"context"
	"fmt"
	"time"
)

// MouseClick describes a click at a point.
type MouseClick struct {
	Button string        // left (the default), right or middle
	Count  int           // default 1
	Delay  time.Duration // between each press and its release
}

// maxMouseSteps bounds the events of one call.
const maxMouseSteps = 1000

// rawMouse is an action that aims at coordinates, whatever is there.
type rawMouse struct {
	*action
	top *document
}

// withMouse has the page confirm the input, unless a button is down: a native drag hides the pointer from it.
func (p *Page) withMouse(ctx context.Context, kind inputKind, do func(context.Context, rawMouse) error) (Outcome, error) {
	if len(p.input.buttons) > 0 {
		kind = unheardInput
	}
	return p.untargeted(ctx, kind, func(ctx context.Context, a *action, top *document) error { return do(ctx, rawMouse{a, top}) })
}

// within refuses a point at which a press would hit nothing.
func (m rawMouse) within(ctx context.Context, at point) error {
	metrics, err := m.top.script.PageMetrics().Do(ctx)
	if err != nil {
		return err
	}
	if v := metrics.View; at.X < 0 || at.Y < 0 || at.X >= v.Width || at.Y >= v.Height {
		return fmt.Errorf("the point %v,%v is outside the %v×%v viewport. Scroll first, and take coordinates from a screenshot of the viewport", at.X, at.Y, v.Width, v.Height)
	}
	return nil
}

// glide moves in steps. With a button down d draws after each, since drag
// libraries look at the pointer once a frame.
func (a *action) glide(ctx context.Context, d *document, to point, steps int) error {
	p, from := a.page, a.page.input.pointer
	steps = min(max(steps, 1), maxMouseSteps)
	for i := 1; i <= steps; i++ {
		var in sequence
		p.input.moveTo(&in, between(from, to, i, steps))
		if err := a.wait(ctx, in); err != nil {
			return err
		}
		if len(p.input.buttons) == 0 {
			continue
		}
		if err := a.rendered(ctx, d); err != nil && !left(err) {
			return err
		}
	}
	return nil
}

// between returns where the pointer is after step i of a move.
func between(from, to point, i, steps int) point {
	return plus(from, plus(to, from, -1), float64(i)/float64(steps))
}

// carryTo is glide for a button that may be down, as the move that starts a
// native drag does not yet reach a drop zone.
func (a *action) carryTo(ctx context.Context, d *document, to point, steps int) error {
	if err := a.glide(ctx, d, to, steps); err != nil || len(a.page.input.buttons) == 0 {
		return err
	}
	return a.glide(ctx, d, to, 1)
}

// clicks presses and releases a button where the pointer is.
func (a *action) clicks(ctx context.Context, in *sequence, how MouseClick) {
	for count := 1; count <= min(max(how.Count, 1), maxMouseSteps) && (count == 1 || ctx.Err() == nil); count++ {
		a.page.input.button(in, how.Button, true, count)
		a.linger(ctx, in, how.Delay)
		a.page.input.button(in, how.Button, false, count)
	}
}

// MouseMove moves the pointer to a point of the viewport, in so many steps.
func (p *Page) MouseMove(ctx context.Context, x, y float64, steps int) (Outcome, error) {
	return p.withMouse(ctx, pointerInput, func(ctx context.Context, m rawMouse) error {
		return m.deliver(true, func() error { return m.carryTo(ctx, m.top, point{x, y}, steps) })
	})
}

// MouseDown presses a button where the pointer is, and leaves it down.
func (p *Page) MouseDown(ctx context.Context, button string) (Outcome, error) {
	return p.MoveButton(ctx, button, true, 1)
}

// MouseUp releases a button where the pointer is.
func (p *Page) MouseUp(ctx context.Context, button string) (Outcome, error) {
	return p.MoveButton(ctx, button, false, 1)
}

// MoveButton is MouseDown or MouseUp for the count-th click in a row.
func (p *Page) MoveButton(ctx context.Context, button string, down bool, count int) (Outcome, error) {
	return p.withMouse(ctx, pointerInput, func(ctx context.Context, m rawMouse) error {
		var in sequence
		p.input.button(&in, button, down, count)
		return m.send(ctx, in, true)
	})
}

// MouseClick clicks whatever is at a point of the viewport.
func (p *Page) MouseClick(ctx context.Context, x, y float64, how MouseClick) (Outcome, error) {
	return p.withMouse(ctx, pointerInput, func(ctx context.Context, m rawMouse) error {
		if err := m.within(ctx, point{x, y}); err != nil {
			return err
		}
		if err := m.glide(ctx, m.top, point{x, y}, 1); err != nil {
			return err
		}
		return m.deliver(true, func() error {
			var in sequence
			m.clicks(ctx, &in, how)
			return m.wait(ctx, in)
		})
	})
}

// TapAt taps whatever is at a point of the viewport.
func (p *Page) TapAt(ctx context.Context, x, y float64) (Outcome, error) {
	if !p.b.cfg.Emulation.Touch {
		return Outcome{}, errNoTouch
	}
	return p.withMouse(ctx, pointerInput, func(ctx context.Context, m rawMouse) error {
		if err := m.within(ctx, point{x, y}); err != nil {
			return err
		}
		var in sequence
		p.input.touch(&in, point{x, y})
		if err := m.send(ctx, in, true); err != nil {
			return err
		}
		return m.awaitTap(ctx, m.top)
	})
}

// awaitTap waits for the click that the browser makes of a tap.
func (a *action) awaitTap(ctx context.Context, d *document) error {
	if _, err := ask(ctx, d, d.script.AwaitTap()); !left(err) {
		return err
	}
	return nil
}

// MouseDrag presses the left button at one point and releases it at another.
func (p *Page) MouseDrag(ctx context.Context, fromX, fromY, toX, toY float64) (Outcome, error) {
	return p.withMouse(ctx, pointerInput, func(ctx context.Context, m rawMouse) error {
		if err := m.within(ctx, point{fromX, fromY}); err != nil {
			return err
		}
		var in sequence
		p.input.moveTo(&in, point{fromX, fromY})
		p.input.button(&in, "left", true, 1)
		err := m.wait(ctx, in)
		if err == nil {
			err = m.carryTo(ctx, m.top, point{toX, toY}, 2*dragMoves)
		}
		if err == nil {
			err = sleep(ctx, dragRest)
		}
		in = nil
		p.input.button(&in, "left", false, 1)
		if err != nil {
			return err
		}
		return m.send(ctx, in, true)
	})
}

// MouseWheel turns the wheel where the pointer is, by so many pixels.
func (p *Page) MouseWheel(ctx context.Context, deltaX, deltaY float64) (Outcome, error) {
	return p.withMouse(ctx, unheardInput, func(ctx context.Context, m rawMouse) error {
		if err := m.send(ctx, p.input.wheel(point{deltaX, deltaY}), true); err != nil {
			return err
		}
		// The compositor scrolls, and the page hears of it a frame or two later.
		for range 2 {
			if err := m.rendered(ctx, m.top); err != nil && !left(err) {
				return err
			}
		}
		return nil
	})
}
