package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
)

// object is for writing replies, whose shape is plainest as a literal.
type object = map[string]any

type openAI struct{}

type openAIRequest struct {
	Model     string
	MaxTokens int `json:"max_completion_tokens"`
	OldLimit  int `json:"max_tokens"`
	Tools     []struct {
		Type     string
		Function struct {
			Name, Description string
			Parameters        json.RawMessage
		}
	}
	Messages []openAIMessage
}

type openAIMessage struct {
	Role    string
	Content *string
	CallID  string `json:"tool_call_id"`
	// DeepSeek's reasoning, and OpenRouter's.
	Reasoning string          `json:"reasoning_content"`
	Details   json.RawMessage `json:"reasoning_details"`
	Calls     []struct {
		ID, Type string
		Function struct{ Name, Arguments string }
		Extra    struct{ Signature string } `json:"extra_content"`
	} `json:"tool_calls"`
}

func (openAI) authorized(h http.Header) bool { return h.Get("Authorization") == "Bearer "+Key }

func (openAI) read(_ http.Header, body []byte, signed signedTurns) (Request, error) {
	var r openAIRequest
	errs := []error{decodeStrictly(body, &r)}
	switch {
	case r.Model == ResponsesOnly || r.Model == NoReasoning:
		return Request{}, ruleError{Reply{Status: http.StatusBadRequest, Text: "Function tools are not supported for this model in /v1/chat/completions. Please use /v1/responses instead."}}
	case r.Model == OldLimit && r.MaxTokens > 0:
		return Request{}, ruleError{Reply{Status: http.StatusUnprocessableEntity, Body: `{"object":"error","type":"invalid_request_error",
			"message":{"detail":[{"type":"extra_forbidden","loc":["body","max_completion_tokens"],"msg":"Extra inputs are not permitted"}]}}`}}
	case r.Model != OldLimit && r.OldLimit > 0:
		return Request{}, ruleError{Reply{Status: http.StatusBadRequest, Text: "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."}}
	case r.MaxTokens+r.OldLimit == 0:
		errs = append(errs, errors.New("the reply has no limit"))
	}
	c := conversation{Request: Request{Model: r.Model}}
	for _, t := range r.Tools {
		errs = append(errs, c.tool(t.Function.Name, t.Function.Parameters))
		if t.Type != "function" {
			errs = append(errs, fmt.Errorf("a tool has the type %q", t.Type))
		}
	}
	for _, m := range r.Messages {
		errs = append(errs, m.addTo(&c, signed))
	}
	return c.Request, errors.Join(append(errs, c.end())...)
}

func (m openAIMessage) addTo(c *conversation, signed signedTurns) error {
	if m.Content == nil && len(m.Calls) == 0 {
		return fmt.Errorf("a message of %s has no content", m.Role)
	}
	if m.Role == "tool" {
		return c.result(m.CallID, *m.Content)
	}
	errs := []error{c.settled()}
	switch m.Role {
	case "system":
		c.System = *m.Content
	case "user":
		c.hear(*m.Content)
	case "assistant":
		c.News = nil
	default:
		return fmt.Errorf("there is no role %q", m.Role)
	}
	for _, call := range m.Calls {
		errs = append(errs, c.call(call.ID, call.Function.Name, []byte(call.Function.Arguments)))
		errs = append(errs, signed.check(call.ID, []any{m.Reasoning, m.Details, call.Extra.Signature}))
		if call.Type != "function" {
			errs = append(errs, fmt.Errorf("the call %s has lost its type", call.ID))
		}
	}
	return errors.Join(errs...)
}

func (openAI) reply(model string, r Reply, ids []string) (answer, turn any) {
	message, reason := object{"role": "assistant", "content": nil, "refusal": nil, "reasoning_content": nil}, "stop"
	if r.Declined {
		message["refusal"] = r.Text
	} else if r.Text != "" {
		message["content"] = r.Text
	}
	if r.Thinking {
		message["reasoning_content"], message["reasoning_details"] = thought, []object{{"type": "reasoning.encrypted", "data": signature, "index": 0}}
	}
	var calls []object
	for i, c := range r.Calls {
		calls = append(calls, object{"id": ids[i], "type": "function", "function": object{"name": c.Name, "arguments": c.Arguments}})
		if r.Thinking {
			calls[i]["extra_content"] = object{"signature": signature}
		}
		message["tool_calls"], reason = calls, "tool_calls"
	}
	if r.CutOff {
		reason = "length"
	}
	return object{
		"id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": model,
		"choices": []object{{"index": 0, "message": message, "finish_reason": reason, "logprobs": nil}},
		"usage": object{
			"prompt_tokens": r.Read, "completion_tokens": OutputTokens, "total_tokens": r.Read + OutputTokens,
			"prompt_tokens_details": object{"cached_tokens": CachedTokens},
		},
	}, []any{thought, message["reasoning_details"], signature}
}

func (openAI) failure(r Reply) any {
	return object{"error": object{"message": r.Text, "type": "invalid_request_error", "param": nil, "code": r.Code}}
}
