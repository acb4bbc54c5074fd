package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/axwright/axwright/internal/dev/peers"
)

var (
	devtoolsPackage      = peers.Package{Name: "chrome-devtools-mcp", Version: "1.13.0"}
	playwrightCLIPackage = peers.Package{Name: "@playwright/cli", Version: "0.1.22"}
	agentBrowserPackage  = peers.Package{Name: "agent-browser", Version: "0.41.2"}
)

func installPeers(ctx context.Context, cache string) error {
	if err := peers.Install(ctx, cache, peers.Playwright, playwrightCLIPackage, devtoolsPackage, agentBrowserPackage); err != nil {
		return fmt.Errorf("%w\n-servers axwright needs no Node.js", err)
	}
	return os.Chmod(agentBrowserBinary(cache), 0o755) //nolint:gosec // It is a program.
}

func agentBrowserBinary(cache string) string {
	arch := runtime.GOARCH
	if arch == "amd64" {
		arch = "x64"
	}
	return filepath.Join(agentBrowserPackage.Dir(cache), "bin", "agent-browser-"+runtime.GOOS+"-"+arch)
}
