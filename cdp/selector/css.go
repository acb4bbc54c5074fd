package selector

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// This file reads CSS as a tree. It takes apart only what the browser cannot
// match for us: combinators, which cross shadow roots and stop at the scope,
// and the pseudo-classes of pseudo.go.

const (
	spaces      = " \t\n\r\f"
	combinators = ">+~"
)

var closers = map[byte]byte{'(': ')', '[': ']'}

// cssList is selectors joined by commas, each a run of compounds.
type cssList [][]compound

// compound is a run of simple selectors, such as li.done:visible.
type compound struct {
	// Combinator joins it to the one before; "" is the descendant's.
	Combinator string `json:"combinator,omitempty"`
	// CSS is the part that the browser matches.
	CSS     string   `json:"css,omitempty"`
	Pseudos []pseudo `json:"pseudos,omitempty"`
}

type cssParser struct {
	rest  string
	depth int
	// foreign says that something was read which Playwright could not.
	foreign bool
}

func parseCSS(css string, depth int) (Step, error) {
	p := cssParser{rest: css, depth: depth}
	list, err := p.list()
	if err == nil && p.rest != "" {
		err = errors.New("a ) has no opening bracket")
	}
	return Step{Kind: CSS, Value: css, Tree: list, foreign: p.foreign}, err
}

// skip passes white space, and reports whether anything is left of the selector.
func (p *cssParser) skip() bool {
	p.rest = strings.TrimLeft(p.rest, spaces)
	return p.rest != "" && p.rest[0] != ',' && p.rest[0] != ')'
}

func (p *cssParser) accept(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(strings.TrimLeft(p.rest, spaces), token)
	return ok
}

// list reads up to a closing bracket, a last argument that is a number, or the end.
func (p *cssParser) list() (list cssList, err error) {
	for {
		selector, err := p.selector()
		if err != nil {
			return nil, err
		}
		list = append(list, selector)
		if lastNumber.MatchString(p.rest) || !p.accept(",") {
			return list, nil
		}
	}
}

func (p *cssParser) selector() (compounds []compound, err error) {
	for first := true; p.skip() || first; first = false {
		var c compound
		if p.rest != "" && strings.IndexByte(combinators, p.rest[0]) >= 0 {
			c.Combinator, p.rest = p.rest[:1], strings.TrimLeft(p.rest[1:], spaces)
			if first {
				compounds = []compound{{Pseudos: []pseudo{{Name: "scope"}}}}
			}
		}
		for p.rest != "" && strings.IndexByte(spaces+combinators+",)", p.rest[0]) < 0 {
			if err := p.simple(&c); err != nil {
				return nil, err
			}
		}
		if c.CSS == "" && c.Pseudos == nil {
			return nil, p.missing()
		}
		compounds = append(compounds, c)
	}
	return compounds, nil
}

func (p *cssParser) missing() error {
	if p.rest == "" {
		return errors.New("a selector is missing at the end")
	}
	return fmt.Errorf("a selector is missing before %s", brief(p.rest))
}

// simple adds the next pseudo-class or token to c.
func (p *cssParser) simple(c *compound) error {
	if startsQuoted(p.rest) {
		return errors.New(`CSS has no quoted text here; use text="…" or :has-text("…")`)
	}
	if ours, ok, err := p.pseudo(); ok || err != nil {
		c.Pseudos = append(c.Pseudos, ours)
		return err
	}
	n, err := tokenLength(p.rest)
	c.CSS, p.rest = c.CSS+p.rest[:n], p.rest[n:]
	return err
}

// cssEscape matches an escape. One in hexadecimal takes a following space with it.
const cssEscape = `(?s)\\([0-9a-fA-F]{1,6} ?|.)`

var firstEscape, anyEscape = regexp.MustCompile("^" + cssEscape), regexp.MustCompile(cssEscape)

// tokenLength measures the byte, escape or bracketed group that starts css.
func tokenLength(css string) (int, error) {
	var open []byte
	for i := 0; i < len(css); {
		n := 1
		switch c := css[i]; c {
		case '\\':
			if n = len(firstEscape.FindString(css[i:])); n == 0 {
				return 0, errors.New("it ends with a backslash")
			}
		case '"', '\'':
			if n = quotedLength(css[i:]); n == 0 {
				return 0, fmt.Errorf("a closing %c is missing", c)
			}
		case '(', '[':
			open = append(open, closers[c])
		case ')', ']':
			if len(open) == 0 || open[len(open)-1] != c {
				return 0, fmt.Errorf("a %c has no opening bracket", c)
			}
			open = open[:len(open)-1]
		}
		i += n
		if len(open) == 0 {
			return i, nil
		}
	}
	return 0, fmt.Errorf("a closing %c is missing", open[len(open)-1])
}

// cssString returns s as a CSS string.
func cssString(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case needsEscape(r):
			fmt.Fprintf(&b, `\%x `, r)
		default:
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

// cssUnescape decodes the content of a CSS string.
func cssUnescape(s string) string {
	return anyEscape.ReplaceAllStringFunc(s, func(escape string) string {
		if code, err := strconv.ParseUint(strings.TrimSuffix(escape[1:], " "), 16, 24); err == nil {
			return string(rune(code))
		}
		return escape[1:]
	})
}

// anchors returns the steps inside the list's pseudo-classes, at any depth.
func (l cssList) anchors() (lists [][]Step) {
	for _, c := range slices.Concat(l...) {
		for _, p := range c.Pseudos {
			lists = append(lists, p.List.anchors()...)
			if p.Anchor != nil {
				lists = append(lists, p.Anchor)
			}
		}
	}
	return lists
}
