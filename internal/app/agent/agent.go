// Package agent has a language model carry out test steps written in plain
// language. The model chooses the calls; whether a step may pass is decided here.
package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/app/runner"
	"github.com/axwright/axwright/internal/report"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/tools"
)

// Config is what an agent works with.
type Config struct {
	Model       model.Model
	StepTimeout time.Duration
	MaxTurns    int // replies of the model in one step
	// VerifyAll treats every step as a check.
	VerifyAll bool
	// MustVerify fails a run in which nothing was verified.
	MustVerify bool
	BaseURL    string
	// API and Allow are as in a scenario.
	API   []string
	Allow scenario.Allowances
	// Skill is further instructions, and Secrets the names that can be typed.
	Skill   string
	Secrets []string
	// Redact masks secrets in what the model is sent and in the trace.
	Redact func(string) string
	// Trace gets each call and each wait, and may be nil.
	Trace io.Writer
}

// driver holds conversations in which a model calls a browser's tools.
type driver struct {
	cfg   Config
	tools []model.Tool
	call  func(ctx context.Context, tool string, arguments json.RawMessage, detail bool) tools.Result
	// budget is how many bytes a conversation may hold.
	budget int
	// warning is for the report, once the server seems to drop messages.
	warning string
}

// Agent carries out steps, one after another, in one browser.
type Agent struct {
	*driver
	browser Browser
	judge   *runner.Judge
	began   time.Time
	done    []StepResult
	// earlier is how many steps of the session's recording are not this run's.
	earlier int
	// unwatched is set when a server does not say what the pages did.
	unwatched bool
}

// effect is what a tool does, as far as a verdict is concerned.
type effect int

const (
	reads effect = iota + 1
	verifies
	moves  // goes somewhere, or waits
	inputs // can change the app's data
)

// effectOf returns 0 for a tool that the model does not get. Those include all
// that run scripts or mock responses, with which it could make any check hold.
func effectOf(tool string) effect {
	switch name := strings.TrimPrefix(tool, "browser_"); name {
	case "snapshot", "find", "read", "console_messages", "network_requests", "network_request":
		return reads
	case "navigate", "navigate_back", "navigate_forward", "reload", "tabs", "hover", "scroll", "select_text", "resize", "wait_for":
		return moves
	case "click", "drag", "drop", "type", "press_key", "fill_form", "select_option", "file_upload", "handle_dialog":
		return inputs
	default:
		if strings.HasPrefix(name, "verify_") {
			return verifies
		}
		return 0
	}
}

// New returns an agent for a browser, which must have the verify tools.
func New(cfg Config, browser Browser) (*Agent, error) {
	d := newDriver(cfg, browser.Tools(), browser.Call, reads, verifies, moves, inputs)
	if !slices.ContainsFunc(d.tools, func(t model.Tool) bool { return effectOf(t.Name) == verifies }) {
		return nil, errors.New("no browser_verify tool is offered, so no check could pass. Start the server with --caps testing, and do not deny those tools")
	}
	return &Agent{driver: d, browser: browser, judge: runner.NewJudge(cfg.Allow, append([]string{cfg.BaseURL}, cfg.API...)...), began: time.Now()}, nil
}

func newDriver(cfg Config, all []model.Tool, call func(context.Context, string, json.RawMessage, bool) tools.Result, effects ...effect) *driver {
	offered := slices.DeleteFunc(slices.Clone(all), func(t model.Tool) bool { return !slices.Contains(effects, effectOf(t.Name)) })
	return &driver{cfg: cfg, tools: offered, call: call, budget: contextBudget}
}

func (a *Agent) isCheck(step Step) bool { return a.cfg.VerifyAll || !IsAction(step.Text) }

// Do carries out one step.
func (a *Agent) Do(ctx context.Context, step Step) StepResult {
	began := time.Now()
	result := StepResult{Number: len(a.done) + 1, Text: step.Text, Line: step.Line, Check: a.isCheck(step)}
	t := &stepTask{agent: a, result: &result, evidence: evidence{step: step.Text, check: result.Check}}
	if err := a.converse(ctx, t, &result.Transcript); err != nil {
		result.Status, result.Reason = report.Failed, capitalize(err.Error())
	}
	result.DurationMS = time.Since(began).Milliseconds()
	if result.Status == report.Failed {
		t.blame()
		result.screenshot = a.browser.Screenshot(ctx)
	}
	a.done = append(a.done, result)
	return result
}

func (d *driver) tracef(format string, args ...any) {
	if d.cfg.Trace != nil {
		fmt.Fprintln(d.cfg.Trace, "    "+Line(d.cfg.Redact(fmt.Sprintf(format, args...)), 300))
	}
}
