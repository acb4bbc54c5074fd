package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/peers"
)

// trial is one scenario on one server, and what it has measured.
type trial struct {
	*config
	server  server
	site    *site
	log     io.Writer
	samples samples
}

// session is one launch of a server.
type session struct {
	driver
	conn     conn
	launched time.Time
}

// withSession launches the server, runs use and leaves nothing behind.
func (t *trial) withSession(ctx context.Context, use func(*session) error) error {
	dir, err := os.MkdirTemp("", "axbench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	options := t.server.options(t.config, dir)
	options.Dir, options.Stderr = dir, t.log

	startCtx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	launched := time.Now()
	client, err := mcpclient.Start(startCtx, options)
	if err != nil {
		return err
	}
	c := conn{client, dir}
	s := &session{t.server.driver(c), c, launched}
	err = use(s)
	if closeErr := s.close(context.WithoutCancel(ctx)); closeErr != nil {
		progress("%s did not stop cleanly: %v", t.server.name, closeErr)
	}
	return err
}

func (t *trial) record(m metric, s sample) {
	t.samples[m] = append(t.samples[m], s)
	if t.verbose {
		progress("  %s: %s", m, s)
	}
}

// measure times one step, which counts only if its view has all the wanted texts.
func (t *trial) measure(m metric, step func() (string, error), want ...string) (string, error) {
	began := time.Now()
	view, err := step()
	took := time.Since(began)
	if err == nil {
		err = shows(view, want...)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", m, err)
	}
	t.record(m, sample{took, len(view)})
	return view, nil
}

func shows(view string, want ...string) error {
	for _, text := range want {
		if !strings.Contains(view, text) {
			return fmt.Errorf("the view does not show %q: %.400s", text, view)
		}
	}
	return nil
}

// measureOpen starts from the small page, so that the step is no reload and
// does not pay for tearing down a large page.
func (t *trial) measureOpen(ctx context.Context, s *session, m metric, path, want string) (string, error) {
	if _, err := s.open(ctx, t.site.URL+"/small"); err != nil {
		return "", err
	}
	return t.measure(m, func() (string, error) { return s.open(ctx, t.site.URL+path) }, want)
}

// measureClick clicks a button whose ref is in an earlier view.
func (t *trial) measureClick(ctx context.Context, s *session, m metric, earlier, button, effect string) (string, error) {
	ref, err := buttonRef(earlier, button)
	if err != nil {
		return "", fmt.Errorf("%s: %w", m, err)
	}
	return t.measure(m, func() (string, error) { return s.click(ctx, ref) }, effect)
}

func (t *trial) measureMemory(ctx context.Context, s *session, m metric) error {
	pids, err := s.pids()
	if err != nil {
		return err
	}
	total := 0
	for _, pid := range pids {
		size, err := peers.Memory(ctx, pid)
		if err != nil {
			return err
		}
		total += size
	}
	t.record(m, sample{bytes: total})
	return nil
}
