package cdp

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// Emulation is the device and surroundings that pages are given. The zero
// value leaves the browser as it is.
type Emulation struct {
	Screen        Size    // default: the viewport
	Scale         float64 // device pixels for each CSS pixel
	Mobile, Touch bool
	// WindowViewport leaves the viewport to the window, also when headless.
	WindowViewport bool
	// DeviceAgent is a Device's user agent. Config.UserAgent wins over it.
	DeviceAgent string

	Locale, Timezone string
	Position         *Position
	Media            Media
	Permissions      []string // from Permissions

	Headers map[string]string // sent with every request
	Logins  []Login
	Offline bool

	InitScripts []string // sources, which run before a page's own
	BypassCSP   bool

	NoScripts, NoServiceWorkers, NoDownloads bool

	// ConsoleEvents is the least severe console message that becomes an Event.
	ConsoleEvents Level
	// Redact is for the session state, which hides these in all text.
	Redact URLParams
}

// Position is a place on Earth, in degrees, with its accuracy in metres.
type Position struct{ Latitude, Longitude, Accuracy float64 }

// Login answers HTTP authentication at Origin, or anywhere if that is empty.
type Login struct{ Origin, User, Password string }

func (e *Emulation) login(origin string) credential {
	for _, l := range e.Logins {
		if l.Origin == "" || l.Origin == origin {
			return credential{l.User, l.Password}
		}
	}
	return credential{}
}

// Permissions lists what can be granted.
func Permissions() []string {
	return []string{
		"accelerometer", "ambient-light-sensor", "background-sync", "camera", "clipboard-read", "clipboard-write",
		"geolocation", "gyroscope", "local-fonts", "local-network-access", "magnetometer", "microphone", "midi",
		"midi-sysex", "notifications", "payment-handler", "screen-wake-lock", "storage-access",
	}
}

// descriptors returns Chrome's names for a permission, of which a given version may know only some.
func descriptors(permission string) []browser.PermissionDescriptor {
	switch permission {
	case "midi-sysex":
		return []browser.PermissionDescriptor{{Name: "midi", Sysex: true}}
	case "ambient-light-sensor": // one setting covers all sensors
		return []browser.PermissionDescriptor{{Name: permission}, {Name: "accelerometer"}}
	case "local-network-access":
		return []browser.PermissionDescriptor{{Name: permission}, {Name: "local-network"}, {Name: "loopback-network"}}
	}
	return []browser.PermissionDescriptor{{Name: permission}}
}

var secretHeader = regexp.MustCompile(`(?i)authorization|cookie|token|secret|key|password`)

// emulateContext runs for each browser context; "" is the default one.
func (c *Context) emulateContext(ctx context.Context, id proto.BrowserContextID) error {
	e := &c.b.cfg.Emulation
	for _, l := range e.Logins {
		credential{l.User, l.Password}.protect(c.state)
	}
	c.protectHeaders(e.Headers)
	if e.NoDownloads && !c.inProfile(id) {
		rpc.Send(c.b.root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: id, EventsEnabled: new(true)})
	}
	permissions := e.Permissions
	if c.Conditions().Position != nil {
		permissions = append(slices.Clip(permissions), "geolocation")
	}
	return c.grant(ctx, id, permissions, "")
}

// grant grants permissions to an origin, or with "" to all.
func (c *Context) grant(ctx context.Context, id proto.BrowserContextID, permissions []string, origin string) error {
	for _, permission := range permissions {
		if err := c.checkProfile(id); err != nil {
			return err
		}
		var refusal error
		granted := false
		for _, d := range descriptors(permission) {
			_, err := rpc.Call(ctx, c.b.root, browser.SetPermission, browser.SetPermissionParams{Permission: &d, Setting: "granted", Origin: origin, BrowserContextID: id})
			granted, refusal = granted || err == nil, cmp.Or(refusal, err)
		}
		if !granted {
			return remedy.DropPermission.Errorf("this browser cannot grant %s: %w", permission, refusal)
		}
	}
	return nil
}

