package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
)

// pooledBrowser is one of the pool's browsers.
type pooledBrowser struct {
	pool    *Pool
	ready   chan struct{} // closed once browser or err is set
	browser *cdp.Browser
	err     error
	closing sync.Once

	// Guarded by pool.mu.
	live      int  // contexts, the spare among them
	served    int  // sessions, ever
	draining  bool // it takes no more sessions, and goes with its last
	idleSince time.Time
	probed    time.Time
	probing   bool
	memory    int64
}

// lease is a context in a pooledBrowser.
type lease struct {
	owner *pooledBrowser
	tabs  *cdp.Context
}

// backOff is the pauses between the tries of what is safe to repeat.
var backOff = []time.Duration{100 * time.Millisecond, 400 * time.Millisecond}

// Retry runs try again, after a pause, while it fails in a way that transient accepts.
func Retry(ctx context.Context, transient func(error) bool, try func() error) error {
	err := try()
	for _, pause := range backOff {
		if err == nil || !transient(err) {
			break
		}
		select {
		case <-time.After(pause):
			err = try()
		case <-ctx.Done():
			return err
		}
	}
	return err
}

// startError keeps a launch's own words, which say what to do.
type startError struct{ error }

func (e startError) Unwrap() []error { return []error{e.error, ErrNoBrowser} }

func start(ctx context.Context, cfg cdp.Config, sessionState *cdp.SessionState) (b *cdp.Browser, err error) {
	transient := func(err error) bool { return launch.Transient(err) || errors.Is(err, cdp.ErrLost) }
	err = Retry(ctx, transient, func() error {
		b, err = cdp.Start(ctx, cfg, sessionState)
		return err
	})
	if err != nil && ctx.Err() == nil {
		err = startError{err}
	}
	return b, err
}

// startOwn starts the browser of the session with the zero Key.
func (p *Pool) startOwn(ctx context.Context, s *Session) (*cdp.Context, func(), error) {
	b, err := start(ctx, p.cfg.Browser, s.sessionState.Load())
	if err != nil {
		return nil, nil, err
	}
	p.cfg.Log.Debug().Msg("browser started")
	p.count(func(c *Counts) { c.Launches, c.Started, p.own = c.Launches+1, c.Started+1, 1 })
	return b.Context(), func() {
		p.count(func(c *Counts) {
			p.own = 0
			if b.Lost() {
				c.Crashes++
			}
		})
		p.closeBrowser(b)
	}, nil
}

func (p *Pool) closeBrowser(b *cdp.Browser) {
	if err := b.Close(); err != nil {
		p.cfg.Log.Warn().Err(err).Msg("closing a browser")
	}
}

// lend gives a session a context in one of the pool's browsers.
func (p *Pool) lend(ctx context.Context, s *Session) (*cdp.Context, func(), error) {
	if err := p.takeSlot(ctx); err != nil {
		return nil, nil, err
	}
	var l *lease
	p.mu.Lock()
	// A session that has had tabs must go on with its own state, or refs would repeat.
	if p.spare != nil && !s.used && !p.spare.tabs.Lost() {
		l, p.spare = p.spare, nil
	}
	p.mu.Unlock()
	defer p.nudge()
	if l == nil {
		err := Retry(ctx, func(err error) bool { return errors.Is(err, cdp.ErrLost) }, func() (err error) {
			l, err = p.newLease(ctx, s.sessionState.Load())
			return err
		})
		if err != nil {
			<-p.slots
			return nil, nil, err
		}
	}
	p.count(func(c *Counts) {
		c.Started++
		if l.owner.served++; p.cfg.RetireAfter > 0 && l.owner.served >= p.cfg.RetireAfter {
			p.drain(l.owner, "use count")
		}
	})
	return l.tabs, func() {
		l.close()
		<-p.slots
	}, nil
}

func (p *Pool) newLease(ctx context.Context, sessionState *cdp.SessionState) (*lease, error) {
	pb, err := p.place()
	if err != nil {
		return nil, err
	}
	l := &lease{owner: pb}
	select {
	case <-pb.ready:
		if err = pb.err; err == nil {
			l.tabs, err = pb.browser.NewContext(ctx, sessionState)
		}
	case <-ctx.Done():
		err = fmt.Errorf("the browser was still starting: %w", context.Cause(ctx))
	}
	if err != nil {
		l.close()
		return nil, err
	}
	return l, nil
}

