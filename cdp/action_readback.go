package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/fieldvalue"
	"github.com/axwright/axwright/cdp/internal/injected"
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
		a.held = &f
	}
	return f, err == nil
}

// holds puts a field's content into words.
func (f field) holds() string {
	switch {
	case f.Secret:
		return "something else"
	case f.Kind == fieldvalue.Toggle:
		return "the state " + f.state()
	case f.Kind == fieldvalue.Select:
		labels := make([]string, len(f.Selected))
		for i, o := range f.Selected {
			labels[i] = o.Label
		}
		return axtree.Quote(axtree.Clip(strings.Join(labels, ", "), 200))
	}
	return quoted(f.Value)
}

// checkText waits for the effects of an entry, and judges it.
func (a *action) checkText(ctx context.Context, e entry) error {
	completed := false
	err := a.confirm(ctx, e.before.el, func(now field) verdict {
		if completed = e.completedIn(now); completed {
			return happened
		}
		return a.judgeText(ctx, e, now)
	})
	if !completed {
		return err
	}
	// A person removes a completion that they do not want.
	if err := a.stroke(ctx, "Delete"); err != nil {
		return err
	}
	return a.confirm(ctx, e.before.el, func(now field) verdict { return a.judgeText(ctx, e, now) })
}

func (a *action) judgeText(ctx context.Context, e entry, now field) verdict {
	if a.Secret {
		a.page.c.state.keepSecret(now.Value)
	}
	likeness := e.judge(now)
	if likeness == fieldvalue.Different && now.Kind == fieldvalue.Text {
		if v, ok := a.judgeBoxes(ctx, e, now); ok {
			return v
		}
	}
	switch {
	case now.Drawn && fieldvalue.DropSpaces(now.Value) == "":
		return unconfirmed("the text was sent to the caret, but this field shows it only as a picture.")
	case e.streamed && now.Value == e.before.Value:
		return unconfirmed("the keys were sent, but the page shows no answer yet.")
	case e.streamed, likeness == fieldvalue.Same:
		return happened
	case likeness == fieldvalue.Reformatted:
		return happenedBut("The page reformatted the text: the field holds %s.", now.holds())
	case likeness == fieldvalue.Joined:
		return happenedBut("A line break was lost: the field holds %s. Typing slowly presses Enter for each.", now.holds())
	case likeness == fieldvalue.Completed:
		return happenedBut("The page completed the text: the field holds %s.", now.holds())
	case likeness == fieldvalue.Unconfirmed:
		return unconfirmed("the editor took the text, but its display does not prove that it holds just that. It shows %s.", now.holds())
	case e.blocks && a.inBlocks(ctx, e, now):
		return happened
	case e.added && !now.Focused && now.Value != e.before.Value:
		return unconfirmed("the page moved the focus during typing: this field holds %s.", now.holds())
	case e.blocks, e.added && strings.Contains(e.text, "\n"):
		return unconfirmed("each line break pressed Enter, and the field now holds %s.", now.holds())
	case now.Value == "" && a.wrote():
		return unconfirmed("the page sent a request and emptied the field.")
	case a.passedOn(ctx, e.text, now):
		return unconfirmed("the page moved the text out of the field, which holds %s.", now.holds())
	}
	next := "Check the page's rules for it"
	if now.MaxLength > 0 && utf16Length(now.Value) >= now.MaxLength {
		next = fmt.Sprintf("It takes at most %d characters", now.MaxLength)
	} else if !e.added && e.before.Kind != fieldvalue.Picked {
		next = "If it reacts to keys, clear it and type with slowly: true"
	}
	return didNotHappen("the text did not stick: %s holds %s. %s", a.page.label(ctx, now.el), now.holds(), next)
}

