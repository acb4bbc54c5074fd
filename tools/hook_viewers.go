package tools

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// viewers are the people who watch a session. A session that nobody has watched has none.
type viewers struct {
	mu       sync.Mutex
	all      []*Viewer
	driver   *Viewer // who has taken over
	returned bool    // the agent has yet to hear that it has the session back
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
	letGo   func() // guarded by viewers.mu; set while it drives
}

var (
	errTakenOver = withKind(KindBusy, errors.New("a person has taken over this session in the live view, so the call was not run. Wait, then try again"))
	errNotDriver = errors.New("take over first")
)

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

// TakeOver waits for the running call, and then refuses the agent's until
// HandBack. Meanwhile the session does not expire.
func (v *Viewer) TakeOver(ctx context.Context) error {
	_, s, release, err := v.pool.Acquire(ctx, v.Session.Key())
	if err != nil {
		return err
	}
	defer release()
	a := v.viewers
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case s != v.Session || !slices.Contains(a.all, v):
		return errors.New("the session has ended")
	case a.driver == v:
		return nil
	case a.driver != nil:
		return errors.New("someone else has taken over")
	}
	if _, v.letGo, err = v.pool.Open(s.Key()); err == nil {
		a.driver = v
	}
	return err
}

// HandBack returns the session to its agent, if this viewer has it.
func (v *Viewer) HandBack() {
	a := v.viewers
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.driver == v {
		a.driver, a.returned = nil, true
		v.letGo()
	}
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
	v.viewers.mu.Lock()
	drives := v.viewers.driver == v
	v.viewers.mu.Unlock()
	tabs := v.Session.Running()
	switch {
	case !drives:
		return errNotDriver
	case tabs == nil:
		return errors.New("the session has no tab")
	}
	if in.Kind == "down" || in.Kind == "key" && (strings.HasSuffix(in.Text, "Enter") || in.Text == " ") {
		v.notePasswords(ctx)
	}
	return tabs.Steer(ctx, in)
}

// notePasswords has what a person typed masked later, as an agent's typing is.
// It runs before any input that may send a form.
func (v *Viewer) notePasswords(ctx context.Context) {
	ctx, s, release, err := v.pool.Acquire(ctx, v.Session.Key())
	if err != nil {
		return // the input fails too
	}
	defer release()
	if tabs := s.Running(); tabs != nil && tabs.Current() != nil {
		tabs.Current().NotePasswords(ctx)
	}
}

// TakenOver reports whether a person has the session.
func TakenOver(s *pool.Session) bool {
	a := pool.Existing[viewers](s)
	if a == nil {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.driver != nil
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

// refuseIfTakenOver shows a call to the viewers, and keeps it out while one of them drives.
func refuseIfTakenOver(c *call, b boundCall) error {
	c.viewers().tell(CallEvent{Tool: b.tool.name})
	if TakenOver(c.session) {
		return errTakenOver
	}
	return nil
}

// reportReturn tells the agent, once, that a person has had the session.
func reportReturn(_ context.Context, c *call, _ boundCall) {
	a := c.viewers()
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.returned {
		a.returned = false
		c.newsf("A person took over in the live view and has handed back. The page may have changed.")
		c.show(lookIfChanged)
	}
}
