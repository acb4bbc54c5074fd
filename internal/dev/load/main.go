// Command load runs a to-do flow in many sessions at once, on axwright, on
// Playwright MCP and by bare CDP, and prints throughput and server memory as
// Markdown. Run it from the repository root. All traffic stays on loopback.
//
// A flow is a new MCP session and seven calls: navigate, type twice, click,
// snapshot, evaluate and close. It fails if the page's state is wrong or shows
// another flow's task, cookie or storage. Server memory is the highest resident
// size of the server process, without its browsers. The floor is the same input
// and checks by bare CDP, each flow in a browser context of its own, with no
// server and no snapshot.
//
// It exits with 1 if one of axwright's flows fails, and unless at the largest
// number of sessions axwright has twice Playwright MCP's throughput, or 85% of
// the floor's, in a quarter of Playwright MCP's memory.
package main

import (
	"context"
	"flag"
	"fmt"
	"net/http/httptest"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/internal/app/demo"
	"github.com/axwright/axwright/internal/dev/peers"
)

const (
	maxSessions = 200
	maxRounds   = 100
)

type config struct {
	peers.Setup
	levels   []int
	rounds   int
	minFlows int
	alone    bool
}

func main() { peers.Main("load", run) }

func run(ctx context.Context) error {
	c, err := parseFlags()
	if err != nil {
		return err
	}
	if err := c.prepare(ctx); err != nil {
		return err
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
		if r.floor, err = c.measureFloor(ctx, site.URL, sessions); err != nil {
			return err
		}
		if !c.alone {
			if r.theirs, err = c.measure(ctx, c.playwright(), site.URL, sessions); err != nil {
				return err
			}
		}
		rows = append(rows, r)
	}
	fmt.Printf("%s, -n %d. Pinned peer: %s.\n\n",
		c.Machine, c.rounds, peers.Playwright)
	return report(os.Stdout, rows)
}

func parseFlags() (*config, error) {
	c := &config{}
	levels := flag.String("sessions", "1,20,50", "numbers of sessions at once")
	flag.IntVar(&c.rounds, "n", 3, "flows for each of those sessions")
	flag.IntVar(&c.minFlows, "min-flows", 10, "the least number of flows at each level")
	flag.BoolVar(&c.alone, "alone", false, "leave out Playwright MCP, and the targets that need it")
	c.ParseFlags()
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

func (c *config) prepare(ctx context.Context) error {
	if err := c.Prepare(ctx); err != nil || c.alone {
		return err
	}
	return peers.Install(ctx, c.Cache, peers.Playwright)
}
