package main

import (
	"path/filepath"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/peers"
)

const (
	axwright      = "axwright"
	playwright    = "playwright"
	noSettle      = "playwright-settle0"
	devtools      = "devtools"
	playwrightCLI = "playwright-cli"
	agentBrowser  = "agent-browser"
)

// server is one contestant. It has an MCP server, a shell command, or both.
type server struct {
	name    string
	title   string
	options func(c *config, dir string) mcpclient.Options // dir is this launch's own folder
	driver  func(conn) driver
	command func(c *config, dir string) commandLine
}

var servers = []server{
	{axwright, "axwright", axwrightOptions, func(c conn) driver { return axwrightDriver{playwrightDriver{c}} }, axwrightCommand},
	{playwright, "Playwright MCP", playwrightOptions(), func(c conn) driver { return playwrightDriver{c} }, nil},
	{noSettle, "Playwright MCP, settle 0", playwrightOptions("--timeout-settle", "0"), func(c conn) driver { return playwrightDriver{c} }, nil},
	{devtools, "chrome-devtools-mcp", devtoolsOptions, func(c conn) driver { return devtoolsDriver{c} }, nil},
	{agentBrowser, "agent-browser", agentBrowserOptions, func(c conn) driver { return &agentBrowserDriver{conn: c} }, agentBrowserCommand},
	{name: playwrightCLI, title: "@playwright/cli", command: playwrightCommand},
}

func axwrightOptions(c *config, _ string) mcpclient.Options {
	return mcpclient.Options{
		Command: c.Binary,
		Args:    append([]string{"--headless", "--isolated", "--executable-path", c.Browser}, c.BinaryArgs...),
	}
}

func playwrightOptions(extra ...string) func(*config, string) mcpclient.Options {
	return func(c *config, _ string) mcpclient.Options {
		return mcpclient.Options{Command: "node", Args: append(peers.PlaywrightArgs(c.Cache, c.Browser), extra...)}
	}
}

func devtoolsOptions(c *config, _ string) mcpclient.Options {
	script := filepath.Join(devtoolsPackage.Dir(c.Cache), "out/Default/gen/src/bin/chrome-devtools-mcp.js")
	args := []string{script, "--headless", "--isolated", "--executablePath", c.Browser,
		"--no-page-id-routing", "--no-usage-statistics", "--no-performance-crux"}
	return mcpclient.Options{
		Command: "node",
		Args:    append(args, peers.AsRoot("--chromeArg=--no-sandbox")...),
		Env:     []string{"CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS=1", "CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS=1"},
	}
}

func agentBrowserOptions(c *config, dir string) mcpclient.Options {
	env := []string{
		"AGENT_BROWSER_EXECUTABLE_PATH=" + c.Browser,
		"AGENT_BROWSER_NO_VERSION_CHECK=1",
		"AGENT_BROWSER_SOCKET_DIR=" + dir,
		// Its daemon is not our child. This ends it if the benchmark is killed.
		"AGENT_BROWSER_IDLE_TIMEOUT_MS=180000",
	}
	return mcpclient.Options{
		Command: agentBrowserBinary(c.Cache),
		Args:    []string{"mcp"},
		Env:     append(env, peers.AsRoot("AGENT_BROWSER_ARGS=--no-sandbox")...),
	}
}
