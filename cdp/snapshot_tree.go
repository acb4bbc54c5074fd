package cdp

import (
	"context"
	"maps"
	"slices"

	"github.com/chromedp/cdproto/accessibility"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/performance"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/axwire"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/rpc"
)

// Page sizes, in rendered elements. Serialising costs about 45 µs an element.
const (
	// Up to smallPage, every reply fetches the whole tree.
	smallPage = 300
	// Beyond largePage, a tree is fetched only where it is needed.
	largePage = 2500
	// Beyond hugePage, it is never fetched in one piece.
	hugePage = 80_000
)

// tree is the kept accessibility tree of a document.
type tree struct {
	d         *document
	doc       axtree.Document
	byBackend map[axtree.BackendID]axtree.NodeID
	// unread holds the nodes whose children are left unfetched on purpose.
	unread map[axtree.NodeID]bool
	// unchecked holds the nodes that changed since unread was brought up to date.
	unchecked []axtree.NodeID
	// past is the document as last reported. It also gets what is read later,
	// so that merely reading more does not look like a change.
	past *axtree.Document

	valid    bool // false from the start of a sync until its end
	version  int  // counts changes
	epoch    int  // counts the times that read parts were lost
	grown    bool // past has gained nodes
	thawed   bool // a modal dialog has closed, here or around this frame, since the last sync
	elements int
	counters [2]float64
	turnover turnover

	// readFor is the viewport and budget for which reading ahead was last done.
	readFor struct {
		visible []axtree.BackendID
		budget  int
	}
	// listenersKnown is set once those from before the hook have been asked for.
	listenersKnown bool
}

// The extents of a dirty mark, as in the script.
const (
	dirtySelf = iota + 1
	dirtyChildren
	dirtySubtree
)

func (d *document) parents(links injected.ParentLinks) map[axtree.BackendID]axtree.BackendID {
	parents := make(map[axtree.BackendID]axtree.BackendID, len(links))
	for _, l := range links {
		parents[d.script.Backend(l[0])] = d.script.Backend(l[1])
	}
	return parents
}

func (t *tree) config() Config { return t.d.frame.page.b.cfg }

// maxPasses bounds the discovery of closed shadow roots within each other.
const maxPasses = 12

// purpose is what a tree is brought up to date for, and decides how thoroughly.
type purpose int

const (
	forRef   purpose = iota // mutations alone, as only they make an element another
	forQuery                // styles too
	forReply                // and a small page is fetched anew
)

// sync brings the tree up to date.
func (t *tree) sync(ctx context.Context, why purpose) error {
	t.d.world.session.enable("Accessibility")
	restarted := t.turnover.restarted(t.d.world.session)
	if t.doc.Nodes == nil || restarted {
		// Chrome restyles as it first builds its tree. Let that come before the
		// scan, or it would look like a change afterwards.
		rpc.Send(t.d.rpc(), accessibility.GetRootAXNode, accessibility.GetRootAXNodeParams{FrameID: t.d.frame.id})
	}
	request := injected.ScanRequest{Reset: !t.valid, Restyled: (why > forRef || !t.valid) && t.restyled(ctx)}
	d := t.d
	t.valid = false
	for pass := range maxPasses {
		scan, err := d.script.Scan(request).Do(ctx)
		if err != nil {
			return err
		}
		t.absorb(&scan)
		t.thawed = t.thawed || scan.Unblocked
		thawed := pass == 0 && t.thawed
		if thawed && t.elements <= t.config().largePage {
			// Chrome's first list of a document that has ceased to be inert can lack nodes.
			rpc.Send(d.rpc(), axwire.GetFullTree, accessibility.GetFullAXTreeParams{FrameID: d.frame.id})
		}
		if scan.Reload || thawed || pass == 0 && (restarted || why == forReply && t.elements <= t.config().smallPage) {
			err = t.reload(ctx)
		} else {
			err = t.repair(ctx, &scan)
		}
		if err != nil {
			return err
		}
		opened, err := t.openClosedRoots(ctx, scan.Hosts)
		if err != nil {
			return err
		}
		listenersDue := scan.Late && !t.listenersKnown
		if listenersDue {
			if err := d.learnListeners(ctx); err != nil {
				return err
			}
			t.listenersKnown = true
		}
		if !opened && !listenersDue {
			break
		}
		request = injected.ScanRequest{}
	}
	t.valid = true
	return nil
}

