// Package cpuprofile reads V8's samples and coverage.
package cpuprofile

import (
	"cmp"
	"slices"
	"time"
	"unicode/utf16"

	"github.com/chromedp/cdproto/profiler"

	"github.com/axwright/axwright/cdp/internal/sourcemap"
)

// Time is a function's. Self includes its callees that have no owner.
type Time struct{ Total, Self time.Duration }

// Times adds the samples up. owners numbers the function of each of the
// profile's nodes, or has -1. script is the time under any script that has an address.
func Times(p *profiler.Profile, owners []int) (times map[int]Time, script time.Duration) {
	sampled := map[int64]time.Duration{}
	for i := 1; i < min(len(p.Samples), len(p.TimeDeltas)); i++ {
		sampled[p.Samples[i-1]] += time.Duration(p.TimeDeltas[i]) * time.Microsecond
	}
	index, parents := map[int64]int{}, map[int64]int64{}
	for i, n := range p.Nodes {
		index[n.ID] = i
		for _, child := range n.Children {
			parents[child] = n.ID
		}
	}
	times = map[int]Time{}
	for id, spent := range sampled {
		var counted []int // so that recursion counts once
		scripted := false
		for ; id != 0; id = parents[id] {
			scripted = scripted || p.Nodes[index[id]].CallFrame.URL != ""
			owner := owners[index[id]]
			if owner < 0 || slices.Contains(counted, owner) {
				continue
			}
			t := times[owner]
			t.Total += spent
			if counted == nil {
				t.Self += spent
			}
			times[owner], counted = t, append(counted, owner)
		}
		if scripted {
			script += spent
		}
	}
	return times, script
}

// Called returns where the functions begin that a script's coverage has seen
// run. The script has that text, and starts at that line and column.
func Called(script *profiler.ScriptCoverage, text string, line, column int) (frames []sourcemap.Frame) {
	called := slices.DeleteFunc(slices.Clone(script.Functions), func(f *profiler.FunctionCoverage) bool {
		return len(f.Ranges) == 0 || f.Ranges[0].Count == 0
	})
	slices.SortFunc(called, func(a, b *profiler.FunctionCoverage) int {
		return cmp.Compare(a.Ranges[0].StartOffset, b.Ranges[0].StartOffset)
	})
	offset := 0 // in UTF-16, as V8 counts
	for _, r := range text {
		for len(called) > 0 && int(called[0].Ranges[0].StartOffset) <= offset {
			frames = append(frames, sourcemap.Frame{Function: called[0].FunctionName, ScriptID: string(script.ScriptID), URL: script.URL, Line: line, Column: column})
			called = called[1:]
		}
		offset, column = offset+utf16.RuneLen(r), column+utf16.RuneLen(r)
		if r == '\n' || r == '\u2028' || r == '\u2029' {
			line, column = line+1, 0
		}
	}
	return frames
}
