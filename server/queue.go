package server

import (
	"context"
	"sync"
)

// keyedQueue keeps work in the order of its arrival, with a line for each key.
type keyedQueue[K comparable] struct {
	mu   sync.Mutex
	last map[K]*turn
}

// turn is a place in a line.
type turn struct {
	ahead <-chan struct{} // nil for the first
	done  chan struct{}
	// leave gives the place up, whether or not its turn has come.
	leave func()
}

func (q *keyedQueue[K]) join(key K) *turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := &turn{done: make(chan struct{})}
	if last := q.last[key]; last != nil {
		t.ahead = last.done
	}
	if q.last == nil {
		q.last = map[K]*turn{}
	}
	q.last[key] = t
	t.leave = func() {
		// One that gives up early must not let those behind it overtake.
		go func() {
			if t.ahead != nil {
				<-t.ahead
			}
			q.mu.Lock()
			defer q.mu.Unlock()
			close(t.done)
			if q.last[key] == t {
				delete(q.last, key)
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
