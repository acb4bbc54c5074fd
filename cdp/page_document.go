package cdp

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

var (
	errGone     = remedy.Snapshot.Errorf("the page changed to another document meanwhile")
	errDetached = error(classed{remedy.Snapshot.Errorf("the element was removed from the page meanwhile"), ErrNoMatch})
)

type (
	localID = injected.NodeID
	point   = injected.Point
	rect    = injected.Rect
)

// document is one document of a frame, with our script in its isolated world.
type document struct {
	id     axtree.DocID
	frame  *frame
	world  world
	script *injected.Client
	tree   tree
	// silent is set while a frame owes the answer to an overdue call.
	silent atomic.Bool
}

// retire ends the document's refs. It needs b.mu; d may be nil.
func (d *document) retire(fate string) {
	if d == nil || d.frame.doc != d {
		return
	}
	c := d.frame.page.c
	d.frame.doc = nil
	delete(c.documents, d.id)
	c.retired = append(c.retired, retirement{d.id, fate})
	// Building the next document's tree once is cheaper than keeping it up to
	// date while the document loads.
	if d.frame.parent == nil {
		d.world.session.dropAccessibility()
	}
}

// dropAccessibility has Chrome let go of its trees until the next sync. It needs b.mu.
func (s *session) dropAccessibility() {
	if s.enabled["Accessibility"] {
		s.enabled["Accessibility"], s.updated = false, nil
		s.restarts++
		rpc.Send(s.Session, accessibility.Disable, proto.Empty{})
	}
}

// current returns the frame's document, or nil while it has no world. It needs b.mu.
func (f *frame) current() *document {
	if f.doc == nil && f.world.session != nil && f.page.frames.byID[f.id] == f {
		c := f.page.c
		c.state.lastDoc++
		f.doc = &document{id: c.state.lastDoc, frame: f, world: f.world}
		f.doc.script = &injected.Client{
			Session: f.world.session.Session, ContextID: f.world.id, UniqueID: f.world.unique, Document: f.doc.id,
			Limit: f.page.withLongTimeout, Translate: gone,
		}
		f.doc.tree.d = f.doc
		c.documents[f.doc.id] = f.doc
	}
	return f.doc
}

// document waits for the frame's document.
func (f *frame) document(ctx context.Context) (*document, error) {
	b := f.page.b
	var d *document
	var s *session
	found := func() bool {
		d, s = f.current(), f.session
		return d != nil && d.world.session.ready || f.page.frames.byID[f.id] != f
	}
	// The world follows a navigation at once. A document that runs no script
	// of its own may never get one unasked.
	if err := b.waitUntil(ctx, time.Now().Add(20*time.Millisecond), found); err != nil {
		return nil, err
	}
	if d == nil && s != nil {
		made, err := rpc.Call(ctx, s.Session, page.CreateIsolatedWorld, page.CreateIsolatedWorldParams{FrameID: f.id, WorldName: b.scripts.WorldName})
		if err == nil {
			_, err = rpc.Call(ctx, s.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: b.scripts.World, ContextID: made.ExecutionContextID})
		}
		if err != nil {
			return nil, gone(err)
		}
	}
	if err := b.wait(ctx, found); err != nil {
		return nil, err
	}
	if d == nil {
		return nil, errGone
	}
	return d, nil
}

// gone turns the many ways in which Chrome says that a document has gone into one.
func gone(err error) error {
	switch {
	case errors.Is(err, injected.ErrRemoved):
		return errDetached
	case rpc.Refused(err), errors.Is(err, rpc.ErrDetached), errors.Is(err, rpc.ErrCrashed), errors.Is(err, injected.ErrAbsent):
		return errGone
	}
	return err
}

func (d *document) rpc() *rpc.Session { return d.world.session.Session }

func (d *document) key(id localID) axtree.Key {
	return axtree.Key{Doc: d.id, Node: d.script.Backend(id)}
}

// connected reports which of the nodes are still in the document.
func (d *document) connected(ctx context.Context, nodes ...axtree.BackendID) ([]bool, error) {
	ids, err := d.script.Adopt(ctx, nodes...)
	if err != nil {
		return nil, err
	}
	return d.script.Connected(ids).Do(ctx)
}
