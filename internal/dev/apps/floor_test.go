//go:build apps

package apps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/dev/peers"
)

// move is a step as the floor repeats it, with places in the DOM for its refs.
type move struct {
	Name, Tool string
	Args       peers.Arguments // its URL and paths are relative
	Places     map[string]json.RawMessage
	Upload     string // the content of its file
	Signs      []sign
}

// noteMove records a step that is about to be taken.
func (a *agent) noteMove(name, tool string, args peers.Arguments, effects []effect) {
	m := move{Name: name, Tool: tool, Args: args, Places: map[string]json.RawMessage{}}
	m.Args.URL = strings.TrimPrefix(args.URL, a.site.url)
	for _, e := range effects {
		m.Signs = append(m.Signs, e.sign)
	}
	for _, path := range args.Paths {
		content, err := os.ReadFile(path)
		must(a.site.t, err)
		m.Args.Paths, m.Upload = []string{filepath.Base(path)}, string(content)
	}
	refs := []string{args.Target, args.StartTarget, args.EndTarget}
	for _, field := range args.Fields {
		refs = append(refs, field.Target)
	}
	for _, ref := range slices.DeleteFunc(refs, func(ref string) bool { return ref == "" }) {
		refusal := a.call("browser_evaluate", peers.Arguments{Target: ref, Function: "el => {\n" + floorScript + "\nreturn floor.note(el) }"})
		a.err = errors.Join(a.err, refusal)
		m.Places[ref] = json.RawMessage(a.last.Section("Result"))
	}
	a.moves = append(a.moves, m)
}

// movesFile names the file that keeps a job's moves, until the job or the floor changes.
func (s *suite) movesFile(t *testing.T, app *application, j job) string {
	version := app.fingerprint(t, "floor_test.go", "actions_test.go", filepath.Join("testdata", "floor"))
	return filepath.Join(s.Cache, app.name, fmt.Sprintf("moves-%s-%s.json", j.name, version))
}

// measureFloor repeats the jobs by bare CDP. Those without moves on file are first
// done through axwright, untimed and on other data, to note them.
func (s *suite) measureFloor(t *testing.T, app *application) {
	moves := map[string][]move{}
	whole := map[string]bool{}
	noting := &instance{t: t, app: app, cache: s.Cache}
	for _, j := range app.jobs {
		file := s.movesFile(t, app, j)
		if data, err := os.ReadFile(file); err == nil {
			var kept []move
			must(t, json.Unmarshal(data, &kept))
			moves[j.name], whole[j.name] = kept, true
			continue
		}
		t.Run(j.name+"-noting", func(t *testing.T) {
			a := s.newAgent(t, noting.get(t), ours, j.name+".noting")
			a.noting = true
			noted := a.do(j)
			done := slices.IndexFunc(append(noted.steps, step{}), func(s step) bool { return !s.done })
			moves[j.name], whole[j.name] = a.moves[:done], noted.err == nil
			if noted.err != nil {
				t.Errorf("only %d steps have a floor: %v", done, noted.err)
				return
			}
			data, err := json.Marshal(a.moves)
			must(t, err, os.WriteFile(file, data, 0o600))
		})
	}
	noting.stop()

	site := &instance{t: t, app: app, cache: s.Cache}
	for _, j := range app.jobs {
		t.Run(j.name, func(t *testing.T) {
			if len(moves[j.name]) == 0 {
				t.Fatalf("no moves were noted: %s-noting must run first", j.name)
			}
			site := site.get(t)
			o := openTab(t, s.Browser, site.url).repeat(moves[j.name])
			if o.err == nil && whole[j.name] {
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
		o.steps = append(o.steps, step{name: m.Name, reply: took, done: true})
	}
	return o
}

// time measures a move from its first input until the frame that has its effects.
func (b *tab) time(m move) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(b.t.Context(), patience)
	defer cancel()
	modal := slices.ContainsFunc(m.Signs, func(s sign) bool { return s.Modal })
	signs := append([]sign{}, m.Signs...)
	// A page that a dialog holds runs no script.
	if m.Tool != "browser_handle_dialog" {
		var early bool
		if err := errors.Join(b.await(ctx, "rest"), b.script(ctx, &early, "shown", signs)); err != nil {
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
	if err := b.await(ctx, "awaitSigns", signs); err != nil {
		return 0, fmt.Errorf("waiting for %+v: %w", signs, err)
	}
	return time.Since(start), nil
}
