package cdp

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/axwire"
	"github.com/axwright/axwright/cdp/internal/describe"
	"github.com/axwright/axwright/cdp/selector"
)

// scope is where a selector has got to: some elements of one document, or with
// nil ids the document itself.
type scope struct {
	doc *document
	ids []localID
}

// query runs the steps of a selector from a scope.
func (p *Page) query(ctx context.Context, top *document, at scope, steps []selector.Step) (scope, error) {
	for i, step := range slices.Backward(steps) {
		if step.Kind == selector.Or || step.Kind == selector.And {
			return p.combine(ctx, top, at, steps[:i], step, steps[i+1:])
		}
	}
	start := at
	for _, step := range steps {
		var err error
		switch step.Kind {
		case selector.Layout:
			at, err = p.query(ctx, top, at, step.Inner)
		case selector.Beside:
			at.ids, err = p.beside(ctx, top, start, at.ids, step)
		case selector.Role:
			at.ids, err = p.byRole(ctx, top, at, step)
		case selector.Nth:
			at.ids = nth(at.ids, step.Index)
		case selector.Frame:
			if at, err = p.enterFrame(ctx, top, at); err == nil && at.ids == nil {
				continue
			}
		case selector.Ref:
			ref, _ := axtree.ParseRef(step.Value)
			var el *element
			if el, err = p.byRef(ctx, ref); err == nil {
				at = scope{el.doc, []localID{el.id}}
			}
		default:
			at.ids, err = p.inPage(ctx, top, at, step)
		}
		if err != nil || len(at.ids) == 0 {
			return scope{}, err
		}
	}
	if at.ids == nil {
		at.ids = []localID{at.doc.script.Local(at.doc.tree.doc.Body)}
	}
	return at, nil
}

// combine joins what two selectors find from one scope, and runs the rest of the steps on that.
func (p *Page) combine(ctx context.Context, top *document, from scope, first []selector.Step, join selector.Step, rest []selector.Step) (scope, error) {
	a, err := p.query(ctx, top, from, first)
	if err != nil {
		return scope{}, err
	}
	b, err := p.query(ctx, top, from, join.Inner)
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
	return p.query(ctx, top, a, rest)
}

// beside keeps the candidates that lie as the step says to an element that it
// finds from the scope, nearest first.
func (p *Page) beside(ctx context.Context, top *document, from scope, candidates []localID, step selector.Step) (kept []localID, err error) {
	anchors, err := p.query(ctx, top, from, step.Inner)
	if err != nil || anchors.doc != from.doc {
		return nil, err
	}
	return from.doc.script.Beside(candidates, anchors.ids, step.Value, step.Index).Do(ctx)
}

func nth(ids []localID, index int) []localID {
	if index < 0 {
		index += len(ids)
	}
	if index < 0 || index >= len(ids) {
		return nil
	}
	return ids[index : index+1]
}

func (p *Page) inPage(ctx context.Context, top *document, at scope, step selector.Step) ([]localID, error) {
	var scopes *[]localID
	if at.ids != nil {
		scopes = &at.ids
	}
	var ids, kept []localID
	if err := at.doc.script.Query(step, scopes).Into(ctx, &ids); err != nil {
		return nil, err
	}
	for _, id := range ids {
		keep := true
		for i, inner := range [][]selector.Step{step.Has, step.HasNot} {
			if len(inner) == 0 {
				continue
			}
			found, err := p.query(ctx, top, scope{at.doc, []localID{id}}, inner)
			if err != nil {
				return nil, err
			}
			keep = keep && (len(found.ids) > 0) == (i == 0)
		}
		if keep {
			kept = append(kept, id)
		}
	}
	return kept, nil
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

// byRole matches roles and names as the snapshot shows them.
func (p *Page) byRole(ctx context.Context, top *document, at scope, step selector.Step) ([]localID, error) {
	t := &at.doc.tree
	var roots []*axtree.Raw
	for _, id := range at.ids {
		roots = append(roots, t.node(at.doc.script.Backend(id)))
	}
	if len(roots) != 1 || roots[0] == nil {
		roots = []*axtree.Raw{t.root()}
	}
	if err := t.readAll(ctx, roots[0]); err != nil {
		return nil, err
	}
	view, err := p.snapshot.build(ctx, top)
	if err != nil {
		return nil, err
	}
	var nodes []axtree.BackendID
	for n := range view.All() {
		if n.Key.Doc == at.doc.id && n.Key.Node != 0 && matchesRole(n, step) {
			nodes = append(nodes, n.Key.Node)
		}
	}
	ids, err := at.doc.script.Adopt(ctx, nodes...)
	if ids = slices.DeleteFunc(ids, func(id localID) bool { return id == 0 }); err != nil || at.ids == nil {
		return ids, err
	}
	return at.doc.script.Within(ids, at.ids).Do(ctx)
}

func matchesRole(n *axtree.Node, step selector.Step) bool {
	role := strings.ToLower(step.Value)
	if n.Role != role && (role != "image" || n.Role != "img") {
		return false
	}
	// Chrome names no rows or list items, but selectors take their text for one.
	name := n.Name
	if step.Text != nil {
		if name == "" && (n.Role == "row" || n.Role == "listitem") {
			name = describe.SpacedWords(n)
		}
		if !step.Text.Match(name) {
			return false
		}
	}
	for state, want := range step.States {
		if stateOf(n, state) != want {
			return false
		}
	}
	return true
}

func stateOf(n *axtree.Node, name string) string {
	if name == "level" {
		return strconv.Itoa(int(n.Level))
	}
	states := axwire.Flags[name]
	switch {
	case n.State&states[0] != 0:
		return "true"
	case n.State&states[1] != 0:
		return "mixed"
	}
	return "false"
}
