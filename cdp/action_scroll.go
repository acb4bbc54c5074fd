package cdp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/internal/remedy"
)

// Scroll describes a scroll: to an edge or by a distance. With Until, those only
// give the direction, which is otherwise onward.
type Scroll struct {
	To    string // top, bottom, left or right
	By    Point
	Until string // text to bring into view
}

var edges = map[string]point{"top": {0, -1}, "bottom": {0, 1}, "left": {-1, 0}, "right": {1, 0}}

const (
	// pageShare is how much of a pane one turn scrolls in a search, so that no row is skipped.
	pageShare = 0.9
	// feedTimeouts is how many action timeouts a search lasts in a pane that keeps growing.
	feedTimeouts = 4
	// maxEdgeTurns bounds the way to an edge, for a page that handles the wheel itself.
	maxEdgeTurns = 20
	// feedGrace is how long the end of a pane gets to load more, by work that settling cannot see.
	feedGrace = 500 * time.Millisecond
)

// pane is a box that scrolls, or a frame that may have one.
type pane struct {
	injected.Pane
	doc *document
}

// wheel is a scroll in progress.
type wheel struct {
	*action
	pane       pane     // with no Node if nothing scrolls by itself
	over       *element // the target, if any
	heading    point    // each of -1, 0 and 1
	name       string
	first, now injected.WheelState
	// handled is set once the page has answered a turn in a way of its own.
	handled bool
}

// Scroll turns the wheel over the target, or with none over what a person would scroll.
func (p *Page) Scroll(ctx context.Context, target string, how Scroll) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		w := &wheel{action: a, heading: point{sign(how.By.X), sign(how.By.Y)}}
		if how.To != "" {
			w.heading = edges[how.To]
		}
		if err := w.choose(ctx, target); err != nil {
			return err
		}
		defer w.pane.doc.script.EndWheel().Send()
		var result verdict
		err := w.begin(ctx)
		switch {
		case err != nil:
			return err
		case how.Until != "":
			result, err = w.search(ctx, how.Until)
		case how.To != "":
			result, err = w.toEdge(ctx)
		default:
			a.By = how.By
			_, err = w.turn(ctx, point(how.By), true)
			result = w.judge()
		}
		if left(err) || errors.Is(err, errDetached) {
			result, err = unconfirmed("the page replaced what was being scrolled."), a.settle(ctx)
			if how.Until != "" {
				result = didNotHappen("the page replaced what was being scrolled before %s showed", quoted(how.Until))
			}
		}
		if err != nil {
			return err
		}
		return a.conclude(result)
	})
}

func sign(n float64) float64 {
	if n == 0 {
		return 0
	}
	return math.Copysign(1, n)
}

// choose finds the pane.
func (w *wheel) choose(ctx context.Context, target string) (err error) {
	axes := point{math.Abs(w.heading.X), math.Abs(w.heading.Y)}
	if axes == (point{}) {
		axes = point{1, 1}
	}
	from := &element{}
	if target == "" {
		err = w.page.retry(ctx, func() (err error) {
			from.doc, err = w.page.sync(ctx, forQuery)
			return err
		})
	} else {
		err = w.reach(ctx, w.target(target), hoverable, func(el *element, _ point) error {
			w.claim(ctx, el)
			from, w.over = el, el
			return nil
		})
	}
	if err != nil {
		return err
	}
	home := from.doc
	w.pane, err = from.pane(ctx, axes, false)
	for err == nil && w.pane.Node == 0 && from.doc.frame != w.page.frames.main {
		if from, err = from.doc.owner(ctx); err == nil {
			w.pane, err = from.pane(ctx, axes, true)
		}
	}
	switch {
	case err != nil:
		return err
	case w.pane.Node == 0 && w.over != nil:
		w.pane.doc, w.name = home, w.page.label(ctx, w.over)
	case w.pane.Node == 0:
		w.pane.doc, w.name = home, "the page"
	case !w.pane.Root:
		w.name = w.page.label(ctx, &element{doc: w.pane.doc, id: w.pane.Node})
	case w.pane.doc.frame == w.page.frames.main:
		w.name = "the page"
	default:
		w.name = "the frame"
	}
	w.frame = w.pane.doc.frame
	return nil
}

// pane returns the likeliest pane in or around e, which with no id is its document.
func (e *element) pane(ctx context.Context, axes point, outward bool) (pane, error) {
	panes, err := e.doc.script.Panes(e.id, axes, outward).Do(ctx)
	if err != nil {
		return pane{}, err
	}
	for _, found := range panes {
		if !found.Frame {
			return pane{found, e.doc}, nil
		}
		content := e.doc.tree.doc.Frames[e.doc.script.Backend(found.Node)]
		if content == nil || content.Missing != "" {
			continue
		}
		if d := e.doc.frame.page.c.document(content.ID); d != nil {
			if inner, err := (&element{doc: d}).pane(ctx, axes, false); err == nil && inner.Node != 0 {
				return inner, nil
			}
		}
	}
	return pane{}, nil
}

