// Package secret holds named secrets and masks them, and passwords, in text.
package secret

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// Mask stands for a password. A named secret is <secret>NAME</secret>.
const Mask = "<secret>"

const (
	// A longer password is known by its start.
	maxPasswordBytes = 1000
	// A set keeps the latest passwords that were given, and apart from them the latest that were only seen.
	maxPasswords = 2000
	maxSeen      = 200

	maxNamed      = 500
	maxValueBytes = 16 << 10
)

type entry struct {
	name, value, mask string
	seen              bool
	forms             func() []*form // made by need: start-up must stay short
}

// Set is an unchanging set of secrets. A nil Set is an empty one.
type Set struct {
	entries []*entry // the named ones in order, then passwords, oldest first

	once    sync.Once
	byStart *[256][]candidate
	all     []candidate
}

type candidate struct {
	*form
	mask string
}

// New returns a set of secrets by name, or nil for none.
func New(values map[string]string) (*Set, error) {
	if len(values) == 0 {
		return nil, nil
	}
	if len(values) > maxNamed {
		return nil, fmt.Errorf("there are %d secrets, and the limit is %d", len(values), maxNamed)
	}
	s := &Set{}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		value := values[name]
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return !inWord(r) && !strings.ContainsRune("_.-", r) }) {
			return nil, fmt.Errorf("%q cannot name a secret. Use letters, digits and _", name)
		}
		if len(value) > maxValueBytes {
			return nil, fmt.Errorf("the secret %s is over the limit of %d bytes", name, maxValueBytes)
		}
		s.entries = append(s.entries, &entry{name: name, value: value, mask: Mask + name + "</secret>", forms: sync.OnceValue(func() []*form { return namedForms(value) })})
	}
	return s, nil
}

func namedForms(value string) []*form {
	switch text := strings.TrimFunc(value, blank); {
	case text == "":
		return nil
	case utf8.RuneCountInString(text) < minLength:
		return []*form{newForm(text, true, itself), newForm(base64.StdEncoding.EncodeToString([]byte(text)), true, anyAlphabet)}
	case len(text) < longEnough:
		return append(base64Forms(text), newForm(text, false, itself))
	default:
		return append(base64Forms(text), newForm(text, false, anyCase))
	}
}

func (s *Set) list() []*entry {
	if s == nil {
		return nil
	}
	return s.entries
}

func (s *Set) clone() *Set {
	if s == nil {
		return &Set{}
	}
	return &Set{entries: slices.Clone(s.entries)}
}

// WithPassword returns a set that also masks a password, which has no name.
func (s *Set) WithPassword(text string) *Set { return s.with(text, false, maxPasswords) }

// WithSeen is WithPassword for one that a page holds, which never pushes out one that was given.
func (s *Set) WithSeen(text string) *Set { return s.with(text, true, maxSeen) }

func (s *Set) with(text string, seen bool, limit int) *Set {
	text = passwordStart(text)
	i := s.indexOf(text)
	if utf8.RuneCountInString(text) < minLength || i >= 0 && (seen || !s.entries[i].seen) {
		return s
	}
	with, alike := s.Without(text).clone(), 0
	for i, e := range slices.Backward(with.entries) {
		if e.name != "" || e.seen != seen {
			continue
		}
		if alike++; alike == limit {
			with.entries = slices.Delete(with.entries, i, i+1)
			break
		}
	}
	with.entries = append(with.entries, &entry{value: text, mask: Mask, seen: seen, forms: sync.OnceValue(func() []*form { return passwordForms(text) })})
	return with
}

// Literals returns a set for source code. It masks passwords of any length, but only where one is a whole string.
func Literals(passwords []string) *Set {
	if len(passwords) == 0 {
		return nil
	}
	s := &Set{}
	for _, text := range passwords {
		for _, quote := range []string{"'", `"`, "`"} {
			forms := func() []*form { return []*form{newForm(quote+text+quote, false, itself)} }
			s.entries = append(s.entries, &entry{value: text, mask: quote + Mask + quote, forms: forms})
		}
	}
	return s
}

