package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-chi/chi/v5"

	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/tools"
)

const (
	headerRequestID = "X-Request-Id"
	headerSession   = "X-Browser-Session"
)

// exchange is what the handlers of one HTTP request know about it.
type exchange struct {
	id     string
	caller string
	// session is the name that a header or the query gives.
	session string
	// origin is the service's address as the caller knows it.
	origin string
	// retryAfter, in seconds, goes out with the response's headers.
	retryAfter atomic.Int64
}

type exchangeKey struct{}

// exchangeOf returns nil on stdio.
func exchangeOf(ctx context.Context) *exchange {
	x, _ := ctx.Value(exchangeKey{}).(*exchange)
	return x
}

var requestID = regexp.MustCompile(`^[\w.:/+=-]+$`)

func newExchange(r *http.Request) *exchange {
	x := &exchange{id: r.Header.Get(headerRequestID), session: strings.TrimSpace(r.Header.Get(headerSession)), origin: "http://" + r.Host}
	if len(x.id) > 128 || !requestID.MatchString(x.id) {
		x.id = strings.ToLower(rand.Text()[:12])
	}
	x.session = cmp.Or(x.session, strings.TrimSpace(r.URL.Query().Get("session")))
	if r.TLS != nil || strings.HasPrefix(r.Header.Get("X-Forwarded-Proto"), "https") {
		x.origin = "https://" + r.Host
	}
	return x
}

// track gives each request its exchange, counts and logs it, and outlives its panic.
func (s *service) track(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		x, start := newExchange(r), time.Now()
		out := &response{ResponseWriter: w, exchange: x, metrics: s.cfg.Metrics}
		w.Header().Set(headerRequestID, x.id)
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if s.cfg.HTTP.Replica != "" {
			w.Header().Set("X-Replica", s.cfg.HTTP.Replica)
		}
		if r.ContentLength != 0 {
			// net/http waits for the body of a refused request, too.
			_ = http.NewResponseController(w).SetReadDeadline(start.Add(bodyTimeout)) // every connection of ours has deadlines
		}
		defer func() {
			if p := recover(); p != nil {
				if err, ok := p.(error); ok && errors.Is(err, http.ErrAbortHandler) {
					panic(p)
				}
				s.cfg.Log.Error().Str("request", x.id).Str("stack", string(debug.Stack())).Msg(fmt.Sprint("panic: ", p))
				refuse(out, http.StatusInternalServerError, "The server failed. Its log has the cause, under request "+x.id+".")
			}
			out.limitWrites() // for what net/http has yet to flush
			line := s.cfg.Log.Debug()
			if out.status >= http.StatusBadRequest {
				line = s.cfg.Log.Info()
			}
			// The route, since a path or a query may hold anything.
			line.Str("request", x.id).Str("caller", x.caller).Str("remote", r.RemoteAddr).Str("method", r.Method).
				Str("route", chi.RouteContext(r.Context()).RoutePattern()).Int("status", out.status).Dur("duration_ms", time.Since(start)).Msg("request")
		}()
		ctx := tools.WithLiveView(tools.WithFileLinks(r.Context(), x.origin+filesPath), x.origin+"/ui")
		next.ServeHTTP(out, r.WithContext(context.WithValue(ctx, exchangeKey{}, x)))
	})
}

// response counts a response when it begins, which for a stream is long before its end.
type response struct {
	http.ResponseWriter
	exchange *exchange
	metrics  *Metrics
	status   int
}

func (w *response) WriteHeader(status int) {
	if w.status != 0 {
		return
	}
	w.status = status
	w.metrics.responded(status)
	if wait := w.exchange.retryAfter.Load(); wait > 0 {
		w.Header().Set("Retry-After", strconv.FormatInt(wait, 10))
	}
	// Proxies such as nginx would hold a stream's events back.
	if w.Header().Get("Content-Type") == "text/event-stream" {
		w.Header().Set("X-Accel-Buffering", "no")
	}
	w.ResponseWriter.WriteHeader(status)
}

// A caller that takes longer than writeTimeout over one chunk has stalled, and is cut off.
const (
	writeTimeout = 30 * time.Second
	writeChunk   = 64 << 10
)

// limitWrites sets the write deadline, until lift is called: a stream may be quiet for longer.
func (w *response) limitWrites() (lift func()) {
	control := http.NewResponseController(w.ResponseWriter)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout)) // every connection of ours has deadlines
	return func() { _ = control.SetWriteDeadline(time.Time{}) }
}

func (w *response) Write(p []byte) (written int, _ error) {
	w.WriteHeader(http.StatusOK)
	for chunk := range slices.Chunk(p, writeChunk) {
		lift := w.limitWrites()
		n, err := w.ResponseWriter.Write(chunk)
		lift()
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w *response) Flush() {
	w.WriteHeader(http.StatusOK)
	defer w.limitWrites()()
	_ = http.NewResponseController(w.ResponseWriter).Flush() // the next write fails too
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func seconds(d time.Duration) int64 { return int64(math.Ceil(d.Seconds())) }

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = plainjson.Write(w, body, "") // the caller may have gone
}

type refusal struct {
	Error string `json:"error"`
}

func refuse(w http.ResponseWriter, status int, message string) {
	writeJSON(w, status, refusal{message})
}
