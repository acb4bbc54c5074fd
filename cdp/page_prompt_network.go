package cdp

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/axwright/axwright/cdp/internal/injected"
)

func init() {
	// Chrome aborts a navigation that it hands to another application.
	listen(sessionEvents, network.LoadingFailed.Method, func(s *session, e *networkEvent) {
		if e.Type != "Document" || e.ErrorText != "net::ERR_ABORTED" {
			return
		}
		for _, r := range s.page.network.requests.All() {
			if r.id == e.ID && opensApp(r.URL) {
				s.page.modal.raise(&Prompt{Kind: promptApp, detail: r.URL})
			}
		}
	})
}

func opensApp(address string) bool {
	scheme, _, _ := strings.Cut(address, ":")
	u, err := url.Parse(scheme + ":")
	return err == nil && scheme != address && u.Scheme != "" && !slices.Contains(injected.BrowserSchemes, u.Scheme)
}

// promptPatterns returns the requests to pause for the sake of prompts: Chrome
// tells of a challenge only for a request that it has paused. Each pause is a
// round trip, so a distant browser gets none, and one with a person only those
// that commonly need a login.
func (b *Browser) promptPatterns() []*fetch.RequestPattern {
	switch {
	case b.process.Shell || !b.process.Local:
		return nil
	case b.attended():
		return []*fetch.RequestPattern{{ResourceType: "Document"}, {ResourceType: "XHR"}, {ResourceType: "Fetch"}}
	}
	return []*fetch.RequestPattern{{URLPattern: "*"}, {ResourceType: "Document", RequestStage: "Response"}}
}

// The methods below need b.mu.

// declinesRedirect reports whether a paused response leads to an application, and is to go no further.
func (m *modalState) declinesRedirect(e *pausedRequest) bool {
	if e.Status/100 != 3 || !m.prompts.declined[promptApp] {
		return false
	}
	for _, h := range e.ResponseHeaders {
		if http.CanonicalHeaderKey(h.Name) == "Location" && opensApp(h.Value) {
			m.noteDeclined(&Prompt{Kind: promptApp, detail: h.Value})
			return true
		}
	}
	return false
}

// unanswered decides on a challenge for which no login is known.
func (m *modalState) unanswered(e *pausedRequest) *fetch.AuthChallengeResponse {
	q := &Prompt{Kind: promptLogin, detail: e.Challenge.Origin}
	switch {
	case m.page == m.page.c.storage.originTab: // the request is ours
	case m.prompts.declined[promptLogin]:
		m.noteDeclined(q)
	default:
		m.raise(q)
		return &fetch.AuthChallengeResponse{Response: "Default"}
	}
	return &fetch.AuthChallengeResponse{Response: "CancelAuth"}
}