// judgeBoxes judges an entry by what the field and the boxes after it hold
// together. It reports false if they say nothing about it.
func (a *action) judgeBoxes(ctx context.Context, e entry, now field) (verdict, bool) {
	boxes, err := now.el.doc.script.Boxed(now.el.id).Do(ctx)
	held, want := fieldvalue.Essence(strings.Join(boxes, "")), fieldvalue.Essence(e.text)
	if e.added && !e.overSelection {
		held = strings.TrimPrefix(held, fieldvalue.Essence(e.before.Value))
	}
	switch {
	case err != nil || len(boxes) < 2 || held == "" || want == "" || now.Value == "":
		return verdict{}, false
	case strings.HasPrefix(held, want) && len(fieldvalue.Essence(now.Value)) < len(want+fieldvalue.Essence(e.before.Value)):
		return happenedBut("The page spread the text over this field and the next."), true
	case !e.boxed:
		return verdict{}, false
	}
	now.Value = strings.Join(boxes, " ")
	return didNotHappen("the text did not stick: %s and the boxes after it hold %s. Clear them, and type into each", a.page.label(ctx, now.el), now.holds()), true
}

// inBlocks reports whether the first line is in the field, and the last where the caret is.
func (a *action) inBlocks(ctx context.Context, e entry, first field) bool {
	lines := strings.Split(e.text, "\n")
	last, err := first.el.doc.focusedField(ctx)
	return err == nil && fieldvalue.DropSpaces(first.Value) == fieldvalue.DropSpaces(lines[0]) && fieldvalue.DropSpaces(last.Value) == fieldvalue.DropSpaces(lines[len(lines)-1])
}

// passedOn reports whether a field has handed its text to its widget, which
// made tags of it, or keeps the field only to catch keys.
func (a *action) passedOn(ctx context.Context, text string, now field) bool {
	want := fieldvalue.Essence(text)
	if now.Kind != fieldvalue.Text || want == "" || !strings.Contains(want, fieldvalue.Essence(now.Value)) {
		return false
	}
	if now.Concealed && now.Value == "" {
		return true
	}
	tags, err := now.el.doc.script.BesideField(now.el.id).Do(ctx)
	if err != nil {
		return false
	}
	shown := fieldvalue.Essence(tags) + " " + fieldvalue.Essence(now.Value)
	missing := func(word string) bool { return !strings.Contains(shown, fieldvalue.Essence(word)) }
	words := strings.FieldsFunc(text, func(r rune) bool { return !fieldvalue.IsEssential(r) })
	return fieldvalue.Essence(now.Value) != want && strings.HasSuffix(want, fieldvalue.Essence(now.Value)) && !slices.ContainsFunc(words, missing)
}

// sameOptions allows for a page that renames or renumbers options on a change.
func sameOptions(a, b []injected.NativeOption) bool {
	return slices.EqualFunc(a, b, func(x, y injected.NativeOption) bool {
		return x.Value == y.Value && x.Value != "" || x.Label == y.Label
	})
}

// Recheck reads again the fields that a run of Set calls filled. Leaving a
// field, or setting a later one, can make the page undo it.
func (p *Page) Recheck(ctx context.Context, filled []Outcome) (Outcome, error) {
	if len(filled) < 2 || p.Blocked() != nil {
		return Outcome{}, nil //nolint:nilerr // the last field's reply says what blocks the page
	}
	return p.sent(0).run(ctx, func(ctx context.Context, a *action) error {
		seen := map[axtree.Key]bool{}
		for i, o := range slices.Backward(filled) {
			was := o.held
			if was == nil || seen[was.el.key()] {
				continue
			}
			seen[was.el.key()] = true
			if i == len(filled)-1 {
				continue
			}
			now, ok := a.readBack(ctx, was.el)
			if !ok || now.Value == was.Value && sameOptions(now.Selected, was.Selected) {
				continue
			}
			if err := a.conclude(a.judgeChange(ctx, i+1, *was, now)); err != nil {
				return err
			}
		}
		return nil
	})
}

// judgeChange judges what has become of the nth field of a form since it was set.
func (a *action) judgeChange(ctx context.Context, nth int, was, now field) verdict {
	textual := now.editable() || now.Kind == fieldvalue.Picked
	switch likeness := (entry{before: was, text: was.Value}).compare(now.Value); {
	case textual && likeness >= fieldvalue.Unconfirmed:
		return happenedBut("The page reformatted field %d: it holds %s.", nth, now.holds())
	case a.passedOn(ctx, was.Value, now):
		return unconfirmed("the page moved the text out of field %d, which holds %s.", nth, now.holds())
	}
	return didNotHappen("field %d was set, but the page changed it afterwards: %s holds %s. Check the page's rules for it, or set it last", nth, a.page.label(ctx, now.el), now.holds())
}
