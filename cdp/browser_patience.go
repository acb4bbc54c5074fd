package cdp

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axwright/axwright/cdp/rpc"
)

type dueKey struct{}

// WithDue shortens the long waits under ctx, for a launch, a server or a script,
// so that they end by then. Unlike a deadline, that leaves each its own error.
func WithDue(ctx context.Context, due time.Time) context.Context {
	return context.WithValue(ctx, dueKey{}, due)
}

// leastWait is what a wait gets that begins when it is due already.
const leastWait = 3 * time.Second

// patience returns how much of its limit a wait that begins now may use.
func patience(ctx context.Context, limit time.Duration) time.Duration {
	if due, ok := ctx.Value(dueKey{}).(time.Time); ok {
		return min(limit, max(time.Until(due).Round(time.Second), leastWait))
	}
	return limit
}

// A browser is frozen once it has been silent for so many beats. They are counted,
// and not timed, as this program may have been suspended along with it.
const (
	heartbeat   = 3 * time.Second
	frozenBeats = 10
)

// watch closes a browser that has frozen, which from then on is like one that has crashed.
func (b *Browser) watch() {
	beats := time.NewTicker(heartbeat)
	defer beats.Stop()
	for heard, silent := int64(0), 0; silent < frozenBeats; {
		select {
		case <-b.root.Lost():
			return
		case <-beats.C:
		}
		silent++
		if b.root.Heard() != heard {
			heard, silent = b.root.Heard(), 0
			rpc.Send(b.root, browser.GetVersion, proto.Empty{})
		}
	}
	_ = b.process.Close() // Browser.Close reports the same error
}
