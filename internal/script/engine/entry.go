package engine

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
)

// scriptBody returns the script itself, from the function that Compile wraps it in.
func scriptBody(program *ast.Program) ast.Node {
	if s, ok := program.Body[0].(*ast.ExpressionStatement); ok {
		if wrapper, ok := s.Expression.(*ast.ArrowFunctionLiteral); ok {
			return wrapper.Body
		}
	}
	return nil
}

// callingMain adds the call to statements that only define their function of
// the page, beside constants and helpers. They would else succeed at nothing.
func callingMain(program *ast.Program, code string) (string, error) {
	var statements []ast.Statement
	if body, ok := scriptBody(program).(*ast.BlockStatement); ok {
		statements = body.List
	}
	var unused []string
	define := func(name ast.Node, value ast.Node) {
		id, named := name.(*ast.Identifier)
		if _, takesPage := pageFunction(value); named && id != nil && takesPage &&
			len(regexp.MustCompile(`(^|[^\w$.])`+regexp.QuoteMeta(id.Name.String())+`($|[^\w$])`).FindAllString(code, 2)) == 1 {
			unused = append(unused, id.Name.String())
		}
	}
	onlyDefines := true
	for _, statement := range statements {
		var bindings []*ast.Binding
		switch s := statement.(type) {
		case *ast.ExpressionStatement:
			if source, _ := pageFunction(s.Expression); source != "" {
				return strings.Replace(code, source, "return ("+source+")(page)", 1), nil
			}
			onlyDefines = false
		case *ast.FunctionDeclaration:
			define(s.Function.Name, s.Function)
		case *ast.LexicalDeclaration:
			bindings = s.List
		case *ast.VariableStatement:
			bindings = s.List
		case *ast.EmptyStatement, *ast.ClassDeclaration:
		default:
			onlyDefines = false
		}
		for _, b := range bindings {
			define(b.Target, b.Initializer)
		}
	}
	switch {
	case !onlyDefines || len(unused) == 0:
		return code, nil
	case len(unused) > 1:
		return "", fmt.Errorf("the script defines %s, and calls none of them. End it with a call, such as return %s(page)", strings.Join(unused, " and "), unused[0])
	}
	return code + "\n;return " + unused[0] + "(page);", nil
}

// pageFunction returns the source of a function, or "", and whether its first parameter is page.
func pageFunction(node ast.Node) (source string, takesPage bool) {
	var parameters *ast.ParameterList
	switch f := node.(type) {
	case *ast.ArrowFunctionLiteral:
		source, parameters = f.Source, f.ParameterList
	case *ast.FunctionLiteral:
		source, parameters = f.Source, f.ParameterList
	default:
		return "", false
	}
	if len(parameters.List) == 0 {
		return source, false
	}
	first, plain := parameters.List[0].Target.(*ast.Identifier)
	return source, plain && first.Name == "page"
}
