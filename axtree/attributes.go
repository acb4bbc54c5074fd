package axtree

import (
	"strconv"
	"strings"
)

var stateAttributes = []struct {
	state State
	text  string
}{
	{Checked, "checked"}, {CheckedMixed, "checked=mixed"},
	{Pressed, "pressed"}, {PressedMixed, "pressed=mixed"},
	{Expanded, "expanded"}, {Selected, "selected"}, {Disabled, "disabled"},
	{ReadOnly, "readonly"}, {Required, "required"}, {Invalid, "invalid"},
	{Busy, "busy"}, {Modal, "modal"},
}

// Attributes that other rules look for.
const (
	clickable  = " [clickable]"
	scrollable = " [scrollable]"
	draggable  = " [draggable]"
	invisible  = " [invisible]"
	ariaHidden = " [aria-hidden]"
)

// attributes renders all of n's brackets but the focus, the box and the ref.
func attributes(n *Node, fact *Fact[BackendID], hidden bool) string {
	var b strings.Builder
	add := func(when bool, text ...string) {
		if when {
			b.WriteString(" [")
			for _, t := range text {
				b.WriteString(t)
			}
			b.WriteByte(']')
		}
	}
	state := n.State
	if cellRoles[n.Role] || n.Role == "grid" || n.Role == "treegrid" {
		state &^= ReadOnly // Chrome calls every cell of a plain grid read-only
	}
	state |= fact.state()
	for _, a := range stateAttributes {
		add(state&a.state != 0, a.text)
	}
	// Menus and selects are closed as a rule; on other controls it is news.
	add(state&Collapsed != 0 && n.Role != "combobox", "expanded=false")
	add(n.Level > 0, "level=", strconv.Itoa(int(n.Level)))
	add(fact.InputType != "", "type=", token(fact.InputType))
	add(fact.Current == "true", "current")
	add(fact.Current != "" && fact.Current != "true", "current=", token(fact.Current))
	add(fact.Sorted != "", "sorted=", token(fact.Sorted))
	add(fact.Rows > 0, "rows=", strconv.Itoa(fact.Rows))
	add(fact.Scrollable, "scrollable")
	add(fact.Clickable && n.interactive && !controlRoles[n.Role], "clickable")
	add(fact.Draggable, "draggable")
	add(fact.Hidden != nil && n.synthetic, "aria-hidden")
	add(hidden && (n.interactive || n.Role == roleFrame), "invisible")
	// A tick adds nothing to a state that says the same.
	if fact.Looks != "" && (state&(Checked|Pressed) == 0 || !strings.HasSuffix(fact.Looks, "icon")) {
		add(true, "looks=", Quote(Clip(clean(fact.Looks), 60)))
	}
	hint := fact.Hint
	if n.Role == "img" {
		hint = n.hint
	}
	if hint != "" && (n.interactive || n.Role == "img" || fact.Surface) && !cellRoles[n.Role] && !hasWords(n.lead()) {
		add(true, "hint=", Quote(Clip(clean(hint), 60)))
	}
	return b.String()
}

// token reduces an attribute value from the page to a plain word.
func token(s string) string {
	return Clip(strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r == '-' {
			return r
		}
		return -1
	}, s), 20)
}
