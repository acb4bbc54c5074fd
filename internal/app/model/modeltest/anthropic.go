package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

type anthropic struct{}

type anthropicRequest struct {
	Model     string
	MaxTokens int `json:"max_tokens"`
	System    []anthropicBlock
	Tools     []struct {
		Name, Description string
		Schema            json.RawMessage `json:"input_schema"`
	}
	Messages []struct {
		Role    string
		Content []anthropicBlock
	}
}

type anthropicBlock struct {
	Type, Text, ID, Name, Thinking, Signature string
	Data                                      string
	Input                                     json.RawMessage
	CallID                                    string `json:"tool_use_id"`
	IsError                                   bool   `json:"is_error"`
	Content                                   []anthropicBlock
	Cache                                     struct{ Type string } `json:"cache_control"`
}

func (anthropic) authorized(h http.Header) bool {
	return h.Get("X-Api-Key") == Key || h.Get("Authorization") == "Bearer "+Key
}

func (anthropic) read(h http.Header, body []byte, signed signedTurns) (Request, error) {
	var r anthropicRequest
	errs := []error{decodeStrictly(body, &r)}
	if h.Get("Anthropic-Version") == "" || r.MaxTokens < 1 {
		errs = append(errs, errors.New("the anthropic-version header and max_tokens are required"))
	}
	c := conversation{Request: Request{Model: r.Model}}
	for _, block := range r.System {
		c.System += block.Text
	}
	for _, t := range r.Tools {
		errs = append(errs, c.tool(t.Name, t.Schema))
	}
	var asSent struct{ Messages []struct{ Content any } }
	errs = append(errs, json.Unmarshal(body, &asSent))
	for i, m := range r.Messages {
		if want := []string{"user", "assistant"}[i%2]; m.Role != want || len(m.Content) == 0 {
			return Request{}, fmt.Errorf("message %d is empty or not from the %s", i, want)
		}
		if m.Role == "assistant" {
			c.News, errs = nil, append(errs, c.settled())
		}
		for _, block := range m.Content {
			errs = append(errs, block.addTo(&c, m.Role), signed.check(block.ID, asSent.Messages[i].Content))
		}
	}
	return c.Request, errors.Join(append(errs, c.end())...)
}

func (b anthropicBlock) addTo(c *conversation, role string) error {
	if b.Type == "text" && strings.TrimSpace(b.Text) == "" {
		return errors.New("a text block is empty")
	}
	switch role + " " + b.Type {
	case "user text":
		c.hear(b.Text)
		return c.settled()
	case "user tool_result":
		if len(b.Content) != 1 || b.Content[0].Text == "" {
			return fmt.Errorf("the result for %s is empty", b.CallID)
		}
		return c.result(b.CallID, b.Content[0].Text)
	case "assistant tool_use":
		return c.call(b.ID, b.Name, b.Input)
	case "assistant text", "assistant thinking", "assistant redacted_thinking":
		return nil
	}
	return fmt.Errorf("the %s cannot send a block of type %q", role, b.Type)
}

func (anthropic) reply(model string, r Reply, ids []string) (answer, turn any) {
	content, reason := []object{}, "end_turn"
	if r.Thinking {
		content = append(content, object{"type": "thinking", "thinking": thought, "signature": signature})
	}
	if r.Text != "" && !r.Declined {
		content = append(content, object{"type": "text", "text": r.Text})
	}
	for i, c := range r.Calls {
		if r.Thinking && i > 0 {
			content = append(content, object{"type": "redacted_thinking", "data": signature})
		}
		// The reply as a whole is always JSON, so broken arguments come as a string.
		var input any = c.Arguments
		if json.Valid([]byte(c.Arguments)) {
			input = json.RawMessage(c.Arguments)
		}
		content, reason = append(content, object{"type": "tool_use", "id": ids[i], "name": c.Name, "input": input}), "tool_use"
	}
	if r.CutOff {
		reason = "max_tokens"
	}
	var details any
	if r.Declined {
		reason, details = "refusal", object{"type": "refusal", "category": nil, "explanation": r.Text}
	}
	return object{
		"stop_details": details, "id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": content, "stop_reason": reason, "stop_sequence": nil,
		"usage": object{"input_tokens": r.Read - CachedTokens, "cache_read_input_tokens": CachedTokens, "output_tokens": OutputTokens},
	}, content
}

func (anthropic) failure(r Reply) any {
	return object{"type": "error", "error": object{"type": "invalid_request_error", "message": r.Text, "details": object{"error_code": r.Code}}}
}
