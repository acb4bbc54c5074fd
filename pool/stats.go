package pool

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"time"
)

// Counts only grow.
type Counts struct {
	Started, Expired, Refused  int64 // sessions
	Launches, Crashes, Retired int64 // browsers
}

func (p *Pool) count(change func(*Counts)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.counts)
}

// Stats is the pool's state at one moment.
type Stats struct {
	Counts
	Sessions, MaxSessions int // those that have tabs
	Queued, MaxQueue      int
	Browsers, MaxBrowsers int
	Draining              int // of Browsers
	Spare                 bool
	// BrowserMemory is in bytes, as of the last probes. It is known on Linux only.
	BrowserMemory int64
}

// Stats returns the pool's state now.
func (p *Pool) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := Stats{
		Counts: p.counts, Sessions: len(p.slots) + p.own, MaxSessions: p.cfg.MaxSessions, Queued: p.queued, MaxQueue: p.cfg.MaxQueue,
		Browsers: len(p.browsers) + p.own, MaxBrowsers: p.cfg.MaxBrowsers, Spare: p.spare != nil,
	}
	for _, b := range p.browsers {
		s.BrowserMemory += b.memory
		if b.draining {
			s.Draining++
		}
	}
	return s
}

// Health says whether a new session would work.
type Health struct {
	// Err is why it would not, or nil.
	Err error
	// Probed is when a page was last tried.
	Probed time.Time
	// Saturated is set when a new session would be refused as busy.
	Saturated bool
}

// Health answers from the latest probe, and waits for nothing.
func (p *Pool) Health() Health {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.health
	h.Saturated = len(p.slots) == cap(p.slots) && p.queued >= p.cfg.MaxQueue
	switch {
	case p.ctx.Err() != nil:
		h.Err = ErrClosed
	case p.cfg.MinBrowsers == 0 && len(p.browsers) == 0:
		// Nothing is kept warm, so only a caller can try again after a failure.
		if time.Since(h.Probed) > p.cfg.ProbeInterval {
			h.Err = nil
		}
	case h.Err != nil:
	case h.Probed.IsZero():
		h.Err = errors.New("the first browser is still starting")
	case time.Since(h.Probed) > 2*p.cfg.ProbeInterval+probeLimit/2 && p.cfg.MinBrowsers > 0:
		h.Err = errors.New("no page probe has finished lately")
	}
	return h
}

// groupMemory sums the resident memory that the processes of a group do not
// share. It is 0 where there is no /proc.
func groupMemory(group int) (total int64) {
	if group == 0 {
		return 0
	}
	entries, _ := os.ReadDir("/proc")
	for _, e := range entries {
		stat, _ := os.ReadFile("/proc/" + e.Name() + "/stat")
		// After the command's name come its state, parent and group.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) < 3 || string(fields[2]) != strconv.Itoa(group) {
			continue
		}
		statm, _ := os.ReadFile("/proc/" + e.Name() + "/statm")
		if pages := bytes.Fields(statm); len(pages) > 2 {
			resident, _ := strconv.ParseInt(string(pages[1]), 10, 64)
			shared, _ := strconv.ParseInt(string(pages[2]), 10, 64)
			total += (resident - shared) * int64(os.Getpagesize())
		}
	}
	return total
}
