package server

import (
	"cmp"
	"context"
	"errors"
	stdlog "log"
	"net"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	mcpserver "github.com/mark3labs/mcp-go/server"
	"golang.org/x/time/rate"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

const (
	// streamGrace lets the last replies reach the streams that carry them.
	streamGrace = 300 * time.Millisecond
	closeGrace  = 2 * time.Second
)

// service is the state behind the HTTP routes.
type service struct {
	cfg      Config
	executor *tools.Executor
	pool     *pool.Pool

	tokens  *reloading[tokens] // nil when no token is asked for
	limiter limiter
	ids     *sessionIDs

	mcp        *mcpHandler
	streamable *mcpserver.StreamableHTTPServer
	sse        *mcpserver.SSEServer
	// awaited has a *context.CancelFunc for the requestKey of each streamable request that is not over.
	awaited sync.Map
	// batches keeps the actions of one REST request together.
	batches keyedQueue[pool.Key]
}

func (s *service) routes() http.Handler {
	r := chi.NewRouter()
	r.Use(s.track, middleware.StripSlashes, s.checkOrigin)
	r.NotFound(func(w http.ResponseWriter, _ *http.Request) {
		refuse(w, http.StatusNotFound, "There is nothing here. MCP is at /mcp, and /v1/openapi.json describes the rest.")
	})
	r.MethodNotAllowed(func(w http.ResponseWriter, req *http.Request) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
			if r.Match(chi.NewRouteContext(), method, cmp.Or(strings.TrimSuffix(req.URL.Path, "/"), "/")) {
				allowed = append(allowed, method)
			}
		}
		w.Header().Set("Allow", strings.Join(allowed, ", "))
		refuse(w, http.StatusMethodNotAllowed, "This address takes "+strings.Join(allowed, " or ")+".")
	})

	// Probes and scrapers come by IP address, which no list of hosts foresees.
	for path, handler := range map[string]http.HandlerFunc{"/health": s.health, "/v1/health": s.health, "/livez": s.live} {
		r.Get(path, handler)
		r.Head(path, handler)
	}
	scrapers := s.authenticate
	if s.tokens == nil {
		scrapers = s.checkHost
	}
	r.With(scrapers).Method(http.MethodGet, "/metrics", s.cfg.Metrics.handler())
	r.With(s.checkHost).Get("/v1/openapi.json", s.openAPI)

	// From here on, callerOf names the caller.
	callers := r.With(s.checkHost, s.authenticate)
	// Messages are counted once they have been read, and giving a session back never is.
	api := callers.With(s.limitRate)
	for _, path := range []string{"/mcp", "/"} {
		callers.Post(path, s.postMCP)
		api.Get(path, s.withTransportSession(s.streamable.ServeHTTP))
		callers.Delete(path, s.withTransportSession(s.deleteMCP))
	}
	api.Get("/sse", s.getSSE)
	callers.Post("/sse", s.postSSE)
	api.Post("/v1/execute", s.execute)
	callers.Delete("/v1/session", s.endSession)
	api.Get(filesPath, s.listFiles)
	api.Get(filesPath+"/*", s.getFile)
	api.Put(filesPath+"/*", s.putFile)
	api.Delete(filesPath+"/*", s.deleteFile)
	s.mountLiveView(callers)
	return r
}

// Serve answers until ctx ends. It then stops intake and lets the running calls
// finish. A request's context ends after that, which ends any stream.
func (l *Listener) Serve(ctx context.Context, executor *tools.Executor, sessions *pool.Pool) error {
	if len(l.sockets) == 0 || sessions == nil {
		return errors.New("a service needs a port and a pool: call Listen first, and pass the executor's pool")
	}
	cfg := l.cfg
	if cfg.Metrics == nil {
		cfg.Metrics = NewMetrics()
		executor = executor.WithObserver(cfg.Metrics.Observe)
	}
	s := &service{
		cfg: cfg, executor: executor, pool: sessions, tokens: l.tokens, ids: newSessionIDs(cfg.HTTP.NamePrefix()),
		limiter: limiter{perMinute: cfg.HTTP.RateLimit, buckets: map[string]*rate.Limiter{}}, mcp: newMCP(cfg, executor, false),
	}
	s.newTransports()
	cfg.Metrics.watch(sessions, l.certificate)
	requests, endStreams := context.WithCancel(context.WithoutCancel(ctx))
	defer endStreams()
	web := &http.Server{
		Handler: s.routes(), BaseContext: func(net.Listener) context.Context { return requests },
		ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaders,
		ErrorLog: stdlog.New(cfg.Log, "", 0),
	}
	serve := web.Serve
	if l.certificate != nil {
		web.TLSConfig = l.certificate.config()
		serve = func(socket net.Listener) error { return web.ServeTLS(socket, "", "") }
		go l.certificate.remind(requests)
	}
	failed := make(chan error, len(l.sockets))
	for _, socket := range l.sockets {
		go func() { failed <- serve(socket) }()
	}
	// With no level, this is written at every one.
	cfg.Log.Log().Str("url", l.URL()).Msg("Listening on " + l.URL() + "/mcp")

	var err error
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	cfg.Log.Info().Msg("shutting down; running calls may finish")
	closed := make(chan struct{})
	go func() {
		_ = web.Shutdown(context.WithoutCancel(ctx)) // Close below is the limit
		close(closed)
	}()
	s.mcp.work.drain(cfg.ShutdownTimeout, cfg.Hurry)
	waitAtMost(closed, streamGrace)
	endStreams()
	waitAtMost(closed, closeGrace)
	return errors.Join(err, web.Close(), s.streamable.Shutdown(context.WithoutCancel(ctx)))
}

func waitAtMost(done <-chan struct{}, limit time.Duration) {
	select {
	case <-done:
	case <-time.After(limit):
	}
}
