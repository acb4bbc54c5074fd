package scenario

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
)

// Inputs are what a scenario gets from outside.
type Inputs struct {
	// BaseURL, if set, beats the file's.
	BaseURL string
	// Values are for parameters, and beat the file's variables.
	Values map[string]string
	// Unbound leaves parameters without values, to check what does not depend on them.
	Unbound bool
}

// unbound stands for such a value. No escaping changes it.
const unbound = "axwrightUnboundParameter"

type binder struct {
	problems
	Checker
	plan  *Plan
	names []string // of the Tools, as steps spell them
	// met counts steps and includes, and size the bytes that they expand to.
	met, size int
}

// Bind fills in variables, follows includes and checks every step. It starts nothing.
func (s *Scenario) Bind(c Checker, in Inputs) (*Plan, error) {
	b := &binder{Checker: c, plan: &Plan{File: s.File, Name: s.Name, BaseURL: in.BaseURL, Uses: map[string]bool{}}}
	for _, t := range c.Tools {
		b.names = append(b.names, strings.TrimPrefix(t.Name, toolPrefix))
	}
	outer := &scope{values: map[string]string{}}
	maps.Copy(outer.values, in.Values)
	if in.Unbound {
		for _, p := range s.Parameters {
			outer.values[p.Name] = unbound
		}
	}
	b.plan.Allow.NoVerification = s.allow.NoVerification
	b.scenario(s, b.scopeOf(s, outer, outer.values, Position{}))
	return b.plan, b.err()
}

// CheckSteps finds the mistakes that no value, secret or base URL would mend.
func (s *Scenario) CheckSteps(c Checker) error {
	c.Secrets = s.secretNames(map[*Scenario]bool{})
	_, err := s.Bind(c, Inputs{BaseURL: "http://" + unbound, Unbound: true})
	return err
}

func (s *Scenario) secretNames(seen map[*Scenario]bool) (names []string) {
	seen[s] = true
	for _, secret := range s.secrets {
		names = append(names, secret.text)
	}
	for _, w := range s.steps {
		if w.included != nil && !seen[w.included] {
			names = append(names, w.included.secretNames(seen)...)
		}
	}
	return names
}

// CheckBaseURL says what is wrong with a base URL, if anything.
func CheckBaseURL(base string) error {
	if u, err := url.Parse(base); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return fmt.Errorf("%s is not an address such as http://localhost:3000", show(base))
	}
	return nil
}

func (b *binder) scenario(s *Scenario, sc *scope) {
	p := b.plan
	if p.BaseURL == "" && s.baseURL != nil {
		p.BaseURL = strings.TrimSpace(b.fill(sc, "", s.baseURL))
		if strings.Contains(p.BaseURL, unbound) {
			p.BaseURL = "http://" + unbound
		}
		if err := CheckBaseURL(p.BaseURL); err != nil {
			b.addf(Position{s.File, s.baseURL.line}, "baseUrl: %v", err)
		}
	}
	p.API = append(p.API, s.api...)
	p.Allow.ServerErrors = append(p.Allow.ServerErrors, s.allow.ServerErrors...)
	p.Allow.PageErrors = append(p.Allow.PageErrors, s.allow.PageErrors...)
	for _, w := range s.steps {
		if b.met++; b.met > MaxSteps || b.size > maxExpanded {
			b.addf(Position{File: p.File}, "the scenario has more than %d steps or %d MB, with those included. Split it", MaxSteps, maxExpanded>>20)
			return
		}
		if w.included == nil {
			b.step(sc, w)
			continue
		}
		given, names := map[string]string{}, w.included.names()
		for _, e := range w.arguments.entries {
			if !b.full() && !slices.Contains(names, e.key) {
				b.addf(Position{s.File, e.line}, "%s has no parameter %s. %s", w.included.File, show(e.key), suggest(e.key, names))
			}
			given[e.key] = b.fill(sc, "", e.value)
		}
		b.scenario(w.included, b.scopeOf(w.included, sc, given, Position{s.File, w.line}))
	}
}

// shape is what the checks need of a tool's JSON Schema.
type shape struct {
	Properties map[string]shape `json:"properties"`
	Items      *shape           `json:"items"`
	Required   []string         `json:"required"`
}

