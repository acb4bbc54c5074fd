package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// This file lets several sessions share one browser, each in contexts of its own.

// madeHere holds the IDs of the browser contexts that this program has made. Two
// connections to one endpoint each see the other's tabs, and must not take them.
var madeHere sync.Map

// NewContext makes a context that shares nothing with the others, and opens its
// first tab. The caller must Close it.
func (b *Browser) NewContext(ctx context.Context, state *SessionState) (*Context, error) {
	return b.openContext(ctx, state, true)
}

// openContext is NewContext, which for a probe loads no storage state.
func (b *Browser) openContext(ctx context.Context, state *SessionState, stored bool) (*Context, error) {
	limit := patience(ctx, b.cfg.ConnectTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("the browser made no tab within %v", limit))
	defer cancel()
	c := newContext(b, state)
	var err error
	if c.id, err = c.create(ctx); err == nil {
		_, err = c.open(ctx, c.id)
	}
	if err == nil && stored {
		err = c.loadStorage(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// create makes a browser context whose tabs are c's.
func (c *Context) create(ctx context.Context) (proto.BrowserContextID, error) {
	params := target.CreateBrowserContextParams{DisposeOnDetach: new(true)}
	if err := c.guardContext(&params); err != nil {
		return "", err
	}
	// A caller that gives up must not leave a context that nobody knows of.
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.b.cfg.ConnectTimeout)
	defer cancel()
	made, err := rpc.Call(patient, c.b.root, target.CreateBrowserContext, params)
	if err != nil {
		return "", fmt.Errorf("making an isolated context: %w", c.b.cannotMake(err, remedy.DropSession))
	}
	id := made.BrowserContextID
	madeHere.Store(id, true)
	c.b.update(func() { c.b.contexts[id] = c })
	return id, c.prepare(ctx, id)
}

func (c *Context) prepare(ctx context.Context, id proto.BrowserContextID) error {
	c.allowDownloads(id)
	if c.b.process.Shell { // a full browser lets any page write after a click
		rpc.Send(c.b.root, browser.SetPermission, browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "clipboard-write"}, Setting: "granted", BrowserContextID: id})
	}
	return c.emulateContext(ctx, id)
}

// disposal is how long Close waits for the browser, which may be hung.
const disposal = 10 * time.Second

// Close ends a context that NewContext made, with its tabs, cookies and storage.
func (c *Context) Close() {
	c.saveRecordings()
	var calls []func(context.Context) error
	c.b.update(func() {
		for _, p := range c.pages {
			p.closing = true
			if c.inProfile(c.id) {
				calls = append(calls, p.dismiss())
			}
		}
		if w := c.windows[""]; w != nil {
			calls = append(calls, rpc.Send(c.b.root, target.CloseTarget, target.CloseTargetParams{TargetID: w.cover}).Err)
		}
		for id, owner := range c.b.contexts {
			if owner == c && id != "" {
				calls = append(calls, rpc.Send(c.b.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: id}).Err)
			}
		}
	})
	ctx, cancel := context.WithTimeout(context.Background(), disposal)
	defer cancel()
	for _, call := range calls {
		_ = call(ctx) // a browser that has gone took the context with it
	}
	c.close()
}

// Lost reports whether the context's browser has gone.
func (c *Context) Lost() bool { return c.b.Lost() }

// SessionState returns the state that the context was made with.
func (c *Context) SessionState() *SessionState { return c.state }

// disown needs b.mu.
func (b *Browser) disown(c *Context) {
	maps.DeleteFunc(b.claimed, func(_ target.ID, owner *Context) bool { return owner == c })
	for id, owner := range b.contexts {
		if owner == c {
			delete(b.contexts, id)
			madeHere.Delete(id)
		}
	}
}

// allContexts needs b.mu.
func (b *Browser) allContexts() []*Context {
	var all []*Context
	if b.context != nil {
		all = append(all, b.context)
	}
	for _, c := range b.contexts {
		if !slices.Contains(all, c) {
			all = append(all, c)
		}
	}
	return all
}

// maxTabs keeps one page from filling a shared browser with popups.
const maxTabs = 200

func (b *Browser) onPageAttached(e *target.EventAttachedToTarget) {
	info := e.TargetInfo
	if b.aside[info.TargetID] {
		return
	}
	c := cmp.Or(b.claimed[info.TargetID], b.contexts[info.BrowserContextID])
	if _, another := madeHere.Load(info.BrowserContextID); c == nil && !another {
		c = b.context
	}
	if c != nil && strings.HasSuffix(info.Type, "_worker") && !strings.HasPrefix(info.URL, "chrome") { // not an extension's
		c.onWorkerAttached(e)
		return
	}
	if c != nil && c.pageByID(info.TargetID) != nil && c.pageByID(info.TargetID).takeSession(e) {
		return
	}
	if c == nil || info.Type != "page" || info.Subtype != "" || c.pageByID(info.TargetID) != nil {
		b.release(b.root, e)
		return
	}
	if len(c.pages) >= maxTabs && info.OpenerID != "" && (!c.Borrowed() || b.attached()) {
		rpc.Send(b.root, target.CloseTarget, target.CloseTargetParams{TargetID: info.TargetID})
		b.release(b.root, e)
		c.emit(Event{Kind: Notice, Text: fmt.Sprintf("A popup was closed, as the session has %d tabs.", maxTabs)})
		return
	}
	c.onPageAttached(e)
	if b.attached() {
		go c.pageByID(info.TargetID).stayBehind(!c.adopted[info.TargetID] && (info.OpenerID != "" || info.URL != "about:blank"))
	}
}

// Done is closed when the browser has exited or the connection has broken.
func (b *Browser) Done() <-chan struct{} { return b.root.Lost() }

// PID returns the ID of the browser's process and of its group, or 0 for one that we did not start.
func (b *Browser) PID() int { return b.process.PID }

// Ping waits for the browser to answer the simplest command.
func (b *Browser) Ping(ctx context.Context) error {
	return rpc.Send(b.root, browser.GetVersion, proto.Empty{}).Err(ctx)
}

// BrowserVersion returns a number such as 156.0.8078.159.
func (c *Context) BrowserVersion(ctx context.Context) (string, error) {
	v, err := rpc.Call(ctx, c.b.root, browser.GetVersion, proto.Empty{})
	return path.Base(v.Product), err
}

// Probe shows that the browser can still serve a session: it has a new page work
// out a sum, unless a caller's new page has answered since then.
func (b *Browser) Probe(ctx context.Context, since time.Time) error {
	if read(b, func() bool { return b.answered.After(since) }) {
		return nil
	}
	c, err := b.openContext(ctx, &SessionState{}, false)
	if errors.Is(err, ErrOnlyWindows) {
		return nil // it answers, and its windows serve the callers who share them
	}
	if err != nil {
		return err
	}
	defer c.Close()
	p, err := c.Page(ctx)
	if err != nil {
		return err
	}
	reply, err := rpc.Call(ctx, p.session.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: "1 + 1"})
	if err == nil && (reply.Result == nil || string(reply.Result.Value) != "2") {
		return errors.New("a blank page gave a wrong answer")
	}
	return err
}
