package codegen

import (
	"cmp"
	"slices"
	"strings"
)

type csharp struct{}

func (csharp) comment(line string) string   { return "// " + line }
func (csharp) variable(name string) string  { return name }
func (csharp) expect(subject string) string { return "Expect(" + subject + ")" }
func (csharp) quote(s string) string        { return quote(s, unicodeEscape) }

func (csharp) equal(got, want string) string {
	return "Assert.That(" + got + ", Is.EqualTo(" + want + "))"
}

func (s csharp) environment(name string) string {
	return "Environment.GetEnvironmentVariable(" + s.quote(name) + ")"
}

func (csharp) statement(name, code string) string { return java{}.statement(name, code) }

func (s csharp) literal(v value) string {
	switch v.kind {
	case isString:
		return s.quote(v.text)
	case isNull:
		return "null"
	case isNumber:
		if strings.Contains(v.text, ".") {
			return v.text + "f" // Playwright takes floats
		}
	case isRegexp:
		return "new Regex(" + s.quote(v.text) + regexpFlags(v.flags, "RegexOptions.IgnoreCase", "RegexOptions.Multiline", "RegexOptions.Singleline") + ")"
	case isList:
		if len(v.items) == 0 {
			return "Array.Empty<string>()"
		}
		if slices.ContainsFunc(v.items, func(item value) bool { return item.kind != v.items[0].kind }) {
			return "new object[] { " + each(v.items, s.literal) + " }"
		}
		return "new[] { " + each(v.items, s.literal) + " }"
	case isObject:
		return "new Dictionary<string, object> { " + each(v.items, func(item value) string { return "[" + s.quote(item.key) + "] = " + s.literal(item) }) + " }"
	default:
	}
	return v.text
}

func (s csharp) initializer(constructor string, fields []value) value {
	return value{text: "new" + constructor + " { " + each(fields, func(f value) string {
		name := pascal(f.key)
		switch {
		case f.kind == isRegexp:
			name += "Regex"
		case f.kind == isObject && strings.HasSuffix(name, "Position"):
			f = s.initializer("()", []value{{key: "x", text: s.literal(f.field("x"))}, {key: "y", text: s.literal(f.field("y"))}})
		}
		return name + " = " + s.literal(f)
	}) + " }"}
}

// csharpNames are the names that a capital first letter does not give.
var csharpNames = map[string]string{
	"dblclick": "DblClick", "request": "APIRequest", "domcontentloaded": "DOMContentLoaded", "networkidle": "NetworkIdle", "": "Null",
}

func (s csharp) call(c call) (value, error) {
	c, err := c.typed(func(class, word string) string { return class + "." + cmp.Or(csharpNames[word], pascal(word)) })
	if err != nil {
		return value{}, err
	}
	code := c.on.text
	if c.on.awaited {
		code = "(" + code + ")"
	}
	if c.on.negated {
		code += ".Not"
	}
	code += "." + cmp.Or(csharpNames[c.name], pascal(c.name))
	switch {
	case c.property:
		return value{text: code}, nil
	case c.name == "addCookies":
		for i, cookie := range c.args[0].items {
			c.args[0].items[i] = s.initializer(" Cookie", cookie.items)
		}
	case c.name == "selectOption" && c.args[0].kind == isObject:
		c.args[0] = s.initializer(" SelectOptionValue", c.args[0].items)
	}
	if len(c.options) > 0 {
		c.args = append(slices.Clip(c.args), s.initializer("()", c.options))
	}
	if c.immediate {
		return value{text: code + "(" + each(c.args, s.literal) + ")"}, nil
	}
	return value{text: "await " + code + "Async(" + each(c.args, s.literal) + ")", awaited: true}, nil
}
