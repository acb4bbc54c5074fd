//go:build apps

package apps

import (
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
	Took       time.Duration // through axwright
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
		refusal := a.call("browser_evaluate", peers.Arguments{Target: ref, Function: "el => {\n" + placeScript + "\nreturn places.note(el) }"})
		a.err = errors.Join(a.err, refusal)
		m.Places[ref] = json.RawMessage(a.last.Section("Result"))
	}
	a.moves = append(a.moves, m)
}

// movesFile names the file that keeps a job's moves, until the job or the way to note it changes.
func (s *suite) movesFile(t *testing.T, app *application, j job) string {
	version := app.fingerprint(t, "noting_test.go", "actions_test.go", "effect_test.go", filepath.Join("testdata", "floor", "places.js"))
	return filepath.Join(s.Cache, app.name, fmt.Sprintf("moves-%s-%s.json", j.name, version))
}

// noted is a job's moves, or those before the step that failed.
type noted struct {
	moves []move
	whole bool
}

// notedMoves returns the moves of each job. One that has none on file is done
// through axwright, on an instance of its own.
func (s *suite) notedMoves(t *testing.T, app *application) map[string]noted {
	jobs := map[string]noted{}
	site := &instance{t: t, app: app, cache: s.Cache}
	defer site.stop()
	for _, j := range app.jobs {
		file := s.movesFile(t, app, j)
		if data, err := os.ReadFile(file); err == nil {
			var kept []move
			must(t, json.Unmarshal(data, &kept))
			jobs[j.name] = noted{kept, true}
			continue
		}
		t.Run(j.name+"-noting", func(t *testing.T) {
			a := s.newAgent(t, site.get(t), ours, j.name+".noting")
			a.noting = true
			o := a.do(j)
			done := slices.IndexFunc(append(o.steps, step{}), func(s step) bool { return !s.done })
			for i, s := range o.steps[:done] {
				a.moves[i].Took = s.reply
			}
			jobs[j.name] = noted{a.moves[:done], o.err == nil}
			if o.err != nil {
				t.Fatalf("only %d steps have a floor: %v", done, o.err)
			}
			data, err := json.Marshal(a.moves)
			must(t, err, os.WriteFile(file, data, 0o600))
		})
	}
	return jobs
}
