package main

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestViewWithoutEffectDoesNotCount(t *testing.T) {
	tr := &trial{config: &config{}, samples: samples{}}
	stale := func() (string, error) { return `- button "` + shipButton(7) + `"` + "\n- cell " + shipped(70), nil }
	if _, err := tr.measure(tableStep, stale, shipped(7)); err == nil || len(tr.samples) > 0 {
		t.Errorf("got error %v and samples %v, want an error and no samples", err, tr.samples)
	}
}

func TestButtonRef(t *testing.T) {
	for view, want := range map[string]string{
		"- cell \"Go\" [ref=e1]:\n  - button \"Go\" [active] [ref=e2]": "e2",
		"- button \"Go\" [expanded=false, ref=e3]":                     "e3",
		"uid=1_3 button \"Go on\"\nuid=1_4 button \"Go\" focused":      "1_4",
		"- button \"Go\"\n- link \"Next\" [ref=e5]":                    "",
	} {
		if got, err := buttonRef(view, "Go"); got != want || (err != nil) != (want == "") {
			t.Errorf("got %q, %v, want %q in\n%s", got, err, want, view)
		}
	}
}

func TestSpreadClicksNoRowTwice(t *testing.T) {
	for rounds := 1; rounds <= maxRounds; rounds++ {
		n := rounds * clicksPerRound
		rows := slices.Compact(slices.Sorted(slices.Values(spread(tableRows, n))))
		// Row 1 is taken by the first click.
		if len(rows) != n || rows[0] <= 1 || rows[n-1] != tableRows {
			t.Fatalf("%d clicks got rows %v", n, rows)
		}
	}
}

func TestWithinBudget(t *testing.T) {
	view := func(size int) []string {
		return []string{"### Snapshot\n```yaml\n" + strings.Repeat("x", size-1) + "\n```"}
	}
	if err := withinBudget(view(snapshotBudget)); err != nil {
		t.Error(err)
	}
	if withinBudget(view(snapshotBudget+1)) == nil {
		t.Error("a snapshot one byte over the budget passed")
	}
}

func TestReportVerdicts(t *testing.T) {
	const ms = time.Millisecond
	r := report{servers: servers[:2], outcomes: map[string]outcome{
		axwright: {
			samples: samples{
				tableStep: {{900 * ms, 200}, {100 * ms, 200}, {10 * ms, 200}},
				toolList:  {{bytes: 850}},
				memory:    {{bytes: 1}},

				scaled(scaleOpen, tableRows):    {{time: 10 * ms}},
				scaled(scaleOpen, scaledRows):   {{time: 120 * ms}},
				scaled(scaleMemory, tableRows):  {{bytes: 10}},
				scaled(scaleMemory, scaledRows): {{bytes: 40}},
			},
			failures: []failure{{"huge", errors.New("over budget")}},
		},
		playwright: {samples: samples{
			tableStep: {{800 * ms, 10_000}, {1000 * ms, 10_000}},
			toolList:  {{bytes: 1000}},
			memory:    {{bytes: 100}},
		}},
	}}
	var out strings.Builder
	r.write(&out)
	for _, want := range []string{
		"| 100 ms, 200 B | 900 ms, 9.8 KB |",
		"| 9.00× time, 50.00× bytes |",
		"| 8× faster | 9.00× | met |",
		"| 100× fewer bytes | 50.00× | **missed** |",
		"| 20% fewer bytes | 15.0% | **missed** |",
		"open and view | grows at most 10× | 12.00× | **missed** |",
		"server memory | grows at most 10× | 4.00× | met |",
		"| usable, within budget | failed | **missed** |",
		`- axwright, huge: "over budget"`,
	} {
		if !strings.Contains(out.String(), want) {
			t.Errorf("no %q in\n%s", want, &out)
		}
	}
	if strings.Contains(out.String(), "3× less") {
		t.Errorf("memory was judged after a part of the workload:\n%s", &out)
	}
}
