package cdp

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/remedy"
)

// element is an element of a document.
type element struct {
	doc *document
	id  localID
	// node is its line in the view, if it has one.
	node *axtree.Node
	// steps is the selector that found it; nil for a ref.
	steps []selector.Step
}

func (e *element) key() axtree.Key { return e.doc.key(e.id) }

// retryableError is a reason for which a target cannot be used now but may be soon.
// Its explanation costs calls, so it is made only when time is up.
type retryableError struct{ explain func(context.Context) error }

func (*retryableError) Error() string { return "the target is not ready" }

type targetTimeoutKey struct{}

// WithTargetTimeout sets how long the actions under ctx wait for their target,
// in place of the action timeout.
func WithTargetTimeout(ctx context.Context, timeout time.Duration) context.Context {
	return context.WithValue(ctx, targetTimeoutKey{}, timeout)
}

func (c *Context) targetTimeout(ctx context.Context) time.Duration {
	if timeout, ok := ctx.Value(targetTimeoutKey{}).(time.Duration); ok {
		return timeout
	}
	return c.b.cfg.ActionTimeout
}

// retry calls try until it stops returning a reason to wait, or the action
// timeout has passed.
func (p *Page) retry(ctx context.Context, try func() error) error {
	timeout := p.c.targetTimeout(ctx)
	var deadline time.Time
	var halfway int64 // by b.clock
	for attempt := 0; ; attempt++ {
		err := try()
		if attempt == 0 {
			// Reading a huge page is no part of waiting for an element.
			deadline = time.Now().Add(timeout)
		}
		var reason *retryableError
		if !errors.As(err, &reason) && !errors.Is(err, errDetached) && !errors.Is(err, errGone) {
			return err
		}
		if time.Until(deadline) > timeout/2 {
			halfway = read(p.b, func() int64 { return p.b.clock })
		}
		if time.Now().After(deadline) {
			if reason != nil {
				err = reason.explain(ctx)
			}
			if missing, ok := errors.AsType[*NoMatchError](err); ok {
				missing.waited, missing.pending = timeout, read(p.b, func() string { return p.network.pendingSince(halfway) })
			}
			return classed{err, ErrNotReady}
		}
		if err := pause(ctx, attempt); err != nil {
			return err
		}
	}
}

// persist is operate with retry, for work that sends no input.
func (p *Page) persist(ctx context.Context, try func(context.Context) error) error {
	return p.operate(ctx, func(ctx context.Context) error { return p.retry(ctx, func() error { return try(ctx) }) })
}

// await waits until target names one element.
func (p *Page) await(ctx context.Context, target string) (el *element, err error) {
	err = p.retry(ctx, func() (err error) {
		el, err = p.find(ctx, target)
		return err
	})
	return el, err
}

// CheckTarget reports whether target is a ref or a selector that can be read.
func CheckTarget(target string) error {
	if _, ok := axtree.ParseRef(target); ok {
		return nil
	}
	_, err := selector.Parse(target)
	return err
}

// find returns the one element that target names now.
func (p *Page) find(ctx context.Context, target string) (*element, error) {
	ref, isRef := axtree.ParseRef(target)
	why := forQuery
	if isRef {
		why = forRef
	}
	top, err := p.refresh(ctx, why)
	if err != nil {
		return nil, err
	}
	var el *element
	if isRef {
		el, err = p.byRef(ctx, ref)
	} else {
		el, err = p.bySelector(ctx, top, target)
	}
	if err != nil {
		return nil, err
	}
	return el, p.locateInView(ctx, top, el)
}

// locateInView sets el.node, reading around the element first on a large page
// so that what happens to it can be told from what was there.
func (p *Page) locateInView(ctx context.Context, top *document, el *element) error {
	t := &el.doc.tree
	if t.valid && len(t.unread) > 0 && !t.readAround(el.key().Node) {
		if _, err := t.readViewport(ctx, 0, el.id); err != nil {
			return err
		}
	}
	root, err := p.snapshot.build(ctx, top)
	if err == nil {
		el.node = root.Find(el.key())
	}
	return err
}

// readAround reports whether an element and its siblings have been read.
func (t *tree) readAround(id axtree.BackendID) bool {
	r := t.node(id)
	if r == nil {
		return false
	}
	if parent := t.doc.Nodes[r.Parent]; parent != nil && len(parent.Children) < 10 && !t.holdsLongList(parent) {
		r = parent
	}
	return len(t.below(r, nil)) == 0
}

// longList is the number of children from which a list is not read for a neighbour's sake.
const longList = 100

func (t *tree) holdsLongList(r *axtree.Raw) (long bool) {
	t.below(r, func(r *axtree.Raw) { long = long || len(r.Children) >= longList })
	return long
}

func (p *Page) byRef(ctx context.Context, ref axtree.Ref) (*element, error) {
	if ref >= firstHandle {
		return p.byHandle(ctx, ref)
	}
	refs := p.c.refs()
	key, err := refs.Lookup(ref)
	if err != nil {
		return nil, err
	}
	d := p.c.document(key.Doc)
	if d == nil {
		return nil, errGone // the next try learns its fate
	}
	if other := d.frame.page; other != p {
		return nil, remedy.SelectTab.Errorf("ref %s is in tab %d, not in the current one", ref, slices.Index(p.c.Tabs(), other))
	}
	connected, err := d.connected(ctx, key.Node)
	if err != nil {
		return nil, err
	}
	if !connected[0] {
		// If it went just now, the view has yet to show whether it has a twin.
		if p.snapshot.view.Find(key) != nil {
			return nil, &retryableError{func(context.Context) error { return refs.Removed(ref) }}
		}
		return nil, refs.Removed(ref)
	}
	return &element{doc: d, id: d.script.Local(key.Node)}, nil
}

func (p *Page) bySelector(ctx context.Context, top *document, target string) (*element, error) {
	steps, err := selector.Parse(target)
	if err != nil {
		return nil, err
	}
	found, asWritten, err := p.resolve(ctx, top, steps, oneMatch)
	var invalid injected.ScriptError
	switch {
	case errors.As(err, &invalid):
		return nil, invalidSelector(target, err)
	case err != nil:
		return nil, err
	case len(found.ids) == 0:
		return nil, &retryableError{func(ctx context.Context) error { return p.noMatch(ctx, top, target, steps) }}
	case len(found.ids) > 1:
		return nil, p.severalMatches(ctx, top, target, found)
	case !asWritten:
		steps = nil
	}
	return &element{doc: found.doc, id: found.ids[0], steps: steps}, nil
}

func invalidSelector(target string, err error) error {
	return remedy.UseRef.Errorf("%s is not a ref or a valid selector (%w)", quoted(target), err)
}
