package cdp

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// Chrome's own prompts are beyond the protocol's reach, and most make a tab drop
// all input. This file learns what a page asks for, and declines it where nobody
// can answer. page_prompt_open.go deals with a prompt that is open, and
// page_prompt_network.go with those that requests cause.

// The kinds of Prompt.
const (
	promptApp     = "app"
	promptLogin   = "login"
	promptPasskey = "passkey"
	promptScreen  = "screen"
	promptPrint   = "print"
	promptOther   = "other" // known only by the input that it swallows
	// A permission's prompt lets input through, so it is reported and not kept.
	promptPermission = "permission"
)

// wishes says what the page asked for, by kind.
var wishes = map[string]string{
	promptApp: "to open another application", promptLogin: "for a login",
	promptPasskey: "for a passkey", promptScreen: "to share the screen", promptPrint: "to print",
}

// answeringSwitches are the browser's own ways to answer, by kind or by permission.
var answeringSwitches = map[string]*regexp.Regexp{
	promptScreen: regexp.MustCompile(`use-fake-ui-for-media-stream|auto-select-.*capture|auto-accept-this-tab`),
	promptPrint:  regexp.MustCompile(`kiosk-printing`),
	"camera":     acceptsMedia, "microphone": acceptsMedia,
}

var acceptsMedia = regexp.MustCompile(`use-fake-ui-for-media-stream|auto-accept-camera`)

// Prompt is a question in the browser's window, which only a person can answer.
type Prompt struct {
	// Kind is app, login, passkey, screen, print or other.
	Kind   string
	detail string
	// A call opened it, and it ends with that call or its world.
	world world
	frame *frame
	// Or else the browser did, which does not say if it really opens, or when it closes.
	asked time.Time
	began int64 // by b.clock
}

// String says what the page asked for.
func (q *Prompt) String() string {
	switch {
	case q.Kind == promptOther:
		return "the page asked for something"
	case q.detail == "":
		return "the page asked " + wishes[q.Kind]
	}
	return fmt.Sprintf("the page asked %s (%s)", wishes[q.Kind], quoted(q.detail))
}

// promptState is a tab's part of modalState for prompts.
type promptState struct {
	open []*Prompt
	// declined are the kinds that never open. Change them with setDeclined.
	declined map[string]bool
}

func init() {
	onSetUp(func(s *session) {
		if m := &s.page.modal; m.prompts.declined == nil {
			m.prompts.declined = s.page.b.declinedPrompts()
		}
		s.addBinding(injected.PromptBinding)
		if len(s.page.modal.prompts.declined) > 0 {
			s.tellDeclined()
		}
	})
	listen(sessionEvents, runtime.BindingCalled.Method, func(s *session, e *runtime.EventBindingCalled) {
		var news injected.PromptNews
		if e.Name != injected.PromptBinding || json.Unmarshal([]byte(e.Payload), &news) != nil {
			return
		}
		if f := s.frameOf(e.ExecutionContextID); f != nil {
			s.page.modal.onPromptNews(f, news)
		}
	})
}

// attended reports whether a person can see the browser's prompts.
func (b *Browser) attended() bool { return !b.process.Headless }

func (b *Browser) answersItself(name string) bool {
	switches := answeringSwitches[name]
	return switches != nil && slices.ContainsFunc(b.cfg.Launch.Args, switches.MatchString)
}

// declinedPrompts returns the kinds that a new tab declines.
func (b *Browser) declinedPrompts() map[string]bool {
	declined := map[string]bool{}
	for kind := range wishes {
		if !b.attended() && !b.answersItself(kind) {
			declined[kind] = true
		}
	}
	return declined
}

// setDeclined changes what becomes of a kind of prompt, in all of the tab's
// present and future documents. It needs b.mu.
func (m *modalState) setDeclined(kind string, declined bool) {
	if declined {
		m.prompts.declined[kind] = true
	} else {
		delete(m.prompts.declined, kind)
	}
	for _, s := range m.page.frameSessions() {
		s.tellDeclined()
	}
}

func (s *session) tellDeclined() {
	rpc.Send(s.Session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source:    injected.Declining(slices.Sorted(maps.Keys(s.page.modal.prompts.declined))),
		WorldName: s.page.b.scripts.WorldName, RunImmediately: new(true),
	})
}

// The methods below need b.mu.

func (m *modalState) onPromptNews(f *frame, news injected.PromptNews) {
	q := &Prompt{Kind: news.Kind, detail: news.Detail, frame: f, world: f.world}
	switch {
	case news.Kind == promptPermission:
		m.notePermission(news.Detail, news.State == "declined")
	case news.State == "declined":
		m.noteDeclined(q)
	case news.State == "open":
		m.raise(q)
	default:
		if i := slices.IndexFunc(m.prompts.open, func(o *Prompt) bool { return o.Kind == q.Kind && o.world == q.world }); i >= 0 {
			m.prompts.open = slices.Delete(m.prompts.open, i, i+1)
		}
	}
}

func (m *modalState) notePermission(name string, refused bool) {
	b := m.page.b
	fate := "and waits for a person to answer in the browser's window"
	if refused || !b.attended() {
		fate = "which was declined"
	}
	if !b.answersItself(name) {
		m.tell(remedy.GrantPermission, "The page asked for the %s permission, %s.", name, fate)
	}
}

func (m *modalState) noteDeclined(q *Prompt) {
	why := "nobody can answer in a browser without a window"
	if m.page.b.attended() {
		why = "nobody answered the last such prompt in this tab"
	}
	advice := ""
	if q.Kind == promptLogin {
		advice = " Give it as https://user:password@host/"
	}
	m.tell(remedy.None, "Declined: %s, and %s.%s", q, why, advice)
}

// maxPrompts bounds what is kept of a page that asks without end.
const maxPrompts = 50

// raise records a prompt that opens, or may be about to.
func (m *modalState) raise(q *Prompt) {
	b := m.page.b
	if b.answersItself(q.Kind) || q.Kind == promptPasskey && m.page.c.overrides.keyring.on {
		return
	}
	m.tell(remedy.None, "Prompt: %s, which only a person can answer.", q)
	if !b.process.Shell {
		q.asked, q.began = time.Now(), b.clock
		m.prompts.open = append(m.prompts.open[max(len(m.prompts.open)+1-maxPrompts, 0):], q)
	}
}

// tell leaves out the news of a person's other tabs.
func (m *modalState) tell(code remedy.Code, format string, args ...any) {
	p := m.page
	if current := p.c.current; current != nil && current.family() == p.family() {
		p.c.emit(Event{Kind: PromptAsked, Page: p, Text: fmt.Sprintf(format, args...), Remedy: code})
	}
}
