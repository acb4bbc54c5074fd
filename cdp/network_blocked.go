package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/egress"
	"github.com/axwright/axwright/internal/origin"
	"github.com/axwright/axwright/internal/remedy"
)

// This file stops the requests that the guard's proxy cannot, and says what was stopped.

// ResourceKinds returns what Guard.Skipped may hold.
func ResourceKinds() []string { return []string{"image", "font", "media", "stylesheet"} }

func (g Guard) skips(resourceType string) bool {
	return slices.Contains(g.Skipped, strings.ToLower(resourceType))
}

// blocks reports whether the origin lists forbid a web address.
func (g Guard) blocks(address string) bool {
	to, known := origin.Of(address)
	return known && g.Origins.Refusal(to) != ""
}

// connectGuard runs once the browser answers, before any tab is used. The
// browser's own Fetch domain sees the requests of every target, after the routes.
func (b *Browser) connectGuard(ctx context.Context) error {
	b.guard.owner.Store(b.context)
	g := b.cfg.Guard
	var patterns []*fetch.RequestPattern
	for _, kind := range g.Skipped {
		patterns = append(patterns, &fetch.RequestPattern{URLPattern: "http*", ResourceType: network.ResourceType(strings.ToUpper(kind[:1]) + kind[1:])})
	}
	if b.guard.proxy == nil {
		for _, port := range g.ownPorts {
			patterns = append(patterns, &fetch.RequestPattern{URLPattern: "*:" + strconv.Itoa(port) + "/*"})
		}
		if !g.Origins.Open() || slices.Contains(g.ownPorts, 80) || slices.Contains(g.ownPorts, 443) {
			patterns = []*fetch.RequestPattern{{URLPattern: "http*"}}
		}
	}
	if len(patterns) == 0 {
		return nil
	}
	_, err := rpc.Call(ctx, b.root, fetch.Enable, fetch.EnableParams{Patterns: patterns})
	return err
}

func init() {
	listen(browserEvents, fetch.RequestPaused.Method, (*Browser).onGuardedRequest)
}

func (b *Browser) onGuardedRequest(e *pausedRequest) {
	fail := func(reason network.ErrorReason) {
		rpc.Send(b.root, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.ID, ErrorReason: reason})
	}
	g := b.cfg.Guard
	to, known := origin.Of(e.Request.URL)
	switch {
	case b.attached() && !b.ownsFrame(e.Frame):
		rpc.Send(b.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
	case g.skips(e.Type):
		fail(network.ErrorReasonAborted) // the one reason that leaves the console alone
	case !known && g.restricts() || g.Origins.Refusal(to) != "":
		fail(network.ErrorReasonBlockedByClient)
	default:
		go func() { // the name may have to be looked up
			ctx, cancel := context.WithTimeout(context.Background(), b.cfg.NavigationTimeout)
			defer cancel()
			if g.rules().IsService(ctx, to) {
				fail(network.ErrorReasonBlockedByClient)
			} else {
				rpc.Send(b.root, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: e.ID})
			}
		}()
	}
}

// isBrowsersOwn reports whether Chrome calls the host unasked. A page's request
// to it is still reported, as a failed one.
func isBrowsersOwn(address string) bool {
	host, _, _ := strings.Cut(address, ":")
	return slices.ContainsFunc([]string{".google.com", ".googleapis.com", ".gstatic.com", ".gvt1.com"}, func(domain string) bool {
		return strings.HasSuffix(host, domain)
	})
}

func addressOf(url string) string {
	to, _ := origin.Of(url)
	return to.Address()
}

// noteBlocked reports a connection that the proxy refused. It needs b.mu.
func (c *Context) noteBlocked(address, reason string) {
	told := slices.ContainsFunc(c.events.list, func(e Event) bool {
		return e.Kind == Notice && e.URL == address || e.Kind == RequestFailed && addressOf(e.Request.URL) == address
	})
	switch {
	case told, c.storage.originTab != nil && slices.Contains(c.guard.stoodIn, address): // Chrome connects ahead of a navigation
	case len(c.events.list) >= maxEvents:
		c.events.dropped++
	default:
		c.emit(Event{Kind: Notice, URL: address, Text: fmt.Sprintf("Blocked a connection to %s: %s.", address, reason)})
	}
}

