package script

import (
	"cmp"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/glob"
)

type routeArgs struct {
	ID      int    `json:"id"`
	Pattern string `json:"pattern"`
	// Glob matches every URL of the route. The API decides in the end.
	Glob string `json:"glob"`
}

type heldArgs struct {
	ID int `json:"id"`
	cdp.RequestOverrides
	Reason  string          `json:"reason"`
	Answer  cdp.Fulfillment `json:"answer"`
	Path    string          `json:"path"`
	Timeout float64         `json:"timeout"`
}

type requestArgs struct {
	cdp.APIRequest
	Timeout    float64 `json:"timeout"`
	MaxRetries int     `json:"maxRetries"`
}

const (
	maxRetries = 10
	// maxListed is how many of a tab's latest requests a script can list.
	maxListed = 100
)

type bodyArgs struct {
	Index    int  `json:"index"`
	Received bool `json:"received"`
}

// onHeld is an operation on a held request, which with last is the one that lets it go.
func onHeld(last bool, do func(*asking, *cdp.InterceptedRequest, heldArgs) (any, error)) operation {
	return anyTime(onContext("route", func(a *asking, args heldArgs) (any, error) {
		held, ok := lookUp(a.Engine, a.things.held, args.ID, false)
		if !ok {
			return nil, errors.New("the route has been handled already")
		}
		value, err := do(a, held, args)
		lookUp(a.Engine, a.things.held, args.ID, last && err == nil)
		return value, err
	}))
}

func networkOperations() map[string]operation {
	return map[string]operation{
		"route": onContext("route", addRoute),
		"unroute": onContext("unroute", func(a *asking, args routeArgs) (any, error) {
			match, _ := lookUp(a.Engine, a.things.routes, args.ID, true)
			return nil, a.tabs.SetRoutes(a.ctx, slices.DeleteFunc(a.tabs.Routes(), func(r cdp.Route) bool { return r.Match == match }))
		}),
		"continue": onHeld(true, func(a *asking, h *cdp.InterceptedRequest, args heldArgs) (any, error) {
			return nil, h.Continue(a.ctx, args.RequestOverrides)
		}),
		"fetch": onHeld(false, func(a *asking, h *cdp.InterceptedRequest, args heldArgs) (any, error) {
			defer a.within(args.Timeout)()
			answer, err := h.Fetch(a.ctx, args.RequestOverrides)
			if len(answer.Body) > maxFile {
				return nil, fmt.Errorf("the response is over %d MB", maxFile>>20)
			}
			return answer, err
		}),
		"fallback": onHeld(true, func(_ *asking, h *cdp.InterceptedRequest, _ heldArgs) (any, error) { return nil, h.Fallback() }),
		"abort": onHeld(true, func(_ *asking, h *cdp.InterceptedRequest, args heldArgs) (any, error) {
			return nil, h.Abort(args.Reason)
		}),
		"fulfill": onHeld(true, fulfil),
		// It can do all that fetch in a page can, and reads any answer.
		"request": anyTime(onContext("evaluate navigate network_request", sendRequest)),
		"requests": anyTime(onPage("network_requests", func(a *asking, _ none) (any, error) {
			all, _ := a.tab.Requests(true)
			latest := all[max(len(all)-maxListed, 0):]
			for i, r := range latest {
				latest[i] = visibleRequest(a.rules, r)
			}
			return latest, nil
		})),
		"body": anyTime(onPage("network_request", func(a *asking, args bodyArgs) (any, error) {
			body, err := a.tab.Body(a.ctx, args.Index, args.Received)
			if len(body) > maxFile {
				return nil, fmt.Errorf("the body is over %d MB", maxFile>>20)
			}
			return body, err
		})),
	}
}

func sendRequest(a *asking, args requestArgs) (response any, err error) {
	if args.MaxRedirects < 0 || args.MaxRetries < 0 || args.MaxRetries > maxRetries {
		return nil, fmt.Errorf("maxRedirects must be 0 or more, and maxRetries from 0 to %d", maxRetries)
	}
	if strings.HasPrefix(args.URL, "/") || strings.HasPrefix(args.URL, ".") {
		whole, err := a.rules.URL(args.URL)
		if err != nil || !strings.HasPrefix(whole, "http") {
			return nil, fmt.Errorf("%.100q is relative, and no baseURL is set. Give the whole address", args.URL)
		}
		args.URL = whole
	}
	defer a.within(args.Timeout)()
	for left := args.MaxRetries; ; left-- {
		response, err = a.tabs.Send(a.ctx, a.tab, args.APIRequest, maxFile)
		if left == 0 || !errors.Is(err, cdp.ErrCutOff) {
			return response, err
		}
	}
}

func addRoute(a *asking, args routeArgs) (any, error) {
	match, err := glob.URL(args.Glob)
	if err != nil {
		return nil, errors.New("the URL pattern is not valid")
	}
	if err := a.tabs.AddRoute(a.ctx, a.subscription.Route(args.ID, a.tab, args.Pattern, match)); err != nil {
		return nil, err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.things.routes[args.ID] = match
	return nil, nil
}

func fulfil(a *asking, h *cdp.InterceptedRequest, args heldArgs) (any, error) {
	answer := args.Answer
	if answer.Status < 200 || answer.Status > 599 {
		return nil, errors.New("status must be from 200 to 599")
	}
	if args.Path != "" {
		paths, err := a.rules.Readable([]string{args.Path})
		if err == nil {
			answer.Body, err = readFile(paths[0], maxFile)
		}
		if err != nil {
			return nil, err
		}
		if answer.Headers == nil {
			answer.Headers = map[string]string{}
		}
		answer.Headers["content-type"] = cmp.Or(answer.Headers["content-type"], mime.TypeByExtension(filepath.Ext(args.Path)), http.DetectContentType(answer.Body))
	}
	return nil, h.Fulfil(a.ctx, answer)
}
