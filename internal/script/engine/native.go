package engine

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/axwright/axwright/internal/glob"
)

// native is what the API gets from Go. api/native.d.ts describes it.
type native struct{ l *loop }

func (n native) Send(line string) error {
	if len(line) >= MaxMessage {
		return fmt.Errorf("the data is over the limit of %d MB", MaxMessage>>20)
	}
	_, err := io.WriteString(n.l.out, line+"\n")
	return err
}

// Next blocks for the next line from the parent.
func (n native) Next() string { return <-n.l.inbox }

func (n native) SetIdle(idle bool) { n.l.idle.Store(idle) }

func (n native) StartTimer(id int64, ms float64) {
	n.l.timers[id] = time.AfterFunc(time.Duration(ms*float64(time.Millisecond)), func() { n.l.expired <- id })
}

func (n native) StopTimer(id int64) {
	if t := n.l.timers[id]; t != nil {
		t.Stop()
		delete(n.l.timers, id)
	}
}

func (n native) Encode(text, encoding string) (goja.ArrayBuffer, error) {
	data := []byte(text)
	var err error
	switch encoding {
	case "base64":
		data, err = base64.RawStdEncoding.DecodeString(strings.NewReplacer("=", "", "-", "+", "_", "/", " ", "").Replace(text))
	case "hex":
		data, err = hex.DecodeString(text)
	}
	return n.l.vm.NewArrayBuffer(data), err
}

func (native) Decode(data []byte, encoding string) string {
	switch encoding {
	case "base64":
		return base64.StdEncoding.EncodeToString(data)
	case "hex":
		return hex.EncodeToString(data)
	}
	return strings.ToValidUTF8(string(data), "\uFFFD")
}

func (native) MatchesGlob(pattern, address string) (bool, error) {
	match, err := glob.URL(pattern)
	if err != nil {
		return false, errors.New("the URL pattern is not valid")
	}
	return match.MatchString(address), nil
}

// Locate returns the scheme, host name, port, path, query and fragment of an address, or nothing if it has no scheme.
func (native) Locate(address, base string) []string {
	// Browsers take a stray percent sign; net/url does not.
	parse := func(s string) (*url.URL, error) {
		return url.Parse(strings.ReplaceAll(strings.TrimSpace(s), "%", "%25"))
	}
	u, err := parse(address)
	from, baseErr := parse(base)
	if err != nil || baseErr != nil {
		return nil
	}
	if u = from.ResolveReference(u); u.Scheme == "" {
		return nil
	}
	parts := []string{u.Scheme, strings.ToLower(strings.TrimSuffix(u.Host, ":"+u.Port())), u.Port(), u.Opaque + u.EscapedPath(), u.RawQuery, u.EscapedFragment()}
	for i, part := range parts {
		parts[i] = strings.ReplaceAll(part, "%25", "%")
	}
	return parts
}

var (
	exported       = regexp.MustCompile(`^(\s*)(export\s+default|module\.exports\s*=)`)
	startsFunction = regexp.MustCompile(`^\s*(async\b|function\b|\([^()]*\)\s*=>|\w+\s*=>)`)
)

// Compile returns the script as a function of the page, and that function's
// source. The script is a function, an expression or statements, and keeps its
// line numbers.
func (n native) Compile(code string) (goja.Value, string, error) {
	code = exported.ReplaceAllString(code, "$1")
	parse := func(open, code, end string) (*ast.Program, error) {
		return parser.ParseFile(nil, "script", "(async (page) => "+open+code+"\n"+end+")", 0, parser.WithDisableSourceMaps)
	}
	expression := strings.TrimRight(code, "; \t\r\n")
	program, asExpression := parse("(", expression, ")")
	source := "(async (page) => (" + expression + "\n))"
	if asExpression != nil {
		var err error
		if program, err = parse("{", code, "}"); err != nil {
			if startsFunction.MatchString(code) {
				err = asExpression
			}
			return nil, "", syntaxError(err, strings.Count(code, "\n")+1)
		}
		if soleFunction(program) == "" {
			if code, err = callingMain(program, code); err != nil {
				return nil, "", err
			}
			if program, err = parse("{", code, "}"); err != nil {
				return nil, "", err
			}
		}
		source = "(async (page) => {\n" + code + "\n})"
	}
	if function := soleFunction(program); function != "" {
		source = "(" + function + ")"
		// With a semicolon and then a comment, it was read as a statement.
		lines := strings.Repeat("\n", strings.Count(code[:max(strings.Index(code, function), 0)], "\n"))
		var err error
		if program, err = parse("(", lines+function, ")"); err != nil {
			return nil, "", err
		}
	}
	compiled, err := goja.CompileAST(program, false)
	if err != nil {
		return nil, "", err
	}
	script, err := n.l.vm.RunProgram(compiled)
	return script, source, err
}

// soleFunction returns the source of the function that is all of a script, or "".
func soleFunction(program *ast.Program) string {
	inner := scriptBody(program)
	for {
		switch node := inner.(type) {
		case *ast.ArrowFunctionLiteral:
			return node.Source
		case *ast.FunctionLiteral:
			return node.Source
		case *ast.FunctionDeclaration:
			inner = node.Function
		case *ast.ExpressionBody:
			inner = node.Expression
		case *ast.ExpressionStatement:
			inner = node.Expression
		case *ast.BlockStatement:
			inner = nil
			if len(node.List) == 1 {
				inner = node.List[0]
			}
		default:
			return ""
		}
	}
}

func syntaxError(err error, lines int) error {
	var list parser.ErrorList
	if !errors.As(err, &list) || len(list) == 0 {
		return err
	}
	return fmt.Errorf("line %d: SyntaxError: %s. Write plain JavaScript, without types or imports", min(list[0].File.Position(list[0].Offset).Line, lines), list[0].Message)
}
