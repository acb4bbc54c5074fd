//go:build unix

// Package shell_test checks the tools as commands, through the built binary.
package shell_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/shell"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// terminal is a user's shell. Each test's has sockets of its own.
type terminal struct {
	*testing.T
	program, dir, temp string
	env                []string
}

func newTerminal(t *testing.T) terminal {
	temp := browsertest.ShortTempDir(t)
	sh := terminal{t, browsertest.Binary(), t.TempDir(), temp, append(os.Environ(), "TMPDIR="+temp, "GORACE=atexit_sleep_ms=0")}
	if path := browsertest.Launch().ExecutablePath; path != "" {
		sh = sh.with("AXWRIGHT_EXECUTABLE_PATH=" + path)
	}
	t.Cleanup(func() {
		for _, s := range sh.sessions() {
			_ = syscall.Kill(s.PID, syscall.SIGTERM) // it may have ended by itself
		}
		browsertest.Eventually(t, "the sessions and their browsers end", func() bool { return len(sh.sessions())+len(browsertest.Browsers(temp)) == 0 })
		for _, log := range sh.files("*.log") {
			if text, _ := os.ReadFile(log); strings.Contains(string(text), "goroutine") {
				t.Errorf("a session's log has a race or a panic:\n%s", text)
			}
		}
	})
	return sh
}

func (sh terminal) with(variables ...string) terminal {
	sh.env = slices.Concat(sh.env, variables)
	return sh
}

func (sh terminal) elsewhere() terminal {
	sh.dir = sh.TempDir()
	return sh
}

func (sh terminal) files(pattern string) []string {
	paths, _ := filepath.Glob(filepath.Join(sh.temp, "axwright.shell*", pattern)) // the pattern is valid
	return paths
}

func (sh terminal) command(args ...string) *exec.Cmd {
	cmd := exec.Command(sh.program, args...)
	cmd.Dir, cmd.Env = sh.dir, sh.env
	return cmd
}

type output struct {
	t              *testing.T
	stdout, stderr string
}

// run may be called from any goroutine.
func (sh terminal) run(status int, args ...string) output {
	sh.Helper()
	var stdout, stderr strings.Builder
	cmd := sh.command(args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	err := cmd.Run()
	if cmd.ProcessState.ExitCode() != status {
		sh.Errorf("%q: want status %d, got %v\n%s%s", args, status, err, &stdout, &stderr)
	}
	return output{sh.T, stdout.String(), stderr.String()}
}

func (sh terminal) sessions() (all []shell.Info) {
	sh.Helper()
	sh.run(0, "sessions", "--json").decode(&all)
	return all
}

// expect asserts on the page's own state.
func (sh terminal) expect(expression, want string) {
	sh.Helper()
	var result struct{ Value json.RawMessage }
	sh.run(0, "evaluate", expression, "--json").decode(&result)
	if string(result.Value) != want {
		sh.Errorf("%s is %s, want %s", expression, result.Value, want)
	}
}

func (o output) decode(into any) {
	o.t.Helper()
	if err := json.Unmarshal([]byte(o.stdout), into); err != nil {
		o.t.Fatalf("%v in:\n%s%s", err, o.stdout, o.stderr)
	}
}

func (o output) check(text string, want bool, parts []string) output {
	o.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) != want {
			o.t.Errorf("want %q to be there: %v\nstdout: %.3000s\nstderr: %.3000s", part, want, o.stdout, o.stderr)
		}
	}
	return o
}

func (o output) prints(parts ...string) output { o.t.Helper(); return o.check(o.stdout, true, parts) }
func (o output) warns(parts ...string) output  { o.t.Helper(); return o.check(o.stderr, true, parts) }
func (o output) lacks(parts ...string) output {
	o.t.Helper()
	return o.check(o.stdout+o.stderr, false, parts)
}

const todoPage = `<title>Tasks</title><form onsubmit="event.preventDefault(); add()">
<input id=task aria-label="New task"></form><button id=more onclick="this.dataset.clicks++" data-clicks=0>More</button>
<input type=checkbox id=urgent aria-label=Urgent><select id=list aria-label=List onchange="task.focus()"><option>Work<option>Shopping</select>
<button onclick="for (const box of tasks.querySelectorAll(':checked')) box.closest('li').remove()">Clear done</button><ul id=tasks></ul>
<script>function add() {
  const item = tasks.appendChild(document.createElement('li'));
  item.innerHTML = '<label><input type=checkbox></label>';
  item.firstChild.append(task.value);
  task.value = '';
}</script>`
