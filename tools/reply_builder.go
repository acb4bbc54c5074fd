package tools

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

// replyBuilder gathers a reply while its call runs. Nothing in it is redacted
// before build, since a password may become known late in the call.
type replyBuilder struct {
	Reply
	err    error
	steps  []step.Step
	json   string
	images []Image
	look   look
}

// look is what the reply should show of the page.
type look int

const (
	lookNone      look = iota
	lookIfChanged      // the changes, if there are any
	lookChanges        // the changes, or that there are none
	lookPage           // the whole page
)

func (b *replyBuilder) show(l look) { b.look = max(b.look, l) }

func (b *replyBuilder) resultf(format string, args ...any) {
	b.Results = append(b.Results, fmt.Sprintf(format, args...))
}

// newsf adds an event that is about the session, and not from the browser.
func (b *replyBuilder) newsf(format string, args ...any) {
	b.Events = append(b.Events, Event{Kind: "session", Text: fmt.Sprintf(format, args...)})
}

// noteSnapshot adds a remark below the latest snapshot.
func (b *replyBuilder) noteSnapshot(format string, args ...any) {
	last := &b.Snapshots[len(b.Snapshots)-1]
	last.Notes = append(last.Notes, fmt.Sprintf(format, args...))
}

// retryAfter is what a caller is told to wait when the server is busy.
const retryAfter = 5 * time.Second

// build returns the finished result, with its code in the given language.
func (b *replyBuilder) build(language string, redact func(string) string) Result {
	b.err = Advise(b.err)
	r := Result{Reply: b.Reply, Images: b.images, IsError: b.err != nil, Kind: kindOf(b.err), Err: b.err, JSON: b.json}
	if b.err != nil {
		r.Reply.Error = sentence(b.err)
	}
	if len(b.steps) > 0 && language != "none" {
		r.Reply.Code = &Code{Language: cmp.Or(language, "typescript"), Text: printSteps(language, b.steps, redact)}
	}
	// Only the data is redacted: a page chooses what its password fields hold,
	// and must not be able to erase a heading.
	for _, text := range append(r.Reply.texts(), &r.JSON) {
		if *text != "" {
			*text = strings.ToValidUTF8(redact(*text), "\uFFFD")
		}
	}
	r.render()
	if missing, ok := errors.AsType[*cdp.NoMatchError](b.err); ok {
		r.Candidates = slices.DeleteFunc(slices.Concat(missing.Selectors, missing.Nearest), func(c string) bool { return !strings.Contains(r.Error, c) }) // a secret is in it
	}
	if r.Kind == KindBusy {
		r.RetryAfter = retryAfter
	}
	return r
}

// texts returns every string that may come from a page or a caller.
func (r *Reply) texts() []*string {
	all := []*string{&r.Error}
	for i := range r.Results {
		all = append(all, &r.Results[i])
	}
	if r.Code != nil {
		all = append(all, &r.Code.Text)
	}
	for i := range r.Tabs {
		all = append(all, &r.Tabs[i].URL, &r.Tabs[i].Title, &r.Tabs[i].IsolatedContext)
	}
	if r.Page != nil {
		all = append(all, &r.Page.URL, &r.Page.Title)
	}
	for i := range r.Modals {
		all = append(all, &r.Modals[i].Message)
	}
	for i := range r.Snapshots {
		all = append(all, &r.Snapshots[i].Text)
	}
	for i := range r.Events {
		all = append(all, &r.Events[i].Text)
	}
	return all
}
