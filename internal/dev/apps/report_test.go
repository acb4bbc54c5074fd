//go:build apps

package apps

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// The targets, besides every job done without a fault.
const (
	maxMedian    = 100 * time.Millisecond // of a reply after the floor
	maxP90       = 400 * time.Millisecond
	maxTimeRatio = 0.6 // against the peer, in total
	maxAppRatio  = 1.0 // the same in any one application
	maxByteRatio = 0.25
)

// tally counts one driver's jobs and faults.
type tally struct {
	jobs, done int
	faults     map[fault]int
}

// summary holds the figures of some results.
type summary struct {
	ours, peer      tally
	afterFloor      []time.Duration
	ourCost, theirs cost // of the steps that both servers did
}

// counterpart returns a step of r's job as another driver did it.
func (s *suite) counterpart(r result, name, driver string) (step, bool) {
	for _, other := range s.results {
		if other.app != r.app || other.job != r.job || other.driver != driver {
			continue
		}
		if i := slices.IndexFunc(other.steps, func(s step) bool { return s.name == name && s.done }); i >= 0 {
			return other.steps[i], true
		}
	}
	return step{}, false
}

// summarise sums up one application, or with "" all.
func (s *suite) summarise(app string) summary {
	sum := summary{ours: tally{faults: map[fault]int{}}, peer: tally{faults: map[fault]int{}}}
	for _, r := range s.results {
		switch {
		case app != "" && r.app != app:
		case r.driver == peer:
			sum.peer.add(r.outcome)
		case r.driver == ours:
			sum.ours.add(r.outcome)
			for _, our := range r.steps {
				if bare, ok := s.counterpart(r, our.name, floor); ok && our.done {
					sum.afterFloor = append(sum.afterFloor, our.reply-bare.reply)
				}
				if their, ok := s.counterpart(r, our.name, peer); ok && our.done {
					sum.ourCost.add(our.cost)
					sum.theirs.add(their.cost)
				}
			}
		}
	}
	slices.Sort(sum.afterFloor)
	return sum
}

func (t *tally) add(o outcome) {
	t.jobs++
	if o.err == nil {
		t.done++
	}
	for _, s := range o.steps {
		t.faults[s.fault]++
	}
}

func (c *cost) add(other cost) {
	c.time += other.time
	c.bytes += other.bytes
}

func (t tally) String() string {
	return fmt.Sprintf("%d/%d\t%d\t%d\t%d", t.done, t.jobs, t.faults[falseError], t.faults[falseSuccess], t.faults[missingEffect])
}

// percentile is by nearest rank.
func (s summary) percentile(p float64) time.Duration {
	return s.afterFloor[int(math.Ceil(p*float64(len(s.afterFloor))))-1].Round(time.Millisecond)
}

func (s summary) timeRatio() float64 { return s.ourCost.time.Seconds() / s.theirs.time.Seconds() }
func (s summary) byteRatio() float64 { return float64(s.ourCost.bytes) / float64(s.theirs.bytes) }

func (s summary) String() string {
	floors, ratios := "-\t-", "-\t-\t-\t-"
	if len(s.afterFloor) > 0 {
		floors = fmt.Sprintf("%d ms\t%d ms", s.percentile(0.5).Milliseconds(), s.percentile(0.9).Milliseconds())
	}
	if s.theirs.bytes > 0 {
		ratios = fmt.Sprintf("%.1f/%.1f s\t%.2f\t%d/%d KB\t%.2f", s.ourCost.time.Seconds(), s.theirs.time.Seconds(), s.timeRatio(),
			s.ourCost.bytes/1000, s.theirs.bytes/1000, s.byteRatio())
	}
	return fmt.Sprintf("%v\t%s\t%s\t%v", s.ours, floors, ratios, s.peer)
}

