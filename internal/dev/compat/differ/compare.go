package differ

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// leastAgreement is the share of queries that must have the same answer.
const leastAgreement = 0.995

// Comparison counts the queries on which two servers agree.
type Comparison struct {
	Ours, Peer Server

	queries, matching, differing, locators int
}

// Case is a query with Playwright's answer.
type Case struct{ Query, Answer string }

// Sample is a page with its cases, as the golden file keeps it.
type Sample struct {
	Page  string
	Cases []Case
}

// Compare makes n queries about the page that both have open, and runs them.
func (c *Comparison) Compare(seed uint64, n int) []Case {
	return c.Run(generateQueries(seed, c.Peer.vocabulary(), n))
}

// Run logs the queries on which the two differ, and returns the others.
func (c *Comparison) Run(queries []string) (agreed []Case) {
	theirs, ours := c.Peer.Answers(queries), c.Ours.Answers(queries)
	for i, query := range queries {
		c.queries++
		if theirs[i] != "0" && theirs[i] != failed {
			c.matching++
		}
		if ours[i] == theirs[i] && ours[i] != failed {
			agreed = append(agreed, Case{query, theirs[i]})
			continue
		}
		c.differing++
		c.Ours.T.Logf("%s\n%s", query, c.difference(query))
	}
	return agreed
}

func (c *Comparison) difference(query string) string {
	theirs, ours := c.Peer.explain(query), c.Ours.explain(query)
	only := func(these, those []string) string {
		extra := slices.DeleteFunc(slices.Clone(these), func(match string) bool { return slices.Contains(those, match) })
		return fmt.Sprintf("%d, of which it alone finds %d: %s", len(these), len(extra), strings.Join(extra[:min(len(extra), 2)], "\n\t"))
	}
	return "Playwright finds " + only(theirs, ours) + "\naxwright finds " + only(ours, theirs)
}

// CheckLocators has axwright generate locators for n elements, each of which must find that element alone in Playwright.
func (c *Comparison) CheckLocators(seed uint64, n int) {
	var targets, generated []string
	r := random(seed)
	for _, css := range []string{"body *", "a, button, input, select, [role]"} {
		all := "page.locator(" + jsString(css) + ")"
		count, _ := strconv.Atoi(strings.Fields(c.Peer.Answers([]string{all})[0])[0])
		for _, i := range r.Perm(count)[:min(count, n/2)] {
			target := fmt.Sprintf("%s.nth(%d)", all, i)
			locator := c.Ours.locatorFor(target)
			if locator == "" {
				c.Ours.T.Errorf("seed %d: there is no locator for %s", seed, c.Ours.explain(target))
				continue
			}
			targets, generated = append(targets, target), append(generated, locator)
		}
	}
	wanted := c.Peer.Answers(targets)
	for i, got := range c.Peer.Answers(generated) {
		c.locators++
		if got != wanted[i] {
			c.Ours.T.Errorf("seed %d: %s was generated for %s, and Playwright finds %s", seed, generated[i], c.Peer.explain(targets[i]), c.Peer.explain(generated[i]))
		}
	}
}

// Report logs the counts, and fails the test if too few queries agree, or too few found anything.
func (c *Comparison) Report() {
	agreement := 1 - float64(c.differing)/float64(c.queries)
	c.Ours.T.Logf("%d of %d queries agree (%.2f%%); %d match something; %d generated locators checked", c.queries-c.differing, c.queries, 100*agreement, c.matching, c.locators)
	if agreement < leastAgreement || c.matching < c.queries/4 {
		c.Ours.T.Errorf("at least %v%% must agree, and a quarter match something", 100*leastAgreement)
	}
}
