package buildinfo

import (
	"runtime/debug"
	"testing"
)

func TestStamped(t *testing.T) {
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"}
	for want, info := range map[string]*debug.BuildInfo{
		"0123456789ab":       {Settings: []debug.BuildSetting{revision, {Key: "vcs.modified", Value: "false"}}},
		"0123456789ab.dirty": {Settings: []debug.BuildSetting{revision, {Key: "vcs.modified", Value: "true"}}},
		"fedcba987654":       {Main: debug.Module{Version: "v0.0.0-20260102030405-fedcba987654"}},
		"":                   {Main: debug.Module{Version: "(devel)"}},
	} {
		if got := stamped(info); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
