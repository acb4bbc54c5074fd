package server

import (
	"cmp"
	"net/http"
	"strconv"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"github.com/rs/zerolog"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

// Metrics is what /metrics shows.
type Metrics struct {
	registry *prometheus.Registry
	actions  *prometheus.HistogramVec
	requests *prometheus.CounterVec
	errors   *prometheus.CounterVec
}

// NewMetrics returns metrics whose Observe must be among the executor's observers.
func NewMetrics() *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	m := &Metrics{
		registry: registry,
		actions: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "mcp_action_duration_seconds", Help: "Time from a tool call's arrival to its reply.",
			Buckets: []float64{.01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 120},
		}, []string{"action", "status"}),
		requests: with.NewCounterVec(prometheus.CounterOpts{Name: "mcp_server_http_requests_total", Help: "HTTP responses by status code."}, []string{"code"}),
		errors:   with.NewCounterVec(prometheus.CounterOpts{Name: "mcp_errors_total", Help: "Failed tool calls by kind."}, []string{"kind"}),
	}
	// A series that starts at 1 has no increase for an alert to see.
	for _, kind := range errorKinds {
		m.errors.WithLabelValues(string(kind))
	}
	for _, code := range []string{"200", "401", "403", "429", "500", "503"} {
		m.requests.WithLabelValues(code)
	}
	return m
}

var errorKinds = []tools.Kind{
	tools.KindInvalid, tools.KindDenied, tools.KindNotFound, tools.KindFailed, tools.KindCancelled,
	tools.KindTimeout, tools.KindBusy, tools.KindTransient, tools.KindFatal,
}

// Observe counts a finished call. No label holds text that a caller chose.
func (m *Metrics) Observe(r tools.Record) {
	status := "ok"
	if r.Result.IsError {
		status = "error"
		m.errors.WithLabelValues(string(r.Result.Kind)).Inc()
	}
	m.actions.WithLabelValues(cmp.Or(r.Tool, "unknown"), status).Observe(r.Duration.Seconds())
}

func (m *Metrics) responded(status int) { m.requests.WithLabelValues(strconv.Itoa(status)).Inc() }

func (m *Metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{DisableCompression: true})
}

// watch adds what is read at the time of a scrape.
func (m *Metrics) watch(sessions *pool.Pool, cert *certificate) {
	with := promauto.With(m.registry)
	gauge := func(name, help string, value func(pool.Stats) int) {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value(sessions.Stats())) })
	}
	counter := func(name, help string, value func(pool.Stats) int64) {
		with.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(value(sessions.Stats())) })
	}
	gauge("mcp_sessions_active", "Sessions that have tabs.", func(s pool.Stats) int { return s.Sessions })
	gauge("mcp_sessions_max", "The limit on those.", func(s pool.Stats) int { return s.MaxSessions })
	gauge("mcp_queue_length", "New sessions that wait for room.", func(s pool.Stats) int { return s.Queued })
	gauge("mcp_pool_browsers", "Running browsers.", func(s pool.Stats) int { return s.Browsers })
	gauge("mcp_browser_memory_bytes", "Private memory of all browsers; known on Linux only.", func(s pool.Stats) int { return int(s.BrowserMemory) })
	gauge("mcp_healthy", "1 if the latest page probe worked.", func(pool.Stats) int {
		if sessions.Health().Err != nil {
			return 0
		}
		return 1
	})
	counter("mcp_sessions_started_total", "Sessions that got a browser context.", func(s pool.Stats) int64 { return s.Started })
	counter("mcp_sessions_expired_total", "Sessions ended by a time limit.", func(s pool.Stats) int64 { return s.Expired })
	counter("mcp_sessions_refused_total", "Sessions refused as busy.", func(s pool.Stats) int64 { return s.Refused })
	counter("mcp_browser_launches_total", "Browsers started.", func(s pool.Stats) int64 { return s.Launches })
	counter("mcp_browser_crashes_total", "Browsers that died or hung.", func(s pool.Stats) int64 { return s.Crashes })
	counter("mcp_browser_retirements_total", "Browsers retired for their use count or memory.", func(s pool.Stats) int64 { return s.Retired })
	if cert != nil {
		with.NewGaugeFunc(prometheus.GaugeOpts{Name: "mcp_tls_certificate_expiry_timestamp_seconds", Help: "When the served certificate expires."},
			func() float64 { return float64(cert.get().Leaf.NotAfter.Unix()) })
	}
}

// LogCalls returns an observer that writes a line for each call, never with its
// arguments or its reply.
func LogCalls(log zerolog.Logger) func(tools.Record) {
	return func(r tools.Record) {
		level := zerolog.InfoLevel
		switch r.Result.Kind {
		case tools.KindFatal:
			level = zerolog.ErrorLevel
		case tools.KindBusy:
			level = zerolog.WarnLevel
		}
		log.WithLevel(level).Str("request", r.ID).Str("caller", r.Caller).Str("session", r.Session).Str("tool", r.Tool).
			Dur("duration_ms", r.Duration).Str("outcome", cmp.Or(string(r.Result.Kind), "ok")).Int("bytes", len(r.Result.Text)).Msg("call")
	}
}
