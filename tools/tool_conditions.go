package tools

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/axwright/axwright/cdp"
)

// networks are the presets of Chrome's DevTools.
var networks = map[string]cdp.Throttling{
	"3g":      {Latency: 2000 * time.Millisecond, Download: 50_000, Upload: 50_000},
	"slow-4g": {Latency: 563 * time.Millisecond, Download: 180_000, Upload: 84_375},
	"fast-4g": {Latency: 165 * time.Millisecond, Download: 1_012_500, Upload: 168_750},
}

type emulateArgs struct {
	Network     string   `arg:"network" enum:"3g,slow-4g,fast-4g,default" null:"default"`
	CPU         *float64 `arg:"cpu" min:"1" max:"20" help:"Times slower; 1 is full speed"`
	Geolocation string   `arg:"geolocation" null:"default" help:"Latitude,longitude such as 48.86,2.35. Grants the permission"`
	Timezone    string   `arg:"timezone" null:"default" help:"Such as Europe/Paris"`
	Locale      string   `arg:"locale" null:"default" help:"Such as fr-FR"`

	position *cdp.Position
}

func isDefault(value string) bool { return strings.EqualFold(strings.TrimSpace(value), "default") }

func (a *emulateArgs) check(*Executor) error {
	if a.Geolocation == "" || isDefault(a.Geolocation) {
		return nil
	}
	degrees := func(text string, most float64) (float64, bool) {
		n, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		return n, err == nil && math.Abs(n) <= most
	}
	first, second, _ := strings.Cut(a.Geolocation, ",")
	latitude, isLatitude := degrees(first, 90)
	longitude, isLongitude := degrees(second, 180)
	if !isLatitude || !isLongitude {
		return fmt.Errorf("geolocation must be a latitude from -90 to 90 and a longitude from -180 to 180, such as \"48.86,2.35\", not %s", quote(a.Geolocation, 60))
	}
	a.position = &cdp.Position{Latitude: latitude, Longitude: longitude}
	return nil
}

// over returns the conditions with the arguments' changes.
func (a *emulateArgs) over(now cdp.Conditions) cdp.Conditions {
	if a.Network != "" {
		now.Network = networks[a.Network]
	}
	if a.CPU != nil {
		now.CPU = *a.CPU
	}
	if a.Geolocation != "" {
		now.Position = a.position
	}
	for setting, value := range map[*string]string{&now.Timezone: a.Timezone, &now.Locale: a.Locale} {
		*setting = cmp.Or(strings.TrimSpace(value), *setting)
		if isDefault(value) {
			*setting = ""
		}
	}
	return now
}

func conditionsText(now cdp.Conditions) string {
	var parts []string
	for name, preset := range networks {
		if preset == now.Network {
			parts = append(parts, fmt.Sprintf("network %s (%v latency, %.0f kbit/s down)", name, preset.Latency, preset.Download*8/1000))
		}
	}
	if now.CPU > 1 {
		parts = append(parts, fmt.Sprintf("cpu %g times slower", now.CPU))
	}
	if at := now.Position; at != nil {
		parts = append(parts, fmt.Sprintf("geolocation %g,%g", at.Latitude, at.Longitude))
	}
	if now.Timezone != "" {
		parts = append(parts, "timezone "+now.Timezone)
	}
	if now.Locale != "" {
		parts = append(parts, "locale "+now.Locale)
	}
	return cmp.Or(strings.Join(parts, "; "), "nothing")
}

var emulateTool = define(spec{
	name: "browser_emulate", title: "Emulate conditions", effect: changes, capability: capDevtools, browses: true, export: exporting.byHand,
	description: `Emulate a slow network or processor, a place, time zone or locale, in all tabs. Omitted ones stay; "default" resets one.`,
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *emulateArgs) error {
	err := c.act(ctx, func(*cdp.Page) (cdp.Outcome, error) {
		return cdp.Outcome{}, tabs.SetConditions(ctx, a.over(tabs.Conditions()))
	}, always())
	if err == nil {
		c.resultf("Emulating %s.", conditionsText(tabs.Conditions()))
	}
	return err
}))
