// Package buildinfo says which source a binary was built from.
package buildinfo

import (
	"regexp"
	"runtime/debug"
)

// Release is the version number. A release's tag is "v" and this.
const Release = "0.1.0"

// commit is set by the linker in builds that Go does not stamp itself.
var commit string

// pseudoVersion is how `go install MODULE@COMMIT` records its commit.
var pseudoVersion = regexp.MustCompile(`\d{14}-([0-9a-f]{12})$`)

// Version returns the version number and, if it is known, the commit, as in
// 0.1.0+edf9c5b04a1e. Uncommitted changes add ".dirty".
func Version() string {
	from := commit
	if info, ok := debug.ReadBuildInfo(); ok && from == "" {
		from = stamped(info)
	}
	if from == "" {
		return Release
	}
	return Release + "+" + from
}

// Commit abbreviates a commit as Version shows it.
func Commit(revision string, dirty bool) string {
	revision = revision[:min(len(revision), 12)]
	if dirty {
		return revision + ".dirty"
	}
	return revision
}

func stamped(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, s := range info.Settings {
		settings[s.Key] = s.Value
	}
	if revision := settings["vcs.revision"]; revision != "" {
		return Commit(revision, settings["vcs.modified"] == "true")
	}
	if m := pseudoVersion.FindStringSubmatch(info.Main.Version); m != nil {
		return m[1]
	}
	return ""
}
