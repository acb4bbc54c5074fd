package main

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"time"
)

// outcome is all that one server measured, and where it failed.
type outcome struct {
	samples  samples
	failures []failure
}

type failure struct {
	scenario string
	err      error
}

// runServer runs the chosen scenarios on one server. One that fails leaves no
// samples, and the others still run.
func runServer(ctx context.Context, c *config, pages *site, srv server) (outcome, error) {
	log, err := os.Create(filepath.Join(c.Cache, srv.name+".log"))
	if err != nil {
		return outcome{}, err
	}
	defer log.Close()

	result := outcome{samples: samples{}}
	attempt := func(name string, run func(*trial) error) {
		if ctx.Err() != nil {
			return
		}
		t := &trial{config: c, server: srv, site: pages, log: log, samples: samples{}}
		began := time.Now()
		if err := run(t); err != nil {
			progress("%s, %s: failed (server log: %s): %v", srv.name, name, log.Name(), err)
			result.failures = append(result.failures, failure{name, err})
			return
		}
		progress("%s, %s: %.1f s", srv.name, name, time.Since(began).Seconds())
		maps.Copy(result.samples, t.samples)
	}

	var shared []scenario
	for _, sc := range c.scenarios {
		switch {
		case sc.commands && srv.command == nil, !sc.commands && srv.options == nil:
		case sc.shared != nil:
			shared = append(shared, sc)
		case !sc.large || srv.name == axwright || c.largePeers:
			attempt(sc.name, func(t *trial) error { return sc.alone(t, ctx) })
		}
	}
	if len(shared) > 0 {
		attempt("shared session", func(t *trial) error {
			return t.withSession(ctx, func(s *session) error {
				for _, sc := range shared {
					attempt(sc.name, func(t *trial) error { return sc.shared(t, ctx, s) })
				}
				return t.measureMemory(ctx, s, memory)
			})
		})
	}
	return result, ctx.Err()
}

func progress(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }
