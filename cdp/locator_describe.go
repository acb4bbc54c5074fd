package cdp

import (
	"context"
	"errors"
	"fmt"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/describe"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
)

// Located is an element with a locator that matches it alone.
type Located struct {
	// Locator is Playwright code without the leading "page.".
	Locator string
	// Label is the element's role, name and ref.
	Label string
}

// Locate works out the most durable locator for the target.
func (p *Page) Locate(ctx context.Context, target string) (found Located, err error) {
	_, err = p.verify(ctx, func(ctx context.Context, a *action) error {
		// Role and name can be checked only on a page that has been read.
		if _, err := p.wholeView(ctx); err != nil {
			return err
		}
		el, err := a.target(target)(ctx)
		if err != nil {
			return err
		}
		el.steps = nil
		if found = p.located(ctx, el); found.Locator == "" {
			return fmt.Errorf("no locator matches %s alone. Give it a test id", found.Label)
		}
		return nil
	})
	return found, err
}

func (p *Page) located(ctx context.Context, el *element) Located {
	found := Located{Locator: selector.Code(p.stepsFor(ctx, el)), Label: p.label(ctx, el)}
	if el.node != nil {
		if _, lead := el.node.Row(); len(describe.Words(lead)) > 0 && lead != el.node.Name {
			found.Label += " in " + axtree.Quote(axtree.Clip(lead, 40))
		}
	}
	return found
}

// Matches reports whether a selector finds anything now.
func (p *Page) Matches(ctx context.Context, target string) (matches bool, err error) {
	steps, err := selector.Parse(target)
	if err != nil {
		return false, err
	}
	err = p.persist(ctx, func(ctx context.Context) error {
		top, err := p.sync(ctx, forQuery)
		if err != nil {
			return err
		}
		found, _, err := p.resolve(ctx, top, steps, someMatch)
		matches = len(found.ids) > 0
		if errors.As(err, new(injected.ScriptError)) {
			return nil
		}
		return err
	})
	return matches, err
}

const maxDescribed = 5

// Describe finds the elements that fit a description such as "login button
// near Password", best first.
func (p *Page) Describe(ctx context.Context, description string) (found []Located, err error) {
	err = p.persist(ctx, func(ctx context.Context) error {
		view, err := p.wholeView(ctx)
		if err != nil {
			return err
		}
		nodes, err := describe.Find(view.Root, description, maxDescribed, func(nodes []*axtree.Node) (map[*axtree.Node]describe.Box, error) {
			return p.measure(ctx, nodes)
		})
		if err != nil {
			return err
		}
		found = nil
		for _, n := range nodes {
			el, err := p.elementAt(ctx, n)
			if err != nil {
				return err
			}
			if l := p.located(ctx, el); l.Locator != "" {
				found = append(found, l)
			}
		}
		if len(found) == 0 {
			return fmt.Errorf("nothing on the page fits %s.%s", quoted(description), p.instead(view.Root, "", description))
		}
		return nil
	})
	return found, err
}

// measure returns the boxes of lines, in the top frame's viewport.
func (p *Page) measure(ctx context.Context, list []*axtree.Node) (map[*axtree.Node]describe.Box, error) {
	byDoc := map[axtree.DocID][]*axtree.Node{}
	for _, n := range list {
		if n.Start().Node != 0 {
			byDoc[n.Key.Doc] = append(byDoc[n.Key.Doc], n)
		}
	}
	boxes := map[*axtree.Node]describe.Box{}
	for id, nodes := range byDoc {
		d := p.c.document(id)
		if d == nil {
			return nil, errGone
		}
		backends := make([]axtree.BackendID, len(nodes))
		for i, n := range nodes {
			backends[i] = n.Start().Node
		}
		ids, err := d.script.Adopt(ctx, backends...)
		if err != nil {
			return nil, err
		}
		rects, err := d.rects(ctx, ids...)
		if err != nil {
			return nil, err
		}
		for i, r := range rects {
			boxes[nodes[i]] = describe.Box{X: r.X, Y: r.Y, Width: r.Width, Height: r.Height}
		}
	}
	return boxes, nil
}
