package selector

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// stateNames are the options of a role besides its name, in the order printed.
var stateNames = []string{"checked", "disabled", "expanded", "includeHidden", "level", "pressed", "selected"}

var (
	roleName = regexp.MustCompile(`^[a-z][a-z-]*$`)
	// roleAttribute captures a name, an operator, a value and a case flag.
	roleAttribute = regexp.MustCompile(`(?s)^\[\s*([\w-]+)\s*(?:([*^$|~]?=)\s*(?:` +
		`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*([isIS]?)|(/(?:[^/\\]|\\.)+/[a-z]*|[^\]"']+)` +
		`)\s*)?\]\s*`)
)

func newRole(name string) (Step, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if !roleName.MatchString(name) {
		return Step{}, fmt.Errorf("%s is not a role; use one from the snapshot, such as button or textbox", brief(name))
	}
	return Step{Kind: Role, Value: name}, nil
}

// parseRole reads button[name="Save"][pressed]. In the internal form, a name
// that is followed by i may be any part of the whole.
func parseRole(value string, internal bool) (Step, error) {
	name, _, _ := strings.Cut(value, "[")
	step, err := newRole(name)
	for rest := value[len(name):]; err == nil && rest != ""; {
		m := roleAttribute.FindStringSubmatch(rest)
		if m == nil {
			return Step{}, fmt.Errorf(`%s is not a role attribute; write them as in role=checkbox[name="Agree"][checked]`, brief(rest))
		}
		rest = rest[len(m[0]):]
		attribute, operator, value := strings.Replace(m[1], "include-hidden", "includeHidden", 1), m[2], m[3]+strings.TrimSpace(m[5])
		anyCase := strings.EqualFold(m[4], "i")
		if internal && anyCase && operator == "=" {
			operator = "*="
		}
		switch text := map[string]**Text{"name": &step.Text, "description": &step.Description}[attribute]; {
		case text != nil && operator == "":
			err = fmt.Errorf(`%s needs a value, as in [%[1]s="Save"]`, attribute)
		case text != nil:
			*text, err = compared(operator, value, anyCase)
		case operator == "":
			err = step.setState(attribute, "true")
		default:
			value, _ = unquote(value)
			err = step.setState(attribute, value)
		}
	}
	// A locator has one exact for both.
	if name, description := step.Text, step.Description; err == nil && name != nil && description != nil && name.Exact != description.Exact {
		for _, text := range []*Text{name, description} {
			if text.Exact {
				*text = *wholeText(text.Value)
			}
		}
	}
	return step, err
}

// operators are the comparisons of an attribute, as patterns.
var operators = map[string]string{"=": `^%s$`, "*=": `%s`, "^=": `^%s`, "$=": `%s$`, "|=": `^%s(-|$)`, "~=": `(^| )%s( |$)`}

// compared returns the condition for an attribute's operator and value.
func compared(operator, value string, anyCase bool) (*Text, error) {
	text, err := parseText(value, true)
	switch {
	case err != nil || text.Regex || operator == "=" && !anyCase:
		return text, err
	case operator == "*=" && anyCase || text.Value == "" && operator != "=":
		return &Text{Value: text.Value}, nil
	}
	return newRegex(fmt.Sprintf(operators[operator], regexp.QuoteMeta(normalise(text.Value))), map[bool]string{true: "i"}[anyCase])
}

func (s *Step) setState(name, value string) error {
	boolean := value == "true" || value == "false"
	switch {
	case !slices.Contains(stateNames, name):
		return fmt.Errorf("a role has no option %s; use name, description, %s", brief(name), strings.Join(stateNames, ", "))
	case name == "level":
		level, err := strconv.Atoi(value)
		if err != nil || level < 1 {
			return errors.New("level takes a number from 1")
		}
		value = strconv.Itoa(level)
	case name == "checked" || name == "pressed":
		if !boolean && value != "mixed" {
			return fmt.Errorf("%s takes true, false or mixed", name)
		}
	case !boolean:
		return fmt.Errorf("%s takes true or false", name)
	}
	if s.States == nil {
		s.States = map[string]string{}
	}
	s.States[name] = value
	return nil
}
