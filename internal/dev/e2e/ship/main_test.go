// Package ship tests what a user does before the first tool call: version,
// doctor, install and completion.
package ship

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// run runs axwright in an empty folder, and checks its exit code and output.
func run(t *testing.T, env, args []string, code int, parts ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), browsertest.Binary(), args...)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), append(env, "GORACE=atexit_sleep_ms=0")...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code {
		t.Fatalf("axwright %q: %v, want exit code %d\n%s", args, err, code, out)
	}
	for _, part := range parts {
		if !strings.Contains(string(out), part) {
			t.Fatalf("axwright %q lacks %q:\n%s", args, part, out)
		}
	}
	if left, _ := os.ReadDir(cmd.Dir); len(left) > 0 {
		t.Errorf("axwright %q left %v", args, left)
	}
	return string(out)
}
