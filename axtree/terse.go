package axtree

import (
	"path"
	"slices"
	"strings"
	"unicode"
)

// The reply to an action is read for what to do next. A terse one leaves out
// what does not bear on that: where a link leads within the site, a wrapper
// around one line, the links of closed menus, and a row's name beside its content.

const (
	// terseFrom is how many such lines a reply may have. A few cost less than the
	// note that explains their absence.
	terseFrom = 16
	// terseName is how much stays of the name of a row or cell that has lines of its own.
	terseName = 32
)

// plainLink reports whether n stays on the site and its words say where it leads.
func (n *Node) plainLink() bool {
	if !strings.HasPrefix(n.url, "/") && !strings.HasPrefix(n.url, "#") {
		return false
	}
	words := n.lead()
	if words == "" && n.url[0] == '#' {
		words = n.hint
	}
	telling := strings.ContainsFunc(words, unicode.IsLetter) || strings.TrimPrefix(words, "#") == path.Base(n.url)
	return telling && (!n.ambiguous || n.context != "")
}

var holderRoles = set(`listitem paragraph form caption cell gridcell columnheader rowheader generic`)

// mereHolder reports whether n says nothing but that it holds one line.
func (n *Node) mereHolder() bool {
	alone := len(n.Children) == 1 || len(n.Children) > 1 && !slices.ContainsFunc(n.Children[1:], func(c *Node) bool { return !c.inClosedMenu() })
	if !holderRoles[n.Role] || !alone || n.Name != "" && !n.hideName || n.Text != "" || n.State&Focused != 0 || n.unread || n.hasLooks() {
		return false
	}
	child := n.Children[0]
	return (n.attrs == "" || n.attrs == clickable) && (child.interactive || child.mereHolder())
}

// held returns the line that stands for n in a terse reply.
func (n *Node) held() *Node {
	for n.mereHolder() {
		n = n.Children[0]
	}
	return n
}

// inClosedMenu reports whether n is a link of the site's navigation that waits, unseen, for its menu to open.
func (n *Node) inClosedMenu() bool {
	if !strings.Contains(n.attrs, invisible) || n.Role != "link" || n.standsOut() {
		return false
	}
	item := n.Parent
	if item == nil || item.Role != "listitem" || strings.Contains(item.Children[0].attrs, invisible) {
		return false
	}
	for a := item; a != nil; a = a.Parent {
		if a.Role == "navigation" {
			return true
		}
	}
	return false
}

// tersely returns n as a terse reply writes it, and any diff that only recalls it.
func (n *Node) tersely() *Node {
	if toggleRoles[n.Role] && n.context != "" && !n.weakContext && strings.Contains(n.attrs, " [hint=") {
		short := *n
		short.attrs, _, _ = strings.Cut(n.attrs, " [hint=") // its row tells more
		return &short
	}
	if !cellRoles[n.Role] && !rowRoles[n.Role] {
		return n
	}
	short := *n
	if slices.ContainsFunc(n.Children, func(c *Node) bool { return hasWords(c.Words()) }) {
		short.Name = Clip(n.Name, terseName)
	}
	if n.Role == "gridcell" {
		short.attrs = strings.Replace(n.attrs, clickable, "", 1) // as its role implies
	}
	return &short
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
