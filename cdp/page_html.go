package cdp

import "context"

// onTop calls a method of the script in the top document.
func (p *Page) onTop(ctx context.Context, result any, method string, args ...any) error {
	return p.persist(ctx, func(ctx context.Context) error {
		d, err := p.respondingDocument(ctx)
		if err != nil {
			return err
		}
		return d.call(ctx, result, method, args...)
	})
}

// HTML returns the top document's markup as it is now.
func (p *Page) HTML(ctx context.Context) (html string, err error) {
	p.NotePasswords(ctx) // frameworks copy a field's value into its attribute
	err = p.onTop(ctx, &html, "html")
	return html, err
}
