package cdp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/cdproto/dom"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/rpc"
)

// frameGrace is how long a frame may keep the rest of a snapshot waiting.
const frameGrace = time.Second

// sync brings the trees of all frames up to date and returns the top document.
func (p *Page) sync(ctx context.Context, why purpose) (*document, error) {
	if err := p.awaitPDF(ctx); err != nil {
		return nil, err
	}
	for attempt := 0; ; attempt++ {
		d, err := p.respondingDocument(ctx)
		if err == nil {
			patient, cancel := p.withLongTimeout(ctx)
			p.snapshot.sweep(patient, d)
			err = d.syncFrames(patient, why)
			cancel()
		}
		// A page that redirects by script changes its document under us.
		if !errors.Is(err, errGone) || attempt == 10 {
			return d, err
		}
		if err := pause(ctx, attempt); err != nil {
			return nil, err
		}
	}
}

// refresh also builds the view, which is what lets a ref follow a replaced element.
func (p *Page) refresh(ctx context.Context, why purpose) (top *document, err error) {
	if top, err = p.sync(ctx, why); err == nil {
		_, err = p.snapshot.build(ctx, top)
	}
	return top, err
}

// respondingDocument returns the top document once it has answered a call.
func (p *Page) respondingDocument(ctx context.Context) (*document, error) {
	ctx, cancel := p.withShortTimeout(ctx)
	defer cancel()
	d, err := p.frames.main.document(ctx)
	if err != nil {
		return nil, err
	}
	title, err := d.script.Title().Do(ctx)
	if err != nil {
		return nil, err
	}
	p.b.update(func() {
		p.title, p.stuck = title, false
		p.keepFocused()
	})
	return d, nil
}

func (d *document) syncFrames(ctx context.Context, why purpose) error {
	t, b := &d.tree, d.frame.page.b
	if err := t.sync(ctx, why); err != nil {
		return err
	}
	var wg sync.WaitGroup
	var mu sync.Mutex
	frames := map[axtree.BackendID]*axtree.Document{}
	for _, f := range read(b, func() []*frame { return slices.Clone(d.frame.children) }) {
		wg.Go(func() {
			owner, err := d.ownerOf(ctx, f)
			if err != nil || t.node(owner) == nil && len(t.unread) == 0 && !t.doc.Describes(owner) {
				return // it has gone, or is not rendered
			}
			content := f.capture(ctx, why, t.thawed)
			mu.Lock()
			defer mu.Unlock()
			frames[owner] = content
		})
	}
	wg.Wait()
	t.thawed = false
	if !maps.EqualFunc(frames, t.doc.Frames, func(a, b *axtree.Document) bool { return a.ID == b.ID && a.Missing == b.Missing }) {
		t.version++
	}
	t.doc.Frames = frames
	return context.Cause(ctx)
}

// ownerOf returns the iframe element of d that holds f.
func (d *document) ownerOf(ctx context.Context, f *frame) (axtree.BackendID, error) {
	b := f.page.b
	if owner := read(b, func() axtree.BackendID { return f.owner }); owner != 0 {
		return owner, nil
	}
	reply, err := rpc.Call(ctx, d.rpc(), dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id})
	if err != nil {
		return 0, gone(err)
	}
	b.update(func() { f.owner = axtree.BackendID(reply.BackendNodeID) })
	return axtree.BackendID(reply.BackendNodeID), nil
}

// capture returns an iframe's content, or a document that says why it has none.
func (f *frame) capture(ctx context.Context, why purpose, thawed bool) *axtree.Document {
	d, err := f.responding(ctx)
	if err == nil {
		d.tree.thawed = d.tree.thawed || thawed
		err = d.syncFrames(ctx, why)
	}
	switch {
	case errors.Is(err, ErrNavigating):
		return &axtree.Document{Missing: "still loading"}
	case errors.Is(err, ErrUnresponsive):
		return &axtree.Document{Missing: "not responding"}
	case err != nil:
		return &axtree.Document{Missing: "removed or replaced while being read"}
	}
	root := d.tree.root()
	switch {
	case strings.HasPrefix(root.URL, "chrome-error:"):
		return &axtree.Document{Missing: "failed to load"}
	case d.tree.elements <= 3 && len(d.tree.doc.Nodes) <= 3 && read(f.page.b, func() bool { return f.committed == 0 }):
		return &axtree.Document{Missing: "not loaded yet"}
	}
	return &d.tree.doc
}

