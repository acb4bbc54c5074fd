package cdp

import (
	"context"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// This file gives the script two things that only the protocol can see: closed
// shadow roots and the page's event listeners.

type shadowRoots struct {
	Node struct {
		Roots []struct {
			ID   axtree.BackendID `json:"backendNodeId"`
			Type string           `json:"shadowRootType"`
		} `json:"shadowRoots"`
	} `json:"node"`
}

var describeHost = proto.Command[dom.DescribeNodeParams, shadowRoots]{Method: dom.CommandDescribeNode}

// openClosedRoots reports whether any of the hosts had a closed root.
func (t *tree) openClosedRoots(ctx context.Context, hosts []localID) (bool, error) {
	calls := make([]rpc.Pending[shadowRoots], len(hosts))
	for i, id := range hosts {
		calls[i] = rpc.Send(t.d.rpc(), describeHost, dom.DescribeNodeParams{BackendNodeID: proto.BackendNodeID(t.d.backend(id))})
	}
	var closed []axtree.BackendID
	for _, call := range calls {
		reply, err := call.Wait(ctx)
		if err != nil && !rpc.Refused(err) {
			return false, gone(err)
		}
		for _, root := range reply.Node.Roots {
			if root.Type == "closed" {
				closed = append(closed, root.ID)
			}
		}
	}
	if len(closed) == 0 {
		return false, nil
	}
	return true, t.d.handOver(ctx, "adoptClosedRoots", closed)
}

type eventListeners struct {
	Listeners []struct {
		Type string           `json:"type"`
		Node axtree.BackendID `json:"backendNodeId"`
	} `json:"listeners"`
}

var getListeners = proto.Command[domdebugger.GetEventListenersParams, eventListeners]{Method: domdebugger.CommandGetEventListeners}

// delegateListeners is the number of listeners from which an element is a
// framework's root, which listens for everything.
const delegateListeners = 20

// fewListeners is how many elements are handed to the script without first
// asking the tree whether they need to be.
const fewListeners = 200

// changedListeners returns the elements that listen for a press, or nil if
// they are the same as last time.
func (t *tree) changedListeners(ctx context.Context) ([]localID, error) {
	d := t.d
	if t.handle == "" {
		w := read(d.frame.page.b, func() world { return d.frame.pageWorld })
		if w.session == nil {
			return nil, nil // no scripts, no listeners
		}
		// With no object group, Chrome makes no handles for the listeners. The
		// handle is of the page's own world: asking through an isolated one
		// crashes the renderer at a later garbage collection.
		found, err := rpc.Call(ctx, d.rpc(), runtime.Evaluate, runtime.EvaluateParams{Expression: "document", UniqueContextID: w.unique})
		if err != nil {
			return nil, gone(err)
		}
		t.handle = found.Result.ObjectID
	}
	reply, err := rpc.Call(ctx, d.rpc(), getListeners, domdebugger.GetEventListenersParams{ObjectID: t.handle, Depth: new(int64(-1)), Pierce: new(true)})
	if err != nil {
		return nil, gone(err)
	}
	counts, pointer := map[axtree.BackendID]int{}, map[axtree.BackendID]bool{}
	var nodes []axtree.BackendID
	for _, l := range reply.Listeners {
		counts[l.Node]++
		switch l.Type {
		case "pointerdown", "pointerup":
			pointer[l.Node] = true
			fallthrough
		case "click", "dblclick", "mousedown", "mouseup":
			nodes = append(nodes, l.Node)
		}
	}
	if len(nodes) > 0 {
		framed := d.listeningInFrames(ctx)
		nodes = slices.DeleteFunc(nodes, func(id axtree.BackendID) bool { return framed[id] })
	}
	slices.Sort(nodes)
	nodes = slices.DeleteFunc(slices.Compact(nodes), func(id axtree.BackendID) bool { return counts[id] >= delegateListeners })
	if t.deferred = len(nodes) > fewListeners; t.deferred {
		nodes = slices.DeleteFunc(nodes, func(id axtree.BackendID) bool {
			// Chrome keeps a node for mouse listeners, so one that is missing is hidden or unread.
			r := t.node(id)
			return r == nil && !pointer[id] || r != nil && axtree.IsControl(r.Role)
		})
	}
	if slices.Equal(nodes, t.listeners) {
		return nil, nil
	}
	ids, err := d.adopt(ctx, nodes...)
	if err == nil {
		t.listeners = nodes
	}
	return ids, err
}

// listeningInFrames returns the nodes that Chrome lists with d's own, though
// they are in its frames. A node takes its prototype from the first script
// that gets it, and would then fail every instanceof in its own frame.
func (d *document) listeningInFrames(ctx context.Context) map[axtree.BackendID]bool {
	worlds := read(d.frame.page.b, func() (worlds []world) {
		for _, f := range d.frame.children {
			if f.pageWorld.session == d.world.session {
				worlds = append(worlds, f.pageWorld)
			}
		}
		return worlds
	})
	nodes := map[axtree.BackendID]bool{}
	for _, w := range worlds {
		found, err := rpc.Call(ctx, d.rpc(), runtime.Evaluate, runtime.EvaluateParams{Expression: "document", UniqueContextID: w.unique})
		if err != nil {
			continue // the frame has gone, and its nodes with it
		}
		reply, _ := rpc.Call(ctx, d.rpc(), getListeners, domdebugger.GetEventListenersParams{ObjectID: found.Result.ObjectID, Depth: new(int64(-1)), Pierce: new(true)})
		rpc.Send(d.rpc(), runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: found.Result.ObjectID})
		for _, l := range reply.Listeners {
			nodes[l.Node] = true
		}
	}
	return nodes
}

// learnListeners updates the facts after more of a large page has been read.
func (t *tree) learnListeners(ctx context.Context) error {
	if !t.deferred {
		return nil
	}
	ids, err := t.changedListeners(ctx)
	if err != nil || ids == nil {
		return err
	}
	if err := t.scanAndRepair(ctx, scanRequest{Listeners: ids}, false); err != nil {
		return err
	}
	if t.past != nil {
		t.past.Facts = t.doc.Facts // the elements were clickable all along
	}
	return nil
}
