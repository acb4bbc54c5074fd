package axtree

import "strings"

// flow collects the lines below one node, joining adjacent pieces of text.
type flow struct {
	nodes        []*Node
	preformatted bool
	open         *Node // the line that text is being added to
	text         strings.Builder
	// divider goes before the next piece, if digits would meet there.
	divider string
}

// write adds a piece of text; apart says that a gap comes before it. Text with
// other marks starts a line of its own.
func (f *flow) write(doc *Document, r *Raw, apart bool, m marks) {
	if f.open != nil && f.open.marks != m && strings.TrimSpace(r.Name) != "" {
		f.flush()
	}
	if f.open == nil {
		f.open = &Node{Key: Key{Doc: doc.ID}, Role: roleText, noRef: true, marks: m, raw: r, doc: doc}
	}
	switch so := f.text.String(); {
	case so == "" || r.Name == "":
	case f.divider != "" && isDigit(so[len(so)-1]) && isDigit(r.Name[0]):
		f.text.WriteString(f.divider)
	case apart && so[len(so)-1] != '\n':
		f.text.WriteByte(' ')
	}
	f.divider = ""
	f.text.WriteString(r.Name)
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (f *flow) space() {
	if f.open != nil && !f.preformatted {
		f.text.WriteByte(' ')
	}
}

func (f *flow) lineBreak() {
	if f.open != nil {
		f.text.WriteByte('\n')
	}
}

func (f *flow) flush() {
	if f.open == nil {
		return
	}
	if f.preformatted {
		f.open.Text = strings.TrimRight(strings.TrimLeft(cleanValue(f.text.String()), "\n"), " \t\n")
	} else {
		f.open.Text = clean(f.text.String())
	}
	if f.open.Text != "" {
		f.nodes = append(f.nodes, f.open)
	}
	f.open = nil
	f.text.Reset()
}

func (f *flow) add(nodes ...*Node) {
	f.flush()
	f.nodes = append(f.nodes, nodes...)
}

// touch marks the lines from an index on as changed before they were read.
func (f *flow) touch(from int) {
	for _, n := range f.nodes[from:] {
		n.touched = true
	}
	if f.open != nil {
		f.open.touched = true
	}
}
