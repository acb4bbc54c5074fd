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

// frame returns the frame id, which it adds if it is new.
func (p *Page) frame(id proto.FrameID, parent *frame) *frame {
	f := p.frames[id]
	if f == nil {
		f = &frame{page: p, id: id}
		p.frames[id] = f
	}
	if f.parent == nil && parent != nil {
		f.parent = parent
		parent.children = append(parent.children, f)
	}
	return f
}

// adoptFrames learns of the frames that were there before the session.
func (p *Page) adoptFrames(s *session, tree *page.FrameTree) {
	f := p.frame(tree.Frame.ID, p.frames[tree.Frame.ParentID])
	if f.session == nil {
		f.session = s
	}
	if f.committed == 0 && tree.Frame.URL != "" && tree.Frame.URL != ":" {
		if f.url = tree.Frame.URL + tree.Frame.URLFragment; f.url != "about:blank" {
			f.committed = p.opened
			if f == p.main {
				p.keepFocused()
			}
		}
	}
	// A sandboxed srcdoc frame can load in its new process before we listen there.
	if f.parent != nil && f.navigation.started && f.navigation.loader == tree.Frame.LoaderID {
		f.navigation, f.loader, f.session = navigation{}, tree.Frame.LoaderID, s
	}
	for _, child := range tree.ChildFrames {
		p.adoptFrames(s, child)
	}
}

func (p *Page) removeFrame(f *frame, fate string) {
	for _, child := range slices.Clone(f.children) {
		p.removeFrame(child, fate)
	}
	f.doc.retire(fate)
	f.navigation = navigation{}
	delete(p.frames, f.id)
	if f.parent != nil {
		f.parent.children = slices.DeleteFunc(f.parent.children, func(c *frame) bool { return c == f })
	}
}

func (p *Page) onFrameDetached(e *page.EventFrameDetached) {
	// A frame that is swapped lives on in another process.
	if f := p.frames[e.FrameID]; f != nil && e.Reason != "swap" {
		p.removeFrame(f, "a frame that has been removed or replaced")
		p.detached++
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

func (p *Page) dropWorlds(s *session) {
	for _, f := range p.frames {
		if f.world.session == s {
			f.dropWorld()
		}
	}
}

func (s *session) onWorldCreated(e *runtime.EventExecutionContextCreated) {
	var aux struct {
		FrameID   proto.FrameID `json:"frameId"`
		IsDefault bool          `json:"isDefault"`
	}
	if s.worker || rpc.Decode(e.Context.AuxData, &aux) != nil || aux.FrameID == "" {
		return
	}
	f, w := s.page.frame(aux.FrameID, nil), world{s, e.Context.ID, e.Context.UniqueID}
	switch {
	case aux.IsDefault:
		f.pageWorld = w
	case e.Context.Name == s.page.b.scripts.worldName && f.world != w:
		f.doc.retire(f.fate())
		f.world = w
	}
}

func (p *Page) onWorldDestroyed(e *runtime.EventExecutionContextDestroyed) {
	for _, f := range p.frames {
		if f.world.unique == e.ExecutionContextUniqueID {
			f.world = world{}
			f.doc.retire(f.fate())
		}
	}
}

func (p *Page) onNavigationRequested(e *page.EventFrameRequestedNavigation) {
	f := p.frames[e.FrameID]
	switch {
	case e.Disposition == "newTab" || e.Disposition == "newWindow":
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

func (p *Page) onNavigationStarted(e *page.EventFrameStartedNavigating) {
	if f := p.frames[e.FrameID]; f != nil {
		f.navigation = navigation{url: e.URL, began: p.b.clock, loader: e.LoaderID, started: true}
		p.activity = p.b.clock
	}
}

func (s *session) onNavigated(e *page.EventFrameNavigated) {
	p := s.page
	f := p.frame(e.Frame.ID, p.frames[e.Frame.ParentID])
	for _, child := range slices.Clone(f.children) {
		p.removeFrame(child, f.fate())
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
	p.abandonRequests(f)
	if f == p.main {
		p.title, p.chooser = "", nil
		p.leaving, p.stuck, p.crashed = false, false, false
		p.beginLogs(f.loader)
		p.keepFocused()
	}
}

func (p *Page) onNavigatedWithin(e *page.EventNavigatedWithinDocument) {
	if f := p.frames[e.FrameID]; f != nil {
		f.url = e.URL
		if f.navigation.url == e.URL || !f.navigation.started {
			f.navigation = navigation{}
		}
	}
}

func (p *Page) onStoppedLoading(e *page.EventFrameStoppedLoading) {
	if f := p.frames[e.FrameID]; f != nil {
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

func (p *Page) onLifecycle(e *page.EventLifecycleEvent) {
	f := p.frames[e.FrameID]
	switch {
	case f == nil || f.loader != "" && f.loader != e.LoaderID:
	case e.Name == "DOMContentLoaded":
		f.parsed = time.Now()
	case e.Name == "load":
		f.finishLoading()
	}
}
