package cdp

import (
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// The states in which a page cannot be read or driven.
var (
	ErrDialog       = remedy.AnswerDialog.Errorf("a dialog is open and blocks the page")
	ErrNavigating   = remedy.GoElsewhere.Errorf("the page is still waiting for the server")
	ErrUnresponsive = remedy.Leave.Errorf("the page is not responding: a script keeps it busy")
	ErrCrashed      = remedy.Reload.Errorf("the page crashed")
	ErrTabClosed    = remedy.ListTabs.Errorf("the tab was closed")
)

// Page is one tab. Its methods are entries to the owners of its state.
type Page struct {
	c       *Context
	b       *Browser
	id      target.ID
	session *session
	opener  *Page
	opened  int64 // by b.clock

	// Guarded by b.mu.
	frames     frameTree
	network    networkLog
	console    consoleLog
	modal      modalState
	kept       map[reflect.Type]any
	title      string
	viewport   Size
	media      Media
	stuck      bool // the page has missed a deadline and not answered since
	closing    bool
	closed     bool
	crashedAt  int64
	crashed    bool
	activity   int64     // when something that settling waits for last began or ended
	popupURL   string    // of the latest link that the page has opened in another tab
	popupDue   time.Time // a tab that the page asked for should arrive by then
	downloaded int64     // when a download last began

	// Owned by the running call.
	input    inputState
	snapshot snapshotter
}

func newPage(c *Context, info *target.Info) *Page {
	p := &Page{c: c, b: c.b, id: info.TargetID, opened: c.b.clock, viewport: c.b.cfg.Viewport, kept: map[reflect.Type]any{}}
	p.frames = frameTree{page: p, byID: map[proto.FrameID]*frame{}}
	p.network = networkLog{page: p, inflight: map[network.RequestID]*request{}}
	p.console.page, p.modal.page, p.input.page, p.snapshot.page = p, p, p, p
	p.frames.main = p.frames.add(proto.FrameID(info.TargetID), "")
	p.frames.main.url = info.URL
	return p
}

// Info describes a tab.
type Info struct {
	URL, Title       string
	Status           int // the main document's HTTP status, or 0
	Errors, Warnings int // on the console since the last navigation
	Crashed          bool
}

// Info returns what is known of the tab without asking it.
func (p *Page) Info() Info {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	info := Info{URL: p.frames.main.url, Title: p.title, Status: p.frames.status, Crashed: p.crashed}
	for _, m := range p.console.messages.Since(p.frames.loadedAt) {
		switch m.Level {
		case LevelError:
			info.Errors++
		case LevelWarning:
			info.Warnings++
		}
	}
	return info
}

// RefreshTitles asks the browser, which answers even for a blocked page.
func (c *Context) RefreshTitles(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	all, err := rpc.Call(ctx, c.b.root, target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return // the titles last seen will do
	}
	c.b.update(func() {
		for _, info := range all.TargetInfos {
			if p := c.pageByID(info.TargetID); p != nil && !titleIsAddress(info) {
				p.title = info.Title
			}
		}
	})
}

// blocked says why p cannot be driven now, or returns nil. It needs b.mu.
func (p *Page) blocked() error {
	switch {
	case p.closed:
		return ErrTabClosed
	case p.crashed:
		return ErrCrashed
	case p.modal.blockingDialog() != nil:
		return ErrDialog
	}
	if q := p.modal.printing(); q != nil {
		return q.Err()
	}
	return nil
}

// Blocked says why the tab cannot be read at once, or returns nil.
func (p *Page) Blocked() error {
	return read(p.b, func() error {
		err := p.blocked()
		switch {
		case err != nil:
			return err
		case p.frames.main.navigating():
			return ErrNavigating
		case p.stuck:
			return ErrUnresponsive
		}
		return nil
	})
}

// operate runs work under a context that ends when the page can no longer
// answer, and names the reason if it does.
func (p *Page) operate(ctx context.Context, work func(context.Context) error) error {
	p.wake()
	ctx, stop := p.b.until(ctx, p.blocked)
	defer stop()
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	err := work(ctx)
	switch {
	case err == nil:
	case errors.Is(err, ErrUnresponsive):
		p.b.update(func() {
			if p.stuck = !p.frames.main.navigating(); !p.stuck {
				err = ErrNavigating
			}
		})
	case errors.Is(err, errGone), errors.Is(err, rpc.ErrDetached), errors.Is(err, rpc.ErrCrashed):
		if blocked := read(p.b, p.blocked); blocked != nil {
			return blocked
		}
	}
	return err
}

// withShortTimeout bounds something that a healthy page does at once.
func (p *Page) withShortTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	// A short action timeout is impatience with elements, not with the machine.
	return context.WithTimeoutCause(ctx, max(p.b.cfg.ActionTimeout, 3*time.Second), ErrUnresponsive)
}

// withLongTimeout bounds something that takes long on a huge page.
func (p *Page) withLongTimeout(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, max(patience(ctx, p.b.cfg.NavigationTimeout), 30*time.Second), ErrUnresponsive)
}

// titleIsAddress spots the stand-in that Chrome gives a page with no title.
func titleIsAddress(info *target.Info) bool {
	return strings.HasSuffix(strings.TrimSuffix(info.URL, "/"), strings.TrimSuffix(info.Title, "/")) && strings.ContainsAny(info.Title, ".:/")
}
