package axtree

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
)

// tidy makes n say nothing twice, and puts a lone text on n's own line.
func tidy(n *Node) {
	liftMarks(n)
	if len(n.Children) == 1 && (paragraphRoles[n.Role] || n.Role == roleGeneric && n.synthetic) && !n.unread {
		if p := n.Children[0]; p.Role == "paragraph" && p.Name == "" && p.attrs == "" && !p.unread && p.State&Focused == 0 {
			n.absorb(p)
			if n.Text == n.Name {
				n.Text = ""
			}
		}
	}
	// A click on the text of something clickable is a click on that.
	if len(n.Children) == 1 && n.interactive && !n.field {
		if c := n.Children[0]; c.Role == roleGeneric && c.Name == "" && c.Text != "" && c.attrs == clickable && c.State&Focused == 0 {
			c.attrs, c.interactive = "", false
		}
	}
	if n.Name != "" && len(n.Children) > 0 {
		dropRepeats(n)
	}
	n.Children = dropLabels(n.Children)
	// Kits nest a cell or a header within another.
	if len(n.Children) == 1 && cellRoles[n.Role] && !n.unread {
		if c := n.Children[0]; c.Role == n.Role && c.Name == n.Name && c.attrs == "" && !c.unread && c.State&Focused == 0 {
			n.hideName = c.hideName
			n.absorb(c)
		}
	}
	// A mark on a line with a name would seem to be that name's.
	if len(n.Children) == 1 && n.Children[0].plainText() && n.Text == "" && !n.unread && (n.Name == "" || !n.Children[0].hasLooks()) {
		n.absorb(n.Children[0])
	}
}

// repeatsChild reports whether n only wraps a control, and is clicked or dragged to the same end.
func (n *Node) repeatsChild() bool {
	if len(n.Children) != 1 || n.unread || n.Text != "" || n.Role != roleGeneric && n.Role != "group" {
		return false
	}
	child := n.Children[0]
	if n.Name == "" && n.attrs == draggable {
		return controlRoles[child.Role] && !child.field
	}
	if n.Name == "" {
		return n.attrs == clickable && (child.interactive && !child.field || containerRoles[child.Role] && child.has((*Node).Interactive))
	}
	return controlRoles[child.Role] && n.Name == child.Name && strings.Contains(child.attrs, strings.TrimSuffix(n.attrs, clickable))
}

// absorb replaces n's only child with that child's content.
func (n *Node) absorb(child *Node) {
	n.Text, n.touched, n.Children = child.Text, child.touched, child.Children
	if child.marks != (marks{}) {
		n.marks = child.marks
	}
}

// dropRepeats removes either n's name or the lines that spell it.
func dropRepeats(n *Node) {
	var words strings.Builder
	for _, c := range n.Children {
		c.writeWords(&words)
	}
	if squeeze(words.String()) != squeeze(n.Name) {
		n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
			if c.hasLooks() {
				return false
			}
			return c.plainText() && n.interactive && !n.field && holdsPhrase(n.Name, c.Text) ||
				(c.plainText() || c.Role == "caption") && c.Text == n.Name || c.Role == "img" && c.Name == n.Name && !c.interactive
		})
		return
	}
	if n.Role == roleGeneric && strings.Contains(n.attrs, scrollable) {
		n.Name = "" // Chrome names a box by its content for as long as it has the focus
		return
	}
	notable := func(c *Node) bool { return c.interactive || c.Role == "heading" || c.Role == roleFrame }
	rich := n.has(func(c *Node) bool { return c != n && notable(c) })
	// A heading with a permalink beside its text reads better by its name.
	yields := n.Role != "heading" || len(n.Children) == 1 || len(n.Children) > 3
	if len(n.Name) > maxName || n.Role == "row" || rich && yields && !controlRoles[n.Role] && namedByContent[n.Role] {
		n.hideName = true
		return
	}
	n.touched = n.has(func(c *Node) bool { return c.touched })
	n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
		return !c.has(func(d *Node) bool { return notable(d) || cellRoles[d.Role] || d.hasLooks() })
	})
}

// holdsPhrase reports whether a name has the words of text, in any letter case.
func holdsPhrase(name, text string) bool {
	words := func(s string) string {
		return " " + strings.Join(strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return unicode.IsSpace(r) || unicode.In(r, unicode.Pi, unicode.Pf) }), " ") + " "
	}
	return hasWords(text) && strings.Contains(words(name), words(text))
}

func (n *Node) writeWords(w *strings.Builder) {
	if n.Name != "" && !valueRoles[n.Role] {
		w.WriteString(n.Name)
		return
	}
	w.WriteString(n.Text)
	for _, c := range n.Children {
		c.writeWords(w)
	}
}

// dropLabels removes text that stands next to the field which it names, and
// the marks that only part links. Links within such text stay.
func dropLabels(nodes []*Node) []*Node {
	for i, n := range nodes {
		if n == nil {
			continue
		}
		if i > 0 && i < len(nodes)-1 && n.Role == roleText && separators[n.Text] && nodes[i-1].pressable() && nodes[i+1].pressable() {
			nodes[i] = nil
		}
		name := n.fieldName()
		if name == "" {
			continue
		}
		label := spelling(nodes, name, i, -1)
		if label == nil {
			label = spelling(nodes, name, i, 1)
		}
		for j, part := range label {
			n.marks.struck = n.marks.struck || part.marks.struck && len(label) == 1
			if part.Role != "link" {
				label[j] = nil
			}
		}
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n == nil })
}

var separators = set("| / · • › »")

func (n *Node) pressable() bool {
	return n != nil && (n.Role == "link" || n.Role == "button") && !numeric(n.Name)
}

func numeric(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

// fieldName returns the name of a field, or of a group that is one.
func (n *Node) fieldName() string {
	switch {
	case n.field || n.Role == "radiogroup":
		return n.Name
	case n.Role == "group" && len(n.Children) > 0 && n.Children[0].field:
		return cmp.Or(n.Name, n.Children[0].Name)
	}
	return ""
}

// labelWords returns what n says, if it could be a label or a part of one.
func (n *Node) labelWords() string {
	switch {
	case n.Role == "link":
		return n.Name
	case n.interactive || len(n.Children) > 0 || n.unread:
		return ""
	case n.Role == "img":
		return n.Name
	case n.plainText(), n.Name == "" && (n.Role == "paragraph" && n.attrs == "" || n.Role == roleGeneric && n.attrs == ariaHidden):
		return n.Text
	}
	return ""
}

// spelling returns the run of nodes on one side of a field that spells its name.
func spelling(nodes []*Node, name string, field, step int) []*Node {
	cut := strings.CutPrefix
	if step < 0 {
		cut = strings.CutSuffix
	}
	rest := name
	for i := field + step; i >= 0 && i < len(nodes) && nodes[i] != nil; i += step {
		words := nodes[i].labelWords()
		shorter, ok := cut(rest, words)
		if !ok || words == "" {
			break
		}
		if rest = strings.TrimSpace(shorter); rest == "" {
			return nodes[min(i, field+step) : max(i, field+step)+1]
		}
	}
	return nil
}
