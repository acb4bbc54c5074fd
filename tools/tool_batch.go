package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/tools/internal/args"
)

const (
	batchName     = "browser_batch"
	maxBatchSteps = 100
	// maxBatchText caps the results and snapshots of all steps together.
	maxBatchText = 2 * maxText
)

type batchStep struct {
	Tool      string      `arg:"tool,required" help:"Such as browser_click"`
	Arguments args.Object `arg:"arguments" doc:"As for a call of that tool"`
}

type batchArgs struct {
	Steps []batchStep `arg:"steps,required"`

	prepared []boundCall
}

func (a *batchArgs) check(e *Executor) error {
	if len(a.Steps) == 0 || len(a.Steps) > maxBatchSteps {
		return fmt.Errorf("steps must hold 1 to %d calls, not %d", maxBatchSteps, len(a.Steps))
	}
	for i, s := range a.Steps {
		prepared, err := boundCall{}, errors.New("a batch cannot hold another")
		if s.Tool != batchName && "browser_"+s.Tool != batchName {
			prepared, err = e.prepare(s.Tool, s.Arguments)
		}
		if err != nil {
			return fmt.Errorf("step %d (%s) is invalid, so no step ran: %w", i+1, inline(s.Tool, 60), err)
		}
		a.prepared = append(a.prepared, prepared)
	}
	return nil
}

func (a *batchArgs) outputs() (names []string) {
	for _, s := range a.prepared {
		names = append(names, s.outputs...)
	}
	return names
}

var batchTool = define(spec{
	name: batchName, title: "Batch", effect: changes, composite: true, notInScenarios: true, mayWriteCode: true,
	description: "Run tool calls in order, stopping at a failure; one reply, one diff. Use selectors for elements that earlier steps create.",
}, func(ctx context.Context, c *call, a *batchArgs) error {
	return runSteps(ctx, c, a.prepared)
})

// skipped says what a failure means for the steps or fields that come after it.
func skipped(later int) string {
	if later == 0 {
		return ""
	}
	return ", and the later ones were not tried"
}

// runSteps runs checked steps into one reply, and stops at the first failure.
func runSteps(ctx context.Context, c *call, steps []boundCall) error {
	for i, s := range steps {
		from := len(c.Results)
		err := c.run(ctx, s)
		// The Snapshot section is for the end; one taken on the way is a result.
		if i < len(steps)-1 || c.look != lookNone {
			for _, s := range c.Snapshots {
				c.Results = append(c.Results, s.lines()...)
			}
			c.Snapshots = nil
		}
		if len(c.Results) > from {
			c.Results = slices.Insert(c.Results, from, fmt.Sprintf("Step %d (%s):", i+1, s.tool.name))
			if size := len(strings.Join(c.Results, "")); size > maxBatchText {
				c.Results = append(c.Results[:from+1], "Its result does not fit in this reply. Call it alone, or pass filename.")
			}
		}
		if err != nil {
			c.resultf("Done: %d of %d steps.", i, len(steps))
			return fmt.Errorf("step %d (%s) failed%s: %w", i+1, s.tool.name, skipped(len(steps)-i-1), err)
		}
	}
	c.resultf("Done: %d of %d steps.", len(steps), len(steps))
	return nil
}
