// Package capabilities tests the optional groups of tools.
package capabilities

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type (
	args = browsertest.Args
	list = []string
)

type agent struct{ *browsertest.Agent }

func start(t *testing.T, flags ...string) agent {
	t.Helper()
	return agent{browsertest.Start(t, append(flags, "--caps", "vision,pdf,testing,network,storage,devtools")...)}
}

// impatient is for checks that fail, each of which takes its whole time.
func impatient(t *testing.T, flags ...string) agent {
	t.Helper()
	return start(t, append(flags, "--timeout-expect", "200")...)
}

func (a agent) goTo(url string) browsertest.Reply {
	a.T.Helper()
	return a.Do("navigate", args{"url": url})
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func (a agent) read(name string) string {
	a.T.Helper()
	data, err := os.ReadFile(filepath.Join(a.Dir, name))
	if err != nil {
		a.T.Fatal(err)
	}
	return string(data)
}

// settled calls a tool until it succeeds, for servers whose own wait is short.
func (a agent) settled(tool string, with args) browsertest.Reply {
	a.T.Helper()
	for range 50 {
		if r := a.Try(tool, with); !r.IsError {
			return r
		}
	}
	return a.Do(tool, with)
}
