package cdp

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// A page that renders itself anew leaves something of every old node behind: in
// Chrome's accessibility cache, in the script's registry, and in the refs. A sweep
// drops it all. That costs a reading of the page, so it waits until the page has
// made several times as many nodes as it has.
const (
	sweepAfter  = 10_000
	sweepFactor = 10
)

// turnover tells how many nodes a document has made, from Chrome's rising ids.
type turnover struct {
	newest, swept axtree.BackendID
	restarts      int // of the session, at the last sync
}

// restarted reports, once, that Chrome has numbered the nodes that have no DOM node anew.
func (c *turnover) restarted(s *session) bool {
	before := c.restarts
	c.restarts = read(s.page.b, func() int { return s.restarts })
	return c.restarts != before
}

// sweep runs before a sync. What fails is tried again with the next sweep.
func (s *snapshotter) sweep(ctx context.Context, top *document) {
	docs := top.shownDocuments()
	made, elements := 0, 0
	for _, d := range docs {
		c := &d.tree.turnover
		if c.swept == 0 {
			c.swept = c.newest
		}
		made, elements = max(made, int(c.newest-c.swept)), elements+d.tree.elements
	}
	if made < max(sweepAfter, sweepFactor*elements) {
		return
	}
	for _, d := range docs {
		d.tree.turnover.swept = d.tree.turnover.newest
		s.page.b.update(d.world.session.dropAccessibility)
		if d != top {
			if _, err := d.frame.responding(ctx); err != nil {
				continue
			}
		}
		if d.script.Sweep(ctx) == nil {
			s.pruneRefs(ctx, d)
		}
	}
}

// domNode is as much of DOM.describeNode's answer as says which nodes there are.
type domNode struct {
	ID       axtree.BackendID `json:"backendNodeId"`
	Children []domNode        `json:"children"`
	Roots    []domNode        `json:"shadowRoots"`
	Pseudo   []domNode        `json:"pseudoElements"`
}

type describedNode struct {
	Node domNode `json:"node"`
}

var describeAll = proto.Command[dom.DescribeNodeParams, describedNode]{Method: dom.CommandDescribeNode}

func (n *domNode) addTo(ids map[axtree.BackendID]bool) {
	ids[n.ID] = true
	for _, list := range [][]domNode{n.Children, n.Roots, n.Pseudo} {
		for i := range list {
			list[i].addTo(ids)
		}
	}
}

// pruneRefs keeps the refs of what is in the document, hidden or unread as it may
// be, and of what the next diff may say has gone.
func (s *snapshotter) pruneRefs(ctx context.Context, d *document) {
	root := d.tree.root()
	if root == nil {
		return
	}
	all, err := rpc.Call(ctx, d.rpc(), describeAll, dom.DescribeNodeParams{BackendNodeID: proto.BackendNodeID(root.Backend), Depth: new(int64(-1)), Pierce: new(true)})
	if err != nil {
		return
	}
	live := map[axtree.BackendID]bool{}
	all.Node.addTo(live)
	for _, view := range []*axtree.Node{s.view, s.reported.root} {
		if view == nil {
			continue
		}
		for n := range view.All() {
			live[n.Key.Node] = true
		}
	}
	s.page.c.refs().Prune(d.id, live)
}
