package cdp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/storage"

	"github.com/axwright/axwright/cdp/rpc"
)

// slot is what makes two cookies the same one to the browser.
func slot(k Cookie) [4]string {
	return [4]string{k.Name, strings.Trim(k.Domain, "[]"), k.Path, k.PartitionKey}
}

// wireCookie is a cookie in the protocol, in both directions.
type wireCookie struct {
	Name      string     `json:"name"`
	Value     string     `json:"value"`
	Domain    string     `json:"domain"`
	Path      string     `json:"path"`
	Expires   float64    `json:"expires,omitzero"`
	HTTPOnly  bool       `json:"httpOnly"`
	Secure    bool       `json:"secure"`
	SameSite  string     `json:"sameSite,omitzero"`
	Partition *partition `json:"partitionKey,omitzero"`
}

type partition struct {
	Site  string `json:"topLevelSite"`
	Cross bool   `json:"hasCrossSiteAncestor"`
}

type cookieJar struct {
	Cookies []wireCookie           `json:"cookies"`
	Context proto.BrowserContextID `json:"browserContextId,omitzero"`
}

var (
	getCookies = proto.Command[storage.GetCookiesParams, cookieJar]{Method: storage.CommandGetCookies}
	setCookies = proto.Command[cookieJar, proto.Empty]{Method: storage.CommandSetCookies}
)

// home returns the browser context that the current tab is in.
func (c *Context) home() proto.BrowserContextID {
	if p := c.Current(); p != nil {
		if name := c.Isolation(p); name != "" {
			return c.named[name]
		}
	}
	return c.id
}

// Cookies returns the cookies of the current tab's context, by domain, path and name.
func (c *Context) Cookies(ctx context.Context) ([]Cookie, error) {
	if err := c.checkProfile(c.home()); err != nil {
		return nil, err
	}
	return c.cookiesIn(ctx, c.home())
}

func (c *Context) cookiesIn(ctx context.Context, home proto.BrowserContextID) ([]Cookie, error) {
	ctx, cancel := context.WithTimeout(ctx, c.b.cfg.NavigationTimeout)
	defer cancel()
	jar, err := rpc.Call(ctx, c.b.root, getCookies, storage.GetCookiesParams{BrowserContextID: home})
	if err != nil {
		return nil, fmt.Errorf("reading the cookies: %w", err)
	}
	cookies := make([]Cookie, len(jar.Cookies))
	for i, w := range jar.Cookies {
		cookies[i] = Cookie{
			Name: w.Name, Value: w.Value, Domain: w.Domain, Path: w.Path, Expires: w.Expires,
			HTTPOnly: w.HTTPOnly, Secure: w.Secure, SameSite: cmp.Or(w.SameSite, "Lax"),
		}
		if w.Partition != nil {
			cookies[i].PartitionKey, cookies[i].CrossSiteAncestor = w.Partition.Site, &w.Partition.Cross
		}
	}
	slices.SortFunc(cookies, func(a, b Cookie) int {
		return cmp.Or(cmp.Compare(a.Domain, b.Domain), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Name, b.Name))
	})
	return cookies, nil
}

// writeCookies sends each cookie by itself, since Chrome refuses a whole list
// for one that it does not like.
func (c *Context) writeCookies(ctx context.Context, home proto.BrowserContextID, cookies []Cookie) error {
	ctx, cancel := context.WithTimeout(ctx, c.b.cfg.NavigationTimeout)
	defer cancel()
	calls := make([]rpc.Pending[proto.Empty], len(cookies))
	for i, k := range cookies {
		w := wireCookie{k.Name, k.Value, k.Domain, k.Path, max(k.Expires, 0), k.HTTPOnly, k.Secure, k.SameSite, nil}
		if k.PartitionKey != "" {
			w.Partition = &partition{k.PartitionKey, k.CrossSiteAncestor == nil || *k.CrossSiteAncestor}
		}
		calls[i] = rpc.Send(c.b.root, setCookies, cookieJar{[]wireCookie{w}, home})
	}
	for _, call := range calls {
		if err := call.Err(ctx); err != nil && !rpc.Refused(err) {
			return fmt.Errorf("setting the cookies: %w", err)
		}
	}
	return nil
}

// putCookies sets cookies and returns the names of those that the browser
// dropped, which it does without a word.
func (c *Context) putCookies(ctx context.Context, home proto.BrowserContextID, cookies []Cookie) (refused []string, err error) {
	if len(cookies) == 0 {
		return nil, nil
	}
	if err := c.checkProfile(home); err != nil {
		return nil, err
	}
	if err := c.writeCookies(ctx, home, cookies); err != nil {
		return nil, err
	}
	now, err := c.cookiesIn(ctx, home)
	held := map[[4]string]string{}
	for _, k := range now {
		held[slot(k)] = k.Value
	}
	for _, k := range slices.Backward(cookies) {
		value, ok := held[slot(k)]
		if !ok { // an address or a one-word host has no subdomains, and loses the dot
			k.Domain = strings.TrimPrefix(k.Domain, ".")
			value, ok = held[slot(k)]
		}
		if (!ok || value != k.Value) && !k.Expired() {
			refused = append(refused, k.Name)
		}
	}
	return refused, err
}

const cookieRules = "sameSite None and names that start with __Secure- or __Host- need secure"

// SetCookies adds cookies to the current tab's context, or replaces them.
func (c *Context) SetCookies(ctx context.Context, cookies []Cookie) error {
	cookies = slices.Clone(cookies)
	for i, k := range cookies {
		var err error
		if cookies[i], err = k.Normalize(); err != nil {
			return fmt.Errorf("the cookie %s was not set: %w", quoted(k.Name), err)
		}
	}
	refused, err := c.putCookies(ctx, c.home(), cookies)
	if err == nil && len(refused) > 0 {
		err = fmt.Errorf("the browser refused the cookie %s. Check its domain; %s", quotedList(refused), cookieRules)
	}
	return err
}

// DeleteCookies removes the cookies that match, and counts them.
func (c *Context) DeleteCookies(ctx context.Context, match func(Cookie) bool) (int, error) {
	cookies, err := c.Cookies(ctx)
	if err != nil {
		return 0, err
	}
	cookies = slices.DeleteFunc(cookies, func(k Cookie) bool { return !match(k) })
	for i := range cookies {
		cookies[i].Expires = 1
	}
	return len(cookies), c.writeCookies(ctx, c.home(), cookies)
}
