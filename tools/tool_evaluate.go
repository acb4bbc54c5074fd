package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

type evaluateArgs struct {
	Element  string `arg:"element" doc:"In words"`
	Target   target `arg:"target" help:"Ref or selector of el"`
	Function string `arg:"function,required" help:"Such as () => document.title or (el) => el.value" doc:"An expression or statements work too. A promise is awaited"`
	toFile
}

func (a *evaluateArgs) check(*Executor) error {
	if strings.TrimSpace(a.Function) == "" {
		return errors.New("function is empty. Give one such as () => document.title")
	}
	return nil
}

// maxResult is how much of a result leaves the page, unless it is for a file.
// Result.JSON has it all, and the reply maxText.
const maxResult = 1 << 20

var evaluateTool = define(spec{
	name: "browser_evaluate", title: "Run JavaScript", effect: changes, export: exporting.evaluated,
	description: "Run JavaScript in the page and return the result as JSON.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *evaluateArgs) error {
	c.show(lookIfChanged)
	limit := maxResult
	if a.Filename != "" {
		limit = cdp.MaxResult
	}
	result, err := p.EvaluateWithin(ctx, a.Function, string(a.Target), limit)
	p.NotePasswords(ctx)
	if err != nil {
		return err
	}
	c.ranOn(result.Outcome, func(d done) []step.Step { return one(d.on.Do("evaluate", evaluated(a.Function, d.on != nil)...)) })
	if !result.Finished {
		c.resultf("The script has no result: a dialog, a navigation or the tab's closing interrupted it.")
		return nil
	}
	c.json = string(result.JSON)
	switch {
	case result.Cut && a.Filename != "":
		return fmt.Errorf("the script ran, but its result is over %d MB, so it was not saved. Return it in parts", limit>>20)
	case result.Cut:
		c.Results = append(c.Results, axtree.Clip(c.session.Redact(prettyJSON(result.JSON)), maxText))
		c.resultf("Cut at %d bytes of over %d MB. Pass filename to save all of it.", maxText, limit>>20)
		return nil
	}
	return c.deliver(ctx, "Result", a.Filename, prettyJSON(result.JSON), nil)
}))

// evaluated returns the arguments of the generated evaluate. Playwright calls a
// function that it is handed, but not one that a string holds.
func evaluated(source string, onElement bool) step.List {
	function := strings.TrimSpace(strings.TrimRight(source, "; \t\r\n"))
	if strings.Contains(function[strings.LastIndex(function, "\n")+1:], "//") {
		function += "\n"
	}
	switch bare := bareFunction(function); {
	case bare == "":
		return step.List{source}
	case !structure.MatchString(function) && !strings.ContainsAny(function, "\r\u2028\u2029"):
		return step.List{step.Written{Function: step.Function(bare), Text: function}}
	case onElement: // as it stands, it would end the reply's code block
		return step.List{step.Function("(el, source) => eval(source)(el)"), "(" + function + ")"}
	}
	return step.List{"(" + function + ")()"}
}

// bareFunction returns the function that is all of a short source, or "".
func bareFunction(source string) string {
	if len(source) > maxCodeText {
		return ""
	}
	program, err := parser.ParseFile(nil, "", "("+source+")", 0, parser.WithDisableSourceMaps)
	if err != nil || len(program.Body) != 1 {
		return ""
	}
	if s, ok := program.Body[0].(*ast.ExpressionStatement); ok {
		switch f := s.Expression.(type) {
		case *ast.ArrowFunctionLiteral:
			return f.Source
		case *ast.FunctionLiteral:
			return f.Source
		}
	}
	return ""
}

// prettyJSON indents a value and undoes Chrome's escaping of all but ASCII.
func prettyJSON(raw []byte) string {
	var indented bytes.Buffer
	if len(raw) == 0 || json.Indent(&indented, raw, "", "  ") != nil {
		return "undefined"
	}
	return jsonString.ReplaceAllStringFunc(indented.String(), func(literal string) string {
		var s string
		if json.Unmarshal([]byte(literal), &s) != nil {
			return literal
		}
		return axtree.Quote(s)
	})
}

var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)
