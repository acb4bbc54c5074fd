// Package axwire decodes Chrome's accessibility nodes into those of axtree.
package axwire

import (
	"strconv"
	"strings"
	"unique"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// The accessibility commands, with replies that decode only what a snapshot
// uses: the protocol package's own types cost several times the time and memory.
var (
	GetFullTree = proto.Command[accessibility.GetFullAXTreeParams, Nodes]{Method: accessibility.CommandGetFullAXTree}
	GetChildren = proto.Command[accessibility.GetChildAXNodesParams, Nodes]{Method: accessibility.CommandGetChildAXNodes}
	GetNode     = proto.Command[accessibility.GetPartialAXTreeParams, Nodes]{Method: accessibility.CommandGetPartialAXTree}
)

// Nodes is the reply to each command, and the event of changed nodes.
type Nodes struct {
	Nodes []Node `json:"nodes"`
}

// Node is a node as Chrome sends it.
type Node struct {
	ID       axID             `json:"nodeId"`
	Parent   axID             `json:"parentId"`
	Children []axID           `json:"childIds"`
	Backend  axtree.BackendID `json:"backendDOMNodeId"`
	Ignored  bool             `json:"ignored"`
	Role     axText           `json:"role"`
	Name     axText           `json:"name"`
	Value    axValue          `json:"value"`

	Properties []struct {
		Name  string  `json:"name"`
		Value axValue `json:"value"`
	} `json:"properties"`
}

type axID axtree.NodeID

func (id *axID) UnmarshalText(text []byte) error {
	n, err := strconv.ParseInt(string(text), 10, 64)
	*id = axID(n)
	return err
}

type axText struct {
	Value string `json:"value"`
}

type axValue struct {
	Value jsonv2.Value `json:"value"`
}

func (v axValue) text() string {
	if len(v.Value) == 0 {
		return ""
	}
	var s string
	if v.Value[0] == '"' && rpc.Decode(v.Value, &s) == nil {
		return s
	}
	// Chrome holds range values as 32-bit floats.
	if f, err := strconv.ParseFloat(string(v.Value), 64); err == nil {
		return strconv.FormatFloat(f, 'f', -1, 32)
	}
	return string(v.Value)
}

// Flags maps a property to the state that it gives when true, mixed or false.
var Flags = map[string][3]axtree.State{
	"focused":  {axtree.Focused},
	"checked":  {axtree.Checked, axtree.CheckedMixed},
	"pressed":  {axtree.Pressed, axtree.PressedMixed},
	"expanded": {axtree.Expanded, 0, axtree.Collapsed},
	"selected": {axtree.Selected},
	"disabled": {axtree.Disabled},
	"readonly": {axtree.ReadOnly},
	"required": {axtree.Required},
	"invalid":  {axtree.Invalid},
	"busy":     {axtree.Busy},
	"modal":    {axtree.Modal},
}

// Raw returns what a snapshot uses of the node.
func (n *Node) Raw() *axtree.Raw {
	r := &axtree.Raw{
		ID: axtree.NodeID(n.ID), Parent: axtree.NodeID(n.Parent), Backend: n.Backend,
		Role: unique.Make(n.Role.Value).Value(), Name: n.Name.Value, Value: n.Value.text(),
	}
	if n.Ignored {
		r.State = axtree.Ignored
	}
	for _, p := range n.Properties {
		value := strings.Trim(string(p.Value.Value), `"`)
		switch p.Name {
		case "url":
			r.URL = p.Value.text()
		case "level":
			level, _ := strconv.ParseInt(value, 10, 32)
			r.Level = int32(level)
		case "valuetext":
			if value != "" {
				r.Value = p.Value.text()
			}
		case "editable":
			if value == "richtext" {
				r.State |= axtree.RichEditable
			} else {
				r.State |= axtree.PlainEditable
			}
		default:
			switch value {
			case "false", "0", "":
				r.State |= Flags[p.Name][2]
			case "mixed":
				r.State |= Flags[p.Name][1]
			default:
				r.State |= Flags[p.Name][0]
			}
		}
	}
	if !r.Leaf() && len(n.Children) > 0 {
		r.Children = make([]axtree.NodeID, len(n.Children))
		for i, id := range n.Children {
			r.Children[i] = axtree.NodeID(id)
		}
	}
	return r
}
