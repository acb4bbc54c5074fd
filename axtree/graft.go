package axtree

import "slices"

// graft overlays a document with the elements that Chrome's tree leaves out
// but that facts make worth showing. The document itself stays as captured.
type graft struct {
	doc       *Document
	changed   map[NodeID]*Raw
	byBackend map[BackendID]NodeID
	described map[BackendID]bool // the elements that come from Fact.Hidden
	lastID    NodeID
}

// firstSyntheticID lies below the ids that Chrome gives to anonymous nodes.
const firstSyntheticID = -1 << 40

func (r *Raw) synthetic() bool { return r.ID < firstSyntheticID }

func newGraft(doc *Document) *graft {
	g := &graft{doc: doc, lastID: firstSyntheticID}
	placed := func(f *Fact[BackendID]) bool { return len(f.Covers) > 0 || len(f.Anchors) > 0 }
	if !slices.ContainsFunc(doc.Facts, placed) {
		return g
	}
	g.index()
	for _, f := range doc.Facts {
		// Chrome lifts aria-hidden from a subtree that takes the focus.
		if f.Hidden != nil && !f.Hidden.has(g.exposed) {
			g.describe(f.Hidden)
		}
	}
	// Backwards, so that inner elements exist before outer ones wrap them and
	// elements that share an anchor end up in document order.
	for _, f := range slices.Backward(doc.Facts) {
		switch {
		case !placed(f):
		case g.described[f.Node]:
			if f.Hidden != nil {
				g.addHidden(f)
			}
		case f.Hidden == nil && g.find(f.Node) == nil:
			g.addWrapper(f)
		}
	}
	return g
}

func (g *graft) exposed(n *DOMNode[BackendID]) bool {
	r := g.find(n.Node)
	return r != nil && r.State&Ignored == 0
}

func (g *graft) describe(n *DOMNode[BackendID]) {
	if n.Node != 0 {
		g.described[n.Node] = true
	}
	for _, c := range n.Children {
		g.describe(c)
	}
}

// replaced reports whether r is Chrome's remnant of a described element.
func (g *graft) replaced(r *Raw) bool { return g.described[r.Backend] && !r.synthetic() }

func (g *graft) index() {
	g.described = map[BackendID]bool{}
	g.changed = map[NodeID]*Raw{}
	g.byBackend = make(map[BackendID]NodeID, len(g.doc.Nodes))
	for id, r := range g.doc.Nodes {
		if r.Backend != 0 {
			g.byBackend[r.Backend] = id
		}
	}
}

func (g *graft) node(id NodeID) *Raw {
	if r := g.changed[id]; r != nil {
		return r
	}
	return g.doc.Nodes[id]
}

func (g *graft) find(node BackendID) *Raw {
	if id, ok := g.byBackend[node]; ok {
		return g.node(id)
	}
	return nil
}

// edit returns a private copy of the node id.
func (g *graft) edit(id NodeID) *Raw {
	if g.changed[id] == nil {
		r := *g.doc.Nodes[id]
		r.Children = slices.Clone(r.Children)
		g.changed[id] = &r
	}
	return g.changed[id]
}

func (g *graft) add(r *Raw) *Raw {
	g.lastID--
	r.ID = g.lastID
	g.changed[r.ID] = r
	if r.Backend != 0 {
		g.byBackend[r.Backend] = r.ID
	}
	return r
}

func (g *graft) addWrapper(f *Fact[BackendID]) {
	var parent *Raw
	covered := map[NodeID]bool{}
	for _, id := range f.Covers {
		if r := g.find(id); r != nil && g.node(r.Parent) != nil {
			if parent == nil {
				parent = g.edit(r.Parent)
			}
			covered[r.ID] = true
		}
	}
	wrapper := g.add(&Raw{Backend: f.Node, Role: "none", State: Ignored})
	if parent == nil {
		g.place(wrapper, f.Anchors)
		return
	}
	wrapper.Parent = parent.ID
	rest := parent.Children[:0]
	for _, id := range parent.Children {
		if !covered[id] {
			rest = append(rest, id)
			continue
		}
		if len(wrapper.Children) == 0 {
			rest = append(rest, wrapper.ID)
		}
		wrapper.Children = append(wrapper.Children, id)
		g.edit(id).Parent = wrapper.ID
	}
	parent.Children = rest
}

func (g *graft) place(r *Raw, anchors []Anchor[BackendID]) {
	for _, a := range anchors {
		at := g.find(a.Node)
		if at == nil || !a.Inside && g.node(at.Parent) == nil {
			continue
		}
		parent, index := at.ID, 0
		if !a.Inside {
			parent = at.Parent
			index = slices.Index(g.node(parent).Children, at.ID) + 1
		}
		p := g.edit(parent)
		p.Children = slices.Insert(p.Children, index, r.ID)
		r.Parent = parent
		return
	}
}

func (g *graft) addHidden(f *Fact[BackendID]) {
	old := g.find(f.Node)
	root := g.addDOM(f.Hidden)
	if old == nil || g.node(old.Parent) == nil {
		g.place(root, f.Anchors)
		return
	}
	parent := g.edit(old.Parent)
	if i := slices.Index(parent.Children, old.ID); i >= 0 {
		parent.Children[i], root.Parent = root.ID, parent.ID
	}
}

func (g *graft) addDOM(n *DOMNode[BackendID]) *Raw {
	r := g.add(&Raw{Backend: n.Node, Role: n.Role, Name: n.Name, Value: n.Value, URL: n.URL, Level: n.Level, State: n.state()})
	for _, c := range n.Children {
		child := g.addDOM(c)
		child.Parent = r.ID
		r.Children = append(r.Children, child.ID)
	}
	return r
}

func (n *DOMNode[ID]) state() State {
	var s State
	if n.Checked {
		s |= Checked
	}
	if n.Disabled {
		s |= Disabled
	}
	return s
}
