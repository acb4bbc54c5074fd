package pool

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/axwright/axwright/cdp"
)

// Session is one caller's tabs. It gets them on first use, and again after they
// have been closed or have died. Key, Info, Running, Redact, RedactFile, Dir, Done
// and State are for anyone; the other methods are for the caller that has acquired it.
type Session struct {
	pool         *Pool
	key          Key
	began        time.Time
	gate         chan struct{}
	done         chan struct{}
	sessionState atomic.Pointer[cdp.SessionState]
	tabs         atomic.Pointer[cdp.Context]

	// Guarded by pool.mu.
	users    int
	lastUsed time.Time
	ended    bool
	cancel   context.CancelCauseFunc // of the latest call

	// Owned by the holder of the gate.
	release  func() // gives up the tabs
	used     bool   // its state has served a context
	point    *cdp.Checkpoint
	farewell string // how the last session of this name ended, if that is untold
	news     News

	mu     sync.Mutex
	dir    *sessionDir
	states map[any]any
	closed bool
}

// News is what befell a session without its caller's doing.
type News struct {
	// Ended says how the last session of this name ended, such as "closed".
	Ended string
	// Died is set when the browser went away, and Restorable when it has a checkpoint.
	Died, Restorable bool
	Restored         *cdp.Restored
}

// Expired reports whether the session was ended by anything but its caller.
func (n News) Expired() bool { return n.Ended != "" && n.Ended != closedByCaller }

func newSession(p *Pool, key Key) *Session {
	now := time.Now()
	s := &Session{pool: p, key: key, began: now, lastUsed: now, gate: make(chan struct{}, 1), done: make(chan struct{})}
	s.sessionState.Store(p.cfg.Browser.NewSessionState())
	return s
}

// Key returns the session's name.
func (s *Session) Key() Key { return s.key }

// Done is closed once the session has ended.
func (s *Session) Done() <-chan struct{} { return s.done }

// Info describes a session to an onlooker.
type Info struct {
	LastUsed time.Time
	Busy     bool
}

// Info returns the session's state now.
func (s *Session) Info() Info {
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	return Info{LastUsed: s.lastUsed, Busy: len(s.gate) > 0}
}

// Redact replaces the secrets that the session knows of.
func (s *Session) Redact(text string) string { return s.sessionState.Load().Redact(text) }

// RedactFile is Redact for text that is stored. It also masks what a person has typed.
func (s *Session) RedactFile(text string) string { return s.sessionState.Load().RedactFile(text) }

// SetPrivate says whether a person has the session, whose typing and requests are kept out of files.
func (s *Session) SetPrivate(private bool) { s.sessionState.Load().SetPrivate(private) }

// Yield lets others have the session's turn while wait runs. If the session ends
// meanwhile, Done is closed, and the caller's context has ended when Yield returns.
func (s *Session) Yield(wait func()) {
	s.pool.mu.Lock()
	cancel := s.cancel
	s.pool.mu.Unlock()
	<-s.gate
	wait()
	s.gate <- struct{}{}
	s.pool.mu.Lock()
	defer s.pool.mu.Unlock()
	s.cancel = cancel
	if s.ended {
		cancel(ErrEnded)
	}
}

// Running returns the session's tabs, or nil when it has none.
func (s *Session) Running() *cdp.Context { return s.tabs.Load() }

// reap lets go of a browser that has gone away by itself.
func (s *Session) reap() {
	if tabs := s.Running(); tabs != nil && tabs.Lost() {
		s.news.Died = true
		s.dropTabs()
	}
}

func (s *Session) dropTabs() {
	if s.tabs.Swap(nil) != nil {
		s.release()
	}
}

// Context returns the session's tabs, and gets some if there are none. After a
// crash it restores the checkpoint; a caller that is about to navigate the
// current tab says so, and is spared the loading of its old page.
func (s *Session) Context(ctx context.Context, navigating bool) (*cdp.Context, error) {
	s.reap()
	if s.Running() != nil {
		return s.Running(), nil
	}
	start := s.pool.lend
	if s.pool.Launch().Attach {
		start = s.pool.visit
	} else if s.key == (Key{}) {
		start = s.pool.startOwn
	}
	tabs, release, err := start(ctx, s)
	if err != nil {
		return nil, err
	}
	s.release, s.used = release, true
	s.sessionState.Store(tabs.SessionState())
	s.tabs.Store(tabs)
	if point := s.point; point != nil {
		restored, err := tabs.Restore(ctx, point, !navigating)
		if err != nil {
			s.dropTabs()
			if errors.Is(err, cdp.ErrLost) {
				s.point = nil // its pages may be what brings the browser down
			}
			return nil, err
		}
		s.news.Restored = &restored
	}
	return tabs, nil
}

// Checkpoint begins to save what a crash would lose, and returns the function
// that finishes it.
func (s *Session) Checkpoint() func(context.Context) {
	tabs := s.Running()
	if tabs == nil || tabs.Borrowed() { // the tabs of someone else's browser are theirs
		return func(context.Context) {}
	}
	finish := tabs.BeginCheckpoint()
	return func(ctx context.Context) {
		if point := finish(ctx); point != nil {
			s.point = point
		}
	}
}

// News returns what the caller has yet to be told.
func (s *Session) News() News {
	s.reap()
	news := s.news
	news.Ended, news.Restorable = s.farewell, s.point != nil && s.Running() == nil
	return news
}

// TakeNews is News for the caller that will pass it on.
func (s *Session) TakeNews() News {
	news := s.News()
	s.news, s.farewell = News{}, ""
	return news
}

// CloseBrowser closes the session's tabs for good. The next use gets new ones.
// It returns a function to call once the caller has been told.
func (s *Session) CloseBrowser() (told func()) {
	had := s.Running() != nil
	s.dropTabs()
	s.point = nil
	return func() {
		if had && s.key != (Key{}) && s.Running() == nil {
			s.farewell = closedByCaller
		}
	}
}

// empty reports whether ending the session would lose nothing. It needs pool.mu,
// and that nobody uses the session.
func (s *Session) empty() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.Running() == nil && s.point == nil && s.dir == nil && len(s.states) == 0
}

func (s *Session) tearDown() {
	s.gate <- struct{}{}
	defer func() { <-s.gate }()
	s.closeStates()
	s.dropTabs()
	close(s.done)
}
