package cdp

import (
	"context"
	"errors"
	"math"
	"regexp"

	"github.com/axwright/axwright/axtree"
)

// View is a fresh capture of a page. It is valid until the page's next call.
type View struct {
	// Root is the page. On a large page, parts may be unread.
	Root *axtree.Node
	p    *Page
	top  *document
}

// baseline is the page as the caller was last shown it.
type baseline struct {
	root  *axtree.Node
	doc   *axtree.Document // what root was built from, if parts of it are unread
	top   axtree.DocID
	epoch int
}

// Capture reads the page.
func (p *Page) Capture(ctx context.Context) (*View, error) {
	v := &View{p: p}
	return v, p.operate(ctx, func(ctx context.Context) (err error) {
		if v.top, err = p.sync(ctx, forReply); err == nil {
			v.Root, err = p.snapshot.build(ctx, v.top)
		}
		return err
	})
}

// extend reads more of each document, and rebuilds Root.
func (v *View) extend(ctx context.Context, more func(context.Context, *document) error) error {
	return v.p.operate(ctx, func(ctx context.Context) (err error) {
		ctx, cancel := v.p.withLongTimeout(ctx)
		defer cancel()
		for _, d := range v.top.shownDocuments() {
			err = more(ctx, d)
			if err != nil && (d == v.top || !errors.Is(err, errGone)) {
				return err
			}
		}
		v.Root, err = v.p.snapshot.build(ctx, v.top)
		return err
	})
}

// Complete reads whatever is unread.
func (v *View) Complete(ctx context.Context) error {
	return v.extend(ctx, func(ctx context.Context, d *document) error { return d.tree.readAll(ctx, d.tree.root()) })
}

// ReadMatches reads the parts of the page in which pattern can match a line.
func (v *View) ReadMatches(ctx context.Context, pattern *regexp.Regexp) error {
	clues := axtree.Clues(pattern)
	if len(clues) == 0 {
		return v.Complete(ctx)
	}
	if err := v.extend(ctx, func(ctx context.Context, d *document) error { return d.tree.readClued(ctx, clues) }); err != nil {
		return err
	}
	// A few names, such as those of ElementInternals, are nowhere in the DOM.
	// Only the whole tree can show that there is no match.
	if axtree.Search(v.Root, axtree.Query{Pattern: pattern, Limit: 1}).Total == 0 {
		return v.Complete(ctx)
	}
	return nil
}

// Viewport reads what a snapshot of budget bytes needs, and returns the
// elements that are on screen.
func (v *View) Viewport(ctx context.Context, budget int) (map[axtree.Key]bool, error) {
	keys := map[axtree.Key]bool{}
	return keys, v.extend(ctx, func(ctx context.Context, d *document) error {
		visible, err := d.tree.readViewport(ctx, budget)
		// A frame's content is on screen only if the frame is.
		if d == v.top || v.onScreen(d, keys) {
			for _, id := range visible {
				keys[axtree.Key{Doc: d.id, Node: id}] = true
			}
		}
		return err
	})
}

func (v *View) onScreen(d *document, keys map[axtree.Key]bool) bool {
	v.p.b.mu.Lock()
	parent, owner := d.frame.parent.doc, d.frame.owner
	v.p.b.mu.Unlock()
	if parent == nil {
		return false
	}
	for r := parent.tree.node(owner); r != nil; r = parent.tree.doc.Nodes[r.Parent] {
		if keys[axtree.Key{Doc: parent.id, Node: r.Backend}] {
			return true
		}
	}
	return false
}

// Subtree reads all of one element and returns its part of the page.
func (v *View) Subtree(ctx context.Context, target string) (*axtree.Node, error) {
	var el *element
	err := v.p.operate(ctx, func(ctx context.Context) (err error) {
		el, err = v.p.await(ctx, target)
		return err
	})
	if err != nil {
		return nil, err
	}
	err = v.extend(ctx, func(ctx context.Context, d *document) error {
		r := d.tree.node(el.key().Node)
		if d != el.doc || r == nil {
			r = d.tree.root()
		}
		return d.tree.readAll(ctx, r)
	})
	if err != nil {
		return nil, err
	}
	return v.Root.Within(el.key(), v.p.c.refs().For(el.key())), nil
}

