package cdp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/axwright/axwright/cdp/internal/fieldvalue"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/internal/remedy"
)

// field is a control and its state.
type field struct {
	injected.Field
	el *element
}

func (e *element) field(ctx context.Context) (field, error) {
	f, err := e.doc.script.Field(e.id).Do(ctx)
	return field{f, &element{doc: e.doc, id: f.Node}}, err
}

// focusedField returns the field that has the focus; its Kind is empty if none has.
func (d *document) focusedField(ctx context.Context) (field, error) {
	id, err := d.script.Focused().Do(ctx)
	if err != nil || id == 0 {
		return field{}, err
	}
	return (&element{doc: d, id: id}).field(ctx)
}

func (f field) editable() bool {
	return f.Kind == fieldvalue.Text || f.Kind == fieldvalue.Rich || f.Kind == fieldvalue.Proxy
}

// find makes the field the target of a further step of the same action.
func (f field) find(context.Context) (*element, error) { return f.el, nil }

// onField runs an action once the target's field can be used. Fields are reached by
// the keyboard, but one that a person could not click is refused all the same.
func (p *Page) onField(ctx context.Context, target string, do func(context.Context, *action, field) error) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		var named *element
		var f field
		find := func(ctx context.Context) (_ *element, err error) {
			if named, err = a.target(target)(ctx); err == nil {
				f, err = named.field(ctx)
			}
			return f.el, err
		}
		err := a.reach(ctx, find, pressable, func(*element, point) error {
			a.claim(ctx, named)
			p.snapshot.acted = append(p.snapshot.acted, f.el.key())
			a.Secret, a.Plain = f.Secret, !f.Secret
			return a.armed(ctx, f.el.doc)
		})
		if err != nil {
			return err
		}
		return do(ctx, a, f)
	})
}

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
}

// completedIn reports whether the field holds the text and then a selected completion.
func (e entry) completedIn(now field) bool {
	typed := strings.ToLower(strings.TrimSuffix(now.Value, now.Completion))
	return now.Focused && now.Completion != "" && e.text != "" && strings.HasSuffix(typed, strings.ToLower(e.text))
}

// compare judges got, which the field holds after the entry.
func (e entry) compare(got string) fieldvalue.Likeness {
	f := e.before
	return fieldvalue.Entry{
		Kind: f.Kind, Secret: f.Secret, Popup: f.Popup, Was: f.Value, Text: e.text, Added: e.added, OverSelection: e.overSelection,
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
	return p.onField(ctx, target, func(ctx context.Context, a *action, f field) error {
		a.keyDelay = how.Delay
		return a.enter(ctx, f, a.reveal(text), how)
	})
}

// submit presses Enter in a field.
func (a *action) submit(ctx context.Context, f field) error {
	// Enter would press whatever the page has moved the focus to.
	if !f.Focused {
		if _, err := a.focus(ctx, f, false); err != nil {
			return fmt.Errorf("the text was entered, but Enter was not pressed: %w", err)
		}
	}
	var in sequence
	a.page.input.tap(&in, "Enter")
	return a.send(ctx, in, true)
}

// enter puts text into a field, reads it back, and submits it if asked.
func (a *action) enter(ctx context.Context, f field, text string, how TypeOptions) error {
	if a.Secret {
		a.page.c.state.keepSecret(text)
	}
	if f.ReadOnly && f.Kind == fieldvalue.Text && !f.Focused && !f.Popup {
		// Login forms keep autofill off with a field that is read-only until it has the focus.
		if _, err := a.focus(ctx, f, false); err == nil {
			now, err := f.el.field(ctx)
			f.ReadOnly = err != nil || now.ReadOnly
		}
	}
	e := entry{before: f, text: strings.ReplaceAll(text, "\r\n", "\n"), added: how.Slowly && f.Kind != fieldvalue.Picked}
	if reason, instead := e.refusal(); reason != "" {
		return instead.Errorf("%s %s", a.page.label(ctx, f.el), reason)
	}
	var err error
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
	if !ok || now.Completes || e.compare(now.Value) < fieldvalue.Unconfirmed {
		err = a.checkText(ctx, e) // one frame is too soon to call it wrong
	} else {
		err = a.conclude(a.judgeText(ctx, e, now))
	}
	switch {
	case err != nil:
		return err
	case a.unread:
		return errors.New("the field went away after the text was entered, so Enter was not pressed. Check the page")
	case e.compare(a.held.Value) == fieldvalue.Completed:
		return fmt.Errorf("the page completed the text to %s, so Enter was not pressed. Press it if that is what you want", a.held.holds())
	}
	if err := a.submit(ctx, *a.held); err != nil {
		return err
	}
	return a.settle(ctx)
}

var errLeftWhileTyping = remedy.Snapshot.Errorf("the page navigated while the text was entered, so the rest was not done")

var numberForm = regexp.MustCompile(`^\s*([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)?\s*$`)

// refusal says why the field cannot take the entry, before its content is lost.
func (e entry) refusal() (reason string, instead remedy.Code) {
	switch f := e.before; {
	case f.ReadOnly:
		return "is read-only, so nothing was typed. If it opens a picker, click it", remedy.None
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
