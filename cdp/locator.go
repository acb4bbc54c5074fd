package cdp

import (
	"context"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/selector"
)

// maxLocatorName is the longest name worth writing into a locator.
const maxLocatorName = 100

// locate records a locator that matches el and nothing else, or "" if there is
// none. It must run before the input, which may remove the element.
func (a *action) locate(ctx context.Context, el *element) {
	var steps []selector.Step
	if a.page.b.cfg.Locators {
		steps = a.page.stepsFor(ctx, el)
	}
	a.addLocator(steps)
}

// addLocator records the steps to a target, and their code, which is "" for none.
func (a *action) addLocator(steps []selector.Step) {
	if a.steps == nil {
		a.steps = map[string][]selector.Step{}
	}
	code := selector.Code(steps)
	a.Locators, a.steps[code] = append(a.Locators, code), steps
}

func (p *Page) stepsFor(ctx context.Context, el *element) []selector.Step {
	if el.steps != nil && selector.Portable(el.steps) {
		return el.steps
	}
	steps := el.stepsInPage(ctx, true)
	if steps == nil {
		steps = p.stepsByRole(ctx, el)
	}
	if steps == nil {
		steps = el.stepsInPage(ctx, false)
		// A path breaks with the next change of layout.
		if len(steps) == 1 && steps[0].Kind == selector.CSS && strings.Contains(steps[0].Value, " > ") {
			if scoped := p.stepsByRegion(el); scoped != nil {
				steps = scoped
			} else if scoped := p.stepsByGroup(ctx, el); scoped != nil {
				steps = scoped
			}
		}
	}
	return p.throughFrames(ctx, el.doc, steps)
}

// throughFrames puts the way to a document before steps that hold within it.
func (p *Page) throughFrames(ctx context.Context, d *document, steps []selector.Step) []selector.Step {
	if steps == nil || d.frame == p.frames.main {
		return steps
	}
	owner, err := d.owner(ctx)
	if err != nil {
		return nil
	}
	outer := p.stepsFor(ctx, owner)
	if outer == nil {
		return nil
	}
	return slices.Concat(outer, []selector.Step{{Kind: selector.Frame}}, steps)
}

func (e *element) stepsInPage(ctx context.Context, testIDOnly bool) []selector.Step {
	var steps []selector.Step
	if e.doc.script.Locate(e.id, testIDOnly).Into(ctx, &steps) != nil || len(steps) == 0 {
		return nil
	}
	return steps
}

func (p *Page) stepsByRole(ctx context.Context, el *element) []selector.Step {
	n := el.node
	if n == nil || !n.StandardRole() || n.Role == "iframe" || len(n.Name) > maxLocatorName {
		return nil
	}
	loose := selector.Step{Kind: selector.Role, Value: n.Role}
	exact := loose
	if n.Name != "" {
		loose.Text, exact.Text = &selector.Text{Value: n.Name}, &selector.Text{Value: n.Name, Exact: true}
	}
	if len(el.doc.tree.unread) > 0 {
		return nil // a twin may be unread, and asking Chrome costs as much as reading
	}
	for _, step := range []selector.Step{loose, exact} {
		if n.Name != "" && only(n, p.snapshot.view, by(step)) {
			return []selector.Step{step}
		}
	}
	if row, lead := n.Row(); row != nil && row.StandardRole() && lead != "" && len(lead) <= maxLocatorName && only(n, row, by(loose)) {
		// The filter reads the DOM's text, so the page must agree.
		filter := selector.Step{Kind: selector.Filter, HasText: &selector.Text{Value: lead}}
		var ids []localID
		rows, err := el.doc.script.Adopt(ctx, row.Key.Node)
		if err == nil && el.doc.script.Query(filter, &rows).Into(ctx, &ids) == nil && len(ids) == 1 && only(n, p.snapshot.view, func(c *axtree.Node) bool {
			return c.Role == row.Role && strings.Contains(strings.ToLower(c.Words()), strings.ToLower(lead))
		}) {
			return []selector.Step{{Kind: selector.Role, Value: row.Role}, filter, loose}
		}
	}
	return nil
}

// only reports whether exactly one line of n's document, in or below root, matches.
func only(n, root *axtree.Node, match func(*axtree.Node) bool) bool {
	count := 0
	for c := range root.All() {
		if c.Key.Doc == n.Key.Doc && match(c) {
			count++
		}
	}
	return count == 1
}

func by(step selector.Step) func(*axtree.Node) bool {
	return func(c *axtree.Node) bool { return matchesRole(c, step) }
}

// regionRoles are the parts of a page by which people tell twins apart.
var regionRoles = []string{
	"dialog", "alertdialog", "form", "search", "navigation", "banner", "contentinfo", "complementary", "main",
	"region", "group", "tabpanel", "toolbar", "menu", "table",
}

// stepsByRegion finds an element by role and name within a part of the page.
func (p *Page) stepsByRegion(el *element) []selector.Step {
	alone := func(n, within *axtree.Node) (selector.Step, bool) {
		step := selector.Step{Kind: selector.Role, Value: n.Role}
		if n.Name != "" {
			step.Text = &selector.Text{Value: n.Name, Exact: true}
		}
		return step, only(n, within, by(step)) && n.StandardRole() && len(n.Name) <= maxLocatorName
	}
	n := el.node
	if n == nil || n.Name == "" || len(el.doc.tree.unread) > 0 {
		return nil
	}
	for region := n.Parent; region != nil && region.Key.Doc == n.Key.Doc; region = region.Parent {
		// Without a name, tools disagree on whether these have a role.
		if !slices.Contains(regionRoles, region.Role) || region.Name == "" && slices.Contains([]string{"form", "region", "group", "table"}, region.Role) {
			continue
		}
		inner, ok := alone(n, region)
		if !ok {
			return nil
		}
		if outer, ok := alone(region, p.snapshot.view); ok {
			return []selector.Step{outer, inner}
		}
	}
	return nil
}

// owner returns the iframe element that holds d.
func (d *document) owner(ctx context.Context) (*element, error) {
	outer := read(d.frame.page.b, func() *document {
		if d.frame.parent == nil {
			return nil
		}
		return d.frame.parent.current()
	})
	if outer == nil {
		return nil, errGone
	}
	owner, err := outer.ownerOf(ctx, d.frame)
	if err != nil {
		return nil, err
	}
	ids, err := outer.script.Adopt(ctx, owner)
	if err != nil {
		return nil, err
	}
	return &element{doc: outer, id: ids[0]}, nil
}
