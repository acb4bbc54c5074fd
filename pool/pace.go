package pool

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"sync"
	"time"
)

const (
	// turnLength is how long a call counts as work. One that takes longer is
	// likely to be waiting for a server or a timer.
	turnLength = 750 * time.Millisecond
	paceTick   = 20 * time.Millisecond
)

// pacer starts calls a few at a time while the processors are all busy. A page
// in the middle of a call has Chrome tick 60 frames a second, however starved it
// is, so fifty at once spend a seventh of the machine on that alone.
type pacer struct {
	turns chan struct{}
	head  chan struct{} // held by the first in line, the only one to poll
	spare func() bool
}

func newPacer() *pacer {
	return &pacer{
		turns: make(chan struct{}, runtime.GOMAXPROCS(0)+1), head: make(chan struct{}, 1),
		spare: processorsSpare,
	}
}

// Pace waits until the machine has room for one more call, or ctx ends. The
// caller must call done when its own has finished.
func (p *Pool) Pace(ctx context.Context) (done func()) { return p.pacer.wait(ctx) }

func (p *pacer) wait(ctx context.Context) (done func()) {
	select {
	case p.head <- struct{}{}:
		defer func() { <-p.head }()
	case <-ctx.Done():
		return func() {}
	}
	for ctx.Err() == nil {
		select {
		case p.turns <- struct{}{}:
			done = sync.OnceFunc(func() { <-p.turns })
			time.AfterFunc(turnLength, done)
			return done
		case <-time.After(paceTick):
			if p.spare() {
				return func() {}
			}
		}
	}
	return func() {}
}

// processorsSpare reports whether no thread is waiting for a processor. Without
// /proc that is not known, and nobody is held up for it.
func processorsSpare() bool {
	text, _ := os.ReadFile("/proc/loadavg")
	var average float64
	var runnable int
	_, err := fmt.Sscanf(string(text), "%f %f %f %d/", &average, &average, &average, &runnable)
	return err != nil || runnable <= runtime.NumCPU()
}
