package server

import (
	"errors"
	"net/http"
	"strings"
	"time"

	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

type healthReport struct {
	// Status is ok, busy or unavailable.
	Status      string    `json:"status"`
	Reason      string    `json:"reason,omitempty"`
	Version     string    `json:"version"`
	ProbedAt    time.Time `json:"probed_at,omitzero"`
	Browsers    int       `json:"browsers"`
	Sessions    int       `json:"sessions"`
	MaxSessions int       `json:"max_sessions"`
	Queued      int       `json:"queued"`
	MaxQueue    int       `json:"max_queue"`
}

// health says whether a new session would work.
func (s *service) health(w http.ResponseWriter, _ *http.Request) {
	health, stats := s.pool.Health(), s.pool.Stats()
	report := healthReport{
		Status: "ok", Version: s.cfg.Version, ProbedAt: health.Probed.UTC(), Browsers: stats.Browsers,
		Sessions: stats.Sessions, MaxSessions: stats.MaxSessions, Queued: stats.Queued, MaxQueue: stats.MaxQueue,
	}
	status := http.StatusServiceUnavailable
	switch {
	case errors.Is(health.Err, pool.ErrNoBrowser):
		// Anyone may ask, and the cause names paths and endpoints.
		report.Status, report.Reason = "unavailable", "no browser can be started; the server's log says why"
	case health.Err != nil:
		report.Status = "unavailable"
		report.Reason, _, _ = strings.Cut(s.pool.Redact(tools.Advise(health.Err).Error()), "\n")
	case health.Saturated:
		report.Status, report.Reason = "busy", "all sessions are in use and the queue is full"
	default:
		status = http.StatusOK
	}
	writeJSON(w, status, report)
}

func (s *service) live(w http.ResponseWriter, _ *http.Request) {
	writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
}
