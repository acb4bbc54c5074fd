package tools

import (
	"context"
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
	// Start is the same in both events of a call.
	Start time.Time
	// Done has only the call's tool, arguments and times, and its reply's text and IsError.
	Done *Record
}

// recentCalls are a session's last calls, for those who come late. They go with its browser.
type recentCalls struct {
	mu   sync.Mutex
	list []CallEvent
}

const (
	maxRecentCalls = 50
	maxShownReply  = 8000
)

// Viewer is one person's view of a session.
type Viewer struct {
	Session *pool.Session
	// Calls drops what the viewer is too slow to take.
	Calls <-chan CallEvent

	calls   chan CallEvent
	pool    *pool.Pool
	viewers *viewers
}

// Watch joins a session's viewers, whose first Calls are the recent ones. A call
// may come twice. The caller must Close the viewer.
func (e *Executor) Watch(s *pool.Session) *Viewer {
	calls := make(chan CallEvent, 256)
	v := &Viewer{Session: s, Calls: calls, calls: calls, pool: e.pool, viewers: pool.State[viewers](s)}
	v.viewers.mu.Lock()
	defer v.viewers.mu.Unlock()
	v.viewers.all = append(v.viewers.all, v)
	if recent := pool.Existing[recentCalls](s); recent != nil {
		recent.mu.Lock()
		defer recent.mu.Unlock()
		for _, call := range recent.list {
			calls <- call
		}
	}
	return v
}

// Close leaves the session's viewers, and gives the session back without an answer to the agent's request.
func (v *Viewer) Close() {
	v.viewers.mu.Lock()
	v.viewers.all = slices.DeleteFunc(v.viewers.all, func(other *Viewer) bool { return other == v })
	v.viewers.mu.Unlock()
	v.HandBack()
}

func (rq *request) viewers() *viewers {
	if rq.session == nil {
		return nil
	}
	return pool.Existing[viewers](rq.session)
}

// watchable reports whether a viewer could see the call, now or later.
func (rq *request) watchable() bool {
	return rq.session != nil && (rq.session.Running() != nil || rq.viewers() != nil)
}

// tellViewers shows a call that begins, or with a record one that has finished.
func (rq *request) tellViewers(tool string, r *Record) {
	if !rq.watchable() {
		return
	}
	e := CallEvent{Tool: tool, Start: rq.start}
	if r != nil {
		e.Done = &Record{Tool: tool, Start: r.Start, Duration: r.Duration, Result: Result{Text: axtree.Clip(r.Result.Text, maxShownReply), IsError: r.Result.IsError}}
		if len(r.Arguments) <= maxShownReply {
			e.Done.Arguments = r.Arguments
		}
	}
	if rq.session.Running() != nil {
		pool.State[recentCalls](rq.session).keep(e)
	}
	if a := rq.viewers(); a != nil {
		a.tell(e)
	}
}

func (r *recentCalls) keep(e CallEvent) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.list = append(slices.DeleteFunc(r.list, func(begun CallEvent) bool { return begun.Done == nil && begun.Start.Equal(e.Start) }), e)
	r.list = slices.Delete(r.list, 0, max(0, len(r.list)-maxRecentCalls))
}

func (a *viewers) tell(e CallEvent) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, v := range a.all {
		select {
		case v.calls <- e:
		default:
		}
	}
}

func showCall(c *call, b boundCall) error {
	c.tellViewers(b.tool.name, nil)
	return nil
}

// forgetCalls lets a session that holds nothing else end with its browser.
func forgetCalls(_ context.Context, c *call, p *cdp.Page) {
	if p == nil {
		pool.Forget[recentCalls](c.session)
	}
}
