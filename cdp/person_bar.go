package cdp

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/internal/injected"
)

// This file speaks to a person at the browser's window. A Bar's methods may be
// called beside a running call: they touch guarded state alone.

// BarState is what a Bar shows.
type BarState = injected.BarState

// BarEscape is the button that Escape presses during picking, and that cancels a note.
const BarEscape = "Escape"

// BarEvent is one thing that a person did with a Bar. One of its fields is set.
type BarEvent struct {
	Button string // its label
	Pick   *Pick
	Note   *string
}

// Bar is a strip of text and buttons over the pages of a Context. Of several, the latest shows.
type Bar struct {
	// Events drops what its reader is too slow to take, and is closed by Close.
	Events <-chan BarEvent

	c      *Context
	events chan BarEvent

	// Guarded by b.mu.
	state    *BarState
	choosers bool
}

func init() {
	onSetUp(func(s *session) {
		s.addBinding(injected.BarBinding)
		if bar := s.page.c.topBar(); bar != nil && bar.choosers {
			s.offerChooser(true)
		}
	})
	// A frame's first navigation can keep the window, and so have no new world.
	listen(sessionEvents, page.FrameNavigated.Method, func(s *session, e *page.EventFrameNavigated) {
		if f := s.page.frames.byID[e.Frame.ID]; f != nil && len(s.page.c.bars) > 0 {
			f.showBar()
		}
	})
	listen(sessionEvents, runtime.ExecutionContextCreated.Method, func(s *session, e *runtime.EventExecutionContextCreated) {
		if f := s.frameOf(e.Context.ID); f != nil && len(s.page.c.bars) > 0 {
			f.showBar()
		}
	})
	listen(sessionEvents, runtime.BindingCalled.Method, func(s *session, e *runtime.EventBindingCalled) {
		var news injected.BarNews
		if e.Name != injected.BarBinding || json.Unmarshal([]byte(e.Payload), &news) != nil {
			return
		}
		if f, bar := s.frameOf(e.ExecutionContextID), s.page.c.topBar(); f != nil && bar != nil {
			bar.hear(f.current(), news)
		}
	})
}

// frameOf returns the frame that has an isolated world, or nil. It needs b.mu.
func (s *session) frameOf(id runtime.ExecutionContextID) *frame {
	for _, f := range s.page.frames.byID {
		if f.world.session == s && f.world.id == id {
			return f
		}
	}
	return nil
}

// Windowed reports whether the browser has a window that a person can use.
func (c *Context) Windowed() bool { return c.b.attended() }

// NewBar returns a bar that shows nothing yet. The caller must Close it.
func (c *Context) NewBar() *Bar {
	events := make(chan BarEvent, 64)
	bar := &Bar{Events: events, c: c, events: events}
	c.b.update(func() { c.bars = append(c.bars, bar) })
	return bar
}

// Show changes the bar, in all present and future documents.
func (bar *Bar) Show(state BarState) {
	bar.c.b.update(func() {
		bar.state = &state
		if bar.c.topBar() == bar {
			bar.c.showBars()
		}
	})
}

// OfferChoosers says whether a person gets the system's file chooser, at most until Close.
func (bar *Bar) OfferChoosers(native bool) {
	c := bar.c
	c.b.update(func() {
		if bar.choosers == native || !slices.Contains(c.bars, bar) {
			return
		}
		bar.choosers = native
		for _, p := range c.pages {
			for _, s := range p.frameSessions() {
				s.offerChooser(native || c.recorder != nil && !c.recorder.paused)
			}
		}
	})
}

// Close removes the bar. It may be repeated.
func (bar *Bar) Close() {
	bar.OfferChoosers(false)
	c := bar.c
	c.b.update(func() {
		if i := slices.Index(c.bars, bar); i >= 0 {
			c.bars = slices.Delete(c.bars, i, i+1)
			close(bar.events)
			c.showBars()
		}
	})
}

// The next four need b.mu.

func (c *Context) topBar() *Bar {
	if len(c.bars) == 0 {
		return nil
	}
	return c.bars[len(c.bars)-1]
}

func (c *Context) showBars() {
	for _, p := range c.pages {
		for _, f := range p.frames.byID {
			f.showBar()
		}
	}
}

// showBar spares the other tabs of a person's own browser.
func (f *frame) showBar() {
	var state *BarState
	c := f.page.c
	if bar := c.topBar(); bar != nil && (!c.Borrowed() || c.current != nil && c.current.family() == f.page.family()) {
		state = bar.state
	}
	if d := f.current(); d != nil {
		d.script.ShowBar(state).Send()
	}
}

func (bar *Bar) hear(d *document, news injected.BarNews) {
	e := BarEvent{Button: news.Button, Note: news.Note}
	if news.Picked != 0 && d != nil {
		e.Pick = &Pick{d, news.Picked}
	}
	select {
	case bar.events <- e:
	default:
	}
}

// Pick is an element that a person has pointed at. Its methods need the turn.
type Pick struct {
	doc *document
	id  localID
}

var errNothingThere = errors.New("there is nothing of the page at that point")

// PickAt returns the element at a point of the viewport, in whichever frame.
func (p *Page) PickAt(ctx context.Context, x, y float64) (pick *Pick, err error) {
	err = p.operate(ctx, func(ctx context.Context) error {
		top, err := p.sync(ctx, forQuery)
		if err != nil {
			return err
		}
		for d, at := top, (point{X: x, Y: y}); d != nil; {
			found, err := d.script.PickAt(at.X, at.Y).Do(ctx)
			if err != nil || found.ID == 0 {
				return err
			}
			pick = &Pick{d, found.ID}
			inner, err := p.enterFrame(ctx, top, scope{doc: d, ids: []localID{found.ID}})
			if err != nil {
				return err
			}
			d, at = inner.doc, found.Within
		}
		return nil
	})
	if err == nil && pick == nil {
		err = errNothingThere
	}
	return pick, err
}

// element reads the page, and returns the element with its line in the view.
func (k *Pick) element(ctx context.Context) (*element, error) {
	p := k.doc.frame.page
	// Role and name can be checked only on a page that has been read.
	view, err := p.wholeView(ctx)
	if err != nil {
		return nil, err
	}
	// The reply also brings the protocol's id for the node.
	connected, err := k.doc.script.Connected([]localID{k.id}).Do(ctx)
	if err != nil {
		return nil, err
	}
	if !connected[0] {
		return nil, errDetached
	}
	el := &element{doc: k.doc, id: k.id}
	el.node = view.Root.Find(el.key())
	return el, nil
}

// Locate names the element. It may have no locator.
func (k *Pick) Locate(ctx context.Context) (found Located, err error) {
	p := k.doc.frame.page
	err = p.operate(ctx, func(ctx context.Context) error {
		el, err := k.element(ctx)
		if err == nil {
			found = p.located(ctx, el)
		}
		return err
	})
	return found, err
}
