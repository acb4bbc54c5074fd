package axtree

import (
	"strings"
	"unicode"
)

// The reply to an action is read for what to do next. A terse one leaves out
// the lines that do not bear on that: where a link leads within the site, and
// a cell, item or form around a lone control.

// terseFrom is how many such lines a reply may have. A few cost less than the
// note that explains their absence.
const terseFrom = 16

// plainLink reports whether n stays on the site and its words say where it leads.
func (n *Node) plainLink() bool {
	if !strings.HasPrefix(n.url, "/") && !strings.HasPrefix(n.url, "#") {
		return false
	}
	return strings.ContainsFunc(n.lead(), unicode.IsLetter) && (!n.ambiguous || n.context != "")
}

// mereHolder reports whether n says nothing but that it holds one control.
func (n *Node) mereHolder() bool {
	holder := n.Role == "listitem" || n.Role == "paragraph" || n.Role == "form" || cellRoles[n.Role] && n.Role != "row"
	return holder && len(n.Children) == 1 && n.Children[0].interactive && (n.Name == "" || n.hideName) &&
		n.attrs == "" && n.Text == "" && n.State&Focused == 0 && !n.unread
}

// wordy reports whether the lines are better written tersely.
func wordy(lines []*Node) bool {
	count := 0
	for _, n := range lines {
		if n.plainLink() || n.mereHolder() {
			count++
		}
	}
	return count >= terseFrom
}
