package cdp

import (
	"cmp"
	"context"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"

	"github.com/axwright/axwright/cdp/rpc"
	"github.com/axwright/axwright/internal/remedy"
)

func (p *Page) visualViewport(ctx context.Context) (page.VisualViewport, error) {
	metrics, err := rpc.Call(ctx, p.session.Session, page.GetLayoutMetrics, proto.Empty{})
	return *cmp.Or(metrics.CSSVisualViewport, &page.VisualViewport{}), err
}

// onScreen turns a point of the layout viewport, in which scripts measure, into
// one of the visual viewport, which takes input. The two differ on a phone when
// the page is wider than the screen.
func (p *Page) onScreen(ctx context.Context, el *element, at point) (point, error) {
	if !p.b.cfg.Emulation.Mobile {
		return at, nil
	}
	view, err := p.visualViewport(ctx)
	if err != nil {
		return at, err
	}
	at = point{at.X - view.OffsetX, at.Y - view.OffsetY}
	if at.X >= 0 && at.Y >= 0 && at.X < view.ClientWidth && at.Y < view.ClientHeight {
		return at, nil
	}
	_, err = rpc.Call(ctx, el.doc.rpc(), dom.ScrollIntoViewIfNeeded, dom.ScrollIntoViewIfNeededParams{BackendNodeID: proto.BackendNodeID(el.key().Node)})
	if err != nil {
		return at, gone(err)
	}
	return at, &retryableError{func(ctx context.Context) error {
		return remedy.Resize.Errorf("%s cannot be brought onto the device's screen", p.label(ctx, el))
	}}
}
