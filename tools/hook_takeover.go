package tools

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/axwright/axwright/pool"
)

// control says who has a session. It is guarded by viewers.mu.
type control struct {
	driver   *Viewer // who has taken over
	letGo    func()  // set while someone drives
	returned bool    // the agent has yet to hear that it has the session back
}

var (
	errTakenOver = withKind(KindBusy, errors.New("a person has taken over this session in the live view, so the call was not run. Wait, then try again"))
	errNotDriver = errors.New("take over first")
)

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
	if _, a.letGo, err = v.pool.Open(s.Key()); err == nil {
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
		a.letGo()
	}
}

// admit runs before each input, and refuses that of a viewer who has not taken over.
func (v *Viewer) admit(ctx context.Context, in Input) error {
	v.viewers.mu.Lock()
	drives := v.viewers.driver == v
	v.viewers.mu.Unlock()
	if !drives {
		return errNotDriver
	}
	if in.Kind == "down" || in.Kind == "key" && (strings.HasSuffix(in.Text, "Enter") || in.Text == " ") {
		v.notePasswords(ctx)
	}
	return nil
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

// refuseIfTakenOver keeps a call out while a person drives.
func refuseIfTakenOver(c *call, _ boundCall) error {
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
