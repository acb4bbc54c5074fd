package cdp

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

type dragData = input.DragData

const (
	// dragSlop is past the distance at which libraries take a press for a drag.
	dragSlop  = 12
	dragMoves = 6
	dragTries = 8
	// dragRest is the pause before the release. Lists that follow the pointer
	// look at it from intervals, which settling does not follow.
	dragRest = 120 * time.Millisecond
)

func init() {
	listen(sessionEvents, input.DragIntercepted.Method, func(s *session, e *input.EventDragIntercepted) { s.page.input.dragged = e.Data })
}

// Drag describes a drag from one element to another.
type Drag struct {
	From, To *Point // in each element; nil for any point
	Steps    int    // the pointer's moves between them; 0 for a few
}

// Drag presses on one element, moves to another and releases, which serves
// both native drag and drop and lists that follow the pointer.
func (p *Page) Drag(ctx context.Context, from, to string) (Outcome, error) {
	return p.DragWith(ctx, from, to, Drag{})
}

// DragWith is Drag with options.
func (p *Page) DragWith(ctx context.Context, from, to string, how Drag) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		d := &drag{action: a, how: how, findEnd: a.target(to)}
		if from == to && how.From != nil && how.To != nil {
			// The element will move with the pointer, and its points with it.
			d.offset = &offset{by: plus(point(*how.To), point(*how.From), -1)}
			return d.from(ctx, from)
		}
		err := a.reach(ctx, d.findEnd, withPosition(hoverable, how.To), func(el *element, _ point) error { d.end = el; return nil })
		if err != nil && !errors.Is(err, errTrialPassed) {
			return err
		}
		return d.from(ctx, from)
	})
}

// DragBy is Drag over a distance.
func (p *Page) DragBy(ctx context.Context, from string, by Point) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		return (&drag{action: a, offset: &offset{by: point(by)}}).from(ctx, from)
	})
}

// from carries out the drag of a target.
func (d *drag) from(ctx context.Context, target string) error {
	p := d.page
	p.b.update(func() { p.input.dragged = nil })
	intercept := func(on bool) rpc.Pending[proto.Empty] {
		return rpc.Send(p.session.Session, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: on})
	}
	intercept(true)
	defer intercept(false)
	defer d.abandon()
	// In a window, any move of the real mouse makes the browser forget the press.
	for try := 0; try == 0 || d.overdue && try < dragTries; try++ {
		if err := d.reach(ctx, d.target(target), withPosition(hoverable, d.how.From), func(el *element, at point) error { return d.grab(ctx, el, at) }); err != nil {
			return err
		}
		if err := d.pull(ctx); err != nil {
			return err
		}
	}
	if err := d.carry(ctx); err != nil {
		return err
	}
	return d.drop(ctx)
}

// offset is the end of a drag that has no element to end on.
type offset struct {
	by, to point
	before injected.Pose
}

// drag is a drag in progress.
type drag struct {
	*action
	how        Drag
	start, end *element
	findEnd    finder
	offset     *offset // with it, end is start
	held       bool
	overdue    bool      // see dragState
	heading    point     // from the start to the end, of length 1
	past       float64   // how far beyond the end's middle to let go
	data       *dragData // set once the browser has begun a native drag
}

func (d *drag) button(in *sequence, down bool) {
	d.held = down
	d.page.input.button(in, "left", down, 1)
}

func (d *drag) native(in *sequence, kind input.DispatchDragEventType) {
	p := d.page
	in.add(rpc.Send(p.session.Session, input.DispatchDragEvent, input.DispatchDragEventParams{
		Type: kind, X: p.input.pointer.X, Y: p.input.pointer.Y, Data: d.data, Modifiers: modifierBits(p.input.keys),
	}).Err)
}

// abandon lets go of whatever a failed drag still holds.
func (d *drag) abandon() {
	var in sequence
	if d.data != nil {
		d.native(&in, "dragCancel")
	}
	if d.held {
		d.button(&in, false)
	}
	d.data = nil
}

