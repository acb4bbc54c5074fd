package selector

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// This file reads the part of JavaScript that locator expressions use.

type valueType int

const (
	stringValue valueType = iota
	regexpValue
	// wordValue is a number, true or false.
	wordValue
	objectValue
	locatorValue
)

// value is an argument of a call, or an option in one.
type value struct {
	typ     valueType
	text    string
	regex   *Text
	options []option
	steps   []Step
}

type option struct {
	name string
	value
}

var (
	// expressionStart tells a locator expression from a selector.
	expressionStart = regexp.MustCompile(`^(await\s+)?((this\.)?page\s*\.\s*\w+|locator|frameLocator|getBy\w*)\s*\(`)
	receiver        = regexp.MustCompile(`^(await\s+)?((this\.)?page\s*\.)?`)
	identifier      = regexp.MustCompile(`^[A-Za-z_$][\w$]*`)
	word            = regexp.MustCompile(`^(-?\d+|true|false)\b`)
	regexLiteral    = regexp.MustCompile(`^/((?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])+)/([a-z]*)`)
)

type parser struct {
	rest  string
	depth int
}

func parseExpression(source string) ([]Step, error) {
	p := parser{rest: strings.TrimSuffix(source, ";")}
	steps, err := p.locator()
	if err == nil && p.peek() != "" {
		return nil, p.expected("a dot or the end")
	}
	return steps, err
}

// peek skips white space and returns what is left.
func (p *parser) peek() string {
	p.rest = strings.TrimSpace(p.rest)
	return p.rest
}

func (p *parser) accept(token string) (ok bool) {
	p.rest, ok = strings.CutPrefix(p.peek(), token)
	return ok
}

func (p *parser) scan(re *regexp.Regexp) string {
	token := re.FindString(p.peek())
	p.rest = p.rest[len(token):]
	return token
}

func (p *parser) expected(what string) error {
	if p.peek() == "" {
		return fmt.Errorf("expected %s at the end", what)
	}
	return fmt.Errorf("expected %s at %s", what, brief(p.rest))
}

// locator reads calls joined by dots.
func (p *parser) locator() ([]Step, error) {
	p.scan(receiver)
	var steps []Step
	for more := true; more; more = p.accept(".") {
		method := p.scan(identifier)
		if method == "" || !p.accept("(") {
			return nil, p.expected("a call such as getByRole('button')")
		}
		var args []value
		err := p.list(")", func() error {
			arg, err := p.value()
			args = append(args, arg)
			return err
		})
		if err != nil {
			return nil, err
		}
		if steps, err = applyCall(steps, method, args); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// list reads items separated by commas, up to and including end.
func (p *parser) list(end string, item func() error) error {
	for !p.accept(end) {
		if err := item(); err != nil {
			return err
		}
		if !p.accept(",") && !strings.HasPrefix(p.peek(), end) {
			return p.expected("a comma or " + end)
		}
	}
	return nil
}

func (p *parser) value() (value, error) {
	// Each level of has takes an object and a locator.
	if p.depth++; p.depth > 2*(maxDepth+1) {
		return value{}, errTooDeep
	}
	defer func() { p.depth-- }()

	switch rest := p.peek(); {
	case startsQuoted(rest) || strings.HasPrefix(rest, "`"):
		text, err := p.quoted()
		return value{typ: stringValue, text: text}, err
	case regexLiteral.MatchString(rest):
		m := regexLiteral.FindStringSubmatch(p.scan(regexLiteral))
		regex, err := newRegex(m[1], m[2])
		return value{typ: regexpValue, regex: regex}, err
	case word.MatchString(rest):
		return value{typ: wordValue, text: p.scan(word)}, nil
	case expressionStart.MatchString(rest):
		steps, err := p.locator()
		return value{typ: locatorValue, steps: steps}, err
	case p.accept("{"):
		options, err := p.options()
		return value{typ: objectValue, options: options}, err
	}
	return value{}, p.expected("a quoted text, /pattern/, number, { options } or locator")
}

func (p *parser) quoted() (string, error) {
	n := quotedLength(p.rest)
	if n == 0 {
		return "", fmt.Errorf("a closing %c is missing", p.rest[0])
	}
	content := p.rest[1 : n-1]
	if p.rest[0] == '`' && strings.Contains(content, "${") {
		return "", errors.New("a target is not run as code, so ${…} has no value; write the text out")
	}
	p.rest = p.rest[n:]
	return unescape(content), nil
}

func (p *parser) options() ([]option, error) {
	var options []option
	err := p.list("}", func() (err error) {
		var o option
		if !startsQuoted(p.peek()) {
			o.name = p.scan(identifier)
		} else if o.name, err = p.quoted(); err != nil {
			return err
		}
		if o.name == "" || !p.accept(":") {
			return p.expected("an option such as name: 'Save'")
		}
		o.value, err = p.value()
		options = append(options, o)
		return err
	})
	return options, err
}
