package describe

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/axtree"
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
				if fit := labelFit(p.words, Words(description)); len(p.words) > 0 && (fit < 0.7 || fit > 1) {
					t.Fatalf("%q fits its own words %q by %v", description, p.words, fit)
				}
			}
		}
	}
}

func TestFind(t *testing.T) {
	root, boxes := &axtree.Node{}, map[*axtree.Node]Box{}
	for i, line := range []string{"textbox Name", "button Edit", "textbox Email", "button Edit", "link Log in"} {
		role, name, _ := strings.Cut(line, " ")
		n := &axtree.Node{Parent: root, Role: role, Name: name, Ref: axtree.Ref(i + 1)}
		root.Children, boxes[n] = append(root.Children, n), Box{float64(i % 2 * 100), float64(i / 2 * 50), 90, 20}
	}
	for description, want := range map[string]axtree.Ref{
		"edit button": 2, "last edit button": 4, "edit button right of Email": 4, "the login link": 5, "field above Email": 1, "basket": 0,
	} {
		var got axtree.Ref
		found, err := Find(root, description, 1, func([]*axtree.Node) (map[*axtree.Node]Box, error) { return boxes, nil })
		if len(found) > 0 {
			got = found[0].Ref
		}
		if err != nil || got != want {
			t.Errorf("%s: got line %d (%v), want %d", description, got, err, want)
		}
	}
}
