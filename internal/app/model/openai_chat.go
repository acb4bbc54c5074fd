package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/shared"
	"github.com/tidwall/gjson"
)

// chat uses Chat Completions, the API that compatible servers have in common.
func (m *openAI) chat(ctx context.Context, req Request, d dialect) (Reply, error) {
	params := openai.ChatCompletionNewParams{Model: m.Name, Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(req.System)}}
	if d.maxTokens {
		params.MaxTokens = openai.Int(int64(req.MaxTokens))
	} else {
		params.MaxCompletionTokens = openai.Int(int64(req.MaxTokens))
	}
	for _, t := range req.Tools {
		// The SDK's own type is a map, which would lose the order of the arguments.
		function := shared.FunctionDefinitionParam{Name: t.Name, Description: openai.String(t.Description)}
		function.SetExtraFields(map[string]any{"parameters": t.Schema})
		params.Tools = append(params.Tools, openai.ChatCompletionFunctionTool(function))
	}
	for _, message := range req.Messages {
		params.Messages = append(params.Messages, chatMessages(message)...)
	}
	completion, err := m.complete(ctx, params)
	switch {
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
	reply.members = membersOf(choice.Message.RawJSON(), "reasoning_content", "reasoning_details", "extra_content")
	// Mistral's reasoning is among the parts of the content.
	if parts := gjson.Get(choice.Message.RawJSON(), "content"); parts.IsArray() {
		reply.Text = ""
		for _, text := range parts.Get(`#(type=="text")#.text`).Array() {
			reply.Text += text.Str
		}
		if len(parts.Array()) > 0 {
			reply.members["content"] = json.RawMessage(parts.Raw)
		}
	}
	for _, c := range choice.Message.ToolCalls {
		// Some servers send the arguments as an object and not as a string.
		arguments := cmp.Or(c.Function.Arguments, c.Function.JSON.Arguments.Raw())
		reply.addCall(Call{ID: c.ID, Name: c.Function.Name, Arguments: arguments, members: membersOf(c.RawJSON(), "extra_content")})
	}
	return reply, nil
}

// membersOf returns those of the named members that an object has, as they came.
func membersOf(object string, names ...string) map[string]any {
	members := map[string]any{}
	for _, name := range names {
		if member := gjson.Get(object, name); member.Type != gjson.Null {
			members[name] = json.RawMessage(member.Raw)
		}
	}
	return members
}

func chatMessages(m Message) (messages []openai.ChatCompletionMessageParamUnion) {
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
	turn.SetExtraFields(m.members)
	if m.Text != "" || len(m.Calls) == 0 {
		turn.Content.OfString = param.NewOpt(cmp.Or(m.Text, silence))
	}
	for _, c := range m.Calls {
		name, arguments := c.echo()
		call := &openai.ChatCompletionMessageFunctionToolCallParam{
			ID: c.ID, Function: openai.ChatCompletionMessageFunctionToolCallFunctionParam{Name: name, Arguments: string(arguments)},
		}
		call.SetExtraFields(c.members)
		turn.ToolCalls = append(turn.ToolCalls, openai.ChatCompletionMessageToolCallUnionParam{OfFunction: call})
	}
	return []openai.ChatCompletionMessageParamUnion{{OfAssistant: &turn}}
}
