package runner

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

func load(t *testing.T, sel Selection, files map[string]string) (plans []*scenario.Plan, parts []string, err error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name+".yaml"), []byte("name: "+name+"\n"+text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	sel.Paths = []string{dir}
	return Load(tools.New(tools.Config{Capabilities: Capabilities}, nil).Checker(), sel)
}

// Neither of these steps needs a browser.
const (
	works = "allow: {noVerification: true}\nsteps:\n  - route_list: {}\n"
	fails = "steps:\n  - stop_tracing: {}\n  - route_list: {}\n"
)

func TestLoadSelects(t *testing.T) {
	files := map[string]string{"first": "steps:\n  - include: part.yaml\n", "part": works, "second": works, "macro": "parameters: [who]\n" + works}
	plans, parts, err := load(t, Selection{}, files)
	if err != nil || len(plans) != 2 || len(parts) != 2 {
		t.Fatalf("%d plans and the parts %v: %v", len(plans), parts, err)
	}
	if plans, _, err = load(t, Selection{Filter: regexp.MustCompile("^second$")}, files); err != nil || len(plans) != 1 || plans[0].Name != "second" {
		t.Errorf("the filter left %d plans: %v", len(plans), err)
	}
	for want, sel := range map[string]Selection{
		"matches no scenario":    {Filter: regexp.MustCompile("^third$")},
		"uses the variable typo": {Inputs: scenario.Inputs{Values: map[string]string{"typo": "1"}}},
	} {
		if _, _, err := load(t, sel, files); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, not %q", err, want)
		}
	}
	_, _, err = load(t, Selection{}, map[string]string{"a": "steps:\n  - clik: x\n", "b": "steps:\n  - click: {}\n"})
	if err == nil || !strings.Contains(err.Error(), "a.yaml:3") || !strings.Contains(err.Error(), "b.yaml:3") {
		t.Errorf("all mistakes are told at once, not only %v", err)
	}
}

func TestShardsShareEverythingEvenly(t *testing.T) {
	plans := make([]*scenario.Plan, 7)
	for i := range plans {
		plans[i] = new(scenario.Plan)
	}
	for n := 1; n < 10; n++ {
		var all []*scenario.Plan
		for i := 1; i <= n; i++ {
			share := Shard(plans, i, n)
			if extra := len(share) - len(plans)/n; extra < 0 || extra > 1 {
				t.Errorf("share %d/%d has %d", i, n, len(share))
			}
			all = append(all, share...)
		}
		if len(all) != len(plans) || slices.ContainsFunc(plans, func(p *scenario.Plan) bool { return !slices.Contains(all, p) }) {
			t.Errorf("%d shares lose or repeat a scenario", n)
		}
	}
}

func TestRunRetriesAndStopsAtAFailure(t *testing.T) {
	plans, _, err := load(t, Selection{}, map[string]string{"a": works, "b": fails})
	if err != nil {
		t.Fatal(err)
	}
	sessions := pool.New(pool.Config{})
	defer sessions.Close()
	executor, advised := tools.New(tools.Config{Capabilities: Capabilities}, sessions), 0
	run := Run(t.Context(), executor, plans, Options{Workers: 2, Retries: 2, OnFailure: func(context.Context, Failure) Advice {
		advised++
		return Advice{Notes: []string{"advice"}}
	}})
	a, b := run.Tests[0], run.Tests[1]
	if a.Status != report.Passed || b.Status != report.Failed || len(b.Earlier) != 2 || b.Steps[1].Status != report.Skipped {
		t.Errorf("got %+v and %+v", a, b)
	}
	if advised != 1 || !slices.Contains(b.Notes, "advice") {
		t.Errorf("advice is for the last attempt alone: asked %d times, notes %v", advised, b.Notes)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if run := Run(stopped, executor, plans, Options{}); run.OK() || run.Summary().Skipped != 2 {
		t.Errorf("an interrupted run gave %v", run.Summary())
	}
}

func TestJudge(t *testing.T) {
	failed := tools.Result{IsError: true, Kind: tools.KindFailed, Error: "No."}
	serverError := func(address string) tools.Detail {
		return tools.Detail{ServerErrors: []report.Request{{Method: "GET", URL: address, Status: 500}}}
	}
	for name, c := range map[string]struct {
		tool   string
		result tools.Result
		seen   tools.Detail
		// The layer that fails, or "nothing" when the test does though none has.
		want string
	}{
		"a check that holds":     {tool: "verify_value"},
		"no check":               {tool: "click", want: "nothing"},
		"a failed action":        {tool: "click", result: failed, want: "tool"},
		"a failed check":         {tool: "verify_value", result: failed, want: "page"},
		"a failed request check": {tool: "verify_request", result: failed, want: "backend"},
		"a crash during a check": {tool: "verify_value", result: tools.Result{IsError: true, Kind: tools.KindTransient}, want: "tool"},
		"the app's own 500":      {tool: "verify_value", seen: serverError("https://api.example.com/%zz"), want: "backend"},
		"an allowed 500":         {tool: "verify_value", seen: serverError("https://example.com/flaky")},
		"another site's 500":     {tool: "verify_value", seen: serverError("https://example.org/")},
		"an uncaught error":      {tool: "verify_value", seen: tools.Detail{Thrown: []string{"Error: x"}}, want: "page"},
		"a gap in the record":    {tool: "verify_value", seen: tools.Detail{Gap: "the browser crashed"}, want: "tool"},
	} {
		j := NewJudge(scenario.Allowances{ServerErrors: []string{"/flaky"}}, "www.example.com")
		j.Call("here", c.tool, strings.HasPrefix(c.tool, "verify"), c.result)
		j.Watch("here", &c.seen)
		var test report.Test
		j.Verdict(&test)
		for layer, status := range map[string]report.Status{"tool": test.Layers.Tool, "page": test.Layers.Page, "backend": test.Layers.Backend} {
			if (status == report.Failed) != (layer == c.want) {
				t.Errorf("%s: the layer %s is %s", name, layer, status)
			}
		}
		if (test.Status == report.Passed) != (c.want == "") {
			t.Errorf("%s: the test is %s: %s", name, test.Status, test.Error)
		}
	}
}
