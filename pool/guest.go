package pool

import (
	"context"

	"github.com/axwright/axwright/cdp"
)

// host is the one connection to a person's own browser. It outlives the sessions,
// since the browser asks its user about every new one.
type host struct {
	turn    chan struct{} // its holder owns browser
	browser *cdp.Browser
}

func (p *Pool) connectHost(ctx context.Context) (*cdp.Browser, error) {
	select {
	case p.host.turn <- struct{}{}:
		defer func() { <-p.host.turn }()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	if b := p.host.browser; b != nil && !b.Lost() {
		return b, nil
	}
	p.leaveHost()
	b, err := start(ctx, p.cfg.Browser, nil)
	if err == nil {
		p.host.browser = b
		p.count(func(c *Counts) { c.Launches, p.own = c.Launches+1, 1 })
	}
	return b, err
}

// leaveHost needs the turn, or that every session has ended.
func (p *Pool) leaveHost() {
	if b := p.host.browser; b != nil {
		p.closeBrowser(b)
		p.host.browser = nil
		p.count(func(*Counts) { p.own = 0 })
	}
}

// visit gives the session with the zero Key the person's cookies, and any other a context of its own.
func (p *Pool) visit(ctx context.Context, s *Session) (*cdp.Context, func(), error) {
	b, err := p.connectHost(ctx)
	if err == nil {
		err = p.takeSlot(ctx)
	}
	if err != nil {
		return nil, nil, err
	}
	open := b.NewContext
	if s.key == (Key{}) {
		open = b.Visit
	}
	tabs, err := open(ctx, s.sessionState.Load())
	if err != nil {
		<-p.slots
		return nil, nil, err
	}
	p.count(func(c *Counts) { c.Started++ })
	return tabs, func() {
		tabs.Close()
		<-p.slots
	}, nil
}
