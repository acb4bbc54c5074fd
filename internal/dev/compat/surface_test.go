//go:build compat

package compat_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// The headings in docs/migrating.md, each of which lists one kind of difference.
const (
	missingTools      = "Tools that are refused"
	newTools          = "New tools"
	missingArguments  = "Arguments that are refused"
	changedArguments  = "Arguments that take less"
	optionalArguments = "Arguments that are optional here"
	newArguments      = "New arguments"
	refusedFlags      = "Flags that are refused"
	idleFlags         = "Flags that have no effect"
	newFlags          = "New flags"
)

type differences map[string][]string

func (d differences) add(kind, name string) { d[kind] = append(d[kind], name) }

var code = regexp.MustCompile("`([^`]+)`")

// listed returns the names under a heading: those in a table's first column, or in a list.
func listed(page, heading string) (names []string) {
	_, section, _ := strings.Cut(page, "\n### "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n#")
	for line := range strings.Lines(section) {
		if row, ok := strings.CutPrefix(line, "| "); ok {
			line, _, _ = strings.Cut(row, " | ")
		} else if !strings.HasPrefix(line, "- ") {
			continue
		}
		for _, m := range code.FindAllStringSubmatch(line, -1) {
			names = append(names, m[1])
		}
	}
	return names
}

// check fails on a difference that the page lacks, and on one that is no longer there.
func (d differences) check(t *testing.T, kinds ...string) {
	t.Helper()
	page := read(t, "../../../docs/migrating.md")
	without := func(names, others []string) string {
		names = slices.DeleteFunc(slices.Sorted(slices.Values(names)), func(name string) bool { return slices.Contains(others, name) })
		return strings.Join(slices.Compact(names), "`, `")
	}
	for _, kind := range kinds {
		t.Logf("%s: %d", kind, len(d[kind]))
		if names := without(d[kind], listed(page, kind)); names != "" {
			t.Errorf("docs/migrating.md lacks, under %q: `%s`", kind, names)
		}
		if names := without(listed(page, kind), d[kind]); names != "" {
			t.Errorf("docs/migrating.md lists under %q what is not so: `%s`", kind, names)
		}
	}
}

type schema struct {
	Type       json.RawMessage
	Enum       []any
	AnyOf      []schema
	Items      *schema
	Properties map[string]schema
	Required   []string
}

// plain drops the null of a nullable value, which axwright takes without a union.
func (s schema) plain() schema {
	if len(s.AnyOf) == 2 && string(s.AnyOf[1].Type) == `"null"` {
		return s.AnyOf[0]
	}
	return s
}

func (s server) schemas() map[string]schema {
	list, err := s.Tools(s.t.Context())
	must(s.t, err)
	all := map[string]schema{}
	for _, tool := range list {
		var wire struct{ InputSchema schema }
		data, err := json.Marshal(tool)
		must(s.t, err)
		must(s.t, json.Unmarshal(data, &wire))
		all[tool.Name] = wire.InputSchema
	}
	return all
}

func (d differences) compare(path string, their, our schema) {
	their, our = their.plain(), our.plain()
	// Playwright MCP declares every count and index as a number.
	numeric := strings.NewReplacer("integer", "number").Replace
	sameType := numeric(string(their.Type)) == numeric(string(our.Type))
	fewerChoices := our.Enum != nil && (their.Enum == nil || slices.ContainsFunc(their.Enum, func(v any) bool { return !slices.Contains(our.Enum, v) }))
	if !sameType && our.Type != nil || fewerChoices {
		d.add(changedArguments, path)
		return
	}
	if their.Items != nil && our.Items != nil {
		d.compare(path, *their.Items, *our.Items)
	}
	for name, property := range their.Properties {
		theyNeed, weNeed := slices.Contains(their.Required, name), slices.Contains(our.Required, name)
		mine, ok := our.Properties[name]
		switch {
		case !ok:
			d.add(missingArguments, path+"."+name)
			continue
		case weNeed && !theyNeed:
			d.add(changedArguments, path+"."+name)
		case theyNeed && !weNeed:
			d.add(optionalArguments, path+"."+name)
		}
		d.compare(path+"."+name, property, mine)
	}
	for name := range our.Properties {
		if _, ok := their.Properties[name]; !ok {
			if name == "session" { // every tool has it
				d.add(newArguments, name)
			} else {
				d.add(newArguments, path+"."+name)
			}
			if slices.Contains(our.Required, name) {
				d.add(changedArguments, path+"."+name)
			}
		}
	}
}

func TestTools(t *testing.T) {
	us := start(t, ours, t.TempDir(), nil)
	their, our := start(t, theirs, t.TempDir(), nil).schemas(), us.schemas()
	t.Logf("Playwright MCP lists %d tools, axwright %d", len(their), len(our))
	d := differences{}
	for name, s := range their {
		if mine, ok := our[name]; ok {
			d.compare(name, s, mine)
			continue
		}
		d.add(missingTools, name)
		reply, err := us.Call(t.Context(), name, nil)
		if err != nil || !reply.IsError || !strings.Contains(reply.Text, "is not part of axwright") {
			t.Errorf("%s should be refused with an alternative: %v\n%s", name, err, reply.Text)
		}
	}
	for name := range our {
		if _, ok := their[name]; !ok {
			d.add(newTools, name)
		}
	}
	d.check(t, missingTools, newTools, missingArguments, changedArguments, optionalArguments, newArguments)
}

var flagLine = regexp.MustCompile(`(?m)^ {2,6}(?:-\w, )?(--[a-z-]+)( <|=)?`)

// flagsOf returns the flags in a program's help, and whether each takes a value.
func flagsOf(t *testing.T, command ...string) map[string]bool {
	t.Helper()
	help, _ := run(t, "", append(command, "--help")...)
	flags := map[string]bool{}
	for _, m := range flagLine.FindAllStringSubmatch(help, -1) {
		flags[m[1]] = m[2] != ""
	}
	if len(flags) < 20 {
		t.Fatalf("found only %d flags in:\n%s", len(flags), help)
	}
	return flags
}

func TestFlags(t *testing.T) {
	their, our := flagsOf(t, "node", peerFile("cli.js")), flagsOf(t, browsertest.Binary(), "serve")
	t.Logf("Playwright MCP lists %d flags, axwright %d", len(their), len(our))
	d := differences{}
	for flag, takesValue := range their {
		if ourTakesValue, ok := our[flag]; ok {
			if ourTakesValue != takesValue {
				t.Errorf("%s takes a value in only one of the two", flag)
			}
			continue
		}
		command := []string{browsertest.Binary(), flag}
		if takesValue {
			command = append(command, "blue")
		}
		switch out, status := run(t, t.TempDir(), command...); {
		case strings.Contains(out, "unknown flag") || !strings.Contains(out, flag):
			t.Errorf("%s neither works nor is explained:\n%s", flag, out)
		case status == 0:
			d.add(idleFlags, flag)
		default:
			d.add(refusedFlags, flag)
		}
	}
	for flag := range our {
		if _, ok := their[flag]; !ok {
			d.add(newFlags, flag)
		}
	}
	d.check(t, refusedFlags, idleFlags, newFlags)
}
