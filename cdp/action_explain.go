package cdp

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/axwright/axwright/axtree"
)

// maxListed is how many elements an error lists.
const maxListed = 10

// label names an element for the caller, with a ref that works.
func (p *Page) label(ctx context.Context, el *element) string {
	refs := p.c.refs()
	if n := p.snapshot.view.Find(el.key()); n != nil && n.Ref != 0 {
		refs.MarkShown([]*axtree.Node{n})
		return n.Label()
	}
	about, err := el.doc.script.Describe(el.id).Do(ctx)
	if err != nil {
		return "the element"
	}
	label := "<" + axtree.Inline(axtree.Clip(about.Tag, 60)) + ">"
	if about.Text != "" {
		label += " " + axtree.Quote(axtree.Clip(about.Text, 80))
	}
	if about.Hidden {
		label += " [hidden]"
	}
	return label + " [ref=" + refs.For(el.key()).String() + "]"
}

func (p *Page) severalMatches(ctx context.Context, top *document, target string, found scope) error {
	listed := found.ids[:min(len(found.ids), maxListed)]
	if len(found.doc.tree.unread) > 0 {
		if _, err := found.doc.tree.readViewport(ctx, 0, listed...); err != nil {
			return err
		}
	}
	view, err := p.snapshot.build(ctx, top)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s matches %d elements. Use one of their refs:", quoted(target), len(found.ids))
	for _, id := range listed {
		el := &element{doc: found.doc, id: id}
		text += "\n- " + p.label(ctx, el)
		if n := view.Find(el.key()); n != nil {
			if _, lead := n.Row(); lead != "" && lead != n.Name {
				text += " in " + axtree.Quote(axtree.Clip(lead, 40))
			}
		}
	}
	if more := len(found.ids) - len(listed); more > 0 {
		text += fmt.Sprintf("\n- and %d more", more)
	}
	return errors.New(text)
}

// Reason is why an element cannot take the pointer.
type Reason string

// The reasons of an ActionabilityError.
const (
	ReasonHidden      Reason = "hidden"
	ReasonDisabled    Reason = "disabled"
	ReasonMoving      Reason = "moving"
	ReasonInert       Reason = "inert"
	ReasonUntouchable Reason = "untouchable"
	ReasonCovered     Reason = "covered"
	ReasonOutside     Reason = "outside"
)

// ActionabilityError is an element that could not take the pointer in time.
// Elements are named as in a snapshot.
type ActionabilityError struct {
	Reason   Reason
	Element  string
	Blocker  string   // what covers it
	Controls []string // the first few of the blocker

	waited time.Duration
}

func (e *ActionabilityError) Error() string {
	switch e.Reason {
	case ReasonHidden:
		return fmt.Sprintf("%s is not visible after %v", e.Element, e.waited)
	case ReasonDisabled, ReasonMoving:
		return fmt.Sprintf("%s is still %s after %v", e.Element, e.Reason, e.waited)
	case ReasonInert:
		return e.Element + " is inert: the page has switched that part off"
	case ReasonUntouchable:
		return e.Element + " ignores the pointer (pointer-events: none)"
	case ReasonCovered:
		return fmt.Sprintf("%s is covered by %s, so nothing was done", e.Element, e.Blocker)
	default:
		return e.Element + " is outside the viewport and cannot be scrolled into it"
	}
}

func (p *Page) obstructed(ctx context.Context, el *element, found actionability) error {
	e := &ActionabilityError{Reason: Reason(found.Problem), Element: p.label(ctx, el), waited: p.c.targetTimeout(ctx)}
	if e.Reason == ReasonCovered {
		cover := &element{doc: found.doc, id: found.Culprit}
		e.Blocker = p.label(ctx, cover)
		for n := range p.snapshot.view.Within(cover.key(), 0).All() {
			if n.Interactive() && n.Ref != 0 && n.Key != cover.key() && len(e.Controls) < 4 {
				e.Controls = append(e.Controls, n.Label())
			}
		}
	}
	return e
}
