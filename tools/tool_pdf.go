package tools

import (
	"cmp"
	"context"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

var pdfTool = define(spec{
	name: "browser_pdf_save", title: "Save a PDF", effect: reads, capability: capPDF,
	description: "Print the page to a PDF file.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *toFile) error {
	data, err := p.PDF(ctx, cdp.PDFOptions{CSSPaper: true})
	if err != nil {
		return err
	}
	if err := c.attach(ctx, "Page as PDF", a.Filename, "pdf", data); err != nil {
		return err
	}
	c.ran(step.Page.Do("pdf", step.With("path", cmp.Or(a.Filename, "page.pdf"))))
	return nil
}))
