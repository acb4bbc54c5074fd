package tools

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// reply is the sections of a reply, as lines.
type reply struct {
	err                                       error
	results, code, tabs, about, modal, events []string
	snapshot                                  []string
	json                                      string
	images                                    []Image
}

// plainStart matches the errors that begin with a word of prose, and not with
// a role, an argument or a tool, whose spelling matters.
var plainStart = regexp.MustCompile(`^(a|an|the|this|there|no|nothing|could|give|step|field|cannot) `)

// sentence writes an error for an agent.
func sentence(err error) string {
	if errors.Is(err, context.Canceled) {
		return "The call was cancelled."
	}
	text := err.Error()
	if first, size := utf8.DecodeRuneInString(text); plainStart.MatchString(text) {
		text = string(unicode.ToUpper(first)) + text[size:]
	}
	if !strings.Contains(text, "\n") && !strings.HasSuffix(text, ".") {
		text += "."
	}
	return defuse(text)
}

var structure = regexp.MustCompile("(?m)^(### |```)")

// defuse indents the lines of foreign text that would start a section or a
// fence. Markdown reads them as before.
func defuse(text string) string { return structure.ReplaceAllString(text, " $1") }

var backticks = regexp.MustCompile("`{3,}")

// fence wraps text from a page so that it cannot end its own block.
func fence(language, text string) string {
	mark := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(mark) {
			mark = run + "`"
		}
	}
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u2028", "\n", "\u2029", "\n").Replace(text)
	return mark + language + "\n" + defuse(text) + "\n" + mark
}
