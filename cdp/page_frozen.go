package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// A tab is frozen when its process cannot even be interrupted: it has been stopped,
// or waits for a dialog that opened as the next page was committing, which Chrome
// then refuses to answer. No command frees it, so a new tab takes its place.

var (
	errFrozen = remedy.Navigate.Errorf("the tab is frozen")
	errSilent = classify(ErrTimeout, "the browser is not answering. It is replaced after %v of silence, so try again", frozenBeats*heartbeat)
)

// How long a process gets to show that it lives: on suspicion, and once something has failed.
const (
	frozenAfter = 7 * time.Second
	frozenCheck = 3 * time.Second
)

// diagnose returns errFrozen, errSilent or nil.
func (p *Page) diagnose(ctx context.Context, wait time.Duration) error {
	limited, cancel := context.WithTimeoutCause(ctx, wait, errSilent)
	defer cancel()
	// Chrome answers this one in the middle of a script, and of a navigation.
	probe := rpc.Send(p.session.Session, performance.GetMetrics, proto.Empty{})
	browser := p.b.Ping(limited)
	switch silent := errors.Is(probe.Err(limited), errSilent); {
	case errors.Is(browser, errSilent):
		return errSilent
	case silent:
		return errFrozen
	}
	return nil
}

// reopen puts a new tab in the place of a frozen one, and loads an address there.
func (p *Page) reopen(ctx context.Context, address string) error {
	c := p.c
	current := c.Current()
	fresh, err := c.open(ctx, read(p.b, func() proto.BrowserContextID { return c.homes[p] }))
	if err != nil {
		return fmt.Errorf("replacing the frozen tab: %w", err)
	}
	var was savedTab
	p.b.update(func() {
		was = savedTab{viewport: p.viewport, media: p.media}
		if i, j := slices.Index(c.pages, p), slices.Index(c.pages, fresh); i >= 0 && j >= 0 {
			c.pages = slices.Insert(slices.Delete(c.pages, j, j+1), i, fresh)
		}
		if current != p {
			c.current = current
		}
		c.emit(Event{Kind: Notice, Text: "The tab was frozen, so a new one has taken its place. Its history and session storage are gone."})
	})
	if err := c.CloseTab(ctx, p); err != nil {
		return err
	}
	was.url = address
	return fresh.restore(ctx, was, address != "")
}

// destination returns the page that the tab is on its way to, or else is on, or
// "" if that is the answer to a form, which must not be asked for again.
func (p *Page) destination() string {
	return read(p.b, func() string {
		f := p.frames.main
		if !f.navigation.started {
			return f.url
		}
		address := f.navigation.url
		for _, r := range p.network.requests.Since(f.navigation.began) {
			if r.loader == f.navigation.loader && r.Type == "document" {
				address = r.URL
				if r.writes() {
					address = ""
				}
			}
		}
		return address
	})
}
