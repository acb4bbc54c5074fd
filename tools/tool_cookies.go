package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

// maxListedValue keeps one long value from crowding out the rest of a list.
const maxListedValue = 1000

// listLines shows as many lines as fit.
func listLines(c *call, lines []string, none string) {
	size := 0
	for i, line := range lines {
		if size += len(line) + 1; size > maxText && i > 0 {
			c.resultf("%d more do not fit. Ask for them by name, or use browser_storage_state.", len(lines)-i)
			return
		}
		c.Results = append(c.Results, defuse(line))
	}
	if len(lines) == 0 {
		c.Results = append(c.Results, none)
	}
}

// pair writes a name and a value. Masking comes first, as a cut could hide a secret from it.
func pair(c *call, name, value string, limit int) string {
	return inline(c.session.Redact(name), maxListedValue) + "=" + inline(c.session.Redact(value), limit)
}

// hostOf drops the dot that marks a cookie for subdomains too.
func hostOf(domain string) string {
	return strings.TrimPrefix(strings.ToLower(strings.TrimSpace(domain)), ".")
}

type cookieListArgs struct {
	Domain string `arg:"domain" help:"Only this domain and those below it"`
	Path   string `arg:"path" help:"Only paths that start so"`
}

var cookieListTool = define(spec{
	name: "browser_cookie_list", title: "List cookies", effect: reads, capability: capStorage,
	description: "List the cookies of all sites.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *cookieListArgs) error {
	c.ran(step.Context.Do("cookies"))
	cookies, err := tabs.Cookies(ctx)
	if err != nil {
		return err
	}
	var lines []string
	for _, k := range cookies {
		if (a.Domain == "" || strings.HasSuffix("."+k.Domain, "."+hostOf(a.Domain))) && strings.HasPrefix(k.Path, a.Path) {
			lines = append(lines, fmt.Sprintf("%s (domain: %s, path: %s)", pair(c, k.Name, k.Value, maxListedValue), k.Domain, axtree.Inline(k.Path)))
		}
	}
	listLines(c, lines, "No cookies.")
	return nil
}))

type cookieNameArgs struct {
	Name string `arg:"name,required"`
}

var cookieGetTool = define(spec{
	name: "browser_cookie_get", title: "Get a cookie", effect: reads, capability: capStorage,
	description: "Show the cookies of one name, with their attributes.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *cookieNameArgs) error {
	c.ran(step.Context.Do("cookies"))
	cookies, err := tabs.Cookies(ctx)
	if err != nil {
		return err
	}
	var lines []string
	for _, k := range cookies {
		if k.Name != a.Name {
			continue
		}
		line := fmt.Sprintf("%s (domain: %s, path: %s, httpOnly: %t, secure: %t, sameSite: %s",
			pair(c, k.Name, k.Value, maxText), k.Domain, axtree.Inline(k.Path), k.HTTPOnly, k.Secure, k.SameSite)
		if k.Expires > 0 {
			line += ", expires: " + time.Unix(int64(k.Expires), 0).UTC().Format(time.RFC3339)
		}
		lines = append(lines, line+")")
	}
	listLines(c, lines, "No cookie is named "+quote(a.Name, 100)+".")
	return nil
}))

type cookieSetArgs struct {
	cookieNameArgs
	Value    string  `arg:"value,required"`
	Domain   string  `arg:"domain" help:"Default: the page's host. A leading dot adds subdomains"`
	Path     string  `arg:"path" doc:"Default: /"`
	Expires  float64 `arg:"expires" max:"253402300799" help:"Seconds since 1970" doc:"Default: the end of the session"`
	HTTPOnly bool    `arg:"httpOnly"`
	Secure   bool    `arg:"secure"`
	SameSite string  `arg:"sameSite" enum:"Strict,Lax,None"`
}

var cookieSetTool = define(spec{
	name: "browser_cookie_set", title: "Set a cookie", effect: changes, capability: capStorage,
	description: "Add or replace a cookie.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *cookieSetArgs) error {
	k := cdp.Cookie{Name: a.Name, Value: a.Value, Domain: a.Domain, Path: cmp.Or(a.Path, "/"), Expires: a.Expires, HTTPOnly: a.HTTPOnly, Secure: a.Secure, SameSite: a.SameSite}
	if p := tabs.Current(); p != nil && k.Domain == "" {
		if u, err := url.Parse(p.Info().URL); err == nil {
			k.Domain = u.Hostname()
		}
	}
	if k.Domain == "" {
		return errors.New("give domain, or open a page of the site first")
	}
	if err := tabs.SetCookies(ctx, []cdp.Cookie{k}); err != nil {
		return err
	}
	if k.Expired() {
		c.resultf("expires is in the past, so the cookie %s is gone.", quote(k.Name, 100))
	} else {
		c.resultf("Set the cookie %s for %s.", quote(k.Name, 100), inline(k.Domain, 200))
	}
	c.ran(step.Context.Do("addCookies", step.List{step.Object(step.With("name", k.Name).And("value", k.Value).And("domain", k.Domain).And("path", k.Path).
		AndIf(k.Expires > 0, "expires", math.RoundToEven(k.Expires)).AndIf(k.HTTPOnly, "httpOnly", true).
		AndIf(k.Secure, "secure", true).AndIf(k.SameSite != "", "sameSite", k.SameSite))}))
	return nil
}))

func deleteCookies(ctx context.Context, c *call, tabs *cdp.Context, filter step.Options, match func(cdp.Cookie) bool) error {
	count, err := tabs.DeleteCookies(ctx, match)
	if err == nil {
		c.resultf("Cookies removed: %d.", count)
		c.ran(step.Context.Do("clearCookies", filter))
	}
	return err
}

type cookieDeleteArgs struct {
	cookieNameArgs
	Domain string `arg:"domain" help:"Default: all"`
	Path   string `arg:"path" help:"Default: all"`
}

var cookieDeleteTool = define(spec{
	name: "browser_cookie_delete", title: "Delete a cookie", effect: changes, capability: capStorage,
	description: "Remove the cookies of one name.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *cookieDeleteArgs) error {
	filter := step.With("name", a.Name).AndIf(a.Domain != "", "domain", a.Domain).AndIf(a.Path != "", "path", a.Path)
	return deleteCookies(ctx, c, tabs, filter, func(k cdp.Cookie) bool {
		return k.Name == a.Name && (a.Domain == "" || hostOf(k.Domain) == hostOf(a.Domain)) && (a.Path == "" || k.Path == a.Path)
	})
}))

var cookieClearTool = define(spec{
	name: "browser_cookie_clear", title: "Clear cookies", effect: changes, capability: capStorage,
	description: "Remove the cookies of all sites.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, _ *noArgs) error {
	return deleteCookies(ctx, c, tabs, nil, func(cdp.Cookie) bool { return true })
}))
