package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

// npmPackage is a peer at its pinned version.
type npmPackage struct{ name, version string }

var (
	playwrightPackage   = npmPackage{"@playwright/mcp", "0.0.86"}
	devtoolsPackage     = npmPackage{"chrome-devtools-mcp", "1.13.0"}
	agentBrowserPackage = npmPackage{"agent-browser", "0.41.2"}
)

func (p npmPackage) String() string { return p.name + "@" + p.version }

func (p npmPackage) dir(cache string) string { return filepath.Join(cache, "node_modules", p.name) }

func (p npmPackage) installed(cache string) bool {
	var manifest struct{ Version string }
	data, err := os.ReadFile(filepath.Join(p.dir(cache), "package.json"))
	return err == nil && json.Unmarshal(data, &manifest) == nil && manifest.Version == p.version
}

func installPeers(ctx context.Context, cache string) error {
	var missing []string
	for _, p := range []npmPackage{playwrightPackage, devtoolsPackage, agentBrowserPackage} {
		if !p.installed(cache) {
			missing = append(missing, p.String())
		}
	}
	if len(missing) > 0 {
		progress("installing %v into %s", missing, cache)
		// No install script is needed: the browser is ours and the binaries are in the packages.
		args := []string{"install", "--prefix", cache, "--save-exact", "--ignore-scripts",
			"--no-audit", "--no-fund", "--no-update-notifier", "--loglevel=error"}
		if out, err := exec.CommandContext(ctx, "npm", append(args, missing...)...).CombinedOutput(); err != nil {
			return fmt.Errorf("npm install: %w\n%s\nthe peers need Node.js 20.19 or later with npm; -servers axwright needs neither", err, out)
		}
	}
	return os.Chmod(agentBrowserBinary(cache), 0o755) //nolint:gosec // It is a program.
}

func agentBrowserBinary(cache string) string {
	arch := runtime.GOARCH
	if arch == "amd64" {
		arch = "x64"
	}
	return filepath.Join(agentBrowserPackage.dir(cache), "bin", "agent-browser-"+runtime.GOOS+"-"+arch)
}
