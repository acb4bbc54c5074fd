// Code generated from the first release. DO NOT EDIT.

package released

import (
	"github.com/axwright/axwright/axtree"
	"iter"
	"regexp"
)

func _() {
	var _ func(*axtree.Document) *axtree.Node = axtree.Build
	const _ axtree.State = axtree.Busy
	const _ axtree.State = axtree.Checked
	const _ axtree.State = axtree.CheckedMixed
	var _ func(string, int) string = axtree.Clip
	const _ axtree.State = axtree.Collapsed
	var _ func(*axtree.Node, *axtree.Node, []axtree.Key) axtree.Output = axtree.Diff
	const _ axtree.State = axtree.Disabled
	const _ axtree.State = axtree.Expanded
	var _ func(*axtree.Node, int) bool = axtree.Fits
	const _ axtree.State = axtree.Focused
	const _ axtree.State = axtree.Ignored
	var _ func(string) string = axtree.Inline
	const _ axtree.State = axtree.Invalid
	var _ func(string) bool = axtree.IsAside
	var _ func(string) bool = axtree.IsControl
	var _ func(string) bool = axtree.IsRole
	const _ axtree.State = axtree.Modal
	var _ func(string) (axtree.Ref, bool) = axtree.ParseRef
	const _ axtree.State = axtree.PlainEditable
	const _ axtree.State = axtree.Pressed
	const _ axtree.State = axtree.PressedMixed
	var _ func(string) string = axtree.Quote
	const _ axtree.State = axtree.ReadOnly
	var _ func(*axtree.Node, axtree.Options) axtree.Output = axtree.Render
	const _ axtree.State = axtree.Required
	const _ axtree.State = axtree.RichEditable
	var _ func(*axtree.Node, axtree.Query) axtree.Matches = axtree.Search
	const _ axtree.State = axtree.Selected
	var _ func(*axtree.Fact[int64], func(int64) int64) *axtree.Fact[int64] = axtree.Translate[int64, int64]
}

func _(v *axtree.Anchor[int64]) {
	_ = *v == axtree.Anchor[int64]{}
	var _ *int64 = &v.Node
	var _ *bool = &v.Inside
}

func _(v *axtree.BackendID) {
	*v = axtree.BackendID((int64)(*v))
}

func _(v *axtree.Box) {
	_ = *v == axtree.Box{}
	var _ *int = &v.X
	var _ *int = &v.Y
	var _ *int = &v.Width
	var _ *int = &v.Height
}

func _(v *axtree.DOMNode[int64]) {
	var _ *int64 = &v.Node
	var _ *string = &v.Role
	var _ *string = &v.Name
	var _ *string = &v.Value
	var _ *string = &v.URL
	var _ *int32 = &v.Level
	var _ *bool = &v.Checked
	var _ *bool = &v.Disabled
	var _ *[]*axtree.DOMNode[int64] = &v.Children
}

func _(v *axtree.DocID) {
	*v = axtree.DocID((int64)(*v))
}

func _(v *axtree.Document) {
	var _ *axtree.DocID = &v.ID
	var _ *axtree.NodeID = &v.Root
	var _ *axtree.BackendID = &v.Body
	var _ *map[axtree.NodeID]*axtree.Raw = &v.Nodes
	var _ *[]*axtree.Fact[axtree.BackendID] = &v.Facts
	var _ *map[axtree.BackendID]bool = &v.Touched
	var _ *map[axtree.BackendID]*axtree.Document = &v.Frames
	var _ *string = &v.Missing
	var _ func() *axtree.Document = v.Clone
	var _ func(axtree.BackendID) bool = v.Describes
	var _ func(*axtree.Raw) bool = v.Unread
}

func _(v *axtree.Fact[int64]) {
	var _ *int64 = &v.Node
	var _ *axtree.Traits = &v.Traits
	var _ **axtree.DOMNode[int64] = &v.Control
	var _ **axtree.DOMNode[int64] = &v.Hidden
	var _ *[]int64 = &v.Covers
	var _ *[]axtree.Anchor[int64] = &v.Anchors
}

func _(v *axtree.Key) {
	_ = *v == axtree.Key{}
	var _ *axtree.DocID = &v.Doc
	var _ *axtree.BackendID = &v.Node
}

