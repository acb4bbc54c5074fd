package cdp

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"math"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
)

// ScreenshotOptions describes a screenshot.
type ScreenshotOptions struct {
	Target   string // an element; "" for the viewport or the page
	FullPage bool
	Clip     *Clip  // a part of what the above give
	Format   string // png, jpeg or webp
	Quality  *int   // from 0 to 100, but not for png
	Device   bool   // in device pixels, not CSS pixels
	// Preview asks for a second image whose longer side is at most this.
	Preview int
}

// Clip is a rectangle in CSS pixels.
type Clip struct{ X, Y, Width, Height float64 }

// cut returns the part of area that c names.
func (c Clip) cut(area rect) (rect, error) {
	x, y := max(c.X, 0), max(c.Y, 0)
	width, height := min(c.X+c.Width, area.Width)-x, min(c.Y+c.Height, area.Height)-y
	if width < 1 || height < 1 {
		return area, fmt.Errorf("the clip is empty, or outside the image of %.0f×%.0f", area.Width, area.Height)
	}
	return rect{Point: point{area.X + x, area.Y + y}, Width: width, Height: height}, nil
}

// Screenshot is the result of Page.Screenshot.
type Screenshot struct {
	Outcome
	Image, Preview []byte
	Size           Size
	PreviewSize    Size
}

// Screenshot captures the viewport, the whole page or an element.
func (p *Page) Screenshot(ctx context.Context, shot ScreenshotOptions) (Screenshot, error) {
	var result Screenshot
	var err error
	result.Outcome, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		// Chrome may never draw a tab that a popup has pushed into the background.
		if len(p.c.Tabs()) > 1 {
			p.c.Select(p)
		}
		if shot.FullPage {
			end, err := a.drawFullPage(ctx)
			if err != nil {
				return err
			}
			defer end()
		}
		c, err := a.aimCamera(ctx, shot)
		if err == nil && shot.Clip != nil {
			c.area, err = shot.Clip.cut(c.area)
		}
		if err != nil {
			return err
		}
		wanted, side := 1.0, max(c.area.Width, c.area.Height)
		if shot.Device {
			wanted = c.ratio
		}
		scale := c.fit(ctx, wanted)
		if scale < wanted {
			a.note("The image was scaled down to the %.0f px that the browser can draw as %s.", side*scale, shot.Format)
		}
		if result.Image, result.Size, err = c.capture(ctx, scale); err != nil || shot.Preview == 0 {
			return err
		}
		result.Preview, result.PreviewSize = result.Image, result.Size
		if side*scale > float64(shot.Preview) {
			result.Preview, result.PreviewSize, err = c.capture(ctx, float64(shot.Preview)/side)
		}
		return err
	})
	return result, err
}

// Glance returns a small JPEG of the viewport, and changes nothing.
func (p *Page) Glance(ctx context.Context) (image []byte, err error) {
	err = p.operate(ctx, func(ctx context.Context) error {
		if len(p.c.Tabs()) > 1 {
			p.c.Select(p)
		}
		reply, err := rpc.Call(ctx, p.session.Session, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "jpeg", Quality: new(int64(70))})
		image = reply.Data
		return err
	})
	return image, err
}

// lastDrawnLimit bounds the wait for a picture that the browser may no longer have.
const lastDrawnLimit = 5 * time.Second

// LastDrawn returns a JPEG of the current tab as it was last drawn, or nil. Unlike
// a screenshot it needs nothing of the page, which a dialog may have stopped.
func (c *Context) LastDrawn(ctx context.Context) (image []byte) {
	ctx, cancel := context.WithTimeout(ctx, lastDrawnLimit)
	defer cancel()
	_ = c.Watch(ctx, func(s Scene) error { // it ends with ctx
		if s.Frame != nil {
			image, _ = base64.StdEncoding.DecodeString(s.Frame.JPEG) // as the browser encoded it
			cancel()
		}
		return ctx.Err()
	})
	return image
}

// drawFullPage has the page draw what is below the viewport, until end is called.
func (a *action) drawFullPage(ctx context.Context) (end func(), err error) {
	top, _, err := a.subject(ctx, "")
	if err != nil {
		return nil, err
	}
	ctx, cancel := a.page.withLongTimeout(ctx)
	defer cancel()
	end = func() { top.script.EndFullPage().Send() }
	hovering := a.page.input.hoveredAt.After(read(a.page.b, func() time.Time { return a.page.frames.main.parsed }))
	drawn, err := top.script.BeginFullPage(hovering).Do(ctx)
	switch {
	case err != nil:
		end()
	case !drawn.Toured && hovering:
		a.note("What the page loads on scrolling was not loaded, as scrolling would have ended the hover.")
	case !drawn.Toured:
		a.note("The page is so long that what it loads on scrolling was not loaded near its end. Take it again to load more.")
	case drawn.Loading > 0:
		a.note("%d of the page's images had not loaded.", drawn.Loading)
	}
	return end, err
}

// aimCamera works out what to capture.
func (a *action) aimCamera(ctx context.Context, shot ScreenshotOptions) (*camera, error) {
	p := a.page
	var box rect
	if shot.Target != "" {
		find := func(ctx context.Context) (*element, error) { return p.find(ctx, shot.Target) }
		err := a.reach(ctx, find, visible, func(el *element, _ point) error {
			a.locate(ctx, el)
			boxes, err := el.doc.rects(ctx, el.id)
			if err == nil {
				box = boxes[0]
			}
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	top, _, err := a.subject(ctx, "")
	if err != nil {
		return nil, err
	}
	m, err := top.script.PageMetrics().Do(ctx)
	if err != nil {
		return nil, err
	}
	view, err := p.visualViewport(ctx)
	c := &camera{page: p, area: m.View, ratio: m.PixelRatio, zoom: cmp.Or(view.Zoom, 1), format: shot.Format, quality: shot.Quality}
	if c.format == "jpeg" {
		c.quality = cmp.Or(c.quality, new(defaultQuality))
	}
	switch {
	case shot.Target != "":
		const slack = 0.05 // layout rounds, the more so under zoom
		x, y := math.Floor(box.X+slack), math.Floor(box.Y+slack)
		c.area = rect{Point: point{m.View.X + x, m.View.Y + y}, Width: max(math.Ceil(box.X+box.Width-slack)-x, 1), Height: max(math.Ceil(box.Y+box.Height-slack)-y, 1)}
		c.beyond = x < 0 || y < 0 || x+c.area.Width > m.View.Width || y+c.area.Height > m.View.Height
	case shot.FullPage:
		c.area, c.beyond = rect{Width: m.Width, Height: m.Height}, m.Width > m.View.Width || m.Height > m.View.Height
	case p.b.cfg.Emulation.Mobile: // its screen may show only a part of the layout viewport
		c.area = rect{Point: point{view.PageX, view.PageY}, Width: math.Round(view.ClientWidth), Height: math.Round(view.ClientHeight)}
	}
	return c, err
}
