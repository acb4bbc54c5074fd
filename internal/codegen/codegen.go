// Package codegen prints steps as code for Playwright's TypeScript, Python
// (sync), Java and C# APIs.
package codegen

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/axwright/axwright/internal/step"
)

// dialect prints one language.
type dialect interface {
	comment(line string) string
	literal(value any) string
	variable(name string) string
	// call prints the use of a member of on.
	call(on receiver, c step.Call) string
	// expect returns what the assertions on a subject are called on.
	expect(subject string) string
	statement(code string) string
	// repeat prints a loop that runs statements while a condition is false, maxRepeats times at most.
	repeat(until string, statements ...string) string
}

// receiver is code whose result is one of Playwright's objects.
type receiver struct {
	code, class string
	negated     bool // it is an assertion that is turned round
}

var dialects = map[string]dialect{"typescript": typescript{}, "python": python{}, "java": java{}, "csharp": csharp{}}

// Print writes steps in typescript, which is the default, python, java or csharp.
// A step that has no counterpart there stays as a comment that says so. whole
// reports whether the code does all that the steps stand for.
func Print(language string, steps ...step.Step) (code string, whole bool) {
	d := cmp.Or[dialect](dialects[language], typescript{})
	lines, whole := make([]string, len(steps)), true
	for i, s := range steps {
		why := untranslatable(d, s)
		switch {
		case why != "":
			lines[i] = commented(d, "Not translated, as "+why+":\n"+strings.TrimSuffix(statement(typescript{}, s), ";"))
		case s.Method == "" && s.Script == "":
			lines[i] = commented(d, s.Note)
		case s.Note != "" && d == (typescript{}):
			lines[i] = statement(d, s) + " " + commented(d, s.Note)
		case s.Note != "":
			lines[i] = statement(d, s) + "  " + commented(d, s.Note)
		default:
			lines[i] = statement(d, s)
		}
		whole = whole && why == "" && s.Note == ""
	}
	return strings.Join(lines, "\n"), whole
}

// untranslatable says why a language cannot express a step, or returns "".
func untranslatable(d dialect, s step.Step) string {
	switch {
	case s.Script != "" && d != (typescript{}):
		return "only plain Playwright calls are"
	case s.Method == "drop" && (d == java{} || d == csharp{}):
		return "this use of drop has no known counterpart"
	}
	return ""
}

func statement(d dialect, s step.Step) string {
	if s.Script != "" {
		return d.statement(string(s.Script) + "(page)")
	}
	on := follow(d, s.On)
	if s.Expect {
		on = receiver{code: d.expect(on.code), class: on.class + "Assertions", negated: s.Not}
	}
	code := d.statement(d.call(on, s.Call))
	if s.Until == nil {
		return code
	}
	return d.repeat(d.call(follow(d, s.Until), step.NewCall("isVisible")), code, statement(d, step.Page.Do("waitForTimeout", repeatPause)))
}

const (
	maxRepeats  = 1000
	repeatPause = 50 // milliseconds
)

// countedLoop is repeat for the languages with braces.
func countedLoop(counter, until string, statements []string) string {
	return fmt.Sprintf("for (%s i = 0; i < %d && !(%s); i++) { %s }", counter, maxRepeats, until, strings.Join(statements, " "))
}

func follow(d dialect, chain step.Chain) receiver {
	on := receiver{code: "page", class: "Page"}
	for _, c := range chain {
		m := members[c.Method]
		if m.kind == variable {
			on.code = d.variable(c.Method)
		} else {
			on.code = d.call(on, c)
		}
		on.class = m.class
	}
	return on
}

var lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

func commented(d dialect, text string) string {
	lines := lineBreak.Split(text, -1)
	for i, line := range lines {
		lines[i] = strings.TrimRight(d.comment(strings.Map(func(r rune) rune {
			if hidden(r) {
				return ' '
			}
			return r
		}, line)), " ")
	}
	return strings.Join(lines, "\n")
}

// hidden reports whether r could break a line of code, or disguise it.
func hidden(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// What has a short escape in a double-quoted string.
const doubleQuoted = "\"\\\n\r\t"

var shortEscapes = map[rune]string{'\n': `\n`, '\r': `\r`, '\t': `\t`}

// quote writes a string. special are the characters that have a short escape,
// the quotation mark first, and escape writes the others that are hidden.
func quote(s, special string, escape func(rune) string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case strings.ContainsRune(special, r):
			b.WriteString(cmp.Or(shortEscapes[r], `\`+string(r)))
		case hidden(r):
			b.WriteString(escape(r))
		default:
			b.WriteRune(r)
		}
	}
	return special[:1] + b.String() + special[:1]
}

func unicodeEscape(r rune) string { return fmt.Sprintf(`\u%04x`, r) }

var wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// snake turns toHaveURL into to_have_url, and no-preference into no_preference.
func snake(name string) string {
	return strings.ToLower(strings.ReplaceAll(wordStart.ReplaceAllString(name, "${1}_$2"), "-", "_"))
}

// pascal turns getByRole into GetByRole, and no-preference into NoPreference.
func pascal(name string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return r == '-' }) {
		b.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return b.String()
}

// each prints every item, and joins them as arguments.
func each[T any](items []T, write func(T) string) string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return strings.Join(parts, ", ")
}

// regexpFlags names the flags of a pattern, given the names of i, m and s.
func regexpFlags(flags string, names ...string) string {
	var set []string
	for i, flag := range "ims" {
		if strings.ContainsRune(flags, flag) {
			set = append(set, names[i])
		}
	}
	if len(set) == 0 {
		return ""
	}
	return ", " + strings.Join(set, " | ")
}

// verbatim is a value that is code already.
type verbatim string

// plain prints the values that most languages write alike.
func plain(d dialect, value any) string {
	switch v := value.(type) {
	case nil:
		return "null"
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case step.Function:
		return d.literal(string(v))
	case step.Written: // Playwright cannot call a string that ends in a comment
		return d.literal(v.Function)
	case step.Chain:
		return follow(d, v).code
	}
	return fmt.Sprint(value)
}
