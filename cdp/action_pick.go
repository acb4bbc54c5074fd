package cdp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
)

// These fields have a popup of the browser's own, which no input can reach.

var pickedFormats = map[string]string{
	"date": "2025-03-31", "time": "13:45", "datetime-local": "2025-03-31T13:45", "month": "2025-03", "week": "2025-W14", "color": "#ff8800",
}

// pick sets an input that has a picker, and returns the value in its own spelling.
func (a *action) pick(ctx context.Context, f field, text string, last bool) (string, error) {
	trial, err := f.el.doc.script.TryValue(f.el.id, strings.TrimSpace(text)).Do(ctx)
	if err != nil {
		return "", err
	}
	switch {
	case !trial.Taken:
		want := "a value like " + pickedFormats[f.Type]
		if f.Type == "range" {
			want = axtree.Inline(fmt.Sprintf("a number from %s to %s in steps of %s", f.Min, f.Max, trial.Step))
		}
		return "", fmt.Errorf("%s does not take %s. Give %s", a.page.label(ctx, f.el), axtree.Quote(axtree.Clip(text, 80)), want)
	case f.Type == "range":
		return trial.Value, a.slide(ctx, f, number(trial.Value), last)
	}
	return trial.Value, a.stepTo(ctx, f, trial.Value, last)
}

// stepTo brings a native field to a value, or a select to a list of indexes. The
// script puts the field next to it and arrow keys take the last step, so that the
// page hears of one change, and hears it from the browser.
func (a *action) stepTo(ctx context.Context, f field, value any, last bool) error {
	p := a.page
	arrows, err := f.el.doc.script.Stage(f.el.id, value, p.b.mac).Do(ctx)
	if err != nil {
		return err
	}
	return a.send(ctx, p.input.keystroke(func(in *sequence) {
		for _, name := range arrows {
			p.input.stroke(in, name)
		}
	}), last)
}

func (a *action) chooseNative(ctx context.Context, f field, choices []Choice) error {
	indexes, chosen, err := a.awaitOptions(ctx, f, choices)
	if err != nil {
		return err
	}
	a.unread = true
	row, err := f.el.doc.script.OptionRow(f.el.id, indexes).Do(ctx)
	if err != nil {
		return err
	}
	if row == 0 || optionsOf(ctx).Force {
		err = a.stepTo(ctx, f, indexes, true)
	} else {
		err = a.clickRow(ctx, f, &element{doc: f.el.doc, id: row}, indexes)
	}
	if err != nil {
		return err
	}
	return a.confirm(ctx, f.el, func(now field) verdict {
		switch {
		case sameOptions(now.Selected, chosen):
			return happened
		case len(chosen) > 0 && !a.stillOffers(ctx, now, chosen[0]):
			return unconfirmed("the page took the option out of the list once it was chosen.")
		case a.ranAsCommand(ctx, now):
			return unconfirmed("the page answered the choice and set the list back to %s.", now.holds())
		}
		return didNotHappen("the choice did not stick: %s holds %s. Check the page's rules for it", a.page.label(ctx, now.el), now.holds())
	})
}

// clickRow chooses in a select that is drawn as a list, by a click on the last
// of the options. The others are selected just before.
func (a *action) clickRow(ctx context.Context, f field, row *element, indexes []int) error {
	ctx = WithActionOptions(ctx, ActionOptions{Mouse: true})
	how := Click{Modifiers: []string{}}
	if len(indexes) > 1 {
		how.Modifiers = []string{"ControlOrMeta"}
	}
	find := func(context.Context) (*element, error) { return row, nil }
	_, err := a.click(ctx, find, how, true, func(*element) {
		f.el.doc.script.SelectOnly(f.el.id, indexes[:len(indexes)-1]).Send()
	})
	return err
}

// ranAsCommand reports whether a select is a menu, which acts and returns to its prompt.
func (a *action) ranAsCommand(ctx context.Context, now field) bool {
	if slices.ContainsFunc(now.Selected, func(o injected.NativeOption) bool { return o.Value != "" && !o.Disabled }) {
		return false
	}
	var answered bool
	return a.wrote() || now.el.doc.script.Answered().Into(ctx, &answered) == nil && answered
}

func (a *action) stillOffers(ctx context.Context, f field, option injected.NativeOption) bool {
	var list injected.OptionList
	return f.el.doc.script.Options(f.el.id).Into(ctx, &list) == nil && slices.Contains(list.Options, option)
}

// awaitOptions finds the options that are chosen. They often arrive, or are enabled, after the select.
func (a *action) awaitOptions(ctx context.Context, f field, choices []Choice) (indexes []int, chosen []injected.NativeOption, err error) {
	var list injected.OptionList
	err = a.page.retry(ctx, func() error {
		if err := f.el.doc.script.Options(f.el.id).Into(ctx, &list); err != nil {
			return err
		}
		if len(choices) > 1 && !list.Multiple {
			return fmt.Errorf("%s takes one option, not %d", a.page.label(ctx, f.el), len(choices))
		}
		indexes = []int{}
		for _, choice := range choices {
			i, value := choice.in(list.Options), choice.text()
			if i < 0 {
				return &retryableError{func(ctx context.Context) error { return a.noOption(ctx, f, value, list.Options) }}
			}
			if list.Options[i].Disabled {
				return &retryableError{func(context.Context) error { return disabledOption(value) }}
			}
			indexes = append(indexes, i)
		}
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	a.Options, a.Choices = namesFor(list.Options, indexes, choices)
	slices.Sort(indexes)
	indexes = slices.Compact(indexes)
	for _, i := range indexes {
		chosen = append(chosen, list.Options[i])
	}
	return indexes, chosen, nil
}

func disabledOption(label string) error {
	return fmt.Errorf("the option %s is disabled. Choose another", axtree.Quote(axtree.Clip(label, 80)))
}
