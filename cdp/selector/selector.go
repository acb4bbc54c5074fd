// Package selector parses targets (CSS, engine selectors, >> chains and
// Playwright locator expressions) into steps, and prints steps as code.
package selector

import (
	"errors"
	"fmt"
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
	// Layout is CSS with :near() or its kin. Inner holds what it means.
	Layout = "layout"
	// Beside, which occurs only in a Layout, keeps the matches that lie in the
	// relation Value to what Inner finds, at most Index pixels away (-1 for any).
	Beside = "beside"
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
	// Index is the position for Nth; -1 is the last.
	Index int `json:"index"`
	// States maps Role's options (checked, disabled, expanded, level, pressed,
	// selected) to "true", "false", "mixed" or a number.
	States map[string]string `json:"-"`

	// The conditions of a Filter. All that are set must hold.
	HasText    *Text  `json:"hasText,omitempty"`
	HasNotText *Text  `json:"hasNotText,omitempty"`
	Has        []Step `json:"-"`
	HasNot     []Step `json:"-"`
	Visible    *bool  `json:"visible,omitempty"`

	Inner []Step `json:"-"`
	// foreign marks a Beside step that Playwright could not read.
	foreign bool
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
	if err == nil && count(steps) > maxSteps {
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
		case narrows && (i == 0 || steps[i-1].Kind == Frame):
			return fmt.Errorf("a %s step needs a selector before it", step.Kind)
		case step.Kind == Ref && (i > 0 || depth > 0):
			return fmt.Errorf("the ref %s can only come first", step.Value)
		case step.Kind == Frame && depth > 0:
			return errors.New("has and hasNot cannot enter a frame")
		case step.Kind == Frame && i == len(steps)-1:
			return errors.New("it ends at a frame; add what to find inside, such as .locator('body')")
		}
		if err := checkLayout(step, depth); err != nil {
			return err
		}
		if step.Kind == Or || step.Kind == And {
			if err := check(step.Inner, depth); err != nil {
				return err
			}
		}
		for _, inner := range [][]Step{step.Has, step.HasNot} {
			if len(inner) == 0 {
				continue
			}
			if err := check(inner, depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

func count(steps []Step) int {
	n := len(steps)
	for _, step := range steps {
		n += count(step.Has) + count(step.HasNot) + count(step.Inner)
	}
	return n
}

// brief quotes the start of s for an error message.
func brief(s string) string {
	const limit = 80
	if len(s) > limit {
		s = strings.ToValidUTF8(s[:limit], "") + "…"
	}
	return fmt.Sprintf("%#q", s)
}
