package cdp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/storagestate"
	"github.com/axwright/axwright/internal/origin"
	"github.com/axwright/axwright/internal/remedy"
)

// In a person's own browser we are a guest. Auto-attach would take every tab, so
// we only hear of new ones, and attach to those that we opened, that ours opened,
// and that the caller adopts. The price is that a popup runs before it is set up.

var errWholeProfile = remedy.AllowProfile.Errorf("%w", classify(ErrDenied, "that would touch the whole profile of the user's own browser"))

func init() {
	listen(browserEvents, target.TargetCreated.Method, func(b *Browser, e *target.EventTargetCreated) {
		if c, opener := b.claimant(e.TargetInfo); c != nil {
			// The person may be the one who opens a link in a tab of theirs.
			if c.adopted[opener] {
				c.adopted[e.TargetInfo.TargetID] = true
			}
			b.claim(c, e.TargetInfo.TargetID)
			return
		}
		for _, c := range b.allContexts() {
			c.onTabCreated(e.TargetInfo.TargetID)
		}
	})
	listen(browserEvents, target.TargetDestroyed.Method, func(b *Browser, e *target.EventTargetDestroyed) {
		delete(b.claimed, e.TargetID)
		for _, c := range b.allContexts() {
			c.onTabDestroyed(e.TargetID)
		}
	})
}

func (b *Browser) attached() bool { return b.cfg.Launch.Attach }

// Attached reports whether the browser is a person's own, whose other tabs are left alone.
func (c *Context) Attached() bool { return c.b.attached() }

// inProfile reports whether a browser context is the person's own profile.
func (c *Context) inProfile(id proto.BrowserContextID) bool { return c.b.attached() && id == "" }

// checkProfile refuses what would read or change all of a person's profile.
func (c *Context) checkProfile(id proto.BrowserContextID) error {
	if c.inProfile(id) && !c.b.cfg.Guard.WholeProfile {
		return errWholeProfile
	}
	return nil
}

// watchTabs has the browser tell of new tabs.
func (b *Browser) watchTabs(ctx context.Context) error {
	if b.attached() {
		return rpc.Send(b.root, target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true, Filter: autoAttach("page").Filter}).Err(ctx)
	}
	return rpc.Send(b.root, target.SetAutoAttach, autoAttach("page", "service_worker", "shared_worker")).Err(ctx)
}

// Visit returns a context with the cookies of an attached browser's user, and none
// of their tabs. There can be one at a time. Its Close closes the tabs that it opened.
func (b *Browser) Visit(ctx context.Context, state *SessionState) (*Context, error) {
	c := newContext(b, state)
	b.update(func() { b.contexts[""] = c })
	err := c.prepare(ctx, "")
	if err == nil {
		err = c.loadStorage(ctx)
	}
	if err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

// claimant returns the context that a new tab belongs to, or nil for the person's,
// and the tab that it came from. It needs b.mu.
func (b *Browser) claimant(info *target.Info) (*Context, target.ID) {
	if info.Subtype != "" {
		return nil, ""
	}
	if info.OpenerID != "" {
		return b.claimed[info.OpenerID], info.OpenerID
	}
	// A link that is opened with Control or the middle button has no opener.
	for _, s := range b.sessions {
		if p := s.page; p.popupURL != "" && p.popupURL == info.URL && time.Now().Before(p.popupDue) {
			p.popupURL = ""
			return p.c, p.id
		}
	}
	return nil, ""
}

// claim attaches to a tab for c, unless that is under way. It needs b.mu.
func (b *Browser) claim(c *Context, id target.ID) {
	if b.attached() && b.claimed[id] == nil {
		b.claimed[id] = c
		rpc.Send(b.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: id, Flatten: new(true)})
	}
}

// createTab opens a blank tab, and returns it once it is one of c's.
func (c *Context) createTab(ctx context.Context, params target.CreateTargetParams, refused remedy.Code) (*Page, error) {
	// A caller that gives up must not leave a tab that nobody knows of.
	patient, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.b.cfg.ConnectTimeout)
	defer cancel()
	var made target.CreateTargetResult
	var err error
	if c.b.attached() {
		made.TargetID, err = c.openBehind(patient, params.BrowserContextID)
	} else {
		params.URL = "about:blank"
		made, err = rpc.Call(patient, c.b.root, target.CreateTarget, params)
	}
	if err != nil {
		return nil, fmt.Errorf("opening a tab: %w", c.b.cannotMake(err, refused))
	}
	c.b.update(func() { c.b.claim(c, made.TargetID) })
	return c.arrival(ctx, made.TargetID)
}

