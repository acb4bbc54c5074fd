package agent

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/tools"
)

const (
	// contextBudget is about 16,000 tokens, beside the tools and instructions.
	contextBudget = 64_000
	minBudget     = 4_000

	firstMaxTokens, mostMaxTokens = 4096, 16384
	// maxStalls is how many replies in a row may get nothing done.
	maxStalls = 3
	// maxCalls is how many calls of one reply are run.
	maxCalls = 20
)

// task is what a conversation is for. It ends with a call of its own tool.
type task interface {
	system() string
	brief() string
	closer() model.Tool
	// permit says why a call may not be made.
	permit(tool string) error
	// saw is told of each call. An error ends the conversation.
	saw(ToolCall) error
	// conclude takes the closing call. An error goes back to the model.
	conclude(ctx context.Context, arguments json.RawMessage) error
}

// conversation is one task's talk with the model.
type conversation struct {
	*driver
	task       task
	transcript *Transcript
	clock      *clock
	request    model.Request
	concluded  bool
	// objection is why the last reply got nothing done.
	objection string
	// lastRead is the input tokens of the last request, by the server's count.
	lastRead int64
}

func (d *driver) converse(ctx context.Context, t task, transcript *Transcript) error {
	ctx, clock := startClock(ctx, d.cfg.StepTimeout)
	defer clock.stop()
	c := &conversation{driver: d, task: t, transcript: transcript, clock: clock, request: model.Request{
		System: d.cfg.Redact(t.system()), Tools: append(slices.Clone(d.tools), t.closer()), MaxTokens: firstMaxTokens,
	}}
	stalls := 0
	for range d.cfg.MaxTurns {
		reply, err := c.ask(ctx)
		if err != nil {
			return err
		}
		if reply.Refused {
			return fmt.Errorf("the model declined: %s", cmp.Or(Line(reply.Text, 300), "it gave no reason"))
		}
		calls := len(transcript.Calls)
		answer, err := c.answer(ctx, reply)
		if err != nil || c.concluded {
			return err
		}
		stalls++
		if len(transcript.Calls) > calls {
			stalls = 0
		} else if stalls == maxStalls {
			return fmt.Errorf("the model got no further in %d replies: %s", maxStalls, c.objection)
		}
		c.request.Messages = append(c.request.Messages, reply.Message, answer)
	}
	return fmt.Errorf("the model gave no verdict in %d replies. Split the step, or raise --max-turns", d.cfg.MaxTurns)
}

// restart begins the conversation, or begins it anew from a list of the calls so
// far. Turns are never edited, because signed reasoning is tied to what came before.
func (c *conversation) restart(ctx context.Context) error {
	var text strings.Builder
	text.WriteString(c.task.brief())
	if calls := c.transcript.Calls; len(calls) > 0 {
		text.WriteString("\n\nYou have already made these calls for it. Do not repeat those that worked:")
		for _, call := range calls[max(0, len(calls)-maxCalls):] {
			fmt.Fprintf(&text, "\n- %s %s: %s", call.Tool, Line(string(call.Arguments), 200), Line(cmp.Or(call.Result.Error, "worked"), 200))
		}
	}
	page := c.call(ctx, "browser_snapshot", json.RawMessage("{}"), false)
	if page.Kind == tools.KindFatal {
		return cmp.Or(context.Cause(ctx), errors.New(page.Error))
	}
	text.WriteString("\n\nThe page now:\n" + c.clip(page.Text))
	c.request.Messages = []model.Message{{Role: model.User, Text: c.cfg.Redact(text.String())}}
	return nil
}

// clip keeps one reply of the browser to a part of the budget.
func (c *conversation) clip(text string) string {
	if limit := c.budget / 3; len(text) > limit {
		return axtree.Clip(text, limit) + "\nThe rest is cut. Use browser_find to search the page."
	}
	return text
}

func (c *conversation) size() (bytes int) {
	for _, m := range c.request.Messages {
		bytes += len(m.Text)
		for _, r := range m.Results {
			bytes += len(r.Text)
		}
		for _, call := range m.Calls {
			bytes += len(call.Arguments)
		}
	}
	return bytes
}

