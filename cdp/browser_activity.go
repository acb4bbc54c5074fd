package cdp

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
)

// Limits on what a journal keeps between two readings.
const (
	maxFaults      = 200
	maxFaultText   = 2000
	maxJournalTabs = 100
	maxUnanswered  = 200
)

// Journal is what happened in all tabs, closed ones too, since the last reading.
type Journal struct {
	// Requests have begun since, or have got their answer.
	Requests []Request
	Console  []ConsoleMessage
	// Forgotten counts the entries that the tabs' logs no longer have.
	Forgotten int
	Faults
}

// Faults are kept apart from the logs, so that no flood of those can hide one.
type Faults struct {
	// ServerErrors were answered with 5xx, or could not reach their server.
	ServerErrors []Request
	// Thrown are the texts of uncaught errors.
	Thrown []string
	// Overflowed is set when there were more different ones than are kept.
	Overflowed bool
}

// journal is guarded by b.mu.
type journal struct {
	faults Faults
	// tabs is nil until the first reading, so that closed tabs are not kept for nobody.
	tabs map[*Page]*bookmark
	// abandoned are the writes whose page was left before their answer came.
	abandoned []Request
}

// abandon notes a request of which Chrome will say no more.
func (j *journal) abandon(r *request) {
	if j.tabs != nil && !r.answered() && r.Method != http.MethodGet && r.Type != "document" && len(j.abandoned) < maxUnanswered {
		j.abandoned = append(j.abandoned, r.Request)
	}
}

// bookmark is how far a tab's logs have been read.
type bookmark struct {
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
func (j *journal) note(e Event) {
	f := &j.faults
	room := func(kept int) bool {
		f.Overflowed = f.Overflowed || kept >= maxFaults
		return kept < maxFaults
	}
	switch r := e.Request; {
	case e.Kind == TabOpened && j.tabs != nil && j.tabs[e.Page] == nil && len(j.tabs) < maxJournalTabs:
		j.tabs[e.Page] = &bookmark{}
	case e.Kind == RequestFailed && (r.Status >= 500 || unreachable(r.Failure)):
		r.Headers, r.ResponseHeaders = nil, nil
		same := func(o Request) bool { return o.URL == r.URL && o.Method == r.Method }
		if !slices.ContainsFunc(f.ServerErrors, same) && room(len(f.ServerErrors)) {
			f.ServerErrors = append(f.ServerErrors, r)
		}
	case e.Kind == ConsoleError && e.Uncaught:
		if text := axtree.Clip(e.Text, maxFaultText); !slices.Contains(f.Thrown, text) && room(len(f.Thrown)) {
			f.Thrown = append(f.Thrown, strings.Clone(text))
		}
	}
}

func (r *request) answered() bool { return r.Done || r.Status != 0 }

// TakeJournal returns what has happened since the last call.
func (c *Context) TakeJournal() Journal {
	c.b.mu.Lock()
	defer c.b.mu.Unlock()
	j := &c.journal
	taken := Journal{Faults: j.faults}
	if j.faults = (Faults{}); j.tabs == nil {
		j.tabs = map[*Page]*bookmark{}
	}
	for _, p := range c.pages {
		if j.tabs[p] == nil {
			j.tabs[p] = &bookmark{}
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

func (m *bookmark) read(p *Page, into *Journal) {
	m.unanswered = slices.DeleteFunc(m.unanswered, func(r *request) bool {
		if r.answered() {
			into.Requests = append(into.Requests, r.Request)
		}
		return r.answered() || p.inflight[r.id] != r
	})
	for _, e := range unread(&p.requests, &m.requests, &into.Forgotten) {
		if into.Requests = append(into.Requests, e.value.Request); !e.value.answered() && len(m.unanswered) < maxUnanswered {
			m.unanswered = append(m.unanswered, e.value)
		}
	}
	for _, e := range unread(&p.console, &m.messages, &into.Forgotten) {
		into.Console = append(into.Console, e.value)
	}
}

// unread returns the entries after the first *read, and moves that mark to the end.
func unread[T any](log *ring[T], read, forgotten *int) []ringEntry[T] {
	added := log.total - *read
	kept := min(added, len(log.entries))
	*read, *forgotten = log.total, *forgotten+added-kept
	return log.entries[len(log.entries)-kept:]
}

// AwaitAnswers waits until every request that matters has an answer, or for the
// action timeout, and returns those that have none.
func (c *Context) AwaitAnswers(ctx context.Context, matters func(Request) bool) (unanswered []Request, err error) {
	err = c.b.waitUntil(ctx, time.Now().Add(c.b.cfg.ActionTimeout), func() bool {
		unanswered = nil
		for _, p := range c.pages {
			for _, r := range p.inflight {
				if !r.answered() && matters(r.Request) {
					unanswered = append(unanswered, r.Request)
				}
			}
		}
		return len(unanswered) == 0
	})
	c.b.update(func() {
		unanswered = append(unanswered, slices.DeleteFunc(c.journal.abandoned, func(r Request) bool { return !matters(r) })...)
		c.journal.abandoned = nil
	})
	slices.SortFunc(unanswered, func(a, b Request) int { return a.Index - b.Index })
	return unanswered, err
}
