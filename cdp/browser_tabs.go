package cdp

import (
	"context"
	"fmt"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// Context is one caller's share of a browser: its tabs and what happens in
// them. Its methods, and its pages', are for one goroutine at a time.
type Context struct {
	b           *Browser
	id          proto.BrowserContextID // "" for the browser's default context
	guard       contextGuard
	storage     contextStorage
	state       *SessionState
	downloadDir string
	keeper      keeper
	named       map[string]proto.BrowserContextID

	// Guarded by b.mu.
	pages           []*Page
	current         *Page
	windows         map[proto.BrowserContextID]*window // ours, in an attached browser
	adopted         map[target.ID]bool                 // the person's tabs, in an attached browser
	homes           map[*Page]proto.BrowserContextID
	documents       map[axtree.DocID]*document
	retired         []retirement
	subscribers     []subscriber
	bars            []*Bar
	recorder        *Recorder
	events          eventQueue
	activity        activity
	downloads       map[string]*download
	downloadedBytes int64
	routes          []Route
	archive         archive
	overrides       overrides
	callSites       injected.CallSites
	credentials     map[string]credential // by origin
}

const maxNamedContexts = 50

type retirement struct {
	doc  axtree.DocID
	fate string
}

func newContext(b *Browser, state *SessionState) *Context {
	c := &Context{
		b: b, state: state, downloadDir: b.newDownloadDir(), named: map[string]proto.BrowserContextID{},
		documents: map[axtree.DocID]*document{}, downloads: map[string]*download{}, credentials: map[string]credential{},
		adopted: map[target.ID]bool{}, windows: map[proto.BrowserContextID]*window{},
		homes: map[*Page]proto.BrowserContextID{}, callSites: injected.CallSites{}, storage: contextStorage{offline: b.cfg.Emulation.Offline},
	}
	c.events.c, c.subscribers = c, []subscriber{&c.events, &c.activity}
	for _, note := range b.process.Notes {
		c.emit(Event{Kind: Notice, Text: note})
	}
	if login := b.cfg.Proxy.login; login.user != "" {
		login.protect(state)
	}
	return c
}

func (c *Context) close() {
	c.b.update(func() {
		for _, d := range c.documents {
			d.retire("a browser that has been closed")
		}
		c.b.disown(c)
	})
	c.closeGuard()
	c.refs()
	c.closeDownloads()
}

// refs returns the session's refs, without those of documents that have gone.
func (c *Context) refs() *axtree.Refs {
	c.b.mu.Lock()
	retired := c.retired
	c.retired = nil
	c.b.mu.Unlock()
	for _, r := range retired {
		c.state.refs.Retire(r.doc, r.fate)
	}
	return &c.state.refs
}

// Borrowed reports whether someone else started the browser, which is then never ended.
func (c *Context) Borrowed() bool { return !c.b.process.Owned && c.id == "" }

// Tabs returns the open tabs, oldest first.
func (c *Context) Tabs() []*Page {
	return read(c.b, func() []*Page { return slices.Clone(c.pages) })
}

// Current returns the tab that actions go to, or nil when there is none.
func (c *Context) Current() *Page {
	return read(c.b, func() *Page { return c.current })
}

// Page returns the current tab, and opens one if there is none.
func (c *Context) Page(ctx context.Context) (*Page, error) {
	if c == nil {
		return nil, errNoContext
	}
	if p := c.Current(); p != nil {
		return p, nil
	}
	return c.NewTab(ctx, "")
}

// NewTab opens a blank tab and makes it current. Tabs that name the same
// isolated context share cookies and storage with each other and no others.
func (c *Context) NewTab(ctx context.Context, isolated string) (*Page, error) {
	if c == nil {
		return nil, errNoContext
	}
	ctx, cancel := context.WithTimeout(ctx, c.b.cfg.NavigationTimeout)
	defer cancel()
	id, ok := c.named[isolated]
	switch {
	case isolated == "":
		id = c.id
	case !ok && len(c.named) >= maxNamedContexts:
		return nil, fmt.Errorf("a session can have %d isolated contexts. Use one of those", maxNamedContexts)
	case !ok:
		var err error
		if id, err = c.create(ctx); err != nil {
			return nil, err
		}
		c.named[isolated] = id
	}
	p, err := c.open(ctx, id)
	if err == nil && isolated != "" && !ok {
		err = c.loadStorage(ctx)
	}
	return p, err
}

// Isolation returns the name of the isolated context that p is in, or "".
func (c *Context) Isolation(p *Page) string {
	home := read(c.b, func() proto.BrowserContextID { return c.homes[p] })
	for name, id := range c.named {
		if id == home {
			return name
		}
	}
	return ""
}

func (c *Context) open(ctx context.Context, in proto.BrowserContextID) (*Page, error) {
	p, err := c.createTab(ctx, target.CreateTargetParams{BrowserContextID: in}, remedy.UseWindow)
	if err == nil {
		c.b.update(func() {
			if !p.closed {
				c.current = p
			}
		})
	}
	return p, err
}

// unannounce takes back the news that p has opened. It needs b.mu.
func (c *Context) unannounce(p *Page) {
	c.events.withdraw(func(e Event) bool { return e.Kind == TabOpened && e.Page == p })
}

func (c *Context) pageByID(id target.ID) *Page {
	if i := slices.IndexFunc(c.pages, func(p *Page) bool { return p.id == id }); i >= 0 {
		return c.pages[i]
	}
	return nil
}

// Select makes p the current tab and brings it to the front.
func (c *Context) Select(p *Page) {
	c.b.update(func() {
		if !p.closed {
			c.current = p
		}
	})
	if !c.b.attached() { // it would take the person's keyboard
		rpc.Send(p.session.Session, page.BringToFront, proto.Empty{})
	}
}

// CloseTab closes p, whatever dialogs or scripts it is running. An adopted tab is given back instead.
func (c *Context) CloseTab(ctx context.Context, p *Page) error {
	ctx, cancel := context.WithTimeoutCause(ctx, c.b.cfg.NavigationTimeout, remedy.CloseBrowser.Errorf("the tab did not close"))
	defer cancel()
	// A browser with a window exits with its last tab.
	if len(c.Tabs()) == 1 && !c.b.process.Headless && c.id == "" && !c.b.attached() {
		if _, err := c.open(ctx, c.id); err != nil {
			return fmt.Errorf("the last tab was left open, as the browser would end with it: %w", err)
		}
	}
	p.saveVideo()
	if !p.Adopted() {
		c.b.update(func() { p.closing = true })
		p.modal.breakFree()
	}
	if err := read(c.b, p.dismiss)(ctx); err != nil && !rpc.Refused(err) {
		return err
	}
	return c.b.wait(ctx, func() bool { return p.closed })
}

func (c *Context) onPageAttached(e *target.EventAttachedToTarget) {
	info := e.TargetInfo
	p := newPage(c, info)
	p.session = p.attach(e)
	p.frames.main.session = p.session
	c.pages, c.homes[p] = append(c.pages, p), info.BrowserContextID
	p.opener = c.pageByID(info.OpenerID)
	if c.current == nil {
		c.current = p
	} else if e.WaitingForDebugger || p.opener != nil || c.b.attached() {
		c.emit(Event{Kind: TabOpened, Page: p})
	}
}

func (c *Context) onPageClosed(p *Page) {
	p.closed, p.modal.dialog, p.modal.chooser = true, nil, nil
	p.frames.remove(p.frames.main, "a tab that has been closed")
	i := slices.Index(c.pages, p)
	c.pages = slices.Delete(c.pages, i, i+1)
	delete(c.homes, p)
	if !p.closing {
		c.emit(Event{Kind: TabClosed, Page: p, URL: p.frames.main.url})
	}
	switch {
	case c.current != p:
	case p.opener != nil && !p.opener.closed:
		c.current = p.opener
	case len(c.pages) > 0:
		c.current = c.pages[min(i, len(c.pages)-1)]
	default:
		c.current = nil
	}
}
