package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/report"
)

// Limits on what a report shows of one call.
const (
	maxDetailEntries = 200
	maxDetailText    = 2000
)

// Detail is what a report shows of one call, beyond its reply. It covers all
// tabs from the end of the last call that had one, and has been redacted.
type Detail struct {
	Arguments json.RawMessage
	URL       string // of the current tab, afterwards
	Requests  []report.Request
	Console   []report.Message
	Omitted   int // from those two

	// ServerErrors are the requests, to any server, that got 5xx or no connection.
	ServerErrors []report.Request
	// Thrown are the pages' uncaught errors.
	Thrown []string
	// Gap says why those two may be incomplete.
	Gap string
}

// callDetail is what a call keeps between beginDetail and detail.
type callDetail struct {
	wanted bool
	tabs   *cdp.Context // which the call may close
	died   bool
}

func beginDetail(c *call, _ boundCall) error {
	c.kept = callDetail{wanted: c.kept.wanted || c.req.Detail, died: c.session.News().Died, tabs: c.session.Running()}
	return nil
}

func addDetail(ctx context.Context, c *call, _ boundCall, r *Result) { r.Detail = c.detail(ctx) }

func (c *call) detail(ctx context.Context) *Detail {
	if !c.kept.wanted {
		return nil
	}
	d := &Detail{Arguments: c.redactedArguments()}
	if p := c.current(); p != nil {
		d.URL = detailText(c, p.Info().URL)
	}
	if c.kept.died {
		d.Gap = "the browser crashed"
	}
	for _, tabs := range slices.Compact([]*cdp.Context{c.kept.tabs, c.session.Running()}) {
		if tabs != nil {
			activity := tabs.TakeActivity()
			activity.MapSources(ctx)
			addActivity(c, d, activity)
		}
	}
	return d
}

func detailText(c *call, text string) string { return axtree.Clip(c.redact(text), maxDetailText) }

func reported(c *call, requests []cdp.Request) (list []report.Request) {
	for _, r := range requests {
		list = append(list, report.Request{
			Method: axtree.Clip(r.Method, 20), URL: detailText(c, withoutLogin(r.StoredURL())), Type: r.Type,
			Status: r.Status, Failure: detailText(c, r.Failure), Duration: report.Duration(r.Duration),
		})
	}
	return list
}

func addActivity(c *call, d *Detail, j cdp.ActivityLog) {
	requests, messages := j.Requests[:min(len(j.Requests), maxDetailEntries)], j.Console[:min(len(j.Console), maxDetailEntries)]
	d.Omitted += j.Forgotten + len(j.Requests) - len(requests) + len(j.Console) - len(messages)
	d.Requests, d.ServerErrors = append(d.Requests, reported(c, requests)...), append(d.ServerErrors, reported(c, j.ServerErrors)...)
	for _, m := range messages {
		if m.Line > 0 && m.URL != "" {
			m.URL += fmt.Sprintf(":%d", m.Line)
		}
		d.Console = append(d.Console, report.Message{Level: m.Type, Text: detailText(c, m.Text), Source: detailText(c, withoutLogin(m.URL))})
	}
	for _, text := range j.Thrown {
		d.Thrown = append(d.Thrown, detailText(c, text))
	}
	if j.Overflowed {
		d.Gap = "there were more errors than can be kept"
	}
}

// Step returns a call's result as a step of a report.
func (r Result) Step(tool string, took time.Duration) report.Step {
	s := report.Step{Tool: tool, Status: report.Passed, Error: r.Error, Result: r.Value, Diff: r.Snapshot, Duration: report.Duration(took)}
	if r.IsError {
		s.Status = report.Failed
	}
	for _, m := range r.Reply.Modals {
		if m.Kind == ModalDialog {
			s.Dialog = m.Type + ": " + axtree.Clip(m.Message, maxDetailText)
		}
	}
	if d := r.Detail; d != nil {
		s.Arguments, s.URL, s.Requests, s.Console, s.Omitted = d.Arguments, d.URL, d.Requests, d.Console, d.Omitted
	}
	return s
}

// visit takes the turn of the session that req names, for work that is no tool's.
func (e *Executor) visit(ctx context.Context, req Request, work func(context.Context, *call) error) error {
	key, err := e.SessionKey(req.Caller, req.Session)
	if err != nil {
		return err
	}
	ctx, session, release, err := e.acquire(ctx, key)
	if err != nil {
		return err
	}
	defer release()
	c := e.newCall(req)
	c.session = session
	return work(ctx, c)
}

// Drain ends a test in the session that req names. It waits, for the action
// timeout at most, for the answers to the pages' own calls to the URLs that
// matter. It returns what has happened since the last call, and what is still unanswered.
func (e *Executor) Drain(ctx context.Context, req Request, matters func(url string) bool) (d *Detail, unanswered []report.Request, err error) {
	req.Detail = true
	err = e.visit(ctx, req, func(ctx context.Context, c *call) (err error) {
		err = beginDetail(c, boundCall{})
		if c.kept.tabs != nil {
			var left []cdp.Request
			left, err = c.kept.tabs.AwaitAnswers(ctx, func(r cdp.Request) bool {
				return slices.Contains([]string{"fetch", "xhr", "ping", "document", "preflight"}, r.Type) && matters(r.URL)
			})
			unanswered = reported(c, left)
		}
		d = c.detail(ctx)
		return err
	})
	return d, unanswered, err
}

// Screenshot returns a JPEG of the current tab of the session that req names, or
// nil if none can be had. Unlike the screenshot tool, it writes no file.
func (e *Executor) Screenshot(ctx context.Context, req Request) (image []byte) {
	ctx, cancel := context.WithTimeout(ctx, 15*time.Second)
	defer cancel()
	_ = e.visit(ctx, req, func(ctx context.Context, c *call) error { // a report does without
		p := c.current()
		if p == nil {
			return nil
		}
		if p.Dialog() != nil {
			image = c.session.Running().LastDrawn(ctx)
			return nil
		}
		shot, err := p.Screenshot(ctx, cdp.ScreenshotOptions{Format: "jpeg"})
		image = shot.Image
		return err
	})
	return image
}

// EndSession ends the session that req names, and returns once it is gone.
func (e *Executor) EndSession(req Request) {
	if key, err := e.SessionKey(req.Caller, req.Session); err == nil && e.pool != nil {
		e.pool.End(key)
	}
}
