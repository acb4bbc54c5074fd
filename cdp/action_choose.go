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
	"github.com/axwright/axwright/internal/remedy"
)

// Select chooses options of a select, listbox or combobox by label or value.
func (p *Page) Select(ctx context.Context, target string, values []string) (Outcome, error) {
	return p.SelectOptions(ctx, target, shown(values...))
}

// SelectOptions is Select for choices that say what they go by.
func (p *Page) SelectOptions(ctx context.Context, target string, choices []Choice) (Outcome, error) {
	return p.onField(ctx, target, nil, func(ctx context.Context, a *action, f field) error { return a.choose(ctx, f, choices) })
}

func (a *action) choose(ctx context.Context, f field, choices []Choice) error {
	var values []string
	for _, c := range choices {
		if c.Index != nil && f.Kind != fieldvalue.Select {
			return fmt.Errorf("%s is not a select, so its options have no index. Give a label", a.page.label(ctx, f.el))
		}
		values = append(values, c.text())
	}
	switch {
	case f.Kind == fieldvalue.Select:
		a.Method = "selectOption"
		return a.chooseNative(ctx, f, choices)
	case f.List && len(values) == 1:
		a.Method = "fill"
		return a.enter(ctx, f, values[0], TypeOptions{})
	case len(values) == 0:
		return fmt.Errorf("give at least one option for %s", a.page.label(ctx, f.el))
	}
	if !f.Popup && f.Kind != fieldvalue.Listbox {
		return fmt.Errorf("%s has no options. Use the ref of a combobox or listbox, or click the element to open it", a.page.label(ctx, f.el))
	}
	a.Method = "option"
	for i, value := range values {
		if err := a.chooseARIA(ctx, f, value, i == len(values)-1); err != nil {
			return err
		}
	}
	return a.leaveList(ctx, f)
}

// leaveList takes the focus from a list that the action opened and that has stayed
// open, since some save only as they close. Escape could undo the choice, and Tab
// make another.
func (a *action) leaveList(ctx context.Context, f field) error {
	if f.Expanded || a.unread {
		return nil
	}
	return a.deliver(true, func() error {
		if now, ok := a.readBack(ctx, f.el); !ok || !now.Expanded {
			return nil
		}
		f.el.doc.script.Blur().Send()
		return a.settle(ctx)
	})
}

func (a *action) noOption(ctx context.Context, f field, value string, options []injected.NativeOption) error {
	text := fmt.Sprintf("%s has no option %s", a.page.label(ctx, f.el), axtree.Quote(axtree.Clip(value, 80)))
	if len(options) == 0 {
		return remedy.Snapshot.Errorf("%s: it shows none", text)
	}
	var quoted []string
	for _, o := range options[:min(len(options), 30)] {
		quoted = append(quoted, axtree.Quote(axtree.Clip(o.Label, 60)))
	}
	if len(options) > len(quoted) {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(options)-len(quoted)))
	}
	return errors.New(text + ". Choose from " + strings.Join(quoted, ", "))
}

// options returns the options that a widget shows now. With anyRole, they are
// followed by the links and other items of its list.
func (a *action) options(ctx context.Context, f field, anyRole bool) ([]*axtree.Node, error) {
	p := a.page
	top, err := p.sync(ctx, forQuery)
	if err != nil {
		return nil, err
	}
	lists := []localID{f.Node}
	if f.Kind != fieldvalue.Listbox {
		if err := f.el.doc.script.Popups(f.el.id).Into(ctx, &lists); err != nil {
			return nil, err
		}
	}
	t := &f.el.doc.tree
	if len(t.unread) > 0 {
		if _, err := t.readViewport(ctx, 0, lists...); err != nil {
			return nil, err
		}
	}
	view, err := p.snapshot.build(ctx, top)
	if err != nil {
		return nil, err
	}
	roots := []*axtree.Node{view}
	for _, id := range lists {
		roots = append(roots[:len(roots)-1], view.Within(f.el.doc.key(id), 0), view)
	}
	// A widget that does not say where its list is may have it anywhere.
	for _, root := range roots {
		var found, others []*axtree.Node
		for n := range root.All() {
			switch {
			case n.Ref == 0 || n.Key.Doc != f.el.doc.id || root == view && a.listed[n.Key]:
			case slices.Contains(optionRoles, n.Role):
				found = append(found, n)
			case anyRole && n != root && (root != view || a.listed != nil) && mayBeOption(n):
				others = append(others, n)
			}
		}
		found = append(found, others...)
		if len(found) > 0 || f.Kind == fieldvalue.Listbox {
			return found, nil
		}
	}
	return nil, nil
}

