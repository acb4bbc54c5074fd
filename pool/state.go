package pool

import (
	"os"
	"path/filepath"

	"github.com/axwright/axwright/cdp/launch"
)

type stateKey[T any] struct{}

// State returns the session's one value of type T, which starts as its zero
// value. If *T has a Close method, that is called when the session ends, while
// its tabs are still there.
func State[T any](s *Session) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	if state, ok := s.states[stateKey[T]{}]; ok {
		return state.(*T)
	}
	if s.states == nil {
		s.states = map[any]any{}
	}
	state := new(T)
	s.states[stateKey[T]{}] = state
	return state
}

// Existing is State for a caller that needs no new value: it may return nil.
func Existing[T any](s *Session) *T {
	s.mu.Lock()
	defer s.mu.Unlock()
	state, _ := s.states[stateKey[T]{}].(*T)
	return state
}

// Forget drops the session's value of type T, without closing it.
func Forget[T any](s *Session) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.states, stateKey[T]{})
}

type sessionDir struct {
	path   string
	remove func() error
}

// Dir returns a private folder that is removed when the session ends.
func (s *Session) Dir() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return "", ErrEnded
	}
	if s.dir == nil {
		parent, remove, err := launch.TempDir()
		if err != nil {
			return "", err
		}
		// A folder of its own keeps the parent's lock file out of the caller's sight.
		s.dir = &sessionDir{filepath.Join(parent, "files"), remove}
	}
	return s.dir.path, os.MkdirAll(s.dir.path, 0o700)
}

func (s *Session) closeStates() {
	s.mu.Lock()
	states, dir := s.states, s.dir
	s.states, s.dir, s.closed = nil, nil, true
	s.mu.Unlock()
	for _, state := range states {
		if closer, ok := state.(interface{ Close() }); ok {
			closer.Close()
		}
	}
	if dir != nil {
		if err := dir.remove(); err != nil {
			s.pool.cfg.Log.Warn().Err(err).Msg("removing a session's files")
		}
	}
}
