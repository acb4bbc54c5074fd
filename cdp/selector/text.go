package selector

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/dlclark/regexp2/v2"
)

// Text is a condition on a piece of text.
type Text struct {
	// Value is the text, or the source of a JavaScript regular expression.
	Value string `json:"value"`
	Exact bool   `json:"exact,omitempty"`
	Regex bool   `json:"regex,omitempty"`
	// Flags holds any of i, m, s, u and v, in that order.
	Flags string `json:"flags,omitempty"`
	// Own compares each run of an element's own text, and not the whole.
	Own bool `json:"own,omitempty"`
}

// Match reports whether s, with its white space normalised, meets t. Text that
// is neither Exact nor Regex matches any part of s, in any case.
func (t Text) Match(s string) bool {
	s = normalise(s)
	switch {
	case t.Regex:
		re, err := t.compile()
		if err != nil {
			return false
		}
		matches, _ := re.MatchString(s) // Running out of time is no match.
		return matches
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
	re   *regexp2.Regexp
}

// lastCompiled spares Match a compilation for each node of a page.
var lastCompiled atomic.Pointer[compiled]

const matchTimeout = 100 * time.Millisecond

var flagOptions = map[rune]regexp2.RegexOptions{'i': regexp2.IgnoreCase, 'm': regexp2.Multiline, 's': regexp2.Singleline, 'u': regexp2.Unicode, 'v': regexp2.Unicode}

func (t Text) compile() (*regexp2.Regexp, error) {
	if last := lastCompiled.Load(); last != nil && last.text == t {
		return last.re, nil
	}
	options := regexp2.ECMAScript
	for _, flag := range t.Flags {
		options |= flagOptions[flag]
	}
	re, err := regexp2.Compile(t.Value, options)
	if err == nil {
		re.MatchTimeout = matchTimeout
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

const (
	regexFlags = "dgimsuvy"
	// keptFlags lack g and y, which would make a RegExp remember its last match.
	keptFlags = "imsuv"
)

// newRegex leaves the syntax to the browser, which runs the pattern.
func newRegex(source, flags string) (*Text, error) {
	if source == "" {
		return nil, errors.New("the regular expression is empty")
	}
	if strings.Trim(flags, regexFlags) != "" {
		return nil, fmt.Errorf("%s are not regular expression flags", brief(flags))
	}
	return &Text{Value: literalSource(source), Regex: true, Flags: keepFlags(flags, keptFlags)}, nil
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
