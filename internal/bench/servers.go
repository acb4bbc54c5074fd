package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/mcpclient"
)

const (
	axwright     = "axwright"
	playwright   = "playwright"
	noSettle     = "playwright-settle0"
	devtools     = "devtools"
	agentBrowser = "agent-browser"
)

// server is one contestant.
type server struct {
	name    string
	title   string
	options func(c *config, dir string) mcpclient.Options // dir is this launch's own folder
	driver  func(conn) driver
}

var servers = []server{
	{axwright, "axwright", axwrightOptions, func(c conn) driver { return axwrightDriver{playwrightDriver{c}} }},
	{playwright, "Playwright MCP", playwrightOptions(), func(c conn) driver { return playwrightDriver{c} }},
	{noSettle, "Playwright MCP, settle 0", playwrightOptions("--timeout-settle", "0"), func(c conn) driver { return playwrightDriver{c} }},
	{devtools, "chrome-devtools-mcp", devtoolsOptions, func(c conn) driver { return devtoolsDriver{c} }},
	{agentBrowser, "agent-browser", agentBrowserOptions, func(c conn) driver { return &agentBrowserDriver{conn: c} }},
}

func axwrightOptions(c *config, _ string) mcpclient.Options {
	return mcpclient.Options{
		Command: c.binary,
		Args:    append([]string{"--headless", "--isolated", "--executable-path", c.browser}, c.binaryArgs...),
	}
}

func playwrightOptions(extra ...string) func(*config, string) mcpclient.Options {
	return func(c *config, _ string) mcpclient.Options {
		script := filepath.Join(playwrightPackage.dir(c.cache), "cli.js")
		args := []string{script, "--headless", "--isolated", "--executable-path", c.browser}
		return mcpclient.Options{Command: "node", Args: slices.Concat(args, asRoot("--no-sandbox"), extra)}
	}
}

func devtoolsOptions(c *config, _ string) mcpclient.Options {
	script := filepath.Join(devtoolsPackage.dir(c.cache), "out/Default/gen/src/bin/chrome-devtools-mcp.js")
	args := []string{script, "--headless", "--isolated", "--executablePath", c.browser,
		"--no-page-id-routing", "--no-usage-statistics", "--no-performance-crux"}
	return mcpclient.Options{
		Command: "node",
		Args:    append(args, asRoot("--chromeArg=--no-sandbox")...),
		Env:     []string{"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"},
	}
}

func agentBrowserOptions(c *config, dir string) mcpclient.Options {
	env := []string{
		"AGENT_BROWSER_EXECUTABLE_PATH=" + c.browser,
		"AGENT_BROWSER_NO_VERSION_CHECK=1",
		"AGENT_BROWSER_SOCKET_DIR=" + dir,
		// Its daemon is not our child. This ends it if the benchmark is killed.
		"AGENT_BROWSER_IDLE_TIMEOUT_MS=180000",
	}
	return mcpclient.Options{
		Command: agentBrowserBinary(c.cache),
		Args:    []string{"mcp"},
		Env:     append(env, asRoot("AGENT_BROWSER_ARGS=--no-sandbox")...),
	}
}

// asRoot returns the setting only for root, whom Chrome's sandbox refuses.
func asRoot(setting string) []string {
	if os.Geteuid() == 0 {
		return []string{setting}
	}
	return nil
}

// clearSettings keeps the caller's proxies and server settings out of the figures.
func clearSettings() {
	prefixes := []string{"AXWRIGHT_", "PLAYWRIGHT_MCP_", "CHROME_DEVTOOLS_MCP_", "AGENT_BROWSER_",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}
	for _, entry := range os.Environ() {
		key, _, _ := strings.Cut(entry, "=")
		if slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(strings.ToUpper(key), p) }) {
			_ = os.Unsetenv(key)
		}
	}
}
