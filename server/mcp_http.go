package server

import (
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"strings"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	mcpserver "github.com/mark3labs/mcp-go/server"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

const (
	// heartbeat keeps proxies from closing a quiet stream. No answer is needed.
	heartbeat = 20 * time.Second
	// transportTTL is when mcp-go lets go of its buffers for a quiet client.
	// The client's ID stays good.
	transportTTL = time.Minute

	unknownSession = "This MCP session has ended or is not yours. Initialize a new one."
)

func (s *service) newTransports() {
	s.streamable = mcpserver.NewStreamableHTTPServer(s.mcp.server,
		mcpserver.WithSessionIdManagerResolver(s.ids), mcpserver.WithSessionIdleTTL(transportTTL), mcpserver.WithHeartbeatInterval(heartbeat),
		// The router has checked the host and the size. What mcp-go logs, it also answers.
		mcpserver.WithDisableLocalhostProtection(true), mcpserver.WithMaxRequestBodyBytes(s.cfg.HTTP.MaxBodyBytes),
		mcpserver.WithStreamableHTTPLogger(slog.New(slog.DiscardHandler)))
	s.sse = mcpserver.NewSSEServer(s.mcp.server,
		mcpserver.WithMessageEndpoint("/sse"), mcpserver.WithAppendQueryToMessageEndpoint(), mcpserver.WithKeepAliveInterval(heartbeat),
		mcpserver.WithSSEDisableLocalhostProtection(true), mcpserver.WithSSEMaxRequestBodyBytes(s.cfg.HTTP.MaxBodyBytes),
		mcpserver.WithSessionIDGenerator(func(_ context.Context, r *http.Request) (string, error) { return s.ids.generate(callerOf(r)), nil }))
}

// envelope is what the transports need to know of a JSON-RPC message.
type envelope struct {
	ID     mcp.RequestId
	Method mcp.MCPMethod
	Params struct {
		Arguments       json.RawMessage
		ProtocolVersion string
		RequestID       mcp.RequestId
	}
	Result json.RawMessage
}

func envelopeOf(message []byte) (e envelope) {
	_ = json.Unmarshal(message, &e) // mcp-go says what is wrong with it
	return e
}

type messageHandler func(http.ResponseWriter, *http.Request, envelope)

// serveMessages hands on a body's message, or each of its batch, within the limits on size and rate.
func (s *service) serveMessages(w http.ResponseWriter, r *http.Request, next messageHandler) {
	counted := func(w http.ResponseWriter, r *http.Request, message envelope) {
		// A caller is not charged for answering our pings, or for giving work up.
		if message.Method == "" && message.Result != nil || message.Method == mcp.MethodNotificationCancelled || s.withinRate(w, r) {
			next(w, r, message)
		}
	}
	switch body, ok := s.readBody(w, r); {
	case !ok:
	case isBatch(body):
		s.serveBatch(w, r, body, counted)
	default:
		counted(w, r, envelopeOf(body))
	}
}

func (s *service) postMCP(w http.ResponseWriter, r *http.Request) {
	s.serveMessages(w, r, s.serveStreamable)
}

func (s *service) serveStreamable(w http.ResponseWriter, r *http.Request, message envelope) {
	sessionless := mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion))
	if sessionless && message.Method == mcp.MethodNotificationCancelled {
		// With no session, all callers share mcp-go's request IDs. This version
		// of the protocol cancels a request by closing its stream.
		w.WriteHeader(http.StatusAccepted)
		return
	}
	s.adopt(r, tools.SessionOf(tools.Request{Arguments: message.Params.Arguments, Session: exchangeOf(r.Context()).session}))
	id := r.Header.Get(mcpserver.HeaderKeySessionID)
	inSession := id != "" && !sessionless && message.Method != mcp.MethodInitialize
	if inSession && !s.ids.live(callerOf(r), id) {
		refuse(w, http.StatusNotFound, unknownSession)
		return
	}
	if message.Method != mcp.MethodSubscriptionsListen {
		// The call has a job of its own, which can be cancelled. This one lasts until the reply is out.
		_, end, err := s.mcp.work.begin(r.Context(), "")
		if err != nil {
			refuseStopping(w, r)
			return
		}
		defer end()
	}
	if inSession {
		s.serveCancellable(w, r, id, message)
		return
	}
	s.streamable.ServeHTTP(w, r)
}

