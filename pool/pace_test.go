package pool

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestCallsTakeTurnsOnlyWhileTheProcessorsAreBusy(t *testing.T) {
	for name, free := range map[string]func(finishFirst func(), spare *atomic.Bool, cancel func()){
		"a call finishes":     func(finishFirst func(), _ *atomic.Bool, _ func()) { finishFirst() },
		"a call takes long":   func(func(), *atomic.Bool, func()) { time.Sleep(turnLength) },
		"a processor is free": func(_ func(), spare *atomic.Bool, _ func()) { spare.Store(true) },
		"the caller gives up": func(_ func(), _ *atomic.Bool, cancel func()) { cancel() },
	} {
		synctest.Test(t, func(t *testing.T) {
			var spare, started atomic.Bool
			p := &pacer{turns: make(chan struct{}, 1), head: make(chan struct{}, 1), spare: spare.Load}
			finishFirst := p.wait(t.Context())
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() {
				p.wait(ctx)()
				started.Store(true)
			}()
			time.Sleep(turnLength / 2)
			if started.Load() {
				t.Fatal("a second call started on a busy machine")
			}
			free(finishFirst, &spare, cancel)
			time.Sleep(2 * paceTick)
			if !started.Load() {
				t.Errorf("%s, and the next still waits", name)
			}
		})
	}
}
