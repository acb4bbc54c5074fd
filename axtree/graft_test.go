package axtree

import "testing"

func TestOmittedElementsAreGraftedIn(t *testing.T) {
	type anchors = []Anchor[BackendID]
	doc := page(tag(2, "paragraph", "", text(3, "Press "), text(4, "here"), text(5, " now")))
	clickable := Traits{Clickable: true}
	doc.Facts = []*Fact[BackendID]{
		{Node: 10, Traits: Traits{Clickable: true, Hint: "menu"}, Anchors: anchors{{Node: 99}, {Node: 1, Inside: true}}},
		{Node: 11, Traits: clickable, Covers: []BackendID{4}},
		{Node: 12, Anchors: anchors{{Node: 2}}, Hidden: &DOMNode[BackendID]{Node: 12, Role: "generic", Children: []*DOMNode[BackendID]{
			{Node: 13, Role: "heading", Name: "Offer", Level: 2}, {Node: 14, Role: "generic"},
		}}},
		{Node: 14, Traits: clickable, Anchors: anchors{{Node: 2}}},
	}
	same(t, Render(show(new(Refs), doc), Options{}).Text, `
- generic [ref=e1]:
  - generic [clickable] [hint="menu"] [ref=e2]
  - paragraph [ref=e3]:
    - text: Press
    - generic [clickable] [ref=e4]: here
    - text: now
  - generic [aria-hidden] [ref=e5]:
    - heading "Offer" [level=2] [ref=e6]
    - generic [clickable] [ref=e7]`)
	if len(doc.Nodes) != 5 || len(doc.Nodes[2].Children) != 3 || doc.Nodes[4].Parent != 2 {
		t.Error("building changed the captured document")
	}
}