func _(v *axtree.Matches) {
	var _ *axtree.Output = &v.Output
	var _ *int = &v.Total
	var _ *int = &v.Count
}

func _(v *axtree.Node) {
	var _ *axtree.Key = &v.Key
	var _ *axtree.Ref = &v.Ref
	var _ *string = &v.Role
	var _ *string = &v.Name
	var _ *string = &v.Text
	var _ *axtree.State = &v.State
	var _ *int32 = &v.Level
	var _ **axtree.Node = &v.Parent
	var _ *[]*axtree.Node = &v.Children
	var _ func() iter.Seq[*axtree.Node] = v.All
	var _ func(axtree.Key) *axtree.Node = v.Find
	var _ func() bool = v.Interactive
	var _ func() string = v.Label
	var _ func() *axtree.Node = v.OpenModal
	var _ func() (*axtree.Node, string) = v.Row
	var _ func() bool = v.StandardRole
	var _ func() axtree.Key = v.Start
	var _ func(axtree.Key, axtree.Ref) *axtree.Node = v.Within
	var _ func() string = v.Words
}

func _(v *axtree.NodeID) {
	*v = axtree.NodeID((int64)(*v))
}

func _(v *axtree.Options) {
	var _ *int = &v.Budget
	var _ *int = &v.Depth
	var _ *int = &v.Offset
	var _ *bool = &v.Interactive
	var _ *map[axtree.Key]axtree.Box = &v.Boxes
	var _ *map[axtree.Key]bool = &v.Viewport
}

func _(v *axtree.Output) {
	var _ *string = &v.Text
	var _ *[]*axtree.Node = &v.Shown
	var _ *bool = &v.Folded
}

func _(v *axtree.Query) {
	_ = *v == axtree.Query{}
	var _ **regexp.Regexp = &v.Pattern
	var _ *int = &v.Offset
	var _ *int = &v.Limit
	var _ *int = &v.Budget
}

func _(v *axtree.Raw) {
	var _ *axtree.NodeID = &v.ID
	var _ *axtree.NodeID = &v.Parent
	var _ *axtree.BackendID = &v.Backend
	var _ *string = &v.Role
	var _ *string = &v.Name
	var _ *string = &v.Value
	var _ *string = &v.URL
	var _ *[]axtree.NodeID = &v.Children
	var _ *axtree.State = &v.State
	var _ *int32 = &v.Level
	var _ func() bool = v.Leaf
}

func _(v *axtree.Ref) {
	*v = axtree.Ref((int)(*v))
	var _ func() string = value(v).String
}

func _(v *axtree.Refs) {
	var _ func(*axtree.Node) = v.Assign
	var _ func(*axtree.Node) error = v.Check
	var _ func(axtree.Twin) = v.Follow
	var _ func(axtree.Key) axtree.Ref = v.For
	var _ func(axtree.Ref) (axtree.Key, error) = v.Lookup
	var _ func(axtree.Key) = v.MarkActed
	var _ func([]*axtree.Node) = v.MarkShown
	var _ func(*axtree.Node) = v.Recall
	var _ func(axtree.Ref) error = v.Removed
	var _ func(axtree.DocID, string) = v.Retire
	var _ func(*axtree.Node, *axtree.Node) []axtree.Twin = v.Twins
}

func _(v *axtree.State) {
	*v = axtree.State((uint32)(*v))
}

func _(v *axtree.Traits) {
	_ = *v == axtree.Traits{}
	var _ *bool = &v.Inline
	var _ *bool = &v.Clickable
	var _ *bool = &v.Draggable
	var _ *bool = &v.Scrollable
	var _ *bool = &v.Invisible
	var _ *bool = &v.Editor
	var _ *bool = &v.ReadOnly
	var _ *bool = &v.Required
	var _ *bool = &v.Modal
	var _ *bool = &v.Canvas
	var _ *bool = &v.Glyph
	var _ *bool = &v.Preformatted
	var _ *bool = &v.Apart
	var _ *string = &v.InputType
	var _ *string = &v.Hint
	var _ *string = &v.Placeholder
	var _ *string = &v.Current
	var _ *string = &v.Sorted
	var _ *int = &v.Rows
	var _ *string = &v.Checked
}

func _(v *axtree.Twin) {
	_ = *v == axtree.Twin{}
	var _ **axtree.Node = &v.Old
	var _ **axtree.Node = &v.New
}
