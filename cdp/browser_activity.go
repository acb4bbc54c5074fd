package cdp

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
)

// Limits on what an activity log keeps between two readings.
const (
	maxFaults     = 200
	maxFaultText  = 2000
	maxLoggedTabs = 100
	maxUnanswered = 200
)

// ActivityLog is what happened in all tabs, closed ones too, since the last reading.
type ActivityLog struct {
	// Requests have begun since, or have got their answer.
	Requests []Request
	Console  []ConsoleMessage
	// Forgotten counts the entries that the tabs' logs no longer have.
	Forgotten int
	Faults
}

// PageErrors are kept apart from the logs, so that no flood of those can hide one.
type PageErrors struct {
	// ServerErrors were answered with 5xx, or could not reach their server.
	ServerErrors []Request
	// Thrown are the texts of uncaught errors.
	Thrown []string
	// Overflowed is set when there were more different ones than are kept.
	Overflowed bool

	thrown []ConsoleMessage // of Thrown
}

// activity is the subscriber that gathers an ActivityLog. It is guarded by b.mu.
type activity struct {
	faults PageErrors
	// tabs is nil until the first reading, so that closed tabs are not kept for nobody.
	tabs map[*Page]*logCursor
	// abandoned are the writes whose page was left before their answer came.
	abandoned []Request
}

// abandon notes a request of which Chrome will say no more.
func (j *activity) abandon(r *request) {
	if j.tabs != nil && !r.answered() && r.Method != http.MethodGet && r.Type != "document" && len(j.abandoned) < maxUnanswered {
		j.abandoned = append(j.abandoned, r.Request)
	}
}

// logCursor is how far a tab's logs have been read.
type logCursor struct {
	requests, messages int
	unanswered         []*request
}

var serverFailures = []string{
	"CONNECTION_", "EMPTY_RESPONSE", "NAME_NOT_RESOLVED", "TIMED_OUT", "ADDRESS_UNREACHABLE", "CONTENT_LENGTH_MISMATCH", "INCOMPLETE_CHUNKED_ENCODING",
}

// unreachable reports whether a failure is the server's and not the page's doing.
func unreachable(failure string) bool {
	return strings.HasSuffix(failure, corsFailure) || slices.ContainsFunc(serverFailures, func(kind string) bool { return strings.HasPrefix(failure, "net::ERR_"+kind) })
}

// note sees every event, also those of tabs in the background.
func (j *activity) note(e Event) {
	f := &j.faults
	room := func(kept int) bool {
		f.Overflowed = f.Overflowed || kept >= maxFaults
		return kept < maxFaults
	}
	switch r := e.Request; {
	case e.Kind == TabOpened && j.tabs != nil && j.tabs[e.Page] == nil && len(j.tabs) < maxLoggedTabs:
		j.tabs[e.Page] = &logCursor{}
	case e.Kind == RequestFailed && (r.Status >= 500 || unreachable(r.Failure)):
		r.Headers, r.ResponseHeaders = nil, nil
		same := func(o Request) bool { return o.URL == r.URL && o.Method == r.Method }
		if !slices.ContainsFunc(f.ServerErrors, same) && room(len(f.ServerErrors)) {
			f.ServerErrors = append(f.ServerErrors, r)
		}
	case e.Kind == ConsoleError && e.Uncaught:
		if text := axtree.Clip(e.Text, maxFaultText); !slices.Contains(f.Thrown, text) && room(len(f.Thrown)) {
			f.Thrown, f.thrown = append(f.Thrown, strings.Clone(text)), append(f.thrown, e.Message)
		}
	}
}

func (r *request) answered() bool { return r.Done || r.Status != 0 }

// TakeActivity returns what has happened since the last call.
func (c *Context) TakeActivity() ActivityLog {
	c.b.mu.Lock()
	defer c.b.mu.Unlock()
	j := &c.activity
	taken := ActivityLog{Faults: j.faults}
	j.faults = PageErrors{}
	if j.tabs == nil {
		j.tabs = map[*Page]*logCursor{}
	}
	for _, p := range c.pages {
		if j.tabs[p] == nil {
			j.tabs[p] = &logCursor{}
		}
		j.tabs[p].read(p, &taken)
	}
	for p, mark := range j.tabs {
		if p.closed {
			mark.read(p, &taken)
			delete(j.tabs, p)
		}
	}
	return taken
}

func (m *logCursor) read(p *Page, into *ActivityLog) {
	m.unanswered = slices.DeleteFunc(m.unanswered, func(r *request) bool {
		if r.answered() {
			into.Requests = append(into.Requests, r.Request)
		}
		return r.answered() || p.network.inflight[r.id] != r
	})
	requests, lostRequests := p.network.requests.Unread(&m.requests)
	for _, r := range requests {
		into.Requests = append(into.Requests, r.Request)
		if !r.answered() && len(m.unanswered) < maxUnanswered {
			m.unanswered = append(m.unanswered, r)
		}
	}
	messages, lostMessages := p.console.messages.Unread(&m.messages)
	into.Console = append(into.Console, messages...)
	into.Forgotten += lostRequests + lostMessages
}

// AwaitAnswers waits until every request that matters has an answer, or for the
// action timeout, and returns those that have none.
func (c *Context) AwaitAnswers(ctx context.Context, matters func(Request) bool) (unanswered []Request, err error) {
	err = c.b.waitUntil(ctx, time.Now().Add(c.b.cfg.ActionTimeout), func() bool {
		unanswered = nil
		for _, p := range c.pages {
			for _, r := range p.network.inflight {
				if !r.answered() && matters(r.Request) {
					unanswered = append(unanswered, r.Request)
				}
			}
		}
		return len(unanswered) == 0
	})
	c.b.update(func() {
		unanswered = append(unanswered, slices.DeleteFunc(c.activity.abandoned, func(r Request) bool { return !matters(r) })...)
		c.activity.abandoned = nil
	})
	slices.SortFunc(unanswered, func(a, b Request) int { return a.Index - b.Index })
	return unanswered, err
}
