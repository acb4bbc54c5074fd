package axtree

import (
	"slices"
	"strings"
)

// Wrappers have no line, so a flat list cannot tell which price goes with which
// button. This file gives the line back to those that do tell: records, which
// repeat, and messages with their buttons. It looks only at finished lines, so
// a group changes nothing about what is in it.

const (
	// maxRecordLines is the size above which a wrapper is a part of the layout.
	maxRecordLines  = 40
	maxMessageLines = 6
)

// cells adds the content of a block that Chrome ignores. Its text does not run
// on into the next block's: a row of spans is a line of its own.
func (b *builder) cells(r *Raw, f *flow, s scope) {
	lines := b.content(r, s)
	switch {
	case len(lines) == 0:
		f.space()
	case len(lines) == 1 && lines[0].Role == roleText && r.Backend != 0:
		n := &Node{Key: Key{b.doc.ID, r.Backend}, Role: roleGeneric, raw: r, doc: b.doc}
		n.absorb(lines[0])
		f.add(n)
	default:
		f.add(lines...)
	}
}

// block is a run of lines that wrappers hold, or with no parts a single line.
type block struct {
	outer, inner *Raw // the first and last of the wrappers that hold just these
	depth        int  // of inner
	lines        []*Node
	parts        []*block
}

// group returns the lines below the node holder, with their groups.
func (b *builder) group(lines []*Node, holder NodeID, inRow bool) []*Node {
	for _, n := range lines {
		// What has yet to be read would regroup the rest, and move the offsets of folds.
		if len(n.Children) > 0 && n.Role != roleFrame && !n.field && !n.unread && !controlRoles[n.Role] {
			n.Children = b.group(n.Children, n.raw.ID, inRow || n.rowLike())
		}
	}
	if len(lines) < 3 {
		return lines
	}
	paths := make([][]*Raw, len(lines))
	for i, n := range lines {
		for r := b.node(n.raw.Parent); r != nil && r.ID != holder; r = b.node(r.Parent) {
			if r.Backend != 0 {
				paths[i] = append(paths[i], r)
			}
		}
		slices.Reverse(paths[i])
	}
	return b.regroup(split(lines, paths, 0), inRow)
}

// split makes the block of lines whose paths of wrappers agree up to a depth.
func split(lines []*Node, paths [][]*Raw, depth int) *block {
	whole := &block{lines: lines}
	if len(lines) == 1 {
		return whole
	}
	together := func(i, j int) bool {
		return depth < len(paths[i]) && depth < len(paths[j]) && paths[i][depth] == paths[j][depth]
	}
	for ; together(0, len(lines)-1); depth++ {
		whole.inner, whole.depth = paths[0][depth], depth
		if whole.outer == nil {
			whole.outer = whole.inner
		}
	}
	for from, to := 0, 1; from < len(lines); from, to = to, to+1 {
		for to < len(lines) && together(from, to) {
			to++
		}
		whole.parts = append(whole.parts, split(lines[from:to], paths[from:to], depth))
	}
	return whole
}

// census counts what repeats within a block.
type census struct {
	controls map[control]int
	shapes   map[shape]int
}

type control struct{ role, name, hint string }

// shape is what like records share, though one may have a badge or a line more.
type shape struct {
	depth int
	roles string
}

func (k *block) controls() map[control]int {
	count := map[control]int{}
	for _, line := range k.lines {
		for n := range line.All() {
			if n.interactive && !n.noRef {
				count[control{n.Role, n.Name + n.ownText(), n.hint}]++
			}
		}
	}
	return count
}

// ownText is n's text, unless that is a value.
func (n *Node) ownText() string {
	if valueRoles[n.Role] {
		return ""
	}
	return n.Text
}

func (k *block) shape() shape {
	var roles []string
	for _, n := range k.lines {
		if n.Role != roleText && n.Role != roleGeneric && n.Role != "paragraph" && n.Role != "img" {
			roles = append(roles, n.Role)
		}
	}
	slices.Sort(roles)
	return shape{k.depth, strings.Join(slices.Compact(roles), " ")}
}

func (k *block) countShapes(shapes map[shape]int) {
	for _, part := range k.parts {
		if part.mayBeRecord() {
			shapes[part.shape()]++
		}
		part.countShapes(shapes)
	}
}

