package selector

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
)

// This file reads the selectors that Playwright's locators stand for, which
// show in its errors, traces and recordings.

var (
	flaggedText       = regexp.MustCompile(`(?s)^(".*")([is]?)$`)
	internalAttribute = regexp.MustCompile(`(?s)^\[([\w-]+)=(.+)\]$`)
)

// internalStep reads internal:engine=value.
func internalStep(engine, value string, depth int) (step Step, err error) {
	switch engine {
	case "role":
		return parseRole(value, true)
	case "text", "label":
		step.Kind = engine
		step.Text, err = parseFlaggedText(value)
	case "has-text":
		step.Kind = Filter
		step.HasText, err = parseFlaggedText(value)
	case "has-not-text":
		step.Kind = Filter
		step.HasNotText, err = parseFlaggedText(value)
	case "attr", "testid":
		m := internalAttribute.FindStringSubmatch(value)
		step.Kind = TestID
		if m != nil && engine == "attr" {
			step.Kind = map[string]string{"placeholder": Placeholder, "alt": Alt, "title": Title}[m[1]]
		}
		if m == nil || step.Kind == "" {
			return step, fmt.Errorf(`%s is not a placeholder, alt, title or test id; write it as in [alt="Logo"i]`, brief(value))
		}
		if step.Text, err = parseFlaggedText(m[2]); err == nil && step.Kind == TestID {
			step.Text.Exact = !step.Text.Regex
		}
	case "has":
		step.Kind = Filter
		step.Has, err = parseInner(value, depth)
	case "has-not":
		step.Kind = Filter
		step.HasNot, err = parseInner(value, depth)
	case Or, And, Nested:
		step.Kind = engine
		step.Inner, err = parseInner(value, depth)
	default:
		if engine != "control" || value != "enter-frame" {
			return step, unknownEngine("internal:" + engine)
		}
		step.Kind = Frame
	}
	for _, text := range []*Text{step.HasText, step.HasNotText} {
		if text != nil && text.Exact {
			*text = *wholeText(text.Value)
		}
	}
	return step, err
}

// parseFlaggedText reads "a part"i, "the whole"s or /a pattern/.
func parseFlaggedText(value string) (*Text, error) {
	m := flaggedText.FindStringSubmatch(value)
	if m == nil {
		return parseText(value, false)
	}
	text, _ := unquote(m[1])
	return &Text{Value: text, Exact: m[2] != "i"}, nil
}

// parseInner reads a selector in a JSON string.
func parseInner(value string, depth int) ([]Step, error) {
	var chain string
	if json.Unmarshal([]byte(value), &chain) != nil || strings.TrimSpace(chain) == "" {
		return nil, fmt.Errorf("%s is not a selector in double quotes", brief(value))
	}
	return parseChainAt(chain, depth+1)
}
