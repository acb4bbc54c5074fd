// Package runner replays scenarios, each in a session of its own, and judges them.
package runner

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/tools"
)

// Capabilities are those that scenarios can count on.
var Capabilities = []string{"testing", "network", "storage", "vision", "pdf", "devtools"}

// Options shape a run. The zero value runs one scenario at a time, once.
type Options struct {
	Workers, Retries int
	// Caller owns the sessions.
	Caller string
	// Trace and Video are kept for failed attempts, in ReportDir.
	Trace, Video bool
	ReportDir    string
	// Progress, if set, is told of each step and each finished test.
	Progress *Progress
	// OnFailure runs when a step of a scenario's last attempt has failed, while
	// the session is still open. Workers call it at the same time. It cannot
	// change the verdict.
	OnFailure func(context.Context, Failure) Advice
}

// Failure is a step that failed.
type Failure struct {
	Plan   *scenario.Plan
	Index  int // of the step in Plan.Steps
	Step   scenario.Step
	Result tools.Result
	// Call runs a tool in the scenario's session.
	Call func(ctx context.Context, tool string, arguments json.RawMessage) tools.Result
}

// Advice is what OnFailure adds to the test's report.
type Advice struct {
	Notes []string
	Files []report.File
}

// Run replays the plans. If ctx ends, those that have not finished count as not run.
func Run(ctx context.Context, executor *tools.Executor, plans []*scenario.Plan, o Options) *report.Run {
	run := &report.Run{Name: "axwright test", Started: time.Now(), Tests: make([]report.Test, len(plans))}
	queue := make(chan int, len(plans))
	for i := range plans {
		queue <- i
	}
	close(queue)
	var workers sync.WaitGroup
	for range min(max(o.Workers, 1), len(plans)) {
		workers.Go(func() {
			for i := range queue {
				run.Tests[i] = retry(ctx, attempt{Options: o, executor: executor, plan: plans[i], index: i})
				o.Progress.finished(i, run.Tests[i])
			}
		})
	}
	workers.Wait()
	run.Duration = report.Since(run.Started)
	return run
}

func retry(ctx context.Context, a attempt) report.Test {
	var earlier []report.Test
	for {
		t := a.run(ctx, len(earlier))
		switch {
		case t.Status == report.Failed && len(earlier) < a.Retries:
			earlier = append(earlier, t)
			continue
		case t.Status == report.Skipped && earlier != nil: // the failure stands
			t, earlier = earlier[len(earlier)-1], earlier[:len(earlier)-1]
		case t.Status == report.Passed && earlier != nil:
			t.Status = report.Flaky
		}
		t.Earlier = earlier
		return t
	}
}
