package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
)

// Select chooses options of a select, listbox or combobox by label or value.
func (p *Page) Select(ctx context.Context, target string, values []string) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		f, err := a.readyField(ctx, target)
		if err != nil {
			return err
		}
		return a.choose(ctx, f, values)
	})
}

func (a *action) choose(ctx context.Context, f field, values []string) error {
	switch {
	case f.Kind == kindSelect:
		a.Method = "selectOption"
		return a.chooseNative(ctx, f, values)
	case f.List && len(values) == 1:
		a.Method = "fill"
		return a.enter(ctx, f, values[0], false, true)
	case len(values) == 0:
		return fmt.Errorf("give at least one option for %s", a.page.label(ctx, f.el))
	}
	if !f.Popup && f.Kind != kindListbox {
		return fmt.Errorf("%s has no options. Use the ref of a combobox or listbox, or click the element to open it", a.page.label(ctx, f.el))
	}
	a.Method = "option"
	for i, value := range values {
		if err := a.chooseARIA(ctx, f, value, i == len(values)-1); err != nil {
			return err
		}
	}
	return nil
}

type nativeOption struct {
	Label    string `json:"label"`
	Value    string `json:"value"`
	Disabled bool   `json:"disabled"`
}

func (a *action) chooseNative(ctx context.Context, f field, values []string) error {
	var indexes []int
	var chosen []nativeOption
	// Options often arrive after the select does.
	err := a.page.retry(ctx, func() error {
		var list struct {
			Multiple bool           `json:"multiple"`
			Options  []nativeOption `json:"options"`
		}
		if err := f.el.call(ctx, &list, "options"); err != nil {
			return err
		}
		if len(values) > 1 && !list.Multiple {
			return fmt.Errorf("%s takes one option, not %d", a.page.label(ctx, f.el), len(values))
		}
		indexes = nil
		for _, value := range values {
			i := findOption(list.Options, value)
			if i < 0 {
				labels := make([]string, len(list.Options))
				for j, o := range list.Options {
					labels[j] = o.Label
				}
				return &notYet{func(ctx context.Context) error { return a.noOption(ctx, f, value, labels) }}
			}
			if list.Options[i].Disabled {
				return fmt.Errorf("the option %s is disabled. Choose another", axtree.Quote(axtree.Clip(value, 80)))
			}
			indexes = append(indexes, i)
		}
		for i, o := range list.Options {
			if slices.Contains(indexes, i) {
				chosen = append(chosen, o)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	a.delivered, a.unread = true, true
	if err := f.el.call(ctx, nil, "choose", indexes); err != nil && !left(err) {
		return err
	}
	if err := a.settle(ctx); err != nil {
		return err
	}
	if now, ok := a.readBack(ctx, f.el); ok && !sameOptions(now.Selected, chosen) {
		return fmt.Errorf("the choice did not stick: %s holds %s. Check the page's rules for it", a.page.label(ctx, now.el), now.holds())
	}
	return nil
}

// findOption prefers the label, which is what a snapshot shows.
func findOption(options []nativeOption, value string) int {
	tidy := strings.Join(strings.Fields(value), " ")
	for _, match := range []func(nativeOption) bool{
		func(o nativeOption) bool { return o.Label == tidy },
		func(o nativeOption) bool { return o.Value == value },
		func(o nativeOption) bool { return strings.EqualFold(o.Label, tidy) },
	} {
		if i := slices.IndexFunc(options, match); i >= 0 {
			return i
		}
	}
	return -1
}

func (a *action) noOption(ctx context.Context, f field, value string, labels []string) error {
	text := fmt.Sprintf("%s has no option %s", a.page.label(ctx, f.el), axtree.Quote(axtree.Clip(value, 80)))
	if len(labels) == 0 {
		return errors.New(text + ": it shows none. Take a browser_snapshot")
	}
	var quoted []string
	for _, label := range labels[:min(len(labels), 30)] {
		quoted = append(quoted, axtree.Quote(axtree.Clip(label, 60)))
	}
	if len(labels) > len(quoted) {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(labels)-len(quoted)))
	}
	return errors.New(text + ". Choose from " + strings.Join(quoted, ", "))
}

// options returns the options that a widget shows now.
func (a *action) options(ctx context.Context, f field) ([]*axtree.Node, error) {
	p := a.page
	top, err := p.sync(ctx, false)
	if err != nil {
		return nil, err
	}
	lists := []localID{f.Node}
	if f.Kind != kindListbox {
		if err := f.el.call(ctx, &lists, "popups"); err != nil {
			return nil, err
		}
	}
	t := &f.el.doc.tree
	if len(t.unread) > 0 {
		if _, err := t.readViewport(ctx, 0, lists...); err != nil {
			return nil, err
		}
	}
	view, err := p.build(ctx, top)
	if err != nil {
		return nil, err
	}
	roots := []*axtree.Node{view}
	for _, id := range lists {
		roots = append(roots[:len(roots)-1], view.Within(f.el.doc.key(id), 0), view)
	}
	// A widget that does not say where its list is may have it anywhere.
	for _, root := range roots {
		var found []*axtree.Node
		for n := range root.All() {
			if n.Ref != 0 && n.Key.Doc == f.el.doc.id && slices.Contains(optionRoles, n.Role) && (root != view || !a.listed[n.Key]) {
				found = append(found, n)
			}
		}
		if len(found) > 0 || f.Kind == kindListbox {
			return found, nil
		}
	}
	return nil, nil
}

var optionRoles = []string{"option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"}

func optionNamed(options []*axtree.Node, value string) *axtree.Node {
	list := make([]nativeOption, len(options))
	for i, n := range options {
		list[i] = nativeOption{Label: n.Words(), Value: n.Words()}
	}
	if i := findOption(list, value); i >= 0 {
		return options[i]
	}
	return nil
}

// ignoreListed sets aside the options of other widgets, before this one opens.
func (a *action) ignoreListed() {
	a.listed = map[axtree.Key]bool{}
	for n := range a.page.view.All() {
		if slices.Contains(optionRoles, n.Role) {
			a.listed[n.Key] = true
		}
	}
}

// chooseARIA opens a custom widget, narrows its list if it takes text, and
// clicks the option.
func (a *action) chooseARIA(ctx context.Context, f field, value string, last bool) error {
	f, err := f.el.field(ctx)
	if err != nil {
		return err
	}
	if f.Kind != kindListbox && !f.Expanded {
		if a.listed == nil {
			a.ignoreListed()
		}
		if err := a.click(ctx, f.find, Click{}, false, nil); err != nil {
			return err
		}
		if err := a.settle(ctx); err != nil {
			return err
		}
	}
	options, err := a.options(ctx, f)
	if err != nil {
		return err
	}
	option := optionNamed(options, value)
	if option == nil && f.Kind == kindText && !f.ReadOnly {
		if option, err = a.narrow(ctx, f, value); err != nil {
			return err
		}
	}
	if option == nil {
		labels := make([]string, len(options))
		for i, n := range options {
			labels[i] = n.Words()
		}
		return a.noOption(ctx, f, value, labels)
	}
	return a.clickOption(ctx, f, option, last)
}

// narrow types into a combobox and returns the option of that name, if one comes.
func (a *action) narrow(ctx context.Context, f field, value string) (*axtree.Node, error) {
	if err := a.edit(ctx, &entry{before: f, text: value}, false); err != nil {
		return nil, err
	}
	if err := a.settle(ctx); err != nil {
		return nil, err
	}
	options, err := a.options(ctx, f)
	return optionNamed(options, value), err
}

// suggest fills an editable combobox, and takes the suggestion that matches.
func (a *action) suggest(ctx context.Context, f field, value string) error {
	if !f.Expanded {
		a.ignoreListed()
	}
	option, err := a.narrow(ctx, f, value)
	if err != nil {
		return err
	}
	if option == nil {
		return a.checkText(ctx, entry{before: f, text: value})
	}
	a.Method = "suggestion"
	return a.clickOption(ctx, f, option, true)
}

func (a *action) clickOption(ctx context.Context, f field, option *axtree.Node, last bool) error {
	label, key := option.Words(), option.Key
	find := func(ctx context.Context) (*element, error) {
		options, err := a.options(ctx, f)
		if err != nil {
			return nil, err
		}
		if option = optionNamed(options, label); option == nil {
			return nil, errDetached
		}
		key = option.Key
		return a.page.byRef(ctx, option.Ref)
	}
	// In a list that allows several, a click would undo the choice. A combobox
	// also calls the option under its cursor selected.
	if f.Kind == kindListbox && option.State&(axtree.Selected|axtree.Checked) != 0 {
		return nil
	}
	var before, after []string
	if err := f.el.call(ctx, &before, "choiceText"); err != nil {
		return err
	}
	a.unread = true
	if err := a.click(ctx, find, Click{}, last, nil); err != nil {
		return err
	}
	a.Notes = nil // options often go with the press
	if err := a.settle(ctx); err != nil {
		return err
	}
	now, ok := a.readBack(ctx, f.el)
	if !ok {
		return nil
	}
	if err := now.el.call(ctx, &after, "choiceText"); err != nil || f.Kind != kindListbox && showsChoice(before, after, label) {
		return err
	}
	if _, err := a.options(ctx, now); err != nil {
		return err
	}
	n := a.page.view.Find(key)
	switch {
	case n != nil && n.State&(axtree.Selected|axtree.Checked) != 0:
	case n != nil:
		return fmt.Errorf("the option %s was clicked but is not selected: the page refused it", axtree.Quote(axtree.Clip(label, 80)))
	default:
		a.note("The option %s was clicked and the list closed, but the field does not show that text. Check the snapshot.", axtree.Quote(axtree.Clip(label, 80)))
	}
	return nil
}

// showsChoice reports whether a widget's text has the label, or has come to
// include it. "Dark red" that was there before does not show "Red".
func showsChoice(before, after []string, label string) bool {
	return slices.ContainsFunc(after, func(piece string) bool { return strings.EqualFold(piece, label) }) ||
		!slices.Equal(before, after) && strings.Contains(essence(strings.Join(after, "")), essence(label))
}
