package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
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
	name: "browser_type", title: "Type", effect: inputs, enters: true,
	description: "Replace the text of a field or editor.",
}, func(ctx context.Context, c *call, a *typeArgs) error {
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		o, err := p.Type(ctx, string(a.Target), a.Text, cdp.TypeOptions{Slowly: a.Slowly, Submit: a.Submit})
		c.noteEntered(a.Text, o)
		return o, err
	}, a.steps)
})

func (a *typeArgs) steps(d done) []step.Step {
	steps := one(d.on.Do("fill", d.typed(a.Text)))
	if a.Slowly {
		steps[0].Method = "pressSequentially"
	}
	if a.Submit {
		steps = append(steps, d.on.Do("press", "Enter"))
	}
	return steps
}

type pressArgs struct {
	Key string `arg:"key,required" help:"Such as Enter, ArrowDown or ControlOrMeta+a"`
}

func (a *pressArgs) check(*Executor) error { return cdp.CheckKey(a.Key) }

func (a *pressArgs) repeated(outcomes []cdp.Outcome, failed bool) (any, string) {
	switch {
	case failed:
		return nil, ""
	case outcomes[0].Secret:
		return a, "pressed a key of a password, which is never saved. Enter it with browser_type"
	}
	return a, ""
}

var pressKeyTool = define(spec{
	name: "browser_press_key", title: "Press a key", effect: inputs, enters: true,
	description: "Press a key or chord where the focus is.",
}, func(ctx context.Context, c *call, a *pressArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) {
			outcome, err := p.Press(ctx, a.Key)
			c.noteEntered(a.Key, outcome)
			if outcome.Secret {
				p.NotePasswords(ctx) // in a batch, no snapshot comes before the Enter
			}
			return outcome, err
		},
		func(d done) []step.Step { return one(step.Keyboard.Do("press", d.typed(a.Key))) })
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

// repeated keeps the fields that were filled before a failure.
func (a *fillFormArgs) repeated(outcomes []cdp.Outcome, _ bool) (any, string) {
	if len(outcomes) == 0 {
		return nil, ""
	}
	return &fillFormArgs{Fields: a.Fields[:min(len(outcomes), len(a.Fields))]}, ""
}

var fillFormTool = define(spec{
	name: "browser_fill_form", title: "Fill a form", effect: inputs, enters: true,
	description: "Set several fields in order, stopping at a failure.",
}, func(ctx context.Context, c *call, a *fillFormArgs) error {
	var filled []cdp.Outcome
	for i, f := range a.Fields {
		err := c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
			o, err := p.Set(ctx, string(f.Target), f.Value)
			c.noteEntered(f.Value, o)
			filled = append(filled, o)
			return o, err
		}, setting(f.Value))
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
		always())
})

// setting is for values that were set in the way that the outcome names.
func setting(values ...string) stepsOf {
	return func(d done) []step.Step {
		shown := step.Strings(values)
		if d.SecretName != "" && len(values) > 0 {
			shown[0] = d.typed(values[0])
		}
		switch d.Method {
		case "check", "uncheck":
			return one(d.on.Do(d.Method))
		case "fill":
			return one(d.on.Do("fill", d.typed(values[0])))
		case "selectOption":
			if d.SecretName == "" && len(d.Options) > 0 {
				shown = step.Strings(d.Options)
			}
			if d.SecretName == "" && len(d.Choices) > 0 {
				shown = exactly(d.Choices)
			}
			if len(shown) == 1 {
				return one(d.on.Do(d.Method, shown[0]))
			}
			return one(d.on.Do(d.Method, shown))
		case "option", "suggestion":
			steps := one(d.on.Do("click"))
			if d.Method == "suggestion" {
				steps[0] = d.on.Do("fill", shown[0])
			}
			for _, value := range shown {
				steps = append(steps, step.Page.Then("getByRole", "option", step.With("name", value).And("exact", true)).Do("click"))
			}
			return steps
		}
		focus := d.on.Do("focus")
		focus.Note = "then arrow keys, up to " + literal(values[0])
		return one(focus)
	}
}

func exactly(choices []cdp.Choice) (options step.List) {
	for _, c := range choices {
		if c.Label != nil {
			options = append(options, step.Object(step.With("label", *c.Label)))
		} else {
			options = append(options, step.Object(step.With("index", *c.Index)))
		}
	}
	return options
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
		setting(a.Values...))
})
