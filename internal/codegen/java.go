package codegen

import (
	"fmt"
	"slices"
	"strings"
)

type java struct{}

// comment doubles backslashes, as javac reads \u000a as a line break even there.
func (java) comment(line string) string    { return "// " + strings.ReplaceAll(line, `\`, `\\`) }
func (java) variable(name string) string   { return name }
func (java) expect(subject string) string  { return "assertThat(" + subject + ")" }
func (java) equal(got, want string) string { return "assertEquals(" + want + ", " + got + ")" }

func (j java) environment(name string) string { return "System.getenv(" + j.quote(name) + ")" }

func (java) quote(s string) string {
	return quote(s, func(r rune) string {
		if r <= 0xff {
			return fmt.Sprintf(`\%03o`, r)
		}
		return unicodeEscape(r)
	})
}

func (java) statement(name, code string) string {
	if name != "" {
		return "var " + name + " = " + code + ";"
	}
	return code + ";"
}

func (j java) literal(v value) string {
	switch v.kind {
	case isString:
		return j.quote(v.text)
	case isNull:
		return "null"
	case isNumber:
		if len(v.text) > 9 && !strings.Contains(v.text, ".") {
			return v.text + ".0" // it may not fit an int
		}
	case isRegexp:
		return "Pattern.compile(" + j.quote(v.text) + regexpFlags(v.flags, "Pattern.CASE_INSENSITIVE", "Pattern.MULTILINE", "Pattern.DOTALL") + ")"
	case isList:
		return "Arrays.asList(" + each(v.items, j.literal) + ")"
	case isObject:
		return "Map.of(" + each(v.items, func(item value) string { return j.quote(item.key) + ", " + j.literal(item) }) + ")"
	default:
	}
	return v.text
}

func (j java) path(v value) string { return "Paths.get(" + j.literal(v) + ")" }

func (j java) setters(fields []value) string {
	var b strings.Builder
	for _, f := range fields {
		argument := j.literal(f)
		switch {
		case f.key == "path" && f.class != cookieField:
			argument = j.path(f)
		case f.kind == isObject && strings.HasSuffix(strings.ToLower(f.key), "position"):
			argument = each([]value{f.field("x"), f.field("y")}, j.literal)
		}
		b.WriteString(".set" + pascal(f.key) + "(" + argument + ")")
	}
	return b.String()
}

// cookieField marks a path that is no file's.
const cookieField = "cookie"

func (j java) cookie(v value) string {
	var rest []value
	for _, f := range v.items {
		if f.class = cookieField; f.key != "name" && f.key != "value" {
			rest = append(rest, f)
		}
	}
	return "new Cookie(" + each([]value{v.field("name"), v.field("value")}, j.literal) + ")" + j.setters(rest)
}

func (j java) argument(c call, v value) string {
	switch {
	case c.name == "addCookies":
		return "Arrays.asList(" + each(v.items, j.cookie) + ")"
	case takesFiles(c.name) && v.kind == isList:
		return "new Path[] {" + each(v.items, j.path) + "}"
	case takesFiles(c.name):
		return j.path(v)
	case c.name == "selectOption" && v.kind == isObject:
		return "new SelectOption()" + j.setters(v.items)
	case c.name != "evaluate" && v.kind == isList && len(v.items) > 0 && v.items[0].kind == isRegexp:
		return "new Pattern[] {" + each(v.items, j.literal) + "}"
	case c.name != "evaluate" && v.kind == isList:
		return "new String[] {" + each(v.items, j.literal) + "}"
	}
	return j.literal(v)
}

var javaNames = [][2]string{{"goto", "navigate"}, {"toBe", "is"}, {"toHave", "has"}, {"toContain", "contains"}, {"toMatch", "matches"}}

func (j java) call(c call) (value, error) {
	c, err := c.typed(func(class, word string) string {
		if word == "" {
			return "null"
		}
		return class + "." + strings.ToUpper(strings.ReplaceAll(word, "-", "_"))
	})
	if err != nil {
		return value{}, err
	}
	name := c.name
	for _, rename := range javaNames {
		if rest, ok := strings.CutPrefix(name, rename[0]); ok {
			name = rename[1] + rest
		}
	}
	var args []string
	for _, arg := range c.args {
		args = append(args, j.argument(c, arg))
	}
	if len(c.options) > 0 {
		options := slices.Clone(c.options)
		if c.name == "clearCookies" {
			for i := range options {
				options[i].class = cookieField
			}
		}
		args = append(args, "new "+c.on.class+"."+pascal(name)+"Options()"+j.setters(options))
	}
	if c.on.negated {
		name = "not()." + name
	}
	return value{text: c.on.text + "." + name + "(" + strings.Join(args, ", ") + ")"}, nil
}
