package cdp

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"math"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/systeminfo"

	"github.com/axwright/axwright/cdp/rpc"
)

const (
	// maxTexture is the longest side that every GPU draws at once. Past its own
	// limit a GPU repeats the picture, and Chrome reports no error.
	maxTexture = 8192
	// maxJoined is the most pixels that are joined from strips, at four bytes each.
	maxJoined = 64 << 20

	defaultQuality = 90
)

// maxSide is the longest side that each format can store, or that Chrome draws.
var maxSide = map[string]float64{"png": 100_000, "jpeg": 65_500, "webp": 16_383}

// camera captures one area of a page, at any scale.
type camera struct {
	page    *Page
	area    rect // in the page's CSS pixels
	beyond  bool // the area reaches beyond the viewport
	ratio   float64
	zoom    float64 // the browser's own
	format  string
	quality *int
	gpu     bool
}

// fit returns the largest scale up to the wanted one at which the area can be drawn.
func (c *camera) fit(ctx context.Context, scale float64) float64 {
	side := max(c.area.Width, c.area.Height)
	scale = min(scale, maxSide[c.format]/side)
	if c.gpu = side*scale > maxTexture && c.page.b.usesGPU(ctx); !c.gpu {
		return scale
	}
	if c.format == "webp" { // which Go cannot write
		return maxTexture / side
	}
	return min(scale, maxTexture/c.area.Width, math.Sqrt(maxJoined/(c.area.Width*c.area.Height)))
}

// usesGPU also holds for a browser that does not say.
func (b *Browser) usesGPU(ctx context.Context) bool {
	type info struct {
		GPU struct {
			Features map[string]string `json:"featureStatus"`
		} `json:"gpu"`
	}
	reply, err := rpc.Call(ctx, b.root, proto.Command[proto.Empty, info]{Method: systeminfo.CommandGetInfo}, proto.Empty{})
	return err != nil || reply.GPU.Features["gpu_compositing"] != "disabled_software"
}

func (c *camera) capture(ctx context.Context, scale float64) (data []byte, size Size, err error) {
	size = Size{Width: int(math.Round(c.area.Width * scale)), Height: int(math.Round(c.area.Height * scale))}
	if c.gpu && size.Height > maxTexture {
		data, err = c.join(ctx, scale, size)
	} else {
		data, err = c.draw(ctx, c.area, scale, c.format)
	}
	return data, size, err
}

// join captures the area in strips, and puts them together.
func (c *camera) join(ctx context.Context, scale float64, size Size) ([]byte, error) {
	whole := image.NewRGBA(image.Rect(0, 0, size.Width, size.Height))
	// Strips overlap a little, or rounding would leave a gap between them.
	const overlap = 4
	step := math.Floor((maxTexture-overlap)/scale) - overlap
	for y := 0.0; y < c.area.Height; y += step {
		strip := rect{Point: point{c.area.X, c.area.Y + y}, Width: c.area.Width, Height: min(step+overlap, c.area.Height-y)}
		data, err := c.draw(ctx, strip, scale, "png")
		if err != nil {
			return nil, err
		}
		part, err := png.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, err
		}
		draw.Draw(whole, part.Bounds().Add(image.Pt(0, int(math.Round(y*scale)))), part, image.Point{}, draw.Src)
	}
	var out bytes.Buffer
	var err error
	if c.format == "jpeg" {
		err = jpeg.Encode(&out, whole, &jpeg.Options{Quality: *c.quality})
	} else {
		err = png.Encode(&out, whole)
	}
	return out.Bytes(), err
}

func (c *camera) draw(ctx context.Context, area rect, scale float64, format string) ([]byte, error) {
	p := c.page
	params := page.CaptureScreenshotParams{
		Format: page.CaptureScreenshotFormat(format), CaptureBeyondViewport: &c.beyond,
		Clip: &page.Viewport{X: area.X * c.zoom, Y: area.Y * c.zoom, Width: math.Round(area.Width * c.zoom), Height: math.Round(area.Height * c.zoom), Scale: scale / c.ratio},
	}
	if c.quality != nil && format == c.format {
		params.Quality = new(int64(*c.quality))
	}
	ctx, cancel := p.withLongTimeout(ctx)
	defer cancel()
	reply, err := rpc.Call(ctx, p.session.Session, page.CaptureScreenshot, params)
	if c.beyond && p.b.cfg.Emulation.Touch { // the capture has given the page a mouse
		for _, s := range read(p.b, p.frameSessions) {
			rpc.Send(s.Session, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
		}
	}
	if rpc.Refused(err) || err == nil && len(reply.Data) == 0 {
		err = errors.New("the browser could not draw an image of that size. Take the viewport or an element instead")
	}
	return reply.Data, err
}
