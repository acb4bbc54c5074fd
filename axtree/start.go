package axtree

// Start returns the key of the element or text at which n's line starts. A line
// of plain text has no key of its own.
func (n *Node) Start() Key {
	if n.Key.Node == 0 && n.raw != nil {
		return Key{n.Key.Doc, n.raw.Backend}
	}
	return n.Key
}
