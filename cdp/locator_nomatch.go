package cdp

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/describe"
	"github.com/axwright/axwright/cdp/selector"
)

// NoMatchError is a selector that matched nothing in the time allowed. It is an
// ErrTimeout if the page was still loading, and else an ErrNoMatch.
type NoMatchError struct {
	// Nearest are the elements most like the one described, as snapshot lines.
	Nearest []string
	// Selectors match something, and are spelt much like the one given.
	Selectors []string

	target  string
	waited  time.Duration
	pending string // what the page was waiting for all that time
}

func (e *NoMatchError) Error() string {
	text := fmt.Sprintf("nothing matches %s after %v", quoted(e.target), e.waited)
	if e.pending != "" {
		text += ", but the page is still waiting for " + axtree.Inline(axtree.Clip(e.pending, 200)) + ", so it may only be slow"
	}
	if len(e.Selectors) > 0 {
		text += ". These selectors do match: " + strings.Join(e.Selectors, ", ")
	}
	if len(e.Nearest) > 0 {
		text += ". The nearest are:\n- " + strings.Join(e.Nearest, "\n- ")
	}
	return text
}

func (e *NoMatchError) Unwrap() error {
	if e.pending != "" {
		return ErrTimeout
	}
	return ErrNoMatch
}

// noMatch offers what is most like what the selector describes.
func (p *Page) noMatch(ctx context.Context, top *document, target string, steps []selector.Step) error {
	view, err := p.snapshot.build(ctx, top)
	if err != nil {
		return err
	}
	e := &NoMatchError{target: target}
	for _, n := range nearestNodes(view, steps) {
		p.c.refs().MarkShown([]*axtree.Node{n})
		e.Nearest = append(e.Nearest, n.Label())
	}
	e.Selectors = p.similarSelectors(ctx, top, steps)
	return e
}

func nearestNodes(view *axtree.Node, steps []selector.Step) []*axtree.Node {
	var role, words string
	for _, s := range steps {
		switch s.Kind {
		case selector.Role:
			role = s.Value
		case selector.CSS, selector.XPath:
			words += " " + s.Value
		}
		for _, t := range []*selector.Text{s.Text, s.HasText} {
			if t != nil {
				words += " " + t.Value
			}
		}
	}
	like := describe.Like(words)
	return describe.Top(slices.Collect(view.All()), 5, 0.1, func(n *axtree.Node) float64 {
		if n.Ref == 0 || n.Parent == nil {
			return 0
		}
		score := like(axtree.Clip(cmp.Or(n.Name, n.Text), 100))
		if n.Role == role || role == "" && strings.Contains(words, n.Role) {
			score += 0.25
		}
		if n.Interactive() {
			score += 0.1
		}
		return score
	})
}

// cssName finds the ids, classes and attribute values in a CSS selector.
var cssName = regexp.MustCompile(`[#.=]["']?([\w-]+)`)

// similarSelectors looks in the frame, and at the CSS step, where the search failed.
func (p *Page) similarSelectors(ctx context.Context, top *document, steps []selector.Step) []string {
	at := scope{doc: top}
	for i, step := range steps {
		next, err := query{page: p, top: top}.run(ctx, at, []selector.Step{step})
		if err != nil {
			return nil
		}
		if len(next.ids) > 0 {
			at = next
			continue
		}
		var present []string
		if step.Kind != selector.CSS || at.doc.script.SimpleSelectors().Into(ctx, &present) != nil {
			return nil
		}
		wanted := cssName.FindAllStringSubmatch(step.Value, 8)
		similar := describe.Top(present, 3, 0.5, func(s string) (score float64) {
			name := cssName.FindStringSubmatch(s)
			if name == nil || len(s) > 100 || axtree.Inline(s) != s {
				return 0
			}
			for _, w := range wanted {
				if w[0] != name[0] {
					score = max(score, describe.Like(w[1])(name[1]))
				}
			}
			return score
		})
		for j := 0; j < len(similar) && at.doc != top; j++ { // alone, it would be looked for in the top frame
			similar[j] = selector.Code(append(slices.Clone(steps[:i]), selector.Step{Kind: selector.CSS, Value: similar[j]}))
		}
		return similar
	}
	return nil
}
