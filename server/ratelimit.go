package server

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// limiter allows each caller so many requests a minute, at once or spread out.
type limiter struct {
	perMinute int

	mu      sync.Mutex
	buckets map[string]*rate.Limiter
	swept   time.Time
}

// take counts a request, or else returns how long the caller must wait.
func (l *limiter) take(caller string, now time.Time) time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	if now.Sub(l.swept) > time.Minute {
		l.swept = now
		maps.DeleteFunc(l.buckets, func(_ string, b *rate.Limiter) bool { return b.TokensAt(now) >= float64(l.perMinute) })
	}
	bucket := l.buckets[caller]
	if bucket == nil {
		bucket = rate.NewLimiter(rate.Limit(l.perMinute)/60, l.perMinute)
		l.buckets[caller] = bucket
	}
	turn := bucket.ReserveN(now, 1)
	wait := turn.DelayFrom(now)
	if wait > 0 {
		turn.CancelAt(now)
	}
	return wait
}

// withinRate counts a request. It tells callers apart by token or, with none,
// by address. If it returns false, it has answered.
func (s *service) withinRate(w http.ResponseWriter, r *http.Request) bool {
	if s.limiter.perMinute == 0 {
		return true
	}
	wait := s.limiter.take(cmp.Or(callerOf(r), hostname(r.RemoteAddr)), time.Now())
	if wait > 0 {
		exchangeOf(r.Context()).retryAfter.Store(seconds(wait))
		refuse(w, http.StatusTooManyRequests, fmt.Sprintf("Over the limit of %d requests a minute. Try again in %d s.", s.limiter.perMinute, seconds(wait)))
	}
	return wait == 0
}

func (s *service) limitRate(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.withinRate(w, r) {
			next.ServeHTTP(w, r)
		}
	})
}
