package cdp

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/storagestate"
	"github.com/axwright/axwright/internal/egress"
)

// This file is the one owner of a tab's Fetch domain. A second Fetch.enable would
// replace the first, so routes and both kinds of password share it.

type credential struct{ user, password string }

func (c credential) protect(state *SessionState) {
	state.keepSecret(c.password)
	state.keepSecret(base64.StdEncoding.EncodeToString([]byte(c.user + ":" + c.password)))
}

// Proxy is a proxy server for all of a browser's traffic.
type Proxy struct {
	server, bypass string
	login          credential
}

// ParseProxy reads "[scheme://][user:password@]host:port" and a comma-separated
// list of hosts to reach directly.
func ParseProxy(server, bypass string) (Proxy, error) {
	if server = strings.TrimSpace(server); server == "" {
		return Proxy{}, nil
	}
	if !strings.Contains(server, "://") {
		server = "http://" + server
	}
	u, err := url.Parse(server)
	if err != nil || u.Hostname() == "" || !slices.Contains([]string{"http", "https", "socks4", "socks5"}, u.Scheme) {
		return Proxy{}, fmt.Errorf("the proxy must look like http://user:password@host:3128 or socks5://host:1080")
	}
	p := Proxy{server: u.Scheme + "://" + u.Host, bypass: strings.ReplaceAll(bypass, " ", "")}
	if u.User != nil {
		if strings.HasPrefix(u.Scheme, "socks") {
			return Proxy{}, fmt.Errorf("the browser cannot log in to a SOCKS proxy. Use an HTTP proxy, or one without a password")
		}
		p.login.user = u.User.Username()
		p.login.password, _ = u.User.Password()
	}
	return p, nil
}

func (p Proxy) switches() []string {
	if p.server == "" {
		return nil
	}
	// Chrome would otherwise go round the proxy for localhost, unasked.
	bypass := []string{"<-loopback>"}
	for host := range strings.SplitSeq(p.bypass, ",") {
		if strings.HasPrefix(host, ".") {
			host = "*" + host
		}
		if host != "" {
			bypass = append(bypass, host)
		}
	}
	return []string{"--proxy-server=" + p.server, "--proxy-bypass-list=" + strings.Join(bypass, ";")}
}

// upstream is p as the guard's own proxy uses it.
func (p Proxy) upstream() egress.Upstream {
	u, err := url.Parse(p.server)
	if p.server == "" || err != nil {
		return egress.FromEnvironment()
	}
	if p.login.user != "" {
		u.User = url.UserPassword(p.login.user, p.login.password)
	}
	return egress.Through(u, p.bypass)
}

// Route answers or alters the requests whose URL matches.
type Route struct {
	Pattern string // as the caller wrote it
	Match   *regexp.Regexp
	// With a Status the route answers; without, the request goes on.
	Status      int
	Body        string
	ContentType string
	Headers     [][2]string // set on the answer, or else on the request
	Remove      []string    // request headers

	// hold takes the request over, under b.mu. It gets the routes before this one.
	hold   func(s *session, e *pausedRequest, earlier []Route)
	holder *Subscription
}

// Routes returns the routes, of which the last that matches applies.
func (c *Context) Routes() []Route {
	return read(c.b, func() []Route { return slices.Clone(c.routes) })
}

// SetRoutes replaces the routes.
func (c *Context) SetRoutes(ctx context.Context, routes []Route) error {
	return c.changeInterception(ctx, func() { c.routes = routes })
}

// intercepting needs b.mu.
func (c *Context) intercepting() bool {
	return len(c.routes) > 0 || c.b.filtersTabs() || len(c.credentials)+len(c.b.cfg.Emulation.Logins) > 0 || c.b.cfg.Proxy.login.user != "" && c.b.guard.proxy == nil
}

func (c *Context) changeInterception(ctx context.Context, change func()) error {
	var calls []func(context.Context) error
	c.b.update(func() {
		was := c.intercepting()
		change()
		for _, s := range c.sessions() {
			waits := []func(context.Context) error{s.setConditions()}
			if was != c.intercepting() && s.intercepts() {
				waits = append(waits, s.setInterception(!was).Err)
			}
			if p := s.page; s.guest != nil && !s.guest.stopped || !s.worker && p.blocked() == nil && !p.stuck {
				calls = append(calls, waits...)
			}
		}
	})
	limited, cancel := context.WithTimeout(ctx, c.b.cfg.ActionTimeout)
	defer cancel()
	for _, call := range calls {
		_ = call(limited) // a frame that has gone or hangs sends no requests
	}
	return context.Cause(ctx)
}

// intercepts is false for a dedicated worker, whose requests its frame intercepts.
func (s *session) intercepts() bool { return !s.worker || s.guest != nil }

// alwaysIntercepts is true for a shared worker, where Chrome cannot begin to later.
func (s *session) alwaysIntercepts() bool { return s.guest != nil && !s.guest.service }

func (s *session) setInterception(enable bool) rpc.Pending[proto.Empty] {
	// A cached response would pass the routes by.
	rpc.Send(s.Session, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: enable})
	params := fetch.EnableParams{HandleAuthRequests: new(true)}
	if !enable && !s.alwaysIntercepts() {
		if params.Patterns = s.page.b.promptPatterns(); params.Patterns == nil {
			return rpc.Send(s.Session, fetch.Disable, proto.Empty{})
		}
	}
	return rpc.Send(s.Session, fetch.Enable, params)
}

