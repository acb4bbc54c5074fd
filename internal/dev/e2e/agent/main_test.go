// Package agent_test runs the built binary with a real browser and the real
// SDKs, against a scripted model.
package agent_test

import (
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/demo"
	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/app/model/modeltest"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) {
	// Only a test's own model may ever be asked.
	for _, name := range []string{"OPENAI_API_KEY", "OPENAI_BASE_URL", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"} {
		if err := os.Unsetenv(name); err != nil {
			panic(err)
		}
	}
	os.Exit(browsertest.Main(m))
}

// user runs commands in a folder, beside the to-do app.
type user struct {
	t        *testing.T
	dir, url string
	app      *demo.App
	env      []string
	stdin    string
}

func newUser(t *testing.T) *user {
	t.Parallel()
	u := &user{t: t, dir: t.TempDir(), app: demo.NewApp()}
	site := httptest.NewServer(u.app)
	t.Cleanup(site.Close)
	u.url = site.URL
	return u
}

// model scripts the model of the commands that follow.
func (u *user) model(script ...modeltest.Turn) *modeltest.Server {
	server := modeltest.Start(u.t, script...)
	u.env = server.Env()
	return server
}

func (u *user) command(args ...string) *exec.Cmd {
	cmd := exec.Command(browsertest.Binary(), slices.Concat(args, browsertest.BrowserFlags())...)
	cmd.Dir, cmd.Stdin = u.dir, strings.NewReader(u.stdin)
	cmd.Env = slices.Concat(os.Environ(), []string{"GORACE=atexit_sleep_ms=0", "AXWRIGHT_STEP_TIMEOUT=2m"}, u.env)
	return cmd
}

func (u *user) run(code int, args ...string) browsertest.Reply {
	u.t.Helper()
	cmd := u.command(args...)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != code {
		u.t.Fatalf("%q: %v, want exit code %d:\n%s", args, err, code, out)
	}
	if os.Getenv("AXWRIGHT_TEST_TRACE") != "" {
		u.t.Logf("%q\n%s", args, out)
	}
	return browsertest.Text(u.t, string(out))
}

func (u *user) write(name, content string) {
	u.t.Helper()
	path := filepath.Join(u.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		u.t.Fatal(err)
	}
}

func (u *user) read(name string) browsertest.Reply {
	u.t.Helper()
	data, err := os.ReadFile(filepath.Join(u.dir, name))
	if err != nil {
		u.t.Fatal(err)
	}
	return browsertest.Text(u.t, string(data))
}

func (u *user) lacksFile(name string) {
	u.t.Helper()
	if _, err := os.Stat(filepath.Join(u.dir, name)); err == nil {
		u.t.Errorf("%s was written", name)
	}
}

func example(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("../../../../examples", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// onRef is a turn whose REF is that of a line in the page that the model was shown.
func onRef(line string, pairs ...string) modeltest.Turn {
	return func(r modeltest.Request) modeltest.Reply {
		ref, _ := mcpclient.Reply{Text: strings.Join(r.Texts, "\n")}.Ref(line) // without one, the call fails
		reply := modeltest.Do(pairs...)(r)
		for i, c := range reply.Calls {
			reply.Calls[i].Arguments = strings.ReplaceAll(c.Arguments, "REF", ref)
		}
		return reply
	}
}

const (
	finish = "finish_step"
	passed = `{"verdict":"pass","reason":"As the step says."}`
)

var (
	openApp = modeltest.Do("browser_navigate", `{"url":"/todo"}`, finish, passed)
	addMilk = onRef(`textbox "New task"`, "browser_type", `{"target":"REF","text":"Milk","submit":true}`, finish, passed)
	seeMilk = modeltest.Do("browser_verify_text_visible", `{"text":"Milk"}`, finish, passed)
)
