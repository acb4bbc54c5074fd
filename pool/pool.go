// Package pool owns browser processes and the sessions that use them.
package pool

import (
	"context"
	"errors"
	"sync"

	"github.com/rs/zerolog"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
)

var errClosed = errors.New("the server is shutting down")

// Session is one caller's browser. It starts the browser on first use, and
// again after it has been closed or has died.
type Session struct {
	cfg    cdp.Config
	log    zerolog.Logger
	ledger cdp.Ledger
	gate   chan struct{}
	sweep  sync.WaitGroup

	// Owned by the holder of the gate.
	browser *cdp.Browser
	died    bool
	closed  bool
}

// NewSession returns a session that has no browser yet. The caller must Close it.
func NewSession(cfg cdp.Config, log zerolog.Logger) *Session {
	s := &Session{cfg: cfg, log: log, gate: make(chan struct{}, 1)}
	s.sweep.Go(launch.Sweep)
	return s
}

// Acquire waits for the session's turn. All other methods but Close are for
// the caller that holds it, until it calls release.
func (s *Session) Acquire(ctx context.Context) (release func(), err error) {
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	select {
	case s.gate <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	s.reap()
	return func() { <-s.gate }, nil
}

// reap lets go of a browser that has gone away by itself.
func (s *Session) reap() {
	if s.browser != nil && s.browser.Lost() {
		s.died = true
		s.CloseBrowser()
	}
}

// Running returns the session's tabs, or nil when it has no browser.
func (s *Session) Running() *cdp.Context {
	if s.browser == nil {
		return nil
	}
	return s.browser.Context()
}

// Context returns the session's tabs, and starts a browser if there is none.
func (s *Session) Context(ctx context.Context) (*cdp.Context, error) {
	if s.closed {
		return nil, errClosed
	}
	if s.reap(); s.browser == nil {
		b, err := cdp.Start(ctx, s.cfg, &s.ledger)
		if err != nil {
			return nil, err
		}
		s.log.Debug().Msg("browser started")
		s.browser = b
	}
	return s.browser.Context(), nil
}

// TakeDeath reports, once, that the browser went away by itself.
func (s *Session) TakeDeath() bool {
	s.reap()
	died := s.died
	s.died = false
	return died
}

// Redact replaces the passwords that the session has seen.
func (s *Session) Redact(text string) string { return s.ledger.Redact(text) }

// CloseBrowser ends the browser, if there is one. The next use starts another.
func (s *Session) CloseBrowser() {
	if s.browser == nil {
		return
	}
	if err := s.browser.Close(); err != nil {
		s.log.Warn().Err(err).Msg("closing the browser")
	}
	s.browser = nil
}

// Close waits for the running call, which the caller should have cancelled,
// and ends the session.
func (s *Session) Close() {
	s.gate <- struct{}{}
	defer func() { <-s.gate }()
	s.closed = true
	s.CloseBrowser()
	s.sweep.Wait()
}
