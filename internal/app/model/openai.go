package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/shared"
)

// openAI uses Chat Completions, the API that compatible servers have in common.
type openAI struct {
	Config
	// complete is a function so that reflection cannot reach the service's other methods.
	complete func(context.Context, openai.ChatCompletionNewParams, ...option.RequestOption) (*openai.ChatCompletion, error)
}

func newOpenAI(c Config) Model {
	service := openai.NewChatCompletionService(option.WithBaseURL(c.BaseURL), option.WithAPIKey(c.APIKey), option.WithMaxRetries(0))
	return &openAI{c, service.New}
}

func (m *openAI) Complete(ctx context.Context, req Request) (Reply, error) {
	params := openai.ChatCompletionNewParams{
		Model: m.Name, MaxCompletionTokens: openai.Int(int64(req.MaxTokens)),
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(req.System)},
	}
	for _, t := range req.Tools {
		// The SDK's own type is a map, which would lose the order of the arguments.
		function := shared.FunctionDefinitionParam{Name: t.Name, Description: openai.String(t.Description)}
		function.SetExtraFields(map[string]any{"parameters": t.Schema})
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	for _, message := range req.Messages {
		params.Messages = append(params.Messages, openAIMessages(message)...)
	}
	var response *http.Response
	completion, err := m.complete(ctx, params, option.WithResponseInto(&response))
	if refused, ok := errors.AsType[*openai.Error](err); ok {
		return Reply{}, m.refusal(refused.Response, cmp.Or(refused.Message, refused.RawJSON()), refused.Code)
	}
	switch {
	case err != nil && response != nil && response.StatusCode >= 400: // a proxy's page
		return Reply{}, m.refusal(response, "", "")
	case err != nil:
		return Reply{}, m.failure(ctx, err)
	case completion == nil || len(completion.Choices) == 0:
		return Reply{}, m.failure(ctx, errors.New("the reply has no choices"))
	}
	choice, usage := completion.Choices[0], completion.Usage
	reply := Reply{
		Message: Message{Role: Assistant, Text: cmp.Or(choice.Message.Content, choice.Message.Refusal)},
		CutOff:  choice.FinishReason == "length",
		Refused: choice.FinishReason == "content_filter" || choice.Message.Refusal != "",
		Usage:   Usage{Input: usage.PromptTokens, Cached: usage.PromptTokensDetails.CachedTokens, Output: usage.CompletionTokens},
	}
	for _, c := range choice.Message.ToolCalls {
		var more struct {
			Extra json.RawMessage `json:"extra_content"`
		}
		_ = json.Unmarshal([]byte(c.RawJSON()), &more) // most endpoints have none
		// Some servers send the arguments as an object and not as a string.
		arguments := cmp.Or(c.Function.Arguments, c.Function.JSON.Arguments.Raw())
		reply.Calls = append(reply.Calls, Call{ID: c.ID, Name: c.Function.Name, Arguments: arguments, extra: more.Extra})
	}
	identify(reply.Calls)
	return reply, nil
}

func openAIMessages(m Message) (messages []openai.ChatCompletionMessageParamUnion) {
	if m.Role == User {
		for _, r := range m.Results {
			messages = append(messages, openai.ToolMessage(r.Text, r.CallID))
		}
		if m.Text != "" {
			messages = append(messages, openai.UserMessage(m.Text))
		}
		return messages
	}
	var turn openai.ChatCompletionAssistantMessageParam
	if m.Text != "" || len(m.Calls) == 0 {
		turn.Content.OfString = param.NewOpt(cmp.Or(m.Text, silence))
	}
	for _, c := range m.Calls {
		name, arguments := c.echo()
		call := &openai.ChatCompletionMessageFunctionToolCallParam{
			ID: c.ID, Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: name, Arguments: string(arguments)},
		}
		if c.extra != nil {
			call.SetExtraFields(map[string]any{"extra_content": c.extra})
		}
		turn.ToolCalls = append(turn.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: call})
	}
	return []openai.ChatCompletionMessageParamUnion{{OfAssistant: &turn}}
}
