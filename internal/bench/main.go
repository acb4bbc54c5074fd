// Command bench measures axwright beside other browser MCP servers and prints
// the medians, ratios and targets as Markdown. Run it from the repository root.
//
// It exits with 1 if a step fails or a view lacks its step's effect. A missed
// target is reported but is no failure, since times depend on the machine.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"github.com/axwright/axwright/internal/peers"
)

const maxRounds = 100

type config struct {
	servers    []server
	scenarios  []scenario
	rounds     int
	largePeers bool
	verbose    bool
	binary     string
	binaryArgs []string
	browser    string
	manualDir  string
	cache      string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		progress("bench: %v", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) error {
	c, err := parseFlags()
	if err != nil {
		return err
	}
	if err := c.prepare(ctx); err != nil {
		return err
	}
	browser, err := exec.CommandContext(ctx, c.browser, "--version").Output()
	if err != nil {
		return fmt.Errorf("run %s --version: %w", c.browser, err)
	}
	peers.ClearSettings()
	pages := newSite(c.manualDir)
	defer pages.close()

	r := report{servers: c.servers, outcomes: map[string]outcome{}}
	failed := 0
	for _, srv := range c.servers {
		result, err := runServer(ctx, c, pages, srv)
		if err != nil {
			return err
		}
		r.outcomes[srv.name] = result
		failed += len(result.failures)
	}
	fmt.Printf("%s on %s/%s, %d cores, -n %d. Pinned peers: %s, %s, %s.\n",
		strings.TrimSpace(string(browser)), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), c.rounds,
		peers.Playwright, devtoolsPackage, agentBrowserPackage)
	r.write(os.Stdout)
	if failed > 0 {
		return fmt.Errorf("failed scenarios: %d", failed)
	}
	return nil
}

func parseFlags() (*config, error) {
	c := &config{}
	serverName := func(s server) string { return s.name }
	scenarioName := func(s scenario) string { return s.name }
	serverList := flag.String("servers", names(servers, serverName), "servers to run")
	scenarioList := flag.String("scenarios", names(scenarios, scenarioName), "scenarios to run")
	flag.IntVar(&c.rounds, "n", 5, "repeats of each launch, open and snapshot; clicks get twice as many")
	flag.BoolVar(&c.largePeers, "large-peers", false, "run scale and huge on the peers too (slow)")
	flag.BoolVar(&c.verbose, "v", false, "print every sample")
	flag.StringVar(&c.binary, "axwright", "bin/axwright", "the axwright binary; arguments after -- go to it")
	flag.StringVar(&c.browser, "browser", "chromium-headless-shell", "the browser that every server uses")
	flag.StringVar(&c.manualDir, "manual", "/usr/share/doc/python3.11/html", "the Python manual as HTML")
	flag.StringVar(&c.cache, "cache", ".cache/bench", "folder for the peers and the servers' logs")
	flag.Parse()
	c.binaryArgs = flag.Args()

	if c.rounds < 1 || c.rounds > maxRounds {
		return nil, fmt.Errorf("-n is %d; give 1 to %d", c.rounds, maxRounds)
	}
	var serverErr, scenarioErr error
	c.servers, serverErr = choose("server", *serverList, servers, serverName)
	c.scenarios, scenarioErr = choose("scenario", *scenarioList, scenarios, scenarioName)
	return c, errors.Join(serverErr, scenarioErr)
}

func names[T any](all []T, name func(T) string) string {
	var list []string
	for _, item := range all {
		list = append(list, name(item))
	}
	return strings.Join(list, ",")
}

// choose returns the items named in a comma-separated list, in their own order.
func choose[T any](kind, list string, all []T, name func(T) string) ([]T, error) {
	wanted := strings.Split(list, ",")
	for _, w := range wanted {
		if !slices.ContainsFunc(all, func(item T) bool { return name(item) == w }) {
			return nil, fmt.Errorf("unknown %s %q; choose from %s", kind, w, names(all, name))
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(item T) bool { return !slices.Contains(wanted, name(item)) }), nil
}

// prepare finds or installs what the run needs. Paths become absolute, because
// each server runs in a folder of its own.
func (c *config) prepare(ctx context.Context) error {
	var err error
	if c.browser, err = peers.FindProgram(c.browser); err != nil {
		return fmt.Errorf("%w; install chromium-headless-shell or pass -browser", err)
	}
	if slices.ContainsFunc(c.servers, func(s server) bool { return s.name == axwright }) {
		if c.binary, err = peers.FindProgram(c.binary); err != nil {
			return fmt.Errorf("%w; run make bench, which builds it, or pass -axwright", err)
		}
	}
	if slices.ContainsFunc(c.scenarios, func(s scenario) bool { return s.name == "manual" }) {
		if _, err := os.Stat(filepath.Join(c.manualDir, manualFile)); err != nil {
			return fmt.Errorf("%w; install python3.11-doc, pass -manual, or leave manual out of -scenarios", err)
		}
	}
	if c.cache, err = filepath.Abs(c.cache); err != nil {
		return err
	}
	if err := os.MkdirAll(c.cache, 0o750); err != nil {
		return err
	}
	if slices.ContainsFunc(c.servers, func(s server) bool { return s.name != axwright }) {
		return installPeers(ctx, c.cache)
	}
	return nil
}