func (b *binder) step(sc *scope, w written) {
	at := Position{sc.file, w.line}
	short := strings.TrimPrefix(w.tool, toolPrefix)
	name := match(short, b.names)
	if name == "" {
		b.addf(at, "there is no tool %s. %s", show(w.tool), suggest(short, append(slices.Clip(b.names), includeKey)))
		return
	}
	tool := b.Tools[slices.Index(b.names, name)]
	var form shape
	_ = json.Unmarshal(tool.Schema, &form) // without one, Check still decides
	arguments := w.arguments
	switch {
	case arguments.kind == mapping:
	case arguments.kind == null:
		arguments = &node{kind: mapping}
	case len(form.Required) == 1:
		arguments = &node{kind: mapping, entries: []entry{{form.Required[0], w.line, arguments}}}
	default:
		b.addf(at, "%s takes a mapping of its arguments: %s", name, cmp.Or(strings.Join(slices.Sorted(maps.Keys(form.Properties)), ", "), "none"))
		return
	}
	before := len(b.problems)
	filled := b.filled(sc, "", arguments)
	step := Step{Tool: tool.Name, Verifies: tool.Verifies, At: at}
	b.arguments(&step, name, form, arguments, filled)
	b.resolveURL(&step, filled)
	step.Arguments = json.RawMessage(filled.json())
	b.size += len(step.Arguments)
	if len(b.problems) == before && b.Check != nil && !strings.Contains(string(step.Arguments), unbound) {
		if err := b.Check(tool.Name, step.Arguments); err != nil {
			// An error about one argument starts with its name.
			first, _, _ := strings.Cut(err.Error(), " ")
			if value := filled.get(strings.TrimSuffix(first, ":")); value != nil {
				at.Line = value.line
			}
			b.addf(at, "%s: %v", name, err)
		}
	}
	b.plan.Steps = append(b.plan.Steps, step)
}

// arguments checks the keys of filled, gives them their proper spelling, and
// notes the targets. raw is the same value before variables were filled in.
func (b *binder) arguments(step *Step, tool string, form shape, raw, filled *node) {
	valid := slices.Sorted(maps.Keys(form.Properties))
	seen := map[string]bool{}
	for i := range filled.entries {
		e, source := &filled.entries[i], raw.entries[i].value
		at := Position{step.At.File, e.line}
		name := match(e.key, valid)
		if name == "" && fold(e.key) == "selector" {
			name = match("target", valid)
		}
		if name == "" {
			b.addf(at, "%s has no argument %s. %s", tool, show(e.key), suggest(e.key, valid))
			continue
		}
		if seen[name] {
			b.addf(at, "%s is given twice", name)
		}
		e.key, seen[name] = name, true
		if source.kind == null && IsTarget(name) {
			b.addf(at, "%s is empty. Put a selector that starts with # in quotes", name)
		} else if source.kind == null && step.Verifies {
			b.addf(at, "%s is empty, so it would not be checked. Give a value, or leave it out", name)
		}
		if IsTarget(name) && e.value.scalar() {
			if _, isRef := axtree.ParseRef(strings.TrimSpace(e.value.text)); isRef {
				b.addf(at, "%s is a ref, which lasts for one session. Use a locator, such as getByRole('button', { name: 'Save' })", e.value.text)
			}
			step.Targets = append(step.Targets, Target{Key: name, Value: e.value.text, Written: source.text, Line: source.line})
		}
		if item := form.Properties[name].Items; item != nil && len(item.Properties) > 0 {
			for j := range e.value.items {
				b.arguments(step, tool, *item, source.items[j], e.value.items[j])
			}
		}
	}
}

var errNoBase = errors.New("needs a base URL. Pass --base-url, or set baseUrl in the file")

// resolveURL puts the base URL before a url that is a path.
func (b *binder) resolveURL(step *Step, arguments *node) {
	n := arguments.get("url")
	if n == nil {
		return
	}
	if fetch := arguments.get("fetch"); step.Verifies && (fetch == nil || fetch.text == "false") && !strings.HasPrefix(n.text, "./") {
		return // a glob, which matches the path on any origin
	}
	resolved, err := Resolve(b.plan.BaseURL, strings.TrimSpace(n.text))
	switch {
	case err == nil:
		n.text = resolved
	case !step.Verifies: // which reads a path against the open page
		b.addf(Position{step.At.File, n.line}, "the path %s %v", show(n.text), err)
	}
}

// Resolve reads /path from the root of base and ./path from base itself, and
// leaves any other address as it is. Wildcards and escapes are kept as written.
func Resolve(base, address string) (string, error) {
	below := strings.HasPrefix(address, "./")
	if !below && (!strings.HasPrefix(address, "/") || strings.HasPrefix(address, "//")) {
		return address, nil
	}
	u, err := url.Parse(base)
	if err != nil || base == "" {
		return "", errNoBase
	}
	root := url.URL{Scheme: u.Scheme, User: u.User, Host: u.Host}
	if below {
		return root.String() + strings.TrimSuffix(u.EscapedPath(), "/") + address[1:], nil
	}
	return root.String() + address, nil
}
