package cdp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/storagestate"
)

// overrides are changes to the Emulation, for a context or kept for one tab.
// They last until that closes, and are guarded by b.mu.
type overrides struct {
	headers map[string]string // nil leaves the configured ones
	scripts []string
	// position holds once located is set. With nil, pages get none.
	position *Position
	located  bool
	exposes  bool
	clock    *clockSetting // nil for the real one

	// Only a context has these.
	conditions Conditions
	keyring    keyring
}

const maxInitScripts = 2000

// overridesOf returns those of a tab, or with nil of the context. It needs b.mu.
func (c *Context) overridesOf(only *Page) *overrides {
	if only != nil {
		return kept[overrides](only)
	}
	return &c.overrides
}

// sessionsOf returns the sessions of a tab, or with nil of the context. It needs b.mu.
func (c *Context) sessionsOf(only *Page) (found []*session) {
	for _, s := range c.b.sessions {
		if s.page == only || only == nil && s.page.c == c {
			found = append(found, s)
		}
	}
	return found
}

// override makes a change under b.mu, has each session apply it, and waits until they have.
func (c *Context) override(ctx context.Context, only *Page, change func(*overrides) error, apply func(*session)) (err error) {
	var applied []rpc.Pending[page.GetFrameTreeResult]
	c.b.update(func() {
		if err = change(c.overridesOf(only)); err != nil {
			return
		}
		for _, s := range c.sessionsOf(only) {
			apply(s)
			if !s.worker && s.page.blocked() == nil && !s.page.stuck {
				applied = append(applied, rpc.Send(s.Session, page.GetFrameTree, proto.Empty{})) // it is answered after the change
			}
		}
	})
	limited, cancel := context.WithTimeout(ctx, c.b.cfg.ActionTimeout)
	defer cancel()
	for _, call := range applied {
		_ = call.Err(limited) // a frame that has gone or hangs loads nothing
	}
	return errors.Join(err, context.Cause(ctx))
}

// SetHeaders replaces the headers that a tab, or with nil every tab, adds to its requests.
func (c *Context) SetHeaders(ctx context.Context, only *Page, headers map[string]string) error {
	entries, err := headerEntries(headers)
	if err != nil {
		return err
	} else if len(entries) > len(headers) {
		return errors.New("a header's value must be one line")
	}
	c.protectHeaders(headers)
	return c.override(ctx, only, func(o *overrides) error {
		o.headers = map[string]string{}
		maps.Copy(o.headers, headers)
		return nil
	}, (*session).setHeaders)
}

func (c *Context) protectHeaders(headers map[string]string) {
	for name, value := range headers {
		// A short value may be a common word, which would then vanish from every page.
		if token := value[strings.LastIndex(value, " ")+1:]; secretHeader.MatchString(name) && len(token) >= 12 {
			c.state.keepSecret(token)
		}
	}
}

// extraHeaders returns a tab's, or with nil the context's. It needs b.mu.
func (c *Context) extraHeaders(p *Page) map[string]string {
	layers := []map[string]string{c.overrides.headers}
	if layers[0] == nil {
		layers[0] = c.b.cfg.Emulation.Headers
	}
	if p != nil {
		layers = append(layers, kept[overrides](p).headers)
	}
	all := map[string]string{}
	for _, layer := range layers {
		for name, value := range layer {
			all[http.CanonicalHeaderKey(name)] = value
		}
	}
	return all
}

func (s *session) setHeaders() {
	headers := network.Headers{}
	for name, value := range s.page.c.extraHeaders(s.page) {
		headers[name] = value
	}
	rpc.Send(s.Session, network.SetExtraHTTPHeaders, network.SetExtraHTTPHeadersParams{Headers: headers})
}

// SetPosition says where all tabs are. With nil, pages that ask get an error.
func (c *Context) SetPosition(ctx context.Context, at *Position) error {
	if at != nil && (at.Latitude < -90 || at.Latitude > 90 || at.Longitude < -180 || at.Longitude > 180 || at.Accuracy < 0) {
		return errors.New("latitude must be from -90 to 90, longitude from -180 to 180, and accuracy 0 or more")
	}
	return c.override(ctx, nil, func(o *overrides) error { o.position, o.located = at, true; return nil }, (*session).setPosition)
}

func (s *session) setPosition() {
	at, o := s.page.b.cfg.Emulation.Position, &s.page.c.overrides
	if o.located {
		at = o.position
	}
	var params emulation.SetGeolocationOverrideParams
	if at != nil {
		params = emulation.SetGeolocationOverrideParams{Latitude: &at.Latitude, Longitude: &at.Longitude, Accuracy: &at.Accuracy}
	}
	if s.target == s.page.id && (at != nil || o.located) {
		rpc.Send(s.Session, emulation.SetGeolocationOverride, params)
	}
}

// AddInitScript has each later document of a tab, or with nil of every tab, run source before its own scripts.
func (c *Context) AddInitScript(ctx context.Context, only *Page, source string) error {
	return c.addScript(ctx, only, source, false)
}

// addScript is AddInitScript, and with now for the documents that are there too.
func (c *Context) addScript(ctx context.Context, only *Page, source string, now bool) error {
	return c.override(ctx, only, func(o *overrides) error {
		if len(o.scripts) >= maxInitScripts {
			return fmt.Errorf("there are %d init scripts, exposed functions and changes of the clock already, which is the limit", maxInitScripts)
		}
		o.scripts = append(o.scripts, source)
		return nil
	}, func(s *session) {
		if !s.worker {
			s.addScript(source, now)
		}
	})
}

func (s *session) addScript(source string, now bool) {
	rpc.Send(s.Session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: "(() => {" + source + "\n})()", RunImmediately: &now,
	})
}

// GrantPermissions grants some of Permissions to the origin of an address, or with "" to all.
func (c *Context) GrantPermissions(ctx context.Context, names []string, address string) error {
	origin := storagestate.OriginOf(address)
	if address != "" && origin == "" {
		return fmt.Errorf("origin must look like https://example.com, not %s", quoted(address))
	}
	for _, name := range names {
		if !slices.Contains(Permissions(), name) {
			return fmt.Errorf("there is no permission %s. Use %s", quoted(name), strings.Join(Permissions(), ", "))
		}
		// The browser has one clipboard, whatever the context.
		if name == "clipboard-read" && c.id != "" && !slices.Contains(c.b.cfg.Emulation.Permissions, name) {
			return classify(ErrDenied, "clipboard-read would show what other sessions have copied, so only the server's configuration can grant it")
		}
	}
	return c.grant(ctx, c.home(), names, origin)
}

// ClearPermissions takes back all that has been granted, by the configuration too.
func (c *Context) ClearPermissions(ctx context.Context) error {
	if err := c.checkProfile(c.home()); err != nil {
		return err
	}
	_, err := rpc.Call(ctx, c.b.root, browser.ResetPermissions, browser.ResetPermissionsParams{BrowserContextID: c.home()})
	return err
}
