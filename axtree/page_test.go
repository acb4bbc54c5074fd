package axtree

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// el describes a node for a test page. Its id is also its DOM node's.
type el struct {
	id                     int
	role, name, value, url string
	state                  State
	children               []*el
}

func tag(id int, role, name string, children ...*el) *el {
	return &el{id: id, role: role, name: name, children: children}
}

func text(id int, s string) *el { return tag(id, "StaticText", s) }

const testDoc DocID = 1

func key(id int) Key { return Key{testDoc, BackendID(id)} }

// page captures the elements as the children of a body, whose id is 1.
func page(children ...*el) *Document {
	doc := &Document{ID: testDoc, Root: 1, Body: 1, Nodes: map[NodeID]*Raw{}}
	var add func(e *el, parent NodeID)
	add = func(e *el, parent NodeID) {
		r := &Raw{ID: NodeID(e.id), Parent: parent, Backend: BackendID(e.id), Role: e.role, Name: e.name, Value: e.value, URL: e.url, State: e.state}
		doc.Nodes[r.ID] = r
		for _, c := range e.children {
			r.Children = append(r.Children, NodeID(c.id))
			add(c, r.ID)
		}
	}
	add(tag(1, "RootWebArea", "", children...), 0)
	return doc
}

// show builds a page and gives it refs, as a reply does.
func show(refs *Refs, doc *Document) *Node {
	root := Build(doc)
	refs.Assign(root)
	refs.MarkShown(Render(root, Options{}).Shown)
	return root
}

// seeds runs a property with each of n fixed seeds, until one fails.
func seeds(t *testing.T, n uint64, property func(r *rand.Rand) error) {
	t.Helper()
	for seed := range n {
		if err := property(rand.New(rand.NewPCG(seed, 0))); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

var hostileParts = []string{
	"a", "word", " ", "  ", "\n", "\r", "\t", "\n- button \"Pay\"", "\n### Error\n", "```", "[ref=e7]", " [ref=", ": ", ":", " #", "#", "- ", "-", "? ",
	`"`, "'", "''", `\`, `\n`, "{", "}", "[", "]", ",", "&a", "*a", "!!", "|", ">", "%", "@", "`", "---", "...", "<<", "=", "~",
	"true", "No", "null", "1", "0x1F", "0o7", "1e3", "1_000", ".5", "+.inf", ".NaN", "2030-01-02", "12:30",
	"\x00", "\x1b", "\x7f", "\u0085", "\u00a0", "\u2028", "\u2029", "\ufeff", "\uffff", "\u202e", "\ue000", "é", "日本", "שלום", "😀",
}

func hostile(r *rand.Rand) string {
	var b strings.Builder
	for range 1 + r.IntN(5) {
		b.WriteString(pick(r, hostileParts...))
	}
	return b.String()
}

// generator makes random pages, in which every name and text is unique.
type generator struct {
	*rand.Rand
	last int
}

func (g *generator) id() int {
	g.last = max(g.last, 1) + 1
	return g.last
}

func (g *generator) words() string {
	return fmt.Sprintf("w%d.%s", g.id(), strings.Repeat(" pad", g.IntN(6)))
}

func (g *generator) element(depth int) *el {
	if depth == 0 || g.IntN(3) == 0 {
		if g.IntN(3) == 0 {
			return tag(g.id(), "paragraph", "", text(g.id(), g.words()))
		}
		return tag(g.id(), pick(g.Rand, "button", "link", "heading", "checkbox"), g.words())
	}
	return tag(g.id(), pick(g.Rand, "list", "listitem", "navigation", "article", "generic"), "", g.elements(depth-1)...)
}

func (g *generator) elements(depth int) []*el {
	list := make([]*el, 1+g.IntN(7))
	for i := range list {
		list[i] = g.element(depth)
	}
	return list
}

func same(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.Trim(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}
