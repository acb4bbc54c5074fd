package cdp

import (
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

// PDFOptions lays out a PDF, under the protocol's names. Lengths are in inches.
type PDFOptions struct {
	Width      float64  `json:"paperWidth,omitzero"`
	Height     float64  `json:"paperHeight,omitzero"`
	Top        *float64 `json:"marginTop,omitzero"`
	Right      *float64 `json:"marginRight,omitzero"`
	Bottom     *float64 `json:"marginBottom,omitzero"`
	Left       *float64 `json:"marginLeft,omitzero"`
	Landscape  bool     `json:"landscape"`
	Background bool     `json:"printBackground"`
	Scale      float64  `json:"scale,omitzero"`
	Pages      string   `json:"pageRanges,omitzero"`
	// CSSPaper lets the page's own @page size win over Width and Height.
	CSSPaper bool `json:"preferCSSPageSize"`
}

var printToPDF = proto.Command[PDFOptions, page.PrintToPDFResult]{Method: page.CommandPrintToPDF}

// PDF prints the page with its print styles. The default paper is Letter.
func (p *Page) PDF(ctx context.Context, how PDFOptions) (data []byte, err error) {
	err = p.operate(ctx, func(ctx context.Context) error {
		ctx, cancel := p.withLongTimeout(ctx)
		defer cancel()
		reply, err := rpc.Call(ctx, p.session.Session, printToPDF, how)
		if rpc.Refused(err) {
			return remedy.Screenshot.Errorf("the browser could not print this page (%w)", err)
		}
		data = reply.Data
		return err
	})
	return data, err
}
