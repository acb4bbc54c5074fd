package cdp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

// Conditions change the Emulation for all of a context's tabs, later ones too.
// A zero field leaves what is configured.
type Conditions struct {
	Network Throttling
	// CPU is how many times slower scripts and rendering run.
	CPU              float64
	Timezone, Locale string
	// Position comes with the permission to read it.
	Position *Position
}

// Throttling is a slow network. Its rates are in bytes a second.
type Throttling struct {
	Latency          time.Duration
	Download, Upload float64
}

// Conditions returns those in force.
func (c *Context) Conditions() Conditions {
	return read(c.b, func() Conditions { return c.overrides.conditions })
}

// SetConditions replaces the conditions, and lets the current tab react.
func (c *Context) SetConditions(ctx context.Context, to Conditions) error {
	p, err := c.Page(ctx)
	if err != nil {
		return err
	}
	from := c.Conditions()
	if to.Timezone != from.Timezone || to.Locale != from.Locale {
		if err := p.spellRegion(ctx, &to); err != nil {
			return err
		}
	}
	if to.Position != from.Position {
		if err := c.moveTo(ctx, to.Position); err != nil {
			return err
		}
	}
	return p.emulate(ctx, func() (in sequence) {
		c.overrides.conditions = to
		for _, s := range c.sessions() {
			wait := s.changeConditions(from, to)
			if s == p.session {
				in.add(wait)
			}
		}
		return in
	})
}

// spellRegion refuses a time zone or a locale that the browser does not know.
func (p *Page) spellRegion(ctx context.Context, to *Conditions) error {
	return p.persist(ctx, func(ctx context.Context) error {
		d, err := p.respondingDocument(ctx)
		if err != nil {
			return err
		}
		if err := d.script.LoadOnDemand(ctx); err != nil {
			return err
		}
		known, err := d.script.SpellRegion(injected.Region{Timezone: to.Timezone, Locale: to.Locale}).Do(ctx)
		switch {
		case err != nil:
			return err
		case to.Timezone != "" && (known.Timezone == "" || known.Timezone[0] == '+' || known.Timezone[0] == '-'):
			return fmt.Errorf("the browser knows no time zone %s. Give one such as Europe/Paris or UTC", quoted(to.Timezone))
		case to.Locale != "" && known.Locale == "":
			return fmt.Errorf("the browser knows no locale %s. Give one such as fr-FR", quoted(to.Locale))
		}
		to.Timezone, to.Locale = known.Timezone, known.Locale
		return nil
	})
}

// moveTo sets a position and grants it. With nil, both are as configured.
func (c *Context) moveTo(ctx context.Context, at *Position) error {
	e := &c.b.cfg.Emulation
	if err := c.SetPosition(ctx, cmp.Or(at, e.Position)); err != nil {
		return err
	}
	params := browser.SetPermissionParams{Permission: &browser.PermissionDescriptor{Name: "geolocation"}, Setting: "prompt"}
	if at != nil || slices.Contains(e.Permissions, "geolocation") {
		params.Setting = "granted"
	}
	for _, id := range append(slices.Collect(maps.Values(c.named)), c.id) {
		params.BrowserContextID = id
		if _, err := rpc.Call(ctx, c.b.root, browser.SetPermission, params); err != nil {
			return fmt.Errorf("this browser cannot grant geolocation: %w", err)
		}
	}
	return nil
}

// The methods below need b.mu.

// changeConditions returns a wait for the network's change.
func (s *session) changeConditions(from, to Conditions) func(context.Context) error {
	if to.Locale != from.Locale {
		rpc.Send(s.Session, emulation.SetUserAgentOverride, s.identity())
	}
	if !s.worker {
		if to.Locale != from.Locale {
			rpc.Send(s.Session, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: s.page.c.locale()})
		}
		if to.Timezone != from.Timezone {
			rpc.Send(s.Session, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: s.page.c.timezone()})
		}
		if to.CPU != from.CPU {
			s.setCPU()
		}
	}
	return s.setConditions()
}

func (s *session) setCPU() {
	rpc.Send(s.Session, emulation.SetCPUThrottlingRate, emulation.SetCPUThrottlingRateParams{Rate: max(s.page.c.overrides.conditions.CPU, 1)})
}

func (c *Context) locale() string {
	return cmp.Or(c.overrides.conditions.Locale, c.b.cfg.Emulation.Locale)
}

func (c *Context) timezone() string {
	return cmp.Or(c.overrides.conditions.Timezone, c.b.cfg.Emulation.Timezone)
}
