package codegen

import (
	"cmp"
	"math"

	"github.com/axwright/axwright/internal/step"
)

type csharp struct{}

func (csharp) comment(line string) string   { return "// " + line }
func (csharp) variable(name string) string  { return name }
func (csharp) expect(subject string) string { return "Expect(" + subject + ")" }
func (csharp) statement(code string) string { return code + ";" }

func (csharp) repeat(until string, statements ...string) string {
	return countedLoop("var", until, statements)
}

func (s csharp) literal(value any) string {
	switch v := value.(type) {
	case string:
		return quote(v, doubleQuoted, unicodeEscape)
	case float64:
		if v != math.Trunc(v) {
			return plain(s, v) + "f" // Playwright takes floats
		}
	case step.Env:
		return "Environment.GetEnvironmentVariable(" + s.literal(v.Name) + ")"
	case step.Regexp:
		return "new Regex(" + s.literal(v.Source) + regexpFlags(v.Flags, "RegexOptions.IgnoreCase", "RegexOptions.Multiline", "RegexOptions.Singleline") + ")"
	case step.Point:
		return "new() " + s.initializer(step.Object(step.With("x", v.X).And("y", v.Y)))
	case step.List:
		if len(v) == 0 {
			return "Array.Empty<string>()"
		}
		return "new[] { " + each(v, s.literal) + " }"
	case step.Object:
		return "new Cookie " + s.initializer(v)
	}
	return plain(s, value)
}

func (s csharp) initializer(fields step.Object) string {
	return "{ " + each(fields, func(f step.Field) string {
		if _, isRegexp := f.Value.(step.Regexp); isRegexp {
			f.Key += "Regex"
		}
		return pascal(f.Key) + " = " + s.literal(f.Value)
	}) + " }"
}

// csharpNames are the names that a capital first letter does not give.
var csharpNames = map[string]string{"dblclick": "DblClick", "request": "APIRequest", "": "Null"}

func csharpName(name string) string { return cmp.Or(csharpNames[name], pascal(name)) }

func (s csharp) call(on receiver, c step.Call) string {
	c = typed(c, func(class, word string) string { return class + "." + csharpName(word) })
	if on.negated {
		on.code += ".Not"
	}
	if options := exactOptions(c); options != nil {
		code := each(options, func(o step.Object) string { return "new SelectOptionValue " + s.initializer(o) })
		if len(options) > 1 {
			code = "new[] { " + code + " }"
		}
		c.Args = step.List{verbatim(code)}
	}
	if len(c.Options) > 0 {
		c.Args = append(c.Args, verbatim("new() "+s.initializer(c.Options)))
	}
	switch code := on.code + "." + csharpName(c.Method); members[c.Method].kind {
	case request:
		return "await " + code + "Async(" + each(c.Args, s.literal) + ")"
	case builder:
		return code + "(" + each(c.Args, s.literal) + ")"
	default:
		return code
	}
}
