package tools

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

// maxInlineSide is the longest side that model APIs take without complaint.
const maxInlineSide = 2000

type screenshotArgs struct {
	Element  string `arg:"element" doc:"In words"`
	Target   target `arg:"target" help:"Only this ref or selector"`
	Type     string `arg:"type" enum:"png,jpeg,webp" doc:"Default: by the filename's extension, else png"`
	Filename string `arg:"filename" help:"Save to this file; no image in the reply"`
	FullPage bool   `arg:"fullPage" doc:"The whole page; not with a target"`
	Scale    string `arg:"scale" enum:"css,device" default:"css" doc:"An image pixel for each CSS pixel, or each device pixel"`
	Annotate bool   `arg:"annotate" help:"Draw refs on it"`
}

func (a *screenshotArgs) check(*Executor) error {
	if a.FullPage && a.Target != "" {
		return errors.New("give fullPage or target, not both")
	}
	if a.Annotate && a.Target != "" {
		return errors.New("annotate is for the viewport or the full page. Leave target out")
	}
	if a.Type == "" {
		byExtension := map[string]string{".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}
		a.Type = cmp.Or(byExtension[strings.ToLower(filepath.Ext(a.Filename))], "png")
	}
	return nil
}

func (a *screenshotArgs) outputs() []string { return toFile{a.Filename}.outputs() }

var screenshotTool = define(spec{
	name: "browser_take_screenshot", title: "Screenshot", effect: reads,
	description: "Capture the viewport, full page or an element. To act, use a snapshot's refs.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *screenshotArgs) error {
	if a.Annotate {
		remove, err := annotate(ctx, c, p, a.FullPage)
		if err != nil {
			return err
		}
		defer remove()
	}
	shot := cdp.ScreenshotOptions{Target: string(a.Target), FullPage: a.FullPage, Format: a.Type, Device: a.Scale == "device"}
	if a.Filename == "" && !c.cfg.OmitImages {
		shot.Preview = maxInlineSide
	}
	result, err := p.Screenshot(ctx, shot)
	if err != nil {
		return err
	}
	subject := "viewport"
	if a.FullPage {
		subject = "full page"
	} else if a.Target != "" {
		subject = "element"
	}
	if err := c.attach(ctx, "Screenshot of "+subject, a.Filename, a.Type, result.Image); err != nil {
		return err
	}
	c.Results = append(c.Results, result.Notes...)
	if result.Preview != nil {
		c.images = append(c.images, Image{MIME: "image/" + a.Type, Data: result.Preview})
		if small, full := result.PreviewSize, result.Size; small != full {
			c.resultf("The image here is scaled to %d×%d; the file is %d×%d.", small.Width, small.Height, full.Width, full.Height)
		}
	}
	c.ranOn(result.Outcome, calling("screenshot",
		step.With("scale", a.Scale).And("type", a.Type).AndIf(a.FullPage, "fullPage", true).AndIf(a.Filename != "", "path", a.Filename)))
	return nil
}))

// annotate draws the refs on the page, and lists what they stand for.
func annotate(ctx context.Context, c *call, p *cdp.Page, fullPage bool) (remove func(), err error) {
	o := axtree.Options{Interactive: true, Budget: usable(c.cfg.SnapshotBudget)}
	view, err := p.Capture(ctx)
	if err == nil && fullPage {
		err = view.Complete(ctx)
	} else if err == nil {
		o.Viewport, err = view.Viewport(ctx, o.Budget)
	}
	if err != nil {
		return nil, err
	}
	omitted, remove, err := view.Label(ctx, fullPage)
	if err != nil {
		return nil, err
	}
	c.showTree(view, view.Root, o)
	if omitted > 0 {
		c.resultf("The last %d interactive elements have no label. Scroll to them, and take the viewport.", omitted)
	}
	return remove, nil
}
