// Package modeltest is a scripted stand-in for a model. It speaks OpenAI's Chat
// Completions and Responses and Anthropic's Messages on loopback, and like them
// it rejects a conversation that is malformed or has lost its reasoning.
package modeltest

import (
	"cmp"
	"encoding/json"
	"errors"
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

// Models that refuse what others take, as the real ones do. Such a refusal
// uses no turn of the script, and fails no test.
const (
	// ResponsesOnly calls tools only through the Responses API, as GPT-6 does.
	ResponsesOnly = "responses-only"
	// NoReasoning is ResponsesOnly, but refuses to encrypt reasoning, as GPT-4.1 does.
	NoReasoning = "no-reasoning"
	// OldLimit takes max_tokens and not max_completion_tokens, as Mistral does.
	OldLimit = "old-limit"
)

// The token counts of every reply.
const (
	InputTokens  = 10_000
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
	ShouldRetry      string // the header
	// Body, if set, is the whole answer, with Status or else 200.
	Body string
	// Declined is a refusal on grounds of policy, with Text as its explanation.
	Declined bool
	// Read, unless 0, is the count of input tokens, as from a server that drops the rest.
	Read int
	// Hang never answers.
	Hang bool
}

// ruleError is the answer to a request that a model's own rule refuses.
type ruleError struct{ Reply }

func (e ruleError) Error() string { return e.Text + e.Body }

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
	refused  int
	signed   signedTurns
}

// api is what differs between the providers.
type api interface {
	// read checks a request as the provider does.
	read(h http.Header, body []byte, signed signedTurns) (Request, error)
	authorized(http.Header) bool
	// reply returns the answer, and the part of it that must come back as it is.
	reply(model string, r Reply, ids []string) (answer, turn any)
	failure(Reply) any
}

// Start serves a script until the test ends. The test fails if a request is
// malformed, or if there are more or fewer requests than turns.
func Start(t testing.TB, script ...Turn) *Server {
	s := &Server{t: t, script: script, signed: signedTurns{}}
	mux := http.NewServeMux()
	mux.Handle("POST /v1/chat/completions", s.handler(openAI{}))
	mux.Handle("POST /v1/responses", s.handler(responses{}))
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

// Refused is how many requests a model's own rule has refused.
func (s *Server) Refused() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.refused
}

func (s *Server) handler(a api) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // a short body fails as JSON
		reply, answer := s.next(a, r.Header, body)
		switch {
		case reply.Hang:
			<-r.Context().Done()
			return
		case reply.Body != "":
			answer = json.RawMessage(reply.Body)
		case reply.Status != 0:
			answer = a.failure(reply)
		}
		for name, value := range map[string]string{"Content-Type": "application/json", "Retry-After": reply.RetryAfter, "X-Should-Retry": reply.ShouldRetry} {
			if value != "" {
				w.Header().Set(name, value)
			}
		}
		w.WriteHeader(cmp.Or(reply.Status, http.StatusOK))
		if err := json.NewEncoder(w).Encode(answer); err != nil {
			s.t.Logf("the scripted model's reply: %v", err)
		}
	}
}

func (s *Server) next(a api, h http.Header, body []byte) (reply Reply, answer any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !a.authorized(h) {
		return Reply{Status: http.StatusUnauthorized, Text: "Incorrect API key provided: " + h.Get("Authorization") + h.Get("X-Api-Key")}, nil
	}
	request, err := a.read(h, body, s.signed)
	if rule, ok := errors.AsType[ruleError](err); ok {
		s.refused++
		return rule.Reply, nil
	}
	n := len(s.requests)
	if err == nil && n >= len(s.script) {
		err = fmt.Errorf("the script has ended, and the model is told: %q", request.News)
	}
	if err != nil {
		s.t.Errorf("request %d to the model: %v", n+1, err)
		return Reply{Status: http.StatusBadRequest, Text: err.Error()}, nil
	}
	request.Body = string(body)
	s.requests = append(s.requests, request)
	reply = s.script[n](request)
	reply.Read = cmp.Or(reply.Read, InputTokens)
	ids := make([]string, len(reply.Calls))
	for i := range ids {
		if !reply.NoIDs {
			ids[i] = fmt.Sprintf("call_%d_%d", n, i)
		}
	}
	answer, turn := a.reply(request.Model, reply, ids)
	if reply.Thinking && len(ids) > 0 {
		s.signed[ids[0]] = turn
	}
	return reply, answer
}
