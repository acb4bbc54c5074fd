package codegen

import (
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/internal/step"
)

// python prints the sync API. The code may need os, re and expect imported.
type python struct{}

func (python) comment(line string) string   { return "# " + line }
func (python) variable(name string) string  { return snake(name) }
func (python) expect(subject string) string { return "expect(" + subject + ")" }
func (python) statement(code string) string { return code }

func (python) repeat(until string, statements ...string) string {
	return "for _ in range(" + strconv.Itoa(maxRepeats) + "):\n    if " + until + ":\n        break\n    " + strings.Join(statements, "\n    ")
}

func (p python) literal(value any) string {
	switch v := value.(type) {
	case string:
		return quote(v, doubleQuoted, unicodeEscape)
	case bool:
		return pascal(strconv.FormatBool(v))
	case step.Env:
		return "os.environ[" + p.literal(v.Name) + "]"
	case step.Regexp:
		pattern := p.literal(v.Source)
		if !strings.ContainsFunc(v.Source, func(r rune) bool { return r == '"' || hidden(r) }) {
			pattern = `r"` + v.Source + `"`
		}
		return "re.compile(" + pattern + regexpFlags(v.Flags, "re.IGNORECASE", "re.MULTILINE", "re.DOTALL") + ")"
	case step.Point:
		return p.literal(step.Object(step.With("x", v.X).And("y", v.Y)))
	case step.List:
		return "[" + each(v, p.literal) + "]"
	case step.Object:
		return "{" + each(v, func(f step.Field) string { return p.literal(f.Key) + ": " + p.literal(f.Value) }) + "}"
	}
	return plain(p, value)
}

// keywords gathers a select's options by what they go by, as select_option takes them.
func keywords(options []step.Object) (gathered step.Object) {
	if len(options) == 1 {
		return slices.Clone(options[0])
	}
	for _, f := range slices.Concat(options...) {
		i := slices.IndexFunc(gathered, func(g step.Field) bool { return g.Key == f.Key })
		if i < 0 {
			i, gathered = len(gathered), append(gathered, step.Field{Key: f.Key, Value: step.List{}})
		}
		gathered[i].Value = append(gathered[i].Value.(step.List), f.Value)
	}
	return gathered
}

func (p python) call(on receiver, c step.Call) string {
	name := snake(c.Method)
	switch {
	case members[c.Method].kind >= accessor:
		return on.code + "." + name
	case on.negated:
		name = "not_" + name
	case name == "or" || name == "and":
		name += "_"
	}
	if options := exactOptions(c); options != nil {
		c.Args, c.Options = nil, append(keywords(options), c.Options...)
	}
	args := slices.Clone(c.Args)
	for _, o := range c.Options {
		if o.Value == nil {
			o.Value = "null" // None would leave an emulated feature as it is
		}
		args = append(args, verbatim(snake(o.Key)+"="+p.literal(o.Value)))
	}
	return on.code + "." + name + "(" + each(args, p.literal) + ")"
}