// arrival waits for a tab that the caller has asked for, which is therefore no news.
func (c *Context) arrival(ctx context.Context, id target.ID) (p *Page, err error) {
	err = c.b.wait(ctx, func() bool {
		if p = c.pageByID(id); p != nil {
			c.unannounce(p)
		}
		return p != nil
	})
	return p, err
}

// UserTab is a tab of the browser's user.
type UserTab struct {
	URL, Title string
	id         target.ID
}

// UserTabs lists the person's web pages that the guard allows, without touching them.
func (c *Context) UserTabs(ctx context.Context) (tabs []UserTab, err error) {
	if !c.inProfile(c.id) {
		return nil, remedy.Attach.Errorf("this session is not in a user's own browser, so it has only its own tabs")
	}
	ctx, cancel := context.WithTimeout(ctx, c.b.cfg.NavigationTimeout)
	defer cancel()
	listing := rpc.Send(c.b.root, target.GetTargets, target.GetTargetsParams{})
	contexts, err := rpc.Call(ctx, c.b.root, target.GetBrowserContexts, proto.Empty{})
	if err != nil {
		return nil, err
	}
	all, err := listing.Wait(ctx)
	c.b.mu.Lock()
	defer c.b.mu.Unlock()
	for _, info := range all.TargetInfos {
		to, _ := origin.Of(info.URL)
		// Incognito windows and other profiles are not what the user has opened to us.
		inProfile := contexts.DefaultBrowserContextID == "" || info.BrowserContextID == contexts.DefaultBrowserContextID
		if info.Type == "page" && info.Subtype == "" && inProfile && c.b.claimed[info.TargetID] == nil &&
			storagestate.OriginOf(info.URL) != "" && c.b.cfg.Guard.Origins.Refusal(to) == "" && !slices.Contains(c.b.cfg.Guard.ownPorts, to.Port) {
			tabs = append(tabs, UserTab{info.URL, info.Title, info.TargetID})
		}
	}
	return tabs, err
}

// Adopt makes one of the person's tabs the current one, until CloseTab or Close gives it back.
func (c *Context) Adopt(ctx context.Context, tab UserTab) (*Page, error) {
	now, err := c.UserTabs(ctx)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(now, func(t UserTab) bool { return t.id == tab.id && t.URL == tab.URL }) {
		return nil, remedy.ListUserTabs.Errorf("that tab has been closed or adopted, or has gone to another page")
	}
	ctx, cancel := context.WithTimeout(ctx, c.b.cfg.NavigationTimeout)
	defer cancel()
	c.b.update(func() {
		c.adopted[tab.id] = true
		c.b.claim(c, tab.id)
	})
	p, err := c.arrival(ctx, tab.id)
	if err == nil {
		c.Select(p)
	}
	return p, err
}

// Adopted reports whether the tab is the person's.
func (p *Page) Adopted() bool { return read(p.b, p.adopted) }

// adopted needs b.mu.
func (p *Page) adopted() bool { return p.c.adopted[p.id] }

// dismiss closes a tab, or gives it back if it is the person's. It needs b.mu.
func (p *Page) dismiss() func(context.Context) error {
	p.closing = true
	if !p.adopted() {
		return rpc.Send(p.b.root, target.CloseTarget, target.CloseTargetParams{TargetID: p.id}).Err
	}
	delete(p.b.claimed, p.id)
	rpc.Send(p.b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: kept[keptDrawing](p).session})
	return rpc.Send(p.b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: p.session.ID()}).Err
}

// checkReach refuses a script's own command that would touch all of a person's profile, or take their keyboard.
func (c *Context) checkReach(method string) error {
	switch {
	case c.b.attached() && method == page.CommandBringToFront:
		return classify(ErrDenied, "%s is refused: it would take the user's keyboard", quoted(method))
	case strings.Contains(method, "Cookie"), method == network.CommandClearBrowserCache:
		return c.checkProfile(c.id)
	}
	return nil
}

// ownsFrame reports whether a frame or worker is in a tab that is ours, or is about to be. It needs b.mu.
func (b *Browser) ownsFrame(id proto.FrameID) bool {
	for _, s := range b.sessions {
		if s.page.frames.byID[id] != nil || s.target == target.ID(id) {
			return true
		}
	}
	return b.claimed[target.ID(id)] != nil
}

// filtersTabs reports whether each tab checks its own requests too: one of a
// new frame can reach the browser's guard before we know that the frame is ours.
func (b *Browser) filtersTabs() bool { return b.attached() && !b.cfg.Guard.Origins.Open() }
