package cdp

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/secret"
)

// Redacted stands for a password in anything that leaves the program.
const Redacted = secret.Mask

// SessionState is what a session remembers across browsers: its refs, so that none
// is used twice, and the passwords it has seen. The zero value is ready.
type SessionState struct {
	refs    axtree.Refs
	lastDoc axtree.DocID
	params  URLParams

	private atomic.Bool // a person has the session

	mu      sync.Mutex
	secrets *secret.Set
	typed   *secret.Set // by a person, in any field
}

// keepSeen is keepSecret for what password fields hold. A page may make up any number of those.
func (l *SessionState) keepSeen(passwords []string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, password := range passwords {
		l.secrets = l.secrets.WithSeen(password)
	}
}

func (l *SessionState) keepSecret(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.secrets = l.secrets.WithPassword(text)
}

// Redact replaces the named secrets, and the passwords that the session has seen.
func (l *SessionState) Redact(text string) string {
	l.mu.Lock()
	secrets := l.secrets
	l.mu.Unlock()
	return l.params.redact(secrets.Redact(text))
}

// NotePasswords adds what the tab's password fields hold now to the session state.
// Every snapshot does so too. A document that cannot answer is passed over.
func (p *Page) NotePasswords(ctx context.Context) {
	if p.Blocked() != nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, frameGrace)
	defer cancel()
	for _, d := range read(p.b, p.frames.liveDocuments) {
		var passwords []string
		if d.script.Passwords().Into(ctx, &passwords) == nil {
			p.c.state.keepSeen(passwords)
		}
	}
}
