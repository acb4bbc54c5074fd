package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"
	"unicode/utf8"

	"github.com/axwright/axwright/internal/app/model"
	"github.com/axwright/axwright/internal/plainjson"
)

const (
	maxAttempts = 6
	firstWait   = 500 * time.Millisecond
	longestWait = 2 * time.Minute
)

// ask gets the model's next reply. It waits out rate limits and outages, and
// shortens a conversation that is too long.
func (c *conversation) ask(ctx context.Context) (model.Reply, error) {
	if c.size() > c.budget {
		c.request.Messages = nil
	}
	for attempt := 1; ; attempt++ {
		if c.request.Messages == nil {
			if err := c.restart(ctx); err != nil {
				return model.Reply{}, err
			}
		}
		reply, err := c.exchange(ctx)
		failure, ok := errors.AsType[*model.Error](err)
		switch {
		case !ok:
			return reply, err
		case failure.TooLong && c.budget > minBudget:
			c.budget = max(min(c.budget, c.size())/2, minBudget)
			c.tracef("the model's context is full; starting again with %d bytes", c.budget)
			c.request.Messages = nil
			continue
		case !failure.Transient:
			return reply, err
		case attempt >= maxAttempts:
			return reply, fmt.Errorf("%w. That was attempt %d; try again later", err, attempt)
		case failure.RetryAfter > longestWait:
			return reply, fmt.Errorf("%w. Try again in %v", err, failure.RetryAfter.Round(time.Second))
		}
		wait := failure.RetryAfter
		if wait == 0 {
			wait = firstWait << (attempt - 1)
			wait += rand.N(wait / 2)
		}
		c.tracef("%v; trying again in %v", err, wait.Round(time.Millisecond))
		if err := c.clock.pause(ctx, wait); err != nil {
			return reply, err
		}
	}
}

func (c *conversation) exchange(ctx context.Context) (model.Reply, error) {
	if err := context.Cause(ctx); err != nil {
		return model.Reply{}, err
	}
	began, messages := time.Now(), c.request.Messages
	reply, err := c.cfg.Model.Complete(ctx, c.request)
	e := Exchange{Sent: messages[len(messages)-1], Fresh: len(messages) == 1, Reply: &reply, Tokens: reply.Usage, DurationMS: time.Since(began).Milliseconds()}
	if err != nil {
		e.Reply, e.Error = nil, err.Error()
	}
	c.transcript.Exchanges = append(c.transcript.Exchanges, e)
	c.transcript.Tokens.Add(reply.Usage)
	c.noteDropped(reply.Usage.Input)
	return reply, err
}

// charsPerToken is about twice what tokenizers reach on our requests.
const charsPerToken = 8

// noteDropped warns of a server that cuts a conversation short without a word,
// as Ollama does. It drops the oldest message, which holds the step.
func (c *conversation) noteDropped(read int64) {
	if read == 0 || c.warning != "" {
		return
	}
	// Results only add to a conversation. After the user's text, a server may leave old reasoning out.
	shrank := read < c.lastRead && c.request.Messages[len(c.request.Messages)-1].Text == ""
	c.lastRead = read
	var sent bytes.Buffer
	_ = plainjson.Write(&sent, c.request, "") // plain data
	if chars := int64(utf8.RuneCount(sent.Bytes())); shrank || read*charsPerToken < chars {
		c.warning = fmt.Sprintf("The model's server read %d tokens of about %d sent, so it may have dropped the step. "+
			"Give it a context of 32,768 tokens; for Ollama, set OLLAMA_CONTEXT_LENGTH.", read, chars/4)
		c.tracef("%s", c.warning)
	}
}

// Probe checks that a model can call a tool, and that its server takes the call
// back with its result.
func Probe(ctx context.Context, m model.Model) error {
	request := model.Request{
		System: "This is a test of the connection.", MaxTokens: firstMaxTokens,
		Tools:    []model.Tool{{Name: "ready", Description: "Say that you are ready.", Schema: json.RawMessage(`{"type":"object","properties":{}}`)}},
		Messages: []model.Message{{Role: model.User, Text: "Call the tool named ready."}},
	}
	reply, err := m.Complete(ctx, request)
	if err != nil {
		return err
	} else if len(reply.Calls) == 0 {
		return errors.New("the model answers, but called no tool when asked to. Choose one that supports tool calls")
	}
	answer := model.Message{Role: model.User}
	for _, call := range reply.Calls {
		answer.Results = append(answer.Results, model.Result{CallID: call.ID, Text: "Noted. Say OK."})
	}
	request.Messages = append(request.Messages, reply.Message, answer)
	if _, err := m.Complete(ctx, request); err != nil {
		return fmt.Errorf("the model called a tool, but sending the result failed: %w", err)
	}
	return nil
}
