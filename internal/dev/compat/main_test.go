//go:build compat

package compat_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

const (
	peerVersion     = "0.0.86"
	allCapabilities = "config,devtools,network,pdf,storage,testing,vision"
)

type args = browsertest.Args

// modules is the node_modules folder with Playwright MCP and its own Playwright.
var modules string

func TestMain(m *testing.M) {
	if err := install(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	os.Exit(browsertest.Main(m))
}

func install() error {
	cache, err := filepath.Abs("../../../.cache/compat")
	if err != nil {
		return err
	}
	modules = filepath.Join(cache, "node_modules")
	var manifest struct{ Version string }
	if data, err := os.ReadFile(peerFile("package.json")); err == nil && json.Unmarshal(data, &manifest) == nil && manifest.Version == peerVersion {
		return nil
	}
	out, err := exec.Command("npm", "install", "--prefix", cache, "--save-exact", "--ignore-scripts",
		"--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error", "@playwright/mcp@"+peerVersion).CombinedOutput()
	if err != nil {
		return fmt.Errorf("npm install: %w\n%s\nthe comparison needs Node.js 20 or later with npm", err, out)
	}
	return nil
}

func peerFile(name string) string { return filepath.Join(modules, "@playwright", "mcp", name) }

// server is either of the two, so that one test body drives both.
type server struct {
	*mcpclient.Client
	t    *testing.T
	name string
}

const (
	ours   = "axwright"
	theirs = "Playwright MCP"
)

func start(t *testing.T, name, dir string, env []string, flags ...string) server {
	t.Helper()
	o := mcpclient.Options{Command: browsertest.Binary(), Dir: dir, Env: env, Stderr: t.Output()}
	o.Args = slices.Concat([]string{"--headless", "--isolated", "--no-sandbox", "--executable-path", browsertest.BrowserPath(t), "--caps", allCapabilities}, flags)
	if name == theirs {
		o.Command, o.Args = "node", slices.Insert(o.Args, 0, peerFile("cli.js"))
	}
	client, err := mcpclient.Start(t.Context(), o)
	if err != nil {
		t.Fatalf("starting %s: %v", name, err)
	}
	t.Cleanup(func() { _ = client.Close() })
	return server{client, t, name}
}

func (s server) do(tool string, arguments args) mcpclient.Reply {
	s.t.Helper()
	reply, err := s.Call(s.t.Context(), "browser_"+tool, arguments)
	if err != nil || reply.IsError {
		s.t.Fatalf("%s: %s %v: %v\n%s", s.name, tool, arguments, err, reply.Text)
	}
	return reply
}

// run runs a program to its end, with nothing on its standard input.
func run(t *testing.T, dir string, command ...string) (output string, status int) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "NODE_PATH="+modules)
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(t, err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}
