package cdp

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode/utf16"

	"github.com/axwright/axwright/axtree"
)

// The kinds of field, as the script tells them apart.
const (
	kindText     = "text"
	kindRich     = "rich"   // contenteditable
	kindProxy    = "proxy"  // a hidden field that feeds an editor's display
	kindPicked   = "picked" // date, colour, range…
	kindToggle   = "toggle"
	kindSelect   = "select"
	kindCombobox = "combobox" // ARIA, not editable
	kindListbox  = "listbox"
	kindSlider   = "slider" // ARIA
)

// field is the state of the control that an element is, labels or wraps.
type field struct {
	Node     localID `json:"node"`
	Kind     string  `json:"kind"`
	Type     string  `json:"type"`
	Value    string  `json:"value"`
	ReadOnly bool    `json:"readonly"`
	Secret   bool    `json:"secret"`
	Focused  bool    `json:"focused"`
	Popup    bool    `json:"popup"`
	Expanded bool    `json:"expanded"`
	List     bool    `json:"list"`
	// MaxLength is 0 for no limit.
	MaxLength int            `json:"maxLength"`
	Selected  []nativeOption `json:"selected"`

	el *element
}

func (e *element) field(ctx context.Context) (field, error) {
	var f field
	err := e.call(ctx, &f, "field")
	f.el = &element{doc: e.doc, id: f.Node}
	return f, err
}

func (f field) editable() bool {
	return f.Kind == kindText || f.Kind == kindRich || f.Kind == kindProxy
}

// find makes the field the target of a further step of the same action.
func (f field) find(context.Context) (*element, error) { return f.el, nil }

// readyField waits until the target's field can be used. Fields are reached by
// the keyboard, but one that a person could not click is refused all the same.
func (a *action) readyField(ctx context.Context, target string) (f field, err error) {
	var named *element
	find := func(ctx context.Context) (*element, error) {
		var err error
		if named, err = a.target(target)(ctx); err != nil {
			return nil, err
		}
		f, err = named.field(ctx)
		return f.el, err
	}
	err = a.reach(ctx, find, pressable, func(*element, point) error {
		a.claim(ctx, named)
		a.page.acted = append(a.page.acted, f.el.key())
		a.Secret = f.Secret
		return a.armed(ctx, f.el.doc)
	})
	return f, err
}

// Typing describes how text is entered.
type Typing struct {
	Slowly bool          // key by key at the caret, instead of replacing the content
	Submit bool          // press Enter afterwards
	Delay  time.Duration // between the keys of Slowly
}

// Type enters text into the target and checks that it is there.
func (p *Page) Type(ctx context.Context, target, text string, how Typing) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		f, err := a.readyField(ctx, target)
		if err != nil {
			return err
		}
		a.keyDelay = how.Delay
		if err := a.enter(ctx, f, a.reveal(text), how.Slowly, !how.Submit); err != nil || !how.Submit {
			return err
		}
		return a.submit(ctx)
	})
}

// submit presses Enter in the field that was just read back.
func (a *action) submit(ctx context.Context) error {
	f := a.held
	if f == nil {
		return errors.New("the field went away after the text was entered, so Enter was not pressed. Take a browser_snapshot")
	}
	// Enter would press whatever the page has moved the focus to.
	if !f.Focused {
		if _, err := a.focus(ctx, *f, false); err != nil {
			return fmt.Errorf("the text was entered, but Enter was not pressed: %w", err)
		}
	}
	a.delivered = true
	if err := a.press(ctx, "Enter"); err != nil {
		return err
	}
	return a.settle(ctx)
}

// enter puts text into a field and reads it back: after settling if this is
// the last input, and else after a frame.
func (a *action) enter(ctx context.Context, f field, text string, slowly, last bool) error {
	if a.Secret {
		a.page.c.ledger.keepSecret(text)
	}
	if f.ReadOnly && f.Kind == kindText && !f.Focused && !f.Popup {
		// Login forms keep autofill off with a field that is read-only until it has the focus.
		if _, err := a.focus(ctx, f, false); err == nil {
			now, err := f.el.field(ctx)
			f.ReadOnly = err != nil || now.ReadOnly
		}
	}
	e := entry{before: f, text: strings.ReplaceAll(text, "\r\n", "\n"), added: slowly && f.Kind != kindPicked}
	if reason := e.refusal(); reason != "" {
		return fmt.Errorf("%s %s", a.page.label(ctx, f.el), reason)
	}
	var err error
	if a.unread = true; f.Kind == kindPicked {
		e.text, err = a.pick(ctx, f, e.text, last)
	} else {
		err = a.edit(ctx, &e, last)
	}
	if err != nil {
		return err
	}
	if last {
		err = a.settle(ctx)
	} else if err = a.rendered(ctx, f.el.doc); left(err) {
		return errLeftWhileTyping
	}
	if err != nil {
		return err
	}
	return a.checkText(ctx, e)
}

var errLeftWhileTyping = errors.New("the page navigated while the text was entered, so the rest was not done. Take a browser_snapshot")

