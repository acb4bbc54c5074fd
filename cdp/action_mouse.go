package cdp

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/input"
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

func (p *Page) withMouse(ctx context.Context, do func(context.Context, rawMouse) error) (Outcome, error) {
	return p.untargeted(ctx, func(ctx context.Context, a *action, top *document) error { return do(ctx, rawMouse{a, top}) })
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

func (m rawMouse) button(in *sequence, button string, down bool, count int) {
	p := m.page
	event := input.DispatchMouseEventParams{Type: "mouseReleased", Button: input.MouseButton(cmp.Or(button, "left")), ClickCount: int64(count)}
	if down {
		event.Type, p.input.held = "mousePressed", string(event.Button)
	} else if p.input.held == string(event.Button) {
		p.input.held = ""
	}
	p.input.mouse(in, event, p.input.pointer, p.input.held)
}

// glide moves in steps. With a button down the page draws after each, since
// drag libraries look at the pointer once a frame.
func (m rawMouse) glide(ctx context.Context, to point, steps int) error {
	p, from := m.page, m.page.input.pointer
	steps = min(max(steps, 1), maxMouseSteps)
	for i := 1; i <= steps; i++ {
		var in sequence
		part := float64(i) / float64(steps)
		p.input.moveTo(&in, point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part}, p.input.held)
		if err := m.wait(ctx, in); err != nil {
			return err
		}
		if p.input.held == "" {
			continue
		}
		if err := m.rendered(ctx, m.top); err != nil && !left(err) {
			return err
		}
	}
	return nil
}

// MouseMove moves the pointer to a point of the viewport, in so many steps.
func (p *Page) MouseMove(ctx context.Context, x, y float64, steps int) (Outcome, error) {
	return p.withMouse(ctx, func(ctx context.Context, m rawMouse) error {
		return m.deliver(true, func() error {
			if err := m.glide(ctx, point{x, y}, steps); err != nil || p.input.held == "" {
				return err
			}
			// The move that starts a native drag does not yet reach a drop zone.
			return m.glide(ctx, point{x, y}, 1)
		})
	})
}

// MouseDown presses a button where the pointer is, and leaves it down.
func (p *Page) MouseDown(ctx context.Context, button string) (Outcome, error) {
	return p.mouseButton(ctx, button, true)
}

// MouseUp releases a button where the pointer is.
func (p *Page) MouseUp(ctx context.Context, button string) (Outcome, error) {
	return p.mouseButton(ctx, button, false)
}

func (p *Page) mouseButton(ctx context.Context, button string, down bool) (Outcome, error) {
	return p.withMouse(ctx, func(ctx context.Context, m rawMouse) error {
		var in sequence
		m.button(&in, button, down, 1)
		return m.send(ctx, in, true)
	})
}

// MouseClick clicks whatever is at a point of the viewport.
func (p *Page) MouseClick(ctx context.Context, x, y float64, how MouseClick) (Outcome, error) {
	return p.withMouse(ctx, func(ctx context.Context, m rawMouse) error {
		if err := m.within(ctx, point{x, y}); err != nil {
			return err
		}
		if err := m.glide(ctx, point{x, y}, 1); err != nil {
			return err
		}
		var in sequence
		for count := 1; count <= min(max(how.Count, 1), maxMouseSteps) && ctx.Err() == nil; count++ {
			m.button(&in, how.Button, true, count)
			if how.Delay > 0 {
				_ = sleep(ctx, how.Delay) // the release goes out in any case, and the wait reports
			}
			m.button(&in, how.Button, false, count)
		}
		return m.send(ctx, in, true)
	})
}

// MouseDrag presses the left button at one point and releases it at another.
func (p *Page) MouseDrag(ctx context.Context, fromX, fromY, toX, toY float64) (Outcome, error) {
	return p.withMouse(ctx, func(ctx context.Context, m rawMouse) error {
		if err := m.within(ctx, point{fromX, fromY}); err != nil {
			return err
		}
		var in sequence
		p.input.moveTo(&in, point{fromX, fromY}, "")
		m.button(&in, "left", true, 1)
		err := m.wait(ctx, in)
		for _, steps := range []int{2 * dragMoves, 1} {
			if err == nil {
				err = m.glide(ctx, point{toX, toY}, steps)
			}
		}
		if err == nil {
			err = sleep(ctx, dragRest)
		}
		in = nil
		m.button(&in, "left", false, 1)
		if err != nil {
			return err
		}
		return m.send(ctx, in, true)
	})
}

// MouseWheel turns the wheel where the pointer is, by so many pixels.
func (p *Page) MouseWheel(ctx context.Context, deltaX, deltaY float64) (Outcome, error) {
	return p.withMouse(ctx, func(ctx context.Context, m rawMouse) error {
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
