// Package codegen translates the Playwright TypeScript that tools emit into
// Playwright's Python (sync), Java and C# APIs.
package codegen

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// ErrUntranslated marks code that has no counterpart in the other language.
var ErrUntranslated = errors.New("cannot be translated")

var dialects = map[string]dialect{"python": python{}, "java": java{}, "csharp": csharp{}}

// maxSource also bounds the parser's recursion.
const maxSource = 256 << 10

// Translate rewrites statements for python, java or csharp; typescript and ""
// leave them as they are. What cannot be translated stays as a comment that
// says so: the text is then still valid, and the error is ErrUntranslated.
func Translate(language, typescript string) (string, error) {
	if language == "" || language == "typescript" {
		return typescript, nil
	}
	d := dialects[language]
	if d == nil {
		return "", fmt.Errorf("there is no code generator for %q. Use typescript, python, java or csharp", language)
	}
	t := &translation{dialect: d}
	source, body, err := parse(typescript)
	if err != nil {
		t.giveUp(typescript, err)
		return strings.Join(t.lines, "\n"), t.err
	}
	at := len(prologue)
	for _, s := range body {
		from, to := max(int(s.Idx0())-1, at), int(s.Idx1())-1
		t.comments(source[at:from])
		at = max(to, from)
		if _, empty := s.(*ast.EmptyStatement); empty {
			continue
		}
		if line, err := t.statement(s); err != nil {
			t.giveUp(source[from:at], err)
		} else {
			t.lines = append(t.lines, line)
		}
	}
	t.comments(source[at:])
	return strings.Join(t.lines, "\n"), t.err
}

const prologue = "async () => {\n"

// nonNull is the one piece of TypeScript that is not JavaScript in what tools emit.
var nonNull = regexp.MustCompile(`(process\.env(?:\.\w+|\['[^']*'\]))!`)

func parse(code string) (source string, body []ast.Statement, err error) {
	if len(code) > maxSource {
		return "", nil, errors.New("it is too long")
	}
	for _, text := range []string{code, nonNull.ReplaceAllString(code, "$1")} {
		source = prologue + text + "\n}"
		program, err := parser.ParseFile(nil, "", source, 0, parser.WithDisableSourceMaps)
		if err != nil || len(program.Body) != 1 {
			continue
		}
		if s, ok := program.Body[0].(*ast.ExpressionStatement); ok {
			if f, ok := s.Expression.(*ast.ArrowFunctionLiteral); ok {
				return source, f.Body.(*ast.BlockStatement).List, nil
			}
		}
	}
	return "", nil, errors.New("it is not valid JavaScript")
}

type translation struct {
	dialect
	lines []string
	err   error
	// classes holds the Playwright class of each declared variable.
	classes map[string]string
}

var (
	jsComment = regexp.MustCompile(`//([^\r\n\x{2028}\x{2029}]*)|/\*((?s:.*?))\*/`)
	lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)
)

// comments carries over the comments between two statements.
func (t *translation) comments(gap string) {
	for _, m := range jsComment.FindAllStringIndex(gap, -1) {
		text := gap[m[0]+2 : m[1]]
		if gap[m[0]+1] == '*' {
			text = strings.TrimSuffix(text, "*/")
		}
		lines := t.commented(strings.TrimSpace(text))
		if n := len(t.lines); n > 0 && !strings.Contains(gap[:m[0]], "\n") {
			t.lines[n-1], lines = t.lines[n-1]+"  "+lines[0], lines[1:]
		}
		t.lines = append(t.lines, lines...)
	}
}

func (t *translation) commented(text string) []string {
	lines := lineBreak.Split(text, -1)
	for i, line := range lines {
		lines[i] = strings.TrimRight(t.comment(strings.Map(func(r rune) rune {
			if hidden(r) {
				return ' '
			}
			return r
		}, line)), " ")
	}
	return lines
}

func (t *translation) giveUp(source string, why error) {
	t.lines = append(t.lines, t.commented(fmt.Sprintf("Not translated, as %v:\n%s", why, source))...)
	t.err = cmp.Or(t.err, fmt.Errorf("%.80q %w: %w", source, ErrUntranslated, why))
}

// hidden reports whether r could break a line of code, or disguise it.
func hidden(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// quote writes a double-quoted string; escape writes the characters that are hidden.
func quote(s string, escape func(rune) string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range s {
		switch i := strings.IndexRune("\"\\\n\r\t", r); {
		case i >= 0:
			b.WriteString(`\` + `"\nrt`[i:i+1])
		case hidden(r):
			b.WriteString(escape(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String() + `"`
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
