package codegen

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

type kind int

const (
	isCode kind = iota // already in the target language
	isString
	isNumber
	isBool
	isNull
	isList
	isObject
	isRegexp
)

// value is an expression. Literals stay data until their use is known, as a
// string can become an enum or a path, and an object a set of options.
type value struct {
	kind  kind
	text  string // the code, the string, the number, true or false, or the pattern
	flags string // of a pattern
	key   string // within an object
	items []value
	class string // of code: the Playwright class, if any
	// awaited is set on code that needs parentheses before a member.
	awaited bool
	negated bool // an assertion after .not
}

func (v value) field(key string) value {
	if i := slices.IndexFunc(v.items, func(item value) bool { return item.key == key }); i >= 0 {
		return v.items[i]
	}
	return value{kind: isNull}
}

// call is the use of one member.
type call struct {
	method
	on      value
	name    string
	args    []value
	options []value
}

// dialect prints one language.
type dialect interface {
	comment(line string) string
	literal(value) string
	variable(name string) string
	environment(name string) string
	expect(subject string) string
	equal(got, want string) string
	call(call) (value, error)
	// statement ends an expression, and declares name with it unless that is "".
	statement(name, code string) string
}

var errShape = errors.New("only plain Playwright calls are")

func (t *translation) statement(s ast.Statement) (string, error) {
	var name string
	var e ast.Expression
	switch s := s.(type) {
	case *ast.ExpressionStatement:
		e = s.Expression
	case *ast.LexicalDeclaration:
		if id, ok := s.List[0].Target.(*ast.Identifier); ok && len(s.List) == 1 && plainName.MatchString(id.Name.String()) {
			name, e = id.Name.String(), s.List[0].Initializer
		}
	}
	v, err := t.value(e)
	if err != nil {
		return "", err
	}
	if name != "" {
		if t.classes == nil {
			t.classes = map[string]string{}
		}
		t.classes[name], name = v.class, t.variable(name)
	}
	return t.dialect.statement(name, t.literal(v)), nil
}

func (t *translation) value(e ast.Expression) (value, error) {
	switch e := e.(type) {
	case *ast.AwaitExpression:
		return t.value(e.Argument)
	case *ast.StringLiteral:
		return value{kind: isString, text: e.Value.String()}, nil
	case *ast.NumberLiteral:
		if n, ok := e.Value.(float64); ok {
			return value{kind: isNumber, text: strconv.FormatFloat(n, 'f', -1, 64)}, nil
		}
		return value{kind: isNumber, text: fmt.Sprint(e.Value)}, nil
	case *ast.UnaryExpression:
		if v, err := t.value(e.Operand); err == nil && e.Operator == token.MINUS && v.kind == isNumber && v.text[0] != '-' {
			return value{kind: isNumber, text: "-" + v.text}, nil
		}
	case *ast.BooleanLiteral:
		return value{kind: isBool, text: e.Literal}, nil
	case *ast.NullLiteral:
		return value{kind: isNull}, nil
	case *ast.RegExpLiteral:
		return value{kind: isRegexp, text: e.Pattern, flags: e.Flags}, nil
	case *ast.ArrowFunctionLiteral:
		return value{kind: isString, text: e.Source, class: function}, nil
	case *ast.FunctionLiteral:
		return value{kind: isString, text: e.Source, class: function}, nil
	case *ast.ArrayLiteral:
		items, err := t.values(e.Value)
		return value{kind: isList, items: items}, err
	case *ast.ObjectLiteral:
		return t.object(e)
	case *ast.TemplateLiteral:
		return t.template(e)
	case *ast.BinaryExpression:
		return t.binary(e)
	case *ast.Identifier:
		name := e.Name.String()
		class, ok := t.classes[name]
		if !ok {
			if class, ok = variables[name]; !ok {
				return value{}, fmt.Errorf("%s is not known", name)
			}
		}
		return value{text: t.variable(name), class: class}, nil
	case *ast.BracketExpression:
		if name, ok := e.Member.(*ast.StringLiteral); ok && isEnvironment(e.Left) {
			return value{text: t.environment(name.Value.String())}, nil
		}
	case *ast.DotExpression:
		if isEnvironment(e.Left) {
			return value{text: t.environment(e.Identifier.Name.String())}, nil
		}
		return t.member(e, nil)
	case *ast.CallExpression:
		return t.invocation(e)
	}
	return value{}, errShape
}

// function is the class of a string that was a function in the source.
const function = "function"

