package cdp

import (
	"context"
	"errors"
	"fmt"
	"math"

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

// maxSide is the longest side that each format can store, or that Chrome draws.
var maxSide = map[string]float64{"png": 100_000, "jpeg": 65_500, "webp": 16_383}

// Screenshot captures the viewport, the whole page or an element.
func (p *Page) Screenshot(ctx context.Context, shot ScreenshotOptions) (Screenshot, error) {
	var result Screenshot
	var err error
	result.Outcome, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		// Chrome may never draw a tab that a popup has pushed into the background.
		if len(p.c.Tabs()) > 1 {
			p.c.Select(p)
		}
		area, beyond, ratio, err := a.area(ctx, shot)
		if err == nil && shot.Clip != nil {
			area, err = shot.Clip.cut(area)
		}
		if err != nil {
			return err
		}
		capture := func(scale float64) ([]byte, Size, error) {
			params := page.CaptureScreenshotParams{
				Format: page.CaptureScreenshotFormat(shot.Format), CaptureBeyondViewport: &beyond,
				Clip: &page.Viewport{X: area.X, Y: area.Y, Width: area.Width, Height: area.Height, Scale: scale / ratio},
			}
			if shot.Quality != nil {
				params.Quality = new(int64(*shot.Quality))
			} else if shot.Format == "jpeg" {
				params.Quality = new(int64(90))
			}
			ctx, cancel := p.withLongTimeout(ctx)
			defer cancel()
			reply, err := rpc.Call(ctx, p.session.Session, page.CaptureScreenshot, params)
			if rpc.Refused(err) || err == nil && len(reply.Data) == 0 {
				err = errors.New("the browser could not draw an image of that size. Take the viewport or an element instead")
			}
			return reply.Data, Size{Width: int(math.Round(area.Width * scale)), Height: int(math.Round(area.Height * scale))}, err
		}
		scale, side := 1.0, max(area.Width, area.Height)
		if shot.Device {
			scale = ratio
		}
		if limit := maxSide[shot.Format]; side*scale > limit {
			scale = limit / side
			a.note("The image was scaled down to the %.0f px that %s allows.", limit, shot.Format)
		}
		if result.Image, result.Size, err = capture(scale); err != nil || shot.Preview == 0 {
			return err
		}
		result.Preview, result.PreviewSize = result.Image, result.Size
		if side*scale > float64(shot.Preview) {
			result.Preview, result.PreviewSize, err = capture(float64(shot.Preview) / side)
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

// area returns what to capture, in page coordinates, whether it reaches beyond
// the viewport, and the device pixel ratio.
func (a *action) area(ctx context.Context, shot ScreenshotOptions) (area rect, beyond bool, ratio float64, err error) {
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
			return area, false, 0, err
		}
	}
	top, _, err := a.subject(ctx, "")
	if err != nil {
		return area, false, 0, err
	}
	m, err := top.script.PageMetrics().Do(ctx)
	if err != nil {
		return area, false, 0, err
	}
	switch {
	case shot.Target != "":
		x, y := math.Floor(box.X+0.01), math.Floor(box.Y+0.01)
		area = rect{Point: point{m.View.X + x, m.View.Y + y}, Width: max(math.Ceil(box.X+box.Width-0.01)-x, 1), Height: max(math.Ceil(box.Y+box.Height-0.01)-y, 1)}
		beyond = x < 0 || y < 0 || x+area.Width > m.View.Width || y+area.Height > m.View.Height
	case shot.FullPage:
		area, beyond = rect{Width: m.Width, Height: m.Height}, m.Width > m.View.Width || m.Height > m.View.Height
	case p.b.cfg.Emulation.Mobile: // its screen may show only a part of the layout viewport
		view, err := p.visualViewport(ctx)
		return rect{Point: point{view.PageX, view.PageY}, Width: math.Round(view.ClientWidth), Height: math.Round(view.ClientHeight)}, false, m.PixelRatio, err
	default:
		area = m.View
	}
	return area, beyond, m.PixelRatio, nil
}
