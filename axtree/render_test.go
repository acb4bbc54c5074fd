package axtree

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestFoldingStaysWithinBudget(t *testing.T) {
	seeds(t, 120, func(r *rand.Rand) error {
		g := &generator{Rand: r}
		long := tag(g.id(), "paragraph", "", text(g.id(), "x"+strings.Repeat(hostile(r), 2000)))
		doc := page(append(g.elements(4), long)...)
		root := show(new(Refs), doc)
		o := Options{Budget: 600 + r.IntN(4000), Depth: pick(r, 0, 0, 2), Interactive: r.IntN(4) == 0}
		if r.IntN(2) == 0 {
			o.Viewport = map[Key]bool{key(r.IntN(g.last)): true}
		}
		for _, n := range []*Node{root, root.Find(key(long.id))} {
			out := Render(n, o)
			if _, err := entries(out.Text); err != nil || len(out.Text) > o.Budget {
				return fmt.Errorf("%d bytes for %+v (%s):\n%s", len(out.Text), o, fmt.Sprint(err), out.Text)
			}
		}
		return nil
	})
}

var foldLine = regexp.MustCompile(`- folded \[ref=e(\d+)\] \[offset=(\d+)\]|\[ref=e(\d+)\] \[folded\]`)

func TestFoldLinesReachEverything(t *testing.T) {
	seeds(t, 40, func(r *rand.Rand) error {
		g := &generator{Rand: r}
		root := show(new(Refs), page(g.elements(4)...))
		byRef, seen, opened := map[string]*Node{}, map[*Node]bool{}, map[string]bool{}
		for n := range root.All() {
			byRef[strconv.Itoa(int(n.Ref))] = n
		}
		budget := 1000 + r.IntN(3000)
		queue := []Output{Render(root, Options{Budget: budget, Viewport: map[Key]bool{key(r.IntN(g.last)): true}})}
		for ; len(queue) > 0; queue = queue[1:] {
			for _, n := range queue[0].Shown {
				seen[n] = true
			}
			for _, m := range foldLine.FindAllStringSubmatch(queue[0].Text, -1) {
				offset, _ := strconv.Atoi(m[2])
				if !opened[m[0]] {
					opened[m[0]] = true
					queue = append(queue, Render(byRef[m[1]+m[3]], Options{Budget: budget, Offset: offset}))
				}
			}
		}
		for n := range root.All() {
			if !seen[n] {
				return fmt.Errorf("no fold line leads to %s", n.Label())
			}
		}
		return nil
	})
}

func TestFoldingKeepsTheEssentials(t *testing.T) {
	list := tag(2, "list", "")
	for i := range 500 {
		list.children = append(list.children, tag(1000+i, "button", fmt.Sprint("Item ", i)))
	}
	list.children[400].state = Focused
	root := show(new(Refs), page(list, tag(3, "heading", "End"), tag(4, "dialog", "Help", tag(5, "button", "OK"))))
	out := Render(root, Options{Budget: 1000, Viewport: map[Key]bool{key(1200): true}})
	for _, part := range []string{`"Item 200"`, `"Item 201"`, `"Item 400" [active]`, `"End"`, `"OK"`, `folded [ref=e2] [offset=0]: 200 buttons, from "Item 0"`} {
		if !strings.Contains(out.Text, part) || !out.Folded {
			t.Errorf("lacks %s:\n%s", part, out.Text)
		}
	}
}

func TestUnreadPartsAreNotPassedOffAsComplete(t *testing.T) {
	doc := page(tag(2, "table", "", tag(3, "row", "", tag(4, "cell", "Edit", tag(5, "button", "Edit")))), tag(6, "link", "Home", text(7, "Home")))
	delete(doc.Nodes, 5)
	delete(doc.Nodes, 7)
	root := show(new(Refs), doc)
	same(t, Render(root, Options{}).Text, `
- generic [ref=e1]:
  - table [ref=e2] [folded]: 1 row, from "Edit"
  - folded [ref=e1] [offset=1]: 1 link, from "Home"`)
	if Fits(root, 1<<20) {
		t.Error("a page with unread parts fits")
	}
}

func TestSearch(t *testing.T) {
	row := func(id int, name string) *el {
		return tag(id, "row", "", tag(id+1, "cell", name), tag(id+2, "cell", "", tag(id+3, "button", "Edit")))
	}
	root := show(new(Refs), page(tag(2, "table", "", row(10, "Ada"), row(20, "Grace"), row(30, "Adam"))))
	found := Search(root, Query{Pattern: regexp.MustCompile("Ada"), Offset: 1})
	same(t, found.Text, `
- generic [ref=e1]:
  - table [ref=e2]:
    - row [ref=e11]:
      - cell "Adam" [ref=e12]
      - cell [ref=e13]:
        - button "Edit" [ref=e14]`)
	if found.Total != 2 || found.Count != 1 || !slices.ContainsFunc(found.Shown, func(n *Node) bool { return n.Key == key(33) }) {
		t.Errorf("got %d of %d matches", found.Count, found.Total)
	}
	if tight := Search(root, Query{Pattern: regexp.MustCompile("Edit"), Budget: 300}); len(tight.Text) > 300 || tight.Count == 0 || tight.Total != 3 {
		t.Errorf("%d of %d matches in %d bytes", tight.Count, tight.Total, len(tight.Text))
	}
}
