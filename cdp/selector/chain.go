package selector

import (
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var (
	enginePrefix = regexp.MustCompile(`^([a-zA-Z][\w:-]*)\s*=\s*`)
	xpathStart   = regexp.MustCompile(`^[(\s]*(/|\./|\.\.)`)
	refName      = regexp.MustCompile(`^(f\d+)?e\d+$`)
	// snapshotLine is an element as a snapshot shows it: button "Save".
	snapshotLine = regexp.MustCompile(`^([a-z]+) +("(?:[^"\\]|\\.)*")$`)
	regexValue   = regexp.MustCompile(`(?s)^/(.+)/([` + regexFlags + `]*)$`)
)

// textEngines maps the engines whose value is a text to their kind.
var textEngines = map[string]string{
	"text": ByText, "label": Label, "placeholder": Placeholder, "alt": Alt, "title": Title,
	"data-testid": TestID, "testid": TestID,
}

// parseChain reads selectors joined by >>.
func parseChain(chain string) ([]Step, error) { return parseChainAt(chain, 0) }

func parseChainAt(chain string, depth int) (steps []Step, err error) {
	if depth > maxDepth {
		return nil, errTooDeep
	}
	for more := true; more; {
		var part string
		part, chain, more = cutPart(strings.TrimSpace(chain))
		part = strings.TrimSpace(part)
		if ref := strings.TrimSuffix(strings.TrimPrefix(part, "[ref="), "]"); len(steps) == 0 && refName.MatchString(ref) {
			part = "aria-ref=" + ref
		}
		captures := strings.HasPrefix(part, "*") && enginePrefix.MatchString(part[1:])
		if captures {
			part = part[1:]
		}
		step, err := parsePart(part, depth)
		if err != nil {
			return nil, err
		}
		// A star makes its part the result, and the rest a condition on that.
		steps = append(steps, step)
		if captures && more {
			rest, err := parseChainAt(chain, depth+1)
			return append(steps, Step{Kind: Filter, Has: rest}), err
		}
	}
	return steps, nil
}

// cutPart cuts at the first >> outside quotes. It takes >>>, which other tools
// use to enter shadow roots, for the same.
func cutPart(chain string) (part, rest string, found bool) {
	quotes := true
	if m := enginePrefix.FindStringSubmatch(chain); m != nil && textEngines[m[1]] != "" {
		quotes = startsQuoted(chain[len(m[0]):]) // In text=Don't the quote is a letter.
	}
	for i := 0; i < len(chain); i++ {
		switch {
		case strings.HasPrefix(chain[i:], ">>"):
			return chain[:i], strings.TrimPrefix(chain[i+2:], ">"), true
		case quotes && chain[i] == '\\':
			i++
		case quotes && startsQuoted(chain[i:]):
			i += max(quotedLength(chain[i:])-1, 0)
		}
	}
	return chain, "", false
}

func parsePart(part string, depth int) (Step, error) {
	engine, value := "css", part
	if m := enginePrefix.FindStringSubmatch(part); m != nil {
		engine, value = m[1], strings.TrimSpace(part[len(m[0]):])
	} else if m := snapshotLine.FindStringSubmatch(part); m != nil {
		engine, value = "role", m[1]+"[name="+m[2]+"]"
	} else if xpathStart.MatchString(part) {
		engine = "xpath"
	} else if startsQuoted(part) {
		engine = "text"
	}
	switch {
	case part == "":
		return Step{}, errors.New("a selector is empty")
	case value == "":
		return Step{}, fmt.Errorf("%s has no value", brief(part))
	}
	return engineStep(engine, value, depth)
}

func engineStep(engine, value string, depth int) (Step, error) {
	if name, ok := strings.CutPrefix(engine, "internal:"); ok {
		return internalStep(name, value, depth)
	}
	if kind := textEngines[engine]; kind != "" {
		text, err := parseText(value, kind == TestID)
		if err == nil {
			text.Own = text.Exact && kind == ByText
		}
		return Step{Kind: kind, Text: text}, err
	}
	switch engine {
	case "css":
		return parseCSS(value, depth)
	case "css:light":
		return parseCSS(":light("+value+")", depth)
	case "xpath", "xpath:light":
		return Step{Kind: XPath, Value: value}, nil
	case "role":
		return parseRole(value, false)
	case "id", "name", "data-test", "data-test-id":
		value, _ = unquote(value)
		return parseCSS("["+engine+"="+cssString(value)+"]", depth)
	case "nth":
		return nthStep(value)
	case "visible":
		if value != "true" && value != "false" {
			return Step{}, errors.New("visible= takes true or false")
		}
		return Step{Kind: Filter, Visible: new(value == "true")}, nil
	case "aria-ref", "ref":
		if !refName.MatchString(value) {
			return Step{}, fmt.Errorf("%s is not a ref; refs look like e5", brief(value))
		}
		return Step{Kind: Ref, Value: value}, nil
	}
	return Step{}, unknownEngine(engine)
}

func unknownEngine(engine string) error {
	return fmt.Errorf("unknown selector engine %s; use css=, xpath=, text=, role=, label=, placeholder=, id=, data-testid=, nth= or visible=", brief(engine))
}

func nthStep(value string) (Step, error) {
	index, err := strconv.ParseInt(value, 10, 32)
	if err != nil {
		return Step{}, errors.New("nth takes a position counted from 0, or back from -1 for the last")
	}
	return Step{Kind: Nth, Index: int(index)}, nil
}

// parseText reads "exact text", /a regular expression/ or bare text.
func parseText(value string, exact bool) (*Text, error) {
	if m := regexValue.FindStringSubmatch(value); m != nil {
		return newRegex(m[1], m[2])
	}
	value, quoted := unquote(value)
	return &Text{Value: value, Exact: exact || quoted}, nil
}

func startsQuoted(s string) bool { return s != "" && (s[0] == '"' || s[0] == '\'') }

// quotedLength returns the length of the string that starts s, with its
// quotes, or 0 if it is not closed.
func quotedLength(s string) int {
	for i := 1; i < len(s); i++ {
		switch s[i] {
		case '\\':
			i++
		case s[0]:
			return i + 1
		}
	}
	return 0
}

// unquote returns the content of s if all of it is one quoted string, else s.
func unquote(s string) (string, bool) {
	if !startsQuoted(s) || quotedLength(s) != len(s) {
		return s, false
	}
	return unescape(s[1 : len(s)-1]), true
}
