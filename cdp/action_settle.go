package cdp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/axwright/axwright/cdp/internal/injected"
)

// loadGrace is how long a new document may go on loading once it has been parsed
// and shows something. An image or font that never arrives costs no more than this.
const loadGrace = 1500 * time.Millisecond

// startTimeouts is how many action timeouts an application gets to show something.
const startTimeouts = 4

// restlessFrames is how many frames an action may outlast before new ones count as background work.
const restlessFrames = 5

// errNavigation ends a call to a document that is about to be replaced: Chrome
// would hold its reply until the server has answered.
var errNavigation = errors.New("the page began to navigate")

func (p *Page) untilNavigation(ctx context.Context, f *frame) (context.Context, context.CancelFunc) {
	return p.b.until(ctx, func() error {
		if p.frames.main.navigation.started || f.navigation.started {
			return errNavigation
		}
		return nil
	})
}

// liveDocuments returns the documents that can answer a call. It needs b.mu.
func (t *frameTree) liveDocuments() []*document {
	var docs []*document
	for _, f := range t.byID {
		if d := f.current(); d != nil && !f.navigation.started && !d.silent.Load() {
			docs = append(docs, d)
		}
	}
	return docs
}

// arm makes what starts from now on count as caused by the action.
func (a *action) arm() { a.armBeside(nil) }

// armBeside is arm where one document has armed itself.
func (a *action) armBeside(armed *document) {
	if a.since != 0 {
		return
	}
	p := a.page
	var docs []*document
	p.b.update(func() { a.since, docs = p.b.clock, p.frames.liveDocuments() })
	if opener := p.opener; opener != nil {
		docs = append(docs, read(p.b, opener.frames.liveDocuments)...)
	}
	for _, d := range docs {
		if d != armed {
			d.script.Arm().Send()
		}
	}
}

// settle waits until what the action caused has ended and been rendered, or
// the action timeout has passed; it then reports what is still pending.
func (a *action) settle(ctx context.Context) error {
	p, b := a.page, a.page.b
	deadline := time.Now().Add(b.cfg.ActionTimeout)
	began, detached := time.Now(), read(b, func() int { return p.frames.detached })
	for {
		var activity int64
		err := a.awaitBrowser(ctx, &deadline, &activity)
		if err != nil {
			return err
		}
		var pending []string
		again := false
		if b.cfg.SettleLimit > 0 {
			if pending, again, err = a.awaitScripts(ctx, deadline); err != nil {
				return err
			}
		}
		b.mu.Lock()
		// Frames that keep replacing each other would always give a reason to go on.
		restless := p.frames.detached-detached >= restlessFrames && time.Since(began) > loadGrace && !p.frames.main.navigating() && p.frames.main.committed <= activity
		again = (again || p.activity != activity) && !restless
		if grace := a.startingAt.Add(loadGrace); grace.After(deadline) && a.startingAt.Sub(p.frames.main.parsed) < startTimeouts*b.cfg.ActionTimeout {
			again = again || len(pending) > 0 || len(a.requests((*request).blocksScripts)) > 0
			deadline, pending = grace, nil
		}
		// A page names pending work only at its deadline, which can be a millisecond before ours.
		late := len(pending) > 0 || !time.Now().Before(deadline)
		if late {
			pending = append(pending, a.pendingInBrowser()...)
		} else if !again {
			pending = a.pendingFrames()
		}
		slices.Sort(pending)
		if len(pending) > 0 && (late || !again) {
			p.c.emit(Event{Kind: StillPending, Items: slices.Compact(pending)})
		}
		b.mu.Unlock()
		if late || !again {
			return nil
		}
	}
}

// awaitBrowser waits for what the protocol shows: navigations, scripts, popups
// and downloads. A new top document brings the deadline forward.
func (a *action) awaitBrowser(ctx context.Context, deadline *time.Time, activity *int64) error {
	p, b := a.page, a.page.b
	var parsed time.Time
	err := b.waitUntil(ctx, *deadline, func() bool {
		if p.frames.main.committed > a.since {
			parsed = p.frames.main.parsed
		}
		return !p.frames.main.navigating() && (p.frames.main.committed <= a.since || !parsed.IsZero()) &&
			(a.frame == nil || !a.frame.navigating())
	})
	if err != nil {
		return err
	}
	if limit := parsed.Add(loadGrace); a.startingAt.Before(parsed) && limit.Before(*deadline) {
		*deadline = limit
	}
	if a.framesDue.IsZero() && read(b, func() bool { return !a.framesLoaded() }) {
		a.framesDue = time.Now().Add(loadGrace)
	}
	if due := a.framesDue; !due.IsZero() {
		if deadline.Before(due) {
			due = *deadline
		}
		if err := b.waitUntil(ctx, due, a.framesLoaded); err != nil {
			return err
		}
	}
	return b.waitUntil(ctx, *deadline, func() bool {
		*activity = p.activity
		return p.frames.main.navigating() || b.cfg.SettleLimit == 0 || !slices.ContainsFunc(pendingSources, a.waitsFor)
	})
}

// pendingSource names the work of one kind that the action caused and that has
// not ended, and says whether settling waits for it. It runs under b.mu.
type pendingSource func(*action) (names []string, wait bool)

var pendingSources = []pendingSource{
	func(a *action) ([]string, bool) { return nil, a.awaitsPopup() },
	func(a *action) ([]string, bool) { return a.pendingFrames(), false }, // frames have a deadline of their own
}