var (
	optionRoles = []string{"option", "menuitem", "menuitemradio", "menuitemcheckbox", "treeitem"}
	itemRoles   = []string{"link", "button", "checkbox", "radio"}
	plainRoles  = []string{"listitem", "generic", "paragraph", "gridcell", "cell"}
)

// mayBeOption reports whether a node in a widget's list can stand for a choice.
func mayBeOption(n *axtree.Node) bool {
	holdsLines := slices.ContainsFunc(n.Children, func(c *axtree.Node) bool { return c.Ref != 0 && c.Words() != "" })
	return n.Words() != "" && (slices.Contains(itemRoles, n.Role) || slices.Contains(plainRoles, n.Role) && !holdsLines)
}

func describeOptions(options []*axtree.Node) []injected.NativeOption {
	list := make([]injected.NativeOption, len(options))
	for i, n := range options {
		list[i] = injected.NativeOption{Label: n.Words(), Value: n.Words()}
	}
	return list
}

func optionNamed(options []*axtree.Node, value string) *axtree.Node {
	if i := findOption(describeOptions(options), value); i >= 0 {
		return options[i]
	}
	return nil
}

// ignoreListed sets aside what the page shows before a widget opens.
func (a *action) ignoreListed() {
	a.listed = map[axtree.Key]bool{}
	for n := range a.page.snapshot.view.All() {
		a.listed[n.Key] = true
	}
}

// chooseARIA opens a custom widget, narrows its list if it takes text, and
// clicks the option.
func (a *action) chooseARIA(ctx context.Context, f field, value string, last bool) error {
	f, err := f.el.field(ctx)
	if err != nil {
		return err
	}
	if f.Kind != fieldvalue.Listbox && !f.Expanded {
		if a.listed == nil {
			a.ignoreListed()
		}
		if _, err := a.click(ctx, f.find, Click{}, false, nil); err != nil {
			return err
		}
		if err := a.settle(ctx); err != nil {
			return err
		}
	}
	options, err := a.options(ctx, f, true)
	if err != nil {
		return err
	}
	if optionNamed(options, value) == nil {
		if options, err = a.searchOptions(ctx, f, value, options); err != nil {
			return err
		}
	}
	option := optionNamed(options, value)
	if option == nil {
		return a.noOption(ctx, f, value, describeOptions(options))
	}
	return a.clickOption(ctx, f, option, last)
}

// searchOptions types value into the widget, or into a search box that came with
// its list. It returns the options that come, or else the ones that were shown.
func (a *action) searchOptions(ctx context.Context, f field, value string, shown []*axtree.Node) ([]*axtree.Node, error) {
	box := f
	if f.Kind != fieldvalue.Text {
		var err error
		box, err = f.el.doc.focusedField(ctx)
		if err != nil || box.Kind != fieldvalue.Text || a.listed == nil || a.listed[box.el.key()] {
			return shown, err
		}
	}
	if box.ReadOnly {
		return shown, nil
	}
	if err := a.replaceText(ctx, box, value); err != nil {
		return nil, err
	}
	found, err := a.options(ctx, f, true)
	if err != nil || optionNamed(found, value) != nil {
		return found, err
	}
	if len(found) > len(shown) {
		shown = found
	}
	// A search that failed must not stay in the field as its value.
	now, ok := a.readBack(ctx, box.el)
	if !ok {
		return shown, nil
	}
	return shown, a.replaceText(ctx, now, box.Value)
}

