package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/axwright/axwright/internal/app/model"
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
	return reply, err
}

// Probe checks that a model answers, and that it can call a tool.
func Probe(ctx context.Context, m model.Model) error {
	reply, err := m.Complete(ctx, model.Request{
		System: "This is a test of the connection.", MaxTokens: firstMaxTokens,
		Tools:    []model.Tool{{Name: "ready", Description: "Say that you are ready.", Schema: json.RawMessage(`{"type":"object","properties":{}}`)}},
		Messages: []model.Message{{Role: model.User, Text: "Call the tool named ready."}},
	})
	if err == nil && len(reply.Calls) == 0 {
		err = errors.New("the model answers, but called no tool when asked to. Choose one that supports tool calls")
	}
	return err
}
