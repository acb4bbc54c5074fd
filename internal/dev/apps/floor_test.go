//go:build apps

package apps

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"
)

// measureFloor repeats the jobs by bare CDP.
func (s *suite) measureFloor(t *testing.T, app *application) {
	jobs := s.notedMoves(t, app)
	site := &instance{t: t, app: app, cache: s.Cache}
	for _, j := range app.jobs {
		t.Run(j.name, func(t *testing.T) {
			if len(jobs[j.name].moves) == 0 {
				t.Fatalf("no moves were noted: %s-noting must run first", j.name)
			}
			site := site.get(t)
			o := openTab(t, s.Browser, site.url).repeat(jobs[j.name].moves)
			if o.err == nil && jobs[j.name].whole {
				o.err = site.judge(j.check)
			}
			s.record(t, result{app.name, j.name, floor, o})
		})
	}
}

// repeat makes moves until one fails.
func (b *tab) repeat(moves []move) (o outcome) {
	for _, m := range moves {
		took, err := b.time(m)
		if err != nil {
			o.err = fmt.Errorf("%s: %w", m.Name, err)
			break
		}
		b.t.Logf("%5d ms  %s", took.Milliseconds(), m.Name)
		o.steps = append(o.steps, step{name: m.Name, reply: took, done: true})
	}
	return o
}

// time measures a move from its first input until the frame that has its effects.
func (b *tab) time(m move) (time.Duration, error) {
	// The margin is for the rest, and for a machine that is busier than when the move was noted.
	ctx, cancel := context.WithTimeout(b.t.Context(), min(patience, patience/3+4*m.Took))
	defer cancel()
	modal := slices.ContainsFunc(m.Signs, func(s sign) bool { return s.Modal })
	signs := append([]sign{}, m.Signs...)
	// A page that a dialog holds runs no script.
	if m.Tool != "browser_handle_dialog" {
		var early bool
		if err := errors.Join(b.await(ctx, nil, "rest"), b.script(ctx, &early, "shown", signs)); err != nil {
			return 0, err
		}
		if early && !modal && len(signs) > 0 {
			return 0, fmt.Errorf("the DOM has %+v before the step", signs)
		}
	}
	input, err := b.prepare(ctx, m)
	if err != nil {
		return 0, err
	}

	start := time.Now()
	if modal {
		go input(ctx) //nolint:errcheck // input that opens a dialog is not acknowledged
		select {
		case b.chooser = <-b.modals:
		case <-ctx.Done():
			err = errors.New("no dialog or file chooser opened")
		}
		return time.Since(start), err
	}
	if err := input(ctx); err != nil {
		return 0, err
	}
	var looking float64
	if err := b.await(ctx, &looking, "awaitSigns", signs); err != nil {
		return 0, fmt.Errorf("waiting for %+v: %w%s", signs, err, b.explain(signs))
	}
	return time.Since(start) - time.Duration(looking*float64(time.Millisecond)), nil
}

// explain says how the page stands with signs that did not come, if it answers.
func (b *tab) explain(signs []sign) string {
	ctx, cancel := context.WithTimeout(b.t.Context(), time.Second)
	defer cancel()
	var state string
	if b.script(ctx, &state, "explain", signs) != nil {
		return ""
	}
	return "\n" + state
}
