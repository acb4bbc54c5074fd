package server

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/axwright/axwright/pool"
)

const stopping = "The server is shutting down, so nothing was done. Connect again and repeat the call."

var errCutShort = fmt.Errorf("%w, and could not wait for the call. It may or may not have had its effect", pool.ErrClosed)

var errTooMany = fmt.Errorf("%d calls are waiting already, so this one was not run. Wait for their replies", maxQueued)

// work is the calls that are running, so that they can be waited for or cancelled.
type work struct {
	mu       sync.Mutex
	running  map[*job]struct{}
	stopping bool
	idle     sync.WaitGroup
}

type job struct {
	transport string // the ID of its transport session, if any
	cancel    context.CancelCauseFunc
}

// begin admits a job unless intake has stopped. The caller must call end.
func (w *work) begin(ctx context.Context, transport string) (_ context.Context, end func(), err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.stopping {
		return nil, nil, pool.ErrClosed
	}
	// On legacy SSE a waiting call holds no connection, so nothing else bounds them.
	waiting := 0
	for j := range w.running {
		if transport != "" && j.transport == transport {
			waiting++
		}
	}
	if waiting >= maxQueued {
		return nil, nil, errTooMany
	}
	ctx, cancel := context.WithCancelCause(ctx)
	j := &job{transport, cancel}
	if w.running == nil {
		w.running = map[*job]struct{}{}
	}
	w.running[j] = struct{}{}
	w.idle.Add(1)
	return ctx, func() {
		cancel(nil)
		w.mu.Lock()
		defer w.mu.Unlock()
		delete(w.running, j)
		w.idle.Done()
	}, nil
}

func (w *work) cancel(cause error, match func(*job) bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for j := range w.running {
		if match(j) {
			j.cancel(cause)
		}
	}
}

// drain stops intake and waits for the running jobs. It cancels those that are
// left after the timeout, or once hurry is closed.
func (w *work) drain(timeout time.Duration, hurry <-chan struct{}) {
	w.mu.Lock()
	w.stopping = true
	w.mu.Unlock()
	finished := make(chan struct{})
	go func() {
		w.idle.Wait()
		close(finished)
	}()
	select {
	case <-finished:
		return
	case <-time.After(timeout):
	case <-hurry:
	}
	w.cancel(errCutShort, func(*job) bool { return true })
	waitAtMost(finished, closeGrace) // a client that does not read can hold its reply up for ever
}
