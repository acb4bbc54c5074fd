//go:build compat

package compat_test

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/compat/differ"
)

var (
	firstSeed    = flag.Uint64("seed", 1, "the seed of the first generated page")
	pageCount    = flag.Uint64("pages", 50, "how many pages to generate, with 100 queries each")
	updateGolden = flag.Bool("update", false, "store a sample of Playwright's answers for make test")
)

const goldenPages = 4

// byPosition matches the queries whose answers depend on the machine's fonts.
var byPosition = regexp.MustCompile(`:(near|left-of|right-of|above|below)\(`)

func TestSelectors(t *testing.T) {
	site := browsertest.NewSite(t)
	server := func(name string) differ.Server {
		return differ.Server{T: t, Client: start(t, name, t.TempDir(), nil, "--viewport-size", "1280x720", "--snapshot-mode", "none").Client}
	}
	c := differ.Comparison{Ours: server(ours), Peer: server(theirs)}
	open := func(name, page string) {
		script := fmt.Sprintf("await page.goto(%q)", site.Page("/"+name, page))
		c.Ours.Run(script, nil)
		c.Peer.Run(script, nil)
	}
	var golden []differ.Sample
	for i, known := range knownCases {
		open(fmt.Sprint("known", i), known.page)
		sample := differ.Sample{Page: known.page, Cases: c.Run(known.queries)}
		golden = append(golden, sample)
		if len(sample.Cases) < len(known.queries) {
			t.Errorf("known page %d has differences", i)
		}
	}
	for seed := *firstSeed; seed < *firstSeed+*pageCount; seed++ {
		t.Log("seed", seed)
		page := differ.Page(seed)
		open(fmt.Sprint(seed), page)
		cases := slices.DeleteFunc(c.Compare(seed, 100), func(c differ.Case) bool { return c.Answer == "0" || byPosition.MatchString(c.Query) })
		c.CheckLocators(seed, 10)
		if seed < *firstSeed+goldenPages {
			golden = append(golden, differ.Sample{Page: page, Cases: cases})
		}
	}
	c.Report()
	if *updateGolden {
		var data bytes.Buffer
		encoder := json.NewEncoder(&data)
		encoder.SetEscapeHTML(false)
		encoder.SetIndent("", "\t")
		must(t, encoder.Encode(golden))
		must(t, os.WriteFile("differ/testdata/answers.json", data.Bytes(), 0o600))
	}
}
