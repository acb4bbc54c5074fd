package cdp

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"

	"github.com/axwright/axwright/cdp/rpc"
)

// Media is the emulated CSS media; an empty field leaves the browser's own.
type Media struct{ Type, ColorScheme, ReducedMotion, ForcedColors, Contrast string }

func (s *session) setViewport(size Size) rpc.Pending[proto.Empty] {
	e := &s.page.b.cfg.Emulation
	screen := Size{Width: max(size.Width, e.Screen.Width), Height: max(size.Height, e.Screen.Height)}
	params := emulation.SetDeviceMetricsOverrideParams{
		Width: int64(size.Width), Height: int64(size.Height), ScreenWidth: int64(screen.Width), ScreenHeight: int64(screen.Height),
		DeviceScaleFactor: e.Scale, Mobile: e.Mobile,
	}
	if e.Mobile {
		params.ScreenOrientation = &emulation.ScreenOrientation{Type: "portraitPrimary"}
		if size.Width > size.Height {
			params.ScreenOrientation = &emulation.ScreenOrientation{Type: "landscapePrimary", Angle: 90}
		}
	}
	return rpc.Send(s.Session, emulation.SetDeviceMetricsOverride, params)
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
		return p.sent(a.since).await(ctx)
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
			call := s.setMedia(m)
			if s == p.session {
				in.add(call.Err)
			}
		}
		return in
	})
}
