package axtree

import (
	"net/url"
	"slices"
	"strings"
)

// longList is the number of children from which plain blocks count as the
// items of a list. They keep their lines, so that offsets into the list do not
// depend on how much of it has been read.
const longList = 20

// Build prunes a captured page to the tree that a snapshot shows. The nodes
// have no refs until Refs.Assign.
func Build(doc *Document) *Node {
	root := &Node{Key: Key{doc.ID, doc.Body}, Role: roleGeneric, raw: &Raw{}, doc: doc}
	if raw := doc.Nodes[doc.Root]; raw != nil {
		root.raw = raw
		root.Children = newBuilder(doc, raw).content(raw, false)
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

func newBuilder(doc *Document, root *Raw) *builder {
	b := &builder{graft: newGraft(doc), facts: make(map[BackendID]*Fact[BackendID], len(doc.Facts))}
	for _, f := range doc.Facts {
		b.facts[f.Node] = f
	}
	b.page, _, _ = strings.Cut(root.URL, "#")
	if u, err := url.Parse(root.URL); err == nil && u.Host != "" {
		b.origin = u.Scheme + "://" + u.Host
	}
	return b
}

// flow collects the lines below one node, joining adjacent pieces of text.
type flow struct {
	nodes []*Node
	open  *Node
	text  strings.Builder
}

func (f *flow) write(b *builder, r *Raw, s string) {
	if f.open == nil {
		f.open = &Node{Key: Key{Doc: b.doc.ID}, Role: roleText, noRef: true, raw: r, doc: b.doc}
	}
	f.text.WriteString(s)
}

func (f *flow) space() {
	if f.open != nil {
		f.text.WriteByte(' ')
	}
}

func (f *flow) flush() {
	if f.open == nil {
		return
	}
	if f.open.Text = clean(f.text.String()); f.open.Text != "" {
		f.nodes = append(f.nodes, f.open)
	}
	f.open = nil
	f.text.Reset()
}

func (f *flow) add(nodes ...*Node) {
	f.flush()
	f.nodes = append(f.nodes, nodes...)
}

func (b *builder) content(r *Raw, invisible bool) []*Node {
	var f flow
	b.children(r, &f, invisible)
	f.flush()
	return f.nodes
}

func (b *builder) children(r *Raw, f *flow, invisible bool) {
	if r.Leaf() {
		return
	}
	for _, id := range r.Children {
		if c := b.node(id); c != nil {
			from := len(f.nodes)
			b.visit(c, f, invisible, len(r.Children) >= longList)
			if b.doc.Touched[c.Backend] {
				for _, n := range f.nodes[from:] {
					n.touched = true
				}
				if f.open != nil {
					f.open.touched = true
				}
			}
		}
	}
}

func (b *builder) unread(r *Raw) bool {
	return !r.Leaf() && slices.ContainsFunc(r.Children, func(id NodeID) bool { return b.node(id) == nil })
}

func (b *builder) visit(r *Raw, f *flow, invisible, inList bool) {
	ignored := r.State&Ignored != 0
	switch r.Role {
	case "StaticText":
		if !ignored && !invisible {
			f.write(b, r, r.Name)
		}
		return
	case "LineBreak":
		f.space()
		return
	case "ListMarker", "InlineTextBox":
		return
	}
	fact := b.facts[r.Backend]
	if fact == nil {
		fact = noFact
	}
	control := fact.Control != nil || fact.Clickable || fact.Editor || !ignored && IsControl(r.Role)
	if invisible = invisible || fact.Invisible; invisible && !control && !b.unread(r) {
		b.children(r, f, true)
		return
	}
	special := control || fact.Draggable || fact.Scrollable || fact.Hidden != nil && r.ID < firstSyntheticID || b.unread(r)
	phrase := phraseRoles[r.Role] || fact.Inline && displayRole(r.Role) == roleGeneric && r.Name == ""
	switch {
	case special:
	case phrase, ignored && fact.Inline:
		b.children(r, f, invisible)
		return
	case ignored && !inList:
		f.space()
		b.children(r, f, invisible)
		f.space()
		return
	}
	n := b.element(r, fact, invisible)
	if n.Name == "" && n.attrs == "" && !n.unread && (groupingRoles[n.Role] || n.Role == "group" && len(n.Children) < 2) {
		b.unwrap(n, f, inList)
		return
	}
	if tidy(n); n.worthALine() {
		f.add(n)
	} else {
		f.space()
	}
}

// unwrap replaces a block that says nothing with its content.
func (b *builder) unwrap(n *Node, f *flow, inList bool) {
	switch {
	case len(n.Children) == 0:
		f.space()
	case len(n.Children) == 1 && n.Children[0].Role == roleText && n.raw.Backend != 0:
		n.Role = roleGeneric
		n.Text, n.touched, n.Children = n.Children[0].Text, n.Children[0].touched, nil
		f.add(n)
	case len(n.Children) > 1 && n.Role == roleGeneric && n.raw.Backend != 0 && (inList && !n.Children[0].rowLike() || len(n.Children) >= longList && n.Children[0].item):
		n.item = inList
		tidy(n)
		f.add(n)
	default:
		if lead := n.lead(); len(n.Children) > 1 {
			for _, c := range n.Children {
				if c.context == "" && c.interactive && c.Name != lead {
					c.context, c.weakContext = lead, true
				}
			}
		}
		f.add(n.Children...)
	}
}

func (b *builder) element(r *Raw, fact *Fact[BackendID], invisible bool) *Node {
	n := &Node{
		Key: Key{b.doc.ID, r.Backend}, Role: displayRole(r.Role), Name: clean(r.Name),
		State: r.State, raw: r, doc: b.doc, hint: fact.Hint + fact.Placeholder,
		noRef: r.Backend == 0, unread: b.unread(r), synthetic: r.ID < firstSyntheticID,
	}
	switch {
	case fact.Control != nil:
		n.Role, n.Name, n.State, n.synthetic = fact.Control.Role, clean(fact.Control.Name), fact.Control.state(), true
	case fact.Editor && !valueRoles[n.Role]:
		n.Role, n.synthetic = "textbox", true
	case r.Role == "SvgRoot" && n.Name != "":
		n.Role = "img"
	case phraseRoles[r.Role] && !n.unread:
		n.Role = roleGeneric
	}
	if n.Role == "heading" || n.Role == "treeitem" {
		n.Level = r.Level
	}
	n.interactive = controlRoles[n.Role] || fact.Clickable || fact.Draggable || strings.HasPrefix(n.Role, "doc-") && r.URL != ""
	if n.Role == "iframe" {
		b.frame(n)
	} else if fact.InputType == "" {
		n.Children = b.content(r, invisible && !n.interactive)
	}
	b.value(n, fact)
	if n.interactive && r.URL != "" && n.Role != "img" && !strings.HasPrefix(r.URL, "javascript:") {
		n.url = b.shorten(r.URL)
	}
	n.attrs = attributes(n, fact, invisible)
	return n
}

func (b *builder) frame(n *Node) {
	child := b.doc.Frames[n.Key.Node]
	switch {
	case child == nil:
		n.Text = "(not loaded yet)"
	case child.Missing != "":
		n.Text = "(" + child.Missing + ")"
	case child.Nodes[child.Root] != nil:
		root := child.Nodes[child.Root]
		n.Children = newBuilder(child, root).content(root, false)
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
		return
	}
	if r.Value != "" || r.State&(PlainEditable|RichEditable) != 0 {
		n.Text, n.Children = cleanValue(r.Value), nil
	}
	if r.State&RichEditable != 0 {
		n.Text = strings.ReplaceAll(strings.TrimSpace(n.Text), "\n\n", "\n")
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

func (b *builder) shorten(link string) string {
	if rest, ok := strings.CutPrefix(link, b.page); ok && strings.HasPrefix(rest, "#") {
		return Clip(rest, maxURL)
	}
	if rest, ok := strings.CutPrefix(link, b.origin); ok && strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "//") {
		return Clip(rest, maxURL)
	}
	return Clip(link, maxURL)
}

func (n *Node) worthALine() bool {
	return n.Name != "" || n.Text != "" || len(n.Children) > 0 || n.unread || n.interactive || emptyRoles[n.Role] || n.State&Busy != 0
}

// tidy removes text that repeats n's name, and puts a lone text on n's line.
func tidy(n *Node) {
	if n.Name != "" && len(n.Children) > 0 {
		dropRepeats(n)
	}
	n.Children = dropLabels(n.Children)
	if len(n.Children) == 1 && n.Children[0].plainText() && n.Text == "" && !n.unread {
		n.Text, n.touched, n.Children = n.Children[0].Text, n.Children[0].touched, nil
	}
}

func dropRepeats(n *Node) {
	var words strings.Builder
	for _, c := range n.Children {
		c.writeWords(&words)
	}
	if squeeze(words.String()) != squeeze(n.Name) {
		n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
			return c.plainText() && c.Text == n.Name || c.Role == "img" && c.Name == n.Name && !c.interactive
		})
		return
	}
	rich := n.has(func(c *Node) bool { return c != n && (c.interactive || c.Role == "heading" || c.Role == "iframe") })
	if len(n.Name) > maxName || rich && !n.interactive && n.Role != "heading" && (cellRoles[n.Role] || namedByContent[n.Role]) || n.Role == "row" {
		n.hideName = true
		return
	}
	n.touched = n.has(func(c *Node) bool { return c.touched })
	n.Children = slices.DeleteFunc(n.Children, func(c *Node) bool {
		return !c.has(func(d *Node) bool {
			return d.interactive || d.Role == "heading" || d.Role == "iframe" || cellRoles[d.Role]
		})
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

// dropLabels removes text that stands next to the control which it names.
func dropLabels(nodes []*Node) []*Node {
	labels := func(text, field int) bool {
		if field < 0 || field >= len(nodes) {
			return false
		}
		f := nodes[field]
		return f != nil && f.Name == nodes[text].Text && (valueRoles[f.Role] || f.Role == "checkbox" || f.Role == "radio" || f.Role == "switch" || f.Role == "listbox")
	}
	for i, n := range nodes {
		if n.plainText() && (labels(i, i-1) || labels(i, i+1)) {
			nodes[i] = nil
		}
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return n == nil })
}

// link sets parents, and tells each node which row it is in.
func link(n *Node, context string) {
	if context != "" {
		n.context, n.weakContext = context, false
	}
	if n.rowLike() {
		context = n.lead()
	}
	if n.Parent == nil {
		n.Children = dropLabels(n.Children)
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
