package cdp

import (
	"cmp"
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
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
	maxSecrets     = 1000
)

// Ledger is what a session remembers across browsers: its refs, so that none
// is used twice, and the passwords it has seen. The zero value is ready.
type Ledger struct {
	refs    axtree.Refs
	lastDoc axtree.DocID

	mu      sync.Mutex
	secrets []string // oldest first
}

func (l *Ledger) keepSecret(secret string) {
	if utf8.RuneCountInString(secret) < minSecret {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if slices.Contains(l.secrets, secret) {
		return
	}
	// The spellings in which forms, scripts and our own replies carry it.
	query := url.QueryEscape(secret)
	form := strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%2A", "*", "%27", "'", "%28", "(", "%29", ")").Replace(query)
	escaped, _ := json.Marshal(secret)
	quoted := axtree.Quote(secret)
	twice := axtree.Quote(quoted[1 : len(quoted)-1])
	for _, s := range []string{
		secret, query, form, component, url.PathEscape(secret), strings.ReplaceAll(secret, " ", "%20"),
		string(escaped[1 : len(escaped)-1]), quoted[1 : len(quoted)-1], twice[1 : len(twice)-1],
	} {
		if !slices.Contains(l.secrets, s) {
			l.secrets = append(l.secrets, s)
		}
	}
	l.secrets = l.secrets[max(len(l.secrets)-maxSecrets, 0):]
}

// Redact replaces the passwords that the session has seen.
func (l *Ledger) Redact(text string) string {
	l.mu.Lock()
	secrets := slices.Clone(l.secrets)
	l.mu.Unlock()
	slices.SortStableFunc(secrets, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, secret := range secrets {
		if len(secret) >= wholeWordBelow {
			text = strings.ReplaceAll(text, secret, Redacted)
		} else {
			text = replaceWord(text, secret)
		}
	}
	return text
}

func replaceWord(text, word string) string {
	inWord := func(r rune, _ int) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(text, word)
		if !found {
			return out.String() + text
		}
		out.WriteString(before)
		redacted := strings.HasSuffix(before, "<") && "<"+word+">" == Redacted
		if redacted || inWord(utf8.DecodeLastRuneInString(before)) || inWord(utf8.DecodeRuneInString(rest)) {
			out.WriteString(word)
		} else {
			out.WriteString(Redacted)
		}
		text = rest
	}
}
