package cdp

import (
	"context"
	"slices"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

// This file gives the script two things that only the protocol can see: closed
// shadow roots, and the listeners of a page that ran before the hook.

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
		calls[i] = rpc.Send(t.d.rpc(), describeHost, dom.DescribeNodeParams{BackendNodeID: proto.BackendNodeID(t.d.script.Backend(id))})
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
	return true, t.d.script.AdoptClosedRoots(ctx, closed)
}

type eventListeners struct {
	Listeners []struct {
		Type string           `json:"type"`
		Node axtree.BackendID `json:"backendNodeId"`
	} `json:"listeners"`
}

var getListeners = proto.Command[domdebugger.GetEventListenersParams, eventListeners]{Method: domdebugger.CommandGetEventListeners}

// learnListeners hands the script the elements that listen for a press.
func (d *document) learnListeners(ctx context.Context) error {
	b := d.frame.page.b
	own, err := d.listenersIn(ctx, read(b, func() world { return d.frame.pageWorld }))
	if err != nil || len(own.Listeners) == 0 {
		return err
	}
	counts := map[axtree.BackendID]int{}
	var nodes []axtree.BackendID
	for _, l := range own.Listeners {
		counts[l.Node]++
		if slices.Contains(injected.PressEvents, l.Type) {
			nodes = append(nodes, l.Node)
		}
	}
	framed := d.listeningInFrames(ctx)
	slices.Sort(nodes)
	nodes = slices.DeleteFunc(slices.Compact(nodes), func(id axtree.BackendID) bool { return framed[id] || counts[id] >= injected.DelegateListeners })
	return d.script.AdoptListeners(ctx, nodes)
}

// listenersIn lists the listeners in the document of a page's own world. Asking
// through an isolated one crashes the renderer at a later garbage collection.
func (d *document) listenersIn(ctx context.Context, w world) (eventListeners, error) {
	if w.session == nil {
		return eventListeners{}, nil // no scripts, no listeners
	}
	// With no object group, Chrome makes no handles for the listeners.
	found, err := rpc.Call(ctx, d.rpc(), runtime.Evaluate, runtime.EvaluateParams{Expression: "document", UniqueContextID: w.unique})
	if err != nil {
		return eventListeners{}, gone(err)
	}
	defer rpc.Send(d.rpc(), runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: found.Result.ObjectID})
	reply, err := rpc.Call(ctx, d.rpc(), getListeners, domdebugger.GetEventListenersParams{ObjectID: found.Result.ObjectID, Depth: new(int64(-1)), Pierce: new(true)})
	return reply, gone(err)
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
		reply, _ := d.listenersIn(ctx, w) // a frame that has gone took its nodes with it
		for _, l := range reply.Listeners {
			nodes[l.Node] = true
		}
	}
	return nodes
}
