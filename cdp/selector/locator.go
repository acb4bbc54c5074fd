package selector

import (
	"errors"
	"fmt"
	"slices"
)

// This file gives locator methods their meaning.

// textMethods maps the methods that take a text to their kind.
var textMethods = map[string]string{
	"getByText": ByText, "getByLabel": Label, "getByPlaceholder": Placeholder,
	"getByAltText": Alt, "getByTitle": Title, "getByTestId": TestID,
}

// applyCall returns steps with those of one more call.
func applyCall(steps []Step, method string, args []value) ([]Step, error) {
	var options []option
	if n := len(args); n > 0 && args[n-1].typ == objectValue {
		args, options = args[:n-1], args[n-1].options
	}
	next, err := callSteps(method, args, options)
	if err != nil {
		return nil, fmt.Errorf("in %s(): %w", method, err)
	}
	// In a locator that is handed to another, first() and or() apply within each match.
	if method == "locator" && args[0].typ == locatorValue && len(steps) > 0 && !Leaves(args[0].steps) {
		next = append([]Step{{Kind: Nested, Inner: args[0].steps}}, next[len(args[0].steps):]...)
	}
	// frameLocator('iframe').first() picks among the frames.
	if n := len(steps); n > 0 && steps[n-1].Kind == Frame && len(next) == 1 && next[0].Kind == Nth {
		return slices.Insert(steps, n-1, next...), nil
	}
	return append(steps, next...), nil
}

func callSteps(method string, args []value, options []option) ([]Step, error) {
	one := func(step Step, err error) ([]Step, error) { return []Step{step}, err }
	takes := func(types ...valueType) bool { return len(args) == 1 && slices.Contains(types, args[0].typ) }
	plain := len(options) == 0

	switch method {
	case "locator":
		if !takes(stringValue, locatorValue) {
			return nil, errors.New("give one quoted selector")
		}
		steps, err := args[0].locator()
		if err != nil {
			return nil, err
		}
		filter, err := filterSteps(options)
		return append(steps, filter...), err
	case "frameLocator":
		if !takes(stringValue) || !plain {
			return nil, errors.New("give one quoted selector")
		}
		steps, err := parseChain(args[0].text)
		return append(steps, Step{Kind: Frame}), err
	case "getByRole":
		if !takes(stringValue) {
			return nil, errors.New("give a quoted role and then any options, as in getByRole('button', { name: 'Save' })")
		}
		return one(roleStep(args[0].text, options))
	case "filter":
		if len(args) > 0 || plain {
			return nil, errors.New("give options, as in filter({ hasText: 'Milk' })")
		}
		return filterSteps(options)
	case Or, And:
		if !takes(locatorValue) || !plain {
			return nil, errors.New("give one locator")
		}
		return []Step{{Kind: method, Inner: args[0].steps}}, nil
	case "nth":
		if !takes(wordValue) || !plain {
			return nil, errors.New("give a position counted from 0")
		}
		return one(nthStep(args[0].text))
	}
	if step, ok := bareMethods[method]; ok {
		if len(args) > 0 || !plain {
			return nil, errors.New("it takes no arguments")
		}
		return []Step{step}, nil
	}
	if kind, ok := textMethods[method]; ok {
		if !takes(stringValue, regexpValue) {
			return nil, errors.New("give one quoted text or /pattern/")
		}
		return one(textStep(kind, args[0], options))
	}
	return nil, errors.New("a target only finds elements; use locator, getByRole, getByText, getByLabel, getByPlaceholder, " +
		"getByAltText, getByTitle, getByTestId, filter, or, and, first, last, nth, contentFrame or frameLocator")
}

var bareMethods = map[string]Step{
	"first":        {Kind: Nth},
	"last":         {Kind: Nth, Index: -1},
	"contentFrame": {Kind: Frame},
}

func textStep(kind string, arg value, options []option) (Step, error) {
	text, err := option{"the text", arg}.asText()
	exact := false
	for _, o := range options {
		if o.name != "exact" {
			return Step{}, fmt.Errorf("there is no option %s, only exact", brief(o.name))
		}
		if exact, err = o.asBool(); err != nil {
			return Step{}, err
		}
	}
	text.Exact = (exact || kind == TestID) && !text.Regex
	return Step{Kind: kind, Text: text}, err
}

func roleStep(role string, options []option) (Step, error) {
	step, err := newRole(role)
	if err != nil {
		return Step{}, err
	}
	exact := false
	for _, o := range options {
		switch o.name {
		case "name":
			step.Text, err = o.asText()
		case "description":
			step.Description, err = o.asText()
		case "exact":
			exact, err = o.asBool()
		default:
			err = step.setState(o.name, o.text)
		}
		if err != nil {
			return Step{}, err
		}
	}
	for _, text := range []*Text{step.Text, step.Description} {
		if text != nil {
			text.Exact = exact && !text.Regex
		}
	}
	return step, nil
}

// filterSteps returns one Filter, or nothing if there are no options.
func filterSteps(options []option) ([]Step, error) {
	if len(options) == 0 {
		return nil, nil
	}
	step := Step{Kind: Filter}
	for _, o := range options {
		var err error
		switch o.name {
		case "hasText":
			step.HasText, err = o.asText()
		case "hasNotText":
			step.HasNotText, err = o.asText()
		case "has":
			step.Has, err = o.locator()
		case "hasNot":
			step.HasNot, err = o.locator()
		case "visible":
			step.Visible = new(bool)
			*step.Visible, err = o.asBool()
		default:
			err = fmt.Errorf("there is no option %s; use hasText, hasNotText, has, hasNot or visible", brief(o.name))
		}
		if err != nil {
			return nil, err
		}
	}
	return []Step{step}, nil
}

// locator returns the steps of a locator, or of a selector in a string.
func (v value) locator() ([]Step, error) {
	switch v.typ {
	case locatorValue:
		return v.steps, nil
	case stringValue:
		return parseChain(v.text)
	default:
		return nil, errors.New("has and hasNot take a locator, such as getByRole('button')")
	}
}

func (o option) asText() (*Text, error) {
	switch o.typ {
	case stringValue:
		return &Text{Value: o.text}, nil
	case regexpValue:
		return o.regex, nil
	default:
		return nil, fmt.Errorf("%s takes a quoted text or /pattern/", o.name)
	}
}

func (o option) asBool() (bool, error) {
	if o.text != "true" && o.text != "false" {
		return false, fmt.Errorf("%s takes true or false", o.name)
	}
	return o.text == "true", nil
}
