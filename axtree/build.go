package axtree

import (
	"cmp"
	"net/url"
	"slices"
	"strings"
)

// longList is the number of children from which plain blocks count as the
// items of a list. They and the list keep their lines, so that offsets into it
// do not depend on how much of it has been read.
const longList = 20

// Build prunes a captured page to the tree that a snapshot shows. The nodes
// have no refs until Refs.Assign.
func Build(doc *Document) *Node {
	root := &Node{Key: Key{doc.ID, doc.Body}, Role: roleGeneric, raw: &Raw{}, doc: doc}
	if raw := doc.Nodes[doc.Root]; raw != nil {
		root.raw = raw
		root.Children = buildContent(doc, scope{})
	}
	// The body is the root's line; it does not get a second one.
	if len(root.Children) == 1 && root.Children[0].Key == root.Key {
		root = root.Children[0]
	}
	link(root, "")
	markAmbiguous(root)
	return root
}

type builder struct {
	*graft
	facts        map[BackendID]*Fact[BackendID]
	page, origin string // for shortening links
}

var noFact = &Fact[BackendID]{}

// buildContent returns the lines of one frame.
func buildContent(doc *Document, s scope) []*Node {
	root := doc.Nodes[doc.Root]
	b := &builder{graft: newGraft(doc), facts: make(map[BackendID]*Fact[BackendID], len(doc.Facts))}
	for _, f := range doc.Facts {
		b.facts[f.Node] = f
	}
	b.page, _, _ = strings.Cut(root.URL, "#")
	if u, err := url.Parse(root.URL); err == nil && u.Host != "" {
		b.origin = u.Scheme + "://" + u.Host
	}
	return b.group(dropLabels(b.content(b.node(doc.Root), s)), doc.Root, false)
}

// scope is what a node inherits from those above it.
type scope struct {
	invisible    bool
	preformatted bool
	inControl    bool
	deleted      bool // its role says that it is struck
}

func (b *builder) content(r *Raw, s scope) []*Node {
	f := flow{preformatted: s.preformatted}
	b.children(r, &f, s)
	f.flush()
	return f.nodes
}

func (b *builder) children(r *Raw, f *flow, s scope) {
	if r.Leaf() {
		return
	}
	for _, id := range r.Children {
		if c := b.node(id); c != nil && !b.replaced(c) {
			from := len(f.nodes)
			b.visit(c, f, s, len(r.Children) >= longList)
			if b.doc.Touched[c.Backend] {
				f.touch(from)
			}
		}
	}
}

func (b *builder) unread(r *Raw) bool {
	return !r.Leaf() && slices.ContainsFunc(r.Children, func(id NodeID) bool { return b.node(id) == nil })
}

// visit adds to f whatever r comes to: text, its content, a line, or nothing.
func (b *builder) visit(r *Raw, f *flow, s scope, inList bool) {
	ignored := r.State&Ignored != 0
	switch r.Role {
	case "StaticText":
		if !ignored && !s.invisible && (r.Backend != 0 || !bullet(r.Name)) {
			fact := cmp.Or(b.facts[r.Backend], noFact)
			f.write(b.doc, r, fact.Apart, marks{unseen: fact.Unseen, struck: fact.Struck && !s.deleted})
		}
		return
	case "LineBreak":
		f.lineBreak()
		return
	case "ListMarker", "InlineTextBox":
		return
	}
	fact := cmp.Or(b.facts[r.Backend], noFact)
	control := fact.Control != nil || fact.Clickable || fact.Editor || !ignored && IsControl(r.Role)
	if fact.Glyph && !control {
		return
	}
	s.preformatted = s.preformatted || fact.Preformatted
	s.deleted = s.deleted || r.Role == "deletion"
	if s.invisible = s.invisible || fact.Invisible; s.invisible && !control && !b.holdsFrame(r) {
		b.children(r, f, s)
		return
	}
	special := control || fact.needsLine() || fact.Hidden != nil && r.synthetic() || b.unread(r)
	phrase := phraseRoles[r.Role] || fact.Inline && displayRole(r.Role) == roleGeneric && r.Name == "" && r.State&Busy == 0 && !b.holdsFrame(r)
	switch {
	case special:
	case r.Role == "superscript":
		f.divider = "^"
		b.children(r, f, s)
		f.divider = " "
		return
	case phrase && !fact.Apart, ignored && fact.Inline:
		b.children(r, f, s)
		return
	case !phrase && ignored && !inList && len(r.Children) > 1 && !s.inControl && !s.preformatted:
		b.cells(r, f, s)
		return
	case phrase, ignored && !inList:
		f.space()
		b.children(r, f, s)
		f.space()
		return
	}
	n := b.element(r, fact, s)
	if n.Name == "" && n.attrs == "" && !n.unread && !fact.Surface && (groupingRoles[n.Role] || n.Role == "group" && len(n.Children) < 2) {
		unwrap(n, f, inList)
		return
	}
	tidy(n)
	switch {
	case n.repeatsChild():
		if child := n.Children[0]; fact.Draggable && !strings.Contains(child.attrs, draggable) {
			child.attrs += draggable
		}
		f.add(n.Children...)
	case (fact.Surface || n.worthALine()) && (!s.invisible || n.Role != roleFrame || len(n.Children) > 0):
		f.add(n)
	default:
		f.space()
	}
}

// unwrap replaces a block that says nothing with its content.
func unwrap(n *Node, f *flow, inList bool) {
	block := n.Role == roleGeneric && n.raw.Backend != 0 && n.raw.Role != "MenuListPopup"
	switch {
	case len(n.Children) == 0:
		f.space()
	case len(n.Children) == 1 && n.Children[0].Role == roleText && n.raw.Backend != 0:
		n.Role = roleGeneric
		n.absorb(n.Children[0])
		f.add(n)
	case block && len(n.Children) > 1 && (inList && !n.Children[0].rowLike() || len(n.raw.Children) >= longList && len(n.Children) >= longList/2):
		n.item = inList
		tidy(n)
		f.add(n)
	default:
		lead := n.lead()
		if len(n.Children) > 1 {
			for _, c := range n.Children {
				if c.context == "" && c.interactive && c.Name != lead {
					c.context, c.weakContext = lead, true
				}
			}
		}
		f.add(n.Children...)
	}
}

func (n *Node) worthALine() bool {
	return n.Name != "" || n.Text != "" || len(n.Children) > 0 || n.unread || n.interactive || emptyRoles[n.Role] ||
		n.State&Busy != 0 || n.hasLooks() || n.Role == "img" && n.hint != ""
}
