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
}, func(ctx context.Context, c *call, a *toFile) error {
	p, err := c.page(ctx)
	if err != nil {
		return err
	}
	data, err := p.PDF(ctx, cdp.PDFOptions{CSSPaper: true})
	if err != nil {
		return err
	}
	link, err := c.save(ctx, "Page as PDF", a.Filename, "pdf", data)
	if err != nil {
		return err
	}
	c.results = append(c.results, link)
	c.ran(step.Page.Do("pdf", step.With("path", cmp.Or(a.Filename, "page.pdf"))))
	return nil
})