func passwordStart(text string) string {
	return strings.ToValidUTF8(text[:min(len(text), maxPasswordBytes)], "")
}

func passwordForms(text string) (forms []*form) {
	if len(text) >= longEnough {
		forms = base64Forms(text)
	}
	// A page shows it without the blanks at its ends.
	switch shown := strings.TrimFunc(text, blank); {
	case shown == "":
		return forms
	case utf8.RuneCountInString(shown) >= minLength:
		text = shown
	}
	return append(forms, newForm(text, len(text) < longEnough, itself))
}

func (s *Set) indexOf(text string) int {
	return slices.IndexFunc(s.list(), func(e *entry) bool { return e.value == text })
}

// Has reports whether text is one of the set's secrets or passwords.
func (s *Set) Has(text string) bool { return s.indexOf(passwordStart(text)) >= 0 }

// Without returns a set that does not mask a password.
func (s *Set) Without(text string) *Set {
	i := s.indexOf(passwordStart(text))
	if i < 0 || s.entries[i].name != "" {
		return s
	}
	without := s.clone()
	without.entries = slices.Delete(without.entries, i, i+1)
	return without
}

// Names returns the names of the secrets, sorted.
func (s *Set) Names() (names []string) {
	for _, e := range s.list() {
		if e.name != "" {
			names = append(names, e.name)
		}
	}
	return names
}

// Resolve returns what to enter for text: the value of the secret that it
// names, or else text itself. name is set if the result is a secret's value.
func (s *Set) Resolve(text string) (value, name string) {
	for _, e := range s.list() {
		// An agent may copy the mask from a reply.
		if e.name != "" && (text == e.name || text == e.mask) {
			return e.value, e.name
		}
	}
	for _, e := range s.list() {
		if text != "" && text == e.value {
			return text, e.name
		}
	}
	return text, ""
}

func (s *Set) index() {
	s.byStart = new([256][]candidate)
	for _, e := range s.entries {
		for _, f := range e.forms() {
			s.all = append(s.all, candidate{f, e.mask})
			for b, starts := range f.starts {
				if starts {
					s.byStart[b] = append(s.byStart[b], candidate{f, e.mask})
				}
			}
		}
	}
}

// Redact masks the secrets in text. Its own masks are left as they are.
func (s *Set) Redact(text string) string {
	if s == nil {
		return text
	}
	s.once.Do(s.index)
	var out strings.Builder
	kept := 0 // the text before it has been written or masked
	for i := 0; i < len(text); i++ {
		if text[i] == Mask[0] && i >= kept {
			if n := s.maskAt(text[i:]); n > 0 {
				i += n - 1
				continue
			}
		}
		candidates, afterEllipsis := s.byStart[text[i]], i > 0 && text[i-1] == ellipsis[2] && strings.HasSuffix(text[:i], ellipsis)
		if afterEllipsis {
			candidates = s.all
		}
		// The longest wins, and one that overlaps the last gets a mask too.
		end, mask := max(i, kept), ""
		for _, c := range candidates {
			if e := c.endAt(text, i, afterEllipsis); e > end {
				end, mask = e, c.mask
			}
		}
		if mask != "" {
			out.WriteString(text[kept:max(i, kept)])
			out.WriteString(mask)
			kept = end
		}
	}
	if kept > 0 {
		text = out.String() + text[kept:]
	}
	return text
}

// maskAt returns the length of the mask that text starts with, or 0.
func (s *Set) maskAt(text string) (n int) {
	if !strings.HasPrefix(text, Mask) {
		return 0
	}
	for _, e := range s.entries {
		if strings.HasPrefix(text, e.mask) {
			n = max(n, len(e.mask))
		}
	}
	return cmp.Or(n, len(Mask))
}
