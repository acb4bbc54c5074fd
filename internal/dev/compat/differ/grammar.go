// Package differ proves by difference that selectors mean what they mean to
// Playwright. It makes pages and queries from a seed, and runs them on two servers.
package differ

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// grammar has the alternatives for each «name». The first of them is taken at the greatest depth.
type grammar map[string][]string

var symbol = regexp.MustCompile(`«(\w+)»`)

func (g grammar) expand(r *rand.Rand, text string, depth int) string {
	return symbol.ReplaceAllStringFunc(text, func(name string) string {
		choices := g[strings.Trim(name, "«»")]
		choice := choices[r.IntN(len(choices))]
		if depth <= 0 && strings.Contains(strings.Join(choices[1:], ""), name) {
			choice = choices[0]
		}
		return g.expand(r, choice, depth-1)
	})
}

// lines splits alternatives that are written one to a line.
func lines(text string) []string {
	var all []string
	for line := range strings.Lines(strings.TrimSpace(text)) {
		all = append(all, strings.TrimSpace(line))
	}
	return all
}

func random(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }
