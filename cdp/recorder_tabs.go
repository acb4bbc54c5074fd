package cdp

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/axtree"
)

// This file hears what a person does with the browser around a page: its address
// bar, history, tabs and dialogs. What a page does by itself, a replay will see it
// do again. All of it needs b.mu.

// trail is where a tab has been, and what is known of the navigation under way.
type trail struct {
	urls []string
	at   int

	started     *page.EventFrameStartedNavigating
	startedAt   time.Time
	requested   string // by a page
	requestedAt time.Time
	scripted    bool  // a page has gone through the history, or opened the tab
	left        *bool // whether it was the browser that last asked the page to go
	dialog      *page.EventJavascriptDialogOpening
}

func init() {
	whileRecording(page.FrameRequestedNavigation.Method, func(r *Recorder, s *session, e *page.EventFrameRequestedNavigation) {
		// A frame can navigate its top, and a page its popup.
		for _, p := range r.c.pages {
			if p.frames.main.id == e.FrameID && e.Disposition == "currentTab" {
				t := r.trailOf(p)
				t.requested, t.requestedAt = e.URL, time.Now()
			}
		}
	})
	whileRecording(page.FrameStartedNavigating.Method, func(r *Recorder, s *session, e *page.EventFrameStartedNavigating) {
		if e.FrameID == s.page.frames.main.id {
			t := r.trailOf(s.page)
			t.started, t.startedAt = e, time.Now()
		}
	})
	whileRecording(page.FrameNavigated.Method, func(r *Recorder, s *session, e *page.EventFrameNavigated) {
		if e.Frame.ID == s.page.frames.main.id {
			r.arrive(s.page, e.Frame.UnreachableURL != "")
		}
	})
	whileRecording(page.NavigatedWithinDocument.Method, func(r *Recorder, s *session, e *page.EventNavigatedWithinDocument) {
		// A page may rewrite its address while the next one loads.
		t := r.trailOf(s.page)
		if e.FrameID == s.page.frames.main.id && (t.started == nil || strings.HasSuffix(string(t.started.NavigationType), "ameDocument")) {
			r.arrive(s.page, false)
		}
	})
	whileRecording(page.JavascriptDialogOpening.Method, func(r *Recorder, s *session, e *page.EventJavascriptDialogOpening) { r.trailOf(s.page).dialog = e })
	whileRecording(page.JavascriptDialogClosed.Method, (*Recorder).onDialogClosed)
}

func (r *Recorder) trailOf(p *Page) *trail {
	if r.trails[p] == nil {
		r.trails[p] = &trail{urls: []string{p.frames.main.url}}
	}
	return r.trails[p]
}

func isBlank(url string) bool { return url == "" || url == "about:blank" || isStartPage(url) }

// isStartPage reports whether an address is that of the browser's page for new tabs, which a replay does not get.
func isStartPage(url string) bool {
	return strings.HasPrefix(url, "chrome://new") || strings.HasPrefix(url, "edge://newtab")
}

// opening returns the acts that lead to the present tabs.
func (r *Recorder) opening() (acts []Act) {
	for i, p := range r.tabs {
		url := r.trailOf(p).urls[0]
		if isBlank(url) {
			url = ""
		}
		if i > 0 {
			acts = append(acts, Act{Kind: ActNewTab, Text: url})
		} else if url != "" {
			acts = append(acts, Act{Kind: ActNavigate, Text: url})
		}
	}
	if i := slices.Index(r.tabs, r.at); i < len(r.tabs)-1 {
		acts = append(acts, Act{Kind: ActSelectTab, Tab: i})
	}
	return acts
}

// byPage reports whether a page has asked for the navigation that has started. The
// browser and the page tell of it in either order, and a request may come to nothing.
func (t *trail) byPage() bool {
	return t.scripted || t.requested == t.started.URL || t.requested != "" && t.startedAt.Sub(t.requestedAt).Abs() < requestGrace
}

