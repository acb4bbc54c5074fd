package main

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/devices"
	"github.com/axwright/axwright/internal/app/config"
	"github.com/axwright/axwright/internal/textfile"
)

// pageFlags set what pages see and may do.
type pageFlags struct {
	Device              string   `group:"Pages" placeholder:"NAME" xor:"device" help:"A device to emulate, such as \"iPhone 15\"."`
	Mobile              bool     `group:"Pages" xor:"device" help:"Emulate a phone, the Pixel 10."`
	ViewportSize        string   `group:"Pages" placeholder:"WxH" help:"The viewport. Default: 1280x720 when headless, else the window's size."`
	UserAgent           string   `group:"Pages" placeholder:"TEXT" help:"The User-Agent to send."`
	GrantPermissions    []string `group:"Pages" placeholder:"NAME" help:"Permissions that every site has, such as geolocation or clipboard-read."`
	InitScript          []string `group:"Pages" sep:"none" placeholder:"FILE" help:"JavaScript to run in every document before its own. May be repeated."`
	BlockServiceWorkers bool     `group:"Pages" help:"Keep pages from registering or using service workers."`
}

var viewportSize = regexp.MustCompile(`^\s*([1-9]\d{0,3})\s*[xX×,]\s*([1-9]\d{0,3})\s*$`)

func (f *pageFlags) apply(cfg *cdp.Config, sources *config.Sources) error {
	e := &cfg.Emulation
	if f.ViewportSize != "" {
		m := viewportSize.FindStringSubmatch(f.ViewportSize)
		if m == nil {
			return fmt.Errorf("--viewport-size must look like 1280x720, not %q", f.ViewportSize)
		}
		cfg.Viewport.Width, _ = strconv.Atoi(m[1])
		cfg.Viewport.Height, _ = strconv.Atoi(m[2])
		f.ViewportSize = m[1] + "x" + m[2]
	}
	cfg.UserAgent = f.UserAgent
	if strings.ContainsAny(f.UserAgent, "\r\n\x00") {
		return fmt.Errorf("--user-agent must be one line, not %q", f.UserAgent)
	}
	if err := f.applyDevice(cfg, sources); err != nil {
		return err
	}
	e.WindowViewport = e.WindowViewport && cfg.Viewport == cdp.Size{}
	e.Permissions, e.NoServiceWorkers = f.GrantPermissions, f.BlockServiceWorkers
	for _, name := range e.Permissions {
		if !slices.Contains(cdp.Permissions(), name) {
			return fmt.Errorf("--grant-permissions: there is no permission %q. Use %s", name, strings.Join(cdp.Permissions(), ", "))
		}
	}
	for _, path := range f.InitScript {
		source, err := textfile.Read(path)
		if err != nil {
			return fmt.Errorf("--init-script: %w", err)
		}
		e.InitScripts = append(e.InitScripts, source)
	}
	return nil
}

// applyDevice fills in what has not been set at the device's own level or above.
func (f *pageFlags) applyDevice(cfg *cdp.Config, sources *config.Sources) error {
	e, file := &cfg.Emulation, &sources.File
	name, level := f.Device, sources.Level("device")
	if f.Mobile {
		name, level = devices.GenericMobile, sources.Level("mobile")
	}
	if name != "" {
		device, err := devices.Find(name)
		if err != nil {
			return fmt.Errorf("--device: %w", err)
		}
		if f.ViewportSize == "" || sources.Level("viewport-size") < level {
			cfg.Viewport, f.ViewportSize = device.Viewport, fmt.Sprintf("%dx%d", device.Viewport.Width, device.Viewport.Height)
		}
		if sources.Level("user-agent") < level {
			cfg.UserAgent, f.UserAgent = "", ""
		}
		e.DeviceAgent, e.Mobile, e.Touch = device.UserAgent, device.Mobile, device.Mobile
		if level > config.FromFile {
			e.Screen, e.Scale = device.Screen, device.Scale
			return nil
		}
		e.Screen, e.Scale = cmp.Or(e.Screen, device.Screen), cmp.Or(e.Scale, device.Scale)
	}
	e.Mobile, e.Touch = *cmp.Or(file.Mobile, &e.Mobile), *cmp.Or(file.Touch, &e.Touch)
	// Chrome takes these only together with a viewport.
	if e.Mobile || e.Scale != 0 || e.Screen != (cdp.Size{}) {
		cfg.Viewport = cmp.Or(cfg.Viewport, cdp.Size{Width: 1280, Height: 720})
	}
	return nil
}
