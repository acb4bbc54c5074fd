package codegen

import (
	"fmt"
	"strings"

	"github.com/axwright/axwright/internal/step"
)

type java struct{}

// comment doubles backslashes, as javac reads \u000a as a line break even there.
func (java) comment(line string) string   { return "// " + strings.ReplaceAll(line, `\`, `\\`) }
func (java) variable(name string) string  { return name }
func (java) expect(subject string) string { return "assertThat(" + subject + ")" }
func (java) statement(code string) string { return code + ";" }

func (java) repeat(until string, statements ...string) string {
	return countedLoop("int", until, statements)
}

func javaEscape(r rune) string {
	if r <= 0xff {
		return fmt.Sprintf(`\%03o`, r)
	}
	return unicodeEscape(r)
}

func (j java) literal(value any) string {
	switch v := value.(type) {
	case string:
		return quote(v, doubleQuoted, javaEscape)
	case float64:
		if number := plain(j, v); len(number) > 9 && !strings.Contains(number, ".") {
			return number + ".0" // it may not fit an int
		}
	case step.Env:
		return "System.getenv(" + j.literal(v.Name) + ")"
	case step.Regexp:
		return "Pattern.compile(" + j.literal(v.Source) + regexpFlags(v.Flags, "Pattern.CASE_INSENSITIVE", "Pattern.MULTILINE", "Pattern.DOTALL") + ")"
	case step.Point: // its setter takes the two numbers
		return j.literal(v.X) + ", " + j.literal(v.Y)
	case step.List:
		return "Arrays.asList(" + each(v, j.literal) + ")"
	case step.Object: // a cookie, which begins with its name and value
		return "new Cookie(" + j.literal(v[0].Value) + ", " + j.literal(v[1].Value) + ")" + j.setters(v[2:], false)
	}
	return plain(j, value)
}

func (j java) path(value any) string { return "Paths.get(" + j.literal(value) + ")" }

// setters prints fields. files says whether a path among them is that of a file.
func (j java) setters(fields step.Object, files bool) string {
	var b strings.Builder
	for _, f := range fields {
		argument := j.literal(f.Value)
		if f.Key == "path" && files {
			argument = j.path(f.Value)
		}
		b.WriteString(".set" + pascal(f.Key) + "(" + argument + ")")
	}
	return b.String()
}

func (j java) argument(method string, value any) string {
	switch list, isList := value.(step.List); {
	case method == "setFiles":
		return "new Path[] {" + each(list, j.path) + "}"
	case method == "setStorageState":
		return j.path(value)
	case isList && method != "addCookies":
		return "new String[] {" + each(list, j.literal) + "}"
	}
	return j.literal(value)
}

var javaNames = [][2]string{{"goto", "navigate"}, {"toBe", "is"}, {"toHave", "has"}, {"toContain", "contains"}}

func (j java) call(on receiver, c step.Call) string {
	c = typed(c, func(class, word string) string {
		if word == "" {
			return "null"
		}
		return class + "." + strings.ToUpper(strings.ReplaceAll(word, "-", "_"))
	})
	name := c.Method
	for _, rename := range javaNames {
		if rest, ok := strings.CutPrefix(name, rename[0]); ok {
			name = rename[1] + rest
		}
	}
	if options := exactOptions(c); options != nil {
		code := each(options, func(o step.Object) string { return "new SelectOption()" + j.setters(o, false) })
		if len(options) > 1 {
			code = "new SelectOption[] {" + code + "}"
		}
		c.Args = step.List{verbatim(code)}
	}
	var args []string
	for _, arg := range c.Args {
		args = append(args, j.argument(c.Method, arg))
	}
	if len(c.Options) > 0 {
		args = append(args, "new "+on.class+"."+pascal(name)+"Options()"+j.setters(c.Options, c.Method != "clearCookies"))
	}
	if on.negated {
		name = "not()." + name
	}
	return on.code + "." + name + "(" + strings.Join(args, ", ") + ")"
}