type pausedRequest struct {
	ID      fetch.RequestID `json:"requestId"`
	Request struct {
		URL      string            `json:"url"`
		Method   string            `json:"method"`
		Headers  map[string]string `json:"headers"`
		PostData string            `json:"postData"`
		Parts    []struct {
			Bytes []byte `json:"bytes"`
		} `json:"postDataEntries"`
	} `json:"request"`
	Frame proto.FrameID `json:"frameId"`
	Type  string        `json:"resourceType"`
	// Set when it is the response that is paused.
	Status          int                  `json:"responseStatusCode"`
	Failure         string               `json:"responseErrorReason"`
	ResponseHeaders []*fetch.HeaderEntry `json:"responseHeaders"`

	Challenge fetch.AuthChallenge `json:"authChallenge"`
}

// fulfilment is Fetch.fulfillRequest with a body that is sent even when empty.
type fulfilment struct {
	ID      fetch.RequestID      `json:"requestId"`
	Status  int                  `json:"responseCode"`
	Headers []*fetch.HeaderEntry `json:"responseHeaders"`
	Body    []byte               `json:"body"`
}

var fulfil = proto.Command[fulfilment, proto.Empty]{Method: fetch.CommandFulfillRequest}

func init() {
	listen(sessionEvents, fetch.RequestPaused.Method, func(s *session, e *pausedRequest) { s.applyRoutes(e, s.page.routes()) })
	listen(sessionEvents, fetch.AuthRequired.Method, (*session).onAuthRequired)
}

func (s *session) applyRoutes(e *pausedRequest, routes []Route) {
	if s.page.modal.declinesRedirect(e) {
		rpc.Send(s.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: "Aborted"})
		return
	}
	proceed := fetch.ContinueRequestParams{RequestID: e.ID}
	for i, route := range slices.Backward(routes) {
		if !route.Match.MatchString(e.Request.URL) || route.hold == nil && (e.Status != 0 || e.Failure != "") {
			continue
		}
		if route.hold != nil {
			route.hold(s, e, routes[:i])
			return
		}
		if route.Status != 0 {
			headers := map[string]string{}
			if route.ContentType != "" {
				headers["Content-Type"] = route.ContentType
			}
			if origin := e.Request.Headers["Origin"]; origin != "" {
				headers["Access-Control-Allow-Origin"], headers["Access-Control-Allow-Credentials"] = origin, "true"
			}
			// A preflight has to succeed for the page to see the route's answer.
			if method := e.Request.Headers["Access-Control-Request-Method"]; method != "" && e.Request.Method == http.MethodOptions {
				headers["Access-Control-Allow-Methods"] = method
				headers["Access-Control-Allow-Headers"] = e.Request.Headers["Access-Control-Request-Headers"]
				headers["Access-Control-Max-Age"] = "0"
				route.Status, route.Body = http.StatusNoContent, ""
			}
			rpc.Send(s.Session, fulfil, fulfilment{e.ID, route.Status, route.edit(headers), []byte(route.Body)})
			return
		}
		proceed.Headers = route.edit(e.Request.Headers)
		break
	}
	if b := s.page.b; b.filtersTabs() && b.cfg.Guard.blocks(e.Request.URL) {
		rpc.Send(s.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: network.ErrorReasonBlockedByClient})
		return
	}
	rpc.Send(s.Session, fetch.ContinueRequest, proceed)
}

func (r Route) edit(headers map[string]string) []*fetch.HeaderEntry {
	var edited []*fetch.HeaderEntry
	drop := slices.Clone(r.Remove)
	for _, h := range r.Headers {
		edited, drop = append(edited, &fetch.HeaderEntry{Name: h[0], Value: h[1]}), append(drop, h[0])
	}
	for name, value := range headers {
		if !slices.ContainsFunc(drop, func(other string) bool { return strings.EqualFold(name, other) }) {
			edited = append(edited, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return edited
}

func (s *session) onAuthRequired(e *pausedRequest) {
	c := s.page.c
	login := cmp.Or(c.credentials[e.Challenge.Origin], c.b.cfg.Emulation.login(e.Challenge.Origin))
	if e.Challenge.Source == "Proxy" {
		login = c.b.cfg.Proxy.login
	}
	// Being asked twice means that the password is wrong.
	attempt := string(e.Challenge.Source) + string(e.ID)
	answer := &fetch.AuthChallengeResponse{Response: "CancelAuth"}
	if login.user == "" {
		answer = s.page.modal.unanswered(e)
	} else if !slices.Contains(s.logins, attempt) {
		answer = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: login.user, Password: login.password}
		s.logins = append(s.logins[max(len(s.logins)-100, 0):], attempt)
	}
	rpc.Send(s.Session, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.ID, AuthChallengeResponse: answer})
}

// takeLogin moves the password of an address to the origin's credentials. Left
// in the address, it would show in replies and break the page's own fetches.
// It refuses an address that is blocked.
func (c *Context) takeLogin(ctx context.Context, address string) (string, error) {
	if err := c.checkAddress(address); err != nil {
		return "", err
	}
	u, err := url.Parse(address)
	if err != nil || u.User == nil {
		return address, nil //nolint:nilerr // the browser is the judge of odd addresses
	}
	login := credential{user: u.User.Username()}
	login.password, _ = u.User.Password()
	login.protect(c.state)
	u.User = nil
	return u.String(), c.changeInterception(ctx, func() { c.credentials[storagestate.OriginOf(address)] = login })
}