type requestKey struct{ transport, id string }

// serveCancellable leaves a request that its client cancels unanswered, which
// mcp-go does only for one whose HTTP request has ended.
func (s *service) serveCancellable(w http.ResponseWriter, r *http.Request, transport string, message envelope) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	switch {
	case message.Method == mcp.MethodNotificationCancelled:
		if giveUp, ok := s.awaited.Load(requestKey{transport, message.Params.RequestID.String()}); ok {
			(*giveUp.(*context.CancelFunc))()
		}
	case message.Method != "" && !message.ID.IsNil():
		key := requestKey{transport, message.ID.String()}
		s.awaited.LoadOrStore(key, &cancel) // mcp-go refuses a second request with that ID
		defer s.awaited.CompareAndDelete(key, &cancel)
	}
	s.streamable.ServeHTTP(w, r.WithContext(ctx))
	if ctx.Err() != nil { // of the two forms of an answer, only a stream can be empty
		w.Header().Set("Content-Type", "text/event-stream")
		w.WriteHeader(http.StatusOK)
	}
}

// adopt serves a request that a load balancer has sent here for the session
// that it names, although another replica made its transport session.
func (s *service) adopt(r *http.Request, named string) {
	id := r.Header.Get(mcpserver.HeaderKeySessionID)
	if s.ids.prefix != "" && named != "" && id != "" && !strings.HasPrefix(id, s.ids.prefix) {
		r.Header.Set(mcpserver.HeaderKeySessionID, s.ids.sign(callerOf(r), id))
	}
}

// withTransportSession admits a GET or DELETE that has a live session.
func (s *service) withTransportSession(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.adopt(r, exchangeOf(r.Context()).session)
		switch id := r.Header.Get(mcpserver.HeaderKeySessionID); {
		case id == "" || mcp.IsModernProtocol(r.Header.Get(mcp.HeaderProtocolVersion)):
			w.Header().Set("Allow", http.MethodPost)
			refuse(w, http.StatusMethodNotAllowed, "This is an MCP endpoint, which takes POST. Give its address to an MCP client; one that needs legacy SSE uses /sse.")
		case !s.ids.live(callerOf(r), id):
			refuse(w, http.StatusNotFound, unknownSession)
		default:
			next(w, r)
		}
	}
}

// deleteMCP ends a transport session, and the browser session that has its
// name. One that a header or an argument named lives on.
func (s *service) deleteMCP(w http.ResponseWriter, r *http.Request) {
	id := r.Header.Get(mcpserver.HeaderKeySessionID)
	s.ids.end(id)
	s.mcp.work.cancel(pool.ErrEnded, func(j *job) bool { return j.transport == id })
	s.pool.End(pool.Key{Caller: callerOf(r), Name: id})
	s.streamable.ServeHTTP(w, r)
}

func (s *service) getSSE(w http.ResponseWriter, r *http.Request) {
	// The query is handed on to the address for messages; a header may not be.
	query := r.URL.Query()
	query.Del("sessionId")
	if exchangeOf(r.Context()).session != "" {
		query.Set("session", exchangeOf(r.Context()).session)
	}
	r.URL.RawQuery = query.Encode()
	s.sse.SSEHandler().ServeHTTP(w, r)
}

func (s *service) postSSE(w http.ResponseWriter, r *http.Request) {
	switch id := r.URL.Query().Get("sessionId"); {
	case id == "":
		w.Header().Set("Allow", http.MethodGet)
		refuse(w, http.StatusMethodNotAllowed, "This is the legacy SSE endpoint, which starts with GET. Streamable HTTP is at /mcp.")
	case !s.ids.live(callerOf(r), id):
		refuse(w, http.StatusNotFound, unknownSession)
	default:
		s.serveMessages(w, r, func(w http.ResponseWriter, r *http.Request, _ envelope) { s.sse.MessageHandler().ServeHTTP(w, r) })
	}
}

func refuseStopping(w http.ResponseWriter, r *http.Request) {
	exchangeOf(r.Context()).retryAfter.Store(1)
	refuse(w, http.StatusServiceUnavailable, stopping)
}
