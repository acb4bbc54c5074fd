package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/cdp/rpc"
)

// ErrLost ends the calls that are running when the browser exits or the
// connection to it breaks.
var ErrLost = rpc.ErrClosed

// Config describes a browser and how patiently it is driven.
type Config struct {
	Launch launch.Options

	ActionTimeout     time.Duration // default 5 s
	NavigationTimeout time.Duration // default 60 s
	// SettleLimit is the longest timer that an action waits for; 0 waits for none.
	SettleLimit time.Duration

	Viewport          Size // default: 1280×720 when headless, else the window's
	UserAgent         string
	IgnoreHTTPSErrors bool
	Proxy             Proxy
	TestIDAttribute   string // default data-testid
	// Locators makes actions work out a durable locator for their target.
	Locators bool

	// DownloadLimit is the bytes that a context of NewContext may download; 0 for any number.
	DownloadLimit int64

	// NoWebMCP leaves the tools that pages register unknown.
	NoWebMCP bool

	Emulation Emulation
	Guard     Guard
	Storage   Storage
	Recording *Recording // nil for none

	ClientCertificates []ClientCertificate
	// ConnectTimeout bounds a launch or connection. Default: NavigationTimeout, or 30 s if that is more.
	ConnectTimeout time.Duration

	// Tests lower these to reach the large-page paths with small pages.
	smallPage, largePage int
}

func (c Config) withDefaults() Config {
	if c.ActionTimeout <= 0 {
		c.ActionTimeout = DefaultConfig().ActionTimeout
	}
	if c.NavigationTimeout <= 0 {
		c.NavigationTimeout = DefaultConfig().NavigationTimeout
	}
	if c.ConnectTimeout <= 0 {
		// A short navigation timeout is impatience with servers, not with the machine.
		c.ConnectTimeout = max(c.NavigationTimeout, 30*time.Second)
	}
	c.TestIDAttribute = cmp.Or(c.TestIDAttribute, DefaultConfig().TestIDAttribute)
	if c.Launch.Attach && !c.Guard.Origins.Open() {
		c.Emulation.NoServiceWorkers = true // their requests cannot be told from the person's
	}
	c.smallPage, c.largePage = cmp.Or(c.smallPage, smallPage), cmp.Or(c.largePage, largePage)
	return c
}

// Browser is a connection to one browser.
type Browser struct {
	cfg       Config
	process   *launch.Browser
	root      *rpc.Session
	scripts   injected.Scripts
	mac       bool
	guard     browserGuard
	clipboard clipboard
	context   *Context // the default one; nil in a browser that is shared

	mu        sync.Mutex
	changed   chan struct{} // closed and replaced whenever guarded state changes
	sessions  map[target.SessionID]*session
	contexts  map[proto.BrowserContextID]*Context
	claimed   map[target.ID]*Context // our tabs in an attached browser
	aside     map[target.ID]bool     // the tabs whose next session is no Page's
	clock     int64                  // orders events against actions
	answered  time.Time              // when a new tab's renderer last did
	connected bool                   // the tabs that were open before have all been attached
}

// Start launches or connects to a browser. ctx bounds only the start; the
// caller must Close the browser. With a nil state the default context is left
// alone, and the browser serves only those that NewContext makes.
func Start(ctx context.Context, cfg Config, state *SessionState) (*Browser, error) {
	cfg = cfg.withDefaults()
	limit := patience(ctx, cfg.ConnectTimeout)
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fmt.Errorf("no answer within %v", limit))
	defer cancel()
	b := &Browser{
		cfg: cfg, scripts: injected.New(cfg.SettleLimit, cfg.TestIDAttribute), changed: make(chan struct{}),
		sessions: map[target.SessionID]*session{}, contexts: map[proto.BrowserContextID]*Context{}, claimed: map[target.ID]*Context{}, aside: map[target.ID]bool{},
	}
	options := cfg.Launch
	err := b.startGuard(&options)
	if err == nil {
		b.process, err = launch.Start(ctx, options)
	}
	if err != nil {
		b.stopGuard()
		return nil, err
	}
	if cfg.Viewport == (Size{}) && b.process.Owned && b.process.Headless {
		b.cfg.Viewport = Size{Width: 1280, Height: 720}
	}
	if state != nil && !b.attached() {
		b.context = newContext(b, state)
	}
	b.mu.Lock()
	b.root = rpc.New(b.process.Transport, browserEvents.handler(b, b))
	b.mu.Unlock()
	err = b.connect(ctx)
	if err == nil && state != nil && b.attached() {
		var visit *Context
		visit, err = b.Visit(ctx, state)
		b.update(func() { b.context = visit })
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("setting up the browser: %w", err), b.Close())
	}
	go b.watch()
	return b, nil
}

