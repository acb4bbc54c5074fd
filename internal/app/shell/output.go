package shell

import (
	"encoding/json"

	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/tools"
)

// The exit codes.
const (
	ExitFailure = 1
	ExitUsage   = 2
)

// typedResult is what --json prints.
type typedResult struct {
	OK   bool       `json:"ok"`
	Kind tools.Kind `json:"kind,omitempty"`
	tools.Reply
	Value      json.RawMessage `json:"value,omitempty"`
	Candidates []string        `json:"candidates,omitempty"`
}

func (inv Invocation) respond(result tools.Result) (r wire.Response) {
	if !inv.Code {
		result = result.WithoutCode()
	}
	switch {
	case result.Kind == tools.KindInvalid:
		r.Code = ExitUsage
	case result.IsError:
		r.Code = ExitFailure
	}
	switch {
	case inv.JSON:
		typed := typedResult{OK: !result.IsError, Kind: result.Kind, Reply: result.Reply, Candidates: result.Candidates}
		if json.Valid([]byte(result.JSON)) {
			typed.Value = json.RawMessage(result.JSON)
		}
		r.Stdout = plainjson.Line(typed) + "\n"
	case r.Code == ExitUsage && result.Text == tools.Refusal(result.Kind, result.Error).Text: // there is nothing else to tell
		r.Stderr = note(result.Error)
	default:
		r.Stdout = result.Text + "\n"
	}
	return r
}

// Refuse returns the response to bad usage.
func (inv Invocation) Refuse(err error) wire.Response {
	return inv.respond(tools.Refusal(tools.KindInvalid, err.Error()))
}

// Usage returns the response to --help.
func (inv Invocation) Usage() wire.Response { return wire.Response{Stdout: inv.help()} }

func note(text string) string { return "axwright: " + text + "\n" }
