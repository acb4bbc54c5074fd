package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/har"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/pool"
)

// Limits on one trace. What is beyond them is left out, and the trace says so.
const (
	maxTraceSteps    = 2000
	maxTraceRequests = 20_000
	maxTraceBytes    = 64 << 20 // of pictures, bodies and text
	maxTraceBody     = 512 << 10
	// tracePause is how long a call waits for its picture and bodies.
	tracePause = 15 * time.Second
)

// trace is a session's recording. It is owned by the running call.
type trace struct {
	began     time.Time // zero while none runs
	steps     []timedStep
	exchanges []har.Exchange
	pages     []*cdp.Page // those that have opened or been read since the last reading; they may have closed
	seen      map[tracedRequest]*tracedState
	bytes     int
	notes     []string
	fresh     bool // the call that started it, which is no step, is still running
}

type timedStep struct {
	report.Step
	began time.Time
}

// asides are the steps of a trace that happen without the session's turn.
type asides struct {
	mu    sync.Mutex
	steps []timedStep
	full  bool
}

type tracedRequest struct {
	page  *cdp.Page
	index int
}

type tracedState struct {
	at   int // in exchanges
	done bool
}

func runningTrace(c *call) *trace {
	if t := pool.Existing[trace](c.session); t != nil && !t.began.IsZero() {
		return t
	}
	return nil
}

// refuseAsStep refuses a step of a batch or macro, which a trace sees as one call.
func refuseAsStep(c *call) error {
	if top, _ := c.executor.find(c.req.Tool, nil); top != c.tool {
		return withKind(KindInvalid, fmt.Errorf("%s cannot be a step of another call. Call it alone", c.tool.name))
	}
	return nil
}

var startTraceTool = define(spec{
	name: "browser_start_tracing", title: "Start a trace", effect: reads, pageless: true, capability: capDevtools,
	description: "Record each later call with its screenshot, changes, console and requests.",
}, func(_ context.Context, c *call, _ *noArgs) error {
	if runningTrace(c) != nil {
		return errors.New("a trace is already running. End it with browser_stop_tracing")
	}
	if err := refuseAsStep(c); err != nil {
		return err
	}
	*pool.State[trace](c.session) = trace{began: time.Now(), fresh: true, seen: map[tracedRequest]*tracedState{}}
	pool.State[asides](c.session)
	c.kept.wanted = true // what happened before now goes to this call, which is no step
	c.resultf("Tracing. browser_stop_tracing writes the files.")
	return nil
})

var stopTraceTool = define(spec{
	name: "browser_stop_tracing", title: "Stop the trace", effect: reads, pageless: true, capability: capDevtools,
	description: "End the trace, and write it as an HTML timeline and a HAR file.",
}, func(ctx context.Context, c *call, a *toFile) error {
	t := runningTrace(c)
	if t == nil {
		return errors.New("no trace is running. Begin one with browser_start_tracing")
	}
	if err := refuseAsStep(c); err != nil {
		return err
	}
	t.noteRequests(ctx, c)
	timeline, calls := t.timeline(c.session)
	var page, log bytes.Buffer
	if err := errors.Join(timeline.WriteHTML(&page), har.Log{Exchanges: t.exchanges}.Redacted(c.session.RedactFile).Write(&log)); err != nil {
		return err
	}
	harName := ""
	if a.Filename != "" {
		harName = withExtension(a.Filename, ".har")
	}
	if strings.EqualFold(harName, a.Filename) && harName != "" {
		a.Filename = withExtension(harName, ".html")
	}
	pageLink, err := c.save(ctx, "Trace of "+plural(calls, "call"), a.Filename, "html", page.Bytes())
	if err != nil {
		return fmt.Errorf("%w. The trace is still running", err)
	}
	logLink, err := c.save(ctx, "HAR of "+plural(len(t.exchanges), "request"), harName, "har", log.Bytes())
	if err != nil {
		return fmt.Errorf("%w. The trace is still running", err)
	}
	c.Results = slices.Concat(c.Results, []string{pageLink, logLink}, t.notes)
	*t = trace{}
	pool.Forget[asides](c.session)
	return nil
})

// timeline puts the steps and the asides in the order in which they began.
func (t *trace) timeline(s *pool.Session) (_ report.Timeline, calls int) {
	aside := pool.State[asides](s)
	aside.mu.Lock()
	defer aside.mu.Unlock()
	if aside.full {
		t.note(fmt.Sprintf("Only the first %d refused calls and take-overs were kept.", maxTraceSteps))
	}
	timeline := report.Timeline{Title: "Trace", Started: t.began, Duration: report.Since(t.began), Notes: t.notes}
	all := slices.Concat(t.steps, aside.steps)
	slices.SortStableFunc(all, func(a, b timedStep) int { return a.began.Compare(b.began) })
	for _, step := range all {
		step.Redact(s.RedactFile)
		timeline.Steps = append(timeline.Steps, step.Step)
		if step.Tool != "" {
			calls++
		}
	}
	return timeline, calls
}

func (a *asides) add(step report.Step, began time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.full = len(a.steps) == maxTraceSteps; !a.full {
		a.steps = append(a.steps, timedStep{step, began})
	}
}

