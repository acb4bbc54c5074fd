package cdp

import (
	"context"
	"errors"
	"net/http"
	"regexp"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/storagestate"
	"github.com/axwright/axwright/internal/remedy"
)

// originTab is a tab that stands in an origin without asking its server. It is
// set up like any other, so the guard and the proxy hold in it, and it is
// closed before the call ends.
type originTab struct {
	c    *Context
	home proto.BrowserContextID
	page *Page
}

const originTabPath = "/.axwright-blank"

var scratchRoutes = []Route{{
	Match: regexp.MustCompile(regexp.QuoteMeta(originTabPath) + "$"), Status: http.StatusOK,
	ContentType: "text/html", Body: `<!doctype html><link rel="icon" href="data:,">`,
}}

// routes returns the routes that apply to p's requests. It needs b.mu.
func (p *Page) routes() []Route {
	if p == p.c.storage.originTab {
		return scratchRoutes
	}
	return p.c.routes
}

func (s *originTab) open(ctx context.Context) error {
	c := s.c
	// A caller that gives up must not leave a tab that nobody knows of.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), c.b.cfg.ConnectTimeout)
	defer cancel()
	var err error
	if s.page, err = c.createTab(ctx, target.CreateTargetParams{BrowserContextID: s.home, Background: new(true)}, remedy.OpenSite); err != nil {
		return err
	}
	var intercepting rpc.Pending[proto.Empty]
	c.b.update(func() {
		c.storage.originTab = s.page
		rpc.Send(s.page.session.Session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
		intercepting = s.page.session.setInterception(true)
	})
	return intercepting.Err(ctx)
}

// enter returns the origin tab, on a blank page of the origin.
func (s *originTab) enter(ctx context.Context, origin string) (*Page, error) {
	if s.page == nil {
		if err := s.open(ctx); err != nil {
			return nil, err
		}
	}
	if err := s.page.Navigate(ctx, origin+originTabPath); err != nil {
		return nil, err
	}
	if storagestate.OriginOf(s.page.Info().URL) != origin {
		return nil, errors.New("the browser reaches that host only by HTTPS")
	}
	return s.page, nil
}

// tabOf prefers a tab that is in the origin already.
func (s *originTab) tabOf(ctx context.Context, origin string) (*Page, error) {
	if p := s.c.Current(); p != nil && p.Blocked() == nil {
		// The status of a document that was there before we came is not known.
		earlier := read(p.b, func() bool { return p.frames.main.loader == "" })
		if info := p.Info(); (info.Status == http.StatusOK || earlier) && storagestate.OriginOf(info.URL) == origin {
			return p, nil
		}
	}
	return s.enter(ctx, origin)
}

func (s *originTab) close(ctx context.Context) {
	if s.page == nil {
		return
	}
	_ = s.c.CloseTab(context.WithoutCancel(ctx), s.page) // one that stays shows in the tab list
	s.c.b.update(func() { s.c.storage.originTab = nil })
}
