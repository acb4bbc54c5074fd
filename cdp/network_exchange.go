package cdp

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"time"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/storagestate"
)

// Exchange is a request, with a way to its response's body.
type Exchange struct {
	Request
	// FinalURL is set if redirects were followed.
	FinalURL string
	Body     func(context.Context) ([]byte, error)
}

// maxFetchedBody is the most that Fetch reads of a response.
const maxFetchedBody = 20 << 20

// watch calls look until it reports true or time is up.
func (c *Context) watch(ctx context.Context, gap time.Duration, look func() (bool, error)) (time.Duration, error) {
	limit := c.targetTimeout(ctx)
	for deadline := time.Now().Add(limit); ; {
		if done, err := look(); done || err != nil || time.Now().After(deadline) {
			return limit, err
		}
		if c.b.Lost() {
			return limit, ErrLost
		}
		if err := sleep(ctx, gap); err != nil {
			return limit, err
		}
	}
}

// WatchRequests shows look the requests that all tabs have begun since a time,
// again and again until it reports true or the time, which it returns, is up.
func (c *Context) WatchRequests(ctx context.Context, since time.Time, look func([]Exchange) bool) (time.Duration, error) {
	return c.watch(ctx, 20*time.Millisecond, func() (bool, error) {
		var list []Exchange
		for _, p := range c.Tabs() {
			requests, _ := p.Requests(true)
			for _, r := range requests {
				if !r.Began.Before(since) {
					list = append(list, Exchange{Request: r, Body: func(ctx context.Context) ([]byte, error) { return p.Body(ctx, r.Index, true) }})
				}
			}
		}
		slices.SortStableFunc(list, func(a, b Exchange) int { return a.Began.Compare(b.Began) })
		return look(list), nil
	})
}

// Fetch describes a request that the browser is to make now.
type Fetch struct {
	Method, URL string
	WantBody    bool
}

// WatchFetch is WatchRequests for a request of our own, which it repeats. The
// request carries the session's cookies, and passes by caches, service workers
// and routes. If it is redirected, look gets the redirects too.
func (c *Context) WatchFetch(ctx context.Context, f Fetch, look func([]Exchange) bool) (time.Duration, error) {
	origin := storagestate.OriginOf(f.URL)
	if u, err := url.Parse(f.URL); origin == "" || err != nil || u.User != nil {
		return 0, fmt.Errorf("cannot fetch %s. Give an address that starts with http:// or https://, with no password in it", quoted(f.URL))
	}
	if err := c.checkAddress(origin); err != nil {
		return 0, err
	}
	s := &originTab{c: c, home: c.home()}
	defer s.close(ctx)
	p, err := s.enter(ctx, origin)
	if errors.Is(err, ErrOnlyWindows) {
		p, err = s.tabOf(ctx, origin)
	}
	if err != nil {
		return 0, err
	}
	return c.watch(ctx, 200*time.Millisecond, func() (bool, error) {
		list, err := p.fetch(ctx, f)
		return err == nil && look(list), err
	})
}

func (p *Page) fetch(ctx context.Context, f Fetch) ([]Exchange, error) {
	most, began := 0, time.Now()
	if f.WantBody {
		most = maxFetchedBody
	}
	reply, err := onTop(ctx, p, func(c *injected.Client) injected.Call[injected.FetchResult] {
		return c.Fetch(f.URL, f.Method, max(p.b.cfg.ActionTimeout, p.c.targetTimeout(ctx)), most)
	})
	if err != nil {
		return nil, err
	}
	last := Exchange{Request: Request{Method: f.Method, URL: f.URL, Status: reply.Status, Done: true}, Body: func(context.Context) ([]byte, error) {
		if reply.TooLong {
			return nil, fmt.Errorf("the body is over the limit of %d MB", maxFetchedBody>>20)
		}
		return []byte(reply.Body), nil
	}}
	if reply.Redirected {
		last.FinalURL = reply.URL
	}
	if reply.Failure != "" {
		// Only the log says why, and it may hear after the script.
		last.Failure = "no answer in time"
		if err := p.b.waitUntil(ctx, time.Now().Add(requestGrace), func() bool { return len(p.network.inflight) == 0 }); err != nil {
			return nil, err
		}
	}
	var list []Exchange
	logged, _ := p.Requests(false)
	for _, r := range logged {
		switch {
		case r.Began.Before(began):
		case r.Status/100 == 3 && r.Status != reply.Status:
			list = append(list, Exchange{Request: r, Body: func(context.Context) ([]byte, error) { return nil, errors.New("a redirect has no body") }})
		case reply.Failure == "network" && storagestate.OriginOf(r.URL) != storagestate.OriginOf(f.URL):
			last.Failure = "redirected to another origin, " + storagestate.OriginOf(r.URL)
		case reply.Failure == "network":
			last.Failure = r.Failure
		}
	}
	if reply.Failure != "" && last.Failure == "" {
		last.Failure = "the request failed"
	}
	return append(list, last), nil
}
