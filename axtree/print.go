package axtree

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Box is an element's place in the viewport, in CSS pixels.
type Box struct{ X, Y, Width, Height int }

// Output is rendered text and the nodes that it shows.
type Output struct {
	Text   string
	Shown  []*Node
	Folded bool // some lines were left out
	Terse  bool // the addresses of links within the site, or closed menus, were left out
}

// printer writes snapshot lines.
type printer struct {
	strings.Builder
	shown    []*Node
	maxText  int // 0 for no limit
	clipHint string
	boxes    map[Key]Box
	folded   bool
	unread   bool // some of what was left out is not known
	flat     bool // a list of controls, out of their rows
	terse    bool
	unlinked bool // an address or a link was left out for being terse
	// spare holds the lines that are folded whatever the budget.
	spare map[*Node]bool
	// summaries, when set, spares repeated tries at folding the same work.
	summaries map[run]string
}

func (p *printer) output() Output {
	return Output{Text: strings.TrimSuffix(p.String(), "\n"), Shown: p.shown, Folded: p.folded, Terse: p.unlinked}
}

func (p *printer) start(prefix string, depth int) {
	p.WriteString(prefix)
	for range depth {
		p.WriteString("  ")
	}
	p.WriteString("- ")
}

func (p *printer) key(n *Node, extra string) string {
	if p.terse {
		n = n.tersely()
	}
	rest := n.brackets()
	if n.State&Focused != 0 {
		rest += " [active]"
	}
	if !n.noRef {
		rest += " [ref=" + n.Ref.String() + "]"
	}
	if b, ok := p.boxes[n.Key]; ok && !n.noRef {
		rest += fmt.Sprintf(" [box=%d,%d,%d,%d]", b.X, b.Y, b.Width, b.Height)
	}
	if n.Name == "" || n.hideName && (len(n.Children) > 0 || n.Text != "") {
		return mappingKey(n.Role + rest + extra)
	}
	// Escapes can make a name several times longer.
	for limit := maxName; ; limit /= 2 {
		if key := mappingKey(n.Role + " " + Quote(Clip(n.Name, limit)) + rest + extra); len(key) <= maxKey || limit == 0 {
			return key
		}
	}
}

func (p *printer) text(s string) string {
	if p.maxText == 0 {
		return scalar(s)
	}
	// Escapes can make a text several times longer.
	for limit := p.maxText; ; limit /= 2 {
		text := s
		if len(s) > limit {
			text = Clip(s, limit) + " (" + strconv.Itoa(len(s)-limit) + " more bytes" + p.clipHint + ")"
		}
		if text = scalar(text); len(text) <= p.maxText*5/4+60 {
			return text
		}
	}
}

// node writes n's own lines; open says that lines for its children follow.
func (p *printer) node(prefix string, depth int, n *Node, open bool) {
	p.shown = append(p.shown, n)
	if depth < 0 {
		return
	}
	p.start(prefix, depth)
	p.WriteString(p.key(n, ""))
	url := n.url
	if p.terse && n.plainLink() {
		url, p.unlinked = "", true
	}
	nested := open || url != "" || n.placeholder != ""
	switch {
	case nested:
		p.WriteByte(':')
	case n.Text != "":
		p.WriteString(": " + p.text(n.Text))
	}
	if p.flat && n.ambiguous && n.context != n.Name {
		p.comment(n.context)
	}
	p.WriteByte('\n')
	p.property(prefix, depth+1, "/url", url)
	p.property(prefix, depth+1, "/placeholder", n.placeholder)
	if nested {
		p.property(prefix, depth+1, roleText, n.Text)
	}
}

func (p *printer) property(prefix string, depth int, name, value string) {
	if value != "" {
		p.start(prefix, depth)
		p.WriteString(name + ": " + p.text(value) + "\n")
	}
}

// tree writes n and all below it, and gives up once the text passes limit.
func (p *printer) tree(prefix string, depth int, n *Node, limit int) bool {
	if n.stub() {
		p.unread = true
		p.closed(prefix, depth, n)
		return p.Len() <= limit
	}
	if p.omits(n) {
		return true
	}
	if p.passOver(n, depth) {
		return p.tree(prefix, depth, n.Children[0], limit)
	}
	p.node(prefix, depth, n, len(n.Children) > 0)
	for i := 0; i < len(n.Children); {
		written, fits := p.first(prefix, depth+1, n.Children[i:], limit)
		if !fits {
			return false
		}
		i += written
	}
	return p.Len() <= limit
}

