package cdp

import (
	"context"
	"math"
	"runtime/debug"
	"slices"
	"strconv"

	"github.com/chromedp/cdproto/accessibility"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/axwire"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

func (t *tree) askChildren(r *axtree.Raw) rpc.Pending[axwire.Nodes] {
	id := accessibility.NodeID(strconv.FormatInt(int64(r.ID), 10))
	return rpc.Send(t.d.rpc(), axwire.GetChildren, accessibility.GetChildAXNodesParams{ID: id, FrameID: t.d.frame.id})
}

// collect puts the replies into the tree. A refusal means that the node has
// gone, which its parent's reply shows.
func (t *tree) collect(ctx context.Context, calls []rpc.Pending[axwire.Nodes]) ([]*axtree.Raw, error) {
	var nodes []*axtree.Raw
	for _, call := range calls {
		reply, err := call.Wait(ctx)
		if err != nil && !rpc.Refused(err) {
			return nil, gone(err)
		}
		nodes = append(nodes, t.putAll(reply)...)
	}
	return nodes, nil
}

// read fetches level by level below the frontier, into the nodes that follow
// accepts, until it has about budget nodes. It returns how many it fetched.
func (t *tree) read(ctx context.Context, frontier []*axtree.Raw, budget int, follow func(*axtree.Raw) bool) (int, error) {
	count := 0
	for len(frontier) > 0 && count < budget {
		var calls []rpc.Pending[axwire.Nodes]
		expected := count
		for _, r := range frontier {
			if expected >= budget {
				break
			}
			expected += len(r.Children)
			calls = append(calls, t.askChildren(r))
		}
		frontier = frontier[len(calls):]
		nodes, err := t.collect(ctx, calls)
		if err != nil {
			return count, err
		}
		count += len(nodes)
		for _, r := range nodes {
			if t.doc.Unread(r) && follow(r) {
				frontier = append(frontier, r)
			}
		}
	}
	return count, nil
}

func always(*axtree.Raw) bool { return true }

// reveal reads the way down to each of paths, and about budget nodes inside whole.
func (t *tree) reveal(ctx context.Context, paths, whole []axtree.BackendID, parents map[axtree.BackendID]axtree.BackendID, budget int) error {
	defer t.leaveUnread()
	onPath := map[axtree.BackendID]bool{}
	for _, id := range paths {
		for id = parents[id]; id != 0 && !onPath[id]; id = parents[id] {
			onPath[id] = true
		}
	}
	follow := func(r *axtree.Raw) bool { return onPath[r.Backend] }
	frontier := slices.DeleteFunc(t.below(t.root(), nil), func(r *axtree.Raw) bool { return !follow(r) })
	if _, err := t.read(ctx, frontier, math.MaxInt, follow); err != nil {
		return err
	}
	frontier = nil
	for _, id := range whole {
		if r := t.node(id); r != nil {
			frontier = append(frontier, t.below(r, nil)...)
		}
	}
	_, err := t.read(ctx, frontier, budget, always)
	return err
}

// readAll completes the tree below r.
func (t *tree) readAll(ctx context.Context, r *axtree.Raw) error {
	if len(t.unread) == 0 {
		return nil
	}
	defer t.leaveUnread()
	gaps := t.below(r, nil)
	// One large reply is faster than thousands of small ones, as long as it fits in memory.
	if r == t.root() && len(t.doc.Nodes) < t.elements && t.elements <= hugePage {
		reply, err := rpc.Call(ctx, t.d.rpc(), axwire.GetFullTree, accessibility.GetFullAXTreeParams{FrameID: t.d.frame.id})
		if err != nil {
			return gone(err)
		}
		t.putAll(reply)
		gaps = t.below(t.root(), nil)
		// The reply took many times the memory of what is kept of it.
		go debug.FreeOSMemory()
	}
	_, err := t.read(ctx, gaps, math.MaxInt, always)
	return err
}

func (t *tree) readPlaces(ctx context.Context, at injected.Places, budget int) error {
	whole := t.d.backendsOf(at.Whole)
	return t.reveal(ctx, slices.Concat(whole, t.d.backendsOf(at.Paths)), whole, t.d.parents(at.Parents), budget)
}

func (d *document) backendsOf(ids []localID) []axtree.BackendID {
	out := make([]axtree.BackendID, len(ids))
	for i, id := range ids {
		out[i] = d.script.Backend(id)
	}
	return out
}

// readClued reads the parts of the page that have one of the clues' words, or
// all of it if those are many.
func (t *tree) readClued(ctx context.Context, clues []axtree.Clue) error {
	if len(t.unread) == 0 {
		return nil
	}
	found, err := t.d.script.Search(clues).Do(ctx)
	if err != nil {
		return err
	}
	if found == nil {
		return t.readAll(ctx, t.root())
	}
	return t.readPlaces(ctx, *found, math.MaxInt)
}

// bytesPerNode is roughly what one of Chrome's nodes adds to a snapshot.
const bytesPerNode = 20

// readViewport reads what a snapshot of budget bytes will show, and around the
// extra elements. It returns the elements that are on screen.
func (t *tree) readViewport(ctx context.Context, budget int, extra ...localID) ([]axtree.BackendID, error) {
	found, err := t.d.script.Viewport(extra).Do(ctx)
	if err != nil {
		return nil, err
	}
	visible := t.d.backendsOf(found.Visible)
	if len(t.unread) == 0 {
		return visible, nil
	}
	nodes := budget / bytesPerNode
	if err := t.readPlaces(ctx, found.Places, max(nodes, repairNodes/2)); err != nil {
		return nil, err
	}
	if budget <= t.readFor.budget && slices.Equal(visible, t.readFor.visible) || budget == 0 {
		return visible, nil
	}
	t.readFor.visible, t.readFor.budget = visible, budget
	return visible, t.readOn(ctx, visible, nodes/4)
}

// readOn reads about budget nodes of what follows the content on screen,
// unless that much is there already.
func (t *tree) readOn(ctx context.Context, visible []axtree.BackendID, budget int) error {
	defer t.leaveUnread()
	var next []*axtree.Raw
	passed, ahead := len(visible) == 0, 0
	t.below(t.root(), func(r *axtree.Raw) {
		switch {
		case slices.Contains(visible, r.Backend) && (!passed || !t.aside(r)):
			passed, ahead, next = true, 0, nil
		case passed && t.doc.Unread(r):
			next = append(next, r)
		case passed && len(next) == 0:
			ahead++
		}
	})
	// A few at a time, so that what is read is read to its leaves.
	for budget -= ahead; len(next) > 0 && budget > 0; {
		batch := next[:min(len(next), 12)]
		next = next[len(batch):]
		count, err := t.read(ctx, slices.Clone(batch), budget, always)
		if err != nil {
			return err
		}
		budget -= count
	}
	return nil
}

func (t *tree) aside(r *axtree.Raw) bool {
	for ; r != nil; r = t.doc.Nodes[r.Parent] {
		if axtree.IsAside(r.Role) {
			return true
		}
	}
	return false
}
