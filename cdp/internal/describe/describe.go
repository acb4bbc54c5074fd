// Package describe finds the lines of a snapshot that fit a description, such as
// "login button near Password", or that are spelt much like a text.
package describe

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/axwright/axwright/axtree"
)

// ranked is a line of the view, with how well it fits what was asked for.
type ranked struct {
	node  *axtree.Node
	score float64
}

func best(list []ranked, most int) []ranked {
	slices.SortStableFunc(list, func(a, b ranked) int { return cmp.Compare(b.score, a.score) })
	return list[:min(len(list), most)]
}

// OwnWords is what a line says by itself.
func OwnWords(n *axtree.Node) string {
	if n.Name == "" && n.Text == "" && (n.Interactive() || n.Role == "alert" || n.Role == "status") {
		return n.Words()
	}
	return cmp.Or(n.Name, n.Text)
}

// SpacedWords is all that a line and those below it say.
func SpacedWords(n *axtree.Node) string {
	words := []string{n.Text}
	for _, c := range n.Children {
		words = append(words, c.Words())
	}
	return strings.Join(words, " ")
}

const (
	// maxMeasured bounds the elements whose position is compared.
	maxMeasured = 5000
	maxAnchors  = 50
)

// Box is where a line is on the page.
type Box struct{ X, Y, Width, Height float64 }

// Measure returns the boxes of lines. It is called only for a description that needs them.
type Measure func([]*axtree.Node) (map[*axtree.Node]Box, error)

// Find returns at most so many of the lines with a ref that fit a description, best first.
func Find(root *axtree.Node, description string, most int, measure Measure) ([]*axtree.Node, error) {
	scores, top := map[*axtree.Node]float64{}, 0.0
	for _, r := range readDescription(description) {
		list, err := r.rank(root, measure)
		if err != nil {
			return nil, err
		}
		for _, c := range list {
			scores[c.node], top = max(scores[c.node], c.score), max(top, c.score)
		}
	}
	if top == 0 {
		return nil, nil
	}
	return Top(slices.Collect(root.All()), most, top/3, func(n *axtree.Node) float64 { return scores[n] }), nil
}

// rank scores the elements for one reading of a description.
func (r reading) rank(root *axtree.Node, measure Measure) ([]ranked, error) {
	list := best(r.subject.fits(root, true), maxMeasured)
	if r.relation == "" || len(list) == 0 {
		return r.subject.pick(list), nil
	}
	anchors := r.anchor.pick(best(r.anchor.fits(root, false), maxAnchors))
	anchors = slices.DeleteFunc(slices.Clone(anchors), func(a ranked) bool { return a.score < anchors[0].score*0.9 })
	closeness := kinship(anchors)
	if r.relation != inside && len(anchors) > 0 {
		var nodes []*axtree.Node
		for _, c := range slices.Concat(list, anchors) {
			nodes = append(nodes, c.node)
		}
		boxes, err := measure(nodes)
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

// distance says how far a is from b, if it lies in that relation to it.
// People read in rows, so what is level counts as closer.
func distance(a, b Box, relation string) (float64, bool) {
	const slack = 2
	right, leftOf := a.X-(b.X+b.Width), b.X-(a.X+a.Width)
	below, above := a.Y-(b.Y+b.Height), b.Y-(a.Y+a.Height)
	side, directed := map[string]float64{"right-of": right, "left-of": leftOf, "below": below, "above": above}[relation]
	offset := a.Y + a.Height/2 - b.Y - b.Height/2
	return max(right, leftOf, 0) + 2*max(below, above, 0) + 2*max(offset, -offset), a.Width > 0 && b.Width > 0 && (!directed || side > -slack)
}

// Top returns up to n items that score at least the threshold, highest first.
func Top[T any](items []T, n int, threshold float64, score func(T) float64) (chosen []T) {
	type scored struct {
		item  T
		score float64
	}
	var good []scored
	for _, item := range items {
		if s := score(item); s >= threshold {
			good = append(good, scored{item, s})
		}
	}
	slices.SortStableFunc(good, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, g := range good[:min(len(good), n)] {
		chosen = append(chosen, g.item)
	}
	return chosen
}

// Like returns a measure, from 0 to 1, of how much another text is spelt like this one.
func Like(text string) func(other string) float64 {
	wanted := bigrams(text)
	return func(other string) float64 { return similarity(wanted, bigrams(other)) }
}

func bigrams(s string) map[[2]rune]bool {
	pairs := map[[2]rune]bool{}
	last := ' '
	for _, r := range strings.ToLower(s) + " " {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			r = ' '
		}
		if r != ' ' || last != ' ' {
			pairs[[2]rune{last, r}] = true
		}
		last = r
	}
	return pairs
}

// similarity is the Dice coefficient of two sets.
func similarity(a, b map[[2]rune]bool) float64 {
	shared := 0
	for pair := range b {
		if a[pair] {
			shared++
		}
	}
	return 2 * float64(shared) / float64(max(len(a)+len(b), 1))
}
