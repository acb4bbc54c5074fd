package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/glob"
	"github.com/axwright/axwright/internal/step"
)

type routeArgs struct {
	Pattern       string   `arg:"pattern,required" help:"URL glob, such as **/api/* or **/*.{png,jpg}"`
	Status        int      `arg:"status" min:"200" max:"599" help:"Answer with this status"`
	Body          *string  `arg:"body" help:"Answer with this body"`
	ContentType   string   `arg:"contentType" doc:"Of the answer"`
	Headers       []string `arg:"headers" help:"'Name: value', set on the answer or else on the request"`
	RemoveHeaders string   `arg:"removeHeaders" help:"Request headers to drop, comma-separated"`

	route cdp.Route
}

var headerLine = regexp.MustCompile("^\\s*([\\w!#$%&'*+.^`|~-]+)\\s*:[ \\t]*([^\\x00\\r\\n]*?)\\s*$")

func (a *routeArgs) check(*Executor) (err error) {
	a.route = cdp.Route{Pattern: a.Pattern, Status: a.Status, ContentType: a.ContentType}
	if a.Body != nil {
		a.route.Status, a.route.Body = cmp.Or(a.Status, 200), *a.Body
	}
	if a.ContentType != "" && a.route.Status == 0 {
		return errors.New("contentType is that of an answer. Give status or body too")
	}
	if !headerLine.MatchString("Content-Type: " + a.ContentType) {
		return fmt.Errorf("contentType must be one line, not %s", quote(a.ContentType, 60))
	}
	for _, header := range a.Headers {
		m := headerLine.FindStringSubmatch(header)
		if m == nil {
			return fmt.Errorf("headers must each be one line of the form \"Name: value\", not %s", quote(header, 60))
		}
		a.route.Headers = append(a.route.Headers, [2]string{m[1], m[2]})
	}
	a.route.Remove = strings.FieldsFunc(a.RemoveHeaders, func(r rune) bool { return r == ',' || r == ' ' })
	if a.route.Match, err = glob.URL(a.Pattern); err != nil {
		return fmt.Errorf("pattern %s is not a valid glob. Check that its braces match", quote(a.Pattern, 60))
	}
	return nil
}

var routeTool = define(spec{
	name: "browser_route", title: "Route requests", effect: changes, capability: capNetwork, export: exporting.routed,
	description: "Answer matching requests with a status or body, or else change their headers. The newest matching route applies.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *routeArgs) error {
	if err := tabs.AddRoute(ctx, a.route); err != nil {
		return err
	}
	c.resultf("Added a route for %s.", quote(a.Pattern, 200))
	return nil
}))

var routeListTool = define(spec{
	name: "browser_route_list", title: "List routes", effect: reads, capability: capNetwork,
	description: "List the routes.",
}, func(ctx context.Context, c *call, _ *noArgs) error {
	var lines []string
	if tabs := c.session.Running(); tabs != nil {
		for i, r := range tabs.Routes() {
			does := "changes request headers"
			if r.Scripted() {
				does = "is handled by a script"
			} else if r.Status != 0 {
				does = fmt.Sprintf("answers %d with %d bytes", r.Status, len(r.Body))
			}
			lines = append(lines, fmt.Sprintf("%d. %s %s", i+1, quote(r.Pattern, 100), does))
		}
	}
	if len(lines) == 0 {
		c.resultf("No routes.")
	}
	return deliverLog(ctx, c, "Routes", "", lines)
})

type unrouteArgs struct {
	Pattern string `arg:"pattern" help:"As given to browser_route; none removes all"`
}

var unrouteTool = define(spec{
	name: "browser_unroute", title: "Remove routes", effect: changes, capability: capNetwork, export: exporting.unrouted,
	description: "Remove routes.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *unrouteArgs) error {
	before := len(tabs.Routes())
	kept := slices.DeleteFunc(tabs.Routes(), func(r cdp.Route) bool { return a.Pattern == "" || r.Pattern == a.Pattern })
	if a.Pattern != "" && len(kept) == before {
		return fmt.Errorf("no route has the pattern %s. See browser_route_list", quote(a.Pattern, 200))
	}
	if err := tabs.SetRoutes(ctx, kept); err != nil {
		return err
	}
	c.resultf("Routes removed: %d.", before-len(kept))
	return nil
}))

type networkStateArgs struct {
	State string `arg:"state,required" enum:"online,offline"`
}

var networkStateTool = define(spec{
	name: "browser_network_state_set", title: "Go offline or online", effect: changes, capability: capNetwork,
	description: "Cut all tabs off the network, or put them back.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *networkStateArgs) error {
	if err := tabs.SetOffline(ctx, a.State == "offline"); err != nil {
		return err
	}
	c.show(lookIfChanged)
	c.resultf("The browser is %s.", a.State)
	c.ran(step.Context.Do("setOffline", a.State == "offline"))
	return nil
}))
