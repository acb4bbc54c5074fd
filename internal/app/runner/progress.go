package runner

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
)

// Progress prints each test as it ends. A nil Progress prints nothing.
type Progress struct {
	Out   io.Writer
	Total int
	// Width is that of the terminal, whose last line then shows what is
	// running. It is 0 for a file or a pipe.
	Width int
	Color bool

	mu      sync.Mutex
	done    int
	running map[int]string
}

func (p *Progress) step(test int, plan *scenario.Plan, i int) {
	if p == nil || p.Width == 0 {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running == nil {
		p.running = map[int]string{}
	}
	p.running[test] = fmt.Sprintf("%s: %s (%d/%d)", plan.Name, strings.TrimPrefix(plan.Steps[i].Tool, "browser_"), i+1, len(plan.Steps))
	p.print("")
}

var colors = map[report.Status]int{report.Passed: 32, report.Failed: 31, report.Flaky: 33, report.Skipped: 90}

func (p *Progress) finished(test int, t report.Test) {
	if p == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done++
	delete(p.running, test)
	status := fmt.Sprintf("%-7s", t.Status)
	if p.Color {
		status = fmt.Sprintf("\x1b[%dm%s\x1b[0m", colors[t.Status], status)
	}
	text := fmt.Sprintf("[%d/%d] %s %s\n", p.done, p.Total, status, printable(fmt.Sprintf("%s (%s, %s)", t.Name, t.File, t.Duration)))
	var lines []string
	switch l := t.Layers; t.Status {
	case report.Failed:
		lines = append(strings.Split(t.Error, "\n"), fmt.Sprintf("Actions %s, page %s, back end %s.", l.Tool, l.Page, l.Backend))
	case report.Flaky:
		lines = strings.Split(fmt.Sprintf("Passed at attempt %d. Before that:\n%s", len(t.Earlier)+1, t.Earlier[len(t.Earlier)-1].Error), "\n")
	}
	for _, note := range t.Notes {
		lines = append(lines, strings.Split(note, "\n")...)
	}
	for _, line := range lines {
		text += "    " + printable(line) + "\n"
	}
	p.print(text)
}

// print writes text above the line of running tests. It needs mu.
func (p *Progress) print(text string) {
	if p.Width > 0 {
		var running []string
		for _, test := range slices.Sorted(maps.Keys(p.running)) {
			running = append(running, p.running[test])
		}
		text = "\r\x1b[K" + text + axtree.Clip(printable(strings.Join(running, " | ")), max(p.Width-4, 1))
	}
	_, _ = io.WriteString(p.Out, text) // the reports are the record
}

// printable keeps a page's text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
