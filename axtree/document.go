package axtree

import (
	"maps"
	"slices"
)

// NodeID names a node of Chrome's accessibility tree within its document.
type NodeID int64

// BackendID names a DOM node within its renderer process.
type BackendID int64

// DocID names one document for the life of a session.
type DocID int64

// Key names a DOM node for the life of a session.
type Key struct {
	Doc  DocID
	Node BackendID
}

// State is a set of boolean accessibility properties.
type State uint32

// The properties that a snapshot uses.
const (
	Ignored State = 1 << iota
	Focused
	Checked
	CheckedMixed
	Pressed
	PressedMixed
	Expanded
	Collapsed
	Selected
	Disabled
	ReadOnly
	Required
	Invalid
	Busy
	Modal
	PlainEditable
	RichEditable
)

// Raw is a node as Chrome reports it. It never changes once in a Document.
type Raw struct {
	ID, Parent       NodeID
	Backend          BackendID
	Role             string
	Name, Value, URL string
	Children         []NodeID
	State            State
	Level            int32
}

// Leaf reports whether a snapshot never looks below r, so that its children
// need not be fetched.
func (r *Raw) Leaf() bool {
	switch r.Role {
	case "StaticText", "LineBreak", "ListMarker", "Date", "DateTime", "InputTime", "ColorWell", "Video", "Audio":
		return true
	}
	return r.State&PlainEditable != 0 && r.State&Ignored == 0
}

// Fact is what the DOM and layout say about an element where the tree is
// silent. ID is the type in which it names other nodes.
type Fact[ID ~int64] struct {
	Node ID `json:"node"`
	Traits

	// Control is the hidden checkbox or radio for which this label stands.
	Control *DOMNode[ID] `json:"control"`
	// Hidden is the element's visible content when aria-hidden drops it.
	Hidden *DOMNode[ID] `json:"hidden"`

	// Chrome leaves some elements out of its tree. Such an element wraps the
	// nodes in Covers, or else stands at the first anchor that the tree has.
	Covers  []ID         `json:"covers"`
	Anchors []Anchor[ID] `json:"anchors"`
}

// Traits are the parts of a fact that name no other node.
type Traits struct {
	Inline     bool `json:"inline"`
	Clickable  bool `json:"clickable"`
	Draggable  bool `json:"draggable"`
	Scrollable bool `json:"scrollable"`
	Invisible  bool `json:"invisible"`
	Editor     bool `json:"editor"`
	ReadOnly   bool `json:"readonly"`
	Required   bool `json:"required"`
	Modal      bool `json:"modal"`
	Canvas     bool `json:"canvas"`
	Glyph      bool `json:"glyph"` // its text is the name of an icon in a font

	Preformatted bool `json:"preformatted"`
	// Apart is for a text that a gap keeps from the word before it, and for a
	// phrase that is laid out as a block.
	Apart bool `json:"apart"`
	// Surface is for a drawing or an empty box on which things can be put.
	Surface bool `json:"surface"`
	// Looks says in a few words what only the element's appearance tells.
	Looks string `json:"looks"`
	// Unseen is for a text that nobody can read, and Struck for one that is crossed out.
	Unseen bool `json:"unseen"`
	Struck bool `json:"struck"`

	InputType   string `json:"type"`
	Hint        string `json:"hint"`
	Placeholder string `json:"placeholder"`
	Current     string `json:"current"`
	Sorted      string `json:"sorted"`
	Rows        int    `json:"rows"`
	// Checked is "true" or "false" where the page overrules a concealed input.
	Checked string `json:"checked"`
}

func (t *Traits) needsLine() bool {
	return t.Draggable || t.Scrollable || t.Canvas || t.Surface || t.Preformatted || t.Current != "" || t.Looks != ""
}

func (t *Traits) state() (s State) {
	if t.ReadOnly {
		s |= ReadOnly
	}
	if t.Required {
		s |= Required
	}
	if t.Modal {
		s |= Modal
	}
	return s
}

// Anchor is a place after a node, or at the start of it.
type Anchor[ID ~int64] struct {
	Node   ID   `json:"node"`
	Inside bool `json:"inside"`
}

// DOMNode is a node described by the page, for content that Chrome omits.
type DOMNode[ID ~int64] struct {
	Node     ID             `json:"node"`
	Role     string         `json:"role"`
	Name     string         `json:"name"`
	Value    string         `json:"value"`
	URL      string         `json:"url"`
	Level    int32          `json:"level"`
	Checked  bool           `json:"checked"`
	Disabled bool           `json:"disabled"`
	Children []*DOMNode[ID] `json:"children"`
}

// Document is the captured state of one frame. A node whose children are
// missing from Nodes has not been read yet.
type Document struct {
	ID    DocID
	Root  NodeID
	Body  BackendID
	Nodes map[NodeID]*Raw
	Facts []*Fact[BackendID] // in document order

	// Touched holds nodes that changed before they were first read.
	Touched map[BackendID]bool
	// Frames holds the content of each iframe element.
	Frames map[BackendID]*Document
	// Missing says why a frame has no nodes.
	Missing string
}

// Unread reports whether some of r's children have not been fetched.
func (d *Document) Unread(r *Raw) bool {
	if r.Leaf() {
		return false
	}
	for _, id := range r.Children {
		if d.Nodes[id] == nil {
			return true
		}
	}
	return false
}

// Describes reports whether a fact gives the element as aria-hidden content.
func (d *Document) Describes(id BackendID) bool {
	return slices.ContainsFunc(d.Facts, func(f *Fact[BackendID]) bool {
		return f.Hidden != nil && f.Hidden.has(func(n *DOMNode[BackendID]) bool { return n.Node == id })
	})
}

func (n *DOMNode[ID]) has(match func(*DOMNode[ID]) bool) bool {
	return match(n) || slices.ContainsFunc(n.Children, func(c *DOMNode[ID]) bool { return c.has(match) })
}

// Clone returns a copy that later changes to d and its frames do not affect.
func (d *Document) Clone() *Document {
	c := *d
	c.Nodes, c.Touched = maps.Clone(d.Nodes), nil
	c.Frames = make(map[BackendID]*Document, len(d.Frames))
	for owner, frame := range d.Frames {
		c.Frames[owner] = frame.Clone()
	}
	return &c
}

// Translate renames the nodes that a fact mentions.
func Translate[From, To ~int64](f *Fact[From], rename func(From) To) *Fact[To] {
	out := &Fact[To]{Node: rename(f.Node), Traits: f.Traits, Control: translateDOM(f.Control, rename), Hidden: translateDOM(f.Hidden, rename)}
	for _, id := range f.Covers {
		out.Covers = append(out.Covers, rename(id))
	}
	for _, a := range f.Anchors {
		out.Anchors = append(out.Anchors, Anchor[To]{rename(a.Node), a.Inside})
	}
	return out
}

func translateDOM[From, To ~int64](n *DOMNode[From], rename func(From) To) *DOMNode[To] {
	if n == nil {
		return nil
	}
	out := &DOMNode[To]{Node: rename(n.Node), Role: n.Role, Name: n.Name, Value: n.Value, URL: n.URL, Level: n.Level, Checked: n.Checked, Disabled: n.Disabled}
	for _, c := range n.Children {
		out.Children = append(out.Children, translateDOM(c, rename))
	}
	return out
}
