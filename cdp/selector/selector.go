// Package selector parses targets (CSS, engine selectors, >> chains and
// Playwright locator expressions) into steps, and prints steps as code.
package selector

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// The kinds of Step.
const (
	CSS         = "css"
	XPath       = "xpath"
	ByText      = "text"
	Role        = "role"
	Label       = "label"
	Placeholder = "placeholder"
	TestID      = "testid"
	Alt         = "alt"
	Title       = "title"
	// Nth and Filter narrow the matches so far.
	Nth    = "nth"
	Filter = "filter"
	// Frame enters the matched iframe. A search always follows it.
	Frame = "frame"
	// Ref is an element of a snapshot. It is only ever the first step.
	Ref = "ref"
	// Deprecated: Parse returns :near() and its kin as CSS.
	Layout = "layout"
	// Deprecated: see Layout.
	Beside = "beside"
	// Nested runs Inner from each match so far, on its own.
	Nested = "chain"
	// Or adds what Inner finds to the matches so far, and And keeps what it finds too.
	Or  = "or"
	And = "and"
)

const (
	maxLength = 8192
	maxSteps  = 64
	// maxDepth bounds locators inside locators.
	maxDepth = 8
)

var errTooDeep = fmt.Errorf("locators are nested more than %d deep", maxDepth)

// Step searches inside the matches of the steps before it, or narrows them.
type Step struct {
	Kind string `json:"kind"`
	// Value is the CSS, the XPath, the role or the ref.
	Value string `json:"value,omitempty"`
	// Text is what the text-like kinds look for, or the accessible name for Role.
	Text *Text `json:"text,omitempty"`
	// Description is the accessible description for Role.
	Description *Text `json:"description,omitempty"`
	// Index is the position for Nth; -1 is the last.
	Index int `json:"index"`
	// States maps Role's options (checked, disabled, expanded, includeHidden,
	// level, pressed, selected) to "true", "false", "mixed" or a number.
	States map[string]string `json:"states,omitempty"`
	// Tree is the CSS taken apart. Without it, Value is one compound selector.
	Tree cssList `json:"tree,omitempty"`

	// The conditions of a Filter. All that are set must hold.
	HasText    *Text  `json:"hasText,omitempty"`
	HasNotText *Text  `json:"hasNotText,omitempty"`
	Has        []Step `json:"has,omitempty"`
	HasNot     []Step `json:"hasNot,omitempty"`
	Visible    *bool  `json:"visible,omitempty"`

	Inner []Step `json:"inner,omitempty"`
	// Nodes are the elements that the snapshot has for a Ref or a Role. Whoever
	// runs the step fills them in.
	Nodes []int `json:"nodes,omitempty"`
	// foreign marks CSS that Playwright could not read.
	foreign bool
}

// parts returns the lists of steps directly inside s.
func (s *Step) parts() [][]Step { return append(s.Tree.anchors(), s.Has, s.HasNot, s.Inner) }

// All returns the steps and those inside them, at any depth.
func All(steps []Step) []*Step {
	var all []*Step
	for i := range steps {
		all = append(all, &steps[i])
		for _, part := range steps[i].parts() {
			all = append(all, All(part)...)
		}
	}
	return all
}

// Portable reports whether Playwright would find the same with Code(steps).
func Portable(steps []Step) bool {
	return !slices.ContainsFunc(All(steps), func(s *Step) bool { return s.Kind == Ref || s.foreign })
}

// Leaves reports whether steps may end in another document than they start in.
func Leaves(steps []Step) bool {
	return slices.ContainsFunc(steps, func(s Step) bool { return s.Kind == Frame || s.Kind == Ref || Leaves(s.Inner) })
}

// Parse reads a target of at most 8,192 bytes, 64 steps and 8 levels of
// nesting. It leaves the finer points of CSS and XPath syntax to the browser.
func Parse(target string) ([]Step, error) {
	target = strings.TrimSpace(target)
	switch {
	case target == "":
		return nil, errors.New("the target is empty: give a ref from the snapshot, such as e5, or a selector")
	case len(target) > maxLength:
		return nil, fmt.Errorf("the target is longer than %d bytes: use a ref from the snapshot", maxLength)
	case !utf8.ValidString(target):
		return nil, errors.New("the target is not valid UTF-8")
	}
	parse := parseChain
	if expressionStart.MatchString(target) {
		parse = parseExpression
	}
	steps, err := parse(target)
	if err == nil {
		err = check(steps, 0)
	}
	if err == nil && len(All(steps)) > maxSteps {
		err = fmt.Errorf("it has more than %d steps", maxSteps)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the target %s: %w", brief(target), err)
	}
	return steps, nil
}

// check refuses steps in an order that has no meaning.
func check(steps []Step, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	for i, step := range steps {
		narrows := step.Kind == Or || step.Kind == And || step.Kind == Nth || step.Kind == Filter || step.Kind == Frame
		switch {
		case narrows && (i == 0 || steps[i-1].Kind == Frame), step.Kind == Nested && i == 0:
			return fmt.Errorf("a %s step needs a selector before it", step.Kind)
		case step.Kind == Ref && (i > 0 || depth > 0):
			return fmt.Errorf("the ref %s can only come first", step.Value)
		case step.Kind == Frame && depth > 0:
			return errors.New("has and hasNot cannot enter a frame")
		case step.Kind == Frame && i == len(steps)-1:
			return errors.New("it ends at a frame; add what to find inside, such as .locator('body')")
		}
		inside := depth + 1
		if step.Kind == Or || step.Kind == And {
			inside = depth
		}
		for _, part := range step.parts() {
			if len(part) == 0 || step.Kind == CSS && len(part) == 1 && part[0].Kind == Ref {
				continue
			}
			if err := check(part, inside); err != nil {
				return err
			}
		}
	}
	return nil
}

// brief quotes the start of s for an error message.
func brief(s string) string {
	const limit = 80
	if len(s) > limit {
		s = strings.ToValidUTF8(s[:limit], "") + "…"
	}
	return fmt.Sprintf("%#q", s)
}
