package selector

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// pseudo is a pseudo-class that Playwright adds to CSS, or one that may hold such.
type pseudo struct {
	Name string  `json:"name"`
	List cssList `json:"list,omitempty"`
	Text *Text   `json:"text,omitempty"`
	// Anchor is what :near() and its kin measure from.
	Anchor []Step `json:"anchor,omitempty"`
	// Number is their greatest distance, or the position for :nth-match().
	Number *float64 `json:"number,omitempty"`
}

var (
	pseudoStart = regexp.MustCompile(`^:([a-zA-Z][\w-]*)(\(?)`)
	// lastNumber matches a last argument that is a number.
	lastNumber     = regexp.MustCompile(`^\s*,\s*(\d{1,9}(?:\.\d+)?)\s*\)`)
	trailingNumber = regexp.MustCompile(`,\s*\d{1,9}(\.\d+)?\s*$`)
)

// pseudo reads the pseudo-class that comes next, unless it is the browser's to match.
func (p *cssParser) pseudo() (read pseudo, ok bool, err error) {
	if p.rest[0] != ':' {
		return read, false, nil
	}
	m := pseudoStart.FindStringSubmatch(p.rest)
	if m == nil {
		return read, false, nil
	}
	var arguments func(*pseudo) error
	switch read.Name = strings.ToLower(m[1]); read.Name + m[2] {
	case "scope", "visible":
		p.rest = p.rest[len(m[0]):]
		return read, true, nil
	case "is(", "where(", "not(", "has(", "light(", "nth-match(":
		arguments = p.selectors
	case "text(", "text-is(", "has-text(", "contains(", "text-matches(":
		arguments = p.text
	case "near(", "left-of(", "right-of(", "above(", "below(":
		arguments = p.anchor
	default:
		return read, false, nil
	}
	if p.depth++; p.depth > maxDepth {
		return read, true, errTooDeep
	}
	p.rest = p.rest[len(m[0]):]
	if err = arguments(&read); err == nil && !p.accept(")") {
		err = fmt.Errorf("a closing ) is missing after :%s(", read.Name)
	}
	p.depth--
	return read, true, err
}

// number reads a last argument, if that is one.
func (p *cssParser) number() *float64 {
	m := lastNumber.FindStringSubmatch(p.rest)
	if m == nil {
		return nil
	}
	p.rest = p.rest[len(m[0])-1:]
	n, _ := strconv.ParseFloat(m[1], 64) // The pattern admits only numbers.
	return &n
}

func (p *cssParser) selectors(into *pseudo) (err error) {
	if into.List, err = p.list(); err != nil || into.Name != "nth-match" {
		return err
	}
	if into.Number = p.number(); into.Number == nil || *into.Number < 1 {
		return errors.New(":nth-match() takes a selector and a position counted from 1, as in :nth-match(button, 2)")
	}
	return nil
}

func (p *cssParser) quoted() (text string, ok bool) {
	if !p.skip() || !startsQuoted(p.rest) {
		return "", false
	}
	n := quotedLength(p.rest)
	if n == 0 {
		return "", false
	}
	text, p.rest = cssUnescape(p.rest[1:n-1]), p.rest[n:]
	return text, true
}

func (p *cssParser) text(into *pseudo) (err error) {
	text, ok := p.quoted()
	if end := strings.IndexByte(p.rest, ')'); !ok && end > 0 && !strings.ContainsAny(p.rest[:1], `/"'`) {
		text, p.rest, p.foreign, ok = p.rest[:end], p.rest[end:], true, true
	}
	if !ok {
		return fmt.Errorf(`:%s() takes one quoted text, as in :%[1]s("Save")`, into.Name)
	}
	into.Text = &Text{Value: text}
	switch into.Name {
	case "contains":
		into.Name, p.foreign = "has-text", true
	case "text-is":
		into.Text.Exact, into.Text.Own = true, true
	case "text-matches":
		flags := ""
		if p.accept(",") {
			flags, _ = p.quoted()
		}
		into.Text, err = newRegex(text, flags)
	}
	return err
}

// anchor reads any target, where Playwright takes only CSS.
func (p *cssParser) anchor(into *pseudo) error {
	end, err := closingBracket(p.rest)
	if err != nil {
		return err
	}
	end -= len(trailingNumber.FindString(p.rest[:end]))
	source := strings.TrimSpace(p.rest[:end])
	if source == "" {
		return fmt.Errorf(`:%s() takes a selector, as in input:%[1]s(:text("Password"))`, into.Name)
	}
	if into.Anchor, err = parseChainAt(source, p.depth); err != nil {
		return err
	}
	p.foreign = p.foreign || len(into.Anchor) > 1 || into.Anchor[0].Kind != CSS || into.Anchor[0].Value != source
	p.rest = p.rest[end:]
	into.Number = p.number()
	return nil
}

// closingBracket finds the ) that ends a group whose ( came just before s.
func closingBracket(s string) (int, error) {
	depth := 0
	for i := 0; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case '"', '\'':
			i += max(quotedLength(s[i:])-1, 0)
		case '(':
			depth++
		case ')':
			if depth--; depth < 0 {
				return i, nil
			}
		}
	}
	return 0, errors.New("a closing ) is missing")
}
