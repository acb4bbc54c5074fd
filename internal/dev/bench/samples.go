package main

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// metric names one measured operation. It is also its row's label.
type metric string

const (
	handshake  metric = "Start to handshake"
	firstPage  metric = "Start to first page"
	toolList   metric = "Default `tools/list`"
	smallStep  metric = "Click and view, small page"
	shellStep  metric = "Click and view from the shell"
	busyStep   metric = "Click and view, never-quiet page"
	tableOpen  metric = "Open and view, 1,000-row table"
	tableFirst metric = "First click and view, 1,000-row table"
	tableStep  metric = "Click and view, 1,000-row table"
	manualOpen metric = "Open and view, manual page"
	manualSame metric = "Snapshot again, manual page"
	wholeFirst metric = "No budget, manual page, first time"
	wholeSame  metric = "No budget, manual page, again"
	memory     metric = "Server memory after those"

	hugeOpen   metric = "200,000 nodes: open and view"
	hugeFirst  metric = "200,000 nodes: first click and view"
	hugeFind   metric = "200,000 nodes: find the last row"
	hugeLast   metric = "200,000 nodes: click it and view"
	hugeMemory metric = "200,000 nodes: server memory"
)

// The scaling check measures each of these at two sizes.
const (
	scaleOpen   = "open and view"
	scaleFirst  = "first click and view"
	scaleStep   = "click and view"
	scaleWhole  = "snapshot with no budget"
	scaleMemory = "server memory"
)

var scaleOperations = []string{scaleOpen, scaleFirst, scaleStep, scaleWhole, scaleMemory}

func scaled(operation string, rows int) metric {
	return metric(fmt.Sprintf("Scaling, %d,000 rows: %s", rows/1000, operation))
}

// sample is one measurement. A zero field does not apply to the metric.
type sample struct {
	time  time.Duration
	bytes int
}

func (s sample) String() string {
	var parts []string
	switch ms := s.time.Seconds() * 1000; {
	case ms >= 100:
		parts = append(parts, fmt.Sprintf("%.0f ms", ms))
	case ms > 0:
		parts = append(parts, fmt.Sprintf("%.1f ms", ms))
	}
	switch {
	case s.bytes >= 1<<20:
		parts = append(parts, fmt.Sprintf("%.1f MB", float64(s.bytes)/(1<<20)))
	case s.bytes >= 1<<10:
		parts = append(parts, fmt.Sprintf("%.1f KB", float64(s.bytes)/(1<<10)))
	case s.bytes > 0:
		parts = append(parts, fmt.Sprintf("%d B", s.bytes))
	}
	return strings.Join(parts, ", ")
}

// samples holds one server's measurements.
type samples map[metric][]sample

// median takes the medians of time and of bytes, each on its own.
func (s samples) median(m metric) sample {
	var times []time.Duration
	var sizes []int
	for _, one := range s[m] {
		times = append(times, one.time)
		sizes = append(sizes, one.bytes)
	}
	return sample{middle(times), middle(sizes)}
}

func middle[T int | time.Duration](values []T) T {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}
