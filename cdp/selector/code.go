package selector

import (
	"strconv"
	"strings"
)

// Code returns steps as a Playwright locator expression, without the leading
// "page.". Parse reads it back to the same steps.
func Code(steps []Step) string {
	calls := make([]string, len(steps))
	for i, step := range steps {
		calls[i] = step.code()
	}
	return strings.Join(calls, ".")
}

func (s Step) code() string {
	switch s.Kind {
	case CSS:
		// Some CSS, such as the tag e5, would be read as something else.
		if steps, err := parseChain(s.Value); err != nil || steps[0].Kind != CSS || steps[0].Value != s.Value {
			return call("locator", Quote("css="+s.Value))
		}
		return call("locator", Quote(s.Value))
	case Layout:
		return call("locator", Quote(s.Value))
	case XPath:
		return call("locator", Quote("xpath="+s.Value))
	case Ref:
		return call("locator", Quote("aria-ref="+s.Value))
	case Role:
		return call("getByRole", Quote(s.Value), s.roleOptions()...)
	case Filter:
		return call("filter", "", s.filterOptions()...)
	case Or, And:
		return call(s.Kind, "page."+Code(s.Inner))
	case Frame:
		return "contentFrame()"
	case Nth:
		switch s.Index {
		case 0:
			return "first()"
		case -1:
			return "last()"
		}
		return call("nth", strconv.Itoa(s.Index))
	}
	for method, kind := range textMethods {
		if kind != s.Kind {
			continue
		}
		if s.Text.Exact && kind != TestID {
			return call(method, s.Text.code(), "exact: true")
		}
		return call(method, s.Text.code())
	}
	return call("locator", Quote(s.Kind+"="+s.Value))
}

func (s Step) roleOptions() []string {
	var options []string
	if s.Text != nil {
		options = append(options, "name: "+s.Text.code())
		if s.Text.Exact {
			options = append(options, "exact: true")
		}
	}
	for _, name := range stateNames {
		value, ok := s.States[name]
		if !ok {
			continue
		}
		if value == "" || word.FindString(value) != value {
			value = Quote(value)
		}
		options = append(options, name+": "+value)
	}
	return options
}

func (s Step) filterOptions() []string {
	var options []string
	addText := func(name string, t *Text) {
		if t == nil {
			return
		}
		if t.Exact && !t.Regex {
			t = wholeText(t.Value)
		}
		options = append(options, name+": "+t.code())
	}
	addText("hasText", s.HasText)
	addText("hasNotText", s.HasNotText)
	if len(s.Has) > 0 {
		options = append(options, "has: page."+Code(s.Has))
	}
	if len(s.HasNot) > 0 {
		options = append(options, "hasNot: page."+Code(s.HasNot))
	}
	if s.Visible != nil {
		options = append(options, "visible: "+strconv.FormatBool(*s.Visible))
	}
	return options
}

func (t Text) code() string {
	if t.Regex {
		return "/" + literalSource(t.Value) + "/" + keepFlags(t.Flags, "imsu")
	}
	return Quote(t.Value)
}

func call(method, arg string, options ...string) string {
	if len(options) > 0 {
		if arg != "" {
			arg += ", "
		}
		arg += "{ " + strings.Join(options, ", ") + " }"
	}
	return method + "(" + arg + ")"
}
