package cdp

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/profiler"

	"github.com/axwright/axwright/cdp/internal/cpuprofile"
	"github.com/axwright/axwright/cdp/internal/sourcemap"
	"github.com/axwright/axwright/cdp/rpc"
)

// Profile is what a tab's own process did during some work.
type Profile struct {
	Duration time.Duration
	// Script is the time in the page's scripts, those of libraries too.
	Script time.Duration
	// Functions are the application's that ran, slowest first.
	Functions []ProfiledFunction
	Requests  []ProfiledRequest
	LongTasks []LongTask
	Shifts    []LayoutShift
	Trace     []byte // in Chrome's trace event format, if it was asked for
	// Incomplete says why the rest is, if so.
	Incomplete error
}

// ProfiledFunction has no time if it was too quick for the profiler's samples.
type ProfiledFunction struct {
	Source
	// Total includes what it called. Self includes only the libraries and built-ins among that.
	Total, Self time.Duration
}

// ProfiledRequest is a request and the line that made it, if a script did.
type ProfiledRequest struct {
	Request
	By Source
}

// LongTask kept the page busy for over 50 ms.
type LongTask struct{ At, Duration time.Duration }

// LayoutShift is one frame in which content moved.
type LayoutShift struct {
	Score float64
	// AfterInput is set for one that Cumulative Layout Shift does not count.
	AfterInput bool
	Moved      []string
}

const (
	sampleInterval = 200 // µs
	maxAsyncDepth  = 8
	maxInitiators  = 500
	maxShifts      = 20
)

// initiators has the stacks of a tab's requests while it is profiled.
type initiators struct {
	stacks map[network.RequestID][]sourcemap.Frame
}

func init() {
	// Not by listen, which would decode every request a second time.
	method := network.RequestWillBeSent.Method
	sessionEvents[method] = append(sessionEvents[method], func(s *session, params []byte) {
		var e struct {
			ID        network.RequestID `json:"requestId"`
			Initiator network.Initiator `json:"initiator"`
		}
		stacks := kept[initiators](s.page).stacks
		if stacks != nil && s == s.page.session && len(stacks) < maxInitiators && rpc.Decode(params, &e) == nil {
			stacks[e.ID] = framesOf(e.Initiator.Stack, 5*maxFrames)
		}
	})
}

// Profile runs work, and says what the tab did meanwhile. Its error is that of
// starting: then work has not run.
func (p *Page) Profile(ctx context.Context, trace bool, work func()) (found Profile, err error) {
	s := p.session
	stacks := map[network.RequestID][]sourcemap.Frame{}
	defer func() {
		p.b.update(func() { kept[initiators](p).stacks = nil })
		rpc.Send(s.Session, debugger.SetAsyncCallStackDepth, debugger.SetAsyncCallStackDepthParams{})
		rpc.Send(s.Session, profiler.Disable, proto.Empty{})
	}()
	if trace {
		if err := p.startTrace(ctx); err != nil {
			return found, err
		}
		defer p.endTrace()
	}
	if err := p.operate(ctx, p.startProfile); err != nil {
		return found, err
	}
	var since int64
	p.b.update(func() { kept[initiators](p).stacks, since = stacks, p.b.clock })
	began := time.Now()
	work()
	found.Duration = time.Since(began)
	var requests []request
	p.b.update(func() {
		kept[initiators](p).stacks = nil
		for _, r := range p.network.requests.Since(since) {
			requests = append(requests, *r)
		}
	})
	ctx, cancel := p.withLongTimeout(ctx)
	defer cancel()
	if found.Incomplete = p.Blocked(); found.Incomplete == nil {
		found.Incomplete = p.operate(ctx, func(ctx context.Context) error { return p.stopProfile(ctx, trace, &found) })
	}
	for _, r := range requests {
		made := ProfiledRequest{Request: r.Request}
		if frames := stacks[r.id]; len(frames) > 0 && found.Incomplete == nil {
			made.By = ownFirst(s.locate(ctx, frames, math.MaxInt64, false))[0]
		}
		found.Requests = append(found.Requests, made)
	}
	return found, nil
}

