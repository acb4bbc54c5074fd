package axwire

import (
	"reflect"
	"testing"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

func TestDecoding(t *testing.T) {
	property := func(name, value string) string {
		return `{"properties": [{"name": "` + name + `", "value": {"value": ` + value + `}}]}`
	}
	for text, want := range map[string]axtree.Raw{
		`{"nodeId": "-7", "parentId": "1", "childIds": ["8"], "backendDOMNodeId": 3, "role": {"value": "list"}, "name": {"value": "Menu"}}`: {
			ID: -7, Parent: 1, Children: []axtree.NodeID{8}, Backend: 3, Role: "list", Name: "Menu",
		},
		`{"ignored": true}`:                         {State: axtree.Ignored},
		`{"value": {"value": 0.30000001192092896}}`: {Value: "0.3"},
		property("valuetext", `"a \"b\""`):          {Value: `a "b"`},
		property("checked", `"mixed"`):              {State: axtree.CheckedMixed},
		property("expanded", "false"):               {State: axtree.Collapsed},
		property("invalid", `"spelling"`):           {State: axtree.Invalid},
		property("level", "2"):                      {Level: 2},
		property("unknown", "true"):                 {},
	} {
		var n Node
		if err := rpc.Decode([]byte(text), &n); err != nil || !reflect.DeepEqual(*n.Raw(), want) {
			t.Errorf("%s: got %+v, %v", text, n.Raw(), err)
		}
	}
}
