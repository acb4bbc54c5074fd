package selector

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

const (
	spaces      = " \t\n\r\f"
	combinators = ">+~"
)

var (
	// extensionStart matches the pseudo-classes that browsers do not know.
	extensionStart = regexp.MustCompile(`^:(?:(has-text|contains|text|text-is|text-matches|nth-match|left-of|right-of|above|below|near)\(|(visible)(?:$|[^\w-]))`)
	closers        = map[byte]byte{'(': ')', '[': ']'}
)

// compound is a run of simple selectors, such as li.done:visible.
type compound struct {
	// combinator joins it to the one before: " ", " > ", " , " and so on.
	combinator string
	// css is the compound without its extensions.
	css        string
	extensions []extension
}

type extension struct {
	name, text string
	// beside is set for :near() and its kin.
	beside *Step
}

// parseCSS returns plain CSS as one step, and lowers Playwright's extensions
// to the filter and text steps that mean the same.
func parseCSS(css string) ([]Step, error) {
	source := css
	if strings.IndexByte(combinators, css[0]) >= 0 {
		css = ":scope " + css
	}
	compounds, err := splitCompounds(css)
	if err != nil {
		return nil, err
	}
	if !slices.ContainsFunc(compounds, func(c compound) bool { return c.extensions != nil }) {
		return []Step{{Kind: CSS, Value: css}}, nil
	}

	var steps []Step
	pending := ""
	flush := func() {
		if pending = strings.TrimSpace(pending); pending != "" {
			steps = append(steps, Step{Kind: CSS, Value: pending})
		}
		pending = ""
	}
	for _, c := range compounds {
		if strings.Contains(c.combinator, ",") {
			return nil, errors.New(":has-text(), :text(), :near() and :visible cannot be used in a list with commas; give one selector")
		}
		// Position comes last, because it also sorts.
		slices.SortStableFunc(c.extensions, func(a, b extension) int { return a.order() - b.order() })
		descendant := strings.TrimSpace(c.combinator) == ""
		if pending == "" && !descendant {
			pending = ":scope"
		}
		if c.css == "" && descendant && c.extensions[0].innermost() {
			flush()
			first := c.extensions[0]
			steps = append(steps, Step{Kind: ByText, Text: &Text{Value: first.text, Exact: first.name == "text-is"}})
			c.css, c.extensions = "*", c.extensions[1:]
		} else {
			if c.css == "" {
				c.css = "*"
			}
			pending += c.combinator + c.css
		}
		for _, e := range c.extensions {
			flush()
			steps = append(steps, e.filter(c.css))
		}
	}
	flush()
	if slices.ContainsFunc(steps, func(s Step) bool { return s.Kind == Beside }) {
		return []Step{{Kind: Layout, Value: source, Inner: steps}}, nil
	}
	return steps, nil
}

func (e extension) order() int {
	if e.beside != nil {
		return 1
	}
	return 0
}

// innermost reports whether e wants the smallest element that has the text.
func (e extension) innermost() bool { return e.name == "text" || e.name == "text-is" }

// filter returns the step that applies e to the matches of a compound.
func (e extension) filter(css string) Step {
	if e.beside != nil {
		return *e.beside
	}
	if e.name == "visible" {
		return Step{Kind: Filter, Visible: new(true)}
	}
	step := Step{Kind: Filter, HasText: &Text{Value: e.text}}
	if e.name == "text-is" {
		step.HasText = wholeText(e.text)
	}
	if e.innermost() && !strings.Contains(css, ":scope") {
		step.HasNot = []Step{{Kind: CSS, Value: css}, step}
	}
	return step
}

func splitCompounds(css string) ([]compound, error) {
	const separators = spaces + combinators + ","
	var compounds []compound
	for css != "" {
		rest := strings.TrimLeft(css, separators)
		sign := strings.Trim(css[:len(css)-len(rest)], spaces)
		if rest == "" || len(sign) > 1 {
			return nil, fmt.Errorf("a selector is missing around %s", brief(sign))
		}
		c := compound{combinator: " "}
		if sign != "" {
			c.combinator = " " + sign + " "
		}
		for css = rest; css != "" && strings.IndexByte(separators, css[0]) < 0; {
			n, err := c.take(css)
			if err != nil {
				return nil, err
			}
			css = css[n:]
		}
		compounds = append(compounds, c)
	}
	return compounds, nil
}

// take adds the extension or token that starts css to c, and returns its length.
func (c *compound) take(css string) (int, error) {
	m := matchExtension(css)
	switch {
	case m == nil && startsQuoted(css):
		return 0, errors.New(`CSS has no quoted text here; use text="…" or :has-text("…")`)
	case m == nil:
		n, err := tokenLength(css)
		c.css += css[:n]
		return n, err
	case m[2] != "":
		c.extensions = append(c.extensions, extension{name: m[2]})
		return len(":visible"), nil
	}
	e := extension{name: m[1]}
	if slices.Contains(relations, e.name) {
		step, n, err := parseBeside(e.name, css[len(m[0]):])
		e.beside = &step
		c.extensions = append(c.extensions, e)
		return len(m[0]) + n, err
	}
	if !e.innermost() && e.name != "has-text" && e.name != "contains" {
		return 0, fmt.Errorf(":%s() is not supported; use text=/pattern/, >> nth=0, or a ref from the snapshot", e.name)
	}
	argument := strings.TrimLeft(css[len(m[0]):], spaces)
	n := strings.IndexByte(argument, ')')
	if startsQuoted(argument) {
		n = quotedLength(argument)
	}
	rest, closed := strings.CutPrefix(strings.TrimLeft(argument[max(n, 0):], spaces), ")")
	if n <= 0 || !closed || argument[0] == '/' {
		return 0, fmt.Errorf(`:%s() takes one quoted text, as in :%[1]s("Save")`, e.name)
	}
	e.text, _ = unquote(argument[:n])
	c.extensions = append(c.extensions, e)
	return len(css) - len(rest), nil
}

func matchExtension(css string) []string {
	if css[0] != ':' {
		return nil
	}
	return extensionStart.FindStringSubmatch(css)
}

// cssEscape matches an escape. One in hexadecimal takes a following space with it.
var cssEscape = regexp.MustCompile(`(?s)^\\([0-9a-fA-F]{1,6} ?|.)`)

// tokenLength measures the byte, escape or bracketed group that starts css.
func tokenLength(css string) (int, error) {
	var open []byte
	for i := 0; i < len(css); {
		n := 1
		switch c := css[i]; c {
		case '\\':
			if n = len(cssEscape.FindString(css[i:])); n == 0 {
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
		case ':':
			if m := matchExtension(css[i:]); m != nil {
				return 0, fmt.Errorf(":%s cannot be used inside brackets; write locator('…').filter({ has: … }), or use hasNot, hasText or hasNotText there", m[1]+m[2])
			}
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
