package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/selector"
)

// Located is an element with a locator that matches it alone.
type Located struct {
	// Locator is Playwright code without the leading "page.".
	Locator string
	// Label is the element's role, name and ref.
	Label string
}

// ranked is a line of the view, with how well it fits what was asked for.
type ranked struct {
	node  *axtree.Node
	score float64
}

func best(list []ranked, most int) []ranked {
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	return list[:min(len(list), most)]
}

// ownWords is what a line says by itself.
func ownWords(n *axtree.Node) string {
	if n.Name == "" && n.Text == "" && (n.Interactive() || n.Role == "alert" || n.Role == "status") {
		return n.Words()
	}
	return cmp.Or(n.Name, n.Text)
}

// Locate works out the most durable locator for the target.
func (p *Page) Locate(ctx context.Context, target string) (found Located, err error) {
	_, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		return p.retry(ctx, func() error {
			// Role and name can be checked only on a page that has been read.
			if _, err := p.wholeView(ctx); err != nil {
				return err
			}
			el, err := a.target(target)(ctx)
			if err != nil {
				return err
			}
			el.steps = nil
			if found = p.located(ctx, el); found.Locator == "" {
				return fmt.Errorf("no locator matches %s alone. Give it a test id", found.Label)
			}
			return nil
		})
	})
	return found, err
}

func (p *Page) located(ctx context.Context, el *element) Located {
	found := Located{Locator: selector.Code(p.stepsFor(ctx, el)), Label: p.label(ctx, el)}
	if el.node != nil {
		if _, lead := el.node.Row(); len(wordsOf(lead)) > 0 && lead != el.node.Name {
			found.Label += " in " + axtree.Quote(axtree.Clip(lead, 40))
		}
	}
	return found
}

// Matches reports whether a selector finds anything now.
func (p *Page) Matches(ctx context.Context, target string) (matches bool, err error) {
	steps, err := selector.Parse(target)
	if err != nil {
		return false, err
	}
	err = p.operate(ctx, func(ctx context.Context) error {
		return p.retry(ctx, func() error {
			top, err := p.sync(ctx, false)
			if err != nil {
				return err
			}
			found, err := p.query(ctx, top, scope{doc: top}, steps)
			matches = len(found.ids) > 0
			if errors.As(err, new(scriptError)) {
				return nil
			}
			return err
		})
	})
	return matches, err
}

const (
	maxDescribed = 5
	// maxMeasured bounds the elements whose position is compared.
	maxMeasured = 5000
	maxAnchors  = 50
)

// Describe finds the elements that fit a description such as "login button
// near Password", best first.
func (p *Page) Describe(ctx context.Context, description string) (found []Located, err error) {
	readings := readDescription(description)
	err = p.operate(ctx, func(ctx context.Context) error {
		return p.retry(ctx, func() error {
			view, err := p.wholeView(ctx)
			if err != nil {
				return err
			}
			scores := map[*axtree.Node]float64{}
			for _, r := range readings {
				list, err := p.rank(ctx, view.Root, r)
				if err != nil {
					return err
				}
				for _, c := range list {
					scores[c.node] = max(scores[c.node], c.score)
				}
			}
			var list []ranked
			for n := range view.Root.All() {
				if scores[n] > 0 {
					list = append(list, ranked{n, scores[n]})
				}
			}
			found = nil
			for _, c := range best(list, maxDescribed) {
				el, err := p.elementAt(ctx, c.node)
				if err != nil {
					return err
				}
				if l := p.located(ctx, el); l.Locator != "" && c.score >= list[0].score/3 {
					found = append(found, l)
				}
			}
			if len(found) == 0 {
				return fmt.Errorf("nothing on the page fits %s.%s", quoted(description), p.instead(view.Root, "", description))
			}
			return nil
		})
	})
	return found, err
}

// rank scores the elements for one reading of a description.
func (p *Page) rank(ctx context.Context, root *axtree.Node, r reading) ([]ranked, error) {
	list := best(r.subject.fits(root, true), maxMeasured)
	if r.relation == "" || len(list) == 0 {
		return r.subject.pick(list), nil
	}
	anchors := r.anchor.pick(best(r.anchor.fits(root, false), maxAnchors))
	anchors = slices.DeleteFunc(slices.Clone(anchors), func(a ranked) bool { return a.score < anchors[0].score*0.9 })
	closeness := kinship(anchors)
	if r.relation != inside && len(anchors) > 0 {
		boxes, err := p.measure(ctx, slices.Concat(list, anchors))
		if err != nil {
			return nil, err
		}
		closeness = func(n *axtree.Node) (most float64) {
			for _, a := range anchors {
				if d, ok := distance(boxes[n], boxes[a.node], r.relation); ok && a.node != n {
					most = max(most, a.score/(1+d/400))
				}
			}
			return most
		}
	}
	for i, c := range list {
		// A reading that accounts for every word should beat one that does not.
		list[i].score = c.score * 2 * closeness(c.node)
	}
	return r.subject.pick(best(slices.DeleteFunc(list, func(c ranked) bool { return c.score == 0 }), maxMeasured)), nil
}

// kinship scores a line by how small the part of the page is that holds both
// it and an anchor.
func kinship(anchors []ranked) func(*axtree.Node) float64 {
	around := map[*axtree.Node]float64{}
	for _, a := range anchors {
		for n, score := a.node, a.score; n != nil && n.Parent != nil; n, score = n.Parent, score*0.6 {
			around[n] = max(around[n], score)
		}
	}
	return func(n *axtree.Node) float64 {
		for n = n.Parent; n != nil; n = n.Parent {
			if around[n] > 0 {
				return around[n]
			}
		}
		return 0
	}
}

// measure returns the boxes of lines, in the top frame's viewport.
func (p *Page) measure(ctx context.Context, list []ranked) (map[*axtree.Node]rect, error) {
	byDoc := map[axtree.DocID][]*axtree.Node{}
	for _, c := range list {
		if c.node.Start().Node != 0 {
			byDoc[c.node.Key.Doc] = append(byDoc[c.node.Key.Doc], c.node)
		}
	}
	boxes := map[*axtree.Node]rect{}
	for id, nodes := range byDoc {
		d := p.c.document(id)
		if d == nil {
			return nil, errGone
		}
		backends := make([]axtree.BackendID, len(nodes))
		for i, n := range nodes {
			backends[i] = n.Start().Node
		}
		ids, err := d.adopt(ctx, backends...)
		if err != nil {
			return nil, err
		}
		rects, err := d.rects(ctx, ids...)
		if err != nil {
			return nil, err
		}
		for i, r := range rects {
			boxes[nodes[i]] = r
		}
	}
	return boxes, nil
}

// distance says how far a is from b, if it lies in that relation to it.
// People read in rows, so what is level counts as closer.
func distance(a, b rect, relation string) (float64, bool) {
	const slack = 2
	right, leftOf := a.X-(b.X+b.Width), b.X-(a.X+a.Width)
	below, above := a.Y-(b.Y+b.Height), b.Y-(a.Y+a.Height)
	side, directed := map[string]float64{"right-of": right, "left-of": leftOf, "below": below, "above": above}[relation]
	offset := a.Y + a.Height/2 - b.Y - b.Height/2
	return max(right, leftOf, 0) + 2*max(below, above, 0) + 2*max(offset, -offset), a.Width > 0 && b.Width > 0 && (!directed || side > -slack)
}
