package cdp

import (
	"context"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"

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

// changedListeners returns the elements that listen for a press, or nil if
// they are the same as last time.
func (t *tree) changedListeners(ctx context.Context) ([]localID, error) {
	d := t.d
	if t.handle == "" {
		// With no object group, Chrome makes no handles for the listeners. The
		// handle is of the page's own world: asking through an isolated one
		// crashes the renderer at a later garbage collection.
		resolved, err := rpc.Call(ctx, d.rpc(), dom.ResolveNode, dom.ResolveNodeParams{
			BackendNodeID: proto.BackendNodeID(t.root().Backend),
		})
		if err != nil {
			return nil, gone(err)
		}
		t.handle = resolved.Object.ObjectID
	}
	reply, err := rpc.Call(ctx, d.rpc(), getListeners, domdebugger.GetEventListenersParams{ObjectID: t.handle, Depth: new(int64(-1)), Pierce: new(true)})
	if err != nil {
		return nil, gone(err)
	}
	counts := map[axtree.BackendID]int{}
	var nodes []axtree.BackendID
	for _, l := range reply.Listeners {
		counts[l.Node]++
		r := t.node(l.Node)
		switch l.Type {
		case "click", "dblclick", "mousedown", "mouseup":
			// Chrome keeps a node for these, so one that is missing is hidden or unread.
			if r == nil && len(t.unread) > 0 {
				continue
			}
		case "pointerdown", "pointerup":
		default:
			continue
		}
		if r == nil || r.ID != t.doc.Root && !axtree.IsControl(r.Role) {
			nodes = append(nodes, l.Node)
		}
	}
	nodes = slices.DeleteFunc(nodes, func(id axtree.BackendID) bool { return counts[id] >= delegateListeners })
	slices.Sort(nodes)
	if nodes = slices.Compact(nodes); slices.Equal(nodes, t.listeners) {
		return nil, nil
	}
	ids, err := d.adopt(ctx, nodes...)
	if err == nil {
		t.listeners = nodes
	}
	return ids, err
}

// learnListeners updates the facts after more of a large page has been read.
func (t *tree) learnListeners(ctx context.Context) error {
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
