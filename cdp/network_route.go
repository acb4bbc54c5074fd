package cdp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"golang.org/x/net/http/httpguts"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// InterceptedRequest is a request that waits for a script's route handler. Its
// methods are safe for any goroutine.
type InterceptedRequest struct {
	Route    int               `json:"route"` // the script's number for its handler
	URL      string            `json:"url"`
	Method   string            `json:"method"`
	Type     string            `json:"type"`
	Headers  map[string]string `json:"headers"`
	PostData string            `json:"-"`
	Body     []byte            `json:"body"`  // PostData, which as text may have lost bytes
	Frame    string            `json:"frame"` // as in Request

	w       *Subscription
	s       *session
	event   *pausedRequest
	earlier []Route
}

// Route returns a route that holds the matching requests of one tab, or with a
// nil tab of all, and reports them as events.
func (w *Subscription) Route(number int, only *Page, pattern string, match *regexp.Regexp) Route {
	return Route{Pattern: pattern, Match: match, holder: w, hold: func(s *session, e *pausedRequest, earlier []Route) {
		switch waiter := w.fetching[e.ID]; {
		case waiter != nil:
			waiter <- e
			delete(w.fetching, e.ID)
		case w.closed || only != nil && s.page != only || e.Status != 0 || e.Failure != "":
			s.applyRoutes(e, earlier)
		case e.Request.Method == http.MethodOptions && e.Request.Headers["Access-Control-Request-Method"] != "":
			// As in Playwright, handlers see the request and not its preflight.
			s.applyRoutes(e, []Route{{Match: match, Status: http.StatusNoContent}})
		default:
			r := e.Request
			h := &InterceptedRequest{
				Route: number, URL: r.URL, Method: r.Method, Type: strings.ToLower(e.Type), Headers: r.Headers, PostData: r.PostData,
				w: w, s: s, event: e, earlier: earlier,
			}
			for _, part := range r.Parts {
				h.Body = append(h.Body, part.Bytes...)
			}
			if e.Frame != s.page.frames.main.id {
				h.Frame = string(e.Frame)
			}
			w.held[h] = true
			w.tell(PageEvent{Kind: "route", Page: s.page, Held: h})
		}
	}}
}

const maxRoutes = 200

// AddRoute adds a route, which comes before all that are there.
func (c *Context) AddRoute(ctx context.Context, r Route) error {
	routes := c.Routes()
	if len(routes) >= maxRoutes {
		return remedy.Unroute.Errorf("there are %d routes already, which is the limit", maxRoutes)
	}
	return c.SetRoutes(ctx, append(routes, r))
}

// Scripted reports whether a script's handler decides what the route does.
func (r Route) Scripted() bool { return r.hold != nil }

// release ends the hold with answer, which runs under b.mu.
func (h *InterceptedRequest) release(answer func()) (err error) {
	h.w.c.b.update(func() {
		if !h.w.held[h] {
			err = errors.New("the route has been handled already")
			return
		}
		delete(h.w.held, h)
		answer()
	})
	return err
}

// RequestOverrides is what a handler changes of a request. The URL is not among it,
// so that a route cannot lead round the origin rules.
type RequestOverrides struct {
	Method   string            `json:"method"`
	Headers  map[string]string `json:"headers"`
	PostData []byte            `json:"postData"`
}

