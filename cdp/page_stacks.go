package cdp

import (
	"context"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/internal/sourcemap"
)

// How much of a stack is kept: enough to get out of a framework's logging.
const (
	maxFrames     = 12
	maxFrameBytes = 1000
)

// callSite is where a console message came from.
type callSite struct {
	session *session
	epoch   int   // of the session's sources
	at      int64 // by b.clock
	frames  []sourcemap.Frame
	mapped  *ConsoleMessage // guarded by b.mu
}

func framesOf(stack *runtime.StackTrace, limit int) (frames []sourcemap.Frame) {
	for ; stack != nil; stack = stack.Parent {
		for _, f := range stack.CallFrames {
			if f.URL != "" && len(f.URL)+len(f.FunctionName) < maxFrameBytes && len(frames) < limit {
				frames = append(frames, frameOf(f))
			}
		}
	}
	return frames
}

func frameOf(f *runtime.CallFrame) sourcemap.Frame {
	return sourcemap.Frame{Function: f.FunctionName, ScriptID: string(f.ScriptID), URL: f.URL, Line: int(f.LineNumber), Column: int(f.ColumnNumber)}
}

// callSite needs b.mu.
func (s *session) callSite(frames []sourcemap.Frame) *callSite {
	return &callSite{session: s, epoch: s.sources.epoch, at: s.b.clock, frames: frames}
}

// MapSources rewrites the messages' stacks and places through their scripts'
// source maps. It leaves a message as it is if they cannot be had in time.
func MapSources(ctx context.Context, messages ...*ConsoleMessage) {
	first := slices.IndexFunc(messages, func(m *ConsoleMessage) bool { return m.site != nil })
	if first < 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, messages[first].site.session.b.mapPatience())
	defer cancel()
	for _, m := range messages {
		if m.site != nil {
			*m = m.site.apply(ctx, *m)
		}
	}
}

func (c *callSite) apply(ctx context.Context, m ConsoleMessage) ConsoleMessage {
	s, b := c.session, c.session.b
	if known := read(b, func() *ConsoleMessage { return c.mapped }); known != nil {
		return *known
	}
	if read(b, func() bool { return s.sources.epoch != c.epoch }) {
		return m // its scripts have gone, and their addresses may be others' now
	}
	mapped := false
	own := func(frames []sourcemap.Frame) []Source {
		found := s.locate(ctx, frames, c.at, false)
		if !slices.ContainsFunc(found, func(f Source) bool { return f.Mapped }) {
			return nil
		}
		mapped = true
		return ownFirst(found)
	}
	site := own(c.frames)
	var thrown []Source
	m.Text = sourcemap.Rewrite(m.Text, func(frames []sourcemap.Frame) (lines []string) {
		found := own(frames)
		if thrown == nil {
			thrown = found
		}
		for _, f := range found {
			line := fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)
			if f.Function != "" {
				line = f.Function + " (" + line + ")"
			}
			lines = append(lines, line)
		}
		return lines
	})
	if !mapped {
		return m
	}
	// Where an error was made says more than where it was logged.
	top := ownFirst(slices.Concat(thrown, site))[0]
	m.URL, m.Line, m.Mapped = top.File, top.Line, top.Mapped
	b.update(func() { c.mapped = &m })
	return m
}

// ownFirst puts the frames that a map knows before the others, and drops those
// of libraries, unless there are no others.
func ownFirst(frames []Source) []Source {
	var mapped, others []Source
	for _, f := range frames {
		switch {
		case f.Library:
		case f.Mapped:
			mapped = append(mapped, f)
		default:
			others = append(others, f)
		}
	}
	if len(mapped)+len(others) == 0 {
		return frames[:min(len(frames), 1)]
	}
	return append(mapped, others...)
}

// MapSources is the function of that name for the log's messages and uncaught errors.
func (j *ActivityLog) MapSources(ctx context.Context) {
	var messages []*ConsoleMessage
	for _, list := range [][]ConsoleMessage{j.thrown, j.Console} {
		for i := range list {
			messages = append(messages, &list[i])
		}
	}
	MapSources(ctx, messages...)
	for i, m := range j.thrown {
		j.Thrown[i] = m.Text
	}
}
