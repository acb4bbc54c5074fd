package pool

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
)

// host is one of the pool's browsers.
type host struct {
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

// lease is a context in a host.
type lease struct {
	host *host
	tabs *cdp.Context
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

func start(ctx context.Context, cfg cdp.Config, ledger *cdp.Ledger) (b *cdp.Browser, err error) {
	transient := func(err error) bool { return launch.Transient(err) || errors.Is(err, cdp.ErrLost) }
	err = Retry(ctx, transient, func() error {
		b, err = cdp.Start(ctx, cfg, ledger)
		return err
	})
	if err != nil && ctx.Err() == nil {
		err = startError{err}
	}
	return b, err
}

// startOwn starts the browser of the session with the zero Key.
func (p *Pool) startOwn(ctx context.Context, s *Session) (*cdp.Context, func(), error) {
	b, err := start(ctx, p.cfg.Browser, s.ledger.Load())
	if err != nil {
		return nil, nil, err
	}
	p.cfg.Log.Debug().Msg("browser started")
	p.count(func(c *Counts) { c.Launches, c.Started, p.own = c.Launches+1, c.Started+1, 1 })
	return b.Context(), func() {
		p.count(func(c *Counts) {
			if p.own = 0; b.Lost() {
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
	// A session that has had tabs must go on with its own ledger, or refs would repeat.
	if p.spare != nil && !s.used && !p.spare.tabs.Lost() {
		l, p.spare = p.spare, nil
	}
	p.mu.Unlock()
	defer p.nudge()
	if l == nil {
		err := Retry(ctx, func(err error) bool { return errors.Is(err, cdp.ErrLost) }, func() (err error) {
			l, err = p.newLease(ctx, s.ledger.Load())
			return err
		})
		if err != nil {
			<-p.slots
			return nil, nil, err
		}
	}
	p.count(func(c *Counts) {
		c.Started++
		if l.host.served++; p.cfg.RetireAfter > 0 && l.host.served >= p.cfg.RetireAfter {
			p.drain(l.host, "use count")
		}
	})
	return l.tabs, func() {
		l.close()
		<-p.slots
	}, nil
}

func (p *Pool) newLease(ctx context.Context, ledger *cdp.Ledger) (*lease, error) {
	h, err := p.place()
	if err != nil {
		return nil, err
	}
	l := &lease{host: h}
	select {
	case <-h.ready:
		if err = h.err; err == nil {
			l.tabs, err = h.browser.NewContext(ctx, ledger)
		}
	case <-ctx.Done():
		err = context.Cause(ctx)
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
	p := l.host.pool
	p.mu.Lock()
	l.host.live--
	l.host.idleSince = time.Now()
	p.mu.Unlock()
	p.nudge()
}

// place picks the browser for a new context. It fills the oldest first, so that
// the others fall idle when the load does.
func (p *Pool) place() (*host, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return nil, ErrClosed
	}
	open := p.openHosts()
	var h *host
	if i := slices.IndexFunc(open, (*host).hasRoom); i >= 0 {
		h = open[i]
	} else if len(open) < p.cfg.MaxBrowsers {
		h = p.launch()
	} else {
		h = slices.MinFunc(open, func(a, b *host) int { return a.live - b.live })
	}
	h.live++
	return h, nil
}

// openHosts returns those that take new sessions. It needs mu.
func (p *Pool) openHosts() []*host {
	return slices.DeleteFunc(slices.Clone(p.hosts), func(h *host) bool { return h.draining || h.started() && h.browser.Lost() })
}

// hasRoom reports whether h is below its share of the sessions. It needs mu.
func (h *host) hasRoom() bool {
	return h.live*h.pool.cfg.MaxBrowsers < h.pool.cfg.MaxSessions
}

func (h *host) started() bool {
	select {
	case <-h.ready:
		return h.err == nil
	default:
		return false
	}
}

// drain retires a browser without cutting a session. As many may be draining as
// may be open, and no more. It needs mu.
func (p *Pool) drain(h *host, why string) {
	if !h.draining && len(p.hosts)-len(p.openHosts()) < p.cfg.MaxBrowsers {
		if h.draining = true; p.spare != nil && p.spare.host == h {
			p.dropSpare()
		}
		p.counts.Retired++
		p.cfg.Log.Info().Str("reason", why).Int("sessions", h.live).Msg("retiring a browser")
	}
}

// launch adds a host whose browser is on its way. It needs mu.
func (p *Pool) launch() *host {
	h := &host{pool: p, ready: make(chan struct{}), idleSince: time.Now()}
	p.hosts = append(p.hosts, h)
	cfg := p.cfg.Browser
	// Contexts keep nothing in a profile, and the user's is the own session's.
	cfg.Launch.Isolated, cfg.Launch.UserDataDir = true, ""
	p.work.Go(func() {
		h.browser, h.err = start(p.ctx, cfg, nil)
		p.mu.Lock()
		if h.err != nil {
			p.remove(h)
			p.noteProbe(h.err)
		} else {
			p.counts.Launches++
		}
		close(h.ready)
		p.mu.Unlock()
		if h.err == nil {
			p.nudge()
			p.watch(h)
		}
	})
	return h
}

func (p *Pool) watch(h *host) {
	<-h.browser.Done()
	p.mu.Lock()
	if p.remove(h) {
		p.counts.Crashes++
		p.cfg.Log.Warn().Int("sessions", h.live).Msg("a browser exited by itself")
	}
	p.mu.Unlock()
	h.close()
	p.nudge()
}

// remove reports whether h was still in the pool. It needs mu.
func (p *Pool) remove(h *host) bool {
	if p.spare != nil && p.spare.host == h {
		p.dropSpare()
	}
	before := len(p.hosts)
	p.hosts = slices.DeleteFunc(p.hosts, func(other *host) bool { return other == h })
	return len(p.hosts) < before
}

// dropSpare needs mu.
func (p *Pool) dropSpare() {
	if p.spare != nil {
		p.work.Go(p.spare.close)
		p.spare = nil
	}
}

func (h *host) close() {
	if <-h.ready; h.err == nil {
		h.closing.Do(func() { h.pool.closeBrowser(h.browser) })
	}
}
