package cdp

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/axwright/axwright/cdp/rpc"
)

// Emulation is the device and surroundings that pages are given.
type Emulation struct{}

// emulateContext runs for each browser context; "" is the default one.
func (c *Context) emulateContext(context.Context, proto.BrowserContextID) error { return nil }

// setUpEmulation runs under b.mu for each paused tab, frame and worker.
func (s *session) setUpEmulation() {
	p, cfg := s.page, s.page.b.cfg
	if s.worker {
		return
	}
	if cfg.UserAgent != "" {
		rpc.Send(s.Session, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: cfg.UserAgent})
	}
	if s.target == p.id && p.viewport != (Size{}) {
		s.setViewport(p.viewport)
	}
	if p.media != (Media{}) {
		s.setMedia(p.media)
	}
}

// Media is the emulated CSS media; an empty field leaves the browser's own.
type Media struct{ Type, ColorScheme, ReducedMotion, ForcedColors, Contrast string }

func (s *session) setViewport(size Size) rpc.Pending[proto.Empty] {
	width, height := int64(size.Width), int64(size.Height)
	return rpc.Send(s.Session, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
		Width: width, Height: height, ScreenWidth: width, ScreenHeight: height,
	})
}

func (s *session) setMedia(m Media) rpc.Pending[proto.Empty] {
	return rpc.Send(s.Session, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: m.Type, Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: m.ColorScheme},
		{Name: "prefers-reduced-motion", Value: m.ReducedMotion},
		{Name: "forced-colors", Value: m.ForcedColors},
		{Name: "prefers-contrast", Value: m.Contrast},
	}})
}

// emulate sends what change returns, and lets the page react.
func (p *Page) emulate(ctx context.Context, change func() sequence) error {
	_, err := p.perform(ctx, func(ctx context.Context, a *action) error {
		a.arm()
		var in sequence
		p.b.update(func() { in = change() })
		if err := a.wait(ctx, in); err != nil {
			return err
		}
		a.delivered = true
		return a.settle(ctx)
	})
	return err
}

// Resize sets the tab's viewport.
func (p *Page) Resize(ctx context.Context, size Size) error {
	return p.emulate(ctx, func() sequence {
		p.viewport = size
		return sequence{p.session.setViewport(size).Err}
	})
}

// Media returns what the tab emulates.
func (p *Page) Media() Media { return read(p.b, func() Media { return p.media }) }

// EmulateMedia sets the tab's media, in all its frames.
func (p *Page) EmulateMedia(ctx context.Context, m Media) error {
	return p.emulate(ctx, func() (in sequence) {
		p.media = m
		for _, s := range p.frameSessions() {
			if call := s.setMedia(m); s == p.session {
				in.add(call.Err)
			}
		}
		return in
	})
}
