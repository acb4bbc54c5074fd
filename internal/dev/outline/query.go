package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Query picks snapshot lines by what a reader can see in them.
type Query struct {
	About   string // what it asks for, in words
	Words   string // text that a search of the page would find near a match, if any
	matches func(*Node) bool
}

// Role matches the lines of a role.
func Role(name string) Query {
	return Query{name, "", func(n *Node) bool { return n.role == name }}
}

// Text matches a line whose name or text contains part, which a style may have
// put in capitals.
func Text(part string) Query {
	return Query{fmt.Sprintf("%q", part), part, func(n *Node) bool {
		return strings.Contains(n.name, part) || strings.Contains(n.text, part) || n.name == strings.ToUpper(part)
	}}
}

// Exactly matches a line whose whole name or text is words.
func Exactly(words string) Query {
	return Query{fmt.Sprintf("=%q", words), words, func(n *Node) bool {
		return strings.TrimSpace(n.name) == words || strings.TrimSpace(n.text) == words
	}}
}

// Attr matches a line that has an attribute starting with prefix.
func Attr(prefix string) Query {
	return Query{"[" + prefix + "]", "", func(n *Node) bool { return strings.Contains(n.attrs, " ["+prefix) }}
}

// Named matches a role by a part of its name or text, or of a line under it.
func Named(roleName, part string) Query {
	q := Role(roleName).And(Text(part).Or(Holding(Text(part))))
	q.About = fmt.Sprintf("%s %q", roleName, part)
	return q
}

// Holding matches the ancestors of a match.
func Holding(inner Query) Query {
	return Query{"holding " + inner.About, inner.Words, func(n *Node) bool {
		return slices.ContainsFunc(n.descendants(), inner.matches)
	}}
}

// And keeps the matches that other has too.
func (q Query) And(other Query) Query {
	return Query{q.About + " " + other.About, cmp.Or(q.Words, other.Words), func(n *Node) bool { return q.matches(n) && other.matches(n) }}
}

// Or adds the matches of other.
func (q Query) Or(other Query) Query {
	return Query{"(" + q.About + " or " + other.About + ")", cmp.Or(q.Words, other.Words), func(n *Node) bool { return q.matches(n) || other.matches(n) }}
}

// Without drops the matches of other.
func (q Query) Without(other Query) Query {
	return q.And(Query{"without " + other.About, "", func(n *Node) bool { return !other.matches(n) }})
}

// Within keeps the matches that lie under a match of outer.
func (q Query) Within(outer Query) Query {
	return q.And(Query{"within " + outer.About, outer.Words, func(n *Node) bool {
		for n = n.parent; n != nil; n = n.parent {
			if outer.matches(n) {
				return true
			}
		}
		return false
	}})
}

// After keeps the matches that come later in the same reply than a match of earlier.
func (q Query) After(earlier Query) Query {
	return q.And(Query{"after " + earlier.About, earlier.Words, func(n *Node) bool {
		root := n
		for root.parent != nil {
			root = root.parent
		}
		lines := root.descendants()
		return slices.ContainsFunc(lines[:max(0, slices.Index(lines, n))], earlier.matches)
	}})
}

// Pinned matches the element with this ref, whatever its line says, and keeps q's description.
func (q Query) Pinned(ref string) Query {
	return Query{q.About, q.Words, func(n *Node) bool { return n.ref == ref }}
}
