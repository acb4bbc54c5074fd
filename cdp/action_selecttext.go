package cdp

import (
	"context"
	"errors"
	"fmt"

	"github.com/axwright/axwright/cdp/internal/injected"
)

// SelectPhrase selects the first occurrence of text in the target. The page gets
// a press and a release around the selection, as from a hand, but no click.
func (p *Page) SelectPhrase(ctx context.Context, target, text string) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		s := &selection{drag: drag{action: a}, text: text}
		defer s.abandon()
		err := p.retry(ctx, func() error { return s.grab(ctx, target) })
		if s.start != nil {
			defer s.start.doc.script.EndSelecting().Send()
		}
		if err != nil {
			return err
		}
		return s.sweep(ctx)
	})
}

// selection is a drag over text.
type selection struct {
	drag
	text  string
	place injected.TextPlace
	span  *point // from the first letter to the last, if that is in view
}

// grab presses on the first letter.
func (s *selection) grab(ctx context.Context, target string) error {
	el, err := s.target(target)(ctx)
	if err != nil {
		return err
	}
	if s.place, err = el.doc.script.PlaceText(el.id, s.text).Do(ctx); err != nil {
		return err
	}
	switch {
	case s.place.Refusal == "password":
		return errors.New("the text of a password field cannot be searched. Select all of it with ControlOrMeta+A")
	case s.place.Refusal != "":
		return fmt.Errorf("the page does not let %s be selected (user-select: none)", quoted(s.text))
	case s.place.Node == 0:
		return &retryableError{func(ctx context.Context) error {
			return fmt.Errorf("%s does not show %s. It shows %s", s.page.label(ctx, el), quoted(s.text), quoted(s.place.Holds))
		}}
	}
	holder := &element{doc: el.doc, id: s.place.Node}
	if s.place.Value != "" && holder.id != el.id {
		el = holder // code can select only in the field itself
	}
	s.Locators, s.start, s.Value = nil, holder, s.place.Value
	s.claim(ctx, el)
	return s.reach(ctx, func(context.Context) (*element, error) { return holder, nil }, withPosition(hoverable, (*Point)(s.place.Position)), func(_ *element, at point) error {
		if err := holder.doc.script.BeginSelecting().Into(ctx, &s.span); err != nil {
			return err
		}
		return s.press(ctx, holder, at)
	})
}

// sweep selects, lets go, and reads the selection back.
func (s *selection) sweep(ctx context.Context) error {
	p, d := s.page, s.start.doc
	var in sequence
	// Editors follow the pointer. Elsewhere a move could drag what the text is on.
	if s.place.Editable && s.span != nil {
		p.input.moveTo(&in, plus(p.input.pointer, *s.span, 1))
	}
	if err := s.wait(ctx, in); err != nil {
		return err
	}
	held, err := ask(ctx, d, d.script.SelectPlaced())
	if err != nil {
		return err
	}
	in = nil
	s.button(&in, false)
	if err := s.sendLast(ctx, func() error { return s.wait(ctx, in) }); err != nil {
		return err
	}
	now, err := ask(ctx, d, d.script.SelectionState())
	if err == nil && !now.Right && s.place.Editable {
		now, err = ask(ctx, d, d.script.SelectPlaced()) // the release has put the editor's own idea back
	}
	switch {
	case left(err):
		return s.conclude(unconfirmed("the page went away after the selection."))
	case err != nil:
		return err
	case now.Right && s.place.Count > 1:
		return s.conclude(happenedBut("The text is there %d times. The first is selected.", s.place.Count))
	case now.Right:
		return nil
	case now.Drawn:
		return s.conclude(unconfirmed("the pointer was dragged over the text, but the editor does not tell what it has selected."))
	case held.Right && !s.place.Editable:
		return s.conclude(happenedBut("The text was selected, and the page has since changed the selection to %s.", quoted(now.Selected)))
	}
	return s.conclude(didNotHappen("the page did not keep the selection: it is %s", quoted(now.Selected)))
}