var numberForm = regexp.MustCompile(`^\s*([-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)?\s*$`)

// refusal says why the field cannot take the entry, before its content is lost.
func (e entry) refusal() string {
	switch f := e.before; {
	case f.ReadOnly:
		return "is read-only, so nothing was typed. If it opens a picker, click it"
	case f.Kind == kindPicked:
	case !f.editable():
		return "does not take text. " + otherTool(f)
	case e.added:
	case f.Type == "number" && !numberForm.MatchString(e.text):
		return "takes a number such as 12.5, so nothing was typed"
	case f.MaxLength > 0 && utf16Length(e.text) > f.MaxLength:
		return fmt.Sprintf("takes at most %d characters, not %d, so nothing was typed. If the page spreads them over several fields, type with slowly: true", f.MaxLength, utf16Length(e.text))
	}
	return ""
}

// utf16Length is the length of s as maxlength counts it.
func utf16Length(s string) int { return len(utf16.Encode([]rune(s))) }

func otherTool(f field) string {
	switch {
	case f.Kind == kindSelect || f.Kind == kindCombobox || f.Kind == kindListbox:
		return "Use browser_select_option"
	case f.Type == "file":
		return "Click it, then use browser_file_upload"
	case f.Kind == kindToggle:
		return "Use browser_click"
	}
	return "Use the ref of a textbox, or click the element and use browser_press_key"
}

// caret is the state of a field that has been given the focus.
type caret struct {
	Focused  bool `json:"focused"`
	Whole    bool `json:"whole"` // the field is all of its editor
	Unknown  bool `json:"unknown"`
	Selected bool `json:"selected"`
}

// focus gives a field the focus, and with selectAll selects its content.
func (a *action) focus(ctx context.Context, f field, selectAll bool) (c caret, err error) {
	if err = f.el.call(ctx, &c, "focusField", selectAll); err == nil && !c.Focused {
		err = fmt.Errorf("%s did not keep the focus, so it got no keys. Close any open dialog, or click the field first", a.page.label(ctx, f.el))
	}
	return c, err
}

// edit focuses a field and sends it the text.
func (a *action) edit(ctx context.Context, e *entry, last bool) error {
	f := e.before
	at, err := a.focus(ctx, f, !e.added)
	switch e.overSelection = at.Selected; {
	case err != nil:
	case at.Unknown:
		err = a.press(ctx, "End")
	case f.Kind == kindText && !e.added && f.Value != "" && !f.Focused:
		// A mask may answer the focus a moment later, and undo the selection.
		if err = a.rendered(ctx, f.el.doc); err == nil {
			_, err = a.focus(ctx, f, true)
		}
	case f.Kind == kindText || e.added:
	default:
		// An editor keeps a selection of its own, of more than it has rendered.
		if at.Whole {
			err = a.press(ctx, "ControlOrMeta+a")
		}
		if err == nil {
			err = a.rendered(ctx, f.el.doc)
		}
	}
	if err != nil {
		return err
	}
	if e.added {
		return a.typeKeys(ctx, f.el.doc, e.text, last)
	}
	a.delivered = last
	switch {
	case e.text == "" && f.Kind == kindText && f.Value == "":
		return nil // in a tag input, Backspace would remove the last tag
	case e.text == "":
		return a.press(ctx, "Backspace")
	case f.Kind == kindProxy:
		// Code editors indent and close brackets as one types, but not on a paste.
		var pasted bool
		if err := f.el.call(ctx, &pasted, "paste", e.text); err != nil || pasted {
			return err
		}
	}
	if err := a.insert(ctx, e.text); err != nil || f.Kind != kindRich || !at.Whole || !strings.Contains(e.text, "\n") {
		return err
	}
	// Chrome miscounts new paragraphs, and leaves the caret short of the end.
	if err := f.el.doc.call(ctx, nil, "caretToEnd"); !left(err) {
		return err
	}
	return nil
}

var pickedFormats = map[string]string{
	"date": "2025-03-31", "time": "13:45", "datetime-local": "2025-03-31T13:45", "month": "2025-03", "week": "2025-W14", "color": "#ff8800",
}

// pick sets an input that has a picker, and returns the value in its own spelling.
func (a *action) pick(ctx context.Context, f field, text string, last bool) (string, error) {
	var result struct {
		Taken bool   `json:"taken"`
		Value string `json:"value"`
		Min   string `json:"min"`
		Max   string `json:"max"`
		Step  string `json:"step"`
	}
	a.delivered = last
	if err := f.el.call(ctx, &result, "pick", strings.TrimSpace(text)); err != nil || result.Taken {
		return result.Value, err
	}
	a.delivered = false
	want := "a value like " + pickedFormats[f.Type]
	if f.Type == "range" {
		want = axtree.Inline(fmt.Sprintf("a number from %s to %s in steps of %s", result.Min, result.Max, result.Step))
	}
	return "", fmt.Errorf("%s does not take %s. Give %s", a.page.label(ctx, f.el), axtree.Quote(axtree.Clip(text, 80)), want)
}