// regroup returns the lines of a block, with a line for each group within it.
func (b *builder) regroup(whole *block, inRow bool) []*Node {
	if !slices.ContainsFunc(whole.parts, func(part *block) bool { return part.parts != nil }) {
		return whole.lines
	}
	c := census{whole.controls(), map[shape]int{}}
	whole.countShapes(c.shapes)
	var walk func(k *block) []*Node
	walk = func(k *block) (lines []*Node) {
		records := c.records(k.parts)
		for i, part := range k.parts {
			switch {
			case part.parts == nil:
				lines = append(lines, part.lines...)
			case records[i]:
				lines = append(lines, b.wrap(part.outer, b.regroup(part, true), true))
			default:
				inner := walk(part)
				if !inRow && isMessage(inner) {
					inner = []*Node{b.wrap(part.inner, inner, false)}
				}
				lines = append(lines, inner...)
			}
		}
		return lines
	}
	return walk(whole)
}

func (b *builder) wrap(r *Raw, lines []*Node, record bool) *Node {
	return &Node{Key: Key{b.doc.ID, r.Backend}, Role: roleGeneric, Children: lines, raw: r, doc: b.doc, group: true, item: record}
}

// records marks the siblings that are records. Where most are, so is the odd one out.
func (c census) records(siblings []*block) []bool {
	marks, count := make([]bool, len(siblings)), 0
	for i, k := range siblings {
		if k.mayBeRecord() && c.repeats(k) {
			marks[i] = true
			count++
		}
	}
	if count >= 2 && 2*count > len(siblings) {
		for i, k := range siblings {
			marks[i] = marks[i] || k.mayBeRecord() && slices.ContainsFunc(k.lines, (*Node).says)
		}
	}
	return marks
}

// says reports whether n is there to be read, and is no row or list of its own.
func (n *Node) says() bool {
	return !n.interactive && !n.has((*Node).rowLike) && n.firstWords(true) != ""
}

func (k *block) mayBeRecord() bool {
	size := 0
	for _, line := range k.lines {
		if line.has(func(*Node) bool { size++; return size > maxRecordLines }) {
			return false
		}
	}
	return k.parts != nil && !k.isRowOfCards()
}

// isRowOfCards reports whether k only holds blocks that repeat a control.
func (k *block) isRowOfCards() bool {
	if slices.ContainsFunc(k.parts, func(part *block) bool { return part.parts == nil }) {
		return false
	}
	all := k.controls()
	for name, count := range k.parts[0].controls() {
		if all[name] > count {
			return true
		}
	}
	return false
}

// repeats reports whether a reader could take a line of k for another block's.
func (c census) repeats(k *block) bool {
	twin, unique := false, false
	for name, count := range k.controls() {
		twin = twin || c.controls[name] > count
		unique = unique || c.controls[name] == count && name.name != "" && name.role != "button"
	}
	says := slices.ContainsFunc(k.lines, (*Node).says)
	if twin {
		return says || unique
	}
	// A field has its label in its name.
	return says && c.shapes[k.shape()] > 1 && !slices.ContainsFunc(k.lines, func(n *Node) bool { return n.field })
}

// isMessage reports whether the lines are a text and then the buttons that answer it.
func isMessage(lines []*Node) bool {
	button := slices.IndexFunc(lines, func(n *Node) bool { return n.Role == "button" })
	return button > 0 && len(lines) <= maxMessageLines &&
		slices.ContainsFunc(lines[:button], func(n *Node) bool { return n.Role != "heading" && !n.interactive && hasWords(n.Text) }) &&
		!slices.ContainsFunc(lines, func(n *Node) bool { return n.field || n.group })
}

// Group reports whether n has its line only to tell which lines belong together.
func (n *Node) Group() bool { return n.group || n.item }

// Span is the number of offsets that n's children take. A group counts as its
// lines, so that an offset holds when reading more of the page regroups them.
func (n *Node) Span() int { return offsets(n.Children) }

func offsets(lines []*Node) (count int) {
	for _, n := range lines {
		if n.group {
			count += n.Span()
		} else {
			count++
		}
	}
	return count
}

// from returns n's children from the one that holds an offset.
func (n *Node) from(offset int) []*Node {
	for i := range n.Children {
		offset -= offsets(n.Children[i : i+1])
		if offset < 0 {
			return n.Children[i:]
		}
	}
	return nil
}

// Texts returns the words by which a row or group may be known, the likeliest first.
func (n *Node) Texts() []string {
	texts := []string{n.lead()}
	for c := range n.All() {
		if words := c.firstWords(false); len(c.Children) == 0 && !slices.Contains(texts, words) {
			texts = append(texts, words)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return !hasWords(text) })
}

// staysBeside reports whether the first words of a group that has lost its line are still around n.
func (n *Node) staysBeside(signature string) bool {
	around := n
	for i := 0; i < 2 && around.Parent != nil && !around.group; i++ {
		around = around.Parent
	}
	return around.has(func(c *Node) bool {
		words := c.firstWords(true)
		return words == signature || words != "" && strings.HasSuffix(signature, " "+words) || c.Name == signature
	})
}
