// Package modeltest is a scripted stand-in for a model. It speaks OpenAI's Chat
// Completions and Anthropic's Messages on loopback, and like them it rejects a
// conversation that is malformed.
package modeltest

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Key is the API key that the server accepts.
const Key = "sk-scripted-0123456789abcdef"

// The token counts of every reply.
const (
	InputTokens  = 100
	CachedTokens = 40
	OutputTokens = 7
)

// Request is what the model was asked, the same for both APIs.
type Request struct {
	Model, System string
	Tools         []string
	// Texts are the user's messages and the tool results, in order.
	Texts []string
	// News are those since the model's last turn.
	News []string
	Body string
}

// Call is a tool call. Arguments go out as written, so they can be malformed.
type Call struct{ Name, Arguments string }

// Reply is what the server answers.
type Reply struct {
	Text   string
	Calls  []Call
	CutOff bool
	// Thinking adds signed reasoning, which the next request must carry back.
	Thinking bool
	// NoIDs leaves the calls without IDs, as some local servers do.
	NoIDs bool
	// Status, unless 0, makes this an error with Text as its message.
	Status           int
	Code, RetryAfter string
	// Hang never answers.
	Hang bool
}

// Turn decides one reply.
type Turn func(Request) Reply

// Say is a turn that is always the same.
func Say(r Reply) Turn { return func(Request) Reply { return r } }

// Do is a turn of tool calls, given as names and arguments in alternation.
func Do(pairs ...string) Turn {
	var r Reply
	for pair := range slices.Chunk(pairs, 2) {
		r.Calls = append(r.Calls, Call{pair[0], pair[1]})
	}
	return Say(r)
}

// Server plays a script.
type Server struct {
	URL string

	t        testing.TB
	mu       sync.Mutex
	script   []Turn
	requests []Request
	signed   map[string]bool // the IDs of calls that came with a signature
}

// api is what differs between the providers.
type api interface {
	// read checks a request as the provider does.
	read(h http.Header, body []byte, signed map[string]bool) (Request, error)
	authorized(http.Header) bool
	reply(model string, r Reply, ids []string) any
	failure(Reply) any
}

// Start serves a script until the test ends. The test fails if a request is
// malformed, or if there are more or fewer requests than turns.
func Start(t testing.TB, script ...Turn) *Server {
	s := &Server{t: t, script: script, signed: map[string]bool{}}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", s.handler(openAI{}))
	mux.Handle("POST /v1/messages", s.handler(anthropic{}))
	server := httptest.NewServer(mux)
	s.URL = server.URL
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		if n := len(s.Requests()); n < len(script) && !t.Failed() {
			t.Errorf("the model was asked %d times, and its script has %d turns", n, len(script))
		}
	})
	return s
}

// Env points both SDKs at the server, so that no test can reach a real provider.
func (s *Server) Env() []string {
	return []string{"OPENAI_BASE_URL=" + s.URL + "/v1", "OPENAI_API_KEY=" + Key, "ANTHROPIC_BASE_URL=" + s.URL, "ANTHROPIC_API_KEY=" + Key}
}

// Requests returns the well-formed requests so far.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *Server) handler(a api) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails as JSON
		request, reply, ids := s.next(a, r.Header, body)
		if reply.Hang {
			<-r.Context().Done()
			return
		}
		w.Header().Set("Content-Type", "application/json")
		answer := a.reply(request.Model, reply, ids)
		if reply.Status != 0 {
			if reply.RetryAfter != "" {
				w.Header().Set("Retry-After", reply.RetryAfter)
			}
			w.WriteHeader(reply.Status)
			answer = a.failure(reply)
		}
		if err := json.NewEncoder(w).Encode(answer); err != nil {
			s.t.Logf("the scripted model's reply: %v", err)
		}
	}
}

func (s *Server) next(a api, h http.Header, body []byte) (request Request, reply Reply, ids []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !a.authorized(h) {
		return request, Reply{Status: http.StatusUnauthorized, Text: "Incorrect API key provided: " + h.Get("Authorization") + h.Get("X-Api-Key")}, nil
	}
	request, err := a.read(h, body, s.signed)
	n := len(s.requests)
	if err == nil && n >= len(s.script) {
		err = fmt.Errorf("the script has ended, and the model is told: %q", request.News)
	}
	if err != nil {
		s.t.Errorf("request %d to the model: %v", n+1, err)
		return request, Reply{Status: http.StatusBadRequest, Text: err.Error()}, nil
	}
	request.Body = string(body)
	s.requests = append(s.requests, request)
	reply = s.script[n](request)
	ids = make([]string, len(reply.Calls))
	for i := range ids {
		if !reply.NoIDs {
			ids[i] = fmt.Sprintf("call_%d_%d", n, i)
			s.signed[ids[i]] = reply.Thinking
		}
	}
	return request, reply, ids
}
