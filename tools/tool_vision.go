package tools

import (
	"context"
	"time"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

type atPoint struct {
	X float64 `arg:"x,required" help:"CSS pixels from the viewport's left"`
	Y float64 `arg:"y,required" help:"From its top"`
}

type withButton struct {
	Button string `arg:"button" enum:"left,right,middle" default:"left"`
}

func (a withButton) options() step.Options {
	return step.Options{}.AndIf(a.Button != "left", "button", a.Button)
}

var mouseMoveTool = define(spec{
	name: "browser_mouse_move_xy", title: "Move the mouse", effect: inputs, capability: capVision,
	description: "Move the pointer to a point.",
}, func(ctx context.Context, c *call, a *atPoint) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.MouseMove(ctx, a.X, a.Y, 1) },
		always(step.Mouse.Do("move", a.X, a.Y)))
})

type mouseClickArgs struct {
	atPoint
	withButton
	ClickCount int     `arg:"clickCount" min:"1" max:"100" help:"2 for a double click"`
	Delay      float64 `arg:"delay" min:"0" max:"30000" help:"Milliseconds to hold the button"`
}

var mouseClickTool = define(spec{
	name: "browser_mouse_click_xy", title: "Click at a point", effect: inputs, capability: capVision,
	description: "Click whatever is at a point of a viewport screenshot. For what has no ref, such as a canvas.",
}, func(ctx context.Context, c *call, a *mouseClickArgs) error {
	options := a.options().AndIf(a.ClickCount > 1, "clickCount", a.ClickCount).AndIf(a.Delay > 0, "delay", a.Delay)
	how := cdp.MouseClick{Button: a.Button, Count: a.ClickCount, Delay: time.Duration(a.Delay * float64(time.Millisecond))}
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.MouseClick(ctx, a.X, a.Y, how) },
		always(step.Mouse.Do("click", a.X, a.Y, options)))
})

type mouseDragArgs struct {
	StartX float64 `arg:"startX,required"`
	StartY float64 `arg:"startY,required"`
	EndX   float64 `arg:"endX,required"`
	EndY   float64 `arg:"endY,required"`
}

var mouseDragTool = define(spec{
	name: "browser_mouse_drag_xy", title: "Drag between points", effect: inputs, capability: capVision,
	description: "Press the left button at one point, move in a straight line, and release at another.",
}, func(ctx context.Context, c *call, a *mouseDragArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.MouseDrag(ctx, a.StartX, a.StartY, a.EndX, a.EndY) },
		always(step.Mouse.Do("move", a.StartX, a.StartY), step.Mouse.Do("down"), step.Mouse.Do("move", a.EndX, a.EndY, step.With("steps", 12)), step.Mouse.Do("up")))
})

var mouseDownTool = define(spec{
	name: "browser_mouse_down", title: "Press a mouse button", effect: inputs, capability: capVision,
	description: "Press a button where the pointer is, and hold it until browser_mouse_up.",
}, func(ctx context.Context, c *call, a *withButton) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.MouseDown(ctx, a.Button) },
		always(step.Mouse.Do("down", a.options())))
})

var mouseUpTool = define(spec{
	name: "browser_mouse_up", title: "Release a mouse button", effect: inputs, capability: capVision,
	description: "Release a button where the pointer is.",
}, func(ctx context.Context, c *call, a *withButton) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.MouseUp(ctx, a.Button) },
		always(step.Mouse.Do("up", a.options())))
})

type wheelArgs struct {
	DeltaX float64 `arg:"deltaX" help:"Pixels to the right"`
	DeltaY float64 `arg:"deltaY" help:"Pixels down"`
}

var mouseWheelTool = define(spec{
	name: "browser_mouse_wheel", title: "Turn the wheel", effect: inputs, capability: capVision,
	description: "Scroll what is under the pointer.",
}, func(ctx context.Context, c *call, a *wheelArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.MouseWheel(ctx, a.DeltaX, a.DeltaY) },
		always(step.Mouse.Do("wheel", a.DeltaX, a.DeltaY)))
})
