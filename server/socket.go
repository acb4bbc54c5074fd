package server

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	stdlog "log"
	"net"
	"net/http"
	"net/http/httputil"
	"slices"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

// ServeSocket answers on a socket that only its user can reach, so it asks for
// no token. It adds the live view to routes. The end of ctx cancels the running
// requests, which may still reply.
func ServeSocket(ctx context.Context, cfg Config, executor *tools.Executor, sessions *pool.Pool, socket net.Listener, routes *http.ServeMux) error {
	cfg.Metrics = NewMetrics()
	s, r := &service{cfg: cfg, executor: executor, pool: sessions}, chi.NewRouter()
	s.mountLiveView(r.With(s.track))
	routes.Handle("/ui/", r)
	return s.serveUntil(ctx, routes, socket)
}

func (s *service) serveUntil(ctx context.Context, handler http.Handler, sockets ...net.Listener) (err error) {
	web := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: headerTimeout, IdleTimeout: idleTimeout, MaxHeaderBytes: maxHeaders, ErrorLog: stdlog.New(s.cfg.Log, "", 0),
	}
	failed := make(chan error, len(sockets))
	for _, socket := range sockets {
		go func() { failed <- web.Serve(socket) }()
	}
	select {
	case err = <-failed:
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), closeGrace)
	defer cancel()
	_ = web.Shutdown(grace) // Close is the limit
	return errors.Join(err, web.Close())
}

// SocketView is the default session of a process that runs ServeSocket.
type SocketView struct {
	Name      string
	Transport http.RoundTripper
}

// ServeViews serves one live view of the sessions that list returns, until ctx ends.
func (l *Listener) ServeViews(ctx context.Context, list func(context.Context) []SocketView) error {
	s, r := &service{cfg: l.cfg, tokens: l.tokens}, chi.NewRouter()
	s.cfg.Metrics = NewMetrics()
	r.Use(s.track, middleware.StripSlashes, s.checkOrigin, s.checkHost, s.authenticate)
	mountLiveFiles(r)
	r.Get("/ui/state", func(w http.ResponseWriter, r *http.Request) {
		all := liveState{Healthy: true, Sessions: []liveSession{}}
		for _, view := range list(r.Context()) {
			view.addState(r.Context(), &all)
		}
		writeJSON(w, http.StatusOK, all)
	})
	forward := func(w http.ResponseWriter, r *http.Request) {
		views := list(r.Context())
		i := slices.IndexFunc(views, func(v SocketView) bool { return v.Name == r.URL.Query().Get("session") })
		if i < 0 {
			refuse(w, http.StatusNotFound, "You have no session of that name.")
			return
		}
		// A stream that ends with its session is no error.
		proxy := httputil.ReverseProxy{Transport: views[i].Transport, ErrorLog: stdlog.New(io.Discard, "", 0), Rewrite: func(p *httputil.ProxyRequest) {
			p.Out.URL.Scheme, p.Out.URL.Host, p.Out.URL.RawQuery = "http", "localhost", ""
		}}
		proxy.ServeHTTP(w, r)
	}
	r.Get("/ui/watch", forward)
	r.Post("/ui/viewers/*", forward)
	return s.serveUntil(ctx, r, l.sockets...)
}

// addState adds nothing for a session that has just ended.
func (v SocketView) addState(ctx context.Context, all *liveState) {
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, "http://localhost/ui/state", nil) // a constant address
	response, err := v.Transport.RoundTrip(request)
	if err != nil {
		return
	}
	defer response.Body.Close()
	var one liveState
	if json.NewDecoder(response.Body).Decode(&one) != nil {
		return
	}
	for _, session := range one.Sessions {
		session.Name = v.Name
		all.Sessions = append(all.Sessions, session)
	}
	n := len(all.Sessions) // each has a browser to itself
	all.Pool.Sessions, all.Pool.MaxSessions, all.Pool.Browsers, all.Pool.MaxBrowsers = n, n, n, n
	all.Pool.Crashes += one.Pool.Crashes
}
