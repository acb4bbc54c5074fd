// Package scenario reads, checks and writes scenarios: tool calls in YAML that
// replay without a model. It knows the tools only through a Checker.
package scenario

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Limits on a scenario, all far above real use.
const (
	maxFileBytes    = 1 << 20
	maxKeys         = 5000 // in one mapping
	maxNesting      = 32
	maxValues       = 100_000 // in one file, counting an alias each time it is used
	maxExpanded     = 16 << 20
	maxIncludeDepth = 10
	maxProblems     = 20
	// MaxSteps counts included steps too.
	MaxSteps = 2000
)

const (
	toolPrefix = "browser_"
	includeKey = "include"
)

// Position is a place in a file. Line is from 1, or 0 for the file as a whole.
type Position struct {
	File string
	Line int
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Problem is a mistake in a file. Several come joined, one a line.
type Problem struct {
	At      Position
	Message string
}

func (p *Problem) Error() string { return p.At.String() + ": " + p.Message }

// Scenario is a file as it was written, with the files that it includes.
// Bind turns it into calls.
type Scenario struct {
	File        string
	Name        string
	Description string
	Parameters  []Parameter

	baseURL   *node
	variables []entry
	secrets   []*node
	api       []string
	allow     Allowances
	steps     []written
}

// Parameter is a value that the caller gives: a macro's argument, or the
// `with` of an include.
type Parameter struct {
	Name, Description string
	Default           *string // nil when it is required
	Line              int
}

// written is a step before its variables are filled in.
type written struct {
	line      int
	tool      string
	arguments *node     // for an include, its `with`
	included  *Scenario // nil for a tool
}

// Plan is a scenario ready to run.
type Plan struct {
	File, Name string
	BaseURL    string
	// API holds the hosts of the app's back end that are on other sites.
	API   []string
	Allow Allowances
	Steps []Step
	// Uses holds the names that placeholders asked for.
	Uses map[string]bool
}

// Step is one tool call.
type Step struct {
	Tool      string // as the executor knows it: browser_click
	Arguments json.RawMessage
	Verifies  bool
	At        Position
	// Targets are the step's locators, so that one can be found in the file.
	Targets []Target
}

// Target is an argument that names an element.
type Target struct {
	Key     string // target, startTarget or endTarget
	Value   string
	Written string // before variables were filled in
	Line    int
}

// Allowances are the exceptions that a scenario makes to what fails it.
type Allowances struct {
	ServerErrors   Allowance // by URL
	PageErrors     Allowance // by message
	NoVerification bool
}

// Allowance holds patterns, each for a part of a text; * stands for anything.
type Allowance []string

// Covers reports whether any pattern is found in text.
func (a Allowance) Covers(text string) bool {
	return slices.ContainsFunc(a, func(pattern string) bool {
		found, _ := regexp.MatchString("(?s)"+strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, ".*"), text) // quoted, so valid
		return found
	})
}

// Tool is what a Checker knows of a tool.
type Tool struct {
	Name, Description string
	Schema            json.RawMessage
	Verifies          bool
}

// Checker is how this package learns what a step may be.
type Checker struct {
	Tools []Tool
	// Check, if set, validates a call and starts nothing.
	Check func(tool string, arguments json.RawMessage) error
	// Secrets are the names of those that can be typed.
	Secrets []string
}
