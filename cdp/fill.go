package cdp

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode"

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
	Focused  bool    `json:"focused"`
	Popup    bool    `json:"popup"`
	Expanded bool    `json:"expanded"`
	List     bool    `json:"list"`
	Selected []int   `json:"selected"`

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
		a.Secret = f.Type == "password"
		return a.armed(ctx, f.el.doc)
	})
	return f, err
}

// readBack reads a field after input, following it if the page replaced it. It
// reports false if the field is no longer there.
func (a *action) readBack(ctx context.Context, el *element) (field, bool) {
	p := a.page
	ctx, stop := p.untilNavigation(ctx, el.doc.frame)
	defer stop()
	f, err := el.field(ctx)
	if errors.Is(err, errDetached) {
		var twin *element
		if twin, err = p.find(ctx, p.c.refs().For(el.key()).String()); err == nil {
			f, err = twin.field(ctx)
		}
	}
	return f, err == nil
}

// Typing describes how text is entered.
type Typing struct {
	Slowly bool // key by key at the caret, instead of replacing the content
	Submit bool // press Enter afterwards
}

// Type enters text into the target and checks that it is there.
func (p *Page) Type(ctx context.Context, target, text string, how Typing) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		f, err := a.readyField(ctx, target)
		if err != nil {
			return err
		}
		if err := a.enter(ctx, f, text, how.Slowly, !how.Submit); err != nil || !how.Submit {
			return err
		}
		a.delivered = true
		if err := a.press(ctx, "Enter"); err != nil {
			return err
		}
		return a.settle(ctx)
	})
}

// enter puts text into a field and reads it back: after settling if this is
// the last input, and else after a frame.
func (a *action) enter(ctx context.Context, f field, text string, slowly, last bool) error {
	if a.Secret {
		a.page.c.ledger.keepSecret(text)
	}
	text = strings.ReplaceAll(text, "\r\n", "\n")
	var err error
	switch {
	case f.ReadOnly:
		return fmt.Errorf("%s is read-only, so nothing was typed. If it opens a picker, click it", a.page.label(ctx, f.el))
	case f.Kind == kindPicked:
		text, err = a.pick(ctx, f, text, last)
		slowly = false
	case !f.editable():
		return fmt.Errorf("%s does not take text. %s", a.page.label(ctx, f.el), otherTool(f))
	case f.Type == "number" && !slowly && strings.TrimSpace(text) != "" && !isNumber(text):
		return fmt.Errorf("%s takes a number such as 12.5, so nothing was typed", a.page.label(ctx, f.el))
	default:
		err = a.edit(ctx, f, text, slowly, last)
	}
	if err != nil {
		return err
	}
	if last {
		err = a.settle(ctx)
	} else if err = a.rendered(ctx, f.el.doc); left(err) {
		return errors.New("the page navigated while the text was entered, so the rest was not done. Take a browser_snapshot")
	}
	if err != nil {
		return err
	}
	return a.checkText(ctx, f, text, slowly)
}

func isNumber(text string) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	return err == nil
}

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

