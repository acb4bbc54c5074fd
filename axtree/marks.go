package axtree

import (
	"slices"
	"strings"
)

// marks say how a line's own text is drawn.
type marks struct{ unseen, struck bool }

// brackets returns n's attributes with the marks of its text.
func (n *Node) brackets() string {
	attrs := n.attrs
	if n.marks.struck {
		if before, after, ok := strings.Cut(attrs, ` [looks="`); ok {
			attrs = before + ` [looks="struck, ` + after
		} else {
			attrs += ` [looks="struck"]`
		}
	}
	if n.marks.unseen {
		attrs += " [unseen]"
	}
	return attrs
}

// hasLooks reports whether n's line tells of its appearance.
func (n *Node) hasLooks() bool {
	return n.marks != marks{} || strings.Contains(n.attrs, " [looks=")
}

// liftMarks moves to n the marks that all the words in it share, so that they
// outlast the lines which only repeat its name.
func liftMarks(n *Node) {
	worded := func(c *Node) bool { return hasWords(c.Words()) }
	first := slices.IndexFunc(n.Children, func(c *Node) bool { return c.marks != marks{} })
	if first < 0 || n.Name == "" || !namedByContent[n.Role] {
		return
	}
	shared := n.Children[first].marks
	if slices.ContainsFunc(n.Children, func(c *Node) bool { return worded(c) && (c.marks != shared || !c.plainText()) }) {
		return
	}
	n.marks = shared
	for _, c := range n.Children {
		if c.plainText() {
			c.marks = marks{}
		}
	}
}

// UnseenWords returns the texts in and below n that a person cannot read.
func (n *Node) UnseenWords() []string {
	var texts []string
	for c := range n.All() {
		if c.marks.unseen {
			texts = append(texts, c.Words())
		}
	}
	return texts
}
