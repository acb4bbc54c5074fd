package sourcemap

import (
	"regexp"
	"strconv"
	"strings"
)

// Frame is a place in generated code. Line and Column count from 0, as the protocol's do.
type Frame struct {
	Function string `json:"functionName"`
	ScriptID string `json:"scriptId"` // "" in a stack that was text
	URL      string `json:"url"`
	Line     int    `json:"lineNumber"`
	Column   int    `json:"columnNumber"`
}

// framePrefix begins each line of a stack that V8 has written.
const framePrefix = "\n    at "

var (
	stacks = regexp.MustCompile(`(?:\n    at [^\n]*)+`)
	// The rest is what a console call has put after the error.
	namedFrame = regexp.MustCompile(`^(.*?) \((\S+):(\d+):(\d+)\)(.*)$`)
	bareFrame  = regexp.MustCompile(`^(?:async )?()(\S+):(\d+):(\d+)(.*)$`)
)

// Rewrite replaces each stack in a text by the lines that rewrite returns for
// its frames. With none, the stack stays.
func Rewrite(text string, rewrite func([]Frame) []string) string {
	return stacks.ReplaceAllStringFunc(text, func(stack string) string {
		var frames []Frame
		var rest string
		for line := range strings.SplitSeq(stack, framePrefix) {
			m := namedFrame.FindStringSubmatch(line)
			if m == nil {
				m = bareFrame.FindStringSubmatch(line)
			}
			if m == nil || m[2] == "<anonymous>" {
				continue
			}
			row, _ := strconv.Atoi(m[3]) // digits; too many map to nothing
			column, _ := strconv.Atoi(m[4])
			frames, rest = append(frames, Frame{Function: m[1], URL: m[2], Line: row - 1, Column: column - 1}), m[5]
		}
		lines := rewrite(frames)
		if len(lines) == 0 {
			return stack
		}
		return framePrefix + strings.Join(lines, framePrefix) + rest
	})
}
