// Package configuring_test checks, through the built binary, that each setting has its effect.
package configuring_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

type args = browsertest.Args

func write(t *testing.T, dir, name, content string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// start starts a server with a config file in dir.
func start(t *testing.T, dir, config string, env []string, flags ...string) *browsertest.Agent {
	t.Helper()
	return browsertest.StartWith(t, mcpclient.Options{
		Args: slices.Concat(browsertest.BrowserFlags(), []string{"--isolated", "--config", write(t, dir, "config.json", config)}, flags), Env: env,
	})
}

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%.3000s", part, text)
		}
	}
}
