package cdp

import (
	"context"
	"fmt"
	"slices"

	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/remedy"
)

// stillThere is the reason for which an absence does not hold yet.
func (p *Page) stillThere(el *element) error {
	return unmet(func(ctx context.Context) string {
		return fmt.Sprintf("%s is still visible after %v", p.label(ctx, el), p.c.targetTimeout(ctx))
	})
}

// locateNone records a locator that is hidden only if nothing that the steps
// find is visible.
func (a *action) locateNone(steps ...selector.Step) {
	var first []selector.Step
	if selector.Portable(steps) {
		first = append(slices.Clip(steps), selector.Step{Kind: selector.Filter, Visible: new(true)}, selector.Step{Kind: selector.Nth})
	}
	a.Locators = nil
	a.addLocator(first)
}

// VerifyAbsent checks that nothing which a selector finds is visible.
func (p *Page) VerifyAbsent(ctx context.Context, target string) (Outcome, error) {
	steps, err := selector.Parse(target)
	if err != nil {
		return Outcome{}, err
	}
	return p.verify(ctx, func(ctx context.Context, a *action) error {
		found, err := p.matches(ctx, Inspection{Target: target, All: true, absence: true})
		if err != nil {
			return err
		}
		for _, id := range found.ids {
			el := &element{doc: found.doc, id: id}
			if shown, err := el.shown(ctx); err != nil {
				return err
			} else if shown {
				return p.stillThere(el)
			}
		}
		a.locateNone(steps...)
		return nil
	})
}

// VerifyRoleAbsent is the opposite of VerifyRole.
func (p *Page) VerifyRoleAbsent(ctx context.Context, role, name string) (Outcome, error) {
	return p.verify(ctx, func(ctx context.Context, a *action) error {
		el, err := p.visibleByRole(ctx, roleStep(role, name))
		switch {
		case err != nil:
			return err
		case el != nil:
			return p.stillThere(el)
		}
		a.locateNone(roleStep(role, name))
		if modal := p.snapshot.view.OpenModal(); modal != nil {
			a.note("Only the %s was searched by role, since it is modal.", modal.Label())
		}
		return nil
	})
}

// VerifyTextAbsent checks that no frame shows the text, or that the target,
// which must exist, does not.
func (p *Page) VerifyTextAbsent(ctx context.Context, target, text string) (Outcome, error) {
	step := selector.Step{Kind: selector.ByText, Text: &selector.Text{Value: text}}
	return p.verify(ctx, func(ctx context.Context, a *action) error {
		still := &retryableError{func(ctx context.Context) error {
			return remedy.Find.Errorf("the text %s is still visible after %v", quoted(text), p.c.targetTimeout(ctx))
		}}
		if target == "" {
			if holder, err := p.textHolder(ctx, text); err != nil {
				return err
			} else if holder != nil {
				return still
			}
			a.locateNone(step)
			return nil
		}
		el, err := a.target(target)(ctx)
		if err != nil {
			return err
		}
		content, err := el.doc.script.Lacks(el.id, []string{text}).Do(ctx)
		if err != nil {
			return err
		}
		if shown, err := el.shown(ctx); err != nil {
			return err
		} else if shown && len(content.Missing) == 0 {
			return still
		}
		a.Locators = []string{""}
		if steps := p.stepsFor(ctx, el); steps != nil {
			a.locateNone(append(slices.Clip(steps), step)...)
		}
		return nil
	})
}