// restyled reports whether Chrome may have done style or layout work since the
// last time. Asking costs more than scanning a small page.
func (t *tree) restyled(ctx context.Context) bool {
	if t.valid && t.elements <= t.config().smallPage {
		return true
	}
	t.d.world.session.enable("Performance")
	// Chrome answers getMetrics out of turn, so it cannot follow in one pipeline.
	var wanted []string
	if t.d.script.Flush().Into(ctx, &wanted) != nil || t.d.supplySheets(ctx, wanted) != nil {
		return true
	}
	reply, err := rpc.Call(ctx, t.d.rpc(), performance.GetMetrics, proto.Empty{})
	var counters [2]float64
	for _, m := range reply.Metrics {
		switch m.Name {
		case "RecalcStyleCount":
			counters[0] = m.Value
		case "LayoutCount":
			counters[1] = m.Value
		}
	}
	same := err == nil && len(reply.Metrics) > 0 && counters == t.counters
	t.counters = counters
	return !same
}

// absorb takes from a scan all that is not about repair.
func (t *tree) absorb(scan *injected.ScanResult) {
	d, p := t.d, t.d.frame.page
	t.elements = scan.Elements
	t.doc.ID, t.doc.Body = d.id, d.script.Backend(scan.Body)
	if scan.Facts != nil {
		t.version++
		t.doc.Facts = make([]*axtree.Fact[axtree.BackendID], len(scan.Facts))
		for i, f := range scan.Facts {
			t.doc.Facts[i] = axtree.Translate(f, d.script.Backend)
		}
	}
	p.c.state.keepSeen(scan.Passwords)
	for _, m := range scan.Passed {
		p.b.update(func() { p.c.emit(Event{Kind: MessagePassed, Page: p, Role: m.Role, Text: m.Text}) })
	}
}

// reload reads the tree afresh: all of it, or only the top of a large page.
func (t *tree) reload(ctx context.Context) error {
	params := accessibility.GetFullAXTreeParams{FrameID: t.d.frame.id}
	large := t.elements > t.config().largePage
	if large {
		params.Depth = new(int64(1))
		t.epoch++
		t.readFor.visible = nil
	}
	reply, err := rpc.Call(ctx, t.d.rpc(), axwire.GetFullTree, params)
	if err != nil {
		return gone(err)
	}
	if len(reply.Nodes) == 0 {
		return errGone
	}
	t.version++
	t.doc.Root = axtree.NodeID(reply.Nodes[0].ID)
	t.doc.Nodes, t.doc.Touched = make(map[axtree.NodeID]*axtree.Raw, len(reply.Nodes)/2), nil
	t.byBackend = make(map[axtree.BackendID]axtree.NodeID, len(reply.Nodes)/2)
	t.unread, t.unchecked = map[axtree.NodeID]bool{}, nil
	t.putAll(reply)
	t.leaveUnread()
	return nil
}

func (t *tree) putAll(reply axwire.Nodes) []*axtree.Raw {
	nodes := make([]*axtree.Raw, 0, len(reply.Nodes))
	for i := range reply.Nodes {
		// Chrome answers for a node that it has dropped with one whose id is 0.
		if n := &reply.Nodes[i]; n.ID != 0 && n.Role.Value != "InlineTextBox" {
			r := n.Raw()
			t.put(r)
			nodes = append(nodes, r)
		}
	}
	return nodes
}

