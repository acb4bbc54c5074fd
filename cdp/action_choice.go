package cdp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp/internal/injected"
)

// Choice names an option. All that is set must fit.
type Choice struct {
	// Any is a value or a label, and names the first option that has it as either.
	Any   *string `json:"any"`
	Value *string `json:"value"`
	Label *string `json:"label"`
	Index *int    `json:"index"`

	shown *string // a label, or failing that a value
}

func shown(values ...string) (choices []Choice) {
	for _, value := range values {
		choices = append(choices, Choice{shown: &value})
	}
	return choices
}

// text is the choice for a list that has only labels.
func (c Choice) text() string {
	if text := cmp.Or(c.shown, c.Any, c.Label, c.Value); text != nil {
		return *text
	}
	return fmt.Sprint("at index ", *cmp.Or(c.Index, new(0)))
}

// in returns the index of the chosen option, or -1.
func (c Choice) in(options []injected.NativeOption) int {
	if c.shown != nil {
		return findOption(options, *c.shown)
	}
	for i, o := range options {
		if (c.Any == nil || *c.Any == o.Value || squash(*c.Any) == o.Text) && (c.Value == nil || *c.Value == o.Value) &&
			(c.Label == nil || squash(*c.Label) == o.Text || squash(*c.Label) == o.Label) && (c.Index == nil || *c.Index == i) {
			return i
		}
	}
	if c.Any != nil {
		return findOption(options, *c.Any)
	}
	return -1
}

func squash(s string) string { return strings.Join(strings.Fields(s), " ") }

// findOption prefers the label, which is what a snapshot shows.
func findOption(options []injected.NativeOption, value string) int {
	tidy := squash(value)
	for _, match := range []func(injected.NativeOption) bool{
		func(o injected.NativeOption) bool { return o.Label == tidy },
		func(o injected.NativeOption) bool { return o.Value == value },
		func(o injected.NativeOption) bool { return o.Text == tidy && tidy != "" },
		func(o injected.NativeOption) bool { return strings.EqualFold(o.Label, tidy) },
	} {
		if i := slices.IndexFunc(options, match); i >= 0 {
			return i
		}
	}
	return -1
}

// namesFor returns texts by which Playwright finds the options at indexes, if it can those that were
// given. Playwright takes a text for a value or a label, so where that is in doubt it returns choices.
func namesFor(options []injected.NativeOption, indexes []int, given []Choice) (texts []string, exact []Choice) {
	for n, i := range indexes {
		finds := func(text string) bool {
			byValue := slices.IndexFunc(options, func(o injected.NativeOption) bool { return o.Value == text })
			byLabel := slices.IndexFunc(options, func(o injected.NativeOption) bool { return o.Text == text })
			return min(byValue, byLabel) < 0 && max(byValue, byLabel) == i || byValue == i && byLabel == i
		}
		o := options[i]
		candidates := []string{given[n].text(), o.Value, o.Text}
		if at := slices.IndexFunc(candidates, finds); at >= 0 {
			texts = append(texts, candidates[at])
		}
		// Not by value, for which Python's API has no exact form.
		if slices.IndexFunc(options, func(other injected.NativeOption) bool { return other.Text == o.Text }) == i {
			exact = append(exact, Choice{Label: &o.Text})
		} else {
			exact = append(exact, Choice{Index: &i})
		}
	}
	if len(texts) == len(indexes) {
		return texts, nil
	}
	return nil, exact
}
