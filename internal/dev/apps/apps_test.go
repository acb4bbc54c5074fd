//go:build apps

package apps

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/peers"
)

var applications = []*application{
	&django,
	&gitea,
	&tiddlywiki,
	&streamlit,
	&jupyterlab,
	&nodered,
	&wordpress,
	&mlflow,
}

// The drivers.
const (
	ours  = "axwright"
	floor = "floor"
	peer  = "playwright"
	hand  = "hand"
)

// suite is one run's settings and results.
type suite struct {
	peers.Setup
	drivers []string
	repeat  int
	output  string
	results []result
}

// result is one driver's attempt at one job.
type result struct {
	app, job, driver string
	outcome
}

func TestApps(t *testing.T) {
	s := newSuite(t)
	for _, app := range applications {
		t.Run(app.name, func(t *testing.T) {
			for _, driver := range s.drivers {
				rounds := 1
				if driver == ours {
					rounds = s.repeat
				}
				for range rounds {
					t.Run(driver, func(t *testing.T) { s.drive(t, app, driver) })
				}
			}
		})
	}
	s.report(t)
}

func newSuite(t *testing.T) *suite {
	setting := func(name, otherwise string) string { return cmp.Or(os.Getenv("AXWRIGHT_TEST_"+name), otherwise) }
	inRepo := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join("..", "..", "..", path)
	}
	s := &suite{
		Setup: peers.Setup{
			Binary:  inRepo(setting("BINARY", "bin/axwright")),
			Browser: setting("BROWSER", "chromium-headless-shell"),
			Cache:   inRepo(".cache/apps"),
		},
		drivers: strings.Split(setting("DRIVERS", ours+","+floor+","+peer), ","),
		output:  inRepo(setting("OUTPUT", "bin/apps")),
	}
	var err error
	s.repeat, err = strconv.Atoi(setting("REPEAT", "1"))
	must(t, err, s.Prepare(t.Context()), os.MkdirAll(s.output, 0o750))
	if slices.Contains(s.drivers, peer) {
		must(t, peers.Install(t.Context(), filepath.Join(s.Cache, peer), peers.Playwright))
	}
	return s
}

// drive has one driver do an application's jobs.
func (s *suite) drive(t *testing.T, app *application, driver string) {
	switch driver {
	case ours, peer:
		site := &instance{t: t, app: app, cache: s.Cache}
		for _, j := range app.jobs {
			t.Run(j.name, func(t *testing.T) {
				a := s.newAgent(t, site.get(t), driver, j.name+"."+driver)
				s.record(t, result{app.name, j.name, driver, a.do(j)})
			})
		}
	case floor:
		s.measureFloor(t, app)
	case hand:
		ctx, stop := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
		defer stop()
		site := (&instance{t: t, app: app, cache: s.Cache}).get(t)
		t.Logf("process %d serves %s at %s", os.Getpid(), site.data, site.url)
		<-ctx.Done()
	default:
		t.Fatalf("AXWRIGHT_TEST_DRIVERS names %q: use %s, %s, %s or %s", driver, ours, floor, peer, hand)
	}
}

// newAgent starts a server and its browser, until the test ends.
func (s *suite) newAgent(t *testing.T, site *site, driver, title string) *agent {
	a := &agent{site: site, dir: t.TempDir(), peer: driver == peer, patience: patience, transcript: io.Discard}
	options := mcpclient.Options{Command: s.Binary, Args: []string{"--headless", "--isolated", "--executable-path", s.Browser}, Dir: a.dir}
	if a.peer {
		options.Command, options.Args = "node", peers.PlaywrightArgs(filepath.Join(s.Cache, peer), s.Browser)
	}
	ctx, cancel := context.WithTimeout(t.Context(), callTimeout)
	defer cancel()
	client, err := mcpclient.Start(ctx, options)
	must(t, err)
	a.server = client.Call
	t.Cleanup(func() { _ = client.Close() }) // how a server exits is not judged here
	refusal := a.call("browser_navigate", peers.Arguments{URL: "about:blank"})
	must(t, a.err, refusal)
	a.spent, a.unread = cost{}, ""

	dir := filepath.Join(s.output, site.app.name)
	must(t, os.MkdirAll(dir, 0o750))
	file, err := os.Create(filepath.Join(dir, title+".md"))
	must(t, err)
	t.Cleanup(func() { must(t, file.Close()) })
	a.transcript = file
	if os.Getenv("AXWRIGHT_TEST_TRACE") != "" {
		a.transcript = io.MultiWriter(file, t.Output())
	}
	return a
}

// do does a job and has the application judge it.
func (a *agent) do(j job) outcome {
	j.steps(a)
	if a.err != nil {
		return a.outcome
	}
	if err := a.site.judge(j.check); err != nil {
		a.err = fmt.Errorf("every step succeeded, but %w", err)
		a.steps[len(a.steps)-1].fault = falseSuccess
	}
	return a.outcome
}

// record keeps a result. The peer's faults are reported, and do not fail the test.
func (s *suite) record(t *testing.T, r result) {
	s.results = append(s.results, r)
	tell := t.Error
	if r.driver == peer {
		tell = t.Log
	}
	for _, note := range r.notes {
		tell(note)
	}
	if r.err != nil {
		tell(r.err)
	}
}
