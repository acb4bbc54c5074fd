package cdp

import (
	"context"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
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
	b      *Browser
	page   *Page // a guest's changes, under b.mu
	target target.ID
	worker bool

	// Guarded by b.mu.
	guest        *guest                        // nil but for a service worker or shared worker
	conditioned  bool                          // it has been given network conditions
	ready        bool                          // it is set up, and its frames are known
	updated      map[axtree.NodeID]*axtree.Raw // what Chrome has said about changed nodes
	enabled      map[string]bool               // the domains that are turned on by need
	restarts     int                           // how often its Accessibility domain has been turned off
	heldMessages int                           // console messages with objects, since those were last released
	sources      sources
	logins       []string // the latest challenges that were answered
}

// Chrome keeps response bodies for browser_network_request within these.
const (
	networkBuffer  = 100 << 20
	resourceBuffer = 20 << 20
	inlinePostData = 1 << 10
)

func init() {
	onSetUp(func(s *session) { rpc.Send(s.Session, target.SetAutoAttach, autoAttach("iframe", "worker")) })
	listen(browserEvents, target.AttachedToTarget.Method, (*Browser).onPageAttached)
	listen(browserEvents, target.DetachedFromTarget.Method, (*Browser).onDetached)
	listen(sessionEvents, target.AttachedToTarget.Method, (*session).onChildAttached)
	listen(sessionEvents, target.DetachedFromTarget.Method, func(s *session, e *target.EventDetachedFromTarget) { s.page.b.onDetached(e) })
	listen(sessionEvents, inspector.TargetCrashed.Method, func(s *session, _ *struct{}) { s.onCrashed() })
}

// attach sets up a new target and lets it run. It needs b.mu. Nothing waits
// for a reply: a paused popup answers only once it has been resumed.
func (p *Page) attach(e *target.EventAttachedToTarget) *session {
	s := &session{b: p.b, page: p, guest: guestOf(e.TargetInfo), target: e.TargetInfo.TargetID, worker: strings.HasSuffix(e.TargetInfo.Type, "worker"), enabled: map[string]bool{}}
	s.Session = p.b.root.Attach(e.SessionID, sessionEvents.handler(p.b, s))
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
	s.setNetwork()
	rpc.Send(s.Session, runtime.RunIfWaitingForDebugger, proto.Empty{})
	if !s.worker {
		go func() {
			tree, err := frames.Wait(context.Background()) // both end with the session
			_ = last.Err(context.Background())
			p.b.update(func() {
				s.ready = true
				if err == nil {
					p.frames.adopt(s, tree.FrameTree)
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
	rpc.Send(s.Session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: p.b.scripts.World, WorldName: p.b.scripts.WorldName, RunImmediately: new(true),
	})
	rpc.Send(s.Session, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: p.b.scripts.Hook, RunImmediately: new(true),
	})
	if cfg.IgnoreHTTPSErrors {
		rpc.Send(s.Session, security.SetIgnoreCertificateErrors, security.SetIgnoreCertificateErrorsParams{Ignore: true})
	}
	for _, setUp := range setUps {
		setUp(s)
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
		f := p.frames.add(proto.FrameID(info.TargetID), info.ParentFrameID)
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
		if other == s || s == p.session && other.page == p && other.guest == nil {
			other.End(rpc.ErrDetached)
			delete(b.sessions, id)
		}
	}
	if s == p.session {
		p.c.onPageClosed(p)
		return
	}
	if s.guest != nil {
		s.endGuestRequests()
		return
	}
	if s.worker {
		// The request for a worker's script has its id, and no end if it is stopped early.
		p.network.onEnded(s, &networkEvent{ID: network.RequestID(s.target)})
	}
	p.frames.dropWorlds(s)
}

func (s *session) onCrashed() {
	p := s.page
	s.Abort(rpc.ErrCrashed)
	if s.guest != nil { // it has only been stopped
		s.endGuestRequests()
		return
	}
	p.frames.dropWorlds(s)
	if s == p.session {
		p.crashed, p.modal.dialog, p.modal.chooser = true, nil, nil
		p.frames.main.navigation, p.crashedAt = navigation{}, p.b.clock
		p.c.emit(Event{Kind: TabCrashed, Page: p})
	}
}
