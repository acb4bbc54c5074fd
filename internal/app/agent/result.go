package agent

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/tools"
)

// StepResult is a step with all that happened in it.
type StepResult struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	Line   int    `json:"line,omitempty"`
	// Check is set when the step could pass only on a verification.
	Check      bool          `json:"check"`
	Status     report.Status `json:"status"`
	Reason     string        `json:"reason,omitempty"`
	DurationMS int64         `json:"duration_ms"`
	Transcript

	screenshot []byte
}

// Transcript is what the model and the browser were asked, and answered.
type Transcript struct {
	Tokens    model.Usage `json:"tokens"`
	Exchanges []Exchange  `json:"exchanges,omitempty"`
	Calls     []ToolCall  `json:"tool_calls,omitempty"`
}

// Exchange is one request to the model.
type Exchange struct {
	// Sent is the new message. Unless Fresh is set, the exchanges before it, back
	// to the last fresh one, were sent too.
	Sent       model.Message `json:"sent"`
	Fresh      bool          `json:"fresh,omitempty"`
	Reply      *model.Reply  `json:"reply,omitempty"`
	Error      string        `json:"error,omitempty"`
	Tokens     model.Usage   `json:"tokens"`
	DurationMS int64         `json:"duration_ms"`
}

// ToolCall is a call that reached the browser.
type ToolCall struct {
	Tool       string          `json:"tool"`
	Arguments  json.RawMessage `json:"arguments"`
	OK         bool            `json:"ok"`
	Reply      string          `json:"reply"`
	DurationMS int64           `json:"duration_ms"`
	Result     tools.Result    `json:"-"`
}

// verified reports whether a verification has passed in the step.
func (r StepResult) verified() bool {
	return slices.ContainsFunc(r.Calls, func(c ToolCall) bool { return c.OK && effectOf(c.Tool) == verifies })
}

// Line makes text from a page or a model one line that is safe for a terminal.
func Line(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return axtree.Clip(strings.Join(words, " "), limit)
}

// capitalize turns an error into a sentence, unless it starts with a name or an address.
func capitalize(text string) string {
	if first, _, _ := strings.Cut(text, " "); first != "" && !strings.ContainsFunc(first, func(r rune) bool { return r < 'a' || r > 'z' }) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".") + "."
}
