package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"time"
)

// The targets, as shares of Playwright MCP's figures.
const (
	minThroughput = 2.0
	maxMemory     = 0.25
)

// floorShare of bare CDP's throughput is enough, where that is the lower target.
const floorShare = 0.85

// row is both servers and the floor at one number of sessions. theirs is nil with -alone.
type row struct {
	sessions            int
	ours, theirs, floor *outcome
}

// report writes the figures, and returns every way in which they fall short.
func report(w io.Writer, rows []row) error {
	var missed []error
	fmt.Fprintln(w, "| Sessions | Server | Flows | Flows a second | Median flow | 95th percentile | Server memory | Errors | Leaks |\n|--:|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range rows {
		r.ours.write(w, r.sessions, "axwright")
		if n := len(r.ours.failures); n > 0 {
			missed = append(missed, fmt.Errorf("%d flows failed at %d sessions; the first: %w", n, r.sessions, r.ours.failures[0]))
		}
		if r.theirs != nil {
			r.theirs.write(w, r.sessions, "Playwright MCP")
		}
		r.floor.write(w, r.sessions, "bare CDP (the floor)")
		if len(r.floor.failures) > 0 {
			// Failed flows would lower the floor, and the target with it.
			missed = append(missed, fmt.Errorf("the floor failed at %d sessions: %w", r.sessions, r.floor.failures[0]))
		}
	}
	last := rows[len(rows)-1]
	share := last.ours.throughput() / last.floor.throughput()
	fmt.Fprintf(w, "\nAt %d sessions axwright has %.0f%% of the floor's throughput.\n", last.sessions, 100*share)
	if last.theirs == nil {
		return errors.Join(missed...)
	}
	if len(last.theirs.failures) > 0 {
		fmt.Fprintf(w, "\nPlaywright MCP's first failure: %v\n", last.theirs.failures[0])
	}
	if len(last.theirs.times) == 0 {
		return errors.Join(append(missed, errors.New("there is nothing to compare with: Playwright MCP finished no flow"))...)
	}
	speed, size := last.ours.throughput()/last.theirs.throughput(), float64(last.ours.memory)/float64(last.theirs.memory)
	fmt.Fprintf(w, "It has %.2f times Playwright MCP's (target: %v times, or %v%% of the floor) in %.2f times the server memory (target: %v or less).\n",
		speed, minThroughput, 100*floorShare, size, maxMemory)
	if speed < minThroughput && share < floorShare {
		missed = append(missed, errors.New("the throughput target is missed"))
	}
	if size > maxMemory {
		missed = append(missed, errors.New("the memory target is missed"))
	}
	return errors.Join(missed...)
}

func (o *outcome) write(w io.Writer, sessions int, server string) {
	memory := "none"
	if o.memory > 0 {
		memory = fmt.Sprintf("%d MB", o.memory>>20)
	}
	fmt.Fprintf(w, "| %d | %s | %d | %.1f | %s | %s | %s | %d | %d |\n", sessions, server, len(o.times)+len(o.failures), o.throughput(),
		percentile(o.times, 50), percentile(o.times, 95), memory, len(o.failures)-o.leaks(), o.leaks())
}

func percentile(times []time.Duration, p int) string {
	if len(times) == 0 {
		return "none"
	}
	return fmt.Sprintf("%.2f s", slices.Sorted(slices.Values(times))[(len(times)*p+99)/100-1].Seconds())
}
