package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/tools/internal/args"
)

// Macros is the scenarios that are offered as tools.
type Macros struct {
	// Secrets are the names that any scenario may use.
	Secrets []string
	tools   []*tool
}

// Checker returns what scenarios that e is to run are checked against.
func (e *Executor) Checker() scenario.Checker {
	c := scenario.Checker{Check: e.Check, Secrets: e.cfg.Macros.Secrets}
	for _, t := range e.tools {
		if !t.notInScenarios {
			c.Tools = append(c.Tools, scenario.Tool{Name: t.name, Description: t.description, Schema: args.Schema(t.params), Verifies: t.verifies})
		}
	}
	return c
}

// verifying returns e with the testing tools on: a macro may check its own
// work, though the client is not offered those tools.
func (e *Executor) verifying() *Executor {
	on := *e
	on.cfg.Capabilities = append(slices.Clip(e.cfg.Capabilities), capTesting)
	return &on
}

// LoadMacros makes a tool of each scenario under dir that declares parameters.
// It checks them as far as can be done without their arguments.
func LoadMacros(cfg Config, dir string) (Macros, error) {
	macros := cfg.Macros
	paths, err := scenario.Find(dir)
	if err != nil {
		return macros, err
	}
	policy := cfg.Policy
	cfg.Policy = Policy{} // it is applied to each call, and is no mistake in a file
	e := New(cfg, nil).verifying()
	var problems []error
	for _, path := range paths {
		s, err := scenario.Load(path)
		if err == nil && s.Parameters != nil {
			var t *tool
			if t, err = e.defineMacro(s, policy); err == nil {
				e.tools, macros.tools = append(e.tools, t), append(macros.tools, t)
			}
		}
		problems = append(problems, err)
	}
	if err := errors.Join(problems...); err != nil || len(macros.tools) > 0 {
		return macros, err
	}
	return macros, fmt.Errorf("no scenario in %s declares parameters. Write parameters: [] in one that needs none", dir)
}

// Model APIs refuse a whole tool list for one name that is longer, or has other characters.
const maxToolName = 64

var (
	notInToolName = regexp.MustCompile(`[^a-z0-9]+`)
	argumentName  = regexp.MustCompile(`^[a-zA-Z0-9_-]+$`)
)

func slug(text string) string {
	return strings.Trim(notInToolName.ReplaceAllString(strings.ToLower(text), "_"), "_")
}

func (e *Executor) defineMacro(s *scenario.Scenario, policy Policy) (*tool, error) {
	name := slug(s.Name)
	if name == "" || len(name) > maxToolName || strings.ContainsFunc(s.Name, func(r rune) bool { return r > '~' }) {
		name = slug(strings.TrimSuffix(filepath.Base(s.File), filepath.Ext(s.File)))
	}
	if taken, _ := e.find(name, args.Object{}); taken != nil || name == "" || len(name) > maxToolName || strings.HasPrefix(name, "browser_") {
		return nil, fmt.Errorf("%s: %q is taken, or cannot name a new tool. Give the scenario another name, in up to 64 Latin letters and digits", s.File, name)
	}
	plan, err := s.Bind(e.Checker(), scenario.Inputs{Unbound: true})
	if err != nil {
		return nil, err
	}
	t := &tool{spec: spec{name: name, title: s.Name, description: cmp.Or(s.Description, s.Name), composite: true, notInScenarios: true}}
	for _, step := range plan.Steps {
		inner, _ := e.find(step.Tool, nil)
		t.unlisted = t.unlisted || !policy.lists(inner)
		t.replaces = t.replaces || inner.replaces
		if inner.effect != reads {
			t.effect = changes
		}
	}
	for _, p := range s.Parameters {
		if strings.EqualFold(p.Name, sessionParam.Name) || !argumentName.MatchString(p.Name) || len(p.Name) > maxToolName {
			return nil, fmt.Errorf("%s:%d: a tool cannot have an argument %s. Rename the parameter, in Latin letters", s.File, p.Line, p.Name)
		}
		declared := args.Param{Name: p.Name, Help: p.Description, Required: p.Default == nil, Type: reflect.TypeFor[string]()}
		if p.Default != nil {
			declared.Default = *p.Default
		}
		t.params = append(t.params, declared)
	}
	t.bind = func(e *Executor, given args.Object) (boundCall, error) { return e.verifying().bindMacro(t, s, given) }
	return t, nil
}

func macroValues(params []args.Param, given args.Object) (map[string]string, error) {
	given, err := args.Canonical(params, given, "")
	if err != nil {
		return nil, err
	}
	values := map[string]string{}
	for _, p := range params {
		var value string
		switch raw := given[p.Name]; {
		case args.IsNull(raw) && p.Required:
			return nil, fmt.Errorf("%s is required", p.Name)
		case args.IsNull(raw) || string(raw) == `""` && !p.Required:
		default:
			if err := p.Decode(reflect.ValueOf(&value).Elem(), raw, p.Name); err != nil {
				return nil, err
			}
			values[p.Name] = value
		}
	}
	return values, nil
}

// bindMacro prepares every step as a call of its own would be, so the tool
// policy refuses the macro before its first step runs.
func (e *Executor) bindMacro(t *tool, s *scenario.Scenario, given args.Object) (boundCall, error) {
	values, err := macroValues(t.params, given)
	if err != nil {
		return boundCall{}, err
	}
	checker := e.Checker()
	checker.Check = nil // prepare does that, and keeps the error's kind
	plan, err := s.Bind(checker, scenario.Inputs{Values: values})
	if err != nil {
		return boundCall{}, err
	}
	bound := boundCall{tool: t, planned: plan.Steps}
	steps := make([]boundCall, len(plan.Steps))
	for i, planned := range plan.Steps {
		arguments, err := args.Parse(planned.Arguments)
		if err == nil {
			steps[i], err = e.prepare(planned.Tool, arguments)
		}
		if err != nil {
			return boundCall{}, fmt.Errorf("step %d (%s) of %s is refused, so no step ran: %w", i+1, planned.Tool, t.name, err)
		}
		bound.outputs = append(bound.outputs, steps[i].outputs...)
	}
	bound.run = func(ctx context.Context, c *call) error { return runSteps(ctx, c, steps) }
	return bound, nil
}
