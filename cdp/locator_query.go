package cdp

import (
	"context"
	"errors"
	"slices"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
)

// scope is where a selector has got to: some elements of one document, or with
// nil ids the document itself.
type scope struct {
	doc *document
	ids []localID
}

// query takes a selector from document to document. Within one, the page runs it.
type query struct {
	page    *Page
	top     *document
	reading injected.Reading
}

func (q query) run(ctx context.Context, at scope, steps []selector.Step) (_ scope, err error) {
	for i, step := range slices.Backward(steps) {
		if (step.Kind == selector.Or || step.Kind == selector.And) && selector.Leaves(steps[:i+1]) {
			return q.combine(ctx, at, steps[:i], step, steps[i+1:])
		}
	}
	for len(steps) > 0 {
		n := 1
		switch steps[0].Kind {
		case selector.Frame:
			at, err = q.page.enterFrame(ctx, q.top, at)
		case selector.Ref:
			at, err = q.byRef(ctx, steps[0])
		default:
			for n < len(steps) && steps[n].Kind != selector.Frame {
				n++
			}
			at.ids, err = q.inPage(ctx, at, steps[:n])
		}
		if err != nil || len(at.ids) == 0 && (at.ids != nil || steps[0].Kind != selector.Frame) {
			return scope{}, err
		}
		steps = steps[n:]
	}
	if at.ids == nil {
		at.ids = []localID{at.doc.script.Local(at.doc.tree.doc.Body)}
	}
	return at, nil
}

func (q query) byRef(ctx context.Context, step selector.Step) (scope, error) {
	ref, _ := axtree.ParseRef(step.Value)
	el, err := q.page.byRef(ctx, ref)
	if err != nil {
		return scope{}, err
	}
	return scope{el.doc, []localID{el.id}}, nil
}

// combine joins what two selectors find from one scope, and runs the rest of the steps on that.
func (q query) combine(ctx context.Context, from scope, first []selector.Step, join selector.Step, rest []selector.Step) (scope, error) {
	a, err := q.run(ctx, from, first)
	if err != nil {
		return scope{}, err
	}
	b, err := q.run(ctx, from, join.Inner)
	switch {
	case err != nil:
	case join.Kind == selector.And:
		a.ids = slices.DeleteFunc(a.ids, func(id localID) bool { return a.doc != b.doc || !slices.Contains(b.ids, id) })
	case len(a.ids) == 0:
		a = b
	case len(b.ids) == 0:
	case a.doc != b.doc:
		err = errors.New("both sides of or() match, in different frames. Use one of them")
	default:
		err = a.doc.script.Union(slices.Concat(a.ids, b.ids)).Into(ctx, &a.ids)
	}
	if err != nil || len(a.ids) == 0 {
		return scope{}, err
	}
	return q.run(ctx, a, rest)
}

// inPage runs steps in the scope's document, having filled in what only the snapshot knows.
func (q query) inPage(ctx context.Context, at scope, steps []selector.Step) (ids []localID, err error) {
	for _, step := range selector.All(steps) {
		var lent scope
		switch {
		case step.Kind == selector.Ref:
			if lent, err = q.byRef(ctx, *step); lent.doc != at.doc {
				lent.ids = nil
			}
		case step.Kind == selector.Role && q.reading != injected.AsWritten:
			lent.ids, err = q.shownAs(ctx, at, *step)
		}
		if err != nil {
			return nil, err
		}
		step.Nodes = nil
		for _, id := range lent.ids {
			step.Nodes = append(step.Nodes, int(id))
		}
	}
	var scopes *[]localID
	if at.ids != nil {
		scopes = &at.ids
	}
	return at.doc.script.Query(steps, scopes, q.reading).Do(ctx)
}

// enterFrame returns the document of the one iframe in at, or an empty scope.
func (p *Page) enterFrame(ctx context.Context, top *document, at scope) (scope, error) {
	if len(at.ids) > 1 {
		return at, p.severalMatches(ctx, top, "the frame's selector", at)
	}
	if len(at.ids) == 0 {
		return at, errors.New("contentFrame needs a selector for the iframe before it")
	}
	if content := at.doc.tree.doc.Frames[at.doc.script.Backend(at.ids[0])]; content != nil {
		if d := p.c.document(content.ID); d != nil {
			return scope{doc: d}, nil
		}
	}
	return scope{ids: []localID{}}, nil
}
