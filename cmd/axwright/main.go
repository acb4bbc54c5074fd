// Command axwright is a browser MCP server.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/rs/zerolog"

	"github.com/axwright/axwright/internal/demo"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
)

const version = "0.1.0"

// Exit codes.
const (
	exitFailure = 1
	exitUsage   = 2
)

type cli struct {
	flags

	Serve    struct{} `cmd:"" default:"1" help:"Speak MCP on standard input and output (the default)."`
	Demo     struct{} `cmd:"" help:"Drive a built-in to-do app through a real MCP client, and print each call."`
	Snapshot struct {
		URL string `arg:"" help:"The page; the scheme may be left out."`
	} `cmd:"" help:"Print one page's snapshot."`
}

func newParser(c *cli) *kong.Kong {
	return kong.Must(c, kong.Name("axwright"), kong.Description("A browser MCP server that needs only Chrome."),
		kong.DefaultEnvars("AXWRIGHT"), kong.Vars{"version": version})
}

func main() {
	var c cli
	parsed, err := newParser(&c).Parse(os.Args[1:])
	if err != nil {
		fmt.Fprintf(os.Stderr, "axwright: %v\nRun axwright --help for the flags.\n", err)
		os.Exit(exitUsage)
	}
	// A client that has gone must not kill us before the browser is closed.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err = c.run(ctx, parsed.Selected().Name)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "axwright:", err)
		os.Exit(exitFailure)
	}
}

func (c *cli) run(ctx context.Context, command string) error {
	if command == "demo" {
		return c.demo(ctx)
	}
	level, err := zerolog.ParseLevel(c.LogLevel)
	if err != nil {
		return err
	}
	log := zerolog.New(os.Stderr).Level(level).With().Timestamp().Logger()
	for _, name := range c.missingCapabilities() {
		log.Warn().Str("capability", name).Msg("axwright has no such capability; going on without it")
	}
	browser, replies := c.browserConfig(), c.toolsConfig()
	if command == "snapshot" {
		browser.Launch.Headless = true
		browser.Launch.Isolated = browser.Launch.UserDataDir == ""
		replies.SnapshotMode = "full"
	}
	session := pool.NewSession(browser, log)
	defer session.Close()
	if command == "snapshot" {
		return printSnapshot(ctx, tools.New(replies), session, c.Snapshot.URL)
	}
	return server.ServeStdio(ctx, server.Config{Version: version, Log: log, IgnoreRoots: c.IgnoreRoots}, tools.New(replies), session, os.Stdin, os.Stdout)
}

// demo starts this program again as the server, with the same flags.
func (c *cli) demo(ctx context.Context) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var args []string
	if c.UserDataDir == "" && c.CDPEndpoint == "" {
		args = append(args, "--isolated")
	}
	at := slices.Index(os.Args, "demo")
	return demo.Run(ctx, os.Stdout, self, slices.Concat(args, os.Args[1:at], os.Args[at+1:]))
}

// printSnapshot prints the YAML, and on standard error whatever else the reply says.
func printSnapshot(ctx context.Context, executor *tools.Executor, session *pool.Session, url string) error {
	arguments, err := json.Marshal(map[string]string{"url": url})
	if err != nil {
		return err
	}
	result := executor.Call(ctx, session, tools.Request{Tool: "browser_navigate", Arguments: arguments})
	if result.IsError {
		reason, _, _ := strings.Cut(strings.TrimPrefix(result.Text, "### Error\n"), "\n### ")
		return errors.New(reason)
	}
	_, rest, found := strings.Cut(result.Text, "\n```yaml\n")
	if !found {
		return fmt.Errorf("the page gave no snapshot:\n%s", result.Text)
	}
	yaml, rest, _ := strings.Cut(rest, "\n```")
	if strings.Contains(rest, "folded") {
		fmt.Fprintln(os.Stderr, "Parts are folded. Pass --snapshot-max-bytes 0 for the whole page.")
	}
	if _, events, found := strings.Cut(rest, "### Events\n"); found {
		fmt.Fprintln(os.Stderr, events)
	}
	_, err = fmt.Println(yaml)
	return err
}
