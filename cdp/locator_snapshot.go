package cdp

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/axwire"
	"github.com/axwright/axwright/cdp/internal/describe"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
)

// A selector means what it means to Playwright. But its author may have had
// only our snapshot to go by, so where that meaning gives no answer, the
// snapshot's is tried.

// wanted is what a caller needs of a selector.
type wanted int

const (
	// everyMatch may be none, so only a whole name is looked up in the snapshot.
	everyMatch wanted = iota
	someMatch
	// oneMatch also lets the snapshot choose among several, as when a modal dialog hides the rest.
	oneMatch
)

// resolve runs a selector from the top document. asWritten reports whether
// Playwright would find the same.
func (p *Page) resolve(ctx context.Context, top *document, steps []selector.Step, want wanted) (found scope, asWritten bool, err error) {
	q := query{page: p, top: top}
	if found, err = q.run(ctx, scope{doc: top}, steps); err != nil {
		return found, false, err
	}
	all := selector.All(steps)
	hasRole := slices.ContainsFunc(all, func(s *selector.Step) bool { return s.Kind == selector.Role })
	switch {
	case len(found.ids) == 0 && want == everyMatch && hasRole:
		q.reading = injected.WithNames
	case len(found.ids) == 0 && want != everyMatch && slices.ContainsFunc(all, isWorded):
		q.reading = injected.Forgiving
	case len(found.ids) > 1 && want == oneMatch && hasRole:
		q.reading = injected.SnapshotRoles
	default:
		return found, true, nil
	}
	second, err := q.run(ctx, scope{doc: top}, steps)
	if err != nil || len(second.ids) == 0 || len(found.ids) > 0 && len(second.ids) > 1 {
		return found, true, err
	}
	return second, false, nil
}

// isWorded reports whether the snapshot may show what a step looks for in other words than the DOM has.
func isWorded(s *selector.Step) bool {
	return s.Kind == selector.Role || s.Text != nil && (s.Text.Regex || s.Text.Own || s.Kind != selector.ByText) || s.HasText != nil && s.HasText.Regex
}

// shownAs returns the elements of a scope's document whose lines match a role step.
func (q query) shownAs(ctx context.Context, at scope, step selector.Step) ([]localID, error) {
	if step.Description != nil || step.States["includeHidden"] == "true" {
		return nil, nil
	}
	if q.reading == injected.WithNames {
		if step.Text == nil || step.Text.Regex || step.Text.Value == "" {
			return nil, nil
		}
		step.Text = &selector.Text{Value: step.Text.Value, Exact: true}
	}
	t := &at.doc.tree
	root := t.root()
	if len(at.ids) == 1 {
		root = cmp.Or(t.node(at.doc.script.Backend(at.ids[0])), root)
	}
	if err := t.readAll(ctx, root); err != nil {
		return nil, err
	}
	view, err := q.page.snapshot.build(ctx, q.top)
	if err != nil {
		return nil, err
	}
	var nodes []axtree.BackendID
	for n := range view.All() {
		if n.Key.Doc == at.doc.id && n.Key.Node != 0 && matchesRole(n, step) {
			nodes = append(nodes, n.Key.Node)
		}
	}
	return at.doc.script.Adopt(ctx, nodes...)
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
		if state != "includeHidden" && stateOf(n, state) != want {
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