func (b *Browser) connect(ctx context.Context) error {
	version := rpc.Send(b.root, browser.GetVersion, proto.Empty{})
	if err := b.connectGuard(ctx); err != nil {
		return err
	}
	if err := b.watchTabs(ctx); err != nil {
		return err
	}
	b.update(func() { b.connected = true })
	v, err := version.Wait(ctx)
	b.mac = strings.Contains(v.UserAgent, "Macintosh")
	if err != nil || b.context == nil {
		return err
	}
	if b.process.Owned {
		// The first tab may still be on its way, and a second would confuse.
		_ = b.waitUntil(ctx, time.Now().Add(2*time.Second), func() bool { return len(b.context.pages) > 0 })
	} else if err := b.context.startInFront(ctx); err != nil {
		return err
	}
	if err := b.context.prepare(ctx, ""); err != nil {
		return err
	}
	return b.context.loadStorage(ctx)
}

func autoAttach(types ...string) target.SetAutoAttachParams {
	filter := make(target.Filter, len(types))
	for i, t := range types {
		filter[i].Type = t
	}
	return target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}
}

// Context returns the browser's default context, with the tabs in it.
func (b *Browser) Context() *Context { return b.context }

// Lost reports whether the browser has exited or the connection has broken.
func (b *Browser) Lost() bool {
	select {
	case <-b.root.Lost():
		return true
	default:
		return false
	}
}

// Close ends a browser that Start launched, and only disconnects from any other.
func (b *Browser) Close() error {
	if b.context != nil && b.attached() {
		b.context.Close()
		return b.process.Close()
	}
	if b.context != nil {
		b.context.saveRecordings()
	}
	err := b.process.Close()
	if b.context != nil { // the others are closed by those who made them
		b.context.close()
	}
	b.stopGuard()
	return err
}

func (b *Browser) update(change func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.clock++
	change()
	close(b.changed)
	b.changed = make(chan struct{})
}

// read returns a value computed under mu.
func read[T any](b *Browser, get func() T) T {
	b.mu.Lock()
	defer b.mu.Unlock()
	return get()
}

// wait returns once done, which runs under mu, reports true.
func (b *Browser) wait(ctx context.Context, done func() bool) error {
	for {
		b.mu.Lock()
		ok, changed := done(), b.changed
		b.mu.Unlock()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-b.root.Lost():
			return rpc.ErrClosed
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// waitUntil is wait with a deadline, whose passing is no error.
func (b *Browser) waitUntil(ctx context.Context, deadline time.Time, done func() bool) error {
	limited, cancel := context.WithDeadline(ctx, deadline)
	defer cancel()
	if err := b.wait(limited, done); errors.Is(err, rpc.ErrClosed) {
		return err
	}
	return context.Cause(ctx)
}

// until returns a context that ends as soon as cause, which runs under mu,
// returns an error.
func (b *Browser) until(ctx context.Context, cause func() error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	if err := read(b, cause); err != nil {
		cancel(err)
		return ctx, func() {}
	}
	go func() {
		var found error
		if b.wait(ctx, func() bool { found = cause(); return found != nil }) == nil {
			cancel(found)
		}
	}()
	return ctx, func() { cancel(nil) }
}
