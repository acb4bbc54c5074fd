package server

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/rs/cors"
)

const (
	headerTimeout = 10 * time.Second
	bodyTimeout   = 30 * time.Second
	idleTimeout   = 2 * time.Minute
	maxHeaders    = 64 << 10
)

// hostname returns the host of "host" or "host:port", in lower case and bare.
func hostname(authority string) string {
	if host, _, err := net.SplitHostPort(authority); err == nil {
		authority = host
	}
	return strings.ToLower(strings.TrimSuffix(strings.Trim(authority, "[]"), "."))
}

func isLoopback(host string) bool {
	ip, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && ip.IsLoopback()
}

// allowsHost reports whether the service answers to a Host header. A listed
// name without a port stands for every port.
func (c *HTTPConfig) allowsHost(authority string) bool {
	host := hostname(authority)
	if len(c.AllowedHosts) == 0 {
		bound, err := netip.ParseAddr(host)
		// Browsers take 0.0.0.0 for loopback, but nobody means to serve under that name.
		return isLoopback(host) || host == hostname(c.Host) && (err != nil || !bound.IsUnspecified())
	}
	return slices.ContainsFunc(c.AllowedHosts, func(allowed string) bool {
		_, _, err := net.SplitHostPort(allowed)
		return allowed == "*" || strings.EqualFold(allowed, authority) || err != nil && hostname(allowed) == host
	})
}

// checkHost stops DNS rebinding, in which a web page's own name leads here.
func (s *service) checkHost(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.cfg.HTTP.allowsHost(r.Host) {
			refuse(w, http.StatusForbidden, fmt.Sprintf("The host %.100q is not allowed. Add it to --allowed-hosts.", r.Host))
			return
		}
		next.ServeHTTP(w, r)
	})
}

// checkOrigin refuses web pages other than the service's own and those listed,
// and answers the preflights of those.
func (s *service) checkOrigin(next http.Handler) http.Handler {
	sharing := cors.New(cors.Options{
		AllowedOrigins: s.cfg.HTTP.CORSOrigins,
		AllowedMethods: []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodDelete},
		AllowedHeaders: []string{"*"},
		ExposedHeaders: []string{"Mcp-Session-Id", "Retry-After", "WWW-Authenticate", headerRequestID},
		MaxAge:         600,
	})
	listed := len(s.cfg.HTTP.CORSOrigins) > 0 // to the library, no list means every origin
	if listed {
		next = sharing.Handler(next)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin := r.Header.Get("Origin")
		u, err := url.Parse(origin)
		if own := err == nil && strings.EqualFold(u.Host, r.Host); origin == "" || own || listed && sharing.OriginAllowed(r) {
			next.ServeHTTP(w, r)
			return
		}
		refuse(w, http.StatusForbidden, fmt.Sprintf("The origin %.100q is not allowed. Add it to --cors-origins.", origin))
	})
}

// readBody reads a request's body within the limits of size and time, and
// leaves it to be read again. If it fails, it has answered.
func (s *service) readBody(w http.ResponseWriter, r *http.Request) (body []byte, ok bool) {
	var buffer bytes.Buffer
	err := receive(w, r, &buffer, s.cfg.HTTP.MaxBodyBytes, bodyTimeout)
	if err != nil {
		refuseBody(w, err, "--max-body-bytes")
		return nil, false
	}
	r.Body = io.NopCloser(bytes.NewReader(buffer.Bytes()))
	return buffer.Bytes(), true
}

func receive(w http.ResponseWriter, r *http.Request, into io.Writer, limit int64, timeout time.Duration) error {
	if r.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	control := http.NewResponseController(w)
	_ = control.SetReadDeadline(time.Now().Add(timeout)) // every connection of ours has deadlines
	if _, err := io.Copy(into, http.MaxBytesReader(w, r.Body, limit)); err != nil {
		return err
	}
	// Left in place, the deadline would cancel the call that the body asks for.
	return control.SetReadDeadline(time.Time{})
}

func refuseBody(w http.ResponseWriter, err error, flag string) {
	w.Header().Set("Connection", "close")
	var tooLarge *http.MaxBytesError
	var network net.Error
	switch {
	case errors.As(err, &tooLarge):
		refuse(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("The body is over the limit of %d bytes. Send less, or raise %s.", tooLarge.Limit, flag))
	case errors.As(err, &network) && network.Timeout():
		refuse(w, http.StatusRequestTimeout, "The body did not arrive in time. Send it again.")
	default:
		refuse(w, http.StatusBadRequest, fmt.Sprintf("The body could not be received: %v.", err))
	}
}
