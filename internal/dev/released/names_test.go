// Package released holds axwright to what it has released: its Go names and its stored formats.
package released

import (
	"os/exec"
	"testing"
)

func TestReleasedNamesCompileOutsideTheModule(t *testing.T) {
	build := exec.CommandContext(t.Context(), "go", "build", "./...")
	build.Dir = "testdata/names"
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("a released name is gone or has changed. Keep it in the package's deprecated.go.\n%s", out)
	}
}
