package cdp

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/security"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// session is the protocol session of a tab, an out-of-process frame or a worker.
type session struct {
	*rpc.Session
	page   *Page
	target target.ID
	worker bool

	// Guarded by b.mu.
	ready   bool                          // it is set up, and its frames are known
	updated map[axtree.NodeID]*axtree.Raw // what Chrome has said about changed nodes
	enabled map[string]bool               // the domains that are turned on by need
	logins  []string                      // the latest challenges that were answered
}

// Chrome keeps response bodies for browser_network_request within these.
const (
	networkBuffer  = 100 << 20
	resourceBuffer = 20 << 20
	inlinePostData = 1 << 10
)

// attach sets up a new target and lets it run. It needs b.mu. Nothing waits
// for a reply: a paused popup answers only once it has been resumed.
func (p *Page) attach(e *target.EventAttachedToTarget) *session {
	s := &session{page: p, target: e.TargetInfo.TargetID, worker: e.TargetInfo.Type == "worker", enabled: map[string]bool{}}
	s.Session = p.b.root.Attach(e.SessionID, p.b.locked(s.onEvent))
	p.b.sessions[e.SessionID] = s
	var frames rpc.Pending[page.GetFrameTreeResult]
	if !s.worker {
		frames = s.setUpFrames()
	}
	rpc.Send(s.Session, runtime.Enable, proto.Empty{})
	last := rpc.Send(s.Session, network.Enable, network.EnableParams{
		MaxTotalBufferSize: new(int64(networkBuffer)), MaxResourceBufferSize: new(int64(resourceBuffer)), MaxPostDataSize: new(int64(inlinePostData)),
	})
	s.setUpEmulation()
	s.setUpStorage()
	rpc.Send(s.Session, runtime.RunIfWaitingForDebugger, proto.Empty{})
	if !s.worker {
		go func() {
			tree, err := frames.Wait(context.Background()) // both end with the session
			_ = last.Err(context.Background())
			p.b.update(func() {
				s.ready = true
				if err == nil {
					p.adoptFrames(s, tree.FrameTree)
					p.b.answered = time.Now()
				}
			})
		}()
	}
	return s
}

