package codegen

import (
	"regexp"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/step"
)

type typescript struct{}

// Locator prints a chain in TypeScript, without the leading "page.".
func Locator(chain step.Chain) string {
	return strings.TrimPrefix(strings.TrimPrefix(follow(typescript{}, chain).code, "page"), ".")
}

// Quote returns s as a single-quoted JavaScript string on one line.
func Quote(s string) string { return quote(s, "'\\\n\t", unicodeEscape) }

func (typescript) comment(line string) string   { return "// " + line }
func (typescript) variable(name string) string  { return name }
func (typescript) expect(subject string) string { return "expect(" + subject + ")" }

func (typescript) statement(code string) string {
	return "await " + strings.TrimPrefix(code, "await ") + ";"
}

func (typescript) repeat(until string, statements ...string) string {
	return countedLoop("let", until, statements)
}

var identifier = regexp.MustCompile(`^[a-zA-Z]+$`)

func (t typescript) literal(value any) string {
	switch v := value.(type) {
	case string:
		return Quote(v)
	case step.Function:
		return string(v)
	case step.Written:
		return v.Text
	case step.Regexp:
		return "/" + v.Source + "/" + v.Flags
	case step.Env:
		if v.Required {
			return "process.env[" + Quote(v.Name) + "]!"
		}
		return "process.env[" + Quote(v.Name) + "]"
	case step.Point:
		return t.literal(step.Object(step.With("x", v.X).And("y", v.Y)))
	case step.List:
		return "[" + each(v, t.literal) + "]"
	case step.Object:
		return "{ " + each(v, func(f step.Field) string {
			if !identifier.MatchString(f.Key) {
				f.Key = Quote(f.Key)
			}
			return f.Key + ": " + t.literal(f.Value)
		}) + " }"
	}
	return plain(t, value)
}

func (t typescript) call(on receiver, c step.Call) string {
	if on.negated {
		on.code += ".not"
	}
	if len(c.Options) > 0 {
		c.Args = append(slices.Clip(c.Args), c.Options)
	}
	switch code := on.code + "." + c.Method; members[c.Method].kind {
	case property:
		return code
	case request:
		return "await " + code + "(" + each(c.Args, t.literal) + ")"
	default:
		return code + "(" + each(c.Args, t.literal) + ")"
	}
}
