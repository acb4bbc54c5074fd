package cdp

import (
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/cdp/storagestate"
)

// Service workers and shared workers belong to no tab, and a service worker starts
// before the page that it serves. So the browser attaches them, and each is a guest
// of one of its origin's tabs, whose logs and events take what it does.

// guest is what a session has that is such a worker's. It is guarded by b.mu.
type guest struct {
	origin string
	home   proto.BrowserContextID
	// used is when a service worker last started or sent a request.
	used    time.Time
	service bool
	stopped bool
}

// workerIdle is when Chrome would stop a service worker that no debugger holds.
const workerIdle = 30 * time.Second

func init() {
	listen(sessionEvents, inspector.TargetReloadedAfterCrash.Method, func(s *session, _ *struct{}) {
		if s.guest != nil { // it has been started again, and waits
			s.guest.stopped, s.guest.used = false, time.Now()
			s.setNetwork()
			rpc.Send(s.Session, runtime.RunIfWaitingForDebugger, proto.Empty{})
		}
	})
}

func guestOf(info *target.Info) *guest {
	if info.Type != "service_worker" && info.Type != "shared_worker" {
		return nil
	}
	return &guest{origin: storagestate.OriginOf(strings.TrimPrefix(info.URL, "blob:")), home: info.BrowserContextID, used: time.Now(), service: info.Type == "service_worker"}
}

func (c *Context) onWorkerAttached(e *target.EventAttachedToTarget) {
	c.stopIdleWorkers()
	// Until it has a tab, one that is in no list stands in.
	newPage(c, &target.Info{}).attach(e).findHost()
}

// findHost moves a guest to the tab that it most likely works for, and reports
// whether there is one. The requests that it has under way move along.
func (s *session) findHost() bool {
	c, old := s.page.c, s.page
	for _, p := range slices.Concat([]*Page{c.current}, c.pages) {
		if p == nil || c.homes[p] != s.guest.home || !p.frames.visit(s.guest.origin) {
			continue
		}
		s.page = p
		for id, r := range old.network.inflight {
			if p != old && r.session == s {
				delete(old.network.inflight, id)
				p.network.inflight[id] = r
			}
		}
		return true
	}
	return false
}

// visit reports whether a frame is at the origin, or on its way there.
func (t *frameTree) visit(origin string) bool {
	for _, f := range t.byID {
		if storagestate.OriginOf(f.url) == origin || storagestate.OriginOf(f.navigation.url) == origin {
			return true
		}
	}
	return false
}

// stopIdleWorkers keeps a session from holding a process for every site that it has left.
func (c *Context) stopIdleWorkers() {
	for _, s := range c.sessions() {
		if g := s.guest; g != nil && g.service && !g.stopped && time.Since(g.used) > workerIdle && !s.findHost() {
			rpc.Send(c.b.root, target.CloseTarget, target.CloseTargetParams{TargetID: s.target})
		}
	}
}

// sessions returns those of c's tabs, frames and workers. It needs b.mu.
func (c *Context) sessions() (found []*session) {
	for _, s := range c.b.sessions {
		if s.page.c == c {
			found = append(found, s)
		}
	}
	return found
}

// relayed returns the listed request that r repeats, or nil: a page's that a service
// worker passes on, or the reverse, as their news can come in either order.
func (l *networkLog) relayed(r *request) *request {
	listed := l.requests.All()
	for _, other := range slices.Backward(listed[max(len(listed)-relayLookBack, 0):]) {
		if other.byGuest == r.byGuest || other.paired || other.URL != r.URL || other.Method != r.Method {
			continue
		}
		// Both processes stamp a request by the same clock.
		later := r.sent - other.sent
		if !r.byGuest {
			later = -later
		}
		if later >= 0 && later < relaySeconds || r.byGuest && l.inflight[other.id] == other && !other.answered() {
			other.paired = true
			return other
		}
	}
	return nil
}

// How far apart the two halves of a relayed request may be, in the log and in time.
const (
	relayLookBack = 100
	relaySeconds  = 2
)

// endGuestRequests forgets the requests of a worker that has stopped.
func (s *session) endGuestRequests() {
	s.guest.stopped = true
	for id, r := range s.page.network.inflight {
		if r.session == s {
			delete(s.page.network.inflight, id)
		}
	}
}