// cause returns what lies behind the browser's error for an address: an
// egress.Refusal, another failure of the proxy, or nil. It needs b.mu.
func (c *Context) cause(url, errorText string) error {
	g := c.b.cfg.Guard
	to, known := origin.Of(url)
	if !known || !c.b.cfg.proxied() || errorText == "net::ERR_ABORTED" {
		return nil
	}
	if reason := g.Origins.Refusal(to); reason != "" {
		return egress.Refusal(reason)
	}
	proxy := c.egress()
	switch errorText, _, _ = strings.Cut(strings.TrimPrefix(errorText, "net::ERR_"), "."); errorText {
	case "BLOCKED_BY_CLIENT":
		if proxy == nil && slices.Contains(g.ownPorts, to.Port) {
			return egress.ErrOwnPort
		}
	case "SOCKS_CONNECTION_FAILED", "EMPTY_RESPONSE", "CONNECTION_CLOSED", "CONNECTION_RESET", "CONNECTION_ABORTED", "SOCKET_NOT_CONNECTED":
		if proxy != nil {
			return proxy.Failure(to.Address())
		}
	}
	return nil
}

// explainRequest corrects a failed request's entry for what the guard did to
// it. It needs b.mu.
func (p *Page) explainRequest(r *Request) {
	c := p.c
	if c.b.cfg.Guard.skips(r.Type) && r.Failure == "net::ERR_ABORTED" {
		r.Failure, r.StatusText = "", "skipped"
		return
	}
	err := c.cause(r.URL, r.Failure)
	if refusal, ok := errors.AsType[egress.Refusal](err); ok {
		r.Failure = "blocked: " + string(refusal)
		// The request's own event says more than the proxy's notice.
		address := addressOf(r.URL)
		if p == c.current {
			c.events.withdraw(func(e Event) bool { return e.Kind == Notice && e.URL == address })
		}
	} else if err != nil {
		r.Failure = egress.NetError(err)
	}
}

func denied(address string, refusal egress.Refusal) error {
	return classify(ErrDenied, "the address %s is blocked: it is %s. Stay on the allowed sites, or ask the user to change that", axtree.Inline(axtree.Clip(address, 200)), refusal)
}

// checkAddress refuses a navigation before the tab has left its page.
func (c *Context) checkAddress(address string) error {
	to, known := origin.Of(address)
	reason := c.b.cfg.Guard.Origins.Refusal(to)
	if !known || reason == "" {
		return nil
	}
	c.b.mu.Lock()
	defer c.b.mu.Unlock()
	// The origin tab asks no server, and a storage state may hold any origin.
	if c.storage.originTab != nil && strings.HasSuffix(address, originTabPath) {
		c.guard.stoodIn = append(c.guard.stoodIn[max(len(c.guard.stoodIn)-maxEvents, 0):], to.Address())
		return nil
	}
	return denied(to.String(), egress.Refusal(reason))
}

// explainFailure returns the real error of a navigation that the guard failed,
// perhaps after a redirect, or nil.
func (p *Page) explainFailure(address, errorText string) error {
	if _, known := origin.Of(address); !known {
		return nil
	}
	hop := address
	err := read(p.b, func() error {
		for _, r := range p.network.requests.All() {
			if r.Type == "document" && r.frame == p.frames.main.id {
				hop = r.URL
			}
		}
		return p.c.cause(hop, errorText)
	})
	if refusal, ok := errors.AsType[egress.Refusal](err); ok {
		return denied(strings.TrimSuffix(hop, originTabPath), refusal)
	}
	if errors.Is(err, egress.ErrProxyLogin) {
		return remedy.ProxyLogin.Errorf("the proxy asks for a login (407)")
	}
	if err != nil {
		return p.loadError(address, egress.NetError(err))
	}
	return nil
}
