// Package peers installs, starts and measures the other browser MCP servers
// that the benchmark and the load test run beside axwright.
package peers

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// Package is an npm package at its pinned version.
type Package struct{ Name, Version string }

// Playwright is Playwright MCP.
var Playwright = Package{"@playwright/mcp", "0.0.86"}

func (p Package) String() string { return p.Name + "@" + p.Version }

// Dir is where Install puts the package.
func (p Package) Dir(cache string) string { return filepath.Join(cache, "node_modules", p.Name) }

func (p Package) installed(cache string) bool {
	var manifest struct{ Version string }
	data, err := os.ReadFile(filepath.Join(p.Dir(cache), "package.json"))
	return err == nil && json.Unmarshal(data, &manifest) == nil && manifest.Version == p.Version
}

// Install adds the packages that the folder cache lacks.
func Install(ctx context.Context, cache string, packages ...Package) error {
	var missing []string
	for _, p := range packages {
		if !p.installed(cache) {
			missing = append(missing, p.String())
		}
	}
	if len(missing) == 0 {
		return nil
	}
	fmt.Fprintf(os.Stderr, "installing %v into %s\n", missing, cache)
	// No install script is needed: the browser is ours and the binaries are in the packages.
	args := []string{"install", "--prefix", cache, "--save-exact", "--ignore-scripts",
		"--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"}
	if out, err := exec.CommandContext(ctx, "npm", append(args, missing...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("npm install, which needs Node.js 20.19 or later: %w\n%s", err, out)
	}
	return nil
}

// PlaywrightArgs are node's arguments for a headless, isolated Playwright MCP.
func PlaywrightArgs(cache, browser string) []string {
	script := filepath.Join(Playwright.Dir(cache), "cli.js")
	return append([]string{script, "--headless", "--isolated", "--executable-path", browser}, AsRoot("--no-sandbox")...)
}

// AsRoot returns the setting only for root, whom Chrome's sandbox refuses.
func AsRoot(setting string) []string {
	if os.Geteuid() == 0 {
		return []string{setting}
	}
	return nil
}

// Memory returns a process's resident bytes.
func Memory(ctx context.Context, pid int) (int, error) {
	// Starting ps twice a second would take 1% of the machine from what is measured.
	var size, resident int
	statm, _ := os.ReadFile(fmt.Sprintf("/proc/%d/statm", pid))
	if _, err := fmt.Sscan(string(statm), &size, &resident); err == nil {
		return resident * os.Getpagesize(), nil
	}
	out, psErr := exec.CommandContext(ctx, "ps", "-o", "rss=", "-p", strconv.Itoa(pid)).Output()
	kb, parseErr := strconv.Atoi(strings.TrimSpace(string(out)))
	if err := errors.Join(psErr, parseErr); err != nil {
		return 0, fmt.Errorf("read the memory of process %d with ps: %w", pid, err)
	}
	return kb << 10, nil
}
