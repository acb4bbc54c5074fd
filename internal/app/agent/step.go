package agent

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/tools"
)

//go:embed step.md
var stepInstructions string

// maxHistory is how many earlier steps the model is reminded of.
const maxHistory = 10

// stepTask is the carrying out of one step.
type stepTask struct {
	agent  *Agent
	result *StepResult
	evidence
	// faulted is set when the app's server failed or its page threw.
	faulted bool
	// judged is set when the model has itself failed the step.
	judged bool
}

// Instructions is the system prompt of every step.
func (a *Agent) Instructions() string {
	text := strings.TrimSpace(stepInstructions)
	if a.cfg.BaseURL != "" {
		text += "\n\nThe app is at " + a.cfg.BaseURL + ". A path such as /login is on it."
	}
	if len(a.cfg.Secrets) > 0 {
		text += "\n\nTo enter a secret, type its name alone, and its value goes in: " + strings.Join(a.cfg.Secrets, ", ") + "."
	}
	if a.cfg.Skill != "" {
		text += "\n\nThe tester adds these instructions. Where they name a tool that you lack, do without it.\n\n" + a.cfg.Skill
	}
	return text
}

func (t *stepTask) system() string { return t.agent.Instructions() }

func (t *stepTask) brief() string {
	var b strings.Builder
	if done := t.agent.done; len(done) > 0 {
		b.WriteString("The steps before:\n")
		for _, s := range done[max(0, len(done)-maxHistory):] {
			fmt.Fprintf(&b, "%d. %s (%s: %s)\n", s.Number, t.line(s.Text), s.Status, t.line(s.Reason))
		}
		b.WriteString("\n")
	}
	fmt.Fprintf(&b, "Step %d: %s\n", t.result.Number, t.step)
	if t.check {
		return b.String() + "It can pass only on a browser_verify call, made after its last action."
	}
	return b.String() + "It is an action, and needs no verification."
}

func (t *stepTask) line(text string) string { return Line(t.agent.cfg.Redact(text), 300) }

func (t *stepTask) closer() model.Tool {
	return model.Tool{Name: "finish_step", Description: "End the step with your verdict.", Schema: json.RawMessage(`{"type":"object","properties":{` +
		`"reason":{"type":"string","description":"One sentence on what you saw, in the step's language, with any value that a later step may need"},` +
		`"verdict":{"type":"string","enum":["pass","fail"]}},"required":["reason","verdict"]}`)}
}

func (t *stepTask) saw(call ToolCall) error {
	if call.Result.Kind == tools.KindFatal {
		return errors.New(call.Result.Error)
	}
	t.note(call)
	judge := t.agent.judge
	// A failed call may yet be made good, so it counts only if the step fails.
	if call.OK {
		judge.Call("", call.Tool, effectOf(call.Tool) == verifies, call.Result)
		t.agent.unwatched = t.agent.unwatched || call.Result.Detail == nil
	}
	if faults := judge.Watch("", call.Result.Detail); len(faults) > 0 {
		t.faulted = true
		return errors.New(allowances.Replace(strings.Join(faults, "\n")))
	}
	return nil
}

// blame tells the judge which layer a failed step counts against.
func (t *stepTask) blame() {
	switch judge := t.agent.judge; {
	case len(t.unmet) > 0:
		judge.Call("", t.unmet[0].Tool, true, t.unmet[0].Result)
	case !t.faulted:
		judge.Call("", "", t.check && t.judged, tools.Result{IsError: true})
	}
}

func (t *stepTask) conclude(_ context.Context, arguments json.RawMessage) error {
	var given struct{ Verdict, Reason string }
	if err := json.Unmarshal(arguments, &given); err != nil || strings.TrimSpace(given.Reason) == "" {
		return errors.New("give a verdict and a reason, both as text")
	}
	switch strings.ToLower(given.Verdict) {
	case "fail", "failed":
		t.result.Status, t.result.Reason, t.judged = report.Failed, given.Reason, true
		if len(t.unmet) > 0 {
			t.result.Reason += "\n" + t.unmet[0].Result.Error
		}
		return nil
	case "pass", "passed":
	default:
		return errors.New("verdict must be pass or fail")
	}
	if len(t.unmet) > 0 {
		// The model has seen the failure, so to ask again would only invite a way round it.
		failed := t.unmet[0]
		t.result.Status = report.Failed
		t.result.Reason = fmt.Sprintf("The model said that the step passed, but %s failed: %s", failed.Tool, cmp.Or(failed.Result.Error, failed.Reply))
		return nil
	}
	if err := t.supportsPass(); err != nil {
		return err
	}
	t.result.Status, t.result.Reason = report.Passed, given.Reason
	return nil
}
