package pool

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/internal/recent"
)

// The reasons for which a call gets no session, or loses it.
var (
	ErrClosed = errors.New("the server is shutting down")
	ErrBusy   = errors.New("the server is busy: all its sessions are in use. Try again shortly, and close sessions that you have finished with")
	ErrEnded  = errors.New("the session was ended while the call ran")
	// ErrNoBrowser marks a browser that could not be started or reached.
	ErrNoBrowser = errors.New("no browser")
)

// Config sizes a pool. Start from DefaultConfig. A zero field that names a
// default takes it. Otherwise zero means no limit, or for MaxQueue no queue.
type Config struct {
	Browser cdp.Config
	Log     zerolog.Logger
	// Service keeps MinBrowsers warm, probed, and with a spare context ready.
	Service bool

	MinBrowsers  int
	MaxBrowsers  int           // default 4
	MaxSessions  int           // default 100
	MaxQueue     int           // callers that may wait for a session
	QueueTimeout time.Duration // default 30 s

	SessionTimeout  time.Duration // of idleness
	SessionLifetime time.Duration
	// OwnIdleTimeout is SessionTimeout for the session with the zero Key.
	OwnIdleTimeout time.Duration

	BrowserIdleTimeout time.Duration // default 1 min; for those above MinBrowsers
	RetireAfter        int           // sessions
	RetireMemory       int64         // bytes
	ProbeInterval      time.Duration // default 10 s
}

// DefaultConfig returns the settings that axwright has without flags.
func DefaultConfig() Config {
	return Config{
		Browser: cdp.DefaultConfig(), MinBrowsers: 1, MaxBrowsers: 4, MaxSessions: 100, MaxQueue: 100, QueueTimeout: 30 * time.Second,
		SessionTimeout: 15 * time.Minute, BrowserIdleTimeout: time.Minute, RetireAfter: 1000, RetireMemory: 4 << 30, ProbeInterval: 10 * time.Second,
	}
}

func (c Config) withDefaults() Config {
	d := DefaultConfig()
	c.MaxBrowsers = max(cmp.Or(c.MaxBrowsers, d.MaxBrowsers), c.MinBrowsers)
	c.MaxSessions = cmp.Or(c.MaxSessions, d.MaxSessions)
	c.QueueTimeout = cmp.Or(c.QueueTimeout, d.QueueTimeout)
	c.BrowserIdleTimeout = cmp.Or(c.BrowserIdleTimeout, d.BrowserIdleTimeout)
	c.ProbeInterval = cmp.Or(c.ProbeInterval, d.ProbeInterval)
	if !c.Service || c.Browser.Launch.Attach {
		c.MinBrowsers = 0
	}
	return c
}

// Key names a session. Names are scoped to their caller.
type Key struct{ Caller, Name string }

// Pool is safe for concurrent use.
type Pool struct {
	cfg          Config
	ctx          context.Context // ends with the pool
	stop         context.CancelCauseFunc
	work         sync.WaitGroup
	wake         chan struct{}
	slots        chan struct{}     // one element for each session that has a context
	sessionState *cdp.SessionState // knows the configured secrets
	pacer        *pacer
	host         host

	mu       sync.Mutex
	sessions map[Key]*Session
	gone     recent.Map[Key, string] // why sessions ended
	browsers []*pooledBrowser
	spare    *lease
	filling  bool // a spare is being made
	queued   int
	own      int // 1 while the zero Key's browser runs
	counts   Counts
	health   Health
}

// New returns a pool, which the caller must Close. It waits for no browser.
func New(cfg Config) *Pool {
	cfg = cfg.withDefaults()
	p := &Pool{
		cfg: cfg, wake: make(chan struct{}, 1), slots: make(chan struct{}, cfg.MaxSessions),
		sessions: map[Key]*Session{}, sessionState: cfg.Browser.NewSessionState(), pacer: newPacer(),
		gone: recent.Map[Key, string]{Size: maxEnded}, host: host{turn: make(chan struct{}, 1)},
	}
	p.ctx, p.stop = context.WithCancelCause(context.Background())
	p.work.Go(launch.Sweep)
	p.work.Go(p.maintain)
	return p
}

// Launch returns the options with which the pool gets its browsers.
func (p *Pool) Launch() launch.Options { return p.cfg.Browser.Launch }

// Locators reports whether actions work out locators for their targets.
func (p *Pool) Locators() bool { return p.cfg.Browser.Locators }

// Redact replaces the configured secrets in text that belongs to no session.
func (p *Pool) Redact(text string) string { return p.sessionState.Redact(text) }

// Close cancels the running calls, and ends every session and browser.
func (p *Pool) Close() {
	p.mu.Lock()
	p.stop(ErrClosed)
	for _, s := range p.sessions {
		p.end(s, "", ErrClosed)
	}
	for _, pb := range p.browsers {
		p.work.Go(pb.close)
	}
	p.browsers = nil
	p.dropSpare()
	p.mu.Unlock()
	p.work.Wait()
	p.leaveHost()
}

// takeSlot waits for room for one more session.
func (p *Pool) takeSlot(ctx context.Context) error {
	select {
	case p.slots <- struct{}{}:
		return nil
	default:
	}
	p.mu.Lock()
	full := p.queued >= p.cfg.MaxQueue
	if full {
		p.counts.Refused++
	} else {
		p.queued++
	}
	p.mu.Unlock()
	if full {
		return ErrBusy
	}
	var err error
	select {
	case p.slots <- struct{}{}:
	case <-time.After(p.cfg.QueueTimeout):
		err = ErrBusy
	case <-ctx.Done():
		err = context.Cause(ctx)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.queued--
	if errors.Is(err, ErrBusy) {
		p.counts.Refused++
	}
	return err
}
