package cdp

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/fieldvalue"
)

// Set gives a form field a value, in the way that suits what the field really
// is. The outcome's Method says which way that was.
func (p *Page) Set(ctx context.Context, target, value string) (Outcome, error) {
	var checked *bool
	if state, ok := parseChecked(value); ok {
		checked = &state
	}
	return p.onField(ctx, target, checked, func(ctx context.Context, a *action, f field) error {
		a.Method, value = "fill", a.reveal(value)
		switch {
		case f.Kind == fieldvalue.Toggle:
			return a.toggle(ctx, f, value, nil)
		case f.Kind == fieldvalue.Slider:
			a.Method = ""
			return a.setSlider(ctx, f, value)
		case f.Kind == fieldvalue.Select || f.Kind == fieldvalue.Combobox || f.Kind == fieldvalue.Listbox || f.Popup && f.ReadOnly:
			return a.choose(ctx, f, shown(value))
		case f.Popup && f.Kind == fieldvalue.Text && !f.Secret && value != "":
			return a.suggest(ctx, f, value)
		}
		return a.enter(ctx, f, value, TypeOptions{})
	})
}

// Check sets a checkbox, switch or radio button, and refuses any other field.
func (p *Page) Check(ctx context.Context, target string, checked bool) (Outcome, error) {
	return p.CheckAt(ctx, target, checked, nil)
}

// CheckAt is Check with the click on one point of the field, or with nil on any.
func (p *Page) CheckAt(ctx context.Context, target string, checked bool, position *Point) (Outcome, error) {
	return p.onField(ctx, target, &checked, func(ctx context.Context, a *action, f field) error {
		if f.Kind != fieldvalue.Toggle {
			return fmt.Errorf("%s is not a checkbox, switch or radio button. Click or fill it instead", p.label(ctx, f.el))
		}
		return a.toggle(ctx, f, strconv.FormatBool(checked), position)
	})
}

// is reports whether the field is a toggle that says it has the state.
func (f field) is(checked bool) bool {
	return f.Kind == fieldvalue.Toggle && !f.Silent && f.Value == strconv.FormatBool(checked)
}

// mixed is the value of a toggle that is neither checked nor unchecked.
const mixed = "mixed"

// state says what a toggle's value means.
func (f field) state() string {
	return map[string]string{"true": "checked", "false": "unchecked", mixed: mixed}[f.Value]
}

func parseChecked(value string) (checked, ok bool) {
	value = strings.ToLower(strings.TrimSpace(value))
	checked = slices.Contains([]string{"true", "on", "yes", "1", "checked"}, value)
	return checked, checked || slices.Contains([]string{"false", "off", "no", "0", "unchecked"}, value)
}

func (a *action) toggle(ctx context.Context, f field, value string, position *Point) error {
	want, ok := parseChecked(value)
	if !ok {
		return fmt.Errorf("%s takes true or false, not %s", a.page.label(ctx, f.el), axtree.Quote(axtree.Clip(value, 80)))
	}
	a.Method = "uncheck"
	if want {
		a.Method = "check"
	}
	if f.Silent && !want {
		return fmt.Errorf("%s does not say whether it is checked, so it was left alone. Click it to change it", a.page.label(ctx, f.el))
	}
	if f.is(want) {
		a.held = &f
		return nil
	}
	if f.Type == "radio" && !want {
		return fmt.Errorf("%s cannot be unchecked. Check another radio button of its group", a.page.label(ctx, f.el))
	}
	// Pages differ in which state follows a mixed one, so that may take a second click.
	for last := f.Value != mixed; ; last = true {
		a.unread = true
		if _, err := a.click(ctx, f.find, Click{Position: position}, last, nil); err != nil {
			return err
		}
		again := false
		err := a.confirm(ctx, f.el, func(now field) verdict {
			switch {
			case now.Value == strconv.FormatBool(want):
			case now.Silent:
				return unconfirmed("the %s was clicked, but does not say whether it is checked.", now.Type)
			case last:
				return didNotHappen("%s is still %s after a click: the page refused the change", a.page.label(ctx, now.el), now.state())
			default:
				again = true
			}
			return happened
		})
		if !again {
			return err
		}
	}
}
