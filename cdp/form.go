package cdp

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/axwright/axwright/axtree"
)

// Set gives a form field a value, in the way that suits what the field really
// is. The outcome's Method says which way that was.
func (p *Page) Set(ctx context.Context, target, value string) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		f, err := a.readyField(ctx, target)
		if err != nil {
			return err
		}
		a.Method, value = "fill", a.reveal(value)
		switch {
		case f.Kind == kindToggle:
			return a.toggle(ctx, f, value)
		case f.Kind == kindSlider:
			return a.slide(ctx, f, value)
		case f.Kind == kindSelect || f.Kind == kindCombobox || f.Kind == kindListbox || f.Popup && f.ReadOnly:
			return a.choose(ctx, f, []string{value})
		case f.Popup && f.Kind == kindText && !f.Secret && value != "":
			return a.suggest(ctx, f, value)
		}
		return a.enter(ctx, f, value, false, true)
	})
}

// mixed is the value of a toggle that is neither checked nor unchecked.
const mixed = "mixed"

// state says what a toggle's value means.
func (f field) state() string {
	return map[string]string{"true": "checked", "false": "unchecked", mixed: mixed}[f.Value]
}

func (a *action) toggle(ctx context.Context, f field, value string) error {
	var want bool
	switch strings.ToLower(strings.TrimSpace(value)) {
	case "true", "on", "yes", "1", "checked":
		want = true
	case "false", "off", "no", "0", "unchecked":
	default:
		return fmt.Errorf("%s takes true or false, not %s", a.page.label(ctx, f.el), axtree.Quote(axtree.Clip(value, 80)))
	}
	if a.Method = "uncheck"; want {
		a.Method = "check"
	}
	if f.Value == strconv.FormatBool(want) {
		a.held = &f
		return nil
	}
	if f.Type == "radio" && !want {
		return fmt.Errorf("%s cannot be unchecked. Check another radio button of its group", a.page.label(ctx, f.el))
	}
	a.unread = true
	// Pages differ in which state follows a mixed one, so that may take a second click.
	for last := f.Value != mixed; ; last = true {
		if err := a.click(ctx, f.find, Click{}, last, nil); err != nil {
			return err
		}
		if err := a.settle(ctx); err != nil {
			return err
		}
		switch now, ok := a.readBack(ctx, f.el); {
		case !ok || now.Value == strconv.FormatBool(want):
			return nil
		case last:
			return fmt.Errorf("%s is still %s after a click: the page refused the change", a.page.label(ctx, now.el), now.state())
		}
	}
}

// maxSliderSteps bounds the key presses spent on one slider.
const maxSliderSteps = 2000

// slide moves an ARIA slider with the arrow keys.
func (a *action) slide(ctx context.Context, f field, value string) error {
	want, err := strconv.ParseFloat(strings.TrimSpace(value), 64)
	if err != nil {
		return fmt.Errorf("%s takes a number, not %s", a.page.label(ctx, f.el), axtree.Quote(axtree.Clip(value, 80)))
	}
	a.Method = ""
	if _, err := a.focus(ctx, f, false); err != nil {
		return err
	}
	at, _ := strconv.ParseFloat(f.Value, 64)
	key := "ArrowRight"
	if want < at {
		key = "ArrowLeft"
	}
	for step := 0; at != want && step < maxSliderSteps; step++ {
		if err := a.press(ctx, key); err != nil {
			return err
		}
		now, err := f.el.field(ctx)
		if err == nil && now.Value == f.Value {
			// A framework may show the step only with its next render.
			if err = a.rendered(ctx, f.el.doc); err == nil {
				now, err = f.el.field(ctx)
			}
		}
		if err != nil {
			return err
		}
		next, _ := strconv.ParseFloat(now.Value, 64)
		closer := math.Abs(want-next) < math.Abs(want-at)
		if f, at = now, next; !closer {
			break
		}
	}
	a.delivered, a.unread = true, true
	if err := a.settle(ctx); err != nil {
		return err
	}
	now, ok := a.readBack(ctx, f.el)
	if at, _ = strconv.ParseFloat(now.Value, 64); !ok || at == want {
		return nil
	}
	return fmt.Errorf("the arrow keys brought %s to %v, not to %v. Pick a value on its scale, or drag it", a.page.label(ctx, f.el), at, want)
}
