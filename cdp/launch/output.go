package launch

import (
	"context"
	"io"
	"os"
	"regexp"
	"strings"
	"sync"
	"time"
)

// maxOutput is how much of the browser's output is kept, from its start and
// again from its end: the cause of a failure comes first, or last.
const maxOutput = 4 << 10

// tail drains the browser's output and keeps the two ends of it.
type tail struct {
	src  *os.File
	done chan struct{}
	grew chan struct{}

	mu          sync.Mutex
	first, last []byte
}

func follow(src *os.File) *tail {
	t := &tail{src: src, done: make(chan struct{}), grew: make(chan struct{}, 1)}
	go func() {
		defer close(t.done)
		_, _ = io.Copy(t, src) // An error means that stop closed the pipe.
	}()
	return t
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	n := min(len(p), maxOutput-len(t.first))
	t.first = append(t.first, p[:n]...)
	t.last = append(t.last, p[n:]...)
	if extra := len(t.last) - maxOutput; extra > 0 {
		t.last = append(t.last[:0], t.last[extra:]...)
	}
	select {
	case t.grew <- struct{}{}:
	default:
	}
	return len(p), nil
}

// until returns a context that ends with cause once the output matches.
func (t *tail) until(ctx context.Context, pattern *regexp.Regexp, cause error) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancelCause(ctx)
	go func() {
		for !pattern.MatchString(t.String()) {
			select {
			case <-t.grew:
			case <-ctx.Done():
				return
			}
		}
		cancel(cause)
	}()
	return ctx, func() { cancel(nil) }
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	gap := ""
	if len(t.last) == maxOutput {
		gap = "\n"
	}
	return strings.ToValidUTF8(string(t.first)+gap+string(t.last), "")
}

// stop waits up to d for the end of the output, then closes the pipe. Every
// process of the browser holds the other end, so the end means all are gone.
func (t *tail) stop(d time.Duration) {
	select {
	case <-t.done:
	case <-time.After(d):
	}
	_ = t.src.Close()
}
