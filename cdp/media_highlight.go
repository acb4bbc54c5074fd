package cdp

import "context"

// Highlight draws a box over the target until it is hidden or the element
// goes. style is more CSS for the box. It returns the element's description.
func (p *Page) Highlight(ctx context.Context, target, style string) (label string, err error) {
	_, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		return a.reach(ctx, a.target(target), visible, func(el *element, _ point) error {
			label = p.label(ctx, el)
			return el.doc.script.Highlight(el.id, style).Run(ctx)
		})
	})
	return label, err
}

// HideHighlight removes the target's box, or with no target all the boxes of
// the tab, and says how many there were.
func (p *Page) HideHighlight(ctx context.Context, target string) (count int, err error) {
	err = p.operate(ctx, func(ctx context.Context) error {
		if target != "" {
			el, err := p.await(ctx, target)
			if err != nil {
				return err
			}
			return el.doc.script.HideHighlight(el.id).Into(ctx, &count)
		}
		for _, d := range read(p.b, p.frames.liveDocuments) {
			n, err := d.script.HideHighlight(0).Do(ctx)
			if err != nil && !left(err) {
				return err
			}
			count += n
		}
		return nil
	})
	return count, err
}
