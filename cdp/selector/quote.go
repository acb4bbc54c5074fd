package selector

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/axwright/axwright/internal/codegen"
)

// Quote returns s as a single-quoted JavaScript string literal on one line.
func Quote(s string) string { return codegen.Quote(s) }

// needsEscape reports whether r could break a line of code, or disguise it.
func needsEscape(r rune) bool {
	return unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

var (
	// stringEscape takes a run of \uXXXX as one, to keep surrogate pairs together.
	stringEscape = regexp.MustCompile(`(?s)(\\u[0-9a-fA-F]{4})+|\\u\{[0-9a-fA-F]{1,6}\}|\\x[0-9a-fA-F]{2}|\\.`)
	shortEscapes = map[string]string{`\n`: "\n", `\r`: "\r", `\t`: "\t", `\b`: "\b", `\f`: "\f", `\v`: "\v", `\0`: "\x00"}
)

// unescape decodes the content of a JavaScript string literal.
func unescape(s string) string {
	return stringEscape.ReplaceAllStringFunc(s, func(escape string) string {
		if short, ok := shortEscapes[escape]; ok {
			return short
		}
		if len(escape) == 2 || escape[1] != 'u' && escape[1] != 'x' {
			return escape[1:]
		}
		var units []uint16
		for digits := range strings.FieldsFuncSeq(escape, func(r rune) bool { return strings.ContainsRune(`\ux{}`, r) }) {
			n, _ := strconv.ParseInt(digits, 16, 32) // The pattern admits six hex digits at most.
			if n > 0xffff {
				return string(rune(n))
			}
			units = append(units, uint16(n))
		}
		return string(utf16.Decode(units))
	})
}
