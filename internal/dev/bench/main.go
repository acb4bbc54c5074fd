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
	"path/filepath"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/dev/peers"
)

const maxRounds = 100

type config struct {
	peers.Setup
	servers    []server
	scenarios  []scenario
	rounds     int
	largePeers bool
	verbose    bool
	manualDir  string
}

func main() { peers.Main("bench", run) }

func run(ctx context.Context) error {
	c, err := parseFlags()
	if err != nil {
		return err
	}
	if err := c.prepare(ctx); err != nil {
		return err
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
	fmt.Printf("%s, -n %d. Pinned peers: %s, %s, %s, %s.\n",
		c.Machine, c.rounds,
		peers.Playwright, playwrightCLIPackage, devtoolsPackage, agentBrowserPackage)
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
	flag.StringVar(&c.manualDir, "manual", "/usr/share/doc/python3.11/html", "the Python manual as HTML")
	c.ParseFlags()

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

// prepare finds or installs what the run needs.
func (c *config) prepare(ctx context.Context) error {
	if err := c.Prepare(ctx); err != nil {
		return err
	}
	if slices.ContainsFunc(c.scenarios, func(s scenario) bool { return s.name == "manual" }) {
		if _, err := os.Stat(filepath.Join(c.manualDir, manualFile)); err != nil {
			return fmt.Errorf("%w; install python3.11-doc, pass -manual, or leave manual out of -scenarios", err)
		}
	}
	if slices.ContainsFunc(c.servers, func(s server) bool { return s.name != axwright }) {
		return installPeers(ctx, c.Cache)
	}
	return nil
}
