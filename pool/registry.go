package pool

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"
)

// maxDormant is how many sessions may keep files or state without a browser.
const maxDormant = 1000

// maxEnded is how many ended sessions are remembered for their next caller, at least.
const maxEnded = 5000

// Open returns the session of that name, made if need be, and keeps it from
// expiring until done is called. It starts no browser and waits for no call.
func (p *Pool) Open(key Key) (s *Session, done func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.ctx.Err() != nil {
		return nil, nil, ErrClosed
	}
	if s = p.sessions[key]; s == nil {
		if len(p.sessions) >= p.cfg.MaxSessions+p.cfg.MaxQueue+maxDormant && !p.evict() {
			p.counts.Refused++
			return nil, nil, ErrBusy
		}
		s = newSession(p, key)
		p.sessions[key] = s
	}
	s.users++
	return s, func() { p.leave(s) }, nil
}

func (p *Pool) leave(s *Session) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s.lastUsed = time.Now()
	if s.users--; s.users == 0 && !s.ended && s.key != (Key{}) && s.empty() {
		p.end(s, s.farewell, ErrEnded)
	}
}

// evict ends the dormant session that has been idle for longest. It needs mu.
func (p *Pool) evict() bool {
	var oldest *Session
	for _, s := range p.sessions {
		if s.users == 0 && s.Running() == nil && s.point == nil && (oldest == nil || s.lastUsed.Before(oldest.lastUsed)) {
			oldest = s
		}
	}
	if oldest != nil {
		p.end(oldest, "ended to make room for others", ErrEnded)
	}
	return oldest != nil
}

// Acquire waits for the turn of the session of that name. The context that it
// returns also ends when the session does. The caller must call release.
func (p *Pool) Acquire(ctx context.Context, key Key) (_ context.Context, _ *Session, release func(), _ error) {
	for ctx.Err() == nil {
		s, done, err := p.Open(key)
		if err != nil {
			return nil, nil, nil, err
		}
		select {
		case s.gate <- struct{}{}:
		case <-ctx.Done():
			done()
			continue
		}
		held, cancel := context.WithCancelCause(ctx)
		release = func() {
			cancel(nil)
			<-s.gate
			done()
		}
		p.mu.Lock()
		ended := s.ended
		s.cancel = cancel
		if !ended {
			s.farewell = cmp.Or(p.gone.Take(key), s.farewell)
		}
		p.mu.Unlock()
		if !ended {
			s.reap()
			return held, s, release, nil
		}
		release()
	}
	return nil, nil, nil, context.Cause(ctx)
}

// Find returns the session of that name, or nil.
func (p *Pool) Find(key Key) *Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.sessions[key]
}

// Sessions returns a caller's sessions, oldest first.
func (p *Pool) Sessions(caller string) []*Session {
	p.mu.Lock()
	defer p.mu.Unlock()
	var found []*Session
	for key, s := range p.sessions {
		if key.Caller == caller {
			found = append(found, s)
		}
	}
	slices.SortFunc(found, func(a, b *Session) int { return a.began.Compare(b.began) })
	return found
}

// End cancels the session's running call, and returns once its tabs and files are gone.
func (p *Pool) End(key Key) {
	p.mu.Lock()
	s := p.sessions[key]
	if s != nil {
		p.end(s, closedByCaller, ErrEnded)
	}
	p.mu.Unlock()
	if s != nil {
		<-s.done
	}
}

// The ways in which a session ends, as its next caller is told.
const closedByCaller = "closed"

// end needs mu. why is for the session's next caller, cause for its running call.
func (p *Pool) end(s *Session, why string, cause error) {
	s.ended = true
	delete(p.sessions, s.key)
	if why != "" {
		p.gone.Put(s.key, why)
	}
	if s.cancel != nil {
		s.cancel(cause)
	}
	p.work.Go(s.tearDown)
}

// expire ends the sessions whose time is up. It needs mu.
func (p *Pool) expire(now time.Time) {
	for key, s := range p.sessions {
		idle, lifetime := p.cfg.SessionTimeout, p.cfg.SessionLifetime
		if key == (Key{}) {
			idle = p.cfg.OwnIdleTimeout
			if s.Running() == nil {
				continue
			}
		}
		switch {
		case lifetime > 0 && now.Sub(s.began) > lifetime:
			p.end(s, fmt.Sprintf("ended at its time limit of %v", lifetime), fmt.Errorf("%w: it reached its time limit of %v", ErrEnded, lifetime))
		case idle == 0 || s.users > 0 || now.Sub(s.lastUsed) <= idle:
			continue
		case s.farewell == closedByCaller: // only its files were left
			p.end(s, closedByCaller, ErrEnded)
			continue
		default:
			p.end(s, fmt.Sprintf("ended after %v without a call", idle), ErrEnded)
		}
		p.counts.Expired++
	}
}
