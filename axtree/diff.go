package axtree

import (
	"math"
	"slices"
	"sort"
)

// The prefixes of a diff's lines.
const (
	added   = "+ "
	removed = "- "
	changed = "~ "
	context = "  "
)

// briefLines is how much is shown of a subtree that changed before it was read.
const briefLines = 8

// Diff lists the lines that differ between two snapshots of one page, under
// the ancestors that place them; of what went, only the top line. Its text is empty when
// nothing differs. Gaining the focus is a change, except for the elements in
// acted; losing it is not.
func Diff(before, after *Node, acted []Key) Output {
	d := differ{printer: printer{spare: map[*Node]bool{}}, acted: acted}
	d.compare(before, after)
	out := d.output()
	if wordy(out.Shown) {
		d = differ{printer: printer{spare: d.spare, terse: true}, acted: acted}
		d.compare(before, after)
		out = d.output()
	}
	// A caller who sees a row or dialog change knows what the controls in it now mean.
	for _, n := range out.Shown {
		if n.rowLike() || dialogRoles[n.Role] {
			out.Shown = slices.AppendSeq(out.Shown, n.All())
		}
	}
	return out
}

type differ struct {
	printer
	acted   []Key
	path    []*Node // the ancestors of what is being compared
	written []int   // the places in path of those that have a line
}

// place writes the ancestors that tell where a change is, and returns its
// depth. They are its parent, and the row, dialog or named part around that.
func (d *differ) place() int {
	parent := len(d.path) - 1
	for _, at := range [...]int{landmark(d.path), parent} {
		if at >= 0 && (len(d.written) == 0 || at > d.written[len(d.written)-1]) {
			d.ancestor(context, len(d.written), d.path[at])
			d.written = append(d.written, at)
		}
	}
	return len(d.written)
}

// landmark returns the place in path of the node that best tells where its end is, or -1.
func landmark(path []*Node) int {
	named := -1
	for i, n := range slices.Backward(path) {
		if n.rowLike() || dialogRoles[n.Role] || n.Role == roleFrame {
			return i
		}
		if named < 0 && (n.Name != "" || landmarkRoles[n.Role]) {
			named = i
		}
	}
	return named
}

func (d *differ) differs(a, b *Node) bool {
	if b.State&^a.State&Focused != 0 && !slices.Contains(d.acted, b.Key) {
		return true
	}
	renamed := a.Name != b.Name && (!a.hideName || !b.hideName)
	return renamed || a.Role != b.Role || a.Text != b.Text || a.attrs != b.attrs || a.marks != b.marks || a.url != b.url || a.placeholder != b.placeholder
}

func (d *differ) compare(a, b *Node) {
	if b.touched || a.stub() && !b.stub() {
		if b.touched || d.differs(a, b) {
			d.brief(changed, d.place(), b, briefLines)
		}
		return
	}
	differs := d.differs(a, b)
	if differs {
		d.node(changed, d.place(), b, len(b.Children) > 0)
	}
	if b.stub() || len(a.Children)+len(b.Children) == 0 {
		return
	}
	at := len(d.path)
	d.path = append(d.path, b)
	if differs {
		d.written = append(d.written, at)
	}
	d.children(d.unwrapped(a.Children, b.Children))
	d.path = d.path[:at]
	d.written = slices.DeleteFunc(d.written, func(i int) bool { return i == at })
}

func sameLines(before, after []*Node) bool {
	return slices.EqualFunc(before, after, func(a, b *Node) bool { return a.lineID() == b.lineID() })
}

// unwrapped replaces with their content the wrappers that have gained or lost
// their line, as a box does when it starts to scroll. Each gets one line.
func (d *differ) unwrapped(before, after []*Node) (was, now []*Node) {
	if sameLines(before, after) {
		return before, after
	}
	regrouped := false
	now = dissolve(after, before, func(n *Node) {
		d.shown = append(d.shown, n)
		d.start(added, d.place())
		d.WriteString(d.key(n, "") + " # around " + Quote(Clip(n.lead(), 40)) + "\n")
	})
	was = dissolve(before, now, func(n *Node) {
		d.mention(changed, d.place(), &Node{Role: n.Role, Ref: n.Ref, Children: n.Children})
		if n.group {
			regrouped = true
		}
	})
	if regrouped { // the caller has seen that those lines are in no group any more
		for _, n := range now {
			if slices.ContainsFunc(was, func(old *Node) bool { return old.Ref == n.Ref && old.Parent.group }) {
				d.shown = slices.AppendSeq(d.shown, n.All())
			}
		}
	}
	return was, now
}