func (s *session) setUpFrames() rpc.Pending[page.GetFrameTreeResult] {
	p, cfg := s.page, s.page.b.cfg
	rpc.Send(s.Session, page.Enable, page.EnableParams{})
	frames := rpc.Send(s.Session, page.GetFrameTree, proto.Empty{})
	rpc.Send(s.Session, page.SetLifecycleEventsEnabled, page.SetLifecycleEventsEnabledParams{Enabled: true})
	rpc.Send(s.Session, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true})
	rpc.Send(s.Session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: p.b.scripts.world, WorldName: p.b.scripts.worldName, RunImmediately: new(true),
	})
	rpc.Send(s.Session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: p.b.scripts.hook, RunImmediately: new(true),
	})
	s.watchClipboard()
	rpc.Send(s.Session, log.Enable, proto.Empty{})
	rpc.Send(s.Session, target.SetAutoAttach, autoAttach("iframe", "worker"))
	if cfg.IgnoreHTTPSErrors {
		rpc.Send(s.Session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	if p.c.intercepting() {
		s.setInterception(true)
	}
	return frames
}

// keepFocused makes a tab go on rendering, and keep its focus, in the
// background. It needs b.mu, and a committed document: the command crashes a
// renderer whose first navigation is still under way.
func (p *Page) keepFocused() {
	if s := p.session; !s.enabled["focus"] {
		s.enabled["focus"] = true
		rpc.Send(s.Session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	}
}

// release lets go of a target that is none of ours.
func (b *Browser) release(parent *rpc.Session, e *target.EventAttachedToTarget) {
	s := b.root.Attach(e.SessionID, func(string, []byte) {})
	rpc.Send(s, runtime.RunIfWaitingForDebugger, proto.Empty{})
	rpc.Send(parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: e.SessionID})
	s.End(rpc.ErrDetached)
}

// enable turns a domain on the first time that it is needed.
func (s *session) enable(domain string) {
	s.page.b.mu.Lock()
	defer s.page.b.mu.Unlock()
	if !s.enabled[domain] {
		s.enabled[domain] = true
		rpc.Send(s.Session, proto.Command[proto.Empty, proto.Empty]{Method: domain + ".enable"}, proto.Empty{})
	}
}

// frameSessions returns the sessions that hold p's frames. It needs b.mu.
func (p *Page) frameSessions() []*session {
	var found []*session
	for _, s := range p.b.sessions {
		if s.page == p && !s.worker {
			found = append(found, s)
		}
	}
	return found
}

func (s *session) onChildAttached(e *target.EventAttachedToTarget) {
	p, info := s.page, e.TargetInfo
	if p.closed || info.Type != "iframe" && info.Type != "worker" {
		p.b.release(s.Session, e)
		return
	}
	if child := p.attach(e); !child.worker {
		f := p.frame(proto.FrameID(info.TargetID), p.frames[info.ParentFrameID])
		f.session = child
		f.dropWorld()
	}
}

func (b *Browser) onDetached(e *target.EventDetachedFromTarget) {
	s := b.sessions[e.SessionID]
	if s == nil {
		return
	}
	p := s.page
	for id, other := range b.sessions {
		if other == s || s == p.session && other.page == p {
			other.End(rpc.ErrDetached)
			delete(b.sessions, id)
		}
	}
	if s == p.session {
		p.c.onPageClosed(p)
		return
	}
	if s.worker {
		// The request for a worker's script has its id, and no end if it is stopped early.
		s.onRequestEnded(&networkEvent{ID: network.RequestID(s.target)})
	}
	p.dropWorlds(s)
}

func (s *session) onCrashed() {
	p := s.page
	s.Abort(rpc.ErrCrashed)
	p.dropWorlds(s)
	if s == p.session {
		p.crashed, p.dialog, p.chooser = true, nil, nil
		p.main.navigation, p.crashedAt = navigation{}, p.b.clock
		p.c.emit(Event{Kind: TabCrashed, Page: p})
	}
}

func (s *session) onEvent(method string, params []byte) {
	p := s.page
	switch method {
	case target.AttachedToTarget.Method:
		on(params, s.onChildAttached)
	case target.DetachedFromTarget.Method:
		on(params, p.b.onDetached)
	case inspector.TargetCrashed.Method:
		s.onCrashed()
	case accessibility.NodesUpdated.Method:
		on(params, s.onNodesUpdated)
	case input.DragIntercepted.Method:
		on(params, func(e *input.EventDragIntercepted) { p.dragged = e.Data })

	case page.FrameAttached.Method:
		on(params, func(e *page.EventFrameAttached) { p.frame(e.FrameID, p.frames[e.ParentFrameID]).session = s })
	case page.FrameDetached.Method:
		on(params, p.onFrameDetached)
	case page.FrameRequestedNavigation.Method:
		on(params, p.onNavigationRequested)
	case page.FrameStartedNavigating.Method:
		on(params, p.onNavigationStarted)
	case page.FrameNavigated.Method:
		on(params, s.onNavigated)
	case page.NavigatedWithinDocument.Method:
		on(params, p.onNavigatedWithin)
	case page.FrameStoppedLoading.Method:
		on(params, p.onStoppedLoading)
	case page.LifecycleEvent.Method:
		on(params, p.onLifecycle)
	case page.WindowOpen.Method:
		p.expectPopup()
	case page.JavascriptDialogOpening.Method:
		on(params, s.onDialog)
	case page.JavascriptDialogClosed.Method:
		p.dialog = nil
	case page.ScreencastFrame.Method:
		on(params, s.onScreencastFrame)
	case page.FileChooserOpened.Method:
		on(params, s.onFileChooser)

	case runtime.ExecutionContextCreated.Method:
		on(params, s.onWorldCreated)
	case runtime.ExecutionContextDestroyed.Method:
		on(params, p.onWorldDestroyed)
	case runtime.ExecutionContextsCleared.Method:
		p.dropWorlds(s)
	case runtime.BindingCalled.Method:
		p.b.copier = p.c.id
	case runtime.ConsoleAPICalled.Method:
		on(params, p.onConsole)
	case runtime.ExceptionThrown.Method:
		on(params, p.onException)
	case log.EntryAdded.Method:
		on(params, p.onLogEntry)

	case network.RequestWillBeSent.Method:
		on(params, s.onRequest)
	case network.ResponseReceived.Method:
		on(params, s.onResponse)
	case network.LoadingFinished.Method:
		on(params, s.onRequestEnded)
	case network.LoadingFailed.Method:
		on(params, s.onRequestEnded)
	case fetch.RequestPaused.Method:
		on(params, s.onRequestPaused)
	case fetch.AuthRequired.Method:
		on(params, s.onAuthRequired)
	}
}
