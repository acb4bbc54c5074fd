package cdp

import (
	"context"
	"net/url"
	"strings"
	"time"

	"github.com/chromedp/cdproto/page"
)

// While a person has a session, any field may take a PIN. So what they type is
// masked in files, and their requests are archived without their content.

// typedBinding is the function through which world/passwords.js sends a typing: "+" if
// it goes on from the last one, else "=", and then its two parts with a NUL between them.
const typedBinding = "axwrightTyped"

// typing is the unfinished text in a tab: as it was keyed, and as its field has it.
type typing [2]string

func init() {
	onSetUp(func(s *session) { s.addBinding(typedBinding) })
	onBinding(typedBinding, func(s *session, payload string) {
		if state := s.page.c.state; payload != "" && state.private.Load() {
			keys, value, _ := strings.Cut(payload[1:], "\x00")
			state.keepTyped(kept[typing](s.page), typing{keys, value}, payload[0] == '+')
		}
	})
	listen(sessionEvents, page.JavascriptDialogClosed.Method, func(s *session, e *page.EventJavascriptDialogClosed) {
		if state := s.page.c.state; state.private.Load() {
			state.keepTyped(new(typing), typing{e.UserInput}, false)
		}
	})
}

// SetPrivate says whether a person has the session.
func (l *SessionState) SetPrivate(private bool) { l.private.Store(private) }

// keepTyped masks now in files, in place of last if the typing goes on.
func (l *SessionState) keepTyped(last *typing, now typing, goesOn bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if goesOn {
		l.typed = l.typed.Without(last[0]).Without(last[1])
	}
	for i, text := range now {
		last[i] = text
		if l.typed.Has(text) { // it stays, whatever is added to it
			last[i] = ""
		}
	}
	l.typed = l.typed.WithPassword(now[0]).WithPassword(now[1])
}

// RedactFile is Redact for text that is stored. It also masks what a person has typed.
func (l *SessionState) RedactFile(text string) string {
	l.mu.Lock()
	typed := l.typed
	l.mu.Unlock()
	return typed.Redact(l.Redact(text))
}

// StoredURL is the request's address as a file may have it.
func (r Request) StoredURL() string {
	if !r.Private {
		return r.URL
	}
	u, err := url.Parse(r.URL)
	if err != nil {
		return ""
	}
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
}

// arrivalLimit bounds the wait for a page that a person has left loading.
const arrivalLimit = 5 * time.Second

// AwaitArrival waits a while for a navigation that is under way.
func (p *Page) AwaitArrival(ctx context.Context) {
	main := p.frames.main
	_ = p.b.waitUntil(ctx, time.Now().Add(arrivalLimit), func() bool { // the reply says if it is still loading
		return p.blocked() != nil || !main.navigating() && main.info().Parsed
	})
}
