package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/rpc"
)

// ProtocolSession is a script's own DevTools session with one tab. What it turns
// on or overrides is apart from ours, and ends with it.
type ProtocolSession struct {
	w       *Subscription
	page    *Page
	id      target.SessionID
	session *rpc.Session
}

// ProtocolEvent is an event of a ProtocolSession.
type ProtocolEvent struct {
	Session string          `json:"session"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
}

// A script may send only what is known to stay inside its tab and its context.
// A list of what does not would miss what the next Chrome adds.
var (
	openDomains = strings.Fields(`Accessibility Animation Audits CSS DOM DOMDebugger DOMSnapshot Debugger DeviceOrientation Emulation HeapProfiler
		LayerTree Log Media Overlay Performance PerformanceTimeline Profiler Runtime WebAudio WebAuthn`)
	openMethods = map[string]string{
		"Browser": "getVersion",
		"Input":   "dispatchMouseEvent dispatchTouchEvent imeSetComposition insertText synthesizePinchGesture synthesizeScrollGesture synthesizeTapGesture",
		"Network": `enable disable clearBrowserCache clearBrowserCookies deleteCookies emulateNetworkConditions emulateNetworkConditionsByRule
			getAllCookies getCookies getRequestPostData getResponseBody overrideNetworkState setBlockedURLs setBypassServiceWorker setCacheDisabled
			setCookie setCookies setExtraHTTPHeaders setUserAgentOverride`,
		"Page": `enable disable addScriptToEvaluateOnNewDocument bringToFront captureScreenshot captureSnapshot getAppManifest getFrameTree getLayoutMetrics
			getNavigationHistory getResourceContent getResourceTree printToPDF reload removeScriptToEvaluateOnNewDocument setBypassCSP
			setLifecycleEventsEnabled setWebLifecycleState stopLoading`,
	}
	// closedMethods have the reason, by method or by domain.
	closedMethods = map[string]string{
		"Browser": "it reaches other sessions", "Target": "it reaches other sessions", "Tracing": "it records other sessions",
		"Storage":                 "it can name another session's context. Use context.cookies or context.storageState",
		"Fetch":                   "it would get round the origin rules. Use page.route",
		"Page.navigate":           "it would get round the rules for addresses. Use page.goto",
		"DOM.setFileInputFiles":   "it would get round the rules for files. Use setInputFiles",
		"DOM.getFileInfo":         "it would get round the rules for files",
		"Input.dispatchDragEvent": "it would get round the rules for files. Use dragTo",
		"Input.dispatchKeyEvent":  "it could paste what another session has copied. Use page.keyboard",
		"Emulation.addScreen":     "screens are shared with other sessions", "Emulation.removeScreen": "screens are shared with other sessions",
		"Emulation.updateScreen": "screens are shared with other sessions", "Emulation.setPrimaryScreen": "screens are shared with other sessions",
	}
)

func checkMethod(method string) error {
	domain, name, _ := strings.Cut(method, ".")
	reason := closedMethods[method]
	switch {
	case reason != "":
	case slices.Contains(openDomains, domain), slices.Contains(strings.Fields(openMethods[domain]), name):
		return nil
	case closedMethods[domain] != "":
		reason = closedMethods[domain]
	default:
		reason = "it is not among the commands that are known to stay inside this session"
	}
	return classify(ErrDenied, "%s is refused: %s", quoted(method), reason)
}

const maxProtocolSessions = 50

// attaching is kept for a tab while a script asks for a session with it.
type attaching struct{ session *ProtocolSession }

// Attach opens a session with a tab, whose events go to the subscription.
func (w *Subscription) Attach(ctx context.Context, p *Page) (*ProtocolSession, error) {
	if read(p.b, func() int { return len(w.attached) }) >= maxProtocolSessions {
		return nil, fmt.Errorf("there are %d CDP sessions already, which is the limit. Detach some", maxProtocolSessions)
	}
	s := &ProtocolSession{w: w, page: p}
	p.b.update(func() { kept[attaching](p).session = s })
	defer p.b.update(func() { kept[attaching](p).session = nil })
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	_, err := rpc.Call(ctx, p.b.root, target.AttachToTarget, target.AttachToTargetParams{TargetID: p.id, Flatten: new(true)})
	if err == nil && read(p.b, func() bool { return s.session == nil }) {
		err = errors.New("the browser did not announce the session")
	}
	return s, err
}

// takeSession reports whether a second attachment to a tab is a script's. It needs b.mu.
func (p *Page) takeSession(e *target.EventAttachedToTarget) bool {
	s := kept[attaching](p).session
	if s == nil || s.session != nil {
		return false
	}
	s.id, s.w.attached = e.SessionID, append(s.w.attached, s)
	s.session = p.b.root.Attach(s.id, func(method string, params []byte) {
		p.b.update(func() {
			s.w.tell(PageEvent{Kind: "protocol", Page: p, Protocol: &ProtocolEvent{s.ID(), method, slices.Clone(params)}})
		})
	})
	return true
}

// ID is the Session of the session's events.
func (s *ProtocolSession) ID() string { return string(s.id) }

// Send runs a command, unless it could leave the context or get round its guard.
func (s *ProtocolSession) Send(ctx context.Context, method string, params json.RawMessage) (json.RawMessage, error) {
	if err := cmp.Or(checkMethod(method), s.page.c.checkReach(method)); err != nil {
		return nil, err
	}
	p := s.page
	ctx, cancel := p.withLongTimeout(ctx)
	defer cancel()
	ctx, stop := p.b.until(ctx, func() error {
		if p.closed {
			return rpc.ErrDetached
		}
		return nil
	})
	defer stop()
	return rpc.Call(ctx, s.session, proto.Command[json.RawMessage, json.RawMessage]{Method: method}, params)
}

// Detach ends the session.
func (s *ProtocolSession) Detach() {
	b := s.page.b
	b.update(func() {
		s.w.attached = slices.DeleteFunc(s.w.attached, func(other *ProtocolSession) bool { return other == s })
	})
	rpc.Send(b.root, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: s.id})
	s.session.End(errors.New("the CDP session has been detached"))
}
