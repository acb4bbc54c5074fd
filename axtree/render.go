package axtree

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Options shape a rendered snapshot. The zero value renders everything.
type Options struct {
	Budget      int  // bytes; 0 for no limit
	Depth       int  // levels below the root; 0 for no limit
	Offset      int  // the first child of the root to show, as [Node.Span] counts them
	Interactive bool // only controls, as a flat list
	Detail      Detail
	Boxes       map[Key]Box
	ClipHint    string // follows the count of the bytes that a long text has lost
	// Viewport holds elements that are on screen, with all that is inside
	// them. With it, folding keeps the viewport, the focus, dialogs, the
	// outline and what follows a long list; without it, folding keeps the beginning.
	Viewport map[Key]bool
}

// Detail is how much is shown of what would fit.
type Detail int

// The levels of detail.
const (
	// Everything leaves out only what does not fit.
	Everything Detail = iota
	// Overview also folds long selects and long runs of shapes without text.
	Overview
	// Brief also folds the rows of long lists that are off screen, and is terse.
	Brief
)

// Fits reports whether all of n is known and renders within budget bytes.
func Fits(n *Node, budget int) bool {
	var p printer
	return p.tree("", 0, n, budget) && !p.folded
}

// Render writes the snapshot of root, folded to the budget.
func Render(root *Node, o Options) Output {
	if o.Interactive {
		root = controls(root)
	}
	limit := cmp.Or(o.Budget, math.MaxInt)
	style := printer{boxes: o.Boxes, clipHint: o.ClipHint, flat: o.Interactive, spare: map[*Node]bool{}}
	if o.Detail != Everything {
		lines := slices.Collect(root.All())
		for _, n := range lines {
			spareRuns(style.spare, n)
			if o.Detail == Brief {
				spareRows(style.spare, n.Children, o.Viewport)
			}
		}
		style.terse = o.Detail == Brief && wordy(lines)
	}
	if o.Depth == 0 && o.Offset == 0 {
		p := style
		if p.tree("", p.depthOf(root), root, limit) && !p.unread {
			return p.output()
		}
	}
	style.maxText, style.summaries = o.Budget/4, map[run]string{}
	f := &folder{root: root, options: o, style: style, rank: map[*Node]int{}, top: map[*Node]bool{}}
	f.prioritise()
	// No line is shorter than 8 bytes, which bounds the search.
	most := min(len(f.rank), limit/8+1)
	keep := sort.Search(most, func(n int) bool { return f.print(n+1, limit).Len() > limit })
	return f.print(max(keep, 1), math.MaxInt).output()
}

// controls returns root with the controls below it as its only children.
func controls(root *Node) *Node {
	flat := *root
	flat.Children = nil
	for n := range root.All() {
		if n != root && n.interactive && !n.noRef {
			c := *n
			c.Parent, c.Children, c.unread, c.hideName = &flat, nil, false, false
			if c.Name == "" && c.Text == "" && !valueRoles[c.Role] {
				c.Text = Clip(n.lead(), 80)
			}
			for _, option := range n.Children {
				if option.noRef && option.State&Selected != 0 {
					c.Text = option.Name
				}
			}
			flat.Children = append(flat.Children, &c)
		}
	}
	return &flat
}

// folder ranks the nodes by how much the caller needs them. Showing the first
// n, for the largest n that fits, is the folded snapshot.
type folder struct {
	root    *Node
	options Options
	style   printer // each try at printing starts from a copy
	rank    map[*Node]int
	top     map[*Node]bool // the root's children, which may have another parent
}

type run struct {
	first *Node
	size  int
}

func (f *folder) prioritise() {
	f.rank[f.root] = 0
	var all []*Node
	var collect func(n *Node, depth int)
	collect = func(n *Node, depth int) {
		if f.style.spare[n] {
			return
		}
		all = append(all, n)
		if depth == 1 {
			f.top[n] = true
		}
		if f.options.Depth == 0 || depth < f.options.Depth {
			for _, c := range n.Children {
				collect(c, depth+1)
			}
		}
	}
	for _, c := range f.root.from(f.options.Offset) {
		collect(c, 1)
	}
	start := 0
	if f.options.Viewport != nil {
		start = f.essentials(all)
	}
	for _, n := range slices.Concat(all[start:], all[:start]) {
		// Beyond the first gap there are only scraps, and half a row is worse than none.
		if _, kept := f.rank[n]; !kept && (n.stub() || n.Role == "row" && slices.ContainsFunc(n.Children, (*Node).stub)) {
			return
		}
		f.keep(n)
	}
}

// essentials ranks what folding must keep, and returns where reading goes on.
func (f *folder) essentials(all []*Node) int {
	// At about 60 bytes a line, one part may fill a third of the budget before
	// the next has its turn.
	share := max(f.options.Budget/180, 5)
	var dialogs, visible, outline []*Node
	inDialog, aside, onScreen := map[*Node]bool{}, map[*Node]bool{}, map[*Node]bool{}
	first, start := len(all), -1
	for i, n := range all {
		if n.State&Focused != 0 {
			f.keep(n)
		}
		if IsAside(n.Role) || aside[n.Parent] {
			aside[n] = true
		}
		switch {
		case dialogRoles[n.Role] || inDialog[n.Parent]:
			inDialog[n] = true
			dialogs = append(dialogs, n)
		case onScreen[n.Parent] && n.Parent.Role != roleFrame || n.inside(f.options.Viewport):
			onScreen[n] = true
			visible, first = append(visible, n), min(first, i)
			if start < 0 || !aside[n] {
				start = i
			}
		}
		if n.Role == "heading" || landmarkRoles[n.Role] {
			outline = append(outline, n)
		}
	}
	slices.SortStableFunc(outline, func(a, b *Node) int { return cmp.Compare(a.Level, b.Level) })
	outline = outline[:min(len(outline), share)]
	for _, part := range [][]*Node{
		dialogs[:min(len(dialogs), share)], visible[:min(len(visible), share)], outline[:min(len(outline), share/4)],
		sequels(all[min(first, max(start, 0)):], share/3),
		dialogs, visible, outline,
	} {
		for _, n := range part {
			f.keep(n)
		}
	}
	// What lies between two things on screen is most likely on screen too.
	for _, n := range all[min(first, start+1) : start+1] {
		if !n.stub() {
			f.keep(n)
		}
	}
	return max(start, 0)
}

func (f *folder) keep(n *Node) {
	if _, ok := f.rank[n]; !ok {
		if !f.top[n] {
			f.keep(n.Parent)
		}
		f.rank[n] = len(f.rank)
	}
}

func (f *folder) print(keep, limit int) *printer {
	p := new(f.style)
	kept := func(n *Node) bool {
		rank, ok := f.rank[n]
		return ok && rank < keep
	}
	var write func(n *Node, depth int)
	write = func(n *Node, depth int) {
		if p.Len() > limit || p.omits(n) {
			return
		}
		if n.stub() || len(n.Children) > 0 && !slices.ContainsFunc(n.Children, kept) {
			p.closed("", depth, n)
			return
		}
		if p.passOver(n, depth) {
			write(n.Children[0], depth)
			return
		}
		p.node("", depth, n, len(n.Children) > 0)
		for i := 0; i < len(n.Children); {
			length := slices.IndexFunc(n.Children[i:], kept)
			if length < 0 {
				length = len(n.Children) - i
			}
			if length == 0 {
				write(n.Children[i], depth+1)
				i++
				continue
			}
			p.fold("", depth+1, n, i, n.Children[i:i+length])
			i += length
		}
	}
	write(f.root, p.depthOf(f.root))
	return p
}
