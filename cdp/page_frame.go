package cdp

import (
	"slices"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// frameTree is a tab's frames and their navigations. Its methods need b.mu.
type frameTree struct {
	page     *Page
	main     *frame // never replaced
	byID     map[proto.FrameID]*frame
	detached int   // how many frames the page has removed
	status   int   // of the main document
	loadedAt int64 // where the logs of the main document begin
}

// frame is a tab's top frame or an iframe. All of it is guarded by b.mu.
type frame struct {
	page     *Page
	id       proto.FrameID
	parent   *frame
	children []*frame
	session  *session
	owner    axtree.BackendID // the iframe element, once looked up

	url        string
	loader     proto.LoaderID
	navigation navigation
	committed  int64     // by b.clock
	parsed     time.Time // when DOMContentLoaded fired
	loaded     bool

	world, pageWorld world
	doc              *document
}

// world is a JavaScript execution context.
type world struct {
	session *session
	id      runtime.ExecutionContextID
	unique  string
}

// navigation is one that has been asked for and has not yet ended.
type navigation struct {
	url     string
	began   int64 // by b.clock
	loader  proto.LoaderID
	started bool
	// expires ends a request that the browser never takes up, such as mailto:.
	expires time.Time
}

// requestGrace is how long the browser gets to act on what a page asked for.
const requestGrace = 500 * time.Millisecond

func (f *frame) navigating() bool {
	return f.navigation.started || time.Now().Before(f.navigation.expires)
}

// holds reports whether inner is nested in f, at any depth.
func (f *frame) holds(inner *frame) bool {
	return inner.parent != nil && (inner.parent == f || f.holds(inner.parent))
}

func init() {
	listen(sessionEvents, page.FrameAttached.Method, func(s *session, e *page.EventFrameAttached) {
		s.page.frames.add(e.FrameID, e.ParentFrameID).session = s
	})
	listen(sessionEvents, page.FrameDetached.Method, func(s *session, e *page.EventFrameDetached) { s.page.frames.onDetached(e) })
	listen(sessionEvents, page.FrameRequestedNavigation.Method, func(s *session, e *page.EventFrameRequestedNavigation) { s.page.frames.onNavigationRequested(e) })
	listen(sessionEvents, page.FrameStartedNavigating.Method, func(s *session, e *page.EventFrameStartedNavigating) { s.page.frames.onNavigationStarted(e) })
	listen(sessionEvents, page.FrameNavigated.Method, func(s *session, e *page.EventFrameNavigated) { s.page.frames.onNavigated(s, e) })
	listen(sessionEvents, page.NavigatedWithinDocument.Method, func(s *session, e *page.EventNavigatedWithinDocument) { s.page.frames.onNavigatedWithin(e) })
	listen(sessionEvents, page.FrameStoppedLoading.Method, func(s *session, e *page.EventFrameStoppedLoading) { s.page.frames.onStoppedLoading(e) })
	listen(sessionEvents, page.LifecycleEvent.Method, func(s *session, e *page.EventLifecycleEvent) { s.page.frames.onLifecycle(e) })
	listen(sessionEvents, page.WindowOpen.Method, func(s *session, _ *struct{}) { s.page.expectPopup() })
	listen(sessionEvents, runtime.ExecutionContextCreated.Method, func(s *session, e *runtime.EventExecutionContextCreated) { s.page.frames.onWorldCreated(s, e) })
	listen(sessionEvents, runtime.ExecutionContextDestroyed.Method, func(s *session, e *runtime.EventExecutionContextDestroyed) { s.page.frames.onWorldDestroyed(e) })
	listen(sessionEvents, runtime.ExecutionContextsCleared.Method, func(s *session, _ *struct{}) { s.page.frames.dropWorlds(s) })
}

// add returns the frame id, which it adds if it is new.
func (t *frameTree) add(id, parentID proto.FrameID) *frame {
	f, parent := t.byID[id], t.byID[parentID]
	if f == nil {
		f = &frame{page: t.page, id: id}
		t.byID[id] = f
	}
	if f.parent == nil && parent != nil {
		f.parent = parent
		parent.children = append(parent.children, f)
	}
	return f
}

// adopt learns of the frames that were there before the session.
func (t *frameTree) adopt(s *session, tree *page.FrameTree) {
	f := t.add(tree.Frame.ID, tree.Frame.ParentID)
	if f.session == nil {
		f.session = s
	}
	if f.committed == 0 && tree.Frame.URL != "" && tree.Frame.URL != ":" {
		if f.url = tree.Frame.URL + tree.Frame.URLFragment; f.url != "about:blank" {
			f.committed = t.page.opened
			if f == t.main {
				t.page.keepFocused()
			}
		}
	}
	// A sandboxed srcdoc frame can load in its new process before we listen there.
	if f.parent != nil && f.navigation.started && f.navigation.loader == tree.Frame.LoaderID {
		f.navigation, f.loader, f.session = navigation{}, tree.Frame.LoaderID, s
	}
	for _, child := range tree.ChildFrames {
		t.adopt(s, child)
	}
}

func (t *frameTree) remove(f *frame, fate string) {
	for _, child := range slices.Clone(f.children) {
		t.remove(child, fate)
	}
	f.doc.retire(fate)
	f.navigation = navigation{}
	delete(t.byID, f.id)
	if f.parent != nil {
		f.parent.children = slices.DeleteFunc(f.parent.children, func(c *frame) bool { return c == f })
	}
}

func (t *frameTree) onDetached(e *page.EventFrameDetached) {
	// A frame that is swapped lives on in another process.
	if f := t.byID[e.FrameID]; f != nil && e.Reason != "swap" {
		t.remove(f, "a frame that has been removed or replaced")
		t.detached++
	}
}

// fate says what became of the frame's document.
func (f *frame) fate() string {
	if f.parent != nil {
		return "a frame that has loaded another document since"
	}
	return "a page that the tab has since left or reloaded (" + axtree.Inline(axtree.Clip(f.url, 200)) + ")"
}

func (f *frame) dropWorld() {
	f.world, f.pageWorld = world{}, world{}
	f.doc.retire(f.fate())
}

func (t *frameTree) dropWorlds(s *session) {
	for _, f := range t.byID {
		if f.world.session == s {
			f.dropWorld()
		}
	}
}

func (t *frameTree) onWorldCreated(s *session, e *runtime.EventExecutionContextCreated) {
	var aux struct {
		FrameID   proto.FrameID `json:"frameId"`
		IsDefault bool          `json:"isDefault"`
	}
	if s.worker || rpc.Decode(e.Context.AuxData, &aux) != nil || aux.FrameID == "" {
		return
	}
	f, w := t.add(aux.FrameID, ""), world{s, e.Context.ID, e.Context.UniqueID}
	switch {
	case aux.IsDefault:
		f.pageWorld = w
	case e.Context.Name == t.page.b.scripts.WorldName && f.world != w:
		f.doc.retire(f.fate())
		f.world = w
	}
}

func (t *frameTree) onWorldDestroyed(e *runtime.EventExecutionContextDestroyed) {
	for _, f := range t.byID {
		if f.world.unique == e.ExecutionContextUniqueID {
			f.world = world{}
			f.doc.retire(f.fate())
		}
	}
}

func (t *frameTree) onNavigationRequested(e *page.EventFrameRequestedNavigation) {
	p := t.page
	f := t.byID[e.FrameID]
	switch {
	case e.Disposition == "newTab" || e.Disposition == "newWindow":
		p.popupURL = e.URL
		p.expectPopup()
	case f != nil && !f.navigation.started:
		f.navigation = navigation{url: e.URL, began: p.b.clock, expires: p.b.grace()}
		p.activity = p.b.clock
	}
}

func (p *Page) expectPopup() {
	p.popupDue, p.activity = p.b.grace(), p.b.clock
}

// grace returns the end of requestGrace, and wakes the waiters then.
func (b *Browser) grace() time.Time {
	end := time.Now().Add(requestGrace)
	time.AfterFunc(requestGrace, func() { b.update(func() {}) })
	return end
}

func (t *frameTree) onNavigationStarted(e *page.EventFrameStartedNavigating) {
	p := t.page
	if f := t.byID[e.FrameID]; f != nil {
		f.navigation = navigation{url: e.URL, began: p.b.clock, loader: e.LoaderID, started: true}
		p.activity = p.b.clock
	}
}

func (t *frameTree) onNavigated(s *session, e *page.EventFrameNavigated) {
	p := t.page
	f := t.add(e.Frame.ID, e.Frame.ParentID)
	for _, child := range slices.Clone(f.children) {
		t.remove(child, f.fate())
	}
	f.doc.retire(f.fate())
	f.session, f.loader, f.url = s, e.Frame.LoaderID, e.Frame.URL+e.Frame.URLFragment
	if e.Frame.UnreachableURL != "" {
		f.url = e.Frame.UnreachableURL
	}
	if f.navigation.loader == f.loader || !f.navigation.started {
		f.navigation = navigation{}
	}
	f.committed, f.parsed, f.loaded = p.b.clock, time.Time{}, false
	if e.Type == "BackForwardCacheRestore" {
		f.navigation, f.parsed, f.loaded = navigation{}, time.Now(), true
	}
	p.activity = p.b.clock
	p.network.abandon(f)
	if f == t.main {
		p.title, p.modal.chooser = "", nil
		p.modal.leaving, p.stuck, p.crashed = false, false, false
		t.loadedAt, t.status = p.network.documentStart(f.loader)
		p.keepFocused()
	}
}

func (t *frameTree) onNavigatedWithin(e *page.EventNavigatedWithinDocument) {
	if f := t.byID[e.FrameID]; f != nil {
		f.url = e.URL
		if f.navigation.url == e.URL || !f.navigation.started {
			f.navigation = navigation{}
		}
	}
}

func (t *frameTree) onStoppedLoading(e *page.EventFrameStoppedLoading) {
	if f := t.byID[e.FrameID]; f != nil {
		if f.navigation.started {
			f.navigation = navigation{}
		}
		f.finishLoading()
	}
}

func (f *frame) finishLoading() {
	f.loaded = true
	if f.parsed.IsZero() {
		f.parsed = time.Now()
	}
}

func (t *frameTree) onLifecycle(e *page.EventLifecycleEvent) {
	f := t.byID[e.FrameID]
	switch {
	case f == nil || f.loader != "" && f.loader != e.LoaderID:
	case e.Name == "DOMContentLoaded":
		f.parsed = time.Now()
	case e.Name == "load":
		f.finishLoading()
	}
}

func (t *frameTree) logStart(all bool) int64 {
	if all {
		return 0
	}
	return t.loadedAt
}
