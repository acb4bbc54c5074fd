package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
)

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
	if err == nil {
		a.unread, a.held = false, &f
	}
	return f, err == nil
}

// holds puts a field's content into words.
func (f field) holds() string {
	switch {
	case f.Secret:
		return "something else"
	case f.Kind == kindToggle:
		return "the state " + f.state()
	case f.Kind == kindSelect:
		labels := make([]string, len(f.Selected))
		for i, o := range f.Selected {
			labels[i] = o.Label
		}
		return axtree.Quote(axtree.Clip(strings.Join(labels, ", "), 200))
	}
	return axtree.Quote(axtree.Clip(f.Value, 200))
}

// checkText fails when the text did not stick, and notes when the page only
// changed its form.
func (a *action) checkText(ctx context.Context, e entry) error {
	now, ok := a.readBack(ctx, e.before.el)
	if !ok {
		return context.Cause(ctx)
	}
	if a.Secret {
		a.page.c.ledger.keepSecret(now.Value)
	}
	switch likeness := e.compare(now.Value); {
	case likeness == textSame:
	case likeness == textReformatted:
		a.note("The page reformatted the text: the field holds %s.", now.holds())
	case likeness == textUnconfirmed:
		a.note("The editor took the text, but its display does not prove that it holds just that. It shows %s.", now.holds())
	case e.added && !now.Focused && now.Value != e.before.Value:
		a.note("The page moved the focus during typing: this field holds %s.", now.holds())
	case e.added && strings.Contains(e.text, "\n"):
		// Failing would invite sending a message twice.
		a.note("Each line break pressed Enter, and the field now holds %s.", now.holds())
	default:
		next := "Check the page's rules for it"
		if now.MaxLength > 0 && utf16Length(now.Value) >= now.MaxLength {
			next = fmt.Sprintf("It takes at most %d characters", now.MaxLength)
		} else if !e.added && e.before.Kind != kindPicked {
			next = "If it reacts to keys, clear it and type with slowly: true"
		}
		return fmt.Errorf("the text did not stick: %s holds %s. %s", a.page.label(ctx, now.el), now.holds(), next)
	}
	return nil
}

// sameOptions allows for a page that renames or renumbers options on a change.
func sameOptions(a, b []nativeOption) bool {
	return slices.EqualFunc(a, b, func(x, y nativeOption) bool { return x.Value == y.Value && x.Value != "" || x.Label == y.Label })
}

// Recheck reads again the fields that a run of Set calls filled. Leaving a
// field, or setting a later one, can make the page undo it.
func (p *Page) Recheck(ctx context.Context, filled []Outcome) (Outcome, error) {
	if len(filled) < 2 || p.Blocked() != nil {
		return Outcome{}, nil //nolint:nilerr // the last field's reply says what blocks the page
	}
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		a.delivered = true
		seen := map[axtree.Key]bool{}
		for i, o := range slices.Backward(filled) {
			was := o.held
			if was == nil || seen[was.el.key()] {
				continue
			}
			if seen[was.el.key()] = true; i == len(filled)-1 {
				continue
			}
			now, ok := a.readBack(ctx, was.el)
			if !ok || now.Value == was.Value && sameOptions(now.Selected, was.Selected) {
				continue
			}
			if !now.editable() && now.Kind != kindPicked || (entry{before: *was, text: was.Value}).compare(now.Value) == textDifferent {
				return fmt.Errorf("field %d was set, but the page changed it afterwards: %s holds %s. Check the page's rules for it, or set it last", i+1, p.label(ctx, now.el), now.holds())
			}
			a.note("The page reformatted field %d: it holds %s.", i+1, now.holds())
		}
		return nil
	})
}