func (l *lease) close() {
	if l.tabs != nil {
		l.tabs.Close()
	}
	p := l.owner.pool
	p.mu.Lock()
	l.owner.live--
	l.owner.idleSince = time.Now()
	p.mu.Unlock()
	p.nudge()
}

// place picks the browser for a new context. It fills the oldest first, so that
// the others fall idle when the load does.
func (p *Pool) place() (*pooledBrowser, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return nil, ErrClosed
	}
	open := p.openBrowsers()
	var pb *pooledBrowser
	if i := slices.IndexFunc(open, (*pooledBrowser).hasRoom); i >= 0 {
		pb = open[i]
	} else if len(open) < p.cfg.MaxBrowsers {
		pb = p.launch()
	} else {
		pb = slices.MinFunc(open, func(a, b *pooledBrowser) int { return a.live - b.live })
	}
	pb.live++
	return pb, nil
}

// openBrowsers returns those that take new sessions. It needs mu.
func (p *Pool) openBrowsers() []*pooledBrowser {
	return slices.DeleteFunc(slices.Clone(p.browsers), func(pb *pooledBrowser) bool { return pb.draining || pb.started() && pb.browser.Lost() })
}

// hasRoom reports whether pb is below its share of the sessions. It needs mu.
func (pb *pooledBrowser) hasRoom() bool {
	return pb.live*pb.pool.cfg.MaxBrowsers < pb.pool.cfg.MaxSessions
}

func (pb *pooledBrowser) started() bool {
	select {
	case <-pb.ready:
		return pb.err == nil
	default:
		return false
	}
}

// drain retires a browser without cutting a session. As many may be draining as
// may be open, and no more. It needs mu.
func (p *Pool) drain(pb *pooledBrowser, why string) {
	if !pb.draining && len(p.browsers)-len(p.openBrowsers()) < p.cfg.MaxBrowsers {
		pb.draining = true
		if p.spare != nil && p.spare.owner == pb {
			p.dropSpare()
		}
		p.counts.Retired++
		p.cfg.Log.Info().Str("reason", why).Int("sessions", pb.live).Msg("retiring a browser")
	}
}

// launch adds a browser that is on its way. It needs mu.
func (p *Pool) launch() *pooledBrowser {
	pb := &pooledBrowser{pool: p, ready: make(chan struct{}), idleSince: time.Now()}
	p.browsers = append(p.browsers, pb)
	cfg := p.cfg.Browser
	// Contexts keep nothing in a profile, and the user's is the own session's.
	cfg.Launch.Isolated, cfg.Launch.UserDataDir = true, ""
	p.work.Go(func() {
		pb.browser, pb.err = start(p.ctx, cfg, nil)
		p.mu.Lock()
		if pb.err != nil {
			p.remove(pb)
			p.noteProbe(pb.err)
		} else {
			p.counts.Launches++
		}
		close(pb.ready)
		p.mu.Unlock()
		if pb.err == nil {
			p.nudge()
			p.watch(pb)
		}
	})
	return pb
}

func (p *Pool) watch(pb *pooledBrowser) {
	<-pb.browser.Done()
	p.mu.Lock()
	if p.remove(pb) {
		p.counts.Crashes++
		p.cfg.Log.Warn().Int("sessions", pb.live).Msg("a browser exited by itself, or froze")
	}
	p.mu.Unlock()
	pb.close()
	p.nudge()
}

// remove reports whether pb was still in the pool. It needs mu.
func (p *Pool) remove(pb *pooledBrowser) bool {
	if p.spare != nil && p.spare.owner == pb {
		p.dropSpare()
	}
	before := len(p.browsers)
	p.browsers = slices.DeleteFunc(p.browsers, func(other *pooledBrowser) bool { return other == pb })
	return len(p.browsers) < before
}

// dropSpare needs mu.
func (p *Pool) dropSpare() {
	if p.spare != nil {
		p.work.Go(p.spare.close)
		p.spare = nil
	}
}

func (pb *pooledBrowser) close() {
	<-pb.ready
	if pb.err == nil {
		pb.closing.Do(func() { pb.pool.closeBrowser(pb.browser) })
	}
}
