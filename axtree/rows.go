package axtree

import "cmp"

// A button called "Delete" means something else in each row. This file tells
// rows apart by their first words.

// Row returns the row or list item that n is in, and its first words.
func (n *Node) Row() (row *Node, lead string) {
	for a := n.Parent; a != nil; a = a.Parent {
		if a.rowLike() {
			return a, a.lead()
		}
	}
	return nil, ""
}

func (n *Node) rowLike() bool { return rowRoles[n.Role] || n.item }

// lead returns the first words in or below n. A row is known by its data, so
// there a checkbox or a button counts only if nothing else has words.
func (n *Node) lead() string {
	if n.rowLike() {
		if words := n.firstWords(true); words != "" {
			return words
		}
	}
	return n.firstWords(false)
}

// firstWords leaves out values: they change as the caller types.
func (n *Node) firstWords(skipControls bool) string {
	switch {
	case skipControls && (n.field || n.Role == "button"):
		return ""
	case n.Name != "" && !n.hideName:
		return n.Name
	case n.Text != "" && !valueRoles[n.Role]:
		return n.Text
	}
	for _, c := range n.Children {
		if words := c.firstWords(skipControls); words != "" {
			return words
		}
	}
	return ""
}

// signature is what must stay the same for a row to count as the same row. A
// checkbox before the data may be a mere "Select", or may be the item's name.
func (n *Node) signature() string {
	first, lead := n.firstWords(false), n.lead()
	if first == lead || !toggleRoles[cmp.Or(n.firstControl(), n).Role] {
		return lead
	}
	return first + " " + lead
}

func (n *Node) firstControl() *Node {
	for c := range n.All() {
		if controlRoles[c.Role] {
			return c
		}
	}
	return nil
}

// link sets parents, and tells each node which row it is in.
func link(n *Node, context string) {
	if context != "" {
		n.context, n.weakContext = context, false
	}
	if n.rowLike() {
		context = n.signature()
	}
	for _, c := range n.Children {
		c.Parent = n
		link(c, context)
	}
}

func markAmbiguous(root *Node) {
	first := map[[2]string]*Node{}
	for n := range root.All() {
		if !n.interactive {
			continue
		}
		name := [2]string{n.Role, n.Name}
		if other := first[name]; other != nil {
			n.ambiguous, other.ambiguous = true, true
		} else {
			first[name] = n
		}
	}
}
