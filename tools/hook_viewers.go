package tools

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// viewers are the people who watch a session. A session that nobody has watched has none.
type viewers struct {
	mu  sync.Mutex
	all []*Viewer
	control
}

// CallEvent is a call that has begun, or with Done one that has finished.
type CallEvent struct {
	Tool string
	Done *Record
}

// Viewer is one person's view of a session.
type Viewer struct {
	Session *pool.Session
	// Calls drops what the viewer is too slow to take.
	Calls <-chan CallEvent

	calls   chan CallEvent
	pool    *pool.Pool
	viewers *viewers
}

// Watch joins a session's viewers. The caller must Close the viewer.
func (e *Executor) Watch(s *pool.Session) *Viewer {
	calls := make(chan CallEvent, 256)
	v := &Viewer{Session: s, Calls: calls, calls: calls, pool: e.pool, viewers: pool.State[viewers](s)}
	v.viewers.mu.Lock()
	defer v.viewers.mu.Unlock()
	v.viewers.all = append(v.viewers.all, v)
	return v
}

// Close leaves the session's viewers, and hands the session back.
func (v *Viewer) Close() {
	v.viewers.mu.Lock()
	v.viewers.all = slices.DeleteFunc(v.viewers.all, func(other *Viewer) bool { return other == v })
	v.viewers.mu.Unlock()
	v.HandBack()
}

// Input is a person's use of the mouse or keyboard, or an answer to a dialog.
type Input = cdp.Input

// Scene is what a viewer sees of the current tab. Its text has been redacted.
type Scene struct {
	URL string `json:"url"`
	// JPEG is in base64. It and its size are left out while the picture stays the same.
	JPEG   string  `json:"jpeg,omitempty"`
	Width  float64 `json:"width,omitempty"`
	Height float64 `json:"height,omitempty"`
	// Dialog is the type of the one that is open.
	Dialog  string `json:"dialog,omitempty"`
	Message string `json:"message,omitempty"`
}

// tabPause is how soon a session without a tab is looked at again.
const tabPause = 100 * time.Millisecond

// Follow sends the scenes of whichever tab is current, until ctx ends.
func (v *Viewer) Follow(ctx context.Context, scenes chan<- Scene) {
	var drawn *cdp.Frame
	send := func(scene cdp.Scene) error {
		shown := Scene{URL: axtree.Clip(v.Session.Redact(scene.URL), 2000)}
		if f := scene.Frame; f != nil && f != drawn {
			shown.JPEG, shown.Width, shown.Height = f.JPEG, f.Width, f.Height
		}
		if d := scene.Dialog; d != nil {
			shown.Dialog, shown.Message = d.Type, axtree.Clip(v.Session.Redact(d.Message), 1000)
		}
		select {
		case scenes <- shown:
			drawn = scene.Frame
		case <-ctx.Done():
		}
		return ctx.Err()
	}
	for ctx.Err() == nil {
		if tabs := v.Session.Running(); tabs != nil {
			_ = tabs.Watch(ctx, send) // a lost browser may be replaced
		}
		select {
		case <-time.After(tabPause):
		case <-ctx.Done():
		}
	}
}

// Steer sends the input of the viewer that has taken over.
func (v *Viewer) Steer(ctx context.Context, in Input) error {
	if err := v.admit(ctx, in); err != nil {
		return err
	}
	tabs := v.Session.Running()
	if tabs == nil {
		return errors.New("the session has no tab")
	}
	return tabs.Steer(ctx, in)
}

func (rq *request) viewers() *viewers {
	if rq.session == nil {
		return nil
	}
	return pool.Existing[viewers](rq.session)
}

func (a *viewers) tell(e CallEvent) {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, v := range a.all {
		select {
		case v.calls <- e:
		default:
		}
	}
}

// showCall tells the viewers of a call that begins.
func showCall(c *call, b boundCall) error {
	c.viewers().tell(CallEvent{Tool: b.tool.name})
	return nil
}
