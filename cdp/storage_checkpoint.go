package cdp

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/storage"

	"github.com/axwright/axwright/cdp/rpc"
)

// Checkpoint is what can be brought back after a browser's crash.
type Checkpoint struct {
	cookies     []wireCookie
	tabs        []savedTab
	current     int
	routes      []Route
	offline     bool
	conditions  Conditions
	keyring     keyring
	credentials map[string]credential
}

type savedTab struct {
	url      string // "" for a current tab that comes back blank
	viewport Size
	media    Media
}

const (
	maxRestoredTabs = 10
	// restoreLimit bounds the loading of all restored tabs together.
	restoreLimit = 20 * time.Second
)

// BeginCheckpoint asks for the cookies now, and returns a function that gives
// the checkpoint, or nil if the browser did not answer.
func (c *Context) BeginCheckpoint() func(context.Context) *Checkpoint {
	jar := rpc.Send(c.b.root, getCookies, storage.GetCookiesParams{BrowserContextID: c.id})
	return func(ctx context.Context) *Checkpoint {
		ctx, cancel := context.WithTimeout(ctx, c.b.cfg.ActionTimeout)
		defer cancel()
		saved, err := jar.Wait(ctx)
		if err != nil {
			return nil
		}
		named := slices.Collect(maps.Values(c.named))
		c.b.mu.Lock()
		defer c.b.mu.Unlock()
		point := &Checkpoint{cookies: saved.Cookies, routes: c.routes, offline: c.storage.offline, credentials: maps.Clone(c.credentials)}
		point.conditions, point.keyring = c.overrides.conditions, c.overrides.keyring
		for _, p := range c.pages {
			tab := savedTab{p.frames.main.url, p.viewport, p.media}
			// A tab of an isolated context must not come back among the others' cookies.
			if !strings.HasPrefix(tab.url, "http") || p.crashed || slices.Contains(named, c.homes[p]) {
				tab.url = ""
			}
			if p == c.current {
				point.current = len(point.tabs)
			} else if tab.url == "" || len(point.tabs) >= maxRestoredTabs {
				continue
			}
			point.tabs = append(point.tabs, tab)
		}
		return point
	}
}

// Restored counts what Restore brought back.
type Restored struct{ Cookies, Tabs, FailedTabs int }

// Restore brings a checkpoint back into a new context. With loadCurrent false
// the current tab stays blank, for a caller that is about to navigate it.
func (c *Context) Restore(ctx context.Context, point *Checkpoint, loadCurrent bool) (Restored, error) {
	var done Restored
	// A new context has the cookies of --storage-state, which the session may have cleared.
	if c.id != "" || c.b.cfg.Launch.Isolated {
		if _, err := c.DeleteCookies(ctx, func(Cookie) bool { return true }); err != nil {
			return done, err
		}
	}
	if len(point.cookies) > 0 {
		_, err := rpc.Call(ctx, c.b.root, setCookies, cookieJar{point.cookies, c.id})
		if err == nil {
			done.Cookies = len(point.cookies)
		} else if !rpc.Refused(err) {
			return done, err
		}
	}
	err := c.changeInterception(ctx, func() {
		if c.routes = slices.DeleteFunc(slices.Clone(point.routes), Route.Scripted); len(c.routes) < len(point.routes) {
			c.emit(Event{Kind: Notice, Text: "The routes that scripts had set ended with the old browser. Run those scripts again."})
		}
		maps.Copy(c.credentials, point.credentials)
		c.overrides.keyring.credentials = point.keyring.credentials
		c.switchAuthenticator(point.keyring.on)
	})
	if err == nil && point.conditions != (Conditions{}) {
		err = c.SetConditions(ctx, point.conditions)
	}
	if err == nil && point.offline {
		err = c.SetOffline(ctx, true)
	}
	if err != nil {
		return done, err
	}
	loading, cancel := context.WithTimeout(ctx, restoreLimit)
	defer cancel()
	var current *Page
	for i, tab := range point.tabs {
		p := c.Current()
		if i > 0 || p == nil {
			if p, err = c.open(ctx, c.id); err != nil {
				return done, err
			}
		}
		if i == point.current {
			current = p
		}
		switch load := tab.url != "" && (loadCurrent || p != current); {
		case p.restore(loading, tab, load) != nil:
			done.FailedTabs++
		case load:
			done.Tabs++
		}
	}
	if c.Lost() {
		return done, ErrLost
	}
	if current != nil {
		c.Select(current)
	}
	return done, context.Cause(ctx)
}

func (p *Page) restore(ctx context.Context, tab savedTab, load bool) error {
	if tab.viewport != p.b.cfg.Viewport {
		if err := p.Resize(ctx, tab.viewport); err != nil {
			return err
		}
	}
	if tab.media != p.Media() {
		if err := p.EmulateMedia(ctx, tab.media); err != nil {
			return err
		}
	}
	if !load {
		return nil
	}
	return p.Navigate(ctx, tab.url)
}
