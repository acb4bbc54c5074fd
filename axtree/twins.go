package axtree

// Twin pairs an element that left the snapshot with the one identical element
// that stands in its place.
type Twin struct{ Old, New *Node }

// Twins finds the topmost such pairs between two snapshots; after has no refs
// yet. An element that is merely hidden has no twin, and only the page can
// tell: the caller passes the pairs whose Old has left the DOM to Follow.
func (r *Refs) Twins(before, after *Node) []Twin {
	var pairs []Twin
	var walk func(a, b *Node)
	walk = func(a, b *Node) {
		same, twins := r.pair(a, b)
		pairs = append(pairs, twins...)
		for _, p := range same {
			walk(p.Old, p.New)
		}
	}
	walk(before, after)
	return pairs
}

// Follow moves the refs of t.Old, and of what was in it, to their twins.
func (r *Refs) Follow(t Twin) {
	if e := r.entries[t.Old.Ref]; e != nil && e.key == t.Old.Key && t.Old.Key != t.New.Key {
		e.key = t.New.Key
		r.byKey[t.New.Key] = t.Old.Ref
	}
	same, twins := r.pair(t.Old, t.New)
	for _, p := range append(same, twins...) {
		r.Follow(p)
	}
}

// pair matches the children of a and b: those with content that are the same
// element, and those that are twins.
func (r *Refs) pair(a, b *Node) (same, twins []Twin) {
	if len(a.Children) == 0 || len(b.Children) == 0 {
		return nil, nil
	}
	gone := make(map[Key]*Node, len(a.Children))
	for _, n := range a.Children {
		if !n.noRef {
			gone[n.Key] = n
		}
	}
	var fresh []*Node
	for _, n := range b.Children {
		if old := gone[n.Key]; old != nil {
			delete(gone, n.Key)
			if len(n.Children) > 0 {
				same = append(same, Twin{old, n})
			}
		} else if _, known := r.byKey[n.Key]; !known && !n.noRef {
			fresh = append(fresh, n)
		}
	}
	if len(gone) == 0 || len(fresh) == 0 {
		return same, nil
	}
	olds, news := byLikeness(a.Children), byLikeness(b.Children)
	for _, n := range fresh {
		like := n.likeness()
		if len(olds[like]) != 1 || len(news[like]) != 1 {
			continue
		}
		if old := olds[like][0]; gone[old.Key] != nil && old.Key.Doc == n.Key.Doc {
			twins = append(twins, Twin{old, n})
		}
	}
	return same, twins
}

// likeness is what an element and its twin have in common.
func (n *Node) likeness() identity {
	like := n.identity()
	// A wrapper's first words count as much as a row's once they are needed to
	// tell like-named controls apart; rows are matched by their own.
	if !n.weakContext {
		like.context = ""
	}
	if !n.rowLike() {
		like.entry = ""
	}
	if like.name == "" && n.interactive {
		like.name = n.hint
	}
	return like
}

func byLikeness(nodes []*Node) map[identity][]*Node {
	groups := make(map[identity][]*Node, len(nodes))
	for _, n := range nodes {
		if !n.noRef {
			groups[n.likeness()] = append(groups[n.likeness()], n)
		}
	}
	return groups
}
