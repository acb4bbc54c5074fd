package tools

import (
	"context"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

type resizeArgs struct {
	Width  int `arg:"width,required" min:"1" max:"16384"`
	Height int `arg:"height,required" min:"1" max:"16384"`
}

var resizeTool = define(spec{
	name: "browser_resize", title: "Resize", effect: changes, browses: true,
	description: "Set the tab's viewport, in CSS pixels.",
}, func(ctx context.Context, c *call, a *resizeArgs) error {
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		return cdp.Outcome{}, p.Resize(ctx, cdp.Size{Width: a.Width, Height: a.Height})
	}, always(step.Page.Do("setViewportSize", step.Object(step.With("width", a.Width).And("height", a.Height)))))
})

// Playwright MCP resets a feature with null, which the schema cannot offer
// without a union; "default" says the same.
type mediaArgs struct {
	ColorScheme   string `arg:"colorScheme" enum:"light,dark,default" null:"default"`
	ReducedMotion string `arg:"reducedMotion" enum:"reduce,no-preference,default" null:"default"`
	ForcedColors  string `arg:"forcedColors" enum:"active,none,default" null:"default"`
	Contrast      string `arg:"contrast" enum:"more,no-preference,default" null:"default"`
	Media         string `arg:"media" enum:"screen,print,default" null:"default"`
}

var mediaTool = define(spec{
	name: "browser_emulate_media", title: "Emulate media", effect: changes, browses: true,
	description: "Emulate CSS media in this tab. Omitted features stay.",
}, func(ctx context.Context, c *call, a *mediaArgs) error {
	var options step.Options
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		m := p.Media()
		set := func(name string, feature *string, value string) {
			switch value {
			case "":
			case "default":
				*feature, options = "", options.And(name, nil)
			default:
				*feature, options = value, options.And(name, value)
			}
		}
		set("colorScheme", &m.ColorScheme, a.ColorScheme)
		set("reducedMotion", &m.ReducedMotion, a.ReducedMotion)
		set("forcedColors", &m.ForcedColors, a.ForcedColors)
		set("contrast", &m.Contrast, a.Contrast)
		set("media", &m.Type, a.Media)
		return cdp.Outcome{}, p.EmulateMedia(ctx, m)
	}, func(done) []step.Step { return one(step.Page.Do("emulateMedia", options)) })
})