// replaceText is an edit that is a step of a longer action.
func (a *action) replaceText(ctx context.Context, f field, text string) error {
	if err := a.edit(ctx, &entry{before: f, text: text}, false); err != nil {
		return err
	}
	return a.settle(ctx)
}

// suggest fills an editable combobox, and takes the suggestion that matches.
func (a *action) suggest(ctx context.Context, f field, value string) error {
	if !f.Expanded {
		a.ignoreListed()
	}
	if err := a.replaceText(ctx, f, value); err != nil {
		return err
	}
	// A link among suggestions leads elsewhere, which filling a field must not.
	options, err := a.options(ctx, f, false)
	if err != nil {
		return err
	}
	option := optionNamed(options, value)
	if option != nil {
		a.Method = "suggestion"
		if err := a.clickOption(ctx, f, option, true); err != nil {
			return err
		}
		return a.leaveList(ctx, f)
	}
	err = a.deliver(true, func() error { return a.checkText(ctx, entry{before: f, text: value}) })
	if err != nil || len(a.Notes) > 0 || !a.held.Expanded {
		return err
	}
	return a.conclude(unconfirmed("the text was typed, but no option has that name. The field may drop it when the focus leaves."))
}

func (a *action) clickOption(ctx context.Context, f field, option *axtree.Node, last bool) error {
	label := option.Words()
	el, err := a.page.byRef(ctx, option.Ref)
	var state injected.OptionState
	if err == nil {
		err = el.doc.script.OptionState(el.id).Into(ctx, &state)
	}
	switch {
	case err != nil: // the list is being drawn again, and find will follow
	case state.Chosen == "true" && (state.Toggles || f.Kind == fieldvalue.Listbox):
		return nil
	case state.Disabled:
		return disabledOption(label)
	}
	find := func(ctx context.Context) (*element, error) {
		options, err := a.options(ctx, f, true)
		if err != nil {
			return nil, err
		}
		option := optionNamed(options, label)
		if option == nil {
			return nil, errDetached
		}
		return a.page.byRef(ctx, option.Ref)
	}
	before, err := f.el.doc.script.ChoiceText(f.el.id).Do(ctx)
	if err != nil {
		return err
	}
	a.unread = true
	if _, err := a.click(ctx, find, Click{}, last, nil); err != nil {
		return err
	}
	return a.confirm(ctx, f.el, func(now field) verdict {
		var after []string
		if f.Kind != fieldvalue.Listbox && now.el.doc.script.ChoiceText(now.el.id).Into(ctx, &after) == nil && showsChoice(before, after, label) {
			return happened
		}
		var state injected.OptionState
		if el, err := find(ctx); err == nil {
			_ = el.doc.script.OptionState(el.id).Into(ctx, &state) // one that has gone is not shown
		}
		quoted := axtree.Quote(axtree.Clip(label, 80))
		switch {
		case state.Chosen == "true":
			return happened
		case state.Chosen == "false" && f.Kind == fieldvalue.Listbox:
			return didNotHappen("the option %s was clicked but is not selected: the page refused it", quoted)
		case state.Shown:
			return unconfirmed("%s was clicked, but the list does not say that it is chosen. Choosing it again may undo it.", quoted)
		}
		return unconfirmed("%s was clicked and the list closed, but the field does not show that text.", quoted)
	})
}

// showsChoice reports whether a widget's text has the label, or has come to
// include it. "Dark red" that was there before does not show "Red".
func showsChoice(before, after []string, label string) bool {
	return slices.ContainsFunc(after, func(piece string) bool { return strings.EqualFold(piece, label) }) ||
		!slices.Equal(before, after) && strings.Contains(fieldvalue.Essence(strings.Join(after, "")), fieldvalue.Essence(label))
}