// setUpEmulation runs under b.mu for each paused tab, frame and worker.
func (s *session) setUpEmulation() {
	p, e := s.page, &s.page.b.cfg.Emulation
	if params := s.identity(); params.UserAgent != "" || params.AcceptLanguage != "" {
		rpc.Send(s.Session, emulation.SetUserAgentOverride, params)
	}
	if len(p.c.extraHeaders(p)) > 0 {
		s.setHeaders()
	}
	if s.worker {
		return
	}
	if s.target == p.id {
		p.media = e.Media
		if p.viewport != (Size{}) && !e.WindowViewport {
			s.setViewport(p.viewport)
		}
		s.setPosition()
	}
	if p.media != (Media{}) {
		s.setMedia(p.media)
	}
	if e.Touch {
		rpc.Send(s.Session, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: true})
	}
	if p.c.overrides.conditions.CPU > 1 {
		s.setCPU()
	}
	s.setRegion()
	s.setScripts()
}

var chromeVersion = regexp.MustCompile(`(Chrome|Edg)/((\d+)[\d.]*)`)

// identity returns the user agent, its client hints and the language.
func (s *session) identity() emulation.SetUserAgentOverrideParams {
	b := s.page.b
	e := &b.cfg.Emulation
	params := emulation.SetUserAgentOverrideParams{UserAgent: b.cfg.UserAgent, AcceptLanguage: s.page.c.locale()}
	if own := chromeVersion.FindStringSubmatch(b.process.UserAgent); params.UserAgent == "" && e.DeviceAgent != "" && own != nil {
		// Sites turn away the old versions that the list of devices has.
		params.UserAgent = chromeVersion.ReplaceAllString(e.DeviceAgent, "${1}/"+own[2])
		if strings.Contains(params.UserAgent, "Chrome/") {
			params.UserAgentMetadata = &emulation.UserAgentMetadata{
				Brands: []*emulation.UserAgentBrandVersion{{Brand: "Chromium", Version: own[3]}},
				Mobile: strings.Contains(params.UserAgent, "Mobile"), Platform: "Windows",
			}
			if strings.Contains(params.UserAgent, "Android") {
				params.UserAgentMetadata.Platform = "Android"
			}
		}
	}
	return params
}

func (s *session) setRegion() {
	p, locale, timezone := s.page, s.page.c.locale(), s.page.c.timezone()
	// Both are refused, harmlessly, in a process that another tab has already set.
	if locale != "" {
		rpc.Send(s.Session, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: locale})
	}
	if timezone == "" {
		return
	}
	call := rpc.Send(s.Session, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: timezone})
	go func() {
		if err := call.Err(context.Background()); rpc.Refused(err) && strings.Contains(err.Error(), "Invalid timezone") { // it ends with the session
			p.b.update(func() {
				p.c.emit(Event{Kind: Notice, Text: fmt.Sprintf("The browser knows no time zone %q, and uses the machine's. Correct timezoneId in the config file.", timezone)})
			})
		}
	}()
}

func (s *session) setScripts() {
	e := &s.page.b.cfg.Emulation
	sources := slices.Concat(e.InitScripts, s.page.c.overrides.scripts, kept[overrides](s.page).scripts)
	if e.NoServiceWorkers {
		sources = slices.Concat([]string{injected.NoWorkers}, sources)
		// A saved profile may bring along workers that are registered already.
		rpc.Send(s.Session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	}
	for _, source := range sources {
		// A popup's first document exists already, and a same-origin page takes over its window.
		s.addScript(source, true)
	}
	if e.BypassCSP {
		rpc.Send(s.Session, page.SetBypassCSP, page.SetBypassCSPParams{Enabled: true})
	}
	if e.NoScripts {
		rpc.Send(s.Session, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	}
}
