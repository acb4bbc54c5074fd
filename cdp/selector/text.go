package selector

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
)

// Text is a condition on a piece of text.
type Text struct {
	// Value is the text, or the source of a JavaScript regular expression.
	Value string `json:"value"`
	Exact bool   `json:"exact,omitempty"`
	Regex bool   `json:"regex,omitempty"`
	// Flags holds any of i, m, s and u, in that order.
	Flags string `json:"flags,omitempty"`
}

// Match reports whether s, with its white space normalised, meets t. Text that
// is neither Exact nor Regex matches any part of s, in any case.
func (t Text) Match(s string) bool {
	s = normalise(s)
	switch {
	case t.Regex:
		re, err := t.compile()
		return err == nil && re.MatchString(s)
	case t.Exact:
		return s == normalise(t.Value)
	default:
		return strings.Contains(strings.ToLower(s), strings.ToLower(normalise(t.Value)))
	}
}

// invisible removes zero-width spaces and soft hyphens.
var invisible = strings.NewReplacer("\u200b", "", "\u00ad", "")

func normalise(s string) string { return strings.Join(strings.Fields(invisible.Replace(s)), " ") }

type compiled struct {
	text Text
	re   *regexp.Regexp
}

// lastCompiled spares Match a compilation for each node of a page.
var lastCompiled atomic.Pointer[compiled]

var regexEscape = regexp.MustCompile(`(?s)\\(u[0-9a-fA-F]{4}|u\{[0-9a-fA-F]+\}|.)`)

func (t Text) compile() (*regexp.Regexp, error) {
	if last := lastCompiled.Load(); last != nil && last.text == t {
		return last.re, nil
	}
	source := regexEscape.ReplaceAllStringFunc(t.Value, func(escape string) string {
		switch {
		case escape[1] == 'u' && len(escape) > 2:
			return `\x{` + strings.Trim(escape[2:], "{}") + `}`
		case strings.ContainsAny(escape, "AQEz"): // Special in Go, plain letters in JavaScript.
			return escape[1:]
		}
		return escape
	})
	if flags := keepFlags(t.Flags, "ims"); flags != "" {
		source = "(?" + flags + ")" + source
	}
	re, err := regexp.Compile(source)
	if err == nil {
		lastCompiled.Store(&compiled{t, re})
	}
	return re, err
}

// keepFlags returns those of the wanted flags that are set.
func keepFlags(flags, wanted string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(flags, r) {
			return r
		}
		return -1
	}, wanted)
}

const regexFlags = "dgimsuvy"

func newRegex(source, flags string) (*Text, error) {
	if source == "" {
		return nil, errors.New("the regular expression is empty")
	}
	if strings.Trim(flags, regexFlags) != "" {
		return nil, fmt.Errorf("%s are not regular expression flags", brief(flags))
	}
	// g and y would make a JavaScript RegExp remember its last match.
	t := &Text{Value: literalSource(source), Regex: true, Flags: keepFlags(flags, "imsu")}
	if _, err := t.compile(); err != nil {
		return nil, fmt.Errorf("%s is not a valid regular expression (lookaround and backreferences are not supported)", brief(source))
	}
	return t, nil
}

// literalSource escapes what would end a regular expression literal.
func literalSource(source string) string {
	var b strings.Builder
	escaped := false
	for _, r := range source {
		if r == '\\' && !escaped {
			escaped = true
			continue
		}
		switch {
		case needsEscape(r):
			fmt.Fprintf(&b, `\u%04x`, r)
		case escaped || r == '/':
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
		escaped = false
	}
	if escaped {
		b.WriteString(`\\`)
	}
	return b.String()
}

// wholeText returns a regular expression for exactly s, whatever its white
// space. It stands in where a locator has no exact option.
func wholeText(s string) *Text {
	words := strings.Fields(regexp.QuoteMeta(s))
	return &Text{Value: literalSource(`^\s*` + strings.Join(words, `\s+`) + `\s*$`), Regex: true}
}
