package tools

import (
	"context"
	"fmt"

	"github.com/axwright/axwright/cdp"
)

type resizeArgs struct {
	Width  int `arg:"width,required" min:"1" max:"16384"`
	Height int `arg:"height,required" min:"1" max:"16384"`
}

var resizeTool = define(spec{
	name: "browser_resize", title: "Resize", effect: changes,
	description: "Set the tab's viewport, in CSS pixels.",
}, func(ctx context.Context, c *call, a *resizeArgs) error {
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		return cdp.Outcome{}, p.Resize(ctx, cdp.Size{Width: a.Width, Height: a.Height})
	}, func(cdp.Outcome) string {
		return fmt.Sprintf("await page.setViewportSize({ width: %d, height: %d });", a.Width, a.Height)
	})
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
	name: "browser_emulate_media", title: "Emulate media", effect: changes,
	description: "Emulate CSS media in this tab. Omitted features stay.",
}, func(ctx context.Context, c *call, a *mediaArgs) error {
	var options []string
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		m := p.Media()
		set := func(name string, feature *string, value string) {
			switch value {
			case "":
			case "default":
				*feature, options = "", append(options, name+": null")
			default:
				*feature, options = value, append(options, name+": "+js(value))
			}
		}
		set("colorScheme", &m.ColorScheme, a.ColorScheme)
		set("reducedMotion", &m.ReducedMotion, a.ReducedMotion)
		set("forcedColors", &m.ForcedColors, a.ForcedColors)
		set("contrast", &m.Contrast, a.Contrast)
		set("media", &m.Type, a.Media)
		return cdp.Outcome{}, p.EmulateMedia(ctx, m)
	}, func(cdp.Outcome) string { return "await page.emulateMedia(" + jsOptions(options...) + ");" })
})
