//go:build replay

package scenarios

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

const playwrightVersion = "1.66.1"

func TestHundredRunsInARow(t *testing.T) {
	_, url := serveApp(t)
	dir := t.TempDir()
	for range 100 {
		has(t, replay(t, dir, 0, "--base-url", url, example(t, "scenarios/add-task.yaml")), "1 passed, 0 failed")
	}
}

// playwright returns a command for Playwright's own runner on the tests in dir.
func playwright(t *testing.T, dir string) *exec.Cmd {
	cache, err := filepath.Abs("../../../../.cache/playwright-test-" + playwrightVersion)
	must(t, err)
	modules := filepath.Join(cache, "node_modules")
	cli := filepath.Join(modules, "@playwright", "test", "cli.js")
	if _, err := os.Stat(cli); err != nil {
		execute(t, exec.CommandContext(t.Context(), "npm", "install", "--prefix", cache, "--ignore-scripts", "--no-audit", "--no-fund", "@playwright/test@"+playwrightVersion), 0)
	}
	config := fmt.Sprintf("export default { timeout: 120000, use: { launchOptions: { executablePath: %s } } };", strconv.Quote(browsertest.BrowserPath(t)))
	must(t, os.WriteFile(filepath.Join(dir, "playwright.config.ts"), []byte(config), 0o600))
	cmd := exec.CommandContext(t.Context(), "node", cli, "test", "--reporter", "line")
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "NODE_PATH="+modules, "PASSWORD="+password, "TOKEN="+token)
	return cmd
}

func TestExportedExampleUnderPlaywright(t *testing.T) {
	app, url := serveApp(t)
	a := browsertest.Start(t, "--caps", "testing")
	field := a.Do("navigate", args{"url": url + "/todo"}).Ref(`textbox "New task"`)
	a.Do("type", args{"target": field, "text": "Milk", "submit": true})
	a.Do("verify_text_visible", args{"text": "Task saved"})
	a.Do("verify_request", args{"url": "**/api/tasks", "method": "POST", "status": 201, "json": args{"title": "Milk"}})
	a.Do("run_code_unsafe", args{"code": "async (page) => { await page.getByRole('checkbox').check(); }"})
	a.Do("verify_text_visible", args{"text": "0 items left"})
	a.Do("save_scenario", args{"filename": "add-task.spec.ts"})
	has(t, execute(t, playwright(t, a.Dir), 0), "1 passed")
	app.Broken.Store(true)
	has(t, execute(t, playwright(t, a.Dir), 1), "1 failed", "a request to")
}

func TestExportedSessionUnderPlaywright(t *testing.T) {
	a := recordSession(t)
	a.Do("save_scenario", args{"filename": "in.spec.ts"})
	t.Log(read(t, a.Dir, "in.spec.ts"))
	has(t, execute(t, playwright(t, a.Dir), 0), "1 passed")
}

// TestExportedSessionUnderPytest needs pytest-playwright, which Debian lacks.
func TestExportedSessionUnderPytest(t *testing.T) {
	pytest := os.Getenv("AXWRIGHT_TEST_PYTEST")
	if pytest == "" {
		t.Skip("set AXWRIGHT_TEST_PYTEST to a pytest that has pytest-playwright")
	}
	a := recordSession(t)
	a.Do("save_scenario", args{"filename": "test_in.py"})
	t.Log(read(t, a.Dir, "test_in.py"))
	fixture := fmt.Sprintf("import pytest\n@pytest.fixture(scope='session')\ndef browser_type_launch_args(): return {'executable_path': %q}\n", browsertest.BrowserPath(t))
	must(t, os.WriteFile(filepath.Join(a.Dir, "conftest.py"), []byte(fixture), 0o600))
	cmd := exec.CommandContext(t.Context(), pytest)
	cmd.Dir, cmd.Env = a.Dir, append(os.Environ(), "PASSWORD="+password, "TOKEN="+token)
	has(t, execute(t, cmd, 0), "1 passed")
}
