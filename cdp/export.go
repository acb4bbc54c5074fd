package cdp

import (
	"context"
	"fmt"

	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
)

// onTop calls a method of the script in the top document.
func (p *Page) onTop(ctx context.Context, result any, method string, args ...any) error {
	return p.operate(ctx, func(ctx context.Context) error {
		return p.retry(ctx, func() error {
			d, err := p.respondingDocument(ctx)
			if err != nil {
				return err
			}
			return d.call(ctx, result, method, args...)
		})
	})
}

// HTML returns the top document's markup as it is now.
func (p *Page) HTML(ctx context.Context) (html string, err error) {
	p.NotePasswords(ctx) // frameworks copy a field's value into its attribute
	err = p.onTop(ctx, &html, "html")
	return html, err
}

// PDF prints the page with its print styles, on the paper that they ask for or
// else on Letter.
func (p *Page) PDF(ctx context.Context) (data []byte, err error) {
	err = p.operate(ctx, func(ctx context.Context) error {
		ctx, cancel := p.patiently(ctx)
		defer cancel()
		reply, err := rpc.Call(ctx, p.session.Session, page.PrintToPDF, page.PrintToPDFParams{PreferCSSPageSize: new(true)})
		if rpc.Refused(err) {
			return fmt.Errorf("the browser could not print this page (%w). Use browser_take_screenshot with fullPage", err)
		}
		data = reply.Data
		return err
	})
	return data, err
}
