// Command load runs a to-do flow in many sessions at once, on axwright and on
// Playwright MCP, and prints throughput and server memory as Markdown. Run it
// from the repository root. All traffic stays on loopback.
//
// It exits with 1 if one of axwright's flows fails or sees another's state, or
// if a target is missed at the largest number of sessions.
package main

import (
	"context"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"github.com/axwright/axwright/internal/demo"
	"github.com/axwright/axwright/internal/peers"
)

const (
	maxSessions = 200
	maxRounds   = 100
)

type config struct {
	levels     []int
	rounds     int
	minFlows   int
	alone      bool
	binary     string
	binaryArgs []string
	browser    string
	cache      string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "load:", err)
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
	site := httptest.NewServer(demo.NewApp())
	defer site.Close()

	var rows []row
	for _, sessions := range c.levels {
		r := row{sessions: sessions}
		if r.ours, err = c.measure(ctx, c.axwright(), site.URL, sessions); err != nil {
			return err
		}
		if !c.alone {
			if r.theirs, err = c.measure(ctx, c.playwright(), site.URL, sessions); err != nil {
				return err
			}
		}
		rows = append(rows, r)
	}
	fmt.Printf("%s on %s/%s, %d cores, -n %d. Pinned peer: %s.\n\n",
		strings.TrimSpace(string(browser)), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), c.rounds, peers.Playwright)
	return report(os.Stdout, rows)
}

func parseFlags() (*config, error) {
	c := &config{}
	levels := flag.String("sessions", "1,20,50", "numbers of sessions at once")
	flag.IntVar(&c.rounds, "n", 3, "flows for each of those sessions")
	flag.IntVar(&c.minFlows, "min-flows", 10, "the least number of flows at each level")
	flag.BoolVar(&c.alone, "alone", false, "leave out Playwright MCP, and the targets that need it")
	flag.StringVar(&c.binary, "axwright", "bin/axwright", "the axwright binary; arguments after -- go to it")
	flag.StringVar(&c.browser, "browser", "chromium-headless-shell", "the browser that both servers use")
	flag.StringVar(&c.cache, "cache", ".cache/bench", "folder for the peer and the servers' logs")
	flag.Parse()
	c.binaryArgs = flag.Args()
	if c.rounds < 1 || c.rounds > maxRounds || c.minFlows > maxRounds {
		return nil, fmt.Errorf("give -n and -min-flows from 1 to %d", maxRounds)
	}
	for level := range strings.SplitSeq(*levels, ",") {
		n, err := strconv.Atoi(strings.TrimSpace(level))
		if err != nil || n < 1 || n > maxSessions {
			return nil, fmt.Errorf("-sessions has %q; give numbers from 1 to %d", level, maxSessions)
		}
		c.levels = append(c.levels, n)
	}
	slices.Sort(c.levels)
	return c, nil
}

func (c *config) prepare(ctx context.Context) (err error) {
	if c.browser, err = peers.FindProgram(c.browser); err != nil {
		return fmt.Errorf("%w; install chromium-headless-shell or pass -browser", err)
	}
	if c.binary, err = peers.FindProgram(c.binary); err != nil {
		return fmt.Errorf("%w; run make load, which builds it, or pass -axwright", err)
	}
	if c.cache, err = filepath.Abs(c.cache); err != nil {
		return err
	}
	if err := os.MkdirAll(c.cache, 0o750); err != nil || c.alone {
		return err
	}
	return peers.Install(ctx, c.cache, peers.Playwright)
}
