package agent

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/axwright/axwright/internal/textfile"
)

// Step is one instruction in plain language.
type Step struct {
	Text string
	Line int // 0 if it came from no file
}

// maxStepLength is in characters.
const maxStepLength = 4000

// marker matches a list's number or bullet, and leaves the start of "1.5 kg is
// shown" and "-5 is shown" alone.
var marker = regexp.MustCompile(`^(?:` +
	`[-*+–—](?:[\s\p{Zs}]+(?:\[[ xX]\])?|$)|[•‣◦・①-⑳]|[(（]\p{Nd}+[)）]|\p{Nd}+(?:[)）、]|\t|[ ]+[-–—][ ])|[一二三四五六七八九十]+、` +
	`|(?:(?i:step|schritt|étape|paso|passo|шаг|步骤|ステップ)\s*)?\p{Nd}+(?:\.\p{Nd}+)*[ ]?[.:．：](\P{Nd}|$)` +
	`)`)

// comment leaves "#submit is visible" alone.
var comment = regexp.MustCompile(`^(#+(\s|$)|//|[-=*_]{3,}$)`)

func trim(text string) string {
	return strings.TrimFunc(text, func(r rune) bool { return unicode.IsSpace(r) || r == '\u200B' || r == '\uFEFF' })
}

// ParseStep returns the instruction on a line, or "" if there is none.
func ParseStep(line string) (string, error) {
	// Word processors leave these in place of spaces.
	line = trim(strings.NewReplacer("\u00a0", " ", "\u202f", " ").Replace(line))
	if comment.MatchString(line) {
		return "", nil
	}
	if n := utf8.RuneCountInString(line); n > maxStepLength {
		return "", fmt.Errorf("a step has %d characters, and may have %d. Split it", n, maxStepLength)
	}
	if strings.ContainsFunc(line, func(r rune) bool { return unicode.IsControl(r) && r != '\t' }) {
		return "", fmt.Errorf("the step %.40q has control characters. Write it as plain text", line)
	}
	return trim(marker.ReplaceAllString(line, "$1")), nil
}

// ReadSteps reads a file with one step a line.
func ReadSteps(path string) ([]Step, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return ParseSteps(path, text)
}

// ParseSteps reads one step a line, numbered or not. source names the text in errors.
func ParseSteps(source, text string) ([]Step, error) {
	var steps []Step
	for i, line := range strings.Split(text, "\n") {
		step, err := ParseStep(line)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", source, i+1, err)
		}
		if step != "" {
			steps = append(steps, Step{step, i + 1})
		}
	}
	if len(steps) == 0 {
		return nil, fmt.Errorf("%s holds no steps. Write one a line, such as: Open http://localhost:3000", source)
	}
	return withoutBareNumbers(steps), nil
}

// withoutBareNumbers takes "1 Open…" for numbering only if every line counts on.
func withoutBareNumbers(steps []Step) []Step {
	bare := slices.Clone(steps)
	for i, s := range steps {
		rest, numbered := strings.CutPrefix(s.Text, strconv.Itoa(i+1)+" ")
		if !numbered || len(steps) == 1 {
			return steps
		}
		bare[i].Text = trim(rest)
	}
	return bare
}
