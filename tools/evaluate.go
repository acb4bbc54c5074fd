package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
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

var evaluateTool = define(spec{
	name: "browser_evaluate", title: "Run JavaScript", effect: changes,
	description: "Run JavaScript in the page and return the result as JSON.",
}, func(ctx context.Context, c *call, a *evaluateArgs) error {
	p, err := c.page(ctx)
	if err != nil {
		return err
	}
	c.show(lookIfChanged)
	result, err := p.Evaluate(ctx, a.Function, string(a.Target))
	p.NotePasswords(ctx)
	if err != nil {
		return err
	}
	c.ranOn(result.Outcome, func(o cdp.Outcome) string {
		if len(o.Locators) > 0 {
			return statement(o, "evaluate", js(a.Function))
		}
		return "await page.evaluate(" + js(a.Function) + ");"
	})
	if !result.Finished {
		c.resultf("The script has no result: a dialog, a navigation or the tab's closing interrupted it.")
		return nil
	}
	return c.deliver(ctx, "Result", a.Filename, prettyJSON(result.JSON), nil)
})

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