func (d *drag) grab(ctx context.Context, el *element, at point) error {
	d.Locators, d.start = nil, el
	d.claim(ctx, el)
	if d.offset == nil {
		d.claim(ctx, d.end)
		return d.press(ctx, el, at)
	}
	d.end, d.offset.to = el, plus(at, d.offset.by, 1)
	d.arm()
	if err := el.doc.script.Pose(el.id).Into(ctx, &d.offset.before); err != nil {
		return err
	}
	corner, err := el.doc.toTop(ctx, d.offset.before.Corner, false)
	if err != nil {
		return err
	}
	d.From = Point{math.Round(at.X - corner.Point.X), math.Round(at.Y - corner.Point.Y)}
	return d.press(ctx, el, at)
}

// press puts the button down on el, and leaves it down.
func (d *drag) press(ctx context.Context, el *element, at point) error {
	_, err := d.guarded(ctx, el, false, func(in *sequence) {
		d.page.input.moveTo(in, at)
		d.button(in, true)
		if d.overdue {
			// The press raises the window, which reports the real mouse. Be first.
			d.page.input.moveTo(in, plus(at, d.heading, dragSlop/2))
		}
	})
	if err != nil {
		d.abandon()
	}
	return err
}

// step moves the pointer and lets the page draw the result.
func (d *drag) step(ctx context.Context, to point) error {
	p := d.page
	var in sequence
	if d.data != nil {
		p.input.pointer = to
		d.native(&in, "dragOver")
	} else {
		p.input.moveTo(&in, to)
	}
	if err := d.wait(ctx, in); err != nil {
		return err
	}
	if err := d.rendered(ctx, d.start.doc); err != nil || d.data != nil {
		return err
	}
	state, err := d.start.doc.script.DragState().Do(ctx)
	if err != nil {
		return err
	}
	d.overdue = state.Overdue
	if !state.Started {
		return nil
	}
	if err := p.b.waitUntil(ctx, time.Now().Add(time.Second), func() bool { d.data = p.input.dragged; return d.data != nil }); err != nil || d.data == nil {
		return err
	}
	in = nil
	d.native(&in, "dragEnter")
	return d.wait(ctx, in)
}

// pull moves far enough towards the end for the press to become a drag.
func (d *drag) pull(ctx context.Context) error {
	from := d.page.input.pointer
	ends, err := d.end.doc.rects(ctx, d.end.id)
	if err != nil {
		return err
	}
	dx, dy := ends[0].X+ends[0].Width/2-from.X, ends[0].Y+ends[0].Height/2-from.Y
	reach := math.Inf(1)
	if d.offset != nil {
		dx, dy = d.offset.by.X, d.offset.by.Y
		reach = math.Hypot(dx, dy)
	}
	length := max(math.Hypot(dx, dy), 1)
	// Lists swap places once the pointer is past an item's middle.
	d.heading, d.past = point{dx / length, dy / length}, min(ends[0].Width, ends[0].Height, 24)/8
	for _, distance := range []float64{dragSlop / 2, dragSlop} {
		if err := d.step(ctx, plus(from, d.heading, min(distance, reach))); err != nil {
			return err
		}
	}
	return nil
}

// destination returns where to let go.
func (d *drag) destination(ctx context.Context) (point, error) {
	if d.offset != nil {
		return d.offset.to, nil
	}
	want, past := withPosition(visible, d.how.To), d.past
	if d.how.To != nil {
		want.Force, past = true, 0 // what is dragged may cover the point
	}
	var found actionability
	err := d.page.retry(ctx, func() (err error) {
		found, err = d.end.actionability(ctx, want)
		if errors.Is(err, errDetached) {
			// Boards draw their columns anew when a drag begins.
			if twin, err := d.findEnd(ctx); err == nil {
				d.end = twin
			}
		}
		if err != nil || found.Problem == "" {
			return err
		}
		return &retryableError{func(ctx context.Context) error { return d.page.obstructed(ctx, d.end, found) }}
	})
	return plus(found.Point, d.heading, past), err
}