// headerEntries checks what Chrome would refuse, which would leave the request paused.
func headerEntries(headers map[string]string) (entries []*fetch.HeaderEntry, err error) {
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		if !httpguts.ValidHeaderFieldName(name) || strings.ContainsAny(headers[name], "\x00\r") {
			return nil, fmt.Errorf("%.60q is not a valid header", name)
		}
		for value := range strings.SplitSeq(headers[name], "\n") {
			entries = append(entries, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	return entries, nil
}

func (h *InterceptedRequest) continuation(a RequestOverrides) (fetch.ContinueRequestParams, error) {
	headers, err := headerEntries(a.Headers)
	return fetch.ContinueRequestParams{RequestID: h.event.ID, Method: a.Method, Headers: headers, PostData: a.PostData}, err
}

// Continue sends the request on to the network.
func (h *InterceptedRequest) Continue(ctx context.Context, a RequestOverrides) error {
	params, err := h.continuation(a)
	if err != nil {
		return err
	}
	return h.answer(ctx, func() rpc.Pending[proto.Empty] { return rpc.Send(h.s.Session, fetch.ContinueRequest, params) })
}

// answer ends the hold with send, and waits for Chrome's verdict. That the page has given the request up is no failure.
func (h *InterceptedRequest) answer(ctx context.Context, send func() rpc.Pending[proto.Empty]) error {
	var sent rpc.Pending[proto.Empty]
	if err := h.release(func() { sent = send() }); err != nil {
		return err
	}
	err := sent.Err(ctx)
	if !rpc.Refused(err) || strings.Contains(err.Error(), "InterceptionId") {
		return nil
	}
	rpc.Send(h.s.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: h.event.ID, ErrorReason: "Failed"})
	return err
}

// Fallback leaves the request to the older routes.
func (h *InterceptedRequest) Fallback() error {
	return h.release(func() { h.s.applyRoutes(h.event, h.earlier) })
}

var abortReasons = []network.ErrorReason{
	"Failed", "Aborted", "TimedOut", "AccessDenied", "ConnectionClosed", "ConnectionReset", "ConnectionRefused", "ConnectionAborted",
	"ConnectionFailed", "NameNotResolved", "InternetDisconnected", "AddressUnreachable", "BlockedByClient", "BlockedByResponse",
}

// Abort fails the request, for a reason such as failed or timedout.
func (h *InterceptedRequest) Abort(reason string) error {
	i := slices.IndexFunc(abortReasons, func(r network.ErrorReason) bool { return strings.EqualFold(string(r), reason) })
	if i < 0 {
		return fmt.Errorf("%.40q is not an error code. Use one such as failed or timedout", reason)
	}
	return h.release(func() {
		rpc.Send(h.s.Session, fetch.FailRequest, fetch.FailRequestParams{RequestID: h.event.ID, ErrorReason: abortReasons[i]})
	})
}

// Fulfillment is the response to a held request.
type Fulfillment struct {
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"` // names in lower case
	Body    []byte            `json:"body"`
}

// Fulfil answers the request.
func (h *InterceptedRequest) Fulfil(ctx context.Context, a Fulfillment) error {
	headers, err := headerEntries(a.Headers)
	if err != nil {
		return err
	}
	if origin := h.Headers["Origin"]; origin != "" && a.Headers["access-control-allow-origin"] == "" {
		headers = append(headers, &fetch.HeaderEntry{Name: "Access-Control-Allow-Origin", Value: origin}, &fetch.HeaderEntry{Name: "Access-Control-Allow-Credentials", Value: "true"})
	}
	return h.answer(ctx, func() rpc.Pending[proto.Empty] {
		return rpc.Send(h.s.Session, fulfil, fulfilment{h.event.ID, a.Status, headers, append([]byte{}, a.Body...)})
	})
}

// Fetch lets the browser send the request, and holds it again with the response.
func (h *InterceptedRequest) Fetch(ctx context.Context, a RequestOverrides) (Fulfillment, error) {
	params, err := h.continuation(a)
	if err != nil {
		return Fulfillment{}, err
	}
	params.InterceptResponse = new(true)
	b, paused := h.w.c.b, make(chan *pausedRequest, 1)
	ctx, cancel := context.WithTimeoutCause(ctx, b.cfg.NavigationTimeout, errors.New("the server did not answer in time"))
	defer cancel()
	defer b.update(func() { delete(h.w.fetching, h.event.ID) })
	b.update(func() { h.w.fetching[h.event.ID] = paused })
	if err := rpc.Send(h.s.Session, fetch.ContinueRequest, params).Err(ctx); err != nil {
		return Fulfillment{}, err
	}
	var e *pausedRequest
	select {
	case e = <-paused:
	case <-ctx.Done():
		return Fulfillment{}, context.Cause(ctx)
	}
	if e.Failure != "" {
		return Fulfillment{}, errors.New("the request failed: " + e.Failure)
	}
	answer := Fulfillment{Status: e.Status, Headers: map[string]string{}}
	for _, header := range e.ResponseHeaders {
		name := strings.ToLower(header.Name)
		answer.Headers[name] = strings.TrimPrefix(answer.Headers[name]+"\n"+header.Value, "\n")
	}
	if e.Status/100 == 3 {
		return answer, nil // a redirect has no body to ask for
	}
	body, err := rpc.Call(ctx, h.s.Session, fetch.GetResponseBody, fetch.GetResponseBodyParams{RequestID: e.ID})
	answer.Body = body.Body
	return answer, err
}
