package axtree_test

import (
	"fmt"

	"github.com/axwright/axwright/axtree"
)

// Turn the nodes that Chrome reports into a snapshot with refs.
func Example() {
	root := axtree.Build(&axtree.Document{ID: 1, Root: 1, Nodes: map[axtree.NodeID]*axtree.Raw{
		1: {ID: 1, Backend: 1, Role: "RootWebArea", Children: []axtree.NodeID{2, 3}},
		2: {ID: 2, Backend: 2, Parent: 1, Role: "heading", Name: "Orders", Level: 1},
		3: {ID: 3, Backend: 3, Parent: 1, Role: "button", Name: "Save", State: axtree.Disabled},
	}})
	var refs axtree.Refs
	refs.Assign(root)
	fmt.Println(axtree.Render(root, axtree.Options{}).Text)
	// Output:
	// - generic [ref=e1]:
	//   - heading "Orders" [level=1] [ref=e2]
	//   - button "Save" [disabled] [ref=e3]
}
