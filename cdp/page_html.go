package cdp

import (
	"context"

	"github.com/axwright/axwright/cdp/internal/injected"
)

// onTop calls a method of the script in the top document.
func onTop[T any](ctx context.Context, p *Page, call func(*injected.Client) injected.Call[T]) (result T, err error) {
	err = p.persist(ctx, func(ctx context.Context) error {
		d, err := p.respondingDocument(ctx)
		if err != nil {
			return err
		}
		return call(d.script).Into(ctx, &result)
	})
	return result, err
}

// HTML returns the top document's markup as it is now.
func (p *Page) HTML(ctx context.Context) (html string, err error) {
	p.NotePasswords(ctx) // frameworks copy a field's value into its attribute
	return onTop(ctx, p, (*injected.Client).HTML)
}