func (d *drag) carry(ctx context.Context) error {
	to, err := d.destination(ctx)
	if err != nil {
		return err
	}
	from, steps := d.page.input.pointer, min(cmp.Or(d.how.Steps, dragMoves), maxMouseSteps)
	for i := 1; i <= steps; i++ {
		if err := d.step(ctx, between(from, to, i, steps)); err != nil {
			return err
		}
	}
	// A list may ignore the pointer while it animates the last swap.
	for range 2 {
		err := d.settle(ctx)
		if err == nil && d.data == nil {
			err = sleep(ctx, dragRest/2)
		}
		if err != nil {
			return err
		}
		if err := d.step(ctx, to); err != nil {
			return err
		}
	}
	return nil
}

func (d *drag) drop(ctx context.Context) error {
	var in sequence
	native := d.data != nil
	if native {
		state, err := d.end.doc.script.DragState().Do(ctx)
		if err != nil {
			return err
		}
		if state.Accepted {
			d.native(&in, "drop")
		} else {
			d.native(&in, "dragCancel")
		}
		d.data = nil
	}
	if d.held {
		d.button(&in, false)
	}
	if err := d.send(ctx, in, true); err != nil {
		return err
	}
	if err := d.settle(ctx); err != nil {
		return err
	}
	return d.conclude(d.judge(ctx, native))
}

func (d *drag) judge(ctx context.Context, native bool) verdict {
	if d.overdue {
		return unconfirmed("the element is marked draggable, but the browser began no drag. The pointer was only pressed, moved and released.")
	}
	ctx, stop := d.page.untilNavigation(ctx, d.end.doc.frame)
	defer stop()
	var state injected.DragState
	switch {
	case !native && d.offset != nil:
		return d.judgeOffset(ctx)
	case !native || d.end.doc.script.DragState().Into(ctx, &state) != nil || state.Dropped:
		return happened
	case state.Moved:
		// Some lists sort while one drags, and need no drop.
		return unconfirmed("the target took no drop, but the page moved the element during the drag.")
	}
	return didNotHappen("the target does not accept the drop, so nothing was dropped. Check that it is the drop zone")
}

// judgeOffset says how far the element went, which no snapshot shows.
func (d *drag) judgeOffset(ctx context.Context) verdict {
	now, err := d.start.doc.script.Pose(d.start.id).Do(ctx)
	if err != nil {
		return happened // the page has drawn it anew
	}
	before := d.offset.before
	moved := plus(now.Box.Point, before.Box.Point, -1)
	switch {
	case now == before:
		return unconfirmed("the pointer was pressed, moved and released, but the element is where it was and the page shows no change.")
	case moved != point{}:
		return happenedBut("The element moved by %d, %d px.", int(math.Round(moved.X)), int(math.Round(moved.Y)))
	}
	return happened
}

// Drop drops files or data onto the target, as if from outside the browser.
func (p *Page) Drop(ctx context.Context, target string, files []string, data map[string]string) (Outcome, error) {
	const copyOrLinkOrMove = 1 | 2 | 16
	payload := &dragData{Files: files, Items: []*input.DragDataItem{}, DragOperationsMask: copyOrLinkOrMove}
	for _, mime := range slices.Sorted(maps.Keys(data)) {
		payload.Items = append(payload.Items, &input.DragDataItem{MimeType: mime, Data: data[mime]})
	}
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		d := &drag{action: a}
		defer d.abandon()
		err := a.reach(ctx, a.target(target), hoverable, func(el *element, at point) error {
			a.claim(ctx, el)
			d.start, d.end, p.input.pointer = el, el, at
			return a.armed(ctx, el.doc)
		})
		if err != nil {
			return err
		}
		var in sequence
		d.data = payload
		d.native(&in, "dragEnter")
		if err := a.wait(ctx, in); err != nil {
			return err
		}
		// A zone may put up an overlay on entering, which must be entered in turn.
		for range 2 {
			if err := d.step(ctx, p.input.pointer); err != nil {
				return err
			}
		}
		return d.drop(ctx)
	})
}
