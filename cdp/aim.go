package cdp

import (
	"context"
	"errors"
)

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

type rect struct {
	point
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// needs says what an action requires of its target besides being visible and still.
type needs struct {
	Enabled bool `json:"enabled"`
	Hit     bool `json:"hit"`
	// Align picks a scroll position for the sake of enclosing frames; -1 for none.
	Align int `json:"align"`
}

var (
	pressable = needs{Enabled: true, Hit: true}
	hoverable = needs{Hit: true}
	visible   = needs{}
)

// aim is where the pointer can reach an element, or why it cannot.
type aim struct {
	Problem  string  `json:"problem"`
	Culprit  localID `json:"culprit"`
	Point    point   `json:"point"`
	Scrolled bool    `json:"scrolled"`
	doc      *document
}

// aim finds a point of the top viewport at which the pointer reaches e.
func (e *element) aim(ctx context.Context, want needs) (aim, error) {
	p := e.doc.frame.page
	ctx, cancel := p.promptly(ctx)
	defer cancel()
	var found aim
	for want.Align = -1; want.Align < 3; want.Align++ {
		found = aim{doc: e.doc}
		if err := e.call(ctx, &found, "aim", want); err != nil || found.Problem != "" {
			return found, err
		}
		if found.Scrolled && e.doc.frame != p.main {
			// The scroll reaches a parent in another process with its next frame.
			top, err := p.main.document(ctx)
			if err == nil {
				err = top.call(ctx, nil, "rendered")
			}
			if err != nil {
				return found, err
			}
		}
		outer, err := e.doc.toTop(ctx, found.Point, true)
		if err != nil {
			return found, err
		}
		if !want.Hit && outer.Problem == "covered" {
			outer, err = e.doc.toTop(ctx, found.Point, false)
		}
		outer.Scrolled = found.Scrolled
		if found = outer; err != nil || found.Problem != "covered" && found.Problem != "outside" {
			return found, err
		}
	}
	return found, nil
}

// toTop maps a point of d's viewport to the top frame's, and with hit checks
// that nothing covers it on the way.
func (d *document) toTop(ctx context.Context, at point, hit bool) (aim, error) {
	found := aim{Point: at, doc: d}
	for found.Problem == "" && found.doc.frame != d.frame.page.main {
		owner, err := found.doc.owner(ctx)
		if err != nil {
			return found, err
		}
		at, found = found.Point, aim{doc: owner.doc}
		if err := owner.call(ctx, &found, "throughFrame", at, hit); err != nil {
			return found, err
		}
	}
	return found, nil
}

// rects returns the elements' bounding boxes in the top frame's viewport.
func (d *document) rects(ctx context.Context, ids ...localID) ([]rect, error) {
	var boxes []rect
	if err := d.call(ctx, &boxes, "boxes", ids); err != nil || d.frame == d.frame.page.main {
		return boxes, err
	}
	// Three points give the affine map of the frames around d.
	var basis [3]point
	for i, at := range []point{{0, 0}, {1, 0}, {0, 1}} {
		found, err := d.toTop(ctx, at, false)
		if err != nil {
			return nil, err
		}
		basis[i] = found.Point
	}
	o := basis[0]
	ax, ay, bx, by := basis[1].X-o.X, basis[1].Y-o.Y, basis[2].X-o.X, basis[2].Y-o.Y
	for i, r := range boxes {
		wx, wy, hx, hy := ax*r.Width, ay*r.Width, bx*r.Height, by*r.Height
		corner := point{o.X + ax*r.X + bx*r.Y + min(wx, 0) + min(hx, 0), o.Y + ay*r.X + by*r.Y + min(wy, 0) + min(hy, 0)}
		boxes[i] = rect{corner, max(wx, -wx) + max(hx, -hx), max(wy, -wy) + max(hy, -hy)}
	}
	return boxes, nil
}

// finder returns the element that an action is for, as it is now.
type finder func(context.Context) (*element, error)

// target finds what the caller named, provided it is still what they were shown.
func (a *action) target(target string) finder {
	return func(ctx context.Context) (*element, error) {
		el, err := a.page.find(ctx, target)
		if err == nil && el.steps == nil && el.node != nil {
			err = a.page.c.refs().Check(el.node)
		}
		return el, err
	}
}

// reach waits until the element can take the pointer, and then runs use, which
// may itself return a reason to try again.
func (a *action) reach(ctx context.Context, find finder, want needs, use func(*element, point) error) error {
	p := a.page
	return p.retry(ctx, func() error {
		var el *element
		var found aim
		// Scrolling can make a virtual list reuse the element, so look again.
		for range 3 {
			var err error
			if el, err = find(ctx); err != nil {
				return err
			}
			if found, err = el.aim(ctx, want); err != nil {
				return err
			}
			if found.Problem != "" || !found.Scrolled {
				break
			}
		}
		switch found.Problem {
		case "":
			a.frame = el.doc.frame
			return use(el, found.Point)
		case "option":
			return errors.New("an option of a select cannot be clicked. Use browser_select_option on the select")
		}
		return &notYet{func(ctx context.Context) error { return p.obstructed(ctx, el, found) }}
	})
}

// claim records el as the target of the action, just before its input.
func (a *action) claim(ctx context.Context, el *element) {
	a.locate(ctx, el)
	a.page.c.refs().MarkActed(el.key())
	a.page.acted = append(a.page.acted[max(len(a.page.acted)-100, 0):], el.key())
}
