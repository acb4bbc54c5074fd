package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/axwright/axwright/cdp/internal/fieldvalue"
	"github.com/axwright/axwright/internal/remedy"
)

// entry is text that was sent to a field.
type entry struct {
	before field
	text   string
	// added says that it was typed at the caret, and overSelection that it took
	// the place of selected text there.
	added, overSelection bool
	// streamed says that the page took the keys themselves, as a terminal does.
	streamed bool
	// blocks says that Enter was pressed between the lines.
	blocks bool
	// boxed says that the field is one of a row of boxes, as for a one-time code.
	boxed bool
}

// completedIn reports whether the field holds the text and then a selected completion.
func (e entry) completedIn(now field) bool {
	typed := strings.ToLower(strings.TrimSuffix(now.Value, now.Completion))
	return now.Focused && now.Completion != "" && e.text != "" && strings.HasSuffix(typed, strings.ToLower(e.text))
}

// judge compares what the field now holds with the entry. However little a
// completion adds, it is no reformatting.
func (e entry) judge(now field) fieldvalue.Likeness {
	likeness := e.compare(now.Value)
	if likeness != fieldvalue.Same && e.completedIn(now) {
		return fieldvalue.Completed
	}
	return likeness
}

// compare judges got, which the field holds after the entry.
func (e entry) compare(got string) fieldvalue.Likeness {
	f := e.before
	return fieldvalue.Entry{
		Kind: f.Kind, Secret: f.Secret, Popup: f.Popup || f.Completes, Was: f.Value, Text: e.text, Added: e.added, OverSelection: e.overSelection,
	}.Compare(got)
}

// TypeOptions describes how text is entered.
type TypeOptions struct {
	Slowly bool          // key by key at the caret, instead of replacing the content
	Submit bool          // press Enter afterwards
	Delay  time.Duration // between the keys of Slowly
}

// Type enters text into the target and checks that it is there.
func (p *Page) Type(ctx context.Context, target, text string, how TypeOptions) (Outcome, error) {
	return p.onField(ctx, target, nil, func(ctx context.Context, a *action, f field) error {
		a.keyDelay = how.Delay
		if how.Slowly && !f.editable() && f.Kind != fieldvalue.Picked && f.Type != "file" {
			return a.sendKeys(ctx, f, a.reveal(text), how.Submit)
		}
		return a.enter(ctx, f, a.reveal(text), how)
	})
}

// sendKeys types to a control that holds no text, as a list does that jumps to what is typed.
func (a *action) sendKeys(ctx context.Context, f field, text string, submit bool) error {
	caret, err := f.el.doc.script.FocusField(f.el.id, false).Do(ctx)
	switch {
	case err != nil:
		return err
	case !caret.Focused:
		return otherInput(f).Errorf("%s does not take text", a.page.label(ctx, f.el))
	case submit:
		text += "\n"
	case text == "":
		return a.settle(ctx)
	}
	if err := a.typeKeys(ctx, f.el.doc, text, 1, true); err != nil {
		return err
	}
	return a.settleHeard(ctx, f.el.doc, keyInput)
}

// submit presses Enter in a field.
func (a *action) submit(ctx context.Context, f field) error {
	// Enter would press whatever the page has moved the focus to.
	if !f.Focused {
		if _, err := a.focus(ctx, f, false); err != nil {
			return fmt.Errorf("the text was entered, but Enter was not pressed: %w", err)
		}
	}
	return a.send(ctx, a.page.input.character('\n'), true)
}

// awaitWritable returns the field once it is not read-only.
func (a *action) awaitWritable(ctx context.Context, f field) (field, error) {
	if !f.ReadOnly {
		return f, nil
	}
	if f.Kind == fieldvalue.Text && !f.Focused && !f.Popup {
		// Login forms keep autofill off with a field that is read-only until it has the focus.
		_, _ = a.focus(ctx, f, false) // if it fails, the field stays as it is
	}
	err := a.page.retry(ctx, func() error {
		now, ok := a.readBack(ctx, f.el)
		if !ok {
			return cmp.Or(context.Cause(ctx), errDetached)
		}
		if f = now; !f.ReadOnly {
			return nil
		}
		return &retryableError{func(ctx context.Context) error {
			return fmt.Errorf("%s is read-only, so nothing was typed. If it opens a picker, click it", a.page.label(ctx, f.el))
		}}
	})
	return f, err
}

