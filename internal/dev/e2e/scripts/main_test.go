// Package scripts tests browser_run_code_unsafe and the code generators.
package scripts

import (
	"os"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type args = browsertest.Args

type agent struct{ *browsertest.Agent }

func start(t *testing.T, flags ...string) agent {
	t.Helper()
	t.Parallel()
	return agent{browsertest.Start(t, flags...)}
}

func (a agent) run(code string) browsertest.Reply {
	a.T.Helper()
	return a.Do("run_code_unsafe", args{"code": code})
}

// gives requires that a script returns this JSON, and does not stop the test.
func (a agent) gives(code, want string) {
	a.T.Helper()
	if r := a.Try("run_code_unsafe", args{"code": code}); r.IsError || r.Section("Result") != want {
		a.T.Errorf("want %s, got:\n%.1500s", want, r.Text)
	}
}

func (a agent) fails(code string, parts ...string) browsertest.Reply {
	a.T.Helper()
	return a.Fail("run_code_unsafe", args{"code": code}, parts...)
}

func (a agent) file(name, content string) {
	a.T.Helper()
	if err := os.WriteFile(a.Dir+"/"+name, []byte(content), 0o600); err != nil {
		a.T.Fatal(err)
	}
}

func (a agent) saved(name string) string {
	a.T.Helper()
	content, err := os.ReadFile(a.Dir + "/" + name)
	if err != nil {
		a.T.Fatal(err)
	}
	return string(content)
}
