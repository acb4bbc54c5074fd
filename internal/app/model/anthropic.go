package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/anthropics/anthropic-sdk-go/v2/packages/param"
)

// claude uses Anthropic's Messages API.
type claude struct {
	Config
	// complete is a function so that reflection cannot reach the service's other methods.
	complete func(context.Context, anthropic.MessageNewParams, ...option.RequestOption) (*anthropic.Message, error)
}

func newAnthropic(c Config) Model {
	// Without a time limit of its own, the SDK refuses long replies that are not streamed.
	service := anthropic.NewMessageService(option.WithBaseURL(c.BaseURL), option.WithAPIKey(c.APIKey),
		option.WithMaxRetries(0), option.WithRequestTimeout(time.Hour), option.WithoutOpenTelemetry(), option.WithMiddleware(c.screen))
	return &claude{c, service.New}
}

func (m *claude) Complete(ctx context.Context, req Request) (Reply, error) {
	params := anthropic.MessageNewParams{
		Model: m.Name, MaxTokens: int64(req.MaxTokens),
		// The tools and this text are the same in every request of a run.
		System: []anthropic.TextBlockParam{{Text: req.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}},
	}
	for _, t := range req.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name: t.Name, Description: anthropic.String(t.Description), InputSchema: param.Override[anthropic.ToolInputSchemaParam](t.Schema),
		}})
	}
	for _, message := range req.Messages {
		params.Messages = append(params.Messages, anthropicMessage(message))
	}
	answer, err := m.complete(ctx, params)
	switch {
	case err != nil:
		return Reply{}, m.failure(ctx, err)
	case answer == nil || !answer.JSON.Content.Valid():
		return Reply{}, m.failure(ctx, errors.New("the reply has no content"))
	}
	usage := answer.Usage
	reply := Reply{
		Message: Message{Role: Assistant},
		CutOff:  answer.StopReason == anthropic.StopReasonMaxTokens || answer.StopReason == anthropic.StopReasonModelContextWindowExceeded,
		Refused: answer.StopReason == anthropic.StopReasonRefusal,
		Usage: Usage{
			Input:  usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens,
			Cached: usage.CacheReadInputTokens, Output: usage.OutputTokens,
		},
	}
	for _, block := range answer.Content {
		raw := json.RawMessage(block.RawJSON())
		switch block.Type {
		case "text":
			reply.Text += block.Text
			if strings.TrimSpace(block.Text) == "" {
				continue // the API does not take it back
			}
		case "tool_use":
			call := reply.addCall(Call{ID: block.ID, Name: block.Name, Arguments: string(block.Input)})
			name, arguments := call.echo()
			raw = mend(block.RawJSON(), map[string]any{"id": call.ID, "name": name, "input": arguments})
		}
		reply.blocks = append(reply.blocks, raw)
	}
	if reply.Refused {
		reply.Text = cmp.Or(answer.StopDetails.Explanation, reply.Text, string(answer.StopDetails.Category))
	}
	return reply, nil
}

func anthropicMessage(m Message) anthropic.MessageParam {
	var blocks []anthropic.ContentBlockParamUnion
	for _, block := range m.blocks {
		blocks = append(blocks, param.Override[anthropic.ContentBlockParamUnion](block))
	}
	if len(blocks) > 0 && (len(m.Calls) > 0 || strings.TrimSpace(m.Text) != "") {
		return anthropic.NewAssistantMessage(blocks...)
	}
	for _, r := range m.Results {
		blocks = append(blocks, anthropic.NewToolResultBlock(r.CallID, r.Text, r.IsError))
	}
	if strings.TrimSpace(m.Text) != "" {
		blocks = append(blocks, anthropic.NewTextBlock(m.Text))
	} else if len(m.Results)+len(m.Calls) == 0 {
		blocks = append(blocks, anthropic.NewTextBlock(silence))
	}
	for _, c := range m.Calls {
		name, arguments := c.echo()
		blocks = append(blocks, anthropic.NewToolUseBlock(c.ID, arguments, name))
	}
	if m.Role == User {
		return anthropic.NewUserMessage(blocks...)
	}
	return anthropic.NewAssistantMessage(blocks...)
}