// report prints the figures, and fails the test for each target that is missed.
func (s *suite) report(t *testing.T) {
	var targets []string
	judge := func(met bool, format string, args ...any) {
		verdict := "met"
		if !met {
			verdict = "MISSED"
			t.Fail()
		}
		targets = append(targets, verdict+"\t"+fmt.Sprintf(format, args...))
	}
	total := s.summarise("")
	if total.ours.jobs == 0 {
		return
	}
	faults := total.ours.faults
	judge(total.ours.done == total.ours.jobs, "jobs done\t%d of %d\tall", total.ours.done, total.ours.jobs)
	judge(faults[falseError]+faults[falseSuccess] == 0, "false errors and successes\t%d and %d\tnone", faults[falseError], faults[falseSuccess])
	judge(faults[missingEffect] == 0, "missing effects\t%d\tnone", faults[missingEffect])
	if len(total.afterFloor) > 0 {
		judge(total.percentile(0.5) <= maxMedian, "reply after the floor, median\t%v\tat most %v", total.percentile(0.5), maxMedian)
		judge(total.percentile(0.9) <= maxP90, "reply after the floor, 90th percentile\t%v\tat most %v", total.percentile(0.9), maxP90)
	}
	if total.peer.jobs > 0 {
		judge(total.timeRatio() <= maxTimeRatio, "time against the peer\t%.2f\tat most %v", total.timeRatio(), maxTimeRatio)
		judge(total.byteRatio() <= maxByteRatio, "bytes against the peer\t%.2f\tat most %v", total.byteRatio(), maxByteRatio)
	}

	const counts = "done\tfalse errors\tfalse successes\tmissing"
	rows := []string{"\t" + counts + "\tafter floor\tp90\ttime\tratio\tbytes\tratio\tpeer: " + counts}
	for _, app := range applications {
		sum := s.summarise(app.name)
		if sum.ours.jobs > 0 {
			rows = append(rows, fmt.Sprintf("%s\t%v", app.name, sum))
		}
		if sum.peer.jobs > 0 {
			judge(sum.timeRatio() <= maxAppRatio, "time against the peer in %s\t%.2f\tat most %v", app.name, sum.timeRatio(), maxAppRatio)
		}
	}
	rows = append(rows, fmt.Sprintf("total\t%v", total))

	report := fmt.Sprintf("%s\n\n%s\n%s\n%s", s.Machine, table(rows), table(targets), s.notes())
	_, err := fmt.Fprint(t.Output(), report)
	must(t, err, os.WriteFile(filepath.Join(s.output, "report.txt"), []byte(report), 0o600),
		os.WriteFile(filepath.Join(s.output, "steps.txt"), []byte(s.stepTable()), 0o600))
}

func (s *suite) notes() string {
	var notes strings.Builder
	for _, r := range s.results {
		for _, note := range r.notes {
			fmt.Fprintf(&notes, "%s/%s/%s: %s\n", r.app, r.driver, r.job, note)
		}
		if r.err != nil {
			fmt.Fprintf(&notes, "%s/%s/%s failed: %s\n", r.app, r.driver, r.job, firstLine(r.err.Error()))
		}
	}
	return notes.String()
}

// stepTable has a row for each of axwright's steps. Its reply leaves out the calls that found the target.
func (s *suite) stepTable() string {
	rows := []string{"job\tms\treply\tfloor\tafter\tpeer ms\tbytes\tpeer bytes\tfault\tpeer fault\tstep"}
	for _, r := range s.results {
		if r.driver != ours {
			continue
		}
		for _, our := range r.steps {
			floors, theirTime, theirBytes, theirFault := "-\t-", "-", "-", fault("")
			if bare, ok := s.counterpart(r, our.name, floor); ok {
				floors = fmt.Sprintf("%d\t%d", bare.reply.Milliseconds(), (our.reply - bare.reply).Milliseconds())
			}
			if their, ok := s.counterpart(r, our.name, peer); ok {
				theirTime, theirBytes, theirFault = fmt.Sprint(their.time.Milliseconds()), fmt.Sprint(their.bytes), their.fault
			}
			rows = append(rows, fmt.Sprintf("%s/%s\t%d\t%d\t%s\t%s\t%d\t%s\t%s\t%s\t%s", r.app, r.job, our.time.Milliseconds(),
				our.reply.Milliseconds(), floors, theirTime, our.bytes, theirBytes, our.fault, theirFault, our.name))
		}
	}
	return table(rows)
}

// table aligns rows of cells that tabs part.
func table(rows []string) string {
	var out bytes.Buffer
	w := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	_, _ = fmt.Fprintln(w, strings.Join(rows, "\n")) // a buffer takes everything
	_ = w.Flush()
	return out.String()
}