// enter puts text into a field, reads it back, and submits it if asked.
func (a *action) enter(ctx context.Context, f field, text string, how TypeOptions) error {
	if a.Secret {
		a.page.c.state.keepSecret(text)
	}
	f, err := a.awaitWritable(ctx, f)
	if err != nil {
		return err
	}
	e := entry{before: f, text: strings.ReplaceAll(text, "\r\n", "\n"), added: how.Slowly && f.Kind != fieldvalue.Picked}
	if reason, instead := e.refusal(); reason != "" {
		return instead.Errorf("%s %s", a.page.label(ctx, f.el), reason)
	}
	a.unread = true
	if f.Kind == fieldvalue.Picked {
		e.text, err = a.pick(ctx, f, e.text, !how.Submit)
	} else {
		err = a.edit(ctx, &e, !how.Submit)
	}
	switch {
	case err != nil:
		return err
	case how.Submit && !e.streamed:
		return a.checkAndSubmit(ctx, e)
	case how.Submit:
		// A terminal's echo proves nothing that its answer will not.
		if err := a.submit(ctx, f); err != nil {
			return err
		}
	}
	return a.checkText(ctx, e)
}

// checkAndSubmit presses Enter once the field is known not to hold other text.
func (a *action) checkAndSubmit(ctx context.Context, e entry) error {
	err := a.rendered(ctx, e.before.el.doc)
	if left(err) {
		return errLeftWhileTyping
	}
	if err != nil {
		return err
	}
	now, ok := a.readBack(ctx, e.before.el)
	if !ok || now.Completes || e.judge(now) < fieldvalue.Unconfirmed {
		err = a.checkText(ctx, e) // one frame is too soon to call it wrong
	} else {
		err = a.conclude(a.judgeText(ctx, e, now))
	}
	switch {
	case err != nil:
		return err
	case a.unread:
		return errors.New("the field went away after the text was entered, so Enter was not pressed. Check the page")
	case e.judge(*a.held) == fieldvalue.Completed:
		return fmt.Errorf("the page completed the text to %s, so Enter was not pressed. Press it if that is what you want", a.held.holds())
	}
	if err := a.submit(ctx, *a.held); err != nil {
		return err
	}
	if err = a.settleHeard(ctx, a.held.el.doc, keyInput); errors.Is(err, errDropped) {
		return fmt.Errorf("the text was entered, but for Enter %w", err)
	}
	return err
}

var errLeftWhileTyping = remedy.Snapshot.Errorf("the page navigated while the text was entered, so the rest was not done")

var numberForm = regexp.MustCompile(`^\s*([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)?\s*$`)

// refusal says why the field cannot take the entry, before its content is lost.
func (e entry) refusal() (reason string, instead remedy.Code) {
	switch f := e.before; {
	case f.Kind == fieldvalue.Picked:
	case !f.editable():
		return "does not take text", otherInput(f)
	case e.added:
	case f.Type == "number" && !numberForm.MatchString(e.text):
		return "takes a number such as 12.5, so nothing was typed", remedy.None
	case f.MaxLength > 0 && utf16Length(e.text) > f.MaxLength:
		return fmt.Sprintf("takes at most %d characters, not %d, so nothing was typed. If the page spreads them over several fields, type with slowly: true", f.MaxLength, utf16Length(e.text)), remedy.None
	}
	return "", remedy.None
}

// utf16Length is the length of s as maxlength counts it.
func utf16Length(s string) int { return len(utf16.Encode([]rune(s))) }

func otherInput(f field) remedy.Code {
	switch {
	case f.Kind == fieldvalue.Select || f.Kind == fieldvalue.Combobox || f.Kind == fieldvalue.Listbox:
		return remedy.SelectOption
	case f.Type == "file":
		return remedy.Upload
	case f.Kind == fieldvalue.Toggle:
		return remedy.Click
	}
	return remedy.PressKeys
}
