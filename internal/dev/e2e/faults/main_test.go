// Package faults_test checks named sessions, and what callers see when things break.
package faults_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type args = browsertest.Args

// session calls tools under one name.
type session struct {
	*browsertest.Agent
	name string
}

func (s session) with(a args) args {
	named := args{"session": s.name}
	for key, value := range a {
		named[key] = value
	}
	return named
}

func (s session) do(tool string, a args) browsertest.Reply {
	s.T.Helper()
	return s.Do(tool, s.with(a))
}

func (s session) fail(tool string, a args, parts ...string) browsertest.Reply {
	s.T.Helper()
	return s.Fail(tool, s.with(a), parts...)
}

func (s session) eval(expression string) browsertest.Reply {
	s.T.Helper()
	return s.do("evaluate", args{"function": "() => " + expression}).In("Result")
}

// listing returns the names of the files in a server's output folder.
func listing(t *testing.T, workspace string) string {
	t.Helper()
	names, err := filepath.Glob(filepath.Join(workspace, ".axwright", "*"))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Join(names, "\n")
}
