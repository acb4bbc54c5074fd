package cdp

import (
	"context"
	"fmt"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// Point is so many CSS pixels to the right and down. In an element it counts
// from the top left, inside the border.
type Point point

// plus returns the point so many steps away.
func plus(p, step point, count float64) point {
	return point{p.X + step.X*count, p.Y + step.Y*count}
}

var (
	pressable = injected.Requirements{Enabled: true, Hit: true}
	hoverable = injected.Requirements{Hit: true}
	visible   = injected.Requirements{}
)

func withPosition(r injected.Requirements, position *Point) injected.Requirements {
	r.Position = (*point)(position)
	return r
}

// actionability is an aim and the document that its point and nodes belong to.
type actionability struct {
	injected.Aim
	doc *document
}

// actionability finds a point of the top viewport at which the pointer reaches e.
func (e *element) actionability(ctx context.Context, want injected.Requirements) (actionability, error) {
	p := e.doc.frame.page
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	var found actionability
	for want.Align = -1; want.Align < 3; want.Align++ {
		aim, err := e.doc.script.Aim(e.id, want).Do(ctx)
		found = actionability{aim, e.doc}
		if err != nil || found.Problem != "" {
			return found, err
		}
		if found.Scrolled && e.doc.frame != p.frames.main {
			// The scroll reaches a parent in another process with its next frame.
			top, err := p.frames.main.document(ctx)
			if err == nil {
				err = top.script.Rendered().Run(ctx)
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
func (d *document) toTop(ctx context.Context, at point, hit bool) (actionability, error) {
	found := actionability{injected.Aim{Point: at}, d}
	for found.Problem == "" && found.doc.frame != d.frame.page.frames.main {
		owner, err := found.doc.owner(ctx)
		if err != nil {
			return found, err
		}
		aim, err := owner.doc.script.ThroughFrame(owner.id, found.Point, hit).Do(ctx)
		found = actionability{aim, owner.doc}
		if err != nil {
			return found, err
		}
		if found.Problem == "warped" {
			if found, err = owner.throughWarped(ctx, found.Point, hit); err != nil {
				return found, err
			}
		}
	}
	return found, nil
}

// throughWarped maps a point of an iframe that has a 3D transform, given as
// parts of its width and height. Only the protocol knows its corners, and
// gives them in the viewport of the outermost frame of that process.
func (e *element) throughWarped(ctx context.Context, at point, hit bool) (actionability, error) {
	box, err := rpc.Call(ctx, e.doc.rpc(), dom.GetBoxModel, dom.GetBoxModelParams{BackendNodeID: proto.BackendNodeID(e.key().Node)})
	if err != nil {
		return actionability{}, gone(err)
	}
	found := actionability{Aim: injected.Aim{Point: project(box.Model.Content, at)}}
	p := e.doc.frame.page
	if found.doc = read(p.b, func() *document {
		if root := p.frames.byID[proto.FrameID(e.doc.world.session.target)]; root != nil {
			return root.current()
		}
		return nil
	}); found.doc == nil {
		return found, errGone
	}
	if hit && found.doc == e.doc {
		err = e.doc.script.HitFrame(e.id, found.Point).Into(ctx, &found.Aim)
	}
	return found, err
}

// project maps the unit square onto the quadrilateral q, in perspective.
func project(q dom.Quad, at point) point {
	p0, p1, p2, p3 := point{q[0], q[1]}, point{q[2], q[3]}, point{q[4], q[5]}, point{q[6], q[7]}
	sx, sy := p0.X-p1.X+p2.X-p3.X, p0.Y-p1.Y+p2.Y-p3.Y
	ux, uy, vx, vy := p1.X-p2.X, p1.Y-p2.Y, p3.X-p2.X, p3.Y-p2.Y
	det := ux*vy - vx*uy
	if det == 0 {
		return p0 // seen edge-on
	}
	g, h := (sx*vy-vx*sy)/det, (ux*sy-sx*uy)/det
	w := g*at.X + h*at.Y + 1
	return point{
		((p1.X*(1+g)-p0.X)*at.X + (p3.X*(1+h)-p0.X)*at.Y + p0.X) / w,
		((p1.Y*(1+g)-p0.Y)*at.X + (p3.Y*(1+h)-p0.Y)*at.Y + p0.Y) / w,
	}
}

// rects returns the elements' bounding boxes in the top frame's viewport.
func (d *document) rects(ctx context.Context, ids ...localID) ([]rect, error) {
	boxes, err := d.script.Boxes(ids).Do(ctx)
	if err != nil || d.frame == d.frame.page.frames.main {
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
		boxes[i] = rect{Point: corner, Width: max(wx, -wx) + max(hx, -hx), Height: max(wy, -wy) + max(hy, -hy)}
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

// unseenError is a control that only a screen reader can reach. See Requirements.Unseen.
type unseenError struct{ el *element }

func (*unseenError) Error() string { return "the target is only for screen readers" }

// coverGrace is how long a dialog or menu over the target gets to close by itself.
const coverGrace = 500 * time.Millisecond

// reach waits until the element can take the pointer, and then runs use, which
// may itself return a reason to try again.
func (a *action) reach(ctx context.Context, find finder, want injected.Requirements, use func(*element, point) error) error {
	p := a.page
	began, options := time.Now(), optionsOf(ctx)
	if options.Force {
		want.Force, want.Enabled, want.Hit = true, false, false
	}
	return p.retry(ctx, func() error {
		var el *element
		var found actionability
		// A scroll can make a virtual list reuse the element, and a hover can
		// reveal it, so look again.
		for range 3 {
			var err error
			if el, err = find(ctx); err != nil {
				return err
			}
			before := read(p.b, func() int64 { return p.b.clock })
			want.Arm = a.since == 0 && want.Hit
			if found, err = el.actionability(ctx, want); err != nil {
				return err
			}
			if want.Arm && found.Scrolled && found.Problem == "" {
				a.armBeside(el.doc)
				a.since = before
			}
			again := found.Problem == "" && found.Scrolled
			if want.Hit && found.Holder != 0 {
				if again, err = a.hoverHolder(ctx, found); err != nil {
					return err
				}
			}
			if !again {
				break
			}
		}
		if options.Trial && (found.Problem == "" || found.Unseen) {
			return errTrialPassed
		}
		if found.Unseen {
			return &unseenError{el}
		}
		switch found.Problem {
		case "":
			a.frame = el.doc.frame
			at, err := p.onScreen(ctx, el, found.Point)
			if err != nil {
				return err
			}
			return use(el, at)
		case "option":
			return remedy.UseSelect.Errorf("an option of a select cannot be clicked")
		case "beside":
			boxes, err := el.doc.rects(ctx, el.id)
			if err != nil {
				return err
			}
			return fmt.Errorf("the position %v,%v is not on %s, which is %.0f×%.0f. Count from its top left", want.Position.X, want.Position.Y, p.label(ctx, el), boxes[0].Width, boxes[0].Height)
		}
		// A selector may be a test's, which expects the page to move on by itself.
		if found.Lasting && el.steps == nil && time.Since(began) > coverGrace && !read(p.b, p.network.fetching) {
			return p.obstructed(ctx, el, found)
		}
		return &retryableError{func(ctx context.Context) error { return p.obstructed(ctx, el, found) }}
	})
}

// maxHolders bounds the search for a holder that the pointer can reach.
const maxHolders = 6

// hoverHolder points at what holds an element that is out of reach, as rows and
// menus show their controls only then. It reports whether the pointer moved.
func (a *action) hoverHolder(ctx context.Context, found actionability) (moved bool, err error) {
	p := a.page
	for i := 0; i < maxHolders && found.Holder != 0; i++ {
		holder := &element{doc: found.doc, id: found.Holder}
		if found, err = holder.actionability(ctx, hoverable); err != nil {
			return false, err
		}
		if found.Problem != "" {
			continue
		}
		at, err := p.onScreen(ctx, holder, found.Point)
		if err != nil || at == p.input.pointer {
			return false, err
		}
		return true, a.wait(ctx, p.input.approach(at))
	}
	return false, nil
}

// claim records el as the target of the action, just before its input.
func (a *action) claim(ctx context.Context, el *element) {
	a.locate(ctx, el)
	a.page.c.refs().MarkActed(el.key())
	a.page.snapshot.acted = append(a.page.snapshot.acted[max(len(a.page.snapshot.acted)-100, 0):], el.key())
}
