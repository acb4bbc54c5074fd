package server

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/rs/zerolog"
)

// reloadInterval is how often, at most, watched files are looked at.
const reloadInterval = time.Second

// reloading is a value that is read from files, and read again when they
// change. While they are broken, as in the middle of a rotation, the last good
// value stays.
type reloading[T any] struct {
	paths []string
	load  func() (T, error)
	log   zerolog.Logger

	mu      sync.Mutex
	value   T
	stamp   string
	failed  string // the stamp that was last warned of
	checked time.Time
}

func newReloading[T any](log zerolog.Logger, load func() (T, error), paths ...string) (*reloading[T], error) {
	r := &reloading[T]{paths: paths, load: load, log: log, stamp: stampOf(paths), checked: time.Now()}
	var err error
	r.value, err = load()
	return r, err
}

func (r *reloading[T]) get() T {
	r.mu.Lock()
	defer r.mu.Unlock()
	if time.Since(r.checked) < reloadInterval {
		return r.value
	}
	r.checked = time.Now()
	stamp := stampOf(r.paths)
	if stamp == r.stamp {
		return r.value
	}
	// A failure is tried again, since a new owner or mode does not show in the stamp.
	if value, err := r.load(); err == nil {
		r.value, r.stamp = value, stamp
		r.log.Info().Strs("files", r.paths).Msg("reloaded")
	} else if stamp != r.failed {
		r.failed = stamp
		r.log.Warn().Err(err).Strs("files", r.paths).Msg("could not reload; keeping what was read before")
	}
	return r.value
}

func stampOf(paths []string) (stamp string) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamp += fmt.Sprint(info.ModTime().UnixNano(), info.Size())
		}
		stamp += ";"
	}
	return stamp
}