// Boxes measures the elements in and below root, in the top frame's viewport.
func (v *View) Boxes(ctx context.Context, root *axtree.Node) (map[axtree.Key]axtree.Box, error) {
	nodes := map[axtree.DocID][]axtree.BackendID{}
	for n := range root.All() {
		if n.Ref != 0 {
			nodes[n.Key.Doc] = append(nodes[n.Key.Doc], n.Key.Node)
		}
	}
	boxes := map[axtree.Key]axtree.Box{}
	round := func(f float64) int { return int(math.Round(f)) }
	return boxes, v.extend(ctx, func(ctx context.Context, d *document) error {
		ids, err := d.script.Adopt(ctx, nodes[d.id]...)
		if err != nil {
			return err
		}
		rects, err := d.rects(ctx, ids...)
		for i, r := range rects {
			boxes[axtree.Key{Doc: d.id, Node: nodes[d.id][i]}] = axtree.Box{X: round(r.X), Y: round(r.Y), Width: round(r.Width), Height: round(r.Height)}
		}
		return err
	})
}

func (v *View) epoch() (sum int) {
	for _, d := range v.top.shownDocuments() {
		sum += d.tree.epoch
	}
	return sum
}

// Changes compares the page with what the caller was last shown. It reports
// false when there is nothing to compare with, as after a navigation.
func (v *View) Changes() (axtree.Output, bool) {
	was := &v.p.snapshot.reported
	if was.root == nil || was.top != v.top.id || was.epoch != v.epoch() {
		return axtree.Output{}, false
	}
	if was.root == v.Root {
		return axtree.Output{}, true
	}
	for _, d := range v.top.shownDocuments() {
		if d.tree.grown && was.doc != nil {
			was.root = axtree.Build(was.doc)
			v.p.c.refs().Recall(was.root)
			break
		}
	}
	return axtree.Diff(was.root, v.Root, v.p.snapshot.acted), true
}

// NewModal returns the modal dialog, unless the caller was last shown the same one.
func (v *View) NewModal() *axtree.Node {
	modal := v.Root.OpenModal()
	if was := v.p.snapshot.reported.root; modal != nil && was != nil {
		if old := was.OpenModal(); old != nil && old.Key == modal.Key {
			return nil
		}
	}
	return modal
}

// ReportInfo is Info for a reply, and tells whether the last reply had the same.
func (p *Page) ReportInfo() (info Info, known bool) {
	info = p.Info()
	known, p.snapshot.reportedInfo = info == p.snapshot.reportedInfo, info
	return info, known
}

// Shown records that the caller has been given these lines.
func (v *View) Shown(out axtree.Output) { v.p.c.refs().MarkShown(out.Shown) }

// Reported makes this view the one that the next Changes compares with.
func (v *View) Reported() {
	p := v.p
	docs := v.top.shownDocuments()
	partial, touched := false, false
	for _, d := range docs {
		partial = partial || len(d.tree.unread) > 0
		touched = touched || len(d.tree.doc.Touched) > 0
		d.tree.past, d.tree.grown, d.tree.doc.Touched = nil, false, nil
	}
	if touched {
		p.snapshot.view = axtree.Build(&v.top.tree.doc)
		p.c.refs().Assign(p.snapshot.view)
		v.Root = p.snapshot.view
	}
	p.snapshot.reported, p.snapshot.acted = baseline{root: v.Root, top: v.top.id, epoch: v.epoch()}, nil
	if !partial {
		return
	}
	p.snapshot.reported.doc = v.top.tree.doc.Clone()
	var share func(past *axtree.Document)
	share = func(past *axtree.Document) {
		if d := p.c.document(past.ID); d != nil {
			d.tree.past = past
		}
		for _, frame := range past.Frames {
			share(frame)
		}
	}
	share(p.snapshot.reported.doc)
}
