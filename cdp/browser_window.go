package cdp

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/rpc"
)

// This file keeps our tabs from a person's keyboard. Chrome raises a window when
// its front tab is clicked, by us too, so ours has a cover in front and we work behind it.

// window is ours in an attached browser, for one browser context. It is guarded by b.mu.
type window struct {
	cover target.ID
	// newcomers are the tabs that have appeared, anywhere, since we asked for one.
	newcomers []target.ID
	opening   bool
}

// The protocol's own command puts a tab in the window that the person used last,
// and a tab that follows a gesture raises its window. A page of the browser's own
// may open one beside itself with no gesture.
const (
	openerPage   = "chrome://version/"
	openerScript = `Object.assign(document.createElement('a'), { href: 'about:blank' })
	.dispatchEvent(new MouseEvent('click', { ctrlKey: true, metaKey: true }))`
)

const coverScript = `document.title = 'axwright';
document.body.style = 'font: 16px/1.5 system-ui; margin: 3em; max-width: 36em';
document.body.innerText = 'An agent works in the other tabs of this window. You can watch them. Then come back to this one, as its clicks in the tab in front would take your keyboard.';`

// attachAside opens a session that is no Page's.
func (b *Browser) attachAside(ctx context.Context, id target.ID) (target.SessionID, error) {
	b.update(func() { b.aside[id] = true })
	made, err := rpc.Call(ctx, b.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	b.update(func() { delete(b.aside, id) })
	return made.SessionID, err
}

// inTab runs work in a session of its own with a tab that is no Page.
func (b *Browser) inTab(ctx context.Context, tab target.ID, work func(*rpc.Session) error) error {
	id, err := b.attachAside(ctx, tab)
	if err != nil {
		return err
	}
	s := b.root.Attach(id, func(string, []byte) {})
	defer s.End(rpc.ErrDetached)
	defer rpc.Send(b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: id})
	return work(s)
}

// window returns the window for a browser context, and opens one if there is none.
func (c *Context) window(ctx context.Context, in proto.BrowserContextID) (*window, error) {
	if w := read(c.b, func() *window { return c.windows[in] }); w != nil {
		return w, nil
	}
	made, err := rpc.Call(ctx, c.b.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: in, NewWindow: new(true), Background: new(true)})
	if err != nil {
		return nil, err
	}
	w := &window{cover: made.TargetID}
	c.b.update(func() { c.windows[in] = w })
	return w, nil
}

// openBehind returns a blank tab that is not in front: the cover, once it has opened its heir.
func (c *Context) openBehind(ctx context.Context, in proto.BrowserContextID) (target.ID, error) {
	b := c.b
	w, err := c.window(ctx, in)
	if err != nil {
		return "", err
	}
	b.update(func() { w.opening, w.newcomers = true, nil })
	defer b.update(func() { w.opening = false })
	tab := read(b, func() target.ID { return w.cover })
	err = b.inTab(ctx, tab, func(s *rpc.Session) error {
		if err := rpc.Send(s, page.Navigate, page.NavigateParams{URL: openerPage}).Err(ctx); err != nil {
			return err
		}
		if err := rpc.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: openerScript}).Err(ctx); err != nil {
			return err
		}
		heir, err := b.newcomer(ctx, w, tab)
		if err != nil {
			return err
		}
		b.update(func() { w.cover = heir })
		_ = b.inTab(ctx, heir, func(s *rpc.Session) error { // a blank cover serves too
			return rpc.Send(s, runtime.Evaluate, runtime.EvaluateParams{Expression: coverScript}).Err(ctx)
		})
		if err := rpc.Send(s, page.Navigate, page.NavigateParams{URL: "about:blank"}).Err(ctx); err != nil {
			return err
		}
		// The reply to a navigation comes just before it commits, and this one after.
		if err := rpc.Send(s, page.GetFrameTree, proto.Empty{}).Err(ctx); err != nil {
			return err
		}
		return rpc.Send(s, page.ResetNavigationHistory, proto.Empty{}).Err(ctx)
	})
	return tab, err
}

// newcomer waits for a tab to appear in the window of the opener.
func (b *Browser) newcomer(ctx context.Context, w *window, opener target.ID) (target.ID, error) {
	for i := 0; ; i++ {
		if err := b.wait(ctx, func() bool { return len(w.newcomers) > i }); err != nil {
			return "", fmt.Errorf("none came from %s, which the browser's policy may forbid: %w", openerPage, err)
		}
		id := read(b, func() target.ID { return w.newcomers[i] })
		if _, ours := b.windowWith(ctx, opener, id); ours {
			return id, nil
		}
	}
}

// windowWith returns the window of a cover, and whether the tab is in it.
func (b *Browser) windowWith(ctx context.Context, cover, tab target.ID) (browser.WindowID, bool) {
	ours, err := rpc.Call(ctx, b.root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: cover})
	for tries := 0; err == nil && tries < 50; tries++ {
		if its, err := rpc.Call(ctx, b.root, browser.GetWindowForTarget, browser.GetWindowForTargetParams{TargetID: tab}); err == nil {
			return ours.WindowID, its.WindowID == ours.WindowID
		}
		err = sleep(ctx, 10*time.Millisecond) // a popup exists before it is placed, and no event says when
	}
	return 0, false
}

// stayBehind keeps a new tab of an attached browser working out of sight. A popup is one that a page of ours opened.
func (p *Page) stayBehind(popup bool) {
	b := p.b
	ctx, cancel := context.WithTimeout(context.Background(), b.cfg.ConnectTimeout)
	defer cancel()
	var cover target.ID
	b.update(func() {
		if w := p.c.windowOf(p); w != nil && popup {
			cover = w.cover
		}
	})
	if cover != "" {
		// Nothing stops a popup from raising the window. Minimised, that hands the keyboard back.
		if id, ours := b.windowWith(ctx, cover, p.id); ours {
			rpc.Send(b.root, target.ActivateTarget, target.ActivateTargetParams{TargetID: cover})
			rpc.Send(b.root, browser.SetWindowBounds, browser.SetWindowBoundsParams{WindowID: id, Bounds: &browser.Bounds{WindowState: "minimized"}})
		}
	}
	// A tab behind another gets one frame a second, unless it is filmed. The
	// session is a second one, so that Watch can have the tab's own.
	id, err := b.attachAside(ctx, p.id)
	if err != nil {
		return // the tab has gone
	}
	b.update(func() { kept[keptDrawing](p).session = id })
	filming := b.root.Attach(id, func(string, []byte) {})
	defer filming.End(rpc.ErrDetached)
	_ = rpc.Send(filming, page.StartScreencast, page.StartScreencastParams{Format: "jpeg", MaxWidth: 16, MaxHeight: 16}).Err(ctx) // without it the tab is only slow
}

type keptDrawing struct{ session target.SessionID }

// windowOf returns the window of p's browser context, or nil. It needs b.mu.
func (c *Context) windowOf(p *Page) *window {
	if home := c.homes[p]; c.b.contexts[home] != nil {
		return c.windows[home]
	}
	return c.windows[""]
}

// onTabCreated needs b.mu, as does onTabDestroyed.
func (c *Context) onTabCreated(id target.ID) {
	for _, w := range c.windows {
		if w.opening {
			w.newcomers = append(w.newcomers, id)
		}
	}
}

func (c *Context) onTabDestroyed(id target.ID) {
	maps.DeleteFunc(c.windows, func(_ proto.BrowserContextID, w *window) bool { return w.cover == id })
}
