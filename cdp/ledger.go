package cdp

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/axwright/axwright/axtree"
)

// Redacted stands for a password in anything that leaves the program.
const Redacted = "<secret>"

const (
	// minSecret keeps a one-letter password from garbling every reply.
	minSecret = 4
	// A secret shorter than wholeWordBelow counts only as a word of its own.
	wholeWordBelow = 8
	// A longer secret is known by its start, and a session keeps the latest.
	maxSecretRunes = 1000
	maxSecrets     = 200
)

// Ledger is what a session remembers across browsers: its refs, so that none
// is used twice, and the passwords it has seen. The zero value is ready.
type Ledger struct {
	refs    axtree.Refs
	lastDoc axtree.DocID

	mu      sync.Mutex
	secrets []*secret // oldest first
}

// secret is a password, with the ways in which each of its characters may be
// written. URLs, JSON, HTML and our own replies each escape other characters,
// and are nested in each other.
type secret struct {
	text      string
	spellings [][]string
	starts    [256]bool // the bytes with which it can begin
	encoded   []string  // in base64, at each of the three alignments
}

func newSecret(text string) *secret {
	s := &secret{text: text}
	for _, r := range text {
		if len(s.spellings) < maxSecretRunes {
			s.spellings = append(s.spellings, spellings(r))
		}
	}
	for _, first := range s.spellings[0] {
		s.starts[first[0]] = true
	}
	if len(text) >= wholeWordBelow {
		for pad := range 3 {
			// Only the digits that do not depend on its neighbours.
			digits := base64.RawStdEncoding.EncodeToString(append(make([]byte, pad), text...))
			s.encoded = append(s.encoded, digits[(pad*8+5)/6:(pad+len(text))*8/6])
		}
	}
	return s
}

var otherSpellings = map[rune][]string{
	' ': {"+", "%2B"}, '\'': {"''", "&apos;", "&#039;"}, '"': {"&quot;"}, '&': {"&amp;"}, '<': {"&lt;"}, '>': {"&gt;"}, '\t': {`\t`},
}

func spellings(r rune) []string {
	plain := string(r)
	if r < utf8.RuneSelf && inWord(r) {
		return []string{plain}
	}
	var percent, escaped string
	for _, b := range []byte(plain) {
		percent += fmt.Sprintf("%%%02X", b)
	}
	for _, unit := range utf16.AppendRune(nil, r) {
		escaped += fmt.Sprintf(`\u%04x`, unit)
	}
	all := append([]string{
		plain, `\` + plain, `\\` + plain, `\\\` + plain, escaped, strings.ReplaceAll(escaped, `\`, `\\`),
		percent, strings.ToLower(percent), strings.ReplaceAll(percent, "%", "%25"), fmt.Sprintf("&#%d;", r), fmt.Sprintf("&#x%x;", r),
	}, otherSpellings[r]...)
	slices.Sort(all)
	return slices.Compact(all)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// lengthAt returns how many bytes at the start of text spell s, or 0. A start
// of s counts too where the text was clipped.
func (s *secret) lengthAt(text string) int {
	var buffers [2][8]int
	clipped := 0
	ends, next := append(buffers[0][:0], 0), buffers[1][:0]
	for i, ways := range s.spellings {
		for _, end := range ends {
			for _, way := range ways {
				if at, ok := clippedIn(text[end:], way); ok && i >= minSecret {
					clipped = max(clipped, end+at)
				}
				if strings.HasPrefix(text[end:], way) && !slices.Contains(next, end+len(way)) {
					next = append(next, end+len(way))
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
	return at, at < len(way) && strings.HasPrefix(text[at:], "…")
}

func (s *secret) redact(text string) string {
	var out strings.Builder
	kept := 0
	for i := 0; i < len(text); i++ {
		if !s.starts[text[i]] {
			continue
		}
		end := i + s.lengthAt(text[i:])
		if end == i || insideMark(text, i) || len(s.text) < wholeWordBelow && !standsAlone(text[:i], text[end:]) {
			continue
		}
		out.WriteString(text[kept:i])
		out.WriteString(Redacted)
		kept, i = end, end-1
	}
	if kept > 0 {
		text = out.String() + text[kept:]
	}
	for _, digits := range s.encoded {
		text = strings.ReplaceAll(text, digits, Redacted)
	}
	return text
}

// insideMark keeps the password "secret" from being redacted again and again.
func insideMark(text string, i int) bool {
	return i > 0 && strings.HasPrefix(text[i-1:], Redacted)
}

func standsAlone(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	first, _ := utf8.DecodeRuneInString(after)
	// An escape, as in %3D or \n, ends in a letter that is none.
	n := len(before)
	escape := n >= 3 && before[n-3] == '%' || n >= 2 && before[n-2] == '\\'
	return (escape || !inWord(last)) && !inWord(first)
}

func (l *Ledger) keepSecret(text string) {
	if utf8.RuneCountInString(text) < minSecret {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if !slices.ContainsFunc(l.secrets, func(s *secret) bool { return s.text == text }) {
		l.secrets = append(l.secrets[max(len(l.secrets)+1-maxSecrets, 0):], newSecret(text))
	}
}

// Redact replaces the passwords that the session has seen.
func (l *Ledger) Redact(text string) string {
	l.mu.Lock()
	secrets := slices.Clone(l.secrets)
	l.mu.Unlock()
	slices.SortStableFunc(secrets, func(a, b *secret) int { return cmp.Compare(len(b.text), len(a.text)) })
	for _, s := range secrets {
		text = s.redact(text)
	}
	return text
}

// NotePasswords adds what the tab's password fields hold now to the ledger.
// Every snapshot does so too. A document that cannot answer is passed over.
func (p *Page) NotePasswords(ctx context.Context) {
	if p.Blocked() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, frameGrace)
	defer cancel()
	for _, d := range read(p.b, p.liveDocuments) {
		var passwords []string
		if d.call(ctx, &passwords, "passwords") == nil {
			for _, password := range passwords {
				p.c.ledger.keepSecret(password)
			}
		}
	}
}
