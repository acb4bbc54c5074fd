package differ_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/compat/differ"
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// The answers are Playwright MCP's. TestSelectors in the package above writes them, given -update.
func TestGoldenAnswers(t *testing.T) {
	var samples []differ.Sample
	data, err := os.ReadFile("testdata/answers.json")
	if err == nil {
		err = json.Unmarshal(data, &samples)
	}
	if err != nil || len(samples) == 0 {
		t.Fatalf("no samples: %v", err)
	}
	a := browsertest.Start(t)
	for page, sample := range samples {
		a.Open(sample.Page)
		var queries []string
		for _, c := range sample.Cases {
			queries = append(queries, c.Query)
		}
		for i, got := range (differ.Server{T: t, Client: a.Client}).Answers(queries) {
			if want := sample.Cases[i].Answer; got != want {
				t.Errorf("page %d: %s finds %s, and in Playwright %s", page, queries[i], got, want)
			}
		}
	}
}
