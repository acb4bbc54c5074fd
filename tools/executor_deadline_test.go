package tools

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/axwright/axwright/pool"
)

func TestADeadlineEndsWaitsWithTheirOwnReason(t *testing.T) {
	t.Parallel()
	cfg := pool.DefaultConfig()
	cfg.Browser.Launch.Dial = func(ctx context.Context) (chromedp.Transport, error) {
		<-ctx.Done()
		return nil, context.Cause(ctx)
	}
	sessions := pool.New(cfg)
	defer sessions.Close()
	e := New(DefaultConfig(), sessions)
	for left, want := range map[time.Duration]string{replyTime: "no answer within 3s", 50 * time.Millisecond: "client would soon have given up"} {
		if r := e.Call(t.Context(), Request{Tool: "browser_snapshot", Deadline: time.Now().Add(left)}); !strings.Contains(r.Error, want) {
			t.Errorf("with %v left: %s", left, r.Error)
		}
	}
}