func (t *tree) put(r *axtree.Raw) {
	old := t.doc.Nodes[r.ID]
	if old != nil && sameRaw(old, r) {
		return
	}
	// Roles and states below a node can depend on its own, and on its place.
	const inherited = axtree.Ignored | axtree.Disabled | axtree.ReadOnly | axtree.PlainEditable | axtree.RichEditable
	if old != nil && (old.Role != r.Role || old.Parent != r.Parent || old.Level != r.Level || (old.State^r.State)&inherited != 0) {
		t.dropBelow(old)
	} else if old != nil && !slices.Equal(old.Children, r.Children) {
		kept := make(map[axtree.NodeID]bool, len(r.Children))
		for _, id := range r.Children {
			kept[id] = true
		}
		for _, id := range old.Children {
			if !kept[id] {
				t.drop(id, r.ID)
			}
		}
	}
	t.version++
	t.unchecked = append(t.unchecked, r.ID)
	t.doc.Nodes[r.ID] = r
	if r.Backend != 0 {
		t.byBackend[r.Backend] = r.ID
		t.turnover.newest = max(t.turnover.newest, r.Backend)
	}
	if t.past != nil && t.past.Nodes[r.ID] == nil {
		t.past.Nodes[r.ID], t.grown = r, true
	}
}

func (t *tree) dropBelow(r *axtree.Raw) {
	t.version++
	t.unchecked = append(t.unchecked, r.ID)
	for _, id := range r.Children {
		t.drop(id, r.ID)
	}
}

// drop removes a subtree, unless it has found another parent.
func (t *tree) drop(id, parent axtree.NodeID) {
	r := t.doc.Nodes[id]
	if r == nil || r.Parent != parent {
		return
	}
	delete(t.doc.Nodes, id)
	delete(t.unread, id)
	if t.byBackend[r.Backend] == id {
		delete(t.byBackend, r.Backend)
	}
	for _, child := range r.Children {
		t.drop(child, id)
	}
}

func (t *tree) node(id axtree.BackendID) *axtree.Raw {
	if at, ok := t.byBackend[id]; ok {
		return t.doc.Nodes[at]
	}
	return nil
}

// below returns the nodes in and below r whose children are missing, in
// document order.
func (t *tree) below(r *axtree.Raw, visit func(*axtree.Raw)) []*axtree.Raw {
	var missing []*axtree.Raw
	var walk func(r *axtree.Raw, depth int)
	walk = func(r *axtree.Raw, depth int) {
		if visit != nil {
			visit(r)
		}
		if t.doc.Unread(r) {
			missing = append(missing, r)
		}
		for _, id := range r.Children {
			// A node that moved between two fetches is listed by both parents.
			if c := t.doc.Nodes[id]; c != nil && c.Parent == r.ID && depth < maxDepth {
				walk(c, depth+1)
			}
		}
	}
	walk(r, 0)
	return missing
}

// maxDepth is far beyond the nesting at which Chrome's own layout gives up.
const maxDepth = 10_000

func (t *tree) root() *axtree.Raw { return t.doc.Nodes[t.doc.Root] }

// gaps returns the changed nodes whose children are missing by accident.
func (t *tree) gaps() []*axtree.Raw {
	slices.Sort(t.unchecked)
	t.unchecked = slices.Compact(t.unchecked)
	var missing []*axtree.Raw
	for _, id := range t.unchecked {
		if r := t.doc.Nodes[id]; r != nil && !t.unread[id] && t.doc.Unread(r) {
			missing = append(missing, r)
		}
	}
	return missing
}

// leaveUnread accepts the tree's present gaps.
func (t *tree) leaveUnread() {
	for _, r := range t.gaps() {
		t.unread[r.ID] = true
	}
	t.unchecked = nil
	maps.DeleteFunc(t.unread, func(id axtree.NodeID, _ bool) bool {
		r := t.doc.Nodes[id]
		return r == nil || !t.doc.Unread(r)
	})
}

// disputed returns the nodes that Chrome has reported to differ from ours.
func (t *tree) disputed() []*axtree.Raw {
	s := t.d.world.session
	s.page.b.mu.Lock()
	defer s.page.b.mu.Unlock()
	var nodes []*axtree.Raw
	for _, id := range slices.Collect(maps.Keys(s.updated)) {
		if ours := t.doc.Nodes[id]; ours != nil {
			if !sameRaw(ours, s.updated[id]) {
				nodes = append(nodes, ours)
			}
			delete(s.updated, id)
		}
	}
	return nodes
}
