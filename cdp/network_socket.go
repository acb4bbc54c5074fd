package cdp

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/internal/glob"
	"github.com/axwright/axwright/internal/origin"
)

// A WebSocket's handshake has events of its own, which this file turns into those
// of a request. Chrome cannot intercept one, but it can be offline for its address.

type socketEvent struct {
	networkEvent
	URL     string `json:"url"`
	Message string `json:"errorMessage"`
}

const socketType = "websocket"

// The two causes that a handshake's error can name.
var (
	socketStatus  = regexp.MustCompile(`response code: (\d{3})`)
	socketFailure = regexp.MustCompile(`net::ERR_\w+`)
)

func init() {
	listen(sessionEvents, network.WebSocketCreated.Method, func(s *session, e *socketEvent) {
		e.Type, e.Request.Method, e.Request.URL = socketType, http.MethodGet, e.URL
		s.onRequest(&e.networkEvent)
	})
	listen(sessionEvents, network.WebSocketHandshakeResponseReceived.Method, (*session).endHandshake)
	listen(sessionEvents, network.WebSocketFrameError.Method, func(s *session, e *socketEvent) {
		if m := socketStatus.FindStringSubmatch(e.Message); m != nil {
			status, _ := strconv.Atoi(m[1]) // three digits
			e.Response = &response{Status: status, StatusText: http.StatusText(status)}
		} else if e.Message == "Connection closed before receiving a handshake response" {
			e.ErrorText = "net::ERR_EMPTY_RESPONSE"
		} else {
			e.ErrorText = socketFailure.FindString(e.Message)
		}
		s.endHandshake(e)
	})
	listen(sessionEvents, network.WebSocketClosed.Method, (*session).endHandshake)
}

// endHandshake does nothing for a socket that has been opened.
func (s *session) endHandshake(e *socketEvent) {
	l := &s.page.network
	r := l.inflight[e.ID]
	if r == nil {
		return
	}
	if e.Response == nil && e.ErrorText == "" {
		e.ErrorText, e.Canceled = cmp.Or(e.Message, "net::ERR_ABORTED"), true
	}
	matches := func(route Route) bool { return route.Status != 0 && route.Match.MatchString(r.URL) }
	if c := s.page.c; e.ErrorText == "net::ERR_INTERNET_DISCONNECTED" && !c.storage.offline && slices.ContainsFunc(c.routes, matches) {
		e.Blocked = "a route matches it, and cannot answer a WebSocket"
	}
	r.sent = e.Timestamp - time.Since(r.Began).Seconds() // its first event has no time
	l.onResponse(s, &e.networkEvent)
	l.onEnded(s, &e.networkEvent)
}

// socketRules keeps WebSockets from the servers that a route stands in for, and
// from those that the origin lists forbid where there is no proxy. It needs b.mu.
func (c *Context) socketRules() (rules []origin.SocketRule) {
	for _, r := range c.routes {
		if r.Status != 0 {
			for _, pattern := range glob.Sockets(r.Pattern) {
				rules = append(rules, origin.SocketRule{Pattern: pattern, Blocks: true})
			}
		}
	}
	if c.b.guard.proxy == nil {
		rules = append(rules, c.b.cfg.Guard.Origins.SocketRules()...)
	}
	return rules
}
