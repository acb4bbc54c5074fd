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
var stateNames = []string{"checked", "disabled", "expanded", "level", "pressed", "selected"}

var (
	roleName = regexp.MustCompile(`^[a-z][a-z-]*$`)
	// roleAttribute captures a name, an operator, a value and a case flag.
	roleAttribute = regexp.MustCompile(`(?s)^\[\s*([\w-]+)\s*(?:(\*?=)\s*(?:` +
		`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*([is]?)|(/(?:[^/\\]|\\.)+/[a-z]*|[^\]"']+)` +
		`)\s*)?\]\s*`)
)

func newRole(name string) (Step, error) {
	name = strings.ToLower(strings.TrimSpace(name))
	if !roleName.MatchString(name) {
		return Step{}, fmt.Errorf("%s is not a role; use one from the snapshot, such as button or textbox", brief(name))
	}
	return Step{Kind: Role, Value: name}, nil
}

// parseRole reads button[name="Save"][pressed]. A name must match exactly,
// unless it is given with *= or followed by i.
func parseRole(value string) (Step, error) {
	name, _, _ := strings.Cut(value, "[")
	step, err := newRole(name)
	for rest := value[len(name):]; err == nil && rest != ""; {
		m := roleAttribute.FindStringSubmatch(rest)
		if m == nil {
			return Step{}, fmt.Errorf(`%s is not a role attribute; write them as in role=checkbox[name="Agree"][checked]`, brief(rest))
		}
		rest = rest[len(m[0]):]
		attribute, operator, value, flag := m[1], m[2], m[3]+strings.TrimSpace(m[5]), m[4]
		switch {
		case attribute == "name" && operator == "":
			err = errors.New(`name needs a value, as in [name="Save"]`)
		case attribute == "name":
			if step.Text, err = parseText(value, true); err == nil && (operator == "*=" || flag == "i") {
				step.Text.Exact = false
			}
		case operator == "":
			err = step.setState(attribute, "true")
		default:
			value, _ = unquote(value)
			err = step.setState(attribute, value)
		}
	}
	return step, err
}

func (s *Step) setState(name, value string) error {
	boolean := value == "true" || value == "false"
	switch {
	case !slices.Contains(stateNames, name):
		return fmt.Errorf("a role has no option %s; use name, %s", brief(name), strings.Join(stateNames, ", "))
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