func (p *Page) startProfile(ctx context.Context) error {
	ctx, cancel := p.withLongTimeout(ctx)
	defer cancel()
	// Reading the page first keeps that work of ours out of the profile.
	top, err := p.refresh(ctx, forQuery)
	if err != nil {
		return err
	}
	s := p.session.Session
	rpc.Send(s, debugger.SetAsyncCallStackDepth, debugger.SetAsyncCallStackDepthParams{MaxDepth: maxAsyncDepth})
	rpc.Send(s, profiler.Enable, proto.Empty{})
	rpc.Send(s, profiler.SetSamplingInterval, profiler.SetSamplingIntervalParams{Interval: sampleInterval})
	// Coverage names the functions that no sample catches. Counting their calls would keep them from being optimised.
	rpc.Send(s, profiler.StartPreciseCoverage, profiler.StartPreciseCoverageParams{CallCount: new(false), Detailed: new(false)})
	if _, err := rpc.Call(ctx, s, profiler.Start, proto.Empty{}); err != nil {
		return err
	}
	return top.script.BeginJank().Run(ctx)
}

func (p *Page) stopProfile(ctx context.Context, trace bool, found *Profile) error {
	s := p.session
	top, err := p.frames.main.document(ctx)
	if err != nil {
		return err
	}
	// A shift is known once its frame has been drawn.
	if err := top.script.Rendered().Run(ctx); err != nil {
		return err
	}
	janks, err := top.script.EndJank().Do(ctx)
	if err != nil {
		return err
	}
	coverage := rpc.Send(s.Session, profiler.TakePreciseCoverage, proto.Empty{})
	stopped, err := rpc.Call(ctx, s.Session, profiler.Stop, proto.Empty{})
	if err != nil {
		return err
	}
	covered, err := coverage.Wait(ctx)
	if err == nil && trace {
		found.Trace, err = p.takeTrace(ctx)
	}
	if err != nil {
		return err
	}
	for _, j := range janks {
		if j.Score == 0 {
			found.LongTasks = append(found.LongTasks, LongTask{time.Duration(j.At * 1e6), time.Duration(j.Duration * 1e6)})
			continue
		}
		shift := LayoutShift{Score: j.Score, AfterInput: j.AfterInput}
		for _, id := range j.Moved {
			if len(found.Shifts) < maxShifts && len(shift.Moved) < 2 {
				shift.Moved = append(shift.Moved, p.label(ctx, &element{doc: top, id: id}))
			}
		}
		found.Shifts = append(found.Shifts, shift)
	}
	s.withDebugger(ctx, func() { s.addFunctions(ctx, stopped.Profile, covered.Result, found) })
	return nil
}

// addFunctions runs within withDebugger.
func (s *session) addFunctions(ctx context.Context, profile *profiler.Profile, covered []*profiler.ScriptCoverage, found *Profile) {
	var frames []sourcemap.Frame
	for _, n := range profile.Nodes {
		f := frameOf(n.CallFrame)
		if f.URL == "" { // ours, or the engine's
			f = sourcemap.Frame{}
		}
		frames = append(frames, f)
	}
	for _, script := range covered {
		if script.URL == "" || sourcemap.IsLibrary(script.URL) {
			continue
		}
		text, err := rpc.Call(ctx, s.Session, debugger.GetScriptSource, debugger.GetScriptSourceParams{ScriptID: script.ScriptID})
		in := read(s.b, func() *asset { return s.sources.byID[string(script.ScriptID)] })
		if err == nil && in != nil {
			frames = append(frames, cpuprofile.Called(script, text.ScriptSource, in.line, in.column)...)
		}
	}
	places := s.locate(ctx, frames, 0, true)
	// The samples and the coverage begin a function at different columns.
	index := map[Source]int{}
	owners := make([]int, len(places))
	for i, at := range places {
		key := Source{Function: frames[i].Function, File: at.File, Line: at.Line}
		if _, known := index[key]; !known && !at.Library {
			index[key] = len(found.Functions)
			found.Functions = append(found.Functions, ProfiledFunction{Source: at})
		}
		owners[i] = -1
		if !at.Library {
			owners[i] = index[key]
		}
	}
	var times map[int]cpuprofile.Time
	times, found.Script = cpuprofile.Times(profile, owners)
	for i, t := range times {
		found.Functions[i].Total, found.Functions[i].Self = t.Total, t.Self
	}
	slices.SortStableFunc(found.Functions, func(a, b ProfiledFunction) int { return cmp.Compare(b.Total, a.Total) })
}
