package server

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"strings"
	"sync"

	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/axwright/axwright/internal/recent"
)

const (
	macLength = 16
	// maxEnded is how many ended sessions are remembered, at least. An older ID
	// works again for its caller, with a new browser context.
	maxEnded = 2048
)

var errUnknownSession = errors.New("unknown session")

// sessionIDs makes the IDs of transport sessions. An ID is signed for its
// caller, so nothing is kept for the many clients that never end theirs, and it
// outlives its browser session, whose loss the next call can then be told.
type sessionIDs struct {
	prefix string
	key    []byte

	mu    sync.Mutex
	ended recent.Map[string, bool]
}

func newSessionIDs(prefix string) *sessionIDs {
	return &sessionIDs{prefix: prefix, key: []byte(rand.Text()), ended: recent.Map[string, bool]{Size: maxEnded}}
}

func (s *sessionIDs) sign(caller, stem string) string {
	mac := hmac.New(sha256.New, s.key)
	mac.Write([]byte(caller + "\x00" + stem))
	return stem + hex.EncodeToString(mac.Sum(nil))[:macLength]
}

func (s *sessionIDs) generate(caller string) string {
	return s.sign(caller, s.prefix+strings.ToLower(rand.Text()[:16]))
}

// live reports whether id was made for the caller and has not been ended.
func (s *sessionIDs) live(caller, id string) bool {
	if len(id) <= macLength || !hmac.Equal([]byte(id), []byte(s.sign(caller, id[:len(id)-macLength]))) {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return !s.ended.Get(id)
}

func (s *sessionIDs) end(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.ended.Put(id, true)
}

// ResolveSessionIdManager is called by mcp-go, with nil when it sweeps.
func (s *sessionIDs) ResolveSessionIdManager(r *http.Request) mcpserver.SessionIdManager { //nolint:revive // The name is mcp-go's.
	if r == nil {
		return callerIDs{ids: s}
	}
	return callerIDs{s, callerOf(r)}
}

// callerIDs is the IDs of one caller, in the shape that mcp-go asks for.
type callerIDs struct {
	ids    *sessionIDs
	caller string
}

func (c callerIDs) Generate() string { return c.ids.generate(c.caller) }

func (c callerIDs) Validate(id string) (terminated bool, err error) {
	if !c.ids.live(c.caller, id) {
		return false, errUnknownSession
	}
	return false, nil
}

// Terminate does nothing, since mcp-go's sweep calls it too and must end no session.
func (callerIDs) Terminate(string) (notAllowed bool, err error) { return false, nil }
