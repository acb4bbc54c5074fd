package axtree

import (
	"slices"
	"strings"
)

// tidy makes n say nothing twice, and puts a lone text on n's own line.
func tidy(n *Node) {
	if len(n.Children) == 1 && paragraphRoles[n.Role] && !n.unread {
		if p := n.Children[0]; p.Role == "paragraph" && p.Name == "" && p.attrs == "" && !p.unread && p.State&Focused == 0 {
			if n.absorb(p); n.Text == n.Name {
				n.Text = ""
			}
		}
	}
	if n.Name != "" && len(n.Children) > 0 {
		dropRepeats(n)
	}
	n.Children = dropLabels(n.Children)
	if len(n.Children) == 1 && n.Children[0].plainText() && n.Text == "" && !n.unread {
		n.absorb(n.Children[0])
	}
}

// repeatsChild reports whether n only wraps a control, under that control's name.
func (n *Node) repeatsChild() bool {
	if len(n.Children) != 1 || n.unread || n.Text != "" || n.Role != roleGeneric && n.Role != "group" {
		return false
	}
	control := n.Children[0]
	return controlRoles[control.Role] && n.Name != "" && n.Name == control.Name && (n.attrs == "" || n.attrs == " [clickable]")
}

// absorb replaces n's only child with that child's content.
func (n *Node) absorb(child *Node) {
	n.Text, n.touched, n.Children = child.Text, child.touched, child.Children
}

// dropRepeats removes either n's name or the lines that spell it.
func dropRepeats(n *Node) {
	var words strings.Builder
	for _, c := range n.Children {
		c.writeWords(&words)
	}
	if squeeze(words.String()) != squeeze(n.Name) {
		n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
			return (c.plainText() || c.Role == "caption") && c.Text == n.Name || c.Role == "img" && c.Name == n.Name && !c.interactive
		})
		return
	}
	notable := func(c *Node) bool { return c.interactive || c.Role == "heading" || c.Role == roleFrame }
	rich := n.has(func(c *Node) bool { return c != n && notable(c) })
	// A heading with a permalink beside its text reads better by its name.
	yields := n.Role != "heading" || len(n.Children) == 1
	if len(n.Name) > maxName || n.Role == "row" || rich && yields && !controlRoles[n.Role] && namedByContent[n.Role] {
		n.hideName = true
		return
	}
	n.touched = n.has(func(c *Node) bool { return c.touched })
	n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
		return !c.has(func(d *Node) bool { return notable(d) || cellRoles[d.Role] })
	})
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

// dropLabels removes text that stands next to the field which it names. Links
// within such text stay.
func dropLabels(nodes []*Node) []*Node {
	for i, n := range nodes {
		if n == nil || !n.field || n.Name == "" {
			continue
		}
		label := spelling(nodes, i, -1)
		if label == nil {
			label = spelling(nodes, i, 1)
		}
		for j, part := range label {
			if part.plainText() {
				label[j] = nil
			}
		}
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n == nil })
}

// spelling returns the run of nodes on one side of a field that spells its name.
func spelling(nodes []*Node, field, step int) []*Node {
	cut := strings.CutPrefix
	if step < 0 {
		cut = strings.CutSuffix
	}
	rest := nodes[field].Name
	for i := field + step; i >= 0 && i < len(nodes) && nodes[i] != nil; i += step {
		words := nodes[i].Text
		if nodes[i].Role == "link" {
			words = nodes[i].Name
		} else if !nodes[i].plainText() {
			break
		}
		shorter, ok := cut(rest, words)
		if !ok {
			break
		}
		if rest = strings.TrimSpace(shorter); rest == "" {
			return nodes[min(i, field+step) : max(i, field+step)+1]
		}
	}
	return nil
}
