package secret

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/axwright/axwright/internal/plainjson"
)

const (
	// minLength keeps a one-letter password from garbling every reply. It is
	// also the shortest piece of a clipped secret that is looked for.
	minLength = 4
	// A password shorter than this counts only as a word of its own.
	longEnough = 8

	ellipsis = "…"
)

// form is one text to look for, with the ways in which each of its characters
// may be written. URLs, JSON, HTML and our own replies each escape other
// characters, and are nested in each other.
type form struct {
	spellings [][]string
	starts    [256]bool // the bytes with which it can begin
	seconds   [256]bool // those that can follow a letter or digit at its start; it spares most comparisons
	wholeWord bool
	// inner is the characters from which a clipped piece can go on, by their first byte.
	inner func() map[byte][]int
}

func newForm(text string, wholeWord bool, alike func(rune) []rune) *form {
	f := &form{wholeWord: wholeWord}
	known := map[rune][]string{}
	afterSpace := false
	for _, r := range text {
		if known[r] == nil {
			for _, same := range append(alike(r), normalised(r)...) {
				known[r] = append(known[r], spellings(same)...)
			}
			slices.Sort(known[r])
			known[r] = slices.Compact(known[r])
		}
		ways := known[r]
		if len(f.spellings) > 0 && (invisible(r) || afterSpace && unicode.IsSpace(r)) { // pages drop those, and collapse white space
			ways = append(slices.Clip(ways), "")
		}
		f.spellings, afterSpace = append(f.spellings, ways), unicode.IsSpace(r) || afterSpace && invisible(r)
	}
	for _, first := range f.spellings[0] {
		f.starts[first[0]] = true
	}
	for _, ways := range f.spellings[1:] {
		for _, second := range ways {
			if second != "" {
				f.seconds[second[0]] = true
			}
		}
		if !slices.Contains(ways, "") {
			break
		}
	}
	f.inner = sync.OnceValue(f.indexInner)
	return f
}

func (f *form) indexInner() map[byte][]int {
	inner := map[byte][]int{}
	for from := 1; from+minLength <= len(f.spellings); from++ {
		for _, way := range f.spellings[from] {
			if way != "" {
				inner[way[0]] = append(inner[way[0]], from)
			}
		}
	}
	for b := range inner {
		inner[b] = slices.Compact(inner[b])
	}
	return inner
}

// invisible reports whether r takes no room, as a zero-width space or a soft hyphen.
func invisible(r rune) bool { return unicode.In(r, unicode.Cf, unicode.Cc) && !unicode.IsSpace(r) }

func blank(r rune) bool { return unicode.IsSpace(r) || invisible(r) }

// normalised returns what a browser, or a snapshot, may have made of r before the text is masked.
func normalised(r rune) []rune {
	if blank(r) {
		return []rune{' '}
	}
	return nil
}

func itself(r rune) []rune { return []rune{r} }

// anyCase allows for text-transform, which shows in a page's text.
func anyCase(r rune) []rune { return []rune{r, unicode.ToUpper(r), unicode.ToLower(r)} }

func anyAlphabet(digit rune) []rune {
	switch digit {
	case '+':
		return []rune{'+', '-'}
	case '/':
		return []rune{'/', '_'}
	}
	return itself(digit)
}

// base64Forms returns text in base64 at each of the three alignments, also as
// it stands in encoded JSON, such as a token, or in an encoded form.
func base64Forms(text string) (forms []*form) {
	quoted := plainjson.Line(text)
	query := url.QueryEscape(text)
	inners := []string{text, quoted[1 : len(quoted)-1], query, strings.ReplaceAll(query, "+", "%20")}
	slices.Sort(inners)
	for _, inner := range slices.Compact(inners) {
		for pad := range 3 {
			// Only the digits that do not depend on its neighbours.
			digits := base64.RawStdEncoding.EncodeToString(append(make([]byte, pad), inner...))
			forms = append(forms, newForm(digits[(pad*8+5)/6:(pad+len(inner))*8/6], false, anyAlphabet))
		}
	}
	return forms
}