func (w *wheel) look(ctx context.Context, due float64) error {
	now, err := ask(ctx, w.pane.doc, w.pane.doc.script.WheelState(w.heading, due))
	if err == nil {
		w.now = now
	}
	return err
}

func (w *wheel) begin(ctx context.Context) error {
	if err := w.armed(ctx, w.pane.doc); err != nil {
		return err
	}
	open := w.heading == point{}
	if open {
		w.heading = edges["bottom"]
	}
	if err := w.aim(ctx); err != nil {
		return err
	}
	w.From = Point(w.page.input.pointer)
	for {
		if _, err := ask(ctx, w.pane.doc, w.pane.doc.script.BeginWheel(w.pane.Node, w.heading)); err != nil {
			return err
		}
		err := w.look(ctx, 0)
		w.first = w.now
		if err != nil || !open || w.now.Extent.Y > 0 || w.now.Extent.X == 0 {
			return err
		}
		open, w.heading = false, edges["right"]
	}
}

// aim puts the pointer where the wheel reaches the pane. That changes as things scroll under it.
func (w *wheel) aim(ctx context.Context) error {
	p, d := w.page, w.pane.doc
	var over localID
	if w.over != nil && w.over.doc == d {
		over = w.over.id
	}
	at, err := ask(ctx, d, d.script.WheelPoint(w.pane.Node, over, w.heading))
	if err != nil {
		return err
	}
	if at == nil && w.first != (injected.WheelState{}) {
		return nil
	}
	if at == nil {
		return remedy.Snapshot.Errorf("the wheel cannot reach %s: it is covered, or filled by something else that scrolls", w.name)
	}
	found, err := d.toTop(ctx, *at, false)
	if err != nil {
		return err
	}
	if p.b.cfg.Emulation.Mobile {
		view, err := p.visualViewport(ctx)
		if err != nil {
			return err
		}
		found.Point = point{found.Point.X - view.OffsetX, found.Point.Y - view.OffsetY}
	}
	if found.Point == p.input.pointer {
		return nil
	}
	return w.wait(ctx, p.input.approach(found.Point))
}

// turn turns the wheel once, waits for what that causes, and reports whether anything came of it.
func (w *wheel) turn(ctx context.Context, by point, last bool) (progress bool, err error) {
	before := w.now
	if err := w.send(ctx, w.page.input.wheel(by), last); err != nil {
		return false, err
	}
	if err := w.look(ctx, before.Distance()+max(min(math.Abs(by.X)+math.Abs(by.Y), before.Room), 1)); err != nil {
		return false, err
	}
	if err := w.settle(ctx); err != nil {
		return false, err
	}
	if err := w.look(ctx, 0); err != nil {
		return false, err
	}
	handled := (w.now.Taken || w.pane.Node == 0) && w.now.Stirs > before.Stirs
	w.handled = w.handled || handled
	return handled || w.now.Place != before.Place || w.now.Extent != before.Extent || w.now.Distance() > before.Distance() && w.now.Stirs > before.Stirs+2, nil
}

// again readies another turn, whose work is not to be taken for a loop of the last one's.
func (w *wheel) again(ctx context.Context) error {
	w.pane.doc.script.Arm().Send()
	if w.now.Taken {
		return nil
	}
	return w.aim(ctx)
}

// along returns the length of a size in the direction of the scroll.
func (w *wheel) along(size point) float64 {
	return max(size.X*math.Abs(w.heading.X), size.Y*math.Abs(w.heading.Y))
}

// toEdge goes to the edge as it is now: a feed has no other.
func (w *wheel) toEdge(ctx context.Context) (verdict, error) {
	for range maxEdgeTurns {
		by := plus(point{}, w.heading, math.Ceil(w.now.Room+w.along(w.now.View)))
		w.By = Point(plus(point(w.By), by, 1))
		progress, err := w.turn(ctx, by, true)
		if err != nil || !progress || !w.now.Taken && w.pane.Node != 0 && w.now.Distance() >= w.first.Room-1 {
			return w.judge(), err
		}
		if err := w.again(ctx); err != nil {
			return verdict{}, err
		}
	}
	return unconfirmed("the page still answered the wheel after %d turns, so this may not be its end.", maxEdgeTurns), nil
}