// responding returns the document of an iframe that can answer now.
func (f *frame) responding(ctx context.Context) (*document, error) {
	b := f.page.b
	// Chrome holds back every call to an out-of-process frame that is navigating.
	if read(b, func() bool { return f.navigation.started && (f.committed == 0 || f.session != f.parent.session) }) {
		return nil, ErrNavigating
	}
	limited, cancel := context.WithTimeoutCause(ctx, frameGrace, ErrUnresponsive)
	defer cancel()
	d, err := f.document(limited)
	if err != nil {
		return nil, err
	}
	if read(b, func() bool { return d.world.session == f.parent.world.session }) {
		return d, nil // its parent's process has just answered
	}
	if !d.silent.CompareAndSwap(false, true) {
		return nil, ErrUnresponsive
	}
	answered := make(chan error, 1)
	go func() {
		err := d.script.Title().Send().Done(context.Background()) // ends with the session
		d.silent.Store(false)
		answered <- err
	}()
	select {
	case err = <-answered:
		return d, err
	case <-limited.Done():
		return nil, context.Cause(limited)
	}
}

// shownDocuments returns d and the documents in it that were last captured.
func (d *document) shownDocuments() []*document {
	docs := []*document{d}
	c := d.frame.page.c
	for _, owner := range slices.Sorted(maps.Keys(d.tree.doc.Frames)) {
		if inner := c.document(d.tree.doc.Frames[owner].ID); inner != nil {
			docs = append(docs, inner.shownDocuments()...)
		}
	}
	return docs
}

func (c *Context) document(id axtree.DocID) *document {
	return read(c.b, func() *document { return c.documents[id] })
}

// snapshotter holds a tab's latest view, and what the caller was last shown.
type snapshotter struct {
	page         *Page
	view         *axtree.Node
	viewOf       viewVersion
	reported     baseline
	reportedInfo Info
	acted        []axtree.Key // the targets of actions since then
}

// viewVersion identifies the state of the trees from which a view was built.
type viewVersion struct {
	top      axtree.DocID
	versions int
}

// build returns the view of the trees as they are, with refs.
func (s *snapshotter) build(ctx context.Context, top *document) (*axtree.Node, error) {
	version := viewVersion{top: top.id}
	for _, d := range top.shownDocuments() {
		version.versions = version.versions*1_000_003 + d.tree.version
	}
	if s.view != nil && version == s.viewOf {
		return s.view, nil
	}
	root, refs := axtree.Build(&top.tree.doc), s.page.c.refs()
	if s.view != nil && s.viewOf.top == top.id {
		if err := s.followTwins(ctx, refs.Twins(s.view, root)); err != nil {
			return nil, err
		}
	}
	refs.Assign(root)
	s.view, s.viewOf = root, version
	return root, nil
}

// followTwins passes refs on from the elements that have really left the page.
func (s *snapshotter) followTwins(ctx context.Context, twins []axtree.Twin) error {
	byDocument := map[axtree.DocID][]axtree.Twin{}
	for _, t := range twins {
		byDocument[t.Old.Key.Doc] = append(byDocument[t.Old.Key.Doc], t)
	}
	for id, group := range byDocument {
		d := s.page.c.document(id)
		if d == nil {
			continue
		}
		nodes := make([]axtree.BackendID, len(group))
		for i, t := range group {
			nodes[i] = t.Old.Key.Node
		}
		connected, err := d.connected(ctx, nodes...)
		if err != nil && !errors.Is(err, errGone) {
			return err
		}
		for i, still := range connected {
			if !still {
				s.page.c.refs().Follow(group[i])
			}
		}
	}
	return nil
}

// pause waits before another look at a page that was not ready: about a frame
// at first, and never long.
func pause(ctx context.Context, attempt int) error {
	return sleep(ctx, min(time.Duration(attempt+1)*8*time.Millisecond, 60*time.Millisecond))
}

func sleep(ctx context.Context, d time.Duration) error {
	timer := time.NewTimer(d)
	defer timer.Stop()
	select {
	case <-timer.C:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
