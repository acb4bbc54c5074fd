package cdp

import (
	"context"
	"math"
	"slices"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/axwire"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

const (
	// repairNodes is how much new content a repair reads on a large page.
	repairNodes = 5000
	// maxTouched bounds the places that a repair reads for the first time.
	maxTouched = 40
)

// repair fetches again what a scan put in doubt: each marked node, its
// ancestors, whose names may come from it, and whatever is then missing.
func (t *tree) repair(ctx context.Context, scan *injected.ScanResult) error {
	disputed := t.disputed()
	if len(scan.Dirty) == 0 && len(disputed) == 0 {
		return nil
	}
	parents := t.d.parents(scan.Parents)
	touched := t.touched(scan, parents)

	extents := map[*axtree.Raw]int{}
	mark := func(r *axtree.Raw, extent int) {
		for ; r != nil && extents[r] < extent; r, extent = t.doc.Nodes[r.Parent], dirtySelf {
			extents[r] = extent
		}
	}
	for _, dirty := range scan.Dirty {
		id := t.d.script.Backend(dirty.Node)
		if anchor := t.anchor(id, parents); anchor.Backend == id {
			mark(anchor, dirty.Extent)
		} else {
			mark(anchor, dirtyChildren)
		}
	}
	for _, r := range disputed {
		mark(r, dirtySelf)
	}

	var calls []rpc.Pending[axwire.Nodes]
	for r, extent := range extents {
		if r.Backend != 0 {
			calls = append(calls, rpc.Send(t.d.rpc(), axwire.GetNode, accessibility.GetPartialAXTreeParams{
				BackendNodeID: proto.BackendNodeID(r.Backend), FetchRelatives: new(false),
			}))
		}
		switch {
		case extent == dirtySubtree:
			t.dropBelow(r)
		case extent == dirtyChildren && !t.unread[r.ID] && !r.Leaf():
			calls = append(calls, t.askChildren(r))
		}
	}
	if _, err := t.collect(ctx, calls); err != nil {
		return err
	}
	// Asked by name, Chrome also describes a node that has left its tree.
	for old := range extents {
		if r := t.doc.Nodes[old.ID]; r != nil && r.ID != t.doc.Root {
			if parent := t.doc.Nodes[r.Parent]; parent == nil || !slices.Contains(parent.Children, r.ID) {
				t.drop(r.ID, r.Parent)
			}
		}
	}
	if err := t.refill(ctx); err != nil {
		return err
	}
	if len(touched) == 0 {
		return nil
	}
	if err := t.reveal(ctx, touched, touched, parents, repairNodes/2); err != nil {
		return err
	}
	if t.doc.Touched == nil {
		t.doc.Touched = map[axtree.BackendID]bool{}
	}
	for _, id := range touched {
		// An element that Chrome leaves out shows in the one around it.
		if r := t.anchor(id, parents); r.Backend == id || len(r.Children) < 10 {
			t.doc.Touched[r.Backend] = true
		}
	}
	return nil
}

// anchor returns the node of an element, or of its nearest ancestor that has one.
func (t *tree) anchor(id axtree.BackendID, parents map[axtree.BackendID]axtree.BackendID) *axtree.Raw {
	for ; id != 0; id = parents[id] {
		if r := t.node(id); r != nil {
			return r
		}
	}
	return t.root()
}

// touched returns the innermost changed elements whose earlier state was never read.
func (t *tree) touched(scan *injected.ScanResult, parents map[axtree.BackendID]axtree.BackendID) []axtree.BackendID {
	if len(t.unread) == 0 {
		return nil
	}
	outer := map[axtree.BackendID]bool{}
	for _, parent := range parents {
		outer[parent] = true
	}
	var found []axtree.BackendID
	for _, dirty := range scan.Dirty {
		id := t.d.script.Backend(dirty.Node)
		anchor := t.anchor(id, parents)
		if !outer[id] && t.unread[anchor.ID] && (anchor.Backend != id || dirty.Extent != dirtySelf) {
			found = append(found, id)
		}
	}
	if len(found) > maxTouched {
		t.epoch++ // a diff would leave some out
		return nil
	}
	return found
}

// refill reads what a repair left missing.
func (t *tree) refill(ctx context.Context) error {
	budget := math.MaxInt
	if t.elements > t.config().largePage {
		budget = repairNodes
	}
	// Reading a node can show that another has moved, which opens a new gap.
	for range 4 {
		missing := t.gaps()
		if len(missing) == 0 {
			t.leaveUnread()
			return nil
		}
		read, err := t.read(ctx, missing, budget, func(r *axtree.Raw) bool { return !t.unread[r.ID] })
		if err != nil {
			return err
		}
		if budget -= read; budget <= 0 {
			break
		}
	}
	return t.reload(ctx)
}

func sameRaw(a, b *axtree.Raw) bool {
	return a.Parent == b.Parent && a.Role == b.Role && a.Name == b.Name && a.Value == b.Value && a.URL == b.URL &&
		a.State == b.State && a.Level == b.Level && slices.Equal(a.Children, b.Children)
}

// maxUpdates bounds what is kept of Chrome's reports between two captures.
const maxUpdates = 2000

func init() {
	listen(sessionEvents, accessibility.NodesUpdated.Method, (*session).onNodesUpdated)
}

// onNodesUpdated records Chrome's own reports of change. They come up to
// 250 ms late, so they only back up the scan, for what no script can see.
func (s *session) onNodesUpdated(e *axwire.Nodes) {
	if s.updated == nil || len(s.updated) > maxUpdates {
		s.updated = map[axtree.NodeID]*axtree.Raw{}
	}
	for i := range e.Nodes {
		r := e.Nodes[i].Raw()
		s.updated[r.ID] = r
	}
}
