package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

// maxListedValue keeps one long value from crowding out the rest of a list.
const maxListedValue = 1000

func (c *call) cookies(ctx context.Context) ([]cdp.Cookie, error) {
	tabs, err := c.context(ctx)
	if err != nil {
		return nil, err
	}
	c.ran("await page.context().cookies();")
	return tabs.Cookies(ctx)
}

// listLines shows as many lines as fit.
func (c *call) listLines(lines []string, none string) {
	size := 0
	for i, line := range lines {
		if size += len(line) + 1; size > maxText && i > 0 {
			c.resultf("%d more do not fit. Ask for them by name, or use browser_storage_state.", len(lines)-i)
			return
		}
		c.results = append(c.results, defuse(line))
	}
	if len(lines) == 0 {
		c.results = append(c.results, none)
	}
}

// pair writes a name and a value. Masking comes first, as a cut could hide a secret from it.
func (c *call) pair(name, value string, limit int) string {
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
}, func(ctx context.Context, c *call, a *cookieListArgs) error {
	cookies, err := c.cookies(ctx)
	if err != nil {
		return err
	}
	var lines []string
	for _, k := range cookies {
		if (a.Domain == "" || strings.HasSuffix("."+k.Domain, "."+hostOf(a.Domain))) && strings.HasPrefix(k.Path, a.Path) {
			lines = append(lines, fmt.Sprintf("%s (domain: %s, path: %s)", c.pair(k.Name, k.Value, maxListedValue), k.Domain, axtree.Inline(k.Path)))
		}
	}
	c.listLines(lines, "No cookies.")
	return nil
})

type cookieNameArgs struct {
	Name string `arg:"name,required"`
}

var cookieGetTool = define(spec{
	name: "browser_cookie_get", title: "Get a cookie", effect: reads, capability: capStorage,
	description: "Show the cookies of one name, with their attributes.",
}, func(ctx context.Context, c *call, a *cookieNameArgs) error {
	cookies, err := c.cookies(ctx)
	if err != nil {
		return err
	}
	var lines []string
	for _, k := range cookies {
		if k.Name != a.Name {
			continue
		}
		line := fmt.Sprintf("%s (domain: %s, path: %s, httpOnly: %t, secure: %t, sameSite: %s",
			c.pair(k.Name, k.Value, maxText), k.Domain, axtree.Inline(k.Path), k.HTTPOnly, k.Secure, k.SameSite)
		if k.Expires > 0 {
			line += ", expires: " + time.Unix(int64(k.Expires), 0).UTC().Format(time.RFC3339)
		}
		lines = append(lines, line+")")
	}
	c.listLines(lines, "No cookie is named "+quote(a.Name, 100)+".")
	return nil
})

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

func cookieCode(k cdp.Cookie) string {
	fields := []string{"name: " + js(k.Name), "value: " + js(k.Value), "domain: " + js(k.Domain), "path: " + js(k.Path)}
	if k.Expires > 0 {
		fields = append(fields, fmt.Sprintf("expires: %.0f", k.Expires))
	}
	if k.HTTPOnly {
		fields = append(fields, "httpOnly: true")
	}
	if k.Secure {
		fields = append(fields, "secure: true")
	}
	if k.SameSite != "" {
		fields = append(fields, "sameSite: "+js(k.SameSite))
	}
	return "await page.context().addCookies([" + jsOptions(fields...) + "]);"
}

var cookieSetTool = define(spec{
	name: "browser_cookie_set", title: "Set a cookie", effect: changes, capability: capStorage,
	description: "Add or replace a cookie.",
}, func(ctx context.Context, c *call, a *cookieSetArgs) error {
	tabs, err := c.context(ctx)
	if err != nil {
		return err
	}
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
	c.ran(cookieCode(k))
	return nil
})

func (c *call) deleteCookies(ctx context.Context, filter []string, match func(cdp.Cookie) bool) error {
	tabs, err := c.context(ctx)
	if err != nil {
		return err
	}
	count, err := tabs.DeleteCookies(ctx, match)
	if err == nil {
		c.resultf("Cookies removed: %d.", count)
		c.ran("await page.context().clearCookies(" + jsOptions(filter...) + ");")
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
}, func(ctx context.Context, c *call, a *cookieDeleteArgs) error {
	filter := []string{"name: " + js(a.Name)}
	if a.Domain != "" {
		filter = append(filter, "domain: "+js(a.Domain))
	}
	if a.Path != "" {
		filter = append(filter, "path: "+js(a.Path))
	}
	return c.deleteCookies(ctx, filter, func(k cdp.Cookie) bool {
		return k.Name == a.Name && (a.Domain == "" || hostOf(k.Domain) == hostOf(a.Domain)) && (a.Path == "" || k.Path == a.Path)
	})
})

var cookieClearTool = define(spec{
	name: "browser_cookie_clear", title: "Clear cookies", effect: changes, capability: capStorage,
	description: "Remove the cookies of all sites.",
}, func(ctx context.Context, c *call, _ *noArgs) error {
	return c.deleteCookies(ctx, nil, func(cdp.Cookie) bool { return true })
})
