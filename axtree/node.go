package axtree

import (
	"iter"
	"strconv"
	"strings"
)

const (
	roleText    = "text"
	roleGeneric = "generic"
	roleFrame   = "iframe"
)

// Node is one line of a snapshot, with the lines below it.
type Node struct {
	Key      Key
	Ref      Ref
	Role     string
	Name     string
	Text     string // a control's value, or the node's only text
	State    State
	Level    int32
	Parent   *Node
	Children []*Node

	attrs       string
	marks       marks
	url         string
	placeholder string
	hint        string // what the page suggests for a control with no name
	context     string // the first words of the row that the node is in
	detail      string // more words of that row, where needed, or those of its dialog
	entry       string // the value of a row's field, where nothing else tells the row from others
	raw         *Raw
	doc         *Document

	weakContext bool // context comes from a plain wrapper, not from a row
	ambiguous   bool // another node has the same role and name
	hideName    bool // the lines below say the same
	noRef       bool
	unread      bool
	touched     bool
	interactive bool
	field       bool // a control that takes a label
	item        bool // a plain block that is a row: a record, or one of a long list
	group       bool // a wrapper whose line tells which lines belong together
	synthetic   bool // the role is ours, not Chrome's
}

// Ref is the number by which a caller names an element.
type Ref int

func (r Ref) String() string { return "e" + strconv.Itoa(int(r)) }

// ParseRef reads "e5", also as copied with its wrapping, "[ref=e5]".
func ParseRef(s string) (Ref, bool) {
	s = strings.TrimSpace(s)
	if strings.HasPrefix(s, "[ref=") {
		s = strings.TrimSuffix(s[1:], "]")
	}
	digits, ok := strings.CutPrefix(strings.TrimPrefix(s, "ref="), "e")
	n, err := strconv.ParseUint(digits, 10, 31)
	return Ref(n), ok && err == nil
}

// All yields n and the nodes below it in document order.
func (n *Node) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { n.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, c := range n.Children {
		if !c.walk(yield) {
			return false
		}
	}
	return true
}

func (n *Node) has(match func(*Node) bool) bool {
	return !n.walk(func(c *Node) bool { return !match(c) })
}

// Find returns the line of the element key, or nil.
func (n *Node) Find(key Key) *Node {
	for c := range n.All() {
		if c.Key == key && c.Role != roleText {
			return c
		}
	}
	return nil
}

// Within returns the line of the element key. For a wrapper that has no line,
// it makes one from the lines of its content.
func (n *Node) Within(key Key, ref Ref) *Node {
	if found := n.Find(key); found != nil {
		return found
	}
	wrapper := &Node{Key: key, Ref: ref, Role: roleGeneric, raw: &Raw{}, doc: n.doc}
	only := map[Key]bool{key: true}
	var collect func(parent *Node)
	collect = func(parent *Node) {
		for _, c := range parent.Children {
			if !c.inside(only) {
				collect(c)
				continue
			}
			wrapper.Children = append(wrapper.Children, c)
		}
	}
	collect(n)
	return wrapper
}

// inside reports whether n is, or was inside, one of the elements.
func (n *Node) inside(elements map[Key]bool) bool {
	for r := n.raw; r != nil; r = n.doc.Nodes[r.Parent] {
		if r.Backend != 0 && elements[Key{n.doc.ID, r.Backend}] {
			return true
		}
	}
	return false
}

// Interactive reports whether n is a control or reacts to the pointer.
func (n *Node) Interactive() bool { return n.interactive }

// Words returns the text in and below n.
func (n *Node) Words() string {
	var w strings.Builder
	n.writeWords(&w)
	return w.String()
}

// OpenModal returns the topmost modal dialog, or nil.
func (n *Node) OpenModal() *Node {
	var last *Node
	for c := range n.All() {
		if c.State&Modal != 0 && c.Key.Doc == n.Key.Doc {
			last = c
		}
	}
	return last
}

// StandardRole reports whether other tools would give n the same ARIA role.
func (n *Node) StandardRole() bool {
	return !n.synthetic && n.Role != roleGeneric && n.Role != roleText && n.Role == ariaRole(n.raw.Role)
}

// Label names n in a sentence: its role, its name or first words, and its ref.
func (n *Node) Label() string {
	label := describe(n.Role, n.lead())
	if n.Ref != 0 {
		label += " [ref=" + n.Ref.String() + "]"
	}
	return label
}

func describe(role, name string) string {
	if name == "" {
		return role
	}
	return role + " " + Quote(Clip(name, 80))
}

// plainText reports whether n is text, alone or in a block that says nothing.
func (n *Node) plainText() bool {
	return n.Role == roleText || n.Role == roleGeneric && n.Name == "" && n.attrs == "" && len(n.Children) == 0 && !n.unread
}
