// Code generated from the first release. DO NOT EDIT.

package released

import (
	"github.com/axwright/axwright/cdp/selector"
)

func _() {
	const _ string = selector.Alt
	const _ string = selector.And
	const _ string = selector.Beside
	const _ string = selector.ByText
	const _ string = selector.CSS
	var _ func([]selector.Step) string = selector.Code
	const _ string = selector.Filter
	const _ string = selector.Frame
	const _ string = selector.Label
	const _ string = selector.Layout
	const _ string = selector.Nth
	const _ string = selector.Or
	var _ func(string) ([]selector.Step, error) = selector.Parse
	const _ string = selector.Placeholder
	var _ func([]selector.Step) bool = selector.Portable
	var _ func(string) string = selector.Quote
	const _ string = selector.Ref
	const _ string = selector.Role
	const _ string = selector.TestID
	const _ string = selector.Title
	const _ string = selector.XPath
}

func _(v *selector.Step) {
	var _ *string = &v.Kind
	var _ *string = &v.Value
	var _ **selector.Text = &v.Text
	var _ *int = &v.Index
	var _ *map[string]string = &v.States
	var _ **selector.Text = &v.HasText
	var _ **selector.Text = &v.HasNotText
	var _ *[]selector.Step = &v.Has
	var _ *[]selector.Step = &v.HasNot
	var _ **bool = &v.Visible
	var _ *[]selector.Step = &v.Inner
}

func _(v *selector.Text) {
	_ = *v == selector.Text{}
	var _ *string = &v.Value
	var _ *bool = &v.Exact
	var _ *bool = &v.Regex
	var _ *string = &v.Flags
	var _ func(string) bool = value(v).Match
}
