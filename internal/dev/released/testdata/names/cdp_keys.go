// Code generated from the first release. DO NOT EDIT.

package released

import (
	"github.com/axwright/axwright/cdp/keys"
)

func _() {
	var _ func(rune) (keys.Key, bool) = keys.ForRune
	var _ func(string, bool) (keys.Chord, error) = keys.Parse
}

func _(v *keys.Chord) {
	var _ *[]keys.Key = &v.Modifiers
	var _ *keys.Key = &v.Key
	var _ *[]string = &v.Commands
	var _ func() bool = value(v).Pastes
}

func _(v *keys.Key) {
	_ = *v == keys.Key{}
	var _ *string = &v.Key
	var _ *string = &v.Code
	var _ *string = &v.Text
	var _ *int64 = &v.KeyCode
	var _ *int64 = &v.Location
	var _ *int64 = &v.Modifier
	var _ *bool = &v.Shifted
}
