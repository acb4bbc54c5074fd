package agent

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/secret"
)

// Report is the report of a scenario's run, and all that the model was told and said.
type Report struct {
	Version int  `json:"version"`
	OK      bool `json:"ok"`
	Model   struct {
		Provider string `json:"provider"`
		Name     string `json:"name"`
		Endpoint string `json:"endpoint"`
	} `json:"model"`
	Tokens  model.Usage    `json:"tokens"`
	Summary report.Summary `json:"summary"`
	*report.Run
	Instructions string       `json:"instructions"`
	Tools        []model.Tool `json:"tools"`
	Steps        []StepResult `json:"steps"`

	redact func(string) string
}

// allowances names the flags where the judge names a scenario's keys.
var allowances = strings.NewReplacer("allow.serverErrors", "--allow-server-errors", "allow.pageErrors", "--allow-page-errors", "its host to api", "its host to --api")

// Report gives the verdict on the steps so far. rest are those that did not run.
func (a *Agent) Report(ctx context.Context, name, file string, rest []Step) *Report {
	test := report.Test{Name: a.cfg.Redact(name), File: file, Started: a.began, Steps: []report.Step{}}
	r := &Report{Version: 1, Instructions: a.Instructions(), Tools: a.tools, Steps: a.done, redact: a.cfg.Redact}
	for _, step := range rest {
		r.Steps = append(r.Steps, StepResult{Number: len(r.Steps) + 1, Text: step.Text, Line: step.Line, Check: a.isCheck(step), Status: report.Skipped})
	}
	var reasons []string
	verified := false
	for _, s := range r.Steps {
		r.Tokens.Add(s.Tokens)
		test.Steps = append(test.Steps, a.reportStep(s, file))
		verified = verified || s.verified()
		if s.Status == report.Failed {
			reasons = append(reasons, fmt.Sprintf("Step %d: %s", s.Number, s.Reason))
		}
	}
	if ctx.Err() != nil && len(reasons) == 0 && len(rest) > 0 {
		reasons = append(reasons, "The run was interrupted.")
	} else if len(reasons) == 0 && len(a.done) > 0 {
		for _, fault := range a.judge.Watch("", a.browser.Drain(ctx, a.judge.Owns)) {
			reasons = append(reasons, "After the last step: "+fault)
		}
	}
	if len(reasons) == 0 && !verified {
		const nothing = "Nothing was verified. Add a step that checks the outcome."
		if a.cfg.MustVerify {
			reasons = append(reasons, nothing)
		} else {
			test.Notes = append(test.Notes, nothing)
		}
	}
	a.judge.Verdict(&test)
	test.Status, test.Error = report.Passed, a.cfg.Redact(allowances.Replace(strings.Join(reasons, "\n")))
	if len(reasons) > 0 {
		test.Status = report.Failed
	}
	if a.warning != "" {
		test.Notes = append(test.Notes, a.warning)
	}
	if a.unwatched {
		test.Notes = append(test.Notes, "This MCP server does not tell of server errors and page errors, so they were not judged.")
	}
	for i, note := range test.Notes {
		test.Notes[i] = allowances.Replace(note)
	}
	test.Duration = report.Since(a.began)
	r.Run = &report.Run{Name: "axwright agent", Started: a.began, Duration: test.Duration, Tests: []report.Test{test}}
	r.OK, r.Summary = r.Run.OK(), r.Run.Summary()
	return r
}

// reportStep redacts again, as a password is known only once it has been typed.
func (a *Agent) reportStep(s StepResult, file string) report.Step {
	milliseconds := func(n int64) time.Duration { return time.Duration(n) * time.Millisecond }
	step := report.Step{Title: a.cfg.Redact(s.Text), Status: s.Status, Duration: report.Duration(milliseconds(s.DurationMS)), Screenshot: s.screenshot}
	step.Result = a.cfg.Redact(s.Reason)
	if s.Status == report.Failed {
		step.Error, step.Result = step.Result, ""
	}
	if s.Line > 0 && file != "" {
		step.Source = fmt.Sprintf("%s:%d", file, s.Line)
	}
	for _, c := range s.Calls {
		call := c.Result.Step(c.Tool, milliseconds(c.DurationMS))
		if call.Arguments == nil {
			call.Arguments = c.Arguments
		}
		call.Redact(a.cfg.Redact)
		step.Steps = append(step.Steps, call)
	}
	return step
}

// WriteJSON writes the whole report, with secrets masked.
func (r *Report) WriteJSON(w io.Writer) error {
	var out bytes.Buffer
	if err := plainjson.Write(&out, r, "  "); err != nil {
		return err
	}
	_, err := w.Write(secret.RedactJSON(out.Bytes(), r.redact))
	return err
}
