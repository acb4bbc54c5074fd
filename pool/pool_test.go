package pool_test

import (
	"context"
	"errors"
	"os"
	"runtime"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/pool"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

type harness struct {
	*pool.Pool
	t *testing.T
}

func start(t *testing.T, cfg pool.Config) harness {
	t.Parallel()
	cfg.Browser = cdp.Config{Launch: browsertest.Launch(), SettleLimit: time.Second, ActionTimeout: time.Minute}
	p := pool.New(cfg)
	t.Cleanup(p.Close)
	return harness{p, t}
}

// try gives a session tabs, and runs work on the current one.
func (h harness) try(name string, work func(context.Context, *pool.Session, *cdp.Page)) error {
	ctx, s, release, err := h.Acquire(h.t.Context(), pool.Key{Name: name})
	if err != nil {
		return err
	}
	defer release()
	tabs, err := s.Context(ctx, false)
	if err != nil {
		return err
	}
	p, err := tabs.Page(ctx)
	if err == nil && work != nil {
		work(ctx, s, p)
	}
	return err
}

func (h harness) use(name string, work func(context.Context, *pool.Session, *cdp.Page)) {
	h.t.Helper()
	if err := h.try(name, work); err != nil {
		h.t.Fatal(err)
	}
}

func (h harness) until(what string, holds func(pool.Stats) bool) {
	h.t.Helper()
	browsertest.Eventually(h.t, what, func() bool { return holds(h.Stats()) })
}

func TestSessionsLeaveNoGoroutinesOrFiles(t *testing.T) {
	h, site := start(t, pool.Config{}), browsertest.NewSite(t)
	site.Page("/frame", "<p>Frame</p>")
	page := site.Page("/", `<iframe src="{{cross}}/frame"></iframe><button onclick="window.open('/frame'); alert('Hello')">Go</button>`)
	var dir string
	for _, name := range []string{"", "named"} {
		h.use(name, func(ctx context.Context, s *pool.Session, p *cdp.Page) {
			if err := p.Navigate(ctx, page); err != nil {
				t.Fatal(err)
			}
			must(p.Click(ctx, "button", cdp.Click{Button: "left"}))(t)
			if d := p.Dialog(); d == nil || d.Message != "Hello" {
				t.Fatalf("the dialog is %+v", d)
			}
			dir = must(s.Dir())(t)
		})
	}
	must(os.Stat(dir))(t)
	h.Close()
	if _, err := os.Stat(dir); err == nil {
		t.Error("the session's folder is still there")
	}
	if err := h.try("named", nil); !errors.Is(err, pool.ErrClosed) {
		t.Errorf("a closed pool answered %v", err)
	}
}

func TestOneCallerAtATime(t *testing.T) {
	h, key := start(t, pool.Config{}), pool.Key{Name: "one"}
	held, _, release, err := h.Acquire(t.Context(), key)
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, _, _, err := h.Acquire(ctx, key); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("a second caller got %v", err)
	}
	context.AfterFunc(held, release)
	h.End(key)
	if !errors.Is(context.Cause(held), pool.ErrEnded) {
		t.Errorf("ending the session left its call with %v", context.Cause(held))
	}
	if h.Stats().Launches != 0 || h.Find(key) != nil {
		t.Errorf("taking a turn left %+v", h.Stats())
	}
}

func TestQueueThenBusy(t *testing.T) {
	h := start(t, pool.Config{MaxSessions: 1, MaxQueue: 1, QueueTimeout: time.Hour})
	h.use("first", nil)
	queued := make(chan error)
	go func() { queued <- h.try("second", nil) }()
	h.until("the second waits", func(s pool.Stats) bool { return s.Queued == 1 })
	if err := h.try("third", nil); !errors.Is(err, pool.ErrBusy) || !h.Health().Saturated {
		t.Fatalf("with a full queue: %v, %+v", err, h.Health())
	}
	h.use("first", nil) // a session that has its tabs does not queue
	h.End(pool.Key{Name: "first"})
	if err := <-queued; err != nil {
		t.Fatal(err)
	}
	if s := h.Stats(); s.Sessions != 1 || s.Queued != 0 || s.Refused != 1 || len(h.Sessions("")) != 1 {
		t.Errorf("%+v", s)
	}
}

func TestGrowsAndShrinks(t *testing.T) {
	h := start(t, pool.Config{Service: true, MinBrowsers: 1, MaxBrowsers: 2, MaxSessions: 4, BrowserIdleTimeout: time.Millisecond, ProbeInterval: time.Hour})
	h.until("a browser is warm", func(s pool.Stats) bool { return s.Browsers == 1 && s.Spare && h.Health().Err == nil })
	if runtime.GOOS == "linux" && h.Stats().BrowserMemory < 1<<20 {
		t.Errorf("the browser's memory is %d", h.Stats().BrowserMemory)
	}
	names := []string{"a", "b", "c", "d"}
	for _, name := range names {
		h.use(name, nil)
	}
	if s := h.Stats(); s.Browsers != 2 || s.Sessions != 4 {
		t.Errorf("under load: %+v", s)
	}
	for _, name := range names {
		h.End(pool.Key{Name: name})
	}
	h.until("one browser is left", func(s pool.Stats) bool { return s.Browsers == 1 && s.Sessions == 0 && s.Spare })
	if s := h.Stats(); s.Crashes != 0 {
		t.Errorf("closing counted as a crash: %+v", s)
	}
}

func TestRetiringCutsNoSession(t *testing.T) {
	for name, cfg := range map[string]pool.Config{
		"use count": {RetireAfter: 1},
		"memory":    {Service: true, RetireMemory: 1, ProbeInterval: time.Millisecond},
	} {
		if name == "memory" && runtime.GOOS != "linux" {
			continue // it is measured only there
		}
		t.Run(name, func(t *testing.T) {
			cfg.MaxBrowsers = 1
			h := start(t, cfg)
			var first *cdp.Context
			h.use("old", func(_ context.Context, s *pool.Session, _ *cdp.Page) { first = s.Running() })
			h.until("the browser drains", func(s pool.Stats) bool { return s.Draining == 1 })
			h.use("new", nil)
			if s := h.Stats(); s.Launches != 2 || first.Lost() {
				t.Fatalf("lost: %v, %+v", first.Lost(), s)
			}
			h.End(pool.Key{Name: "old"})
			browsertest.Eventually(t, "the old browser has gone", first.Lost)
			h.use("new", func(_ context.Context, s *pool.Session, _ *cdp.Page) {
				if s.News().Died {
					t.Error("the other session was cut")
				}
			})
		})
	}
}

func TestHealthShowsABrowserThatCannotStart(t *testing.T) {
	t.Parallel()
	cfg := pool.Config{Service: true, MinBrowsers: 1}
	cfg.Browser.Launch.ExecutablePath = "/no/such/chrome"
	h := harness{pool.New(cfg), t}
	defer h.Close()
	browsertest.Eventually(t, "health has the reason", func() bool { return errors.Is(h.Health().Err, pool.ErrNoBrowser) })
	if err := h.try("a", nil); !errors.Is(err, pool.ErrNoBrowser) || h.Stats().Sessions != 0 {
		t.Errorf("got %v, %+v", err, h.Stats())
	}
}
