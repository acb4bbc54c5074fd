// Package step describes an action as data, in the terms of Playwright's API.
// Replies, recordings and exported tests are printed from it.
package step

// Step is one statement: a call on the page, or on what On leads to.
type Step struct {
	On Chain
	Call
	// Expect makes Call an assertion about On, and Not turns that round.
	Expect, Not bool
	// Until makes the call repeat, with pauses, until that is visible.
	Until Chain
	// Script is a function of the page, which takes the place of a call.
	Script Function
	// Note says how the step falls short of what was done. It may be all there is.
	Note string
}

// Call is the use of one method or property.
type Call struct {
	Method string
	// Args and the values of Options are nil, bool, int, float64, string, List,
	// Object, Point, Chain, Regexp, Function, Written or Env.
	Args    List
	Options Object
}

// Chain leads from the page to a locator, or to a part such as the keyboard.
type Chain []Call

type (
	// List is an array.
	List []any
	// Object keeps its fields in order.
	Object []Field
	// Field is a member of an Object.
	Field struct {
		Key   string
		Value any
	}
	// Point is a position in an element.
	Point struct{ X, Y float64 }
	// Regexp is a JavaScript regular expression.
	Regexp struct{ Source, Flags string }
	// Function is the source of a JavaScript function.
	Function string
	// Written is a function as a caller wrote it, with any comments around it.
	Written struct {
		Function
		Text string
	}
	// Env is the value of an environment variable, which stands for a secret.
	Env struct {
		Name string
		// Required is set if the code takes for granted that it is defined.
		Required bool
	}
)

// What a step can be done on, beside locators.
var (
	Page        Chain
	Keyboard    = Chain{{Method: "keyboard"}}
	Mouse       = Chain{{Method: "mouse"}}
	Context     = Chain{{Method: "context"}}
	Browser     = Chain{{Method: "browser"}}
	FileChooser = Chain{{Method: "fileChooser"}}
)

// Then returns a chain that is one call longer.
func (c Chain) Then(method string, args ...any) Chain {
	return append(c[:len(c):len(c)], NewCall(method, args...))
}

// Do returns the step that calls a method at the end of the chain.
func (c Chain) Do(method string, args ...any) Step {
	return Step{On: c, Call: NewCall(method, args...)}
}

// Expect returns the step that asserts something of the end of the chain.
func (c Chain) Expect(matcher string, args ...any) Step {
	return Step{On: c, Call: NewCall(matcher, args...), Expect: true}
}

// Options is an Object that NewCall takes for a call's options.
type Options Object

// NewCall returns a call. One of args may be its Options.
func NewCall(method string, args ...any) Call {
	c := Call{Method: method}
	for _, arg := range args {
		if options, ok := arg.(Options); ok {
			c.Options = Object(options)
		} else {
			c.Args = append(c.Args, arg)
		}
	}
	return c
}

// With returns options that have only this one.
func With(key string, value any) Options { return Options{}.And(key, value) }

// And returns the options with one more.
func (o Options) And(key string, value any) Options {
	return append(o[:len(o):len(o)], Field{key, value})
}

// AndIf is And for an option that does not always apply.
func (o Options) AndIf(applies bool, key string, value any) Options {
	if !applies {
		return o
	}
	return o.And(key, value)
}

// Strings returns texts as a List.
func Strings(texts []string) List {
	list := make(List, len(texts))
	for i, text := range texts {
		list[i] = text
	}
	return list
}

// Map returns a copy of the step in which change has replaced each plain value.
func (s Step) Map(change func(any) any) Step {
	s.On, s.Call = mapValue(s.On, change).(Chain), s.Call.Map(change)
	s.Until = mapValue(s.Until, change).(Chain)
	s.Script, s.Note = change(s.Script).(Function), change(s.Note).(string)
	return s
}

// Map is as for a step.
func (c Call) Map(change func(any) any) Call {
	return Call{c.Method, mapValue(c.Args, change).(List), mapValue(c.Options, change).(Object)}
}

func mapValue(v any, change func(any) any) any {
	switch v := v.(type) {
	case List:
		return mapItems(v, func(item any) any { return mapValue(item, change) })
	case Object:
		return mapItems(v, func(f Field) Field { return Field{f.Key, mapValue(f.Value, change)} })
	case Chain:
		return mapItems(v, func(c Call) Call { return c.Map(change) })
	}
	return change(v)
}

func mapItems[S ~[]T, T any](items S, change func(T) T) (changed S) {
	for _, item := range items {
		changed = append(changed, change(item))
	}
	return changed
}

// MapText returns a copy of the step in which change has replaced every text.
func (s Step) MapText(change func(string) string) Step {
	return s.Map(func(v any) any {
		switch v := v.(type) {
		case string:
			return change(v)
		case Function:
			return Function(change(string(v)))
		case Written:
			return Written{Function(change(string(v.Function))), change(v.Text)}
		case Regexp:
			return Regexp{change(v.Source), v.Flags}
		}
		return v
	})
}
