package axtree

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// mutate makes one random change somewhere below parent.
func (g *generator) mutate(parent *el) {
	if len(parent.children) == 0 {
		parent.children = g.elements(0)
		return
	}
	i := g.IntN(len(parent.children))
	e := parent.children[i]
	switch choice := g.IntN(10); {
	case e.role == "StaticText", e.name != "" && choice < 4:
		e.name = g.words()
	case e.name != "" && choice < 6:
		e.state ^= Disabled
	case choice < 7 && e.name == "":
		g.mutate(e)
	case choice < 8:
		parent.children = slices.Insert(parent.children, i, g.element(1))
	case choice < 9:
		parent.children = slices.Delete(parent.children, i, i+1)
	default:
		rest := slices.Delete(parent.children, i, i+1)
		parent.children = slices.Insert(rest, g.IntN(len(rest)+1), e)
	}
}

func bareLine(line string) string { return strings.TrimSuffix(strings.TrimSpace(line), ":") }

func lineSet(root *Node) map[string]bool {
	set := map[string]bool{}
	for line := range strings.SplitSeq(Render(root, Options{}).Text, "\n") {
		set[bareLine(line)] = true
	}
	return set
}

func TestDiffHasEveryChange(t *testing.T) {
	seeds(t, 500, func(r *rand.Rand) error {
		g, refs := &generator{Rand: r}, new(Refs)
		body := tag(1, "", "", g.elements(3)...)
		before := show(refs, page(body.children...))
		for range r.IntN(4) {
			g.mutate(body)
		}
		after := show(refs, page(body.children...))
		diff := Diff(before, after, nil).Text
		if equal := Render(before, Options{}).Text == Render(after, Options{}).Text; equal != (diff == "") {
			return fmt.Errorf("the pages are equal: %v, and the diff is\n%s", equal, diff)
		}
		old, now, told, gone := lineSet(before), lineSet(after), map[string]bool{}, ""
		for line := range strings.Lines(diff) {
			switch line[:2] {
			case added, changed:
				told[bareLine(line[2:])] = true
			case removed:
				gone += line
			}
		}
		for line := range now {
			if !old[line] && !told[line] {
				return fmt.Errorf("the diff lacks %s:\n%s", line, diff)
			}
		}
		for line := range told {
			if !now[line] {
				return fmt.Errorf("the diff invents %s:\n%s", line, diff)
			}
		}
		for n := range before.All() {
			reported := n.noRef || after.Find(n.Key) != nil || n.mereHolder() // the line of its control stands for it
			for a := n; a != nil && !reported; a = a.Parent {
				reported = strings.Contains(gone, "[ref="+a.Ref.String()+"]")
			}
			if !reported {
				return fmt.Errorf("the diff does not say that %s went:\n%s", n.Label(), diff)
			}
		}
		return nil
	})
}

func TestDiffPlacesChangesInTheirRow(t *testing.T) {
	list := func(state State) *Document {
		return page(tag(2, "list", "", tag(3, "listitem", "", &el{id: 4, role: "checkbox", name: "Done", state: state}, text(5, "Buy milk"))))
	}
	refs := new(Refs)
	plain, focused, checked := show(refs, list(0)), show(refs, list(Focused)), show(refs, list(Checked))
	same(t, Diff(plain, checked, nil).Text, `
  - listitem [ref=e3]: # Buy milk
~   - checkbox "Done" [checked] [ref=e4]`)
	if !strings.Contains(Diff(plain, focused, nil).Text, "[active]") {
		t.Error("gaining the focus is no change")
	}
	same(t, Diff(plain, focused, []Key{key(4)}).Text+Diff(focused, plain, nil).Text, "")
}