// arrive ends a tab's navigation, which is an act unless a page asked for it.
func (r *Recorder) arrive(p *Page, failed bool) {
	t, url := r.trailOf(p), p.frames.main.url
	was, fromStart := *t, isStartPage(t.urls[t.at])
	*t = trail{urls: t.urls, at: t.at}
	a := &Act{Kind: ActNavigate, Text: url}
	how := ""
	if was.started != nil {
		how, a.Text = string(was.started.NavigationType), was.started.URL
	}
	switch history := strings.HasPrefix(how, "history"); {
	case strings.HasPrefix(how, "reload"):
		a.Kind = ActReload
	case history && t.at > 0 && t.urls[t.at-1] == url:
		a.Kind, t.at = ActBack, t.at-1
	case history && t.at+1 < len(t.urls) && t.urls[t.at+1] == url:
		a.Kind, t.at = ActForward, t.at+1
	case history: // to where a replay has not been
		t.urls, t.at = []string{url}, 0
	case url != t.urls[t.at]:
		t.urls, t.at = append(t.urls[:t.at+1], url), t.at+1
	}
	if failed {
		a = &Act{Kind: ActMissed, Text: "opening " + axtree.Clip(url, 200) + ", which did not load"}
	}
	switch last := r.last(); {
	case isBlank(url) || r.paused:
	case a.Kind == ActNavigate && last != nil && last.Kind == ActNewTab && last.Text == "" && r.at == p:
		last.Text = a.Text
	case was.started != nil && (fromStart || !was.byPage()):
		r.add(p, a)
	}
}

func (r *Recorder) onDialogClosed(s *session, e *page.EventJavascriptDialogClosed) {
	t := r.trailOf(s.page)
	d := t.dialog
	t.dialog = nil
	// A replay that is told to navigate or to close a tab is not asked.
	if d == nil || d.Type == "beforeunload" && t.left != nil && *t.left && t.requested == "" {
		return
	}
	a := &Act{Kind: ActDialog, Checked: e.Result || d.Type == "alert"}
	if d.Type == "prompt" && e.Result {
		a.Values = []string{e.UserInput}
	}
	// It blocks its opener too, and is answered from either.
	if r.at != nil && !r.at.closed && r.at.family() == s.page.family() {
		r.add(r.at, a)
	} else {
		r.add(s.page, a)
	}
}

// note makes the recorder a subscriber, which tells a page's popup from a person's new tab.
func (r *Recorder) note(e Event) {
	if e.Kind != TabOpened || r.paused || slices.Contains(r.tabs, e.Page) {
		return
	}
	// A link that is opened in the background has no opener, and the browser's context menu is in no replay.
	last := cmp.Or(r.last(), &Act{})
	aside := last != r.opened && (last.Button == "middle" || len(last.Modifiers) > 0 || last.Kind == ActPress && strings.HasSuffix(last.Text, "+Enter"))
	if (e.Page.opener != nil || aside) && last.Button != "right" && !isStartPage(e.Page.frames.main.url) {
		r.opened = last
		r.noteClosed()
		r.tabs, r.trailOf(e.Page).scripted = append(r.tabs, e.Page), true
		return
	}
	r.enter(e.Page)
}

// enter adds the acts that take a replay to p.
func (r *Recorder) enter(p *Page) {
	if r.at == p && !slices.ContainsFunc(r.tabs, func(p *Page) bool { return p.closed }) {
		return
	}
	r.noteClosed()
	if i := slices.Index(r.tabs, p); i < 0 {
		r.acts, r.tabs = append(r.acts, &Act{Kind: ActNewTab}), append(r.tabs, p)
	} else if r.at != p {
		r.acts = append(r.acts, &Act{Kind: ActSelectTab, Tab: i})
	}
	r.at = p
}

// noteClosed runs only before a later act, so that to close the window adds nothing.
func (r *Recorder) noteClosed() {
	for i, p := range slices.Backward(r.tabs) {
		if !p.closed {
			continue
		}
		if left := r.trailOf(p).left; p.closing || left != nil && *left || left == nil && p.opener == nil {
			r.acts = append(r.acts, &Act{Kind: ActCloseTab, Tab: i})
		}
		if r.at == p {
			r.at = nil
		}
		r.tabs = slices.Delete(r.tabs, i, i+1)
		delete(r.trails, p)
	}
}
