package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
)

// respond uses the Responses API. OpenAI is asked to store nothing, so its
// reasoning comes encrypted and each request carries it back.
func (m *openAI) respond(ctx context.Context, req Request, d dialect) (Reply, error) {
	params := responses.ResponseNewParams{
		Model: m.Name, Instructions: openai.String(req.System), MaxOutputTokens: openai.Int(int64(req.MaxTokens)), Store: openai.Bool(false),
	}
	if !d.noReasoning {
		params.Include = []responses.ResponseIncludable{responses.ResponseIncludableReasoningEncryptedContent}
	}
	for _, t := range req.Tools {
		// Strict is the default here, and would make every argument required.
		function := &responses.FunctionToolParam{Name: t.Name, Description: openai.String(t.Description), Strict: openai.Bool(false)}
		function.SetExtraFields(map[string]any{"parameters": t.Schema})
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: function})
	}
	for _, message := range req.Messages {
		params.Input.OfInputItemList = append(params.Input.OfInputItemList, inputItems(message)...)
	}
	answer, err := m.create(ctx, params)
	switch {
	case err != nil:
		return Reply{}, m.failure(ctx, err)
	case answer == nil || !answer.JSON.Output.Valid():
		return Reply{}, m.failure(ctx, errors.New("the reply has no output"))
	}
	return replyOf(answer), nil
}

func replyOf(answer *responses.Response) Reply {
	usage, filtered := answer.Usage, answer.IncompleteDetails.Reason == "content_filter"
	reply := Reply{
		Message: Message{Role: Assistant},
		CutOff:  answer.Status == responses.ResponseStatusIncomplete && !filtered, Refused: filtered,
		Usage: Usage{Input: usage.InputTokens, Cached: usage.InputTokensDetails.CachedTokens, Output: usage.OutputTokens},
	}
	// The API refuses reasoning that nothing follows, as in a reply that was cut off.
	followed := 0
	for _, item := range answer.Output {
		raw := json.RawMessage(item.RawJSON())
		switch item.Type {
		case "message":
			for _, part := range item.Content {
				reply.Text += cmp.Or(part.Text, part.Refusal)
				reply.Refused = reply.Refused || part.Type == "refusal"
			}
		case "function_call":
			made := item.AsFunctionCall()
			call := reply.addCall(Call{ID: made.CallID, Name: made.Name, Arguments: made.Arguments})
			name, arguments := call.echo()
			raw = mend(item.RawJSON(), map[string]any{"call_id": call.ID, "name": name, "arguments": string(arguments)})
		}
		reply.blocks = append(reply.blocks, raw)
		if item.Type != "reasoning" {
			followed = len(reply.blocks)
		}
	}
	reply.blocks = reply.blocks[:followed]
	return reply
}

func inputItems(m Message) (items []responses.ResponseInputItemUnionParam) {
	for _, block := range m.blocks {
		items = append(items, param.Override[responses.ResponseInputItemUnionParam](block))
	}
	if len(items) > 0 {
		return items
	}
	for _, r := range m.Results {
		items = append(items, responses.ResponseInputItemParamOfFunctionCallOutput(r.CallID, r.Text))
	}
	if m.Text != "" || len(m.Results)+len(m.Calls) == 0 {
		items = append(items, responses.ResponseInputItemParamOfMessage(cmp.Or(m.Text, silence), responses.EasyInputMessageRole(m.Role)))
	}
	for _, c := range m.Calls {
		name, arguments := c.echo()
		items = append(items, responses.ResponseInputItemParamOfFunctionCall(string(arguments), c.ID, name))
	}
	return items
}
