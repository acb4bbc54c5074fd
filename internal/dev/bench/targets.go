package main

import (
	"fmt"
	"slices"
	"time"
)

const (
	met         = "met"
	missed      = "**missed**"
	notMeasured = "not measured"
)

// figure points at one median.
type figure struct {
	server string
	metric metric
	bytes  bool // else time
}

// target bounds the ratio of two figures.
type target struct {
	row, goal   string
	over, under figure
	holds       func(ratio float64) bool
	format      func(ratio float64) string
}

func times(ratio float64) string {
	if ratio >= 100 {
		return fmt.Sprintf("%.0f×", ratio)
	}
	return fmt.Sprintf("%.2f×", ratio)
}

func atLeast(bound float64) func(float64) bool { return func(r float64) bool { return r >= bound } }
func atMost(bound float64) func(float64) bool  { return func(r float64) bool { return r <= bound } }

func faster(m metric, factor float64) target {
	goal := fmt.Sprintf("%g× faster", factor)
	if factor == 1 {
		goal = "no slower"
	}
	return target{string(m), goal, figure{playwright, m, false}, figure{axwright, m, false}, atLeast(factor), times}
}

func smaller(m metric, factor float64, what string) target {
	goal := fmt.Sprintf("%g× %s", factor, what)
	return target{string(m), goal, figure{playwright, m, true}, figure{axwright, m, true}, atLeast(factor), times}
}

func percentFewer(m metric, percent float64) target {
	goal := fmt.Sprintf("%g%% fewer bytes", percent)
	saved := func(r float64) string { return fmt.Sprintf("%.1f%%", 100*(1-r)) }
	return target{string(m), goal, figure{axwright, m, true}, figure{playwright, m, true}, atMost((100 - percent) / 100), saved}
}

func targets() []target {
	list := []target{
		faster(handshake, 10),
		faster(firstPage, 2.5),
		faster(smallStep, 25),
		{string(smallStep), "ahead of agent-browser", figure{agentBrowser, smallStep, false}, figure{axwright, smallStep, false},
			func(r float64) bool { return r > 1 }, times},
		{string(shellStep), "ahead of agent-browser", figure{agentBrowser, shellStep, false}, figure{axwright, shellStep, false},
			func(r float64) bool { return r > 1 }, times},
		{string(shellStep), "10× faster than @playwright/cli", figure{playwrightCLI, shellStep, false}, figure{axwright, shellStep, false},
			atLeast(10), times},
		faster(tableStep, 8),
		smaller(tableStep, 100, "fewer bytes"),
		faster(manualOpen, 2),
		faster(manualSame, 10),
		faster(wholeFirst, 1),
		faster(wholeSame, 1),
		percentFewer(wholeFirst, 30),
		smaller(memory, 3, "less"),
		percentFewer(toolList, 20),
		{string(busyStep), "at most 2× our small-page step", figure{axwright, busyStep, false}, figure{axwright, smallStep, false},
			atMost(2), times},
	}
	for _, p := range costPages {
		goal := fmt.Sprintf("at most %g× our small-page step, or %[1]g× 33 ms", p.steps)
		list = append(list, target{string(p.step()), goal, figure{axwright, p.step(), false}, figure{axwright, stepUnit, false}, atMost(p.steps), times})
	}
	plain := costPages[len(costPages)-1]
	list = append(list, target{
		string(plain.find()), "at most a quarter of opening it", figure{axwright, plain.find(), false}, figure{axwright, plain.open(), false}, atMost(0.25), times,
	})
	const growth = scaledRows / tableRows
	for _, operation := range scaleOperations {
		bytes := operation == scaleMemory
		list = append(list, target{
			"1,000 to 10,000 rows: " + operation, fmt.Sprintf("grows at most %d×", growth),
			figure{axwright, scaled(operation, scaledRows), bytes}, figure{axwright, scaled(operation, tableRows), bytes},
			atMost(growth), times,
		})
	}
	return list
}

// stepUnit is the small-page step, counted as no less than two frames.
const (
	stepUnit  metric = "step unit"
	twoFrames        = 33 * time.Millisecond
)

// value is 0 if the figure was not measured.
func (r report) value(f figure) float64 {
	if f.metric == stepUnit {
		return max(r.value(figure{f.server, smallStep, false}), twoFrames.Seconds())
	}
	median := r.outcomes[f.server].samples.median(f.metric)
	if f.bytes {
		return float64(median.bytes)
	}
	return median.time.Seconds()
}

// judge returns the measured ratio as text, and the verdict.
func (r report) judge(t target) (measured, verdict string) {
	over, under := r.value(t.over), r.value(t.under)
	partial := t.over.metric == memory && (!r.ranAllShared(t.over.server) || !r.ranAllShared(t.under.server))
	switch {
	case over == 0 || under == 0 || partial:
		return "", notMeasured
	case t.holds(over / under):
		return t.format(over / under), met
	default:
		return t.format(over / under), missed
	}
}

// ranAllShared reports whether the server's memory was read after the full workload.
func (r report) ranAllShared(server string) bool {
	return !slices.ContainsFunc([]metric{smallStep, tableStep, manualOpen, busyStep}, func(m metric) bool {
		return len(r.outcomes[server].samples[m]) == 0
	})
}

// judgeHuge has no ratio: the scenario itself checks the budget and the clicks.
func (r report) judgeHuge() (measured, verdict string) {
	ours := r.outcomes[axwright]
	switch {
	case slices.ContainsFunc(ours.failures, func(f failure) bool { return f.scenario == "huge" }):
		return "failed", missed
	case len(ours.samples[hugeOpen]) == 0:
		return "", notMeasured
	default:
		return ours.samples.median(hugeOpen).String(), met
	}
}
