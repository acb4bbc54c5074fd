package axtree

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
)

// element makes the line of r from what Chrome and the page say about it.
func (b *builder) element(r *Raw, fact *Fact[BackendID], s scope) *Node {
	n := &Node{
		Key: Key{b.doc.ID, r.Backend}, Role: displayRole(r.Role), Name: clean(r.Name),
		State: r.State | fact.state(), raw: r, doc: b.doc, hint: fact.Hint + fact.Placeholder,
		noRef: r.Backend == 0, unread: b.unread(r), synthetic: r.synthetic(),
	}
	switch {
	case fact.Control != nil:
		n.Role, n.Name, n.State, n.synthetic = fact.Control.Role, clean(fact.Control.Name), fact.Control.state(), true
	case fact.Editor && !valueRoles[n.Role]:
		n.Role, n.synthetic = "textbox", true
	case b.holdsFrame(r):
		n.Role = roleFrame
	case fact.Canvas && n.Role == roleGeneric:
		n.Role = "canvas"
	case r.Role == "SvgRoot" && n.Name != "":
		n.Role = "img"
	case phraseRoles[r.Role] && !n.unread:
		n.Role = roleGeneric
	}
	if fact.Checked != "" {
		n.State &^= Checked
		if fact.Checked == "true" {
			n.State |= Checked
		}
	}
	if n.Role == "heading" || n.Role == "treeitem" {
		n.Level = r.Level
	}
	n.interactive = controlRoles[n.Role] || fact.Clickable || fact.Draggable || strings.HasPrefix(n.Role, "doc-") && r.URL != ""
	if n.Role == "img" && n.Name == "" && !s.inControl {
		n.hint = cmp.Or(n.hint, fileName(r.URL))
	}
	inside := s
	inside.invisible, inside.inControl = s.invisible && !n.interactive, s.inControl || n.interactive
	if n.Role == roleFrame {
		b.frame(n, scope{invisible: s.invisible})
	} else if fact.InputType == "" && !fact.Glyph {
		n.Children = b.content(r, inside)
	}
	b.value(n, fact)
	if containerRoles[n.Role] && !fact.Draggable && slices.ContainsFunc(n.Children, func(c *Node) bool { return c.has((*Node).Interactive) }) {
		n.interactive = false
	}
	if n.interactive && r.URL != "" && n.Role != "img" && !b.goesNowhere(r.URL) {
		n.url = b.shorten(r.URL)
	}
	n.field = valueRoles[n.Role] || toggleRoles[n.Role] || n.Role == "listbox" || fact.InputType != ""
	n.attrs = attributes(n, fact, s.invisible)
	return n
}

// holdsFrame reports whether r is an iframe, or an object or embed used as one.
func (b *builder) holdsFrame(r *Raw) bool {
	return r.State&Ignored == 0 && (displayRole(r.Role) == roleFrame || b.doc.Frames[r.Backend] != nil)
}

func (b *builder) frame(n *Node, s scope) {
	child := b.doc.Frames[n.Key.Node]
	switch {
	case child == nil:
		n.Text = "(not loaded yet)"
	case child.Missing != "":
		n.Text = "(" + child.Missing + ")"
	case child.Nodes[child.Root] != nil:
		n.Children = buildContent(child, s)
	}
}

// value sets what a control holds.
func (b *builder) value(n *Node, fact *Fact[BackendID]) {
	r := n.raw
	if first := b.firstChild(r); first != nil && first.Role == "MenuListPopup" {
		// The options of a closed select are chosen by text, never clicked.
		for _, child := range n.Children {
			for c := range child.All() {
				c.noRef = true
			}
		}
		return
	}
	if !valueRoles[n.Role] && fact.InputType != "file" {
		return
	}
	structured := func(c *Node) bool { return c != n && !c.plainText() && c.Role != "paragraph" }
	if n.has(structured) {
		if rangeRoles[n.Role] {
			n.Text = cleanValue(r.Value) // its parts do not spell its value
		}
		return
	}
	// In design mode the body is editable and has no value.
	if r.Value != "" || r.State&(PlainEditable|RichEditable) != 0 && r.Backend != b.doc.Body {
		n.Text, n.Children = cleanValue(r.Value), nil
	}
	if r.State&RichEditable != 0 {
		n.Text = strings.ReplaceAll(strings.TrimSpace(n.Text), "\n\n", "\n")
	}
	if fact.Editor {
		n.Text = strings.TrimSuffix(n.Text, "\n") // what holds an empty last line open
	}
	if fact.InputType == "password" && n.Text != "" {
		n.Text = "••••" // not even the length
	}
	if p := clean(fact.Placeholder); n.Text == "" && p != n.Name {
		n.placeholder = p
	}
}

func (b *builder) firstChild(r *Raw) *Raw {
	if len(r.Children) == 0 {
		return nil
	}
	return b.node(r.Children[0])
}

// goesNowhere reports whether a link is only there to be clicked.
func (b *builder) goesNowhere(link string) bool {
	return link == b.page+"#" || link == b.page+"#!" || strings.HasPrefix(link, "javascript:")
}

// shorten drops from a link what it shares with the page's own address.
func (b *builder) shorten(link string) string {
	if rest, ok := strings.CutPrefix(link, b.page); ok && strings.HasPrefix(rest, "#") {
		return Clip(rest, maxURL)
	}
	if rest, ok := strings.CutPrefix(link, b.origin); ok && strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "//") {
		return Clip(rest, maxURL)
	}
	return Clip(link, maxURL)
}

// fileName returns the last part of an address that has a path, unless it is a hash.
func fileName(link string) string {
	if !strings.HasPrefix(link, "http") && !strings.HasPrefix(link, "file:") {
		return ""
	}
	link, _, _ = strings.Cut(link, "?")
	if name := path.Base(link); !digest.MatchString(name) {
		return name
	}
	return ""
}

var digest = regexp.MustCompile(`^[\da-f-]{20,}(\.\w+)?$`)