// search scrolls a view at a time until text shows.
func (w *wheel) search(ctx context.Context, text string) (verdict, error) {
	var within localID
	if w.over != nil && !w.pane.Root {
		within = w.pane.Node
	}
	d := w.pane.doc
	if within != 0 {
		pane := &element{doc: d, id: within}
		if w.over.key() == pane.key() {
			pane = w.over
		}
		w.locate(ctx, pane)
	} else if d.frame != w.page.frames.main {
		w.locate(ctx, &element{doc: d, id: d.script.Local(d.tree.doc.Body)})
	}
	stride := plus(point{}, w.heading, math.Ceil(w.along(w.now.View)*pageShare))
	w.By = Point(stride)
	began, limit := time.Now(), patience(ctx, w.page.b.cfg.NavigationTimeout)
	for progress := true; ; {
		found, err := ask(ctx, w.pane.doc, w.pane.doc.script.ShowText(within, text))
		if err != nil {
			return verdict{}, err
		}
		if w.pane.Node == 0 || w.along(w.now.Extent) > w.along(w.first.Extent)+w.along(w.now.View) {
			limit = min(limit, feedTimeouts*w.page.b.cfg.ActionTimeout)
		}
		switch {
		case found.Shown && !found.Scrolled && w.now.Distance() == 0 && !w.handled:
			return happenedBut("Nothing scrolled: %s is already in view.", quoted(text)), nil
		case found.Shown:
			err := w.sendLast(ctx, func() error { return nil })
			if err == nil {
				err = w.look(ctx, 0)
			}
			return happenedBut("Scrolled until %s showed.%s", quoted(text), w.whereabouts()), err
		case !progress:
			return didNotHappen("%s did not show, and %s goes no further. It was scrolled %s", quoted(text), w.name, w.way()), nil
		case time.Since(began) > limit:
			return didNotHappen("%s did not show within %v, in which %s was scrolled %s. There is more: repeat the call to go on", quoted(text), limit, w.name, w.way()), nil
		}
		err = w.again(ctx)
		if err == nil {
			progress, err = w.turn(ctx, stride, false)
		}
		if err == nil && !progress {
			progress, err = w.grows(ctx)
		}
		if err != nil {
			return verdict{}, err
		}
	}
}

// grows waits a little for a pane that has ended to get longer.
func (w *wheel) grows(ctx context.Context) (bool, error) {
	extent := w.now.Extent
	for attempt, end := 0, time.Now().Add(feedGrace); w.now.Extent == extent && time.Now().Before(end); attempt++ {
		if err := pause(ctx, attempt); err != nil {
			return false, err
		}
		if err := w.look(ctx, 0); err != nil {
			return false, err
		}
	}
	return w.now.Extent != extent, nil
}

// ends returns the words for where the scroll is heading.
func (w *wheel) ends() (edge string) {
	var words []string
	for _, name := range []string{"top", "bottom", "left", "right"} {
		if e := edges[name]; e.X*w.heading.X+e.Y*w.heading.Y > 0 {
			words = append(words, name)
		}
	}
	return strings.Join(words, " ")
}

// way says how far the wheel has moved the pane.
func (w *wheel) way() string {
	var parts []string
	if w.now.Moved.Y > 0 {
		parts = append(parts, fmt.Sprintf("%.0f px %s", w.now.Moved.Y, map[float64]string{-1: "up", 1: "down"}[w.heading.Y]))
	}
	if w.now.Moved.X > 0 {
		parts = append(parts, fmt.Sprintf("%.0f px %s", w.now.Moved.X, map[float64]string{-1: "left", 1: "right"}[w.heading.X]))
	}
	switch {
	case parts != nil:
		return strings.Join(parts, " and ")
	case w.handled:
		return "by the page's own means"
	}
	return "0 px"
}

// whereabouts is a sentence, after a space, on what is left to scroll.
func (w *wheel) whereabouts() string {
	switch {
	case w.pane.Node == 0:
		return ""
	case w.now.Room < 1:
		return " It is at the " + w.ends() + "."
	case w.along(w.now.Extent) > w.along(w.first.Extent):
		return fmt.Sprintf(" It has grown, and the %s is %.0f px further.", w.ends(), w.now.Room)
	}
	return fmt.Sprintf(" The %s is %.0f px further.", w.ends(), w.now.Room)
}

func (w *wheel) judge() verdict {
	same := w.now.Place == w.first.Place && w.now.Extent == w.first.Extent
	switch {
	case w.now.Distance() > 0 && same && w.now.Room >= 1:
		return unconfirmed("%s scrolled, but the page put it back where it was.", w.name)
	case w.now.Distance() > 0:
		return happenedBut("Scrolled %s %s.%s", w.name, w.way(), w.whereabouts())
	case w.handled && w.now.Taken:
		return happenedBut("The page handled the wheel itself, so there is no distance to tell.")
	case w.handled || w.now.Taken || w.now.Drawn && w.pane.Node == 0:
		return unconfirmed("the page got the wheel, but no box scrolled.")
	case w.pane.Node == 0 && w.over != nil:
		return didNotHappen("neither %s nor anything around it scrolls towards the %s", w.name, w.ends())
	case w.pane.Node == 0:
		return happenedBut("Nothing scrolled: nothing in view goes further to the %s.", w.ends())
	case w.first.Room < 1 && same:
		return happenedBut("Nothing scrolled: %s is already at the %s.", w.name, w.ends())
	case w.first.Room < 1:
		return happenedBut("Nothing scrolled: %s was already at the %s.%s", w.name, w.ends(), w.whereabouts())
	}
	return didNotHappen("%s did not move for the wheel, though it has %.0f px to go. If it snaps to its items, scroll further", w.name, w.now.Room)
}