var otherSpellings = map[rune][]string{
	' ': {"+", "%2B", "&nbsp;", "\u00a0"}, '\'': {"''", "&apos;", "&#039;"}, '"': {"&quot;"}, '&': {"&amp;"}, '<': {"&lt;"}, '>': {"&gt;"},
	'\t': {`\t`, `\\t`, " "}, '\n': {`\n`, `\\n`, `\r\n`, "\r\n", "%0D%0A", " ", "<br>"}, '\r': {`\r`, `\\r`, " "},
}

func spellings(r rune) []string {
	plain := string(r)
	if r < utf8.RuneSelf && inWord(r) {
		return []string{plain}
	}
	all := []string{plain, `\` + plain, `\\` + plain, `\\\` + plain, fmt.Sprintf("&#%d;", r)}
	for _, hex := range []string{"x", "X"} {
		var percent, escaped string
		for _, b := range []byte(plain) {
			percent += fmt.Sprintf("%%%02"+hex, b)
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped += fmt.Sprintf(`\u%04`+hex, unit)
		}
		all = append(all, escaped, strings.ReplaceAll(escaped, `\`, `\\`), percent, strings.ReplaceAll(percent, "%", "%25"), fmt.Sprintf("&#x%"+hex+";", r))
	}
	// A form on a page that is not UTF-8 sends one byte, or else an entity.
	if b, ok := charmap.Windows1252.EncodeRune(r); ok && r >= utf8.RuneSelf {
		all = append(all, fmt.Sprintf("%%%02X", b), fmt.Sprintf("%%%02x", b), fmt.Sprintf("%%25%02X", b))
	} else if !ok {
		all = append(all, fmt.Sprintf("%%26%%23%d%%3B", r))
	}
	for _, other := range otherSpellings[r] {
		all = append(all, other)
		if other[0] == '&' { // as Go writes HTML in JSON
			all = append(all, `\u0026`+other[1:])
		}
	}
	return all
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// lengthAt returns how many bytes at the start of text spell the characters,
// or 0. A start of them counts too where the text was clipped.
func lengthAt(text string, characters [][]string) int {
	var buffers [2][8]int
	clipped := 0
	ends, next := append(buffers[0][:0], 0), buffers[1][:0]
	for i, ways := range characters {
		for _, end := range ends {
			for _, way := range ways {
				if strings.HasPrefix(text[end:], way) {
					if !slices.Contains(next, end+len(way)) {
						next = append(next, end+len(way))
					}
				} else if i >= minLength {
					if at, ok := clippedIn(text[end:], way); ok {
						clipped = max(clipped, end+at)
					}
				}
			}
		}
		if len(next) == 0 {
			return clipped
		}
		ends, next = next, ends[:0]
	}
	return slices.Max(ends)
}

// clippedIn returns where the ellipsis is, if text is a start of way and then one.
func clippedIn(text, way string) (at int, clipped bool) {
	for at < min(len(text), len(way)) && text[at] == way[at] {
		at++
	}
	return at, strings.HasPrefix(text[at:], ellipsis)
}

// endAt returns where f ends if it starts at text[i], and else i. After an
// ellipsis, its own start may be missing.
func (f *form) endAt(text string, i int, afterEllipsis bool) int {
	n := 0
	ruledOut := len(f.spellings) > 1 && i+1 < len(text) && text[i] < utf8.RuneSelf && inWord(rune(text[i])) && !f.seconds[text[i+1]]
	if f.starts[text[i]] && !ruledOut {
		n = lengthAt(text[i:], f.spellings)
	}
	if afterEllipsis {
		for _, from := range f.inner()[text[i]] {
			if n == 0 {
				n = lengthAt(text[i:], f.spellings[from:])
			}
		}
	}
	if n == 0 || f.wholeWord && !standsAlone(text[:i], text[i+n:]) {
		return i
	}
	return i + n
}

func standsAlone(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	// An escape, as in %3D or \n, ends in a letter that is none.
	n := len(before)
	escape := n >= 3 && before[n-3] == '%' || n >= 2 && before[n-2] == '\\'
	return (escape || !inWord(last)) && !inWord(first)
}