// awaitAlso adds a source, from the init of the file that tracks its work.
func awaitAlso(source pendingSource) { pendingSources = append(pendingSources, source) }

func awaited(names []string) ([]string, bool) { return names, len(names) > 0 }

// The methods below need b.mu.

func (a *action) waitsFor(source pendingSource) bool {
	_, wait := source(a)
	return wait
}

func (a *action) loading(f *frame) bool {
	return f.navigating() && f.navigation.began > a.since || f.committed > a.since && !f.loaded
}

func (a *action) popups() []*Page {
	return slices.DeleteFunc(slices.Clone(a.page.c.pages), func(p *Page) bool { return p.opened <= a.since || p == a.page })
}

// framesLoaded reports whether the frames and popups that the action opened
// have loaded.
func (a *action) framesLoaded() bool {
	for _, f := range a.page.frames.byID {
		if a.loading(f) {
			return false
		}
	}
	return !slices.ContainsFunc(a.popups(), func(p *Page) bool {
		blank := p.frames.main.committed == 0 && p.downloaded == 0 && (p.frames.main.url != "about:blank" || !p.session.ready)
		return p.blocked() == nil && (blank || p.frames.main.navigating() || p.frames.main.committed != 0 && p.frames.main.parsed.IsZero())
	})
}

func (a *action) awaitsPopup() bool {
	p := a.page
	return time.Now().Before(p.popupDue) && len(a.popups()) == 0 && p.downloaded <= a.since && !slices.ContainsFunc(p.c.events.list, func(e Event) bool {
		return e.Kind == TabOpened && e.Page.opened > a.since
	})
}

func (a *action) requests(match func(*request) bool) []string {
	var names []string
	for _, r := range a.page.network.inflight {
		if r.began > a.since && match(r) && (r.frame == "" || a.page.frames.byID[r.frame] != nil) {
			names = append(names, r.Method+" "+r.URL)
		}
	}
	return names
}

// pendingFrames names what keeps frames from finishing their load.
func (a *action) pendingFrames() []string {
	return a.requests(func(r *request) bool {
		f := a.page.frames.byID[r.frame]
		return f != nil && a.loading(f) && !slices.Contains([]string{"fetch", "xhr", "eventsource", "ping"}, r.Type)
	})
}

func (a *action) pendingInBrowser() []string {
	var pending []string
	for _, source := range pendingSources {
		names, _ := source(a)
		pending = append(pending, names...)
	}
	if main := a.page.frames.main; main.navigation.started && len(pending) == 0 {
		pending = append(pending, "the navigation to "+main.navigation.url)
	}
	return pending
}

// awaitScripts waits for what the documents' scripts are doing: first where
// the action went, then in the other frames, which it may have told to act.
func (a *action) awaitScripts(ctx context.Context, deadline time.Time) (pending []string, again bool, err error) {
	p := a.page
	docs := read(p.b, p.frames.liveDocuments)
	if read(p.b, func() bool { return p.frames.main.navigation.started }) {
		return nil, true, nil
	}
	var mu sync.Mutex
	for _, primary := range []bool{true, false} {
		var wg sync.WaitGroup
		for _, d := range docs {
			if primary != (d.frame == p.frames.main || d.frame == a.frame) {
				continue
			}
			wg.Go(func() {
				result, failure := a.awaitDocument(ctx, d, deadline, primary)
				mu.Lock()
				defer mu.Unlock()
				pending = append(pending, result.Pending...)
				again = again || result.Waited && d.frame != p.frames.main
				if ago := result.StartingAgo; ago != nil && d.frame == p.frames.main {
					a.startingAt = time.Now().Add(-time.Duration(*ago) * time.Millisecond)
				}
				switch {
				case d.frame != p.frames.main && ctx.Err() == nil:
				case errors.Is(failure, errGone), errors.Is(failure, errNavigation):
					again = true
				case failure != nil:
					err = failure
				}
			})
		}
		wg.Wait()
		if err != nil {
			return nil, false, err
		}
	}
	if len(docs) == 0 {
		limited, cancel := p.withShortTimeout(ctx)
		defer cancel()
		if _, err = p.frames.main.document(limited); errors.Is(err, errGone) {
			err = nil
		}
		return nil, true, err
	}
	return pending, again, nil
}

func (a *action) awaitDocument(ctx context.Context, d *document, deadline time.Time, render bool) (result injected.Settled, err error) {
	ctx, stop := a.page.untilNavigation(ctx, d.frame)
	defer stop()
	left := max(time.Until(deadline), 0)
	// Laying out a huge page can overrun the deadline without being a hang.
	overrun := frameGrace
	if d.frame == a.page.frames.main {
		overrun = max(a.page.b.cfg.ActionTimeout, 3*time.Second)
		if read(a.page.b, func() bool { return d.frame.committed > a.since }) {
			overrun *= startTimeouts // and so can an application's start
		}
	}
	ctx, cancel := context.WithTimeoutCause(ctx, left+overrun, ErrUnresponsive)
	defer cancel()
	if d.world.session != a.page.session {
		// A frame in a process of its own can hang while the rest goes on.
		go func() {
			defer cancel()
			for sleep(ctx, frameGrace/4) == nil {
				if _, err := d.frame.responding(ctx); errors.Is(err, ErrUnresponsive) {
					return
				}
			}
		}()
	}
	b, known := a.page.b, a.page.c.callSites
	err = d.script.Settle(left, render, read(b, func() injected.CallSites { return maps.Clone(known) })).Into(ctx, &result)
	b.update(func() { known.Learn(result.Outcomes) })
	return result, err
}
