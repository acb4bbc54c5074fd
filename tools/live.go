package tools

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// audience is the people who watch a session. A session that nobody has watched has none.
type audience struct {
	mu       sync.Mutex
	viewers  []*Viewer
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

	calls    chan CallEvent
	pool     *pool.Pool
	audience *audience
	letGo    func() // guarded by audience.mu; set while it drives
}

var (
	errTakenOver = withKind(KindBusy, errors.New("a person has taken over this session in the live view, so the call was not run. Wait, then try again"))
	errNotDriver = errors.New("take over first")
)

// Watch joins a session's audience. The caller must Close the viewer.
func (e *Executor) Watch(s *pool.Session) *Viewer {
	calls := make(chan CallEvent, 256)
	v := &Viewer{Session: s, Calls: calls, calls: calls, pool: e.pool, audience: pool.State[audience](s)}
	v.audience.mu.Lock()
	defer v.audience.mu.Unlock()
	v.audience.viewers = append(v.audience.viewers, v)
	return v
}

// Close leaves the audience, and hands the session back.
func (v *Viewer) Close() {
	v.audience.mu.Lock()
	v.audience.viewers = slices.DeleteFunc(v.audience.viewers, func(other *Viewer) bool { return other == v })
	v.audience.mu.Unlock()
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
	a := v.audience
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case s != v.Session || !slices.Contains(a.viewers, v):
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
	a := v.audience
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.driver == v {
		a.driver, a.returned = nil, true
		v.letGo()
	}
}

// Steer sends the input of the viewer that has taken over.
func (v *Viewer) Steer(ctx context.Context, in cdp.Input) error {
	v.audience.mu.Lock()
	drives := v.audience.driver == v
	v.audience.mu.Unlock()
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
	a := pool.Existing[audience](s)
	if a == nil {
		return false
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.driver != nil
}

func (c *call) audience() *audience {
	if c.session == nil {
		return nil
	}
	return pool.Existing[audience](c.session)
}

func (a *audience) tell(e CallEvent) {
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, v := range a.viewers {
		select {
		case v.calls <- e:
		default:
		}
	}
}

// reportReturn tells the agent, once, that a person has had the session.
func (c *call) reportReturn() {
	a := c.audience()
	if a == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.returned {
		a.returned = false
		c.events = append(c.events, "- A person took over in the live view and has handed back. The page may have changed.")
		c.show(lookIfChanged)
	}
}