func (t *translation) values(list []ast.Expression) ([]value, error) {
	values := make([]value, len(list))
	for i, e := range list {
		var err error
		if values[i], err = t.value(e); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (t *translation) object(e *ast.ObjectLiteral) (value, error) {
	object := value{kind: isObject}
	for _, p := range e.Value {
		keyed, ok := p.(*ast.PropertyKeyed)
		if !ok || keyed.Computed {
			return value{}, errShape
		}
		pair, err := t.values([]ast.Expression{keyed.Key, keyed.Value})
		if err != nil {
			return value{}, err
		}
		pair[1].key = pair[0].text
		object.items = append(object.items, pair[1])
	}
	return object, nil
}

func (t *translation) template(e *ast.TemplateLiteral) (value, error) {
	inserted, err := t.values(e.Expressions)
	if err != nil || e.Tag != nil {
		return value{}, errShape
	}
	var parts []value
	for i, element := range e.Elements {
		if text := element.Parsed.String(); text != "" || len(inserted) == 0 {
			parts = append(parts, value{kind: isString, text: text})
		}
		if i < len(inserted) {
			parts = append(parts, inserted[i])
		}
	}
	return t.concatenate(parts)
}

func (t *translation) binary(e *ast.BinaryExpression) (value, error) {
	sides, err := t.values([]ast.Expression{e.Left, e.Right})
	switch {
	case err != nil:
		return value{}, err
	case e.Operator == token.PLUS:
		return t.concatenate(sides)
	case (e.Operator == token.COALESCE || e.Operator == token.LOGICAL_OR) && sides[1].kind == isString && sides[1].text == "":
		return sides[0], nil // it only satisfies TypeScript
	}
	return value{}, errShape
}

func (t *translation) concatenate(parts []value) (value, error) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	code := make([]string, len(parts))
	for i, part := range parts {
		if part.kind != isString && part.kind != isCode {
			return value{}, errShape
		}
		code[i] = t.literal(part)
	}
	return value{text: strings.Join(code, " + ")}, nil
}

func isNamed(e ast.Expression, name string) bool {
	id, ok := e.(*ast.Identifier)
	return ok && id.Name.String() == name
}

func isEnvironment(e ast.Expression) bool {
	dot, ok := e.(*ast.DotExpression)
	return ok && isNamed(dot.Left, "process") && dot.Identifier.Name == "env"
}

const assertions = "Assertions"

func (t *translation) invocation(e *ast.CallExpression) (value, error) {
	args, err := t.values(e.ArgumentList)
	if err != nil {
		return value{}, err
	}
	if isNamed(e.Callee, "expect") && len(args) == 1 {
		return value{text: t.expect(t.literal(args[0])), class: args[0].class + assertions, items: args}, nil
	}
	if dot, ok := e.Callee.(*ast.DotExpression); ok {
		return t.member(dot, args)
	}
	return value{}, errShape
}

var (
	plainName = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9]*$`)
	enumWord  = regexp.MustCompile(`^[a-zA-Z]+(-[a-zA-Z]+)*$`)
)

func (t *translation) member(e *ast.DotExpression, args []value) (value, error) {
	on, err := t.value(e.Left)
	if err != nil {
		return value{}, err
	}
	c := call{on: on, name: e.Identifier.Name.String(), args: args}
	if strings.HasSuffix(on.class, assertions) {
		if c.name == "not" {
			on.negated = !on.negated
			return on, nil
		}
		if (c.name == "toBe" || c.name == "toEqual") && len(args) == 1 && !on.negated {
			return value{text: t.equal(t.literal(on.items[0]), t.literal(args[0]))}, nil
		}
	}
	var known bool
	if c.method, known = lookUp(on.class, c.name); !known {
		return value{}, fmt.Errorf("%s has no known counterpart", c.name)
	}
	if n := c.positional; len(args) == n+1 && args[n].kind == isObject {
		c.args, c.options = args[:n], args[n].items
	}
	if err := c.check(); err != nil {
		return value{}, err
	}
	result, err := t.call(c)
	result.class = c.returns
	return result, err
}

// check refuses what would not be a name in the other language.
func (c call) check() error {
	if len(c.args) > c.positional || len(c.args) == 0 && c.positional > 0 && c.name != "waitForLoadState" {
		return fmt.Errorf("%s has unexpected arguments", c.name)
	}
	for _, arg := range c.args {
		if arg.class == function && c.name != "evaluate" {
			return errors.New("callbacks are not")
		}
	}
	for _, o := range c.options {
		if !plainName.MatchString(o.key) {
			return fmt.Errorf("%s has an unknown option", c.name)
		}
	}
	return nil
}

// typed rewrites the arguments that Java and C# take as enums or one by one.
func (c call) typed(enum func(class, word string) string) (call, error) {
	var failed error
	var convert func(class string, v value) value
	convert = func(class string, v value) value {
		switch {
		case class == "":
		case v.kind == isList:
			v.items = slices.Clone(v.items)
			for i := range v.items {
				v.items[i] = convert(class, v.items[i])
			}
		case v.kind == isNull:
			v.kind, v.text = isCode, enum(class, "")
		case v.kind == isString && enumWord.MatchString(v.text):
			v.kind, v.text = isCode, enum(class, v.text)
		default:
			failed = fmt.Errorf("%s takes a fixed word", c.name)
		}
		return v
	}
	fields := func(items []value) {
		for i, item := range items {
			if !plainName.MatchString(item.key) {
				failed = fmt.Errorf("%s has an unknown option", c.name)
			}
			items[i] = convert(enums[item.key], item)
		}
	}
	fields(c.options)
	switch {
	case len(c.args) == 0:
	case c.name == "setViewportSize":
		c.args = []value{c.args[0].field("width"), c.args[0].field("height")}
	case c.name == "addCookies":
		for _, cookie := range c.args[0].items {
			fields(cookie.items)
		}
	case c.name == "selectOption" && c.args[0].kind == isObject:
		fields(c.args[0].items)
	case c.name == "drop", c.on.class == "APIRequestContext" && len(c.options) > 0:
		failed = fmt.Errorf("this use of %s has no known counterpart", c.name)
	default:
		c.args[0] = convert(argumentEnums[c.name], c.args[0])
	}
	return c, failed
}

// regexpFlags names the flags of a pattern, given the names of i, m and s.
func regexpFlags(flags string, names ...string) string {
	var set []string
	for i, flag := range "ims" {
		if strings.ContainsRune(flags, flag) {
			set = append(set, names[i])
		}
	}
	if len(set) == 0 {
		return ""
	}
	return ", " + strings.Join(set, " | ")
}
