package cdp

import (
	"context"
	"errors"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/ring"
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

// Page is one tab.
type Page struct {
	c       *Context
	b       *Browser
	id      target.ID
	session *session
	main    *frame
	opener  *Page
	opened  int64 // by b.clock

	// Guarded by b.mu.
	frames     map[proto.FrameID]*frame
	title      string
	viewport   Size
	media      Media
	dialog     *Dialog
	overruled  func(context.Context) error // Chrome's reply to the last dismissal
	chooser    *chooser
	leaving    bool // dialogs are answered at once, to get off the page
	stuck      bool // the page has missed a deadline and not answered since
	closing    bool
	closed     bool
	crashedAt  int64
	crashed    bool
	detached   int       // how many frames the page has removed
	activity   int64     // when something that settling waits for last began or ended
	popupDue   time.Time // a tab that the page asked for should arrive by then
	cast       screencast
	dragged    *dragData
	console    ring.Log[ConsoleMessage]
	requests   ring.Log[*request]
	inflight   map[network.RequestID]*request
	status     int   // of the main document
	loadedAt   int64 // where the logs of the current document begin
	downloaded int64 // when a download last began

	// Owned by the running call.
	view     *axtree.Node
	viewOf   viewVersion
	reported baseline
	// reportedInfo is what the last reply said of the tab.
	reportedInfo Info
	acted        []axtree.Key
	pointer      point
	held         string // the mouse button that a raw press has left down
}

func newPage(c *Context, info *target.Info) *Page {
	p := &Page{
		c: c, b: c.b, id: info.TargetID, opened: c.b.clock, viewport: c.b.cfg.Viewport,
		frames: map[proto.FrameID]*frame{}, inflight: map[network.RequestID]*request{},
	}
	p.main = p.frame(proto.FrameID(info.TargetID), nil)
	p.main.url = info.URL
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
	info := Info{URL: p.main.url, Title: p.title, Status: p.status, Crashed: p.crashed}
	for _, m := range p.console.Since(p.loadedAt) {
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
	case p.blockingDialog() != nil:
		return ErrDialog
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
		case p.main.navigating():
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
			if p.stuck = !p.main.navigating(); !p.stuck {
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
	return context.WithTimeoutCause(ctx, max(p.b.cfg.NavigationTimeout, 30*time.Second), ErrUnresponsive)
}

// titleIsAddress spots the stand-in that Chrome gives a page with no title.
func titleIsAddress(info *target.Info) bool {
	return strings.HasSuffix(strings.TrimSuffix(info.URL, "/"), strings.TrimSuffix(info.Title, "/")) && strings.ContainsAny(info.Title, ".:/")
}
