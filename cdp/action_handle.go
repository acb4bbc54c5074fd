package cdp

import (
	"context"
	"errors"
	"fmt"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// Handle names one element or value of a page, until Context.ReleaseHandles.
type Handle struct {
	// Ref is a target for Apply, and if it names an element for all else. Unlike
	// a snapshot's ref, it never moves on to an element that takes its place.
	Ref     string `json:"ref"`
	Element bool   `json:"element"`
	// Frame is the id of its frame, or "" for the top. Content is that of the frame which it holds.
	Frame   string `json:"frame"`
	Content string `json:"content"`
}

const (
	// firstHandle is far above the refs that snapshots give out.
	firstHandle axtree.Ref = 1 << 30
	maxHandles             = 100_000
	handleGroup            = "axwright-handles"
)

var (
	errHandleDetached = errors.New("the element is not attached to the DOM")
	errHandleGone     = errors.New("the handle has been disposed, or its page has navigated")
)

// handle is an element, or a box: an array in the page's own world whose one item is the value.
type handle struct {
	doc *document
	id  localID
	box runtime.RemoteObjectID
}

// handleTable belongs to the running call.
type handleTable struct {
	last  axtree.Ref
	byRef map[axtree.Ref]handle
}

func (p *Page) handles() *handleTable {
	return read(p.b, func() *handleTable { return kept[handleTable](p) })
}

func (p *Page) hold(h handle) (Handle, error) {
	t, d := p.handles(), h.doc
	if len(t.byRef) >= maxHandles {
		return Handle{}, fmt.Errorf("there are %d handles. Dispose of some, or use locators", maxHandles)
	}
	if t.byRef == nil {
		t.byRef = map[axtree.Ref]handle{}
	}
	t.last = max(t.last+1, firstHandle)
	t.byRef[t.last] = h
	held := Handle{Ref: t.last.String(), Element: h.id != 0}
	if d.frame != p.frames.main {
		held.Frame = string(d.frame.id)
	}
	if !held.Element {
		return held, nil
	}
	node := d.script.Backend(h.id)
	// This keeps an element that leaves the page from being collected.
	rpc.Send(d.rpc(), dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: proto.BackendNodeID(node), ExecutionContextID: d.script.ContextID, ObjectGroup: handleGroup})
	if content := d.tree.doc.Frames[node]; content != nil {
		if inner := p.c.document(content.ID); inner != nil {
			held.Content = string(inner.frame.id)
		}
	}
	return held, nil
}

func (p *Page) handle(ref axtree.Ref) (handle, error) {
	h, ok := p.handles().byRef[ref]
	if !ok || p.c.document(h.doc.id) == nil {
		return h, errHandleGone
	}
	return h, nil
}

// byHandle is byRef for a handle.
func (p *Page) byHandle(ctx context.Context, ref axtree.Ref) (*element, error) {
	h, err := p.handle(ref)
	if err != nil {
		return nil, err
	}
	connected, err := h.doc.script.Connected([]localID{h.id}).Do(ctx)
	if err == nil && !connected[0] {
		err = errHandleDetached
	}
	return &element{doc: h.doc, id: h.id}, err
}

// Handles returns a handle for each element that the inspection matches.
func (p *Page) Handles(ctx context.Context, q Inspection) (handles []Handle, err error) {
	err = p.persist(ctx, func(ctx context.Context) error {
		found, err := p.matches(ctx, q)
		handles = make([]Handle, len(found.ids))
		for i := 0; i < len(handles) && err == nil; i++ {
			handles[i], err = p.hold(handle{doc: found.doc, id: found.ids[i]})
		}
		return err
	})
	return handles, err
}

// newBox makes an empty box in d.
func (p *Page) newBox(ctx context.Context, d *document) (runtime.RemoteObjectID, error) {
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	w := read(p.b, func() world { return d.frame.pageWorld })
	reply, err := rpc.Call(ctx, d.rpc(), runtime.Evaluate, runtime.EvaluateParams{Expression: "[]", UniqueContextID: w.unique, ObjectGroup: handleGroup})
	if err != nil {
		return "", gone(err)
	}
	return reply.Result.ObjectID, nil
}

// holdBox returns a handle for a box that has been filled, or for the element in it.
func (p *Page) holdBox(ctx context.Context, d *document, box runtime.RemoteObjectID) (Handle, error) {
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	reply, err := rpc.Call(ctx, d.rpc(), runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: "function () { return this[0] instanceof Element ? this[0] : null }", ObjectID: box, ObjectGroup: handleGroup,
	})
	if err != nil {
		return Handle{}, gone(err)
	}
	if reply.Result.Subtype != "node" {
		return p.hold(handle{doc: d, box: box})
	}
	described, err := rpc.Call(ctx, d.rpc(), dom.DescribeNode, dom.DescribeNodeParams{ObjectID: reply.Result.ObjectID})
	if err != nil {
		return Handle{}, gone(err)
	}
	ids, err := d.script.Adopt(ctx, axtree.BackendID(described.Node.BackendNodeID))
	if err != nil {
		return Handle{}, err
	}
	held, err := p.hold(handle{doc: d, id: ids[0]})
	if d.frame.id != described.Node.FrameID {
		held.Content = string(described.Node.FrameID)
	}
	return held, err
}

// Dispose ends a handle.
func (p *Page) Dispose(target string) {
	ref, _ := axtree.ParseRef(target)
	t := p.handles()
	if h := t.byRef[ref]; h.box != "" {
		rpc.Send(h.doc.rpc(), runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: h.box})
	}
	delete(t.byRef, ref)
}

// ReleaseHandles ends the handles of all tabs.
func (c *Context) ReleaseHandles() {
	for _, p := range c.Tabs() {
		t := p.handles()
		if t.byRef == nil {
			continue
		}
		t.byRef = nil
		for _, s := range read(p.b, p.frameSessions) {
			rpc.Send(s.Session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: handleGroup})
		}
	}
}
