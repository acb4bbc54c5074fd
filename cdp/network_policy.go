package cdp

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/internal/egress"
	"github.com/axwright/axwright/internal/origin"
	"github.com/axwright/axwright/internal/remedy"
	"github.com/axwright/axwright/internal/secret"
)

// Guard says what pages may not reach, and what may not leave the program.
// Set it before the first browser starts. The zero value costs nothing.
type Guard struct {
	Origins origin.Policy
	Secrets *secret.Set
	// Skipped are the kinds of resource that are not loaded, from ResourceKinds.
	Skipped []string
	// WholeProfile allows what reads or changes all the cookies or permissions of an attached browser.
	WholeProfile bool

	ownPorts []int
}

// ProtectPort keeps pages from a port of this machine, under any name or address.
func (g *Guard) ProtectPort(port int) { g.ownPorts = append(slices.Clip(g.ownPorts), port) }

func (g Guard) rules() egress.Rules { return egress.Rules{Origins: g.Origins, OwnPorts: g.ownPorts} }

func (g Guard) restricts() bool { return !g.Origins.Open() || len(g.ownPorts) > 0 }

// A browser that we launch connects through our proxy, and each context through
// one of its own. That tells whose connection it is, even a service worker's.
type (
	browserGuard struct {
		proxy *egress.Proxy           // of the default context
		owner atomic.Pointer[Context] // of the default context

		certificates *egress.Certificates // nil if there are none
	}
	contextGuard struct {
		// Guarded by b.mu.
		proxy   *egress.Proxy
		stoodIn []string // the latest blocked addresses that the origin tab was in
	}
)

// NewSessionState returns the state for a new session.
func (c Config) NewSessionState() *SessionState {
	return &SessionState{secrets: c.Guard.Secrets, params: c.Emulation.Redact}
}

// reveal returns the value of the secret that text names, or else text.
func (c *Context) reveal(text string) string {
	value, _ := c.b.cfg.Guard.Secrets.Resolve(text)
	return value
}

// reveal also marks the action as one that enters a secret.
func (a *action) reveal(text string) string {
	value, name := a.page.b.cfg.Guard.Secrets.Resolve(text)
	if name != "" {
		a.Secret, a.SecretName = true, name
	}
	return value
}

// noBypass undoes Chrome's rule that loopback goes round any proxy.
const noBypass = "<-loopback>"

// startGuard runs before the launch, and may change its options.
func (b *Browser) startGuard(o *launch.Options) (err error) {
	g := b.cfg.Guard
	if !b.cfg.proxied() || o.Connects() {
		o.Args = append(b.cfg.Proxy.switches(), o.Args...)
		return nil
	}
	for _, arg := range o.Args {
		switch name, _, _ := strings.Cut(strings.TrimLeft(arg, "-"), "="); name {
		case "proxy-server", "proxy-bypass-list", "proxy-pac-url", "proxy-auto-detect", "no-proxy-server", "host-resolver-rules", "host-rules":
			return remedy.DropProxyArgument.Errorf("the browser argument --%s cannot be used with client certificates, origin lists", name)
		}
	}
	o.Args = slices.Clip(o.Args)
	if err := b.loadCertificates(o); err != nil {
		return err
	}
	if b.guard.proxy, err = b.startProxy(b.guard.owner.Load); err != nil {
		return err
	}
	o.Args = append(o.Args, "--proxy-server="+b.guard.proxy.URL(), "--proxy-bypass-list="+noBypass)
	if !g.Origins.Open() {
		o.Args = append(o.Args,
			// WebRTC's UDP would go round the proxy. Chrome reads the first, the headless shell the second.
			"--webrtc-ip-handling-policy=disable_non_proxied_udp", "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
			// So would a look-up, and a name can carry data.
			"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
	}
	return nil
}

// egressConfig is how the connections are made that the browser does not make itself.
func (b *Browser) egressConfig() egress.Config {
	return egress.Config{Rules: b.cfg.Guard.rules(), Upstream: b.cfg.Proxy.upstream(), Certificates: b.guard.certificates, IgnoreHTTPSErrors: b.cfg.IgnoreHTTPSErrors}
}

func (b *Browser) startProxy(owner func() *Context) (*egress.Proxy, error) {
	cfg := b.egressConfig()
	cfg.Blocked = func(address, reason string) {
		if c := owner(); c != nil && !isBrowsersOwn(address) {
			b.update(func() { c.noteBlocked(address, reason) })
		}
	}
	return egress.Start(cfg)
}

// stopGuard runs once the browser has gone, also after a failed launch.
func (b *Browser) stopGuard() {
	if b.guard.proxy != nil {
		b.guard.proxy.Close()
	}
}

// guardContext runs before each browser context is made; never for the default one.
func (c *Context) guardContext(params *target.CreateBrowserContextParams) (err error) {
	if c.b.guard.proxy == nil {
		return nil
	}
	proxy := read(c.b, c.egress)
	if proxy == nil {
		if proxy, err = c.b.startProxy(func() *Context { return c }); err != nil {
			return err
		}
		c.b.update(func() { c.guard.proxy = proxy })
	}
	params.ProxyServer, params.ProxyBypassList = proxy.URL(), noBypass
	return nil
}

// egress returns the proxy of c's tabs, or nil. It needs b.mu.
func (c *Context) egress() *egress.Proxy {
	if c == c.b.context {
		return c.b.guard.proxy
	}
	return c.guard.proxy
}

// closeGuard runs when the context ends.
func (c *Context) closeGuard() {
	if proxy := read(c.b, func() *egress.Proxy { return c.guard.proxy }); proxy != nil {
		proxy.Close()
	}
}
