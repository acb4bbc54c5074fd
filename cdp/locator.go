package cdp

import (
	"context"
	"slices"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
)

const (
	// maxLocatorName is the longest text worth writing into a locator.
	maxLocatorName = 100
	// maxGroupTexts is how many of a group's texts are tried as its name.
	maxGroupTexts = 6
)

// locate records a locator that matches el and nothing else, or "" if there is
// none. It must run before the input, which may remove the element.
func (a *action) locate(ctx context.Context, el *element) {
	var steps []selector.Step
	if a.page.c.wantsLocators() {
		steps = a.page.stepsFor(ctx, el)
	}
	a.addLocator(steps)
}

func (c *Context) wantsLocators() bool {
	return c.b.cfg.Locators || read(c.b, func() bool { return c.recorder != nil })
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
	found, err := el.doc.script.Locate(el.id, rowOf(el.node)).Do(ctx)
	if err != nil || len(found.Steps) == 0 {
		return nil
	}
	if found.Path {
		if steps := el.stepsByGroup(ctx); steps != nil {
			found.Steps = steps
		}
	}
	return p.throughFrames(ctx, el.doc, found.Steps)
}

// rowOf returns the row that the snapshot shows n in, if any.
func rowOf(n *axtree.Node) *injected.Row {
	if n == nil {
		return nil
	}
	row, lead := n.Row()
	if row == nil || !row.StandardRole() || lead == "" || len(lead) > maxLocatorName {
		return nil
	}
	return &injected.Row{Role: row.Role, Lead: lead}
}

// stepsByGroup finds an element within the card or row around it, and that by its text.
func (e *element) stepsByGroup(ctx context.Context) []selector.Step {
	for group := e.node; group != nil && group.Key.Doc == e.node.Key.Doc; group = group.Parent {
		if len(group.Children) == 0 {
			continue
		}
		if row, _ := group.Children[0].Row(); row != group && !group.Group() {
			continue
		}
		ids, err := e.doc.script.Adopt(ctx, group.Key.Node)
		if err != nil {
			return nil
		}
		texts := slices.DeleteFunc(group.Texts(), func(text string) bool { return len(text) > maxLocatorName })
		if steps, err := e.doc.script.LocateInGroup(e.id, ids[0], texts[:min(len(texts), maxGroupTexts)]).Do(ctx); err == nil && len(steps) > 0 {
			return steps
		}
	}
	return nil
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
