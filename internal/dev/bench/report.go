package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

// report turns the outcomes into Markdown.
type report struct {
	servers  []server
	outcomes map[string]outcome
}

var everyday = []metric{
	handshake, firstPage, toolList, smallStep, shellStep, busyStep, tableOpen, tableFirst, tableStep,
	manualOpen, manualSame, wholeFirst, wholeSame, memory,
}

func largePages() []metric {
	var list []metric
	for _, p := range costPages {
		list = append(list, p.open(), p.step(), p.find())
	}
	for _, operation := range scaleOperations {
		list = append(list, scaled(operation, tableRows), scaled(operation, scaledRows))
	}
	return append(list, hugeOpen, hugeFirst, hugeFind, hugeLast, hugeMemory)
}

func (r report) write(w io.Writer) {
	r.writeGrid(w, "Medians", everyday, r.median)
	r.writeGrid(w, "Ratios (peer ÷ axwright; below 1 is a loss)", everyday, r.ratios)
	r.writeGrid(w, "Large pages", largePages(), r.median)
	r.writeTargets(w)
	r.writeFailures(w)
}

func (r report) median(server string, m metric) string {
	return r.outcomes[server].samples.median(m).String()
}

func (r report) ratios(server string, m metric) string {
	if server == axwright {
		return ""
	}
	var parts []string
	for _, bytes := range []bool{false, true} {
		theirs, ours := r.value(figure{server, m, bytes}), r.value(figure{axwright, m, bytes})
		switch {
		case theirs == 0 || ours == 0:
		case bytes:
			parts = append(parts, times(theirs/ours)+" bytes")
		default:
			parts = append(parts, times(theirs/ours)+" time")
		}
	}
	return strings.Join(parts, ", ")
}

// writeGrid writes metrics against servers, without empty rows and columns.
func (r report) writeGrid(w io.Writer, title string, metrics []metric, cell func(server string, m metric) string) {
	header := []string{"Measure"}
	var columns []string
	for _, s := range r.servers {
		if slices.ContainsFunc(metrics, func(m metric) bool { return cell(s.name, m) != "" }) {
			columns = append(columns, s.name)
			header = append(header, s.title)
		}
	}
	var rows [][]string
	for _, m := range metrics {
		if !slices.ContainsFunc(columns, func(server string) bool { return cell(server, m) != "" }) {
			continue
		}
		row := []string{string(m)}
		for _, server := range columns {
			row = append(row, cmp.Or(cell(server, m), "–"))
		}
		rows = append(rows, row)
	}
	writeTable(w, title, header, rows)
}

func (r report) writeTargets(w io.Writer) {
	var rows [][]string
	skipped := 0
	add := func(row, goal, measured, verdict string) {
		if verdict == notMeasured {
			skipped++
			return
		}
		rows = append(rows, []string{row, goal, measured, verdict})
	}
	for _, t := range targets() {
		measured, verdict := r.judge(t)
		add(t.row, t.goal, measured, verdict)
	}
	measured, verdict := r.judgeHuge()
	add("Page of 200,000 nodes", "usable, within budget", measured, verdict)

	writeTable(w, "Targets (against Playwright MCP unless stated)", []string{"Measure", "Target", "Measured", "Verdict"}, rows)
	if skipped > 0 {
		fmt.Fprintf(w, "\nTargets not measured in this run: %d.\n", skipped)
	}
}

func (r report) writeFailures(w io.Writer) {
	var lines []string
	for _, s := range r.servers {
		for _, f := range r.outcomes[s.name].failures {
			lines = append(lines, fmt.Sprintf("- %s, %s: %q\n", s.title, f.scenario, f.err))
		}
	}
	if len(lines) > 0 {
		fmt.Fprintf(w, "\n### Failures\n\n%s", strings.Join(lines, ""))
	}
}

func writeTable(w io.Writer, title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	fmt.Fprintf(w, "\n### %s\n\n| %s |\n|---|%s\n", title, strings.Join(header, " | "), strings.Repeat("--:|", len(header)-1))
	for _, row := range rows {
		fmt.Fprintf(w, "| %s |\n", strings.Join(row, " | "))
	}
}
