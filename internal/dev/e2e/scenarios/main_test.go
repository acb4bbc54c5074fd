// Package scenarios tests axwright test, recording and macros through the binary.
package scenarios

import (
	"encoding/json"
	"errors"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/axwright/axwright/internal/app/demo"
	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/report"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type args = browsertest.Args

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func example(t *testing.T, path string) string {
	path, err := filepath.Abs("../../../../examples/" + path)
	must(t, err)
	return path
}

func serveApp(t *testing.T) (*demo.App, string) {
	app := demo.NewApp()
	server := httptest.NewServer(app)
	t.Cleanup(server.Close)
	return app, server.URL
}

// folder returns a new one with the given files.
func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, content := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
	}
	return dir
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return string(data)
}

// execute runs a program that must exit with the given code, and returns all its output.
func execute(t *testing.T, cmd *exec.Cmd, code int) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || cmd.ProcessState.ExitCode() != code {
		t.Fatalf("%v: %v, want exit code %d\n%s", cmd.Args, err, code, out)
	}
	return string(out)
}

// replay runs axwright test in dir.
func replay(t *testing.T, dir string, code int, arguments ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), browsertest.Binary(), slices.Concat([]string{"test"}, browsertest.BrowserFlags(), arguments)...)
	cmd.Dir = dir
	return execute(t, cmd, code)
}

// results returns the tests of the last run in dir, by name.
func results(t *testing.T, dir string) map[string]report.Test {
	t.Helper()
	var run report.Run
	must(t, json.Unmarshal([]byte(read(t, dir, "axwright-report", report.JSONFile)), &run))
	byName := map[string]report.Test{}
	for _, test := range run.Tests {
		byName[test.Name] = test
	}
	return byName
}

func has(t *testing.T, text string, parts ...string) {
	t.Helper()
	browsertest.Text(t, text).Has(parts...)
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	browsertest.Text(t, text).Lacks(parts...)
}
