package codegen

import "strings"

// python prints the sync API. The code may need os, re and expect imported.
type python struct{}

func (python) comment(line string) string    { return "# " + line }
func (python) variable(name string) string   { return snake(name) }
func (python) expect(subject string) string  { return "expect(" + subject + ")" }
func (python) equal(got, want string) string { return "assert " + got + " == " + want }
func (python) quote(s string) string         { return quote(s, unicodeEscape) }

func (p python) environment(name string) string { return "os.environ[" + p.quote(name) + "]" }

func (python) statement(name, code string) string {
	if name != "" {
		return name + " = " + code
	}
	return code
}

func (p python) literal(v value) string {
	switch v.kind {
	case isString:
		return p.quote(v.text)
	case isBool:
		return pascal(v.text)
	case isNull:
		return "None"
	case isRegexp:
		pattern := p.quote(v.text)
		if !strings.ContainsFunc(v.text, func(r rune) bool { return r == '"' || hidden(r) }) {
			pattern = `r"` + v.text + `"`
		}
		return "re.compile(" + pattern + regexpFlags(v.flags, "re.IGNORECASE", "re.MULTILINE", "re.DOTALL") + ")"
	case isList:
		return "[" + each(v.items, p.literal) + "]"
	case isObject:
		return "{" + each(v.items, func(item value) string { return p.quote(item.key) + ": " + p.literal(item) }) + "}"
	default:
		return v.text
	}
}

func (p python) call(c call) (value, error) {
	name := snake(c.name)
	switch {
	case c.property:
		return value{text: c.on.text + "." + name}, nil
	case c.on.negated:
		name = "not_" + name
	case name == "or" || name == "and":
		name += "_"
	case c.name == "selectOption" && c.args[0].kind == isObject:
		c.args, c.options = nil, append(c.args[0].items, c.options...)
		c.positional = 0
		if err := c.check(); err != nil {
			return value{}, err
		}
	}
	for _, o := range c.options {
		if o.kind == isNull && c.name == "emulateMedia" {
			o = value{kind: isString, key: o.key, text: "null"} // None would leave the feature as it is
		}
		c.args = append(c.args[:len(c.args):len(c.args)], value{text: snake(o.key) + "=" + p.literal(o)})
	}
	return value{text: c.on.text + "." + name + "(" + each(c.args, p.literal) + ")"}, nil
}