// depthOf returns the depth of a page's root. At -1 it has no line, and indents nothing.
func (p *printer) depthOf(root *Node) int {
	if p.terse && root.Role == roleGeneric && root.Name+root.Text+root.brackets() == "" && p.boxes == nil {
		return -1
	}
	return 0
}

// omits reports whether n gets no line.
func (p *printer) omits(n *Node) bool {
	omitted := p.terse && n.inClosedMenu()
	p.unlinked = p.unlinked || omitted
	return omitted
}

// passOver reports whether n's child is written in its place.
func (p *printer) passOver(n *Node, depth int) bool {
	if !p.terse || depth <= 0 || !n.mereHolder() {
		return false
	}
	p.shown = append(p.shown, n)
	return true
}

// first writes the first of some lines, or the run of spare siblings that
// starts with it, and returns how many that was.
func (p *printer) first(prefix string, depth int, lines []*Node, limit int) (written int, fits bool) {
	parent := lines[0].Parent
	for written < len(lines) && p.spare[lines[written]] && lines[written].Parent == parent {
		written++
	}
	if written == 0 {
		return 1, p.tree(prefix, depth, lines[0], limit)
	}
	p.fold(prefix, depth, parent, slices.Index(parent.Children, lines[0]), lines[:written])
	return written, p.Len() <= limit
}

// brief writes n and at most lines lines below it, and returns how many of
// those are left.
func (p *printer) brief(prefix string, depth int, n *Node, lines int) int {
	if n.stub() || lines <= 0 && len(n.Children) > 0 {
		p.closed(prefix, depth, n)
		return lines
	}
	p.node(prefix, depth, n, len(n.Children) > 0)
	for i, c := range n.Children {
		if lines <= 0 {
			p.fold(prefix, depth+1, n, i, n.Children[i:])
			break
		}
		lines = p.brief(prefix, depth+1, c, lines-1)
	}
	return lines
}

// closed writes n with a summary in place of its children.
func (p *printer) closed(prefix string, depth int, n *Node) {
	p.folded = true
	p.shown = append(p.shown, n)
	p.start(prefix, depth)
	p.WriteString(p.key(n, " [folded]") + ": " + p.summary(n.Children) + "\n")
}

// fold writes one line for a run of parent's children that starts at an index.
func (p *printer) fold(prefix string, depth int, parent *Node, index int, nodes []*Node) {
	p.folded = true
	p.start(prefix, depth)
	p.WriteString("folded")
	if !parent.noRef {
		fmt.Fprintf(p, " [ref=%s] [offset=%d]", parent.Ref, offsets(parent.Children[:max(index, 0)]))
	}
	if p.flat {
		p.WriteString(" [interactive]")
	}
	p.WriteString(": " + p.summary(nodes) + "\n")
}

func (p *printer) summary(nodes []*Node) string {
	if p.summaries == nil || len(nodes) == 0 {
		return scalar(summary(nodes))
	}
	r := run{nodes[0], len(nodes)}
	if p.summaries[r] == "" {
		p.summaries[r] = scalar(summary(nodes))
	}
	return p.summaries[r]
}

// ancestor writes n as the place of the lines below it.
func (p *printer) ancestor(prefix string, depth int, n *Node) {
	p.shown = append(p.shown, n)
	p.start(prefix, depth)
	p.WriteString(p.key(n.tersely(), "") + ":")
	if n.hideName || n.rowLike() {
		p.comment(n.caption())
	}
	p.WriteByte('\n')
}

// mention writes one short line by which the caller can recognise n.
func (p *printer) mention(prefix string, depth int, n *Node) {
	p.start(prefix, depth)
	p.WriteString(p.key(n.tersely(), ""))
	if n.Text != "" {
		p.WriteString(": " + scalar(Clip(n.Text, 100)))
	} else {
		p.comment(n.caption())
	}
	p.WriteByte('\n')
}

func (p *printer) comment(words string) {
	if words != "" {
		p.WriteString(" # " + Inline(Clip(words, 40)))
	}
}

// stub reports whether n's content is unknown. The name of an unread link or
// heading already says what it holds; that of a cell may hide a button.
func (n *Node) stub() bool {
	return n.unread && len(n.Children) == 0 && (n.Name == "" || !namedByContent[n.Role] || cellRoles[n.Role])
}