// traceRefusal adds a call that never ran to its session's trace.
func (c *call) traceRefusal(result Result) {
	s := c.session
	if key, err := c.executor.SessionKey(c.req.Caller, cmp.Or(c.name, SessionOf(c.req))); s == nil && err == nil && c.executor.pool != nil {
		s = c.executor.pool.Find(key)
	}
	if c.traced || s == nil || !result.IsError {
		return
	}
	if aside := pool.Existing[asides](s); aside != nil {
		step := report.Step{Tool: cmp.Or(inline(c.req.Tool, 100), "?"), Status: report.Failed, Error: axtree.Clip(result.Error, maxDetailText), Duration: report.Since(c.start)}
		if arguments := c.redactedArguments(); len(arguments) <= maxDetailText {
			step.Arguments = arguments
		}
		aside.add(step, c.start)
	}
}

// traceTakeOver adds a person's time with the session, now over, to its trace.
func traceTakeOver(s *pool.Session, began time.Time) {
	if aside := pool.Existing[asides](s); aside != nil {
		aside.add(report.Step{
			Title: "A person took over in the live view", Status: report.Passed, Duration: report.Since(began),
			Result: "Their input is not recorded, and their requests are listed without their content.",
		}, began)
	}
}

func withExtension(name, extension string) string {
	return strings.TrimSuffix(name, filepath.Ext(name)) + extension
}

func beginTrace(c *call, _ boundCall) error {
	c.kept.wanted = runningTrace(c) != nil
	return nil
}

// traceCall adds a finished call to the running trace.
func traceCall(ctx context.Context, c *call, s boundCall, result *Result) {
	t := runningTrace(c)
	if t == nil || result.Detail == nil {
		return
	}
	c.traced = true
	if t.fresh {
		t.fresh = false
		return
	}
	step := result.Step(s.tool.name, time.Since(c.start))
	ctx, cancel := context.WithTimeout(ctx, tracePause)
	defer cancel()
	t.noteRequests(ctx, c)
	if len(t.steps) >= maxTraceSteps {
		t.note(fmt.Sprintf("Only the first %d calls were kept.", maxTraceSteps))
		return
	}
	if !t.hasRoom() {
		step = report.Step{Tool: step.Tool, Status: step.Status, Error: inline(step.Error, 300), Duration: step.Duration}
	} else if p := c.current(); p != nil && !personAtWork(c.session) {
		if p.Dialog() != nil {
			step.Screenshot = c.session.Running().LastDrawn(ctx)
		} else if p.Blocked() == nil {
			step.Screenshot, _ = p.Glance(ctx) // a step without its picture is still a step
		}
	}
	t.bytes += len(step.Screenshot) + len(step.Arguments)
	for _, text := range step.Texts() {
		t.bytes += len(*text)
	}
	t.steps = append(t.steps, timedStep{step, c.start})
}

func (t *trace) note(text string) {
	if !slices.Contains(t.notes, text) {
		t.notes = append(t.notes, text)
	}
}

func (t *trace) hasRoom() bool {
	if t.bytes >= maxTraceBytes {
		t.note(fmt.Sprintf("Screenshots, bodies and details beyond %d MB were left out.", maxTraceBytes>>20))
	}
	return t.bytes < maxTraceBytes
}

// noteRequests copies the tabs' logs, which forget, and the bodies, which go with their page.
func (t *trace) noteRequests(ctx context.Context, c *call) {
	var open []*cdp.Page
	if tabs := c.session.Running(); tabs != nil {
		open = tabs.Tabs()
	}
	closed := slices.DeleteFunc(t.pages, func(p *cdp.Page) bool { return slices.Contains(open, p) })
	t.pages = open
	for _, p := range slices.Concat(closed, open) {
		requests, lost := p.Requests(true)
		if lost && len(requests) > 0 && requests[0].Began.After(t.began) && t.seen[tracedRequest{p, requests[0].Index - 1}] == nil {
			t.note("A page made more requests during one call than its log holds, so the HAR may lack some.")
		}
		for _, r := range requests {
			if !r.Began.Before(t.began) {
				t.noteRequest(ctx, p, r)
			}
		}
	}
}

func (t *trace) noteRequest(ctx context.Context, p *cdp.Page, r cdp.Request) {
	key := tracedRequest{p, r.Index}
	state := t.seen[key]
	switch {
	case state != nil && state.done:
		return
	case state == nil && len(t.exchanges) >= maxTraceRequests:
		t.note(fmt.Sprintf("Only the first %d requests were kept.", maxTraceRequests))
		return
	case state == nil:
		state = &tracedState{at: len(t.exchanges)}
		t.seen[key], t.exchanges = state, append(t.exchanges, har.Exchange{})
	}
	body := func(received bool) string {
		if r.Private || !slices.Contains([]string{"document", "fetch", "xhr"}, r.Type) || received && !r.Done || p.Blocked() != nil || !t.hasRoom() {
			return ""
		}
		data, err := p.Body(ctx, r.Index, received)
		if err != nil || len(data) > maxTraceBody || !utf8.Valid(data) { // only text can be redacted
			return ""
		}
		t.bytes += len(data)
		return string(data)
	}
	sent := t.exchanges[state.at].Sent
	if sent == "" {
		sent = body(false)
	}
	x := r.Archived()
	x.Sent, x.Received = sent, body(true)
	state.done, t.exchanges[state.at] = r.Done, x
}

// traceTab keeps a popup for the next reading, by when it may have closed.
func traceTab(c *call, e cdp.Event) {
	if t := runningTrace(c); t != nil && e.Kind == cdp.TabOpened {
		t.pages = append(t.pages, e.Page)
	}
}
