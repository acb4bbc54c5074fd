package cdp

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/audits"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/sourcemap"
	"github.com/axwright/axwright/cdp/rpc"
)

// maxIssues is how many issues one page may tell of.
const maxIssues = 20

// toldIssues are the keys of those since the tab last set out for a page.
type toldIssues struct{ keys []string }

// issueAdded has the kinds of issue that explain a failure.
type issueAdded struct {
	Issue struct {
		Details struct {
			Cookie *audits.CookieIssueDetails                `json:"cookieIssueDetails"`
			Mixed  *audits.MixedContentIssueDetails          `json:"mixedContentIssueDetails"`
			Policy *audits.ContentSecurityPolicyIssueDetails `json:"contentSecurityPolicyIssueDetails"`
		} `json:"details"`
	} `json:"issue"`
}

func init() {
	onSetUp(func(s *session) { rpc.Send(s.Session, audits.Enable, proto.Empty{}) })
	listen(sessionEvents, audits.IssueAdded.Method, (*session).onIssue)
	listen(sessionEvents, page.FrameStartedNavigating.Method, func(s *session, e *page.EventFrameStartedNavigating) {
		if e.FrameID == s.page.frames.main.id {
			kept[toldIssues](s.page).keys = nil
		}
	})
}

// isIssue reports whether one of Chrome's own errors comes as an issue too.
func isIssue(text string) bool {
	return strings.HasPrefix(text, "Mixed Content: ") && strings.Contains(text, "This request has been blocked") ||
		strings.Contains(text, "violates the following Content Security Policy")
}

func (s *session) onIssue(e *issueAdded) {
	var m ConsoleMessage
	var key string
	switch d := e.Issue.Details; {
	case d.Cookie != nil:
		key, m.Text = s.page.cookieIssue(d.Cookie)
	case d.Mixed != nil && d.Mixed.ResolutionStatus == audits.MixedContentResolutionStatusMixedContentBlocked:
		m.Text = "Mixed content: an HTTPS page may not load " + axtree.Clip(d.Mixed.InsecureURL, 200)
	case d.Policy != nil && !d.Policy.IsReportOnly:
		m.Text = policyIssue(d.Policy)
		if at := d.Policy.SourceCodeLocation; at != nil && at.ScriptID != "" {
			m.site = s.callSite([]sourcemap.Frame{{ScriptID: string(at.ScriptID), URL: at.URL, Line: int(at.LineNumber), Column: int(at.ColumnNumber)}})
		}
	}
	told, key := kept[toldIssues](s.page), cmp.Or(key, m.Text)
	if m.Text != "" && len(told.keys) < maxIssues && !slices.Contains(told.keys, key) {
		told.keys = append(told.keys, key)
		s.page.c.emit(Event{Kind: Issue, Page: s.page, Text: m.Text, Message: m})
	}
}

// policyIssue leaves out eval and Trusted Types' sinks, which throw an error that says the same.
func policyIssue(d *audits.ContentSecurityPolicyIssueDetails) string {
	what := axtree.Clip(d.BlockedURL, 200)
	switch d.ContentSecurityPolicyViolationType {
	case "kEvalViolation", "kWasmEvalViolation", "kTrustedTypesSinkViolation":
		return ""
	case "kInlineViolation":
		what = "inline code"
	}
	return fmt.Sprintf("The Content Security Policy's %s blocked %s", axtree.Clip(d.ViolatedDirective, 100), cmp.Or(what, "something"))
}

var cookieReasons = map[audits.CookieExclusionReason]string{
	"ExcludeSameSiteUnspecifiedTreatedAsLax": "the request is cross-site, and the cookie lacks SameSite=None; Secure",
	"ExcludeSameSiteNoneInsecure":            "SameSite=None needs Secure",
	"ExcludeSameSiteLax":                     "the request is cross-site, and the cookie is SameSite=Lax",
	"ExcludeSameSiteStrict":                  "the request is cross-site, and the cookie is SameSite=Strict",
	"ExcludeDomainNonASCII":                  "its domain is not ASCII",
	"ExcludeThirdPartyPhaseout":              "the browser blocks third-party cookies",
	"ExcludePortMismatch":                    "it was set on another port",
	"ExcludeSchemeMismatch":                  "it was set under another scheme",
}

// cookieIssue never has the cookie's value. It needs b.mu.
func (p *Page) cookieIssue(d *audits.CookieIssueDetails) (key, text string) {
	if len(d.CookieExclusionReasons) == 0 || d.Cookie == nil {
		return "", ""
	}
	// Other sites' images and scripts are refused cookies all the time, and do without.
	if d.Request != nil {
		for _, r := range slices.Backward(p.network.requests.All()) {
			if r.id == d.Request.RequestID && !slices.Contains([]string{"document", "fetch", "xhr", "eventsource"}, r.Type) {
				return "", ""
			}
		}
	}
	verb := "sent to"
	if d.Operation == audits.CookieOperationSetCookie {
		verb = "accepted from"
	}
	reason := d.CookieExclusionReasons[0]
	name, why := axtree.Quote(axtree.Clip(d.Cookie.Name, 60)), cmp.Or(cookieReasons[reason], string(reason))
	return name + d.Cookie.Domain + verb + why, fmt.Sprintf("The cookie %s was not %s %s: %s", name, verb, axtree.Clip(d.CookieURL, 200), why)
}
