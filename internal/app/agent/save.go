package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/scenario"
)

const saveTool = "browser_save_scenario"

// CanSave says why no run in this browser could be saved.
func (a *Agent) CanSave() error {
	if !slices.ContainsFunc(a.browser.Tools(), func(t model.Tool) bool { return t.Name == saveTool }) {
		return errors.New(saveTool + " is not offered. Allow it, on a server that is axwright")
	}
	return nil
}

// SkipEarlier keeps what a session has recorded so far out of Scenario, and in the session.
func (a *Agent) SkipEarlier(ctx context.Context) {
	if result := a.call(ctx, saveTool, json.RawMessage("{}"), false); !result.IsError {
		a.earlier = strings.Count(result.Value, "\n  - ") // a step is one line
		return
	}
	// This clears only a recording that is empty or can never be saved. After any other failure, Scenario fails too.
	a.call(ctx, saveTool, json.RawMessage(`{"clear":true}`), false)
}

// Scenario returns the calls so far as YAML that replays without a model.
func (a *Agent) Scenario(ctx context.Context, name string) (string, error) {
	if !slices.ContainsFunc(a.done, StepResult.verified) {
		return "", errors.New("nothing was verified, so a replay would fail. Add a step that checks the outcome")
	}
	arguments, _ := json.Marshal(struct { // plain data
		Name    string `json:"name"`
		BaseURL string `json:"baseUrl"`
		Skip    int    `json:"skip,omitempty"`
	}{name, a.cfg.BaseURL, a.earlier})
	result := a.call(ctx, saveTool, arguments, false)
	if result.IsError {
		return "", errors.New(strings.TrimSuffix(result.Error, "."))
	}
	var b strings.Builder
	// A step may spell out a password, which only a server has seen to be one.
	if !strings.Contains(result.Value, "\nsecrets:") {
		b.WriteString("# Recorded from these steps:\n")
		for _, s := range a.done {
			fmt.Fprintf(&b, "# %d. %s\n", s.Number, Line(a.cfg.Redact(s.Text), 300))
		}
	}
	if a.earlier > 0 && !strings.Contains(result.Value, "\nsteps:\n  - navigate:") {
		b.WriteString("# The run began on a page that its session had open. Add the steps that lead there.\n")
	}
	b.WriteString(result.Value + "\n")
	b.WriteString(scenario.ListLine("api", a.cfg.API))
	if allow := a.cfg.Allow; len(allow.ServerErrors)+len(allow.PageErrors) > 0 {
		b.WriteString("allow:\n")
		b.WriteString(scenario.ListLine("  serverErrors", allow.ServerErrors))
		b.WriteString(scenario.ListLine("  pageErrors", allow.PageErrors))
	}
	return b.String(), nil
}
