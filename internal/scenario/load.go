package scenario

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/axwright/axwright/internal/textfile"
)

// Load reads a scenario and those that it includes. It checks their form;
// Bind checks the steps.
func Load(path string) (*Scenario, error) { return LoadWithin("", path) }

// LoadWithin is Load for a caller that may read only the files under root.
func LoadWithin(root, path string) (*Scenario, error) {
	l := &loader{root: root, loaded: map[string]*Scenario{}}
	s := l.load(path, Position{File: path})
	return s, l.err()
}

type loader struct {
	problems
	root   string
	open   []string // the chain of includes, as real paths
	loaded map[string]*Scenario
}

func realPath(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// load reports trouble with the file as a whole at from, where it was asked for.
func (l *loader) load(path string, from Position) *Scenario {
	resolved, err := realPath(path)
	if l.root != "" {
		root, _ := realPath(l.root)
		if inside, _ := filepath.Rel(root, resolved); err != nil || !filepath.IsLocal(inside) {
			l.addf(from, "there is no file %s inside %s", path, l.root)
			return nil
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		l.addf(from, "there is no file %s", path)
	case err != nil:
		l.addf(from, "%v", err)
	case slices.Contains(l.open, resolved):
		l.addf(from, "including %s makes a cycle. Move the shared steps to a third file", path)
	case len(l.open) > maxIncludeDepth:
		l.addf(from, "includes are nested more than %d deep. Flatten them", maxIncludeDepth)
	default:
		if _, seen := l.loaded[resolved]; !seen {
			l.open = append(l.open, resolved)
			l.loaded[resolved] = l.read(path, from)
			l.open = l.open[:len(l.open)-1]
		}
		return l.loaded[resolved]
	}
	return nil
}

func (l *loader) read(path string, from Position) *Scenario {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		l.addf(from, "%s is not a regular file", path)
		return nil
	}
	source, err := textfile.Read(path)
	if err != nil {
		l.addf(from, "%v", err)
		return nil
	}
	root, err := readYAML(path, source)
	if err != nil {
		l.add(err)
		return nil
	}
	f := &form{l, &Scenario{File: path}}
	f.top(root)
	return f.s
}

// form reads the keys of one file.
type form struct {
	*loader
	s *Scenario
}

func (f *form) wrong(line int, format string, args ...any) {
	f.addf(Position{f.s.File, line}, format, args...)
}

// keys returns the entries of a mapping under their proper names.
func (f *form) keys(n *node, what string, valid ...string) []entry {
	var known []entry
	for _, e := range f.entries(n, what) {
		switch name := match(e.key, valid); {
		case name == "":
			f.wrong(e.line, "%s has no key %s. %s", what, show(e.key), suggest(e.key, valid))
		case slices.ContainsFunc(known, func(k entry) bool { return k.key == name }):
			f.wrong(e.line, "%s is given twice", name)
		default:
			known = append(known, entry{name, e.line, e.value})
		}
	}
	return known
}

func (f *form) entries(n *node, what string) []entry {
	if n.kind != mapping && n.kind != null {
		f.wrong(n.line, "%s must be a mapping of names to values", what)
	}
	return n.entries
}

func (f *form) scalar(n *node, what string) string {
	if !n.scalar() && n.kind != null {
		f.wrong(n.line, "%s must be a text or a number", what)
	}
	return n.text
}

// scalars reads a list, or one item without its brackets.
func (f *form) scalars(n *node, what string) []*node {
	items := n.items
	if n.kind != list && n.kind != null {
		items = []*node{n}
	}
	for _, item := range items {
		if !item.scalar() || strings.TrimSpace(item.text) == "" {
			f.wrong(item.line, "%s must be a list of texts", what)
		}
	}
	return items
}

var identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_][\pL\pN_-]*$`) })

func (f *form) name(name string, line int) string {
	if !identifier().MatchString(name) {
		f.wrong(line, "%s cannot be a name. Use letters, digits and _", show(name))
	}
	return name
}

func (f *form) top(root *node) {
	s := f.s
	if root.kind != mapping {
		f.wrong(root.line, "a scenario is a mapping with name and steps")
		return
	}
	before, stepsLine := len(f.problems), 1
	for _, e := range f.keys(root, "a scenario", "version", "name", "description", "baseUrl", "variables", "parameters", "secrets", "api", "allow", "steps", "$schema") {
		switch v := e.value; e.key {
		case "version":
			if v.text != "1" && v.text != "1.0" {
				f.wrong(e.line, "version must be 1, the only one that this axwright reads")
			}
		case "name":
			s.Name = strings.Join(strings.Fields(f.scalar(v, e.key)), " ")
		case "description":
			s.Description = strings.TrimSpace(f.scalar(v, e.key))
		case "baseUrl":
			f.scalar(v, e.key)
			s.baseURL = v
		case "variables":
			s.variables = f.entries(v, e.key)
			for _, variable := range s.variables {
				f.scalar(variable.value, f.name(variable.key, variable.line))
			}
		case "parameters":
			f.parameters(v)
		case "secrets":
			s.secrets = f.scalars(v, e.key)
		case "api":
			for _, host := range f.scalars(v, e.key) {
				s.api = append(s.api, host.text)
			}
		case "allow":
			f.allowances(v)
		case "steps":
			stepsLine = e.line
			for _, item := range v.items {
				f.step(item)
			}
		}
	}
	if len(s.steps) == 0 && len(f.problems) == before {
		f.wrong(stepsLine, "steps must be a list of at least one step, such as - navigate: {url: /}")
	}
	s.Name = cmp.Or(s.Name, strings.TrimSuffix(filepath.Base(s.File), filepath.Ext(s.File)))
}

// parameters are a list of names, or a mapping to descriptions or to details.
func (f *form) parameters(n *node) {
	if n.kind != mapping {
		for _, item := range f.scalars(n, "parameters") {
			f.s.Parameters = append(f.s.Parameters, Parameter{Name: f.name(item.text, item.line), Line: item.line})
		}
	}
	if n.kind != null && f.s.Parameters == nil {
		f.s.Parameters = []Parameter{}
	}
	for _, e := range n.entries {
		p := Parameter{Name: f.name(e.key, e.line), Description: e.value.text, Line: e.line}
		if !e.value.scalar() {
			for _, detail := range f.keys(e.value, "a parameter", "description", "default") {
				value := f.scalar(detail.value, detail.key)
				if detail.key == "default" {
					p.Default = &value
				} else {
					p.Description = value
				}
			}
		}
		f.s.Parameters = append(f.s.Parameters, p)
	}
}

func (f *form) allowances(n *node) {
	for _, e := range f.keys(n, "allow", "serverErrors", "pageErrors", "noVerification") {
		var patterns Allowance
		switch word := strings.ToLower(e.value.text); {
		case word == "true" || word == "yes":
			patterns = Allowance{"*"}
		case word == "false" || word == "no":
		case e.key == "noVerification":
			f.wrong(e.line, "noVerification must be true or false")
		default:
			for _, item := range f.scalars(e.value, e.key) {
				patterns = append(patterns, item.text)
			}
		}
		switch e.key {
		case "serverErrors":
			f.s.allow.ServerErrors = patterns
		case "pageErrors":
			f.s.allow.PageErrors = patterns
		default:
			f.s.allow.NoVerification = patterns != nil
		}
	}
}

func (f *form) step(n *node) {
	var w written
	switch {
	case n.kind == text:
		w = written{line: n.line, tool: n.text, arguments: &node{line: n.line}}
	case len(n.entries) == 1:
		w = written{line: n.entries[0].line, tool: n.entries[0].key, arguments: n.entries[0].value}
	case len(n.entries) > 1:
		f.wrong(n.entries[1].line, "a step has one tool. Indent %s under %s if it is an argument, or start a new step with -", show(n.entries[1].key), show(n.entries[0].key))
		return
	default:
		f.wrong(n.line, "a step is a tool's name and its arguments, such as - click: {target: \"#save\"}")
		return
	}
	if fold(w.tool) == includeKey {
		f.include(&w)
	}
	f.s.steps = append(f.s.steps, w)
}

func (f *form) include(w *written) {
	given := w.arguments
	path := given.text
	w.arguments = &node{}
	if !given.scalar() {
		for _, e := range f.keys(given, includeKey, "file", "with") {
			if e.key == "file" {
				path = f.scalar(e.value, e.key)
				continue
			}
			w.arguments = e.value
			for _, value := range f.entries(e.value, e.key) {
				f.scalar(value.value, value.key)
			}
		}
	}
	if path = filepath.FromSlash(strings.ReplaceAll(strings.TrimSpace(path), `\`, "/")); path == "" {
		f.wrong(w.line, "include needs a file, such as - include: login.yaml")
		return
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(f.s.File), path)
	}
	w.included = f.load(path, Position{f.s.File, w.line})
}

// Find returns the YAML files under dir, in order. It follows links, and passes
// over hidden folders and node_modules.
func Find(dir string) ([]string, error) { return find(dir, map[string]bool{}) }

func find(dir string, seen map[string]bool) (paths []string, err error) {
	resolved, err := realPath(dir)
	if err != nil || seen[resolved] {
		return nil, err
	}
	seen[resolved] = true
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		info, broken := os.Stat(path)
		switch extension := strings.ToLower(filepath.Ext(path)); {
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules":
		case broken == nil && info.IsDir():
			below, err := find(path, seen)
			if err != nil {
				return nil, err
			}
			paths = append(paths, below...)
		case extension == ".yaml" || extension == ".yml":
			paths = append(paths, path)
		}
	}
	return paths, err
}

// Includes returns the paths of the files that s itself includes.
func (s *Scenario) Includes() (paths []string) {
	for _, w := range s.steps {
		if w.included != nil {
			paths = append(paths, w.included.File)
		}
	}
	return paths
}
