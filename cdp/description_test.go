package cdp

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestAnyDescriptionCanBeReadAndScored(t *testing.T) {
	words := strings.Fields(`the a to left of next in near first last radio button field "in" '' " - 登录 log login Save 7 é`)
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var picked []string
		for range random.IntN(7) {
			picked = append(picked, words[random.IntN(len(words))])
		}
		description := strings.Join(picked, " ")
		for _, r := range readDescription(description) {
			for _, p := range []phrase{r.subject, r.anchor} {
				if (p.noun == "") != (p.roles == nil) || slices.Contains(p.words, "") || p.nth != 0 && len(p.words) == 0 {
					t.Fatalf("%q has the phrase %+v", description, p)
				}
				if fit := labelFit(p.words, wordsOf(description)); len(p.words) > 0 && (fit < 0.7 || fit > 1) {
					t.Fatalf("%q fits its own words %q by %v", description, p.words, fit)
				}
			}
		}
	}
}
