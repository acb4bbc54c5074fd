package cdp

import (
	"context"
	"regexp"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/ring"
	"github.com/axwright/axwright/cdp/rpc"
)

// Level is a console message's severity; the most severe is the lowest.
type Level int

// The levels.
const (
	LevelError Level = iota
	LevelWarning
	LevelInfo
	LevelDebug
)

// ConsoleMessage is a console call, an uncaught error or a browser's complaint.
type ConsoleMessage struct {
	Level Level
	Type  string // as the page called it: log, info, warning…
	Text  string
	URL   string
	Line  int // from 1; 0 when unknown
	// Uncaught is set for an exception or a rejection that the page did not handle.
	Uncaught bool
	// Mapped is set once MapSources has made URL and Line those of an original file.
	Mapped bool

	site *callSite
}

// consoleLog is a tab's messages. Its methods need b.mu.
type consoleLog struct {
	page     *Page
	messages ring.Log[ConsoleMessage]
}

const maxConsoleText = 16 << 10

func init() {
	onSetUp(func(s *session) { rpc.Send(s.Session, log.Enable, proto.Empty{}) })
	listen(sessionEvents, runtime.ConsoleAPICalled.Method, func(s *session, e *runtime.EventConsoleAPICalled) {
		s.page.console.onCall(s, e)
		s.holdObjects(e.Args...)
	})
	listen(sessionEvents, runtime.ExceptionThrown.Method, func(s *session, e *runtime.EventExceptionThrown) {
		s.page.console.onException(s, e)
		s.holdObjects(e.ExceptionDetails.Exception)
	})
	listen(sessionEvents, log.EntryAdded.Method, func(s *session, e *log.EventEntryAdded) { s.page.console.onLogEntry(e) })
}

// maxHeldMessages is how many messages may keep their objects alive, and with
// those perhaps whole copies of the page. Releasing also resets console.count and console.time.
const maxHeldMessages = 10

// holdObjects counts a message whose values Chrome keeps for a debugger. It needs b.mu.
func (s *session) holdObjects(values ...*runtime.RemoteObject) {
	if !slices.ContainsFunc(values, func(v *runtime.RemoteObject) bool { return v != nil && v.ObjectID != "" }) {
		return
	}
	// A page that logs in a loop answers no command until it ends.
	if s.heldMessages++; s.heldMessages == maxHeldMessages {
		b, released := s.page.b, rpc.Send(s.Session, runtime.DiscardConsoleEntries, proto.Empty{})
		go func() {
			_ = released.Err(context.Background()) // it ends with the session
			b.update(func() { s.heldMessages = 0 })
		}()
	}
}

// Console returns the messages since the last navigation, or all that are
// kept, and whether older ones have been forgotten.
func (p *Page) Console(all bool) (messages []ConsoleMessage, lost bool) {
	p.b.mu.Lock()
	defer p.b.mu.Unlock()
	return p.console.messages.Since(p.frames.logStart(all)), p.console.messages.LostSince(p.frames.logStart(all))
}

func levelOf(kind string) Level {
	switch kind {
	case "error", "assert":
		return LevelError
	case "warning":
		return LevelWarning
	case "debug", "verbose", "trace", "clear", "startGroup", "startGroupCollapsed", "endGroup":
		return LevelDebug
	}
	return LevelInfo
}

func (l *consoleLog) record(m ConsoleMessage, announce bool) {
	p := l.page
	m.Level = levelOf(m.Type)
	m.Text, m.URL = strings.Clone(axtree.Clip(m.Text, maxConsoleText)), strings.Clone(axtree.Clip(m.URL, 500))
	l.messages.Add(m, p.b.clock, len(m.Text)+len(m.URL))
	if announce && m.Level == LevelError {
		p.c.emit(Event{Kind: ConsoleError, Page: p, Text: m.Text, Uncaught: m.Uncaught, Message: m})
	} else if announce && m.Level <= p.b.cfg.Emulation.ConsoleEvents {
		p.c.emit(Event{Kind: ConsoleNote, Page: p, Text: m.Text, Role: m.Type, Message: m})
	}
}

func (l *consoleLog) onCall(s *session, e *runtime.EventConsoleAPICalled) {
	m := ConsoleMessage{Type: string(e.Type), Text: formatConsole(e.Args), site: s.callSite(framesOf(e.StackTrace, maxFrames))}
	if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
		top := e.StackTrace.CallFrames[0]
		m.URL, m.Line = top.URL, int(top.LineNumber)+1
	}
	l.record(m, true)
}

func (l *consoleLog) onException(s *session, e *runtime.EventExceptionThrown) {
	d := e.ExceptionDetails
	text := d.Text
	if d.Exception != nil {
		text += " " + preview(d.Exception)
	}
	site := s.callSite(framesOf(d.StackTrace, maxFrames))
	l.record(ConsoleMessage{Type: "error", Text: text, URL: d.URL, Line: int(d.LineNumber) + 1, Uncaught: true, site: site}, true)
}

func (l *consoleLog) onLogEntry(e *log.EventEntryAdded) {
	// A worker's messages come through its own session.
	// In a sandboxed frame, Chrome complains of our own scripts.
	if entry := e.Entry; entry.Source != "worker" && !isFavicon(entry.URL) && !strings.HasPrefix(entry.Text, "Blocked script execution in ") {
		m := ConsoleMessage{Type: string(entry.Level), Text: entry.Text, URL: entry.URL}
		if entry.LineNumber > 0 {
			m.Line = int(entry.LineNumber) + 1
		}
		l.record(m, entry.Source != "network" && !isIssue(entry.Text)) // those are events of their own
	}
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOc]`)

func formatConsole(args []*runtime.RemoteObject) string {
	if len(args) == 0 {
		return ""
	}
	first, rest := preview(args[0]), args[1:]
	if args[0].Type == "string" {
		first = formatSpecifier.ReplaceAllStringFunc(first, func(specifier string) string {
			if len(rest) == 0 {
				return specifier
			}
			arg := rest[0]
			rest = rest[1:]
			if specifier == "%c" {
				return ""
			}
			return preview(arg)
		})
	}
	parts := []string{first}
	for _, arg := range rest {
		parts = append(parts, preview(arg))
	}
	return strings.Join(parts, " ")
}

// preview writes a value as a console does.
func preview(o *runtime.RemoteObject) string {
	var text string
	switch {
	case o.Type == "string" && rpc.Decode(o.Value, &text) == nil:
		return text
	case o.Type == "undefined":
		return "undefined"
	case len(o.Value) > 0:
		return string(o.Value)
	case o.Preview == nil || o.Subtype != "" && o.Subtype != "array":
		return o.Description
	}
	var parts []string
	for _, p := range o.Preview.Properties {
		if o.Subtype == "array" {
			parts = append(parts, p.Value)
		} else {
			parts = append(parts, p.Name+": "+p.Value)
		}
	}
	if o.Preview.Overflow {
		parts = append(parts, "…")
	}
	if o.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}
