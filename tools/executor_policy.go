package tools

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/files"
	"github.com/axwright/axwright/tools/internal/args"
)

// Policy says which tools may be called. The zero value allows all.
type Policy struct {
	// ReadOnly leaves the tools that look at pages and move between them.
	ReadOnly bool
	// Sealed are the files that no call may name.
	Sealed SealedFiles

	rules []toolRule // all must agree
}

// SealedFiles are paths that no tool may read or write, such as that of a secrets file.
type SealedFiles = files.Sealed

type toolRule struct {
	name     string // for errors
	denies   bool
	patterns []string // without browser_
}

// Narrow returns a policy that allows only what p allows and the list matches.
// name says in errors where the list is from. An empty list leaves p as it is.
// Config.CheckPolicy finds the entries that match no tool.
func (p Policy) Narrow(name string, allowed []string) Policy {
	return p.with(toolRule{name: name}, allowed)
}

// Deny returns a policy that also refuses what the list matches.
func (p Policy) Deny(name string, denied []string) Policy {
	return p.with(toolRule{name: name, denies: true}, denied)
}

func (p Policy) with(r toolRule, list []string) Policy {
	if len(list) == 0 {
		return p
	}
	for pattern := range strings.FieldsFuncSeq(strings.Join(list, ","), func(r rune) bool { return strings.ContainsRune(",; \t\r\n", r) }) {
		r.patterns = append(r.patterns, shortName(pattern))
	}
	p.rules = append(slices.Clip(p.rules), r)
	return p
}

func shortName(name string) string { return strings.TrimPrefix(strings.ToLower(name), "browser_") }

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, shortName(name)) // a malformed pattern names no tool
	return matched
}

// covers reports whether the rule lists a tool, by its name or an older one.
// An older tab tool stands for its one action of browser_tabs.
func (r toolRule) covers(t *tool, action string) bool {
	names := append([]string{t.name}, t.aliases...)
	for alias, its := range toolAliases {
		if t.byAction && (its == action || action == "" && r.denies) {
			names = append(names, alias)
		}
	}
	return slices.ContainsFunc(r.patterns, func(pattern string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) })
	})
}

// CheckPolicy returns an error if the policy lists a tool that does not exist.
// A misspelt name in a deny list would otherwise leave the tool on.
func (c Config) CheckPolicy() error {
	for _, r := range c.Policy.rules {
		if len(r.patterns) == 0 {
			return fmt.Errorf("%s lists no tool. Give names such as browser_click", r.name)
		}
		tools := New(c, nil).tools
		for _, pattern := range r.patterns {
			one := toolRule{denies: true, patterns: []string{pattern}}
			if !slices.ContainsFunc(tools, func(t *tool) bool { return one.covers(t, "") }) {
				return fmt.Errorf("%s: %s matches no tool. Use names such as browser_click or mouse_*; docs/tools.md lists them", r.name, quote(pattern, 60))
			}
		}
	}
	return nil
}

// tabsName stands in for tabsTool, which would make an initialisation cycle.
const tabsName = "browser_tabs"

// permit says why a call is refused, or returns nil. args may be nil.
func (p Policy) permit(t *tool, given args.Object) error {
	if !t.byAction {
		return p.permitAction(t, "")
	}
	// As the decoder reads them. What it cannot read, it refuses.
	given, _ = args.Canonical(t.params, given, "")
	var action string
	_ = json.Unmarshal(given["action"], &action)
	if err := p.permitAction(t, strings.ToLower(strings.TrimSpace(action))); err != nil {
		return err
	}
	if url := given["url"]; !args.IsNull(url) && string(url) != `""` {
		return p.permitAction(&tool{spec: spec{name: navigateName}}, "")
	}
	return nil
}

func (p Policy) permitAction(t *tool, action string) error {
	refuse := func(reason string) error {
		return withKind(KindDenied, fmt.Errorf("%s is not allowed: %s. Use the listed tools, or ask the user to change that", t.name, reason))
	}
	for _, r := range p.rules {
		switch listed := r.covers(t, action); {
		case listed && r.denies:
			return refuse("it is listed in " + r.name)
		case !listed && !r.denies:
			return refuse("it is not in " + r.name)
		}
	}
	if p.ReadOnly && t.effect != reads && !t.composite && !t.browses {
		return refuse("axwright runs with --read-only")
	}
	return nil
}

// lists reports whether the tool is advertised: whether any call of it is allowed.
func (p Policy) lists(t *tool) bool {
	for _, action := range toolAliases {
		if p.permitAction(t, action) == nil {
			return true
		}
	}
	return false
}