// dissolve opens the nameless wrappers that others lacks and whose content it has.
func dissolve(lines, others []*Node, report func(*Node)) []*Node {
	known := make(map[Ref]bool, len(others))
	for _, n := range others {
		known[n.Ref] = !n.noRef
	}
	// One wrapper may take over from another, as a card does from the box around it.
	inside := map[Ref]bool{}
	for _, n := range others {
		if n.Group() {
			for _, c := range n.Children {
				inside[c.Ref] = !c.noRef
			}
		}
	}
	var wraps func(n *Node) bool
	wraps = func(n *Node) bool {
		return n.Role == roleGeneric && n.Name == "" && !known[n.Ref] &&
			slices.ContainsFunc(n.Children, func(c *Node) bool { return known[c.Ref] || inside[c.Ref] || wraps(c) })
	}
	var open func(flat, lines []*Node) []*Node
	open = func(flat, lines []*Node) []*Node {
		for _, n := range lines {
			if wraps(n) {
				report(n)
				flat = open(flat, n.Children)
			} else {
				flat = append(flat, n)
			}
		}
		return flat
	}
	return open(nil, lines)
}

func (d *differ) children(before, after []*Node) {
	if sameLines(before, after) {
		for i, n := range after {
			d.compare(before[i], n)
		}
		return
	}
	match := align(before, after)
	stays := increasing(match)
	next := 0
	drop := func(upTo int) {
		d.gone(before[min(next, upTo):upTo])
		next = max(next, upTo)
	}
	// What is new in a list, or has moved, is shown beside a neighbour.
	ordered := func(i, neighbour int) bool {
		return match[i] >= 0 && !after[i].noRef || after[i].Role == after[neighbour].Role && (after[i].rowLike() || after[i].interactive)
	}
	lead := slices.Index(stays, true)
	written := false // the last node that stayed has a line
	d.spareNew(after, stays)
	for i := 0; i < len(after); i++ {
		n := after[i]
		if stays[i] {
			drop(match[i])
			length := d.Len()
			d.compare(before[next], n)
			if written = d.Len() > length; !written && i == lead && i > 0 && ordered(i-1, i) {
				d.mention(context, d.place(), n)
				written = true
			}
			next++
			continue
		}
		if i == 0 || stays[i-1] {
			// What went from this gap comes before what came into it.
			end := len(before)
			if j := slices.Index(stays[i:], true); j >= 0 {
				end = match[i+j]
			}
			if i > 0 && !written && ordered(i, i-1) {
				d.mention(context, d.place(), after[i-1])
			}
			drop(end)
		}
		lines, _ := d.first(added, d.place(), after[i:], math.MaxInt)
		i += lines - 1
	}
	drop(len(before))
}

// spareNew folds the long runs among and within the children that are new.
func (d *differ) spareNew(after []*Node, stays []bool) {
	fresh := &Node{Role: d.path[len(d.path)-1].Role}
	for i, n := range after {
		if !stays[i] {
			fresh.Children = append(fresh.Children, n)
		}
	}
	for n := range fresh.All() {
		spareRuns(d.spare, n)
		spareRows(d.spare, n.Children, nil)
	}
}

// gone writes a run of removed lines. Of many alike, the first few and a count say enough.
func (d *differ) gone(run []*Node) {
	alike := len(run) > 3*samples && !slices.ContainsFunc(run[samples:], func(n *Node) bool { return n.Role != run[samples].Role })
	for i, n := range run {
		if alike && i == samples {
			d.start(removed, d.place())
			d.WriteString("folded: " + d.summary(run[i:]) + "\n")
			return
		}
		d.mention(removed, d.place(), n.held()) // a terse reply has shown no other line
	}
}

// lineID tells whether two lines are about the same thing.
type lineID struct {
	ref  Ref
	key  Key
	text string
}

func (n *Node) lineID() lineID {
	switch {
	case !n.noRef:
		return lineID{ref: n.Ref}
	case n.Key.Node != 0:
		return lineID{key: n.Key}
	}
	return lineID{text: n.Role + n.Name + n.Text}
}

// align returns, for each node of after, its index in before or -1.
func align(before, after []*Node) []int {
	places := make(map[lineID][]int, len(before))
	for i, n := range before {
		places[n.lineID()] = append(places[n.lineID()], i)
	}
	match := make([]int, len(after))
	last := -1
	for i, n := range after {
		match[i] = -1
		id := n.lineID()
		at := places[id]
		// Repeated text belongs after the element that it follows.
		for len(at) > 1 && at[0] < last {
			at = at[1:]
		}
		if len(at) > 0 {
			match[i], places[id] = at[0], at[1:]
			if !n.noRef {
				last = at[0]
			}
		}
	}
	return match
}

// increasing marks a longest increasing run of the non-negative values: the
// nodes that did not move.
func increasing(values []int) []bool {
	var tails []int
	previous := make([]int, len(values))
	for i, v := range values {
		if v < 0 {
			continue
		}
		at := sort.Search(len(tails), func(j int) bool { return values[tails[j]] >= v })
		previous[i] = -1
		if at > 0 {
			previous[i] = tails[at-1]
		}
		if at == len(tails) {
			tails = append(tails, i)
		}
		tails[at] = i
	}
	marked := make([]bool, len(values))
	if len(tails) > 0 {
		for i := tails[len(tails)-1]; i >= 0; i = previous[i] {
			marked[i] = true
		}
	}
	return marked
}
