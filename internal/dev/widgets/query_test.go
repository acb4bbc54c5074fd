//go:build widgets

package widgets

import (
	"fmt"
	"slices"
	"strings"
)

// query picks snapshot lines by what a reader can see in them.
type query struct {
	about   string
	matches func(*node) bool
}

func role(name string) query {
	return query{name, func(n *node) bool { return n.role == name }}
}

// text matches a line whose name or text contains part, which a style may have
// put in capitals.
func text(part string) query {
	return query{fmt.Sprintf("%q", part), func(n *node) bool {
		return strings.Contains(n.name, part) || strings.Contains(n.text, part) || n.name == strings.ToUpper(part)
	}}
}

// attr matches a line that has an attribute starting with prefix.
func attr(prefix string) query {
	return query{"[" + prefix + "]", func(n *node) bool { return strings.Contains(n.attrs, " ["+prefix) }}
}

// named matches a role by a part of its name or text, or of a line under it.
func named(roleName, part string) query {
	q := role(roleName).and(text(part).or(holding(text(part))))
	q.about = fmt.Sprintf("%s %q", roleName, part)
	return q
}

// holding matches the ancestors of a match.
func holding(inner query) query {
	return query{"holding " + inner.about, func(n *node) bool {
		return slices.ContainsFunc(n.descendants(), inner.matches)
	}}
}

func (q query) and(other query) query {
	return query{q.about + " " + other.about, func(n *node) bool { return q.matches(n) && other.matches(n) }}
}

func (q query) or(other query) query {
	return query{"(" + q.about + " or " + other.about + ")", func(n *node) bool { return q.matches(n) || other.matches(n) }}
}

func (q query) without(other query) query {
	return q.and(query{"without " + other.about, func(n *node) bool { return !other.matches(n) }})
}

func (q query) within(outer query) query {
	return q.and(query{"within " + outer.about, func(n *node) bool {
		for n = n.parent; n != nil; n = n.parent {
			if outer.matches(n) {
				return true
			}
		}
		return false
	}})
}

// after keeps the matches that come later in the same reply than a match of earlier.
func (q query) after(earlier query) query {
	return q.and(query{"after " + earlier.about, func(n *node) bool {
		root := n
		for root.parent != nil {
			root = root.parent
		}
		lines := root.descendants()
		return slices.ContainsFunc(lines[:max(0, slices.Index(lines, n))], earlier.matches)
	}})
}
