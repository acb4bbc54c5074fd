package cdp

import (
	"context"
	"errors"
	"fmt"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
)

// Text returns an element's rendered text, or a field's value.
func (p *Page) Text(ctx context.Context, target string) (string, error) {
	var text *string
	err := p.persist(ctx, func(ctx context.Context) error {
		el, err := p.find(ctx, target)
		if err != nil {
			return err
		}
		if err = el.doc.script.TextOf(el.id).Into(ctx, &text); err == nil && text == nil {
			return fmt.Errorf("%s is a password field, whose value is never shown", p.label(ctx, el))
		}
		return err
	})
	if err != nil {
		return "", err
	}
	return *text, nil
}

// WaitForSelector waits until some match is "attached" or "visible", or until
// all are "hidden" or "detached".
func (p *Page) WaitForSelector(ctx context.Context, target, state string) error {
	if _, ok := axtree.ParseRef(target); ok {
		target = "aria-ref=" + target
	}
	steps, err := selector.Parse(target)
	if err != nil {
		return err
	}
	return p.persist(ctx, func(ctx context.Context) error {
		top, err := p.sync(ctx, forQuery)
		if err != nil {
			return err
		}
		found, _, err := p.resolve(ctx, top, steps, someMatch)
		attached, visible := len(found.ids) > 0, false
		if err == nil && attached {
			err = found.doc.script.AnyShown(found.ids).Into(ctx, &visible)
		}
		if invalid := injected.ScriptError(""); errors.As(err, &invalid) {
			return invalidSelector(target, err)
		}
		reached := map[string]bool{"attached": attached, "detached": !attached, "visible": visible, "hidden": !visible}
		if err != nil || reached[state] {
			return err
		}
		return &retryableError{func(ctx context.Context) error {
			if !attached {
				return p.noMatch(ctx, top, target, steps)
			}
			return classify(ErrTimeout, "%s is not %s after %v. Do what the page needs first, or wait longer with timeout",
				p.label(ctx, &element{doc: found.doc, id: found.ids[0]}), state, p.c.targetTimeout(ctx))
		}}
	})
}
