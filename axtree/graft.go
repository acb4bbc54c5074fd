package axtree

import "slices"

// graft overlays a document with the elements that Chrome's tree leaves out
// but that facts make worth showing. The document itself stays as captured.
type graft struct {
	doc       *Document
	changed   map[NodeID]*Raw
	byBackend map[BackendID]NodeID
	lastID    NodeID
}

// firstSyntheticID lies below the ids that Chrome gives to anonymous nodes.
const firstSyntheticID = -1 << 40

func newGraft(doc *Document) *graft {
	g := &graft{doc: doc, lastID: firstSyntheticID}
	// Backwards, so that inner elements exist before outer ones wrap them and
	// elements that share an anchor end up in document order.
	for _, f := range slices.Backward(doc.Facts) {
		if len(f.Covers) == 0 && len(f.Anchors) == 0 {
			continue
		}
		if g.byBackend == nil {
			g.index()
		}
		if f.Hidden != nil {
			g.addHidden(f)
		} else if g.find(f.Node) == nil {
			g.addWrapper(f)
		}
	}
	return g
}

func (g *graft) index() {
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
	// Chrome lifts aria-hidden from a subtree that takes the focus.
	if g.exposed(f.Hidden) {
		return
	}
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

func (g *graft) exposed(n *DOMNode[BackendID]) bool {
	if r := g.find(n.Node); r != nil && r.State&Ignored == 0 {
		return true
	}
	return slices.ContainsFunc(n.Children, g.exposed)
}

func (g *graft) addDOM(n *DOMNode[BackendID]) *Raw {
	r := g.add(&Raw{Backend: n.Node, Role: n.Role, Name: n.Name, Value: n.Value, URL: n.URL, State: n.state()})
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
