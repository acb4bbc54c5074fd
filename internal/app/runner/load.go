package runner

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/scenario"
)

// Selection says which scenarios to load, and with what.
type Selection struct {
	// Paths are files, and folders to search.
	Paths []string
	// Root, if set, is the folder that every file must be in, included ones too.
	Root string
	// Filter, if set, must match a scenario's name or path.
	Filter *regexp.Regexp
	scenario.Inputs
}

// Load reads and checks every selected scenario, and reports all their
// mistakes at once. parts are the files found in folders that do not run
// alone: another includes them, or they need parameters.
func Load(checker scenario.Checker, sel Selection) (plans []*scenario.Plan, parts []string, err error) {
	paths, named, err := expand(sel.Paths)
	if err != nil {
		return nil, nil, err
	}
	var all []*scenario.Scenario
	var problems []error
	for _, path := range paths {
		if s, err := scenario.LoadWithin(sel.Root, path); err != nil {
			problems = append(problems, err)
		} else {
			all = append(all, s)
		}
	}
	included := map[string]bool{}
	for _, s := range all {
		for _, path := range s.Includes() {
			included[absolute(path)] = true
		}
	}
	unused := maps.Clone(sel.Values)
	for _, s := range all {
		if file := absolute(s.File); !named[file] && (included[file] || needsValues(s, sel.Values)) {
			parts = append(parts, s.File)
			if !included[file] { // else its includer checks it
				problems = append(problems, s.CheckSteps(checker))
			}
			continue
		}
		plan, err := s.Bind(checker, sel.Inputs)
		problems = append(problems, err)
		if sel.Filter == nil || sel.Filter.MatchString(s.Name) || sel.Filter.MatchString(filepath.ToSlash(s.File)) {
			plans = append(plans, plan)
		}
		maps.DeleteFunc(unused, func(name, _ string) bool { return plan.Uses[name] })
	}
	switch err := joinOnce(problems); {
	case err != nil:
		return nil, nil, err
	case len(unused) > 0:
		return nil, nil, fmt.Errorf("no scenario uses the variable %s. Check its spelling", slices.Sorted(maps.Keys(unused))[0])
	case len(plans) > 0:
		return plans, parts, nil
	case len(all) > len(parts):
		return nil, nil, errors.New("the filter matches no scenario's name or path")
	case len(parts) > 0:
		return nil, nil, fmt.Errorf("every scenario needs parameters or is included by another. Name one, such as %s, and pass --var", parts[0])
	}
	return nil, nil, fmt.Errorf("there is no .yaml or .yml file in %s", strings.Join(sel.Paths, ", "))
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}

// expand lists each file once. named holds those that were given by name.
func expand(given []string) (paths []string, named map[string]bool, err error) {
	named = map[string]bool{}
	for _, path := range given {
		found := []string{path}
		info, err := os.Stat(path)
		folder := err == nil && info.IsDir()
		if folder {
			if found, err = scenario.Find(path); err != nil {
				return nil, nil, err
			}
		}
		for _, file := range found {
			byName, seen := named[absolute(file)]
			named[absolute(file)] = byName || !folder
			if !seen {
				paths = append(paths, file)
			}
		}
	}
	return paths, named, nil
}

func needsValues(s *scenario.Scenario, values map[string]string) bool {
	return slices.ContainsFunc(s.Parameters, func(p scenario.Parameter) bool {
		_, given := values[p.Name]
		return p.Default == nil && !given
	})
}

// joinOnce reports a mistake in a shared file once, however many include it.
func joinOnce(problems []error) error {
	var lines []string
	for _, err := range problems {
		if err == nil {
			continue
		}
		for line := range strings.SplitSeq(err.Error(), "\n") {
			if !slices.Contains(lines, line) {
				lines = append(lines, line)
			}
		}
	}
	if lines == nil {
		return nil
	}
	return errors.New(strings.Join(lines, "\n"))
}

// Shard returns share i of n, from 1. The shares differ by one scenario at most.
func Shard(plans []*scenario.Plan, i, n int) (share []*scenario.Plan) {
	for at := i - 1; at < len(plans); at += n {
		share = append(share, plans[at])
	}
	return share
}
