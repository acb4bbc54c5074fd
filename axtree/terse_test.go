package axtree

import (
	"fmt"
	"strings"
	"testing"
)

func linkItems(count int) *el {
	list := tag(2, "list", "")
	for i := range count {
		list.children = append(list.children, tag(100+2*i, "listitem", "", &el{id: 101 + 2*i, role: "link", name: fmt.Sprint("Page ", i), url: fmt.Sprint("/", i)}))
	}
	return list
}

func has(t *testing.T, text string, want bool, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			t.Errorf("has %q: %v, want %v, in\n%s", part, !want, want, text)
		}
	}
}

func TestTerseKeepsTheAddressesThatTell(t *testing.T) {
	link := func(id int, name, url string) *el { return &el{id: id, role: "link", name: name, url: url} }
	others := []*el{link(3, "Docs", "https://example.com/"), link(4, "7", "/stars"), link(5, "More", "/a"), link(6, "More", "/b")}
	refs := new(Refs)
	empty, root := show(refs, page(tag(9, "button", "Load"))), show(refs, page(append(others, linkItems(20))...))
	for _, out := range []Output{Render(root, Options{Detail: Brief}), Diff(empty, root, nil)} {
		has(t, out.Text, true, `link "Page 19" [ref=`, "https://example.com/", "/stars", "/url: /a", "/url: /b")
		has(t, out.Text, false, "/url: /19", "listitem")
		if !out.Terse {
			t.Error("the output does not say that it is terse")
		}
	}
	has(t, Render(root, Options{Detail: Overview}).Text, true, "/url: /19", "listitem")
	has(t, Render(show(new(Refs), page(linkItems(3))), Options{Detail: Brief}).Text, true, "/url: /2", "listitem")
}

func TestTerseLeavesOutClosedMenusAndWrappers(t *testing.T) {
	link := func(id int, name, url string) *el { return &el{id: id, role: "link", name: name, url: url} }
	doc := page(
		tag(3, "navigation", "Site", tag(4, "list", "", tag(5, "listitem", "", link(6, "Tools", "/tools"), link(7, "Import", "/import")))),
		tag(8, "listitem", "", link(9, "#13", "/issues/13"), link(10, "Close", "/close")),
		tag(11, "generic", "", tag(12, "option", "Quote")), linkItems(20))
	doc.Facts = []*Fact[BackendID]{
		{Node: 7, Traits: Traits{Invisible: true}}, {Node: 10, Traits: Traits{Invisible: true}}, {Node: 11, Traits: Traits{Draggable: true}},
	}
	root := show(new(Refs), doc)
	terse := Render(root, Options{Detail: Brief}).Text
	has(t, terse, true, `link "Tools"`, `link "#13"`, `link "Close" [invisible]`, `option "Quote" [draggable]`)
	has(t, terse, false, "Import", "/issues/13", "generic [draggable]")
	has(t, Render(root, Options{}).Text, true, `link "Import" [invisible]`, "/issues/13")
}

func TestBriefFoldsTheMiddleOfALongList(t *testing.T) {
	table := tag(2, "table", "")
	for i := range 100 {
		id := 100 + 10*i
		table.children = append(table.children, tag(id, "row", "", tag(id+1, "cell", fmt.Sprintf("Row %d.", i)), tag(id+2, "checkbox", "Pick")))
	}
	table.children[40].children[1].state = Checked
	root := show(new(Refs), page(table, tag(3, "link", "Next")))
	out := Render(root, Options{Detail: Brief, Viewport: map[Key]bool{key(100 + 10*60): true}})
	has(t, out.Text, true, `cell "Row 19."`, "folded [ref=e2] [offset=20]: 20 rows", `cell "Row 40."`, `cell "Row 60."`, `cell "Row 99."`, `"Next"`)
	has(t, out.Text, false, "Row 30.", "Row 70.")
	has(t, Render(root, Options{Detail: Overview}).Text, false, "folded")
}

func TestDiffOfAWrapperThatComesAndGoes(t *testing.T) {
	box := func(scrolls bool, more ...*el) *Document {
		doc := page(tag(2, "generic", "", append([]*el{tag(3, "button", "One"), tag(4, "button", "Two")}, more...)...))
		doc.Facts = []*Fact[BackendID]{{Node: 2, Traits: Traits{Scrollable: scrolls}}}
		return doc
	}
	refs := new(Refs)
	short, long := show(refs, box(false)), show(refs, box(true, tag(5, "heading", "Three")))
	same(t, Diff(short, long, nil).Text, `
  - generic [ref=e1]:
+   - generic [scrollable] [ref=e4] # around "One"
+   - heading "Three" [ref=e5]`)
	same(t, Diff(long, short, nil).Text, `
  - generic [ref=e1]:
~   - generic [ref=e4] # One
-   - heading "Three" [ref=e5]`)
}

func TestDiffCountsManyRemovedLines(t *testing.T) {
	list := func(count int) *Document {
		box := tag(2, "listbox", "Tags")
		for i := range count {
			box.children = append(box.children, tag(10+i, "option", fmt.Sprint("Tag ", i)))
		}
		return page(box)
	}
	refs := new(Refs)
	diff := Diff(show(refs, list(30)), show(refs, list(1)), nil).Text
	has(t, diff, true, `"Tag 4"`, `folded: 25 options, from "Tag 5"`)
	has(t, diff, false, "Tag 6")
}

func TestAScrollBoxIsNotNamedByItsContent(t *testing.T) {
	doc := page(tag(2, "generic", "Start Stop", tag(3, "button", "Start"), tag(4, "button", "Stop")))
	doc.Facts = []*Fact[BackendID]{{Node: 2, Traits: Traits{Scrollable: true}}}
	has(t, Render(show(new(Refs), doc), Options{}).Text, true, "- generic [scrollable] [ref=e2]:", `button "Stop"`)
}
