package cdp

import (
	"context"
	"errors"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/remedy"
)

// Markdown returns the page, or one element, with the content of its frames.
func (p *Page) Markdown(ctx context.Context, target string) (text string, err error) {
	err = p.operate(ctx, func(ctx context.Context) error {
		// Syncing finds the frames and the closed shadow roots.
		d, err := p.sync(ctx, forQuery)
		var id localID
		if err == nil && target != "" {
			var el *element
			if el, err = p.await(ctx, target); err == nil {
				d, id = el.doc, el.id
			}
		}
		if err == nil {
			text, err = d.markdown(ctx, id)
		}
		if viewer := read(p.b, p.pdfViewer); err == nil && text == "" && target == "" && viewer != nil {
			text, err = viewer.markdown(ctx, 0)
		}
		return err
	})
	return text, err
}

func (d *document) markdown(ctx context.Context, id localID) (string, error) {
	result, err := d.script.Markdown(id).Do(ctx)
	if err != nil {
		return "", err
	}
	for _, owner := range result.Frames {
		inner := "*(a frame that could not be read)*"
		if content := d.tree.doc.Frames[d.script.Backend(owner)]; content != nil && content.Missing != "" {
			inner = "*(frame: " + content.Missing + ")*"
		} else if content != nil {
			if child := d.frame.page.c.document(content.ID); child != nil {
				if text, err := child.markdown(ctx, 0); err == nil {
					inner = text
				}
			}
		}
		before, after, _ := strings.Cut(result.Text, "\x00")
		if inner == "" {
			after = strings.TrimPrefix(after, "\n\n")
		}
		result.Text = before + inner + after
	}
	return result.Text, context.Cause(ctx)
}

// WaitForText waits until some frame shows text, or with shown false until
// none does. A timeout of 0 means the action timeout.
func (p *Page) WaitForText(ctx context.Context, text string, shown bool, timeout time.Duration) error {
	if timeout == 0 {
		timeout = p.b.cfg.ActionTimeout
	}
	deadline := time.Now().Add(timeout)
	return p.operate(ctx, func(ctx context.Context) error {
		for attempt := 0; ; attempt++ {
			found, err := p.showsText(ctx, text)
			switch {
			case err == nil && found == shown:
				return nil
			case err != nil && !errors.Is(err, errGone) && (!errors.Is(err, ErrUnresponsive) || time.Now().After(deadline)):
				return err
			case time.Now().After(deadline):
				outcome := "is still there after"
				if shown {
					outcome = "did not appear within"
				}
				return classed{remedy.SnapshotOrWait.Errorf("%s %s %v", quoted(text), outcome, timeout), ErrTimeout}
			}
			if err := pause(ctx, attempt); err != nil {
				return err
			}
		}
	})
}

func (p *Page) showsText(ctx context.Context, text string) (bool, error) {
	top, err := p.sync(ctx, forQuery)
	if err != nil {
		return false, err
	}
	holder, err := top.textHolder(ctx, text)
	return holder != nil && err == nil, err
}

// Wait lets time pass, and ends early when a dialog opens.
func (p *Page) Wait(ctx context.Context, d time.Duration) error {
	err := p.operate(ctx, func(ctx context.Context) error { return sleep(ctx, d) })
	if errors.Is(err, ErrDialog) {
		return nil
	}
	return err
}
