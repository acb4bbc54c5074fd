package tools

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

// target is a ref or a selector.
type target string

// Check makes it an args.Word.
func (t target) Check() error { return cdp.CheckTarget(string(t)) }

// onElement is the arguments of every action on one element. Clients show
// Element when they ask for permission; the action ignores it.
type onElement struct {
	Element string `arg:"element" help:"In words"`
	Target  target `arg:"target,required" help:"Ref or selector"`
}

type position struct {
	X float64 `arg:"x,required"`
	Y float64 `arg:"y,required"`
}

// pointArgs is the arguments of an action that can be aimed at a point of its element.
type pointArgs struct {
	onElement
	Position *position `arg:"position" help:"Pixels from its top left"`
}

func (a pointArgs) position() *cdp.Point { return (*cdp.Point)(a.Position) }

func (a pointArgs) and(options step.Options) step.Options {
	if a.Position == nil {
		return options
	}
	return options.And("position", step.Point(*a.Position))
}

type clickArgs struct {
	pointArgs
	DoubleClick bool     `arg:"doubleClick" doc:"Click twice"`
	Button      string   `arg:"button" enum:"left,right,middle" default:"left"`
	Modifiers   []string `arg:"modifiers" enum:"Alt,Control,ControlOrMeta,Meta,Shift" doc:"Keys to hold meanwhile"`
}

var clickTool = define(spec{
	name: "browser_click", title: "Click", effect: inputs,
	description: "Click an element. Like every action, waits for it and for the effects, and replies with what changed.",
}, func(ctx context.Context, c *call, a *clickArgs) error {
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		return p.Click(ctx, string(a.Target), cdp.Click{Button: a.Button, Double: a.DoubleClick, Modifiers: a.Modifiers, Position: a.position()})
	}, a.steps)
})

func (a *clickArgs) steps(d done) []step.Step {
	method := "click"
	if a.DoubleClick {
		method = "dblclick"
	}
	options := a.and(withButton{a.Button}.options().AndIf(len(a.Modifiers) > 0, "modifiers", step.Strings(a.Modifiers)))
	return calling(cmp.Or(d.Method, method), options)(d)
}

var hoverTool = define(spec{
	name: "browser_hover", title: "Hover", effect: inputs,
	description: "Scroll to an element and hover over it.",
}, func(ctx context.Context, c *call, a *pointArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.HoverAt(ctx, string(a.Target), a.position()) },
		calling("hover", a.and(nil)))
})

type dragArgs struct {
	StartElement string  `arg:"startElement" doc:"In words"`
	StartTarget  target  `arg:"startTarget,required" help:"Ref or selector"`
	EndElement   string  `arg:"endElement" doc:"In words"`
	EndTarget    target  `arg:"endTarget" help:"Ref or selector"`
	DX           float64 `arg:"dx" help:"Pixels right"`
	DY           float64 `arg:"dy" help:"Pixels down"`
}

func (a *dragArgs) check(*Executor) error {
	switch by := a.DX != 0 || a.DY != 0; {
	case a.EndTarget == "" && !by:
		return errors.New("endTarget is required, or else dx or dy")
	case a.EndTarget != "" && by:
		return errors.New("give endTarget, or dx and dy, not both")
	}
	return nil
}

var dragTool = define(spec{
	name: "browser_drag", title: "Drag", effect: inputs,
	description: "Drag one element onto another, or by dx and dy.",
}, func(ctx context.Context, c *call, a *dragArgs) error {
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		if a.EndTarget == "" {
			return p.DragBy(ctx, string(a.StartTarget), cdp.Point{X: a.DX, Y: a.DY})
		}
		return p.Drag(ctx, string(a.StartTarget), string(a.EndTarget))
	}, a.steps)
})

func (a *dragArgs) steps(d done) []step.Step {
	if a.EndTarget != "" {
		return one(d.on.Do("dragTo", d.to))
	}
	// With force, the end may lie outside the element.
	return one(d.on.Do("dragTo", d.on, step.With("sourcePosition", step.Point(d.From)).
		And("targetPosition", step.Point{X: d.From.X + a.DX, Y: d.From.Y + a.DY}).And("force", true).And("steps", 8)))
}

type dropArgs struct {
	onElement
	Paths []string          `arg:"paths" help:"Files to drop"`
	Data  map[string]string `arg:"data" help:"Text by MIME type"`
}

func (a *dropArgs) check(*Executor) error {
	if len(a.Paths)+len(a.Data) == 0 {
		return errors.New("give paths or data to drop")
	}
	return nil
}

var dropTool = define(spec{
	name: "browser_drop", title: "Drop", effect: inputs,
	description: "Drop files or data onto an element, as if from outside the browser.",
}, func(ctx context.Context, c *call, a *dropArgs) error {
	paths, err := c.readable(ctx, a.Paths)
	if err != nil {
		return err
	}
	var data step.Options
	for _, mime := range slices.Sorted(maps.Keys(a.Data)) {
		data = data.And(mime, a.Data[mime])
	}
	payload := step.Options{}.AndIf(len(paths) > 0, "files", step.Strings(paths)).AndIf(len(data) > 0, "data", step.Object(data))
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.Drop(ctx, string(a.Target), paths, a.Data) },
		calling("drop", step.Object(payload)))
})
