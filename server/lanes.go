package server

import (
	"context"
	"sync"
)

// lanes keeps work in the order of its arrival, one lane for each key.
type lanes[K comparable] struct {
	mu   sync.Mutex
	last map[K]*turn
}

// turn is a place in a lane.
type turn struct {
	ahead <-chan struct{} // nil for the first
	done  chan struct{}
	// leave gives the place up, whether or not its turn has come.
	leave func()
}

func (l *lanes[K]) join(key K) *turn {
	l.mu.Lock()
	defer l.mu.Unlock()
	t := &turn{done: make(chan struct{})}
	if last := l.last[key]; last != nil {
		t.ahead = last.done
	}
	if l.last == nil {
		l.last = map[K]*turn{}
	}
	l.last[key] = t
	t.leave = func() {
		// One that gives up early must not let those behind it overtake.
		go func() {
			if t.ahead != nil {
				<-t.ahead
			}
			l.mu.Lock()
			defer l.mu.Unlock()
			if close(t.done); l.last[key] == t {
				delete(l.last, key)
			}
		}()
	}
	return t
}

func (t *turn) wait(ctx context.Context) error {
	if t.ahead == nil {
		return nil
	}
	select {
	case <-t.ahead:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
