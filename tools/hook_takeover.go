package tools

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/pool"
)

// control says who has a session. It is guarded by viewers.mu.
type control struct {
	driver   *Viewer // who has taken over
	since    time.Time
	unpin    func() // set while someone drives
	returned bool   // the agent has yet to hear that it has the session back

	asked *asking
	asks  int
}

var (
	errTakenOver   = withKind(KindBusy, errors.New("a person has taken over this session in the live view, so the call was not run. Wait, then try again"))
	errNoting      = withKind(KindBusy, errors.New("a person is writing a note in the page, so the call was not run. Call browser_annotate again to wait for them"))
	errSomeoneElse = errors.New("someone else has taken over")
	errNotDriver   = errors.New("take over first")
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
		return errSomeoneElse
	}
	if _, a.unpin, err = v.pool.Open(s.Key()); err == nil {
		a.driver, a.since = v, time.Now()
		s.SetPrivate(true)
		a.offerChoosers()
	}
	return err
}

// HandBack returns the session to its agent, if this viewer has it. That
// answers the agent's request, unless the view has been closed.
func (v *Viewer) HandBack() {
	a := v.viewers
	a.mu.Lock()
	defer a.mu.Unlock()
	if q := a.openAsk(); q != nil && a.driver == v && slices.Contains(a.all, v) {
		q.end(askDone, "")
	}
	v.letGo()
}

// letGo needs viewers.mu.
func (v *Viewer) letGo() {
	if a := v.viewers; a.driver == v {
		a.driver, a.returned = nil, true
		traceTakeOver(v.Session, a.since)
		a.offerChoosers()
		a.unpin()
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

// refuseIfTakenOver keeps a call out while a person drives. A person's time ends
// with the first call after it, and not at once, as a page may send their typing late.
func refuseIfTakenOver(c *call, b boundCall) error {
	a := c.viewers()
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	switch q := a.openAsk(); {
	case b.tool.asks && (a.driver != nil || q != nil):
	case a.driver != nil:
		return errTakenOver
	case q != nil && q.noting && b.tool.effect == reads:
		return errNoting
	case q == nil || q.bar == nil:
		c.session.SetPrivate(false)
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
	if a.returned && a.driver == nil {
		a.returned = false
		c.newsf("A person took over in the live view and has handed back. The page may have changed.")
		c.show(lookIfChanged)
	}
}

// personAtWork reports whether a person may be typing in the page.
func personAtWork(s *pool.Session) bool { return TakenOver(s) || Asked(s) != nil }