// answer runs a reply's calls in order, up to the first that fails.
func (c *conversation) answer(ctx context.Context, reply model.Reply) (model.Message, error) {
	answer := model.Message{Role: model.User}
	if reply.Text != "" {
		c.tracef("model: %s", reply.Text)
	}
	skip := ""
	switch {
	case reply.CutOff:
		c.request.MaxTokens = min(2*c.request.MaxTokens, mostMaxTokens)
		c.objection, skip = "its reply was cut off at the token limit", "Not run: the reply was cut off."
		answer.Text = "Your reply was cut off, so none of its calls ran. Send them again, with less text."
		c.tracef("%s", c.objection)
	case len(reply.Calls) == 0:
		c.objection = "it called no tool, and said: " + cmp.Or(Line(reply.Text, 200), "nothing")
		answer.Text = "Words alone do nothing. Call a tool, or " + c.task.closer().Name + " to end."
	}
	for i, call := range reply.Calls {
		if i == maxCalls {
			skip = cmp.Or(skip, fmt.Sprintf("Not run: one reply may hold %d calls.", maxCalls))
		}
		result := model.Result{Text: skip, IsError: true}
		if skip == "" {
			var err error
			// A verdict counts only as the last call, or later ones would be lost.
			if result, err = c.run(ctx, call, i == len(reply.Calls)-1); err != nil {
				return answer, err
			}
		}
		result.CallID = call.ID
		if result.IsError {
			skip = cmp.Or(skip, "Not run: an earlier call of this reply failed.")
		}
		answer.Results = append(answer.Results, result)
	}
	return answer, nil
}

func (c *conversation) run(ctx context.Context, call model.Call, last bool) (model.Result, error) {
	arguments, err := call.Object()
	tool := call.Name
	if c.offers("browser_" + tool) {
		tool = "browser_" + tool
	}
	switch closing := tool == c.task.closer().Name; {
	case !c.offers(tool):
		err = fmt.Errorf("there is no tool %.60q", tool)
	case err != nil:
	case closing && !last:
		err = fmt.Errorf("%s must be the last call of its reply", tool)
	case closing:
		if err = c.task.conclude(ctx, arguments); err == nil {
			c.concluded = true
			return model.Result{}, nil
		}
	default:
		if arguments, err = c.vet(tool, arguments); err == nil {
			err = c.task.permit(tool)
		}
	}
	if err != nil {
		c.objection = err.Error()
		c.tracef("refused %s: %v", tool, err)
		return model.Result{Text: "Refused: " + c.cfg.Redact(c.objection) + ".", IsError: true}, nil
	}
	began := time.Now()
	result := c.call(ctx, tool, arguments, true)
	made := ToolCall{Tool: tool, Arguments: arguments, OK: !result.IsError, Reply: result.Text, DurationMS: time.Since(began).Milliseconds(), Result: result}
	c.transcript.Calls = append(c.transcript.Calls, made)
	c.tracef("%s %s → %s", tool, arguments, cmp.Or(result.Error, "ok"))
	if err = context.Cause(ctx); err == nil {
		err = c.task.saw(made)
	}
	return model.Result{Text: c.clip(cmp.Or(result.Text, "Done.")), IsError: result.IsError}, err
}

func (c *conversation) offers(tool string) bool {
	return slices.ContainsFunc(c.request.Tools, func(t model.Tool) bool { return t.Name == tool })
}

// clock ends a step at its time limit, and can be stopped while a provider makes us wait.
type clock struct {
	timer    *time.Timer
	deadline time.Time
	stop     func()
}

func startClock(parent context.Context, limit time.Duration) (context.Context, *clock) {
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	forget := context.AfterFunc(parent, func() { cancel(errors.New("the run was interrupted")) })
	c := &clock{deadline: time.Now().Add(limit)}
	c.timer = time.AfterFunc(limit, func() {
		cancel(fmt.Errorf("the step was stopped after %v. Split it, or raise --step-timeout", limit))
	})
	c.stop = func() {
		c.timer.Stop()
		forget()
		cancel(nil)
	}
	return ctx, c
}

// pause waits without using the step's time.
func (c *clock) pause(ctx context.Context, d time.Duration) error {
	c.deadline = c.deadline.Add(d)
	c.timer.Reset(time.Until(c.deadline))
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
