package axtree

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxName keeps a line's key within YAML's limit of 1,024 characters.
	maxName = 300
	maxKey  = 1000
	maxURL  = 300
)

// glyph reports whether r shows only through an icon font, or not at all.
func glyph(r rune) bool {
	return r >= 0xE000 && unicode.Is(unicode.Co, r) || r == 0x200B || r == 0xFEFF || r == 0xAD
}

// clean collapses white space and drops icon-font glyphs.
func clean(s string) string {
	plain := true
	for i := 0; i < len(s) && plain; i++ {
		c := s[i]
		plain = c > ' ' && c < utf8.RuneSelf || c == ' ' && i > 0 && i < len(s)-1 && s[i-1] != ' '
	}
	if plain {
		return s
	}
	return strings.Join(strings.Fields(cleanValue(s)), " ")
}

func cleanValue(s string) string {
	return strings.Map(func(r rune) rune {
		if glyph(r) {
			return -1
		}
		if r == 0xA0 {
			return ' '
		}
		return r
	}, s)
}

// bullet reports whether generated text is a list marker.
func bullet(s string) bool {
	return strings.Trim(s, "•◦▪■ ") == "" && strings.TrimSpace(s) != ""
}

func squeeze(s string) string { return strings.ReplaceAll(strings.ReplaceAll(s, " ", ""), "\n", "") }

func hasWords(s string) bool {
	return strings.ContainsFunc(s, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}

// Clip shortens s to at most limit bytes and an ellipsis, between characters.
func Clip(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	for limit > 0 && !utf8.RuneStart(s[limit]) {
		limit--
	}
	return s[:limit] + "…"
}

func unprintable(r rune) bool {
	return r < ' ' || r >= 0x7F && r <= 0x9F || r == 0x2028 || r == 0x2029 || r == 0xFEFF || r == 0xFFFE || r == 0xFFFF ||
		r >= 0x202A && r <= 0x202E || r >= 0x2066 && r <= 0x2069
}

// imitates reports whether s starts like a ref or a code fence.
func imitates(s string) bool { return strings.HasPrefix(s, "[ref=") || strings.HasPrefix(s, "```") }

// Quote writes page text as a one-line string that is valid in JSON and YAML
// and that cannot be taken for a ref or a fence.
func Quote(s string) string {
	var b strings.Builder
	b.Grow(len(s) + 2)
	b.WriteByte('"')
	for i, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteByte('\\')
			b.WriteRune(r)
		case r == '\n':
			b.WriteString(`\n`)
		case r == '\t':
			b.WriteString(`\t`)
		case unprintable(r) || (r == '[' || r == '`') && imitates(s[i:]):
			fmt.Fprintf(&b, `\u%04x`, r)
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// Inline returns page text for use inside a line: as it is when that is safe,
// and quoted otherwise.
func Inline(s string) string {
	if strings.ContainsFunc(s, unprintable) || !utf8.ValidString(s) || strings.Contains(s, "[ref=") || strings.Contains(s, "```") || strings.Contains(s, "### ") {
		return Quote(s)
	}
	return s
}

// notAString matches what some YAML reader takes for a number, date or constant.
var notAString = regexp.MustCompile(`^(?i:[-+.\d][-+.:\d_a-fox tz]*|[-+]?\.(inf|nan)|true|false|yes|no|on|off|y|n|null|~|=|<<)$`)

// scalar writes s as a YAML value.
func scalar(s string) string {
	if s == "" || strings.ContainsRune("-?:,[]{}#&*!|>'\"%@` ", rune(s[0])) || strings.HasSuffix(s, ":") || strings.HasSuffix(s, " ") ||
		breaksPlain(s) || (len(s) <= 5 || s[0] <= '9') && notAString.MatchString(s) {
		return Quote(s)
	}
	return Inline(s)
}

func breaksPlain(s string) bool { return strings.Contains(s, ": ") || strings.Contains(s, " #") }

// mappingKey writes s, which starts with a role, as a YAML key.
func mappingKey(s string) string {
	if breaksPlain(s) {
		return "'" + strings.ReplaceAll(s, "'", "''") + "'"
	}
	return s
}
