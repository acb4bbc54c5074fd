package selector

import (
	"strconv"
	"strings"

	"github.com/axwright/axwright/internal/codegen"
	"github.com/axwright/axwright/internal/step"
)

// Code returns steps as a Playwright locator expression, without the leading
// "page.". Parse reads it back to the same steps.
func Code(steps []Step) string { return codegen.Locator(Chain(steps)) }

// Chain returns steps as the calls that lead from the page to their locator.
func Chain(steps []Step) step.Chain {
	chain := make(step.Chain, len(steps))
	for i, s := range steps {
		chain[i] = s.call()
	}
	return chain
}

var quoteEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (s Step) call() step.Call {
	call := step.NewCall
	switch s.Kind {
	case CSS:
		// Some CSS, such as the tag e5, would be read as something else.
		if steps, err := parseChain(s.Value); err != nil || steps[0].Kind != CSS || steps[0].Value != s.Value {
			return call("locator", "css="+s.Value)
		}
		return call("locator", s.Value)
	case ByText:
		if s.Text.Own {
			return call("locator", `text="`+quoteEscaper.Replace(s.Text.Value)+`"`)
		}
	case Nested:
		return call("locator", Chain(s.Inner))
	case Ref:
		return call("locator", "aria-ref="+s.Value)
	case Role:
		return call("getByRole", s.Value, s.roleOptions())
	case Filter:
		return call("filter", s.filterOptions())
	case Or, And:
		return call(s.Kind, Chain(s.Inner))
	case Frame:
		return call("contentFrame")
	case Nth:
		switch s.Index {
		case 0:
			return call("first")
		case -1:
			return call("last")
		}
		return call("nth", s.Index)
	}
	for method, kind := range textMethods {
		if kind == s.Kind {
			return call(method, s.Text.value(), step.Options{}.AndIf(s.Text.Exact && kind != TestID, "exact", true))
		}
	}
	return call("locator", s.Kind+"="+s.Value)
}

func (s Step) roleOptions() (options step.Options) {
	exact := false
	for i, text := range []*Text{s.Text, s.Description} {
		if text != nil {
			options, exact = options.And([]string{"name", "description"}[i], text.value()), exact || text.Exact
		}
	}
	options = options.AndIf(exact, "exact", true)
	for _, name := range stateNames {
		value, set := s.States[name]
		var typed any = value
		if n, err := strconv.Atoi(value); err == nil {
			typed = n
		} else if value == "true" || value == "false" {
			typed = value == "true"
		}
		options = options.AndIf(set, name, typed)
	}
	return options
}

func (s Step) filterOptions() (options step.Options) {
	addText := func(name string, t *Text) {
		if t == nil {
			return
		}
		if t.Exact && !t.Regex {
			t = wholeText(t.Value)
		}
		options = options.And(name, t.value())
	}
	addText("hasText", s.HasText)
	addText("hasNotText", s.HasNotText)
	options = options.AndIf(len(s.Has) > 0, "has", Chain(s.Has)).AndIf(len(s.HasNot) > 0, "hasNot", Chain(s.HasNot))
	if s.Visible != nil {
		options = options.And("visible", *s.Visible)
	}
	return options
}

func (t Text) value() any {
	if t.Regex {
		return step.Regexp{Source: literalSource(t.Value), Flags: keepFlags(t.Flags, keptFlags)}
	}
	return t.Value
}
