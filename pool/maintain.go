package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/axwright/axwright/cdp"
)

const (
	tick = 250 * time.Millisecond
	// relaunchPause keeps a browser that cannot start from being tried without end.
	relaunchPause = 2 * time.Second
	// probeLimit is how long a browser may take to open a page.
	probeLimit = 30 * time.Second
)

// nudge has the pool look after itself now rather than at the next tick.
func (p *Pool) nudge() {
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

func (p *Pool) maintain() {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for {
		p.mu.Lock()
		if p.ctx.Err() == nil {
			now := time.Now()
			p.expire(now)
			p.shrink(now)
			p.warm(now)
			p.probeDue(now)
		}
		p.mu.Unlock()
		select {
		case <-p.ctx.Done():
			return
		case <-ticker.C:
		case <-p.wake:
		}
	}
}

// shrink closes the browsers that are drained, or idle and above the minimum. It needs mu.
func (p *Pool) shrink(now time.Time) {
	for _, pb := range slices.Backward(slices.Clone(p.browsers)) {
		live := pb.live
		if p.spare != nil && p.spare.owner == pb {
			live--
		}
		surplus := len(p.openBrowsers()) > p.cfg.MinBrowsers && now.Sub(pb.idleSince) > p.cfg.BrowserIdleTimeout
		if live == 0 && pb.started() && (pb.draining || surplus) {
			p.remove(pb)
			p.work.Go(pb.close)
		}
	}
}

// warm keeps the minimum of browsers and the spare context. It needs mu.
func (p *Pool) warm(now time.Time) {
	if !p.cfg.Service || p.health.Err != nil && now.Sub(p.health.Probed) < relaunchPause {
		return
	}
	for range p.cfg.MinBrowsers - len(p.openBrowsers()) {
		p.launch()
	}
	// The spare is no reason to start a browser, which would then be closed as idle.
	if p.spare != nil || p.filling || !slices.ContainsFunc(p.openBrowsers(), func(pb *pooledBrowser) bool { return pb.started() && pb.hasRoom() }) {
		return
	}
	p.filling = true
	p.work.Go(func() {
		l, err := p.newLease(p.ctx, p.cfg.Browser.NewSessionState())
		p.mu.Lock()
		defer p.mu.Unlock()
		switch p.spare, p.filling = l, false; {
		case errors.Is(err, cdp.ErrLost): // one browser's crash says nothing of the others
		case err != nil:
			p.noteProbe(err)
		case !slices.Contains(p.openBrowsers(), l.owner):
			p.dropSpare()
		}
	})
}

// probeDue needs mu.
func (p *Pool) probeDue(now time.Time) {
	for _, pb := range p.browsers {
		if p.cfg.Service && pb.started() && !pb.probing && now.Sub(pb.probed) > p.cfg.ProbeInterval {
			pb.probing = true
			p.work.Go(func() { p.probe(pb, now.Add(-p.cfg.ProbeInterval)) })
		}
	}
}

var errProbeLate = fmt.Errorf("a browser opened no page within %v", probeLimit)

// probe takes the path of a new session: a context, a page, and a script in it.
func (p *Pool) probe(pb *pooledBrowser, since time.Time) {
	err := pb.browser.Ping(p.ctx) // a frozen browser is lost before long
	if err == nil {
		ctx, cancel := context.WithTimeoutCause(p.ctx, probeLimit, errProbeLate)
		defer cancel()
		err = pb.browser.Probe(ctx, since)
	}
	memory := groupMemory(pb.browser.PID())
	p.mu.Lock()
	defer p.mu.Unlock()
	pb.probing, pb.probed, pb.memory = false, time.Now(), memory
	if !slices.Contains(p.browsers, pb) || pb.browser.Lost() {
		return
	}
	p.noteProbe(err)
	switch {
	case err != nil:
		p.drain(pb, "failed probe")
	case p.cfg.RetireMemory > 0 && memory > p.cfg.RetireMemory && pb.served > 0: // a new one would be no smaller
		p.drain(pb, "memory")
	}
}

// noteProbe needs mu.
func (p *Pool) noteProbe(err error) {
	if err != nil && p.health.Err == nil && p.ctx.Err() == nil {
		p.cfg.Log.Error().Err(err).Msg("no page can be opened")
	}
	p.health.Probed, p.health.Err = time.Now(), err
}