// edit focuses a field and sends it the text.
func (a *action) edit(ctx context.Context, f field, text string, slowly, last bool) error {
	var focus struct {
		Focused      bool `json:"focused"`
		Whole        bool `json:"whole"`
		CaretUnknown bool `json:"caretUnknown"`
	}
	if err := f.el.call(ctx, &focus, "focusField", !slowly); err != nil {
		return err
	}
	if !focus.Focused {
		return fmt.Errorf("%s did not keep the focus, so nothing was typed. Close any open dialog, or click the field first", a.page.label(ctx, f.el))
	}
	var err error
	switch {
	case focus.CaretUnknown:
		err = a.press(ctx, "End")
	case f.Kind == kindText || slowly:
	default:
		// An editor keeps a selection of its own, of more than it has rendered.
		if focus.Whole {
			err = a.press(ctx, "ControlOrMeta+a")
		}
		if err == nil {
			err = a.rendered(ctx, f.el.doc)
		}
	}
	if err != nil {
		return err
	}
	if slowly {
		return a.typeKeys(ctx, text, last)
	}
	a.delivered = last
	switch {
	case text == "":
		return a.press(ctx, "Backspace")
	case f.Kind == kindProxy:
		// Code editors indent and close brackets as one types, but not on a paste.
		var pasted bool
		if err := f.el.call(ctx, &pasted, "paste", text); err != nil || pasted {
			return err
		}
	}
	return a.insert(ctx, text)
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

// checkText fails when the text did not stick, and notes when the page only
// changed its form.
func (a *action) checkText(ctx context.Context, before field, text string, slowly bool) error {
	now, ok := a.readBack(ctx, before.el)
	if !ok {
		a.note("The field went away after the input, so its value could not be read back.")
		return context.Cause(ctx)
	}
	got := now.Value
	if a.Secret {
		a.page.c.ledger.keepSecret(got)
	}
	holds := axtree.Quote(axtree.Clip(got, 200))
	if a.Secret {
		holds = "something else"
	}
	switch compareText(before, got, text, slowly) {
	case textSame:
	case textReformatted:
		a.note("The page reformatted the text: the field holds %s.", holds)
	default:
		if slowly && !now.Focused && got != before.Value {
			a.note("The page moved the focus during typing: this field holds %s.", holds)
			return nil
		}
		next := "Check the page's rules for it"
		if !slowly && before.Kind != kindPicked {
			next = "If it reacts to keys, clear it and type with slowly: true"
		}
		return fmt.Errorf("the text did not stick: %s holds %s. %s", a.page.label(ctx, now.el), holds, next)
	}
	return nil
}

const (
	textDifferent = iota
	textReformatted
	textSame
)

func compareText(before field, got, want string, slowly bool) int {
	if before.Kind == kindRich || before.Kind == kindProxy {
		got, want = dropSpaces(got), dropLineSpaces(want)
	}
	if before.Kind == kindProxy {
		return compareDisplay(dropSpaces(before.Value), got, want)
	}
	if before.Kind == kindRich {
		want = dropSpaces(want)
	}
	was := essence(before.Value)
	switch g, w := essence(got), essence(want); {
	case got == want, slowly && strings.Contains(got, want) && got != before.Value:
		return textSame
	case before.Kind == kindPicked || before.Type == "password":
	case before.Type == "number":
		a, errA := strconv.ParseFloat(got, 64)
		b, errB := strconv.ParseFloat(strings.TrimSpace(want), 64)
		if errA == nil && errB == nil && a == b {
			return textSame
		}
	// A mask adds punctuation, and perhaps a prefix or decimals.
	case g == w && (w != "" || strings.TrimSpace(want) == ""),
		w != "" && strings.Contains(g, w) && (slowly && g != was || len(g)-len(w) <= 3 && (was == "" || was == g || !strings.Contains(g, was+w) && !strings.Contains(g, w+was))),
		before.Kind == kindRich && len(g) > 500 && strings.Contains(w, g): // only the lines on screen are rendered
		return textReformatted
	}
	return textDifferent
}

// compareDisplay checks an editor's display, which adds line numbers and shows
// only the lines around the caret.
func compareDisplay(was, got, want string) int {
	lines := strings.Fields(want)
	if len(lines) == 0 {
		if len(essence(got)) <= 2 || got != was {
			return textSame
		}
		return textDifferent
	}
	for _, line := range lines[max(len(lines)-3, 0):] {
		if !strings.Contains(got, line) {
			return textDifferent
		}
	}
	return textSame
}

func dropSpaces(s string) string { return strings.ReplaceAll(dropLineSpaces(s), "\n", "") }

// dropLineSpaces removes all white space but the line breaks.
func dropLineSpaces(s string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && unicode.IsSpace(r) || r == 0x200B || r == 0xFEFF {
			return -1
		}
		return r
	}, s)
}

// essence is the letters, digits and symbols of s, in one case.
func essence(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.So, r) {
			return unicode.ToLower(r)
		}
		return -1
	}, s)
}
