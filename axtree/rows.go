package axtree

import (
	"cmp"
	"strings"
	"unicode"
)

// A button called "Delete" means something else in each row. This file tells
// rows apart by their first words.

// Row returns the row or list item that n is in, and its first words.
func (n *Node) Row() (row *Node, lead string) {
	if row = n.row(); row != nil {
		lead = row.lead()
	}
	return row, lead
}

func (n *Node) row() *Node {
	for a := n.Parent; a != nil; a = a.Parent {
		if a.rowLike() {
			return a
		}
	}
	return nil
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

// caption returns the words that tell n from others where its line does not.
func (n *Node) caption() string {
	switch {
	case n.Name == "" || n.hideName:
		return n.lead()
	case n.rowLike() && n.detail != "": // other rows have its name
		for c := range n.All() {
			if words := c.firstWords(true); len(c.Children) == 0 && c != n && words != "" {
				return words
			}
		}
	}
	return ""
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

// maxClues is how many texts of a row, besides its first, may serve to tell it from others.
const maxClues = 3

// clues returns the first texts of a dialog, or those after a row's first, each
// with a line end. Digits are left out, since they tick.
func (n *Node) clues(most int) (clues string) {
	first := n.rowLike()
	var walk func(c *Node)
	walk = func(c *Node) {
		if most == 0 || c != n && (c.field || c.Role == "button") {
			return
		}
		words := c.Text
		if c.Name != "" && !c.hideName {
			words = c.Name
		}
		if words != "" && !first && strings.ContainsFunc(words, unicode.IsLetter) {
			clues, most = clues+strings.Join(strings.FieldsFunc(words, unicode.IsDigit), "#")+"\n", most-1
		}
		first = first && words == ""
		for _, child := range c.Children {
			walk(child)
		}
	}
	walk(n)
	return clues
}

// holdsClues reports whether the row or dialog around n still starts with the clues.
func (n *Node) holdsClues(clues string) bool {
	for ; n != nil; n = n.Parent {
		if n.rowLike() || dialogRoles[n.Role] {
			return strings.HasPrefix(n.clues(maxClues), clues)
		}
	}
	return true
}

// tellApart gives clues to the rows that their first words do not identify: a
// position, a date, or a status that others have too.
func tellApart(siblings []*Node) {
	var rows []*Node
	for _, n := range siblings {
		if n.rowLike() {
			rows = append(rows, n)
		}
	}
	for most := 1; most <= maxClues && len(rows) > 0; most++ {
		names, count := make([]string, len(rows)), make(map[string]int, len(rows))
		for i, row := range rows {
			names[i] = row.signature()
			if !strings.ContainsFunc(row.lead(), unicode.IsLetter) {
				names[i] = ""
			}
			names[i] += row.detail
			count[names[i]]++
		}
		vague := rows[:0]
		for i, row := range rows {
			if names[i] == "" || count[names[i]] > 1 {
				row.detail, vague = row.clues(most), append(vague, row)
			}
		}
		rows = vague
	}
	for _, row := range rows {
		row.entry = row.firstValue()
	}
}

// firstValue returns the text of the first field in n that has any.
func (n *Node) firstValue() string {
	for c := range n.All() {
		if c.holdsText() && c.Text != "" {
			return c.Text
		}
	}
	return ""
}

func (n *Node) holdsText() bool { return valueRoles[n.Role] && !rangeRoles[n.Role] }

// ownRow is the row that n is, or is in.
func (n *Node) ownRow() *Node {
	if n.rowLike() {
		return n
	}
	return n.row()
}

// link sets parents, and tells each node which row or dialog it is in.
func link(n *Node, context string) {
	if context != "" {
		n.context, n.weakContext = context, false
	}
	switch {
	case n.rowLike():
		context = n.signature()
	case dialogRoles[n.Role]:
		n.detail = n.clues(2) // its title and its question
	case n.Parent != nil:
		n.detail = n.Parent.detail
	}
	tellApart(n.Children)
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
		if n.Name == "" && n.State&(PlainEditable|RichEditable) == 0 {
			name[1] = cmp.Or(n.Text, n.lead())
		}
		if other := first[name]; other != nil {
			n.ambiguous, other.ambiguous = true, true
		} else {
			first[name] = n
		}
	}
}
