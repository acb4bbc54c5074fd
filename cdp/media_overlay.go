package cdp

import (
	"context"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/injected"
)

// maxLabels is more than a picture can show legibly.
const maxLabels = 500

// Label draws the refs of the interactive elements over the viewport or the
// full page, until remove is called. It returns how many there was no room for.
func (v *View) Label(ctx context.Context, fullPage bool) (omitted int, remove func(), err error) {
	chosen := &axtree.Node{}
	for n := range v.Root.All() {
		if n.Ref != 0 && n.Interactive() {
			chosen.Children = append(chosen.Children, &axtree.Node{Key: n.Key, Ref: n.Ref})
		}
	}
	var metrics injected.Metrics
	boxes, err := v.Boxes(ctx, chosen)
	if err == nil {
		err = v.p.operate(ctx, func(ctx context.Context) error { return v.top.script.PageMetrics().Into(ctx, &metrics) })
	}
	if err != nil {
		return 0, nil, err
	}
	labels := []injected.Label{}
	for _, n := range chosen.Children {
		box := boxes[n.Key]
		onScreen := box.X+box.Width > 0 && box.Y+box.Height > 0 && box.X < int(metrics.View.Width) && box.Y < int(metrics.View.Height)
		switch {
		case box.Width == 0 || box.Height == 0 || !onScreen && !fullPage:
		case len(labels) == maxLabels:
			omitted++
		default:
			labels = append(labels, injected.Label{Text: n.Ref.String(), X: box.X, Y: box.Y, Width: box.Width, Height: box.Height})
		}
	}
	err = v.p.operate(ctx, func(ctx context.Context) error { return v.top.script.DrawLabels(labels).Run(ctx) })
	return omitted, func() { v.top.script.ClearOverlay().Send() }, err
}

// ShowCard covers the page with a title for a while.
func (p *Page) ShowCard(ctx context.Context, title, description string, during time.Duration) error {
	return p.operate(ctx, func(ctx context.Context) error {
		top, err := p.respondingDocument(ctx)
		if err != nil {
			return err
		}
		defer top.script.ClearOverlay().Send()
		if err := top.script.DrawCard(title, description).Run(ctx); err != nil {
			return err
		}
		return p.b.waitUntil(ctx, time.Now().Add(during), func() bool { return false })
	})
}
