package cdp

import (
	"slices"
	"strings"
)

// passwordBinding is the function through which world/passwords.js sends a field's
// value: after "+" if the typing goes on from the last value, else after "=".
const passwordBinding = "axwrightPassword"

// draft is a password that may be only the start of one.
type draft struct {
	text     string
	requests int // how many the tab had made by then
}

func init() {
	onSetUp(func(s *session) { s.addBinding(passwordBinding) })
	onBinding(passwordBinding, func(s *session, payload string) {
		if payload != "" {
			s.page.passwordTyped(payload[1:], payload[0] == '+')
		}
	})
}

// passwordTyped masks text from now on, and no longer the draft that it lengthens or shortens: the
// first word of a passphrase is no secret, unless the page may have sent it. It needs b.mu.
func (p *Page) passwordTyped(text string, goesOn bool) {
	state, last := p.c.state, kept[draft](p)
	state.mu.Lock()
	defer state.mu.Unlock()
	since, forgotten := p.network.requests.Unread(&last.requests)
	edited := text != "" && last.text != "" && (strings.HasPrefix(text, last.text) || strings.HasPrefix(last.text, text))
	if goesOn && edited && forgotten == 0 && !slices.ContainsFunc(since, func(r *request) bool {
		sent := r.URL + " " + r.smallBody
		return r.HasBody && r.smallBody == "" || state.secrets.Redact(sent) != sent
	}) {
		state.secrets = state.secrets.Without(last.text)
	}
	last.text = text
	if state.secrets.Has(text) { // a password of its own, whatever is added to it
		last.text = ""
	}
	state.secrets = state.secrets.WithPassword(text)
}
