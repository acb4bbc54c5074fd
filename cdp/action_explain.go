package cdp

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/axwright/axwright/axtree"
)

// maxListed is how many elements an error lists.
const maxListed = 10

// label names an element for the caller, with a ref that works.
func (p *Page) label(ctx context.Context, el *element) string {
	refs := p.c.refs()
	if n := p.view.Find(el.key()); n != nil && n.Ref != 0 {
		refs.MarkShown([]*axtree.Node{n})
		return n.Label()
	}
	var about struct {
		Tag    string `json:"tag"`
		Text   string `json:"text"`
		Hidden bool   `json:"hidden"`
	}
	if el.call(ctx, &about, "describe") != nil {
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
	view, err := p.build(ctx, top)
	if err != nil {
		return err
	}
	text := fmt.Sprintf("%s matches %d elements. Use one of their refs:", axtree.Quote(axtree.Clip(target, 200)), len(found.ids))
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

// obstructed explains why an element could not take the pointer in time.
func (p *Page) obstructed(ctx context.Context, el *element, found actionability) error {
	what, waited := p.label(ctx, el), p.targetTimeout(ctx)
	switch found.Problem {
	case "hidden":
		return fmt.Errorf("%s is not visible after %v. Open or reveal what holds it first", what, waited)
	case "disabled":
		return fmt.Errorf("%s is still disabled after %v. Do what the page needs to enable it first", what, waited)
	case "moving":
		return fmt.Errorf("%s is still moving after %v. Wait for it to stop, or use the keyboard", what, waited)
	case "inert":
		return fmt.Errorf("%s is inert: the page has switched that part off. Close any open dialog or menu first", what)
	case "untouchable":
		return fmt.Errorf("%s ignores the pointer (pointer-events: none). Close any open dialog or menu, or use the element around it", what)
	case "covered":
		cover := &element{doc: found.doc, id: found.Culprit}
		text := fmt.Sprintf("%s is covered by %s, so nothing was done. Dismiss that first", what, p.label(ctx, cover))
		var controls []string
		for n := range p.view.Within(cover.key(), 0).All() {
			if n.Interactive() && n.Ref != 0 && n.Key != cover.key() && len(controls) < 4 {
				controls = append(controls, n.Label())
			}
		}
		if len(controls) > 0 {
			text += "; it has " + strings.Join(controls, ", ")
		}
		return errors.New(text)
	}
	return fmt.Errorf("%s is outside the viewport and cannot be scrolled into it. Open what holds it, or use browser_resize", what)
}
