package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/axwright/axwright/cdp"
)

// maxSlowText keeps key-by-key typing to about a minute.
const maxSlowText = 10_000

type typeArgs struct {
	onElement
	Text   string `arg:"text,required" doc:"Empty text clears the field"`
	Submit bool   `arg:"submit" help:"Then press Enter"`
	Slowly bool   `arg:"slowly" help:"Add key by key at the caret instead"`
}

func (a *typeArgs) check(*Executor) error {
	if a.Slowly && utf8.RuneCountInString(a.Text) > maxSlowText {
		return fmt.Errorf("slowly is limited to %d characters. Leave it out for long text", maxSlowText)
	}
	return nil
}

var typeTool = define(spec{
	name: "browser_type", title: "Type", effect: inputs,
	description: "Replace the text of a field or editor.",
}, func(ctx context.Context, c *call, a *typeArgs) error {
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		return p.Type(ctx, string(a.Target), a.Text, cdp.Typing{Slowly: a.Slowly, Submit: a.Submit})
	}, func(o cdp.Outcome) string {
		code := statement(o, "fill", typed(o, a.Text))
		if a.Slowly {
			code = statement(o, "pressSequentially", typed(o, a.Text))
		}
		if a.Submit {
			code += "\n" + statement(o, "press", js("Enter"))
		}
		return code
	})
})

type pressArgs struct {
	Key string `arg:"key,required" help:"Such as Enter, ArrowDown or ControlOrMeta+a"`
}

func (a *pressArgs) check(*Executor) error { return cdp.CheckKey(a.Key) }

var pressKeyTool = define(spec{
	name: "browser_press_key", title: "Press a key", effect: inputs,
	description: "Press a key or chord where the focus is.",
}, func(ctx context.Context, c *call, a *pressArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) {
			outcome, err := p.Press(ctx, a.Key)
			if outcome.Secret {
				p.NotePasswords(ctx) // in a batch, no snapshot comes before the Enter
			}
			return outcome, err
		},
		func(o cdp.Outcome) string { return "await page.keyboard.press(" + typed(o, a.Key) + ");" })
})

// formField's Type is Playwright MCP's. Each field is filled by what it really is.
type formField struct {
	onElement
	Name  string `arg:"name" doc:"Names the field in an error"`
	Type  string `arg:"type" enum:"textbox,checkbox,radio,combobox,slider" doc:"Ignored: a field is filled by what it really is"`
	Value string `arg:"value,required" help:"Text, an option's label, or true/false"`
}

type fillFormArgs struct {
	Fields []formField `arg:"fields,required"`
}

func (a *fillFormArgs) check(*Executor) error {
	if len(a.Fields) == 0 {
		return errors.New("fields is empty. Give at least one")
	}
	return nil
}

var fillFormTool = define(spec{
	name: "browser_fill_form", title: "Fill a form", effect: inputs,
	description: "Set several fields in order, stopping at a failure.",
}, func(ctx context.Context, c *call, a *fillFormArgs) error {
	var filled []cdp.Outcome
	for i, f := range a.Fields {
		err := c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
			o, err := p.Set(ctx, string(f.Target), f.Value)
			filled = append(filled, o)
			return o, err
		}, func(o cdp.Outcome) string { return setCode(o, []string{f.Value}) })
		if err != nil && len(a.Fields) > 1 {
			return fmt.Errorf("field %d of %d (%s) failed%s: %w", i+1, len(a.Fields), inline(cmp.Or(f.Name, string(f.Target)), 60), skipped(len(a.Fields)-i-1), err)
		}
		if err != nil {
			return err
		}
	}
	// The page may have undone an earlier field since.
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.Recheck(ctx, filled) },
		func(cdp.Outcome) string { return "" })
})

// setCode writes the code for a value that was set in the way that o names.
func setCode(o cdp.Outcome, values []string) string {
	js := js
	if o.SecretName != "" {
		js = func(text string) string { return typed(o, text) }
	}
	switch o.Method {
	case "check", "uncheck":
		return statement(o, o.Method, "")
	case "fill":
		return statement(o, "fill", typed(o, values[0]))
	case "selectOption":
		if len(values) == 1 {
			return statement(o, o.Method, js(values[0]))
		}
		return statement(o, o.Method, jsList(values))
	case "option", "suggestion":
		lines := []string{statement(o, "click", "")}
		if o.Method == "suggestion" {
			lines[0] = statement(o, "fill", js(values[0]))
		}
		for _, value := range values {
			lines = append(lines, "await page.getByRole('option', { name: "+js(value)+", exact: true }).click();")
		}
		return strings.Join(lines, "\n")
	}
	return statement(o, "focus", "") + " // then arrow keys, up to " + js(values[0])
}

type selectArgs struct {
	onElement
	Values []string `arg:"values,required" help:"Labels or values"`
}

var selectTool = define(spec{
	name: "browser_select_option", title: "Choose options", effect: inputs,
	description: "Choose options in a select, combobox or listbox.",
}, func(ctx context.Context, c *call, a *selectArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.Select(ctx, string(a.Target), a.Values) },
		func(o cdp.Outcome) string { return setCode(o, a.Values) })
})
