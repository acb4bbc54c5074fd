package modeltest

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
)

// responses has the key and the errors of Chat Completions.
type responses struct{ openAI }

type responsesRequest struct {
	Model, Instructions string
	MaxTokens           int `json:"max_output_tokens"`
	Store               *bool
	Include             []string
	Tools               []struct {
		Type, Name, Description string
		Parameters              json.RawMessage
		Strict                  *bool
	}
	Input []json.RawMessage
}

type responsesItem struct {
	Type, ID, Role, Status, Phase, Name, Arguments, Output string
	CallID                                                 string `json:"call_id"`
	Encrypted                                              string `json:"encrypted_content"`
	Content, Summary                                       json.RawMessage
}

func (responses) read(_ http.Header, body []byte, signed signedTurns) (Request, error) {
	var r responsesRequest
	errs := []error{decodeStrictly(body, &r)}
	switch encrypted := slices.Contains(r.Include, "reasoning.encrypted_content"); {
	case r.Model == NoReasoning && encrypted:
		return Request{}, ruleError{Reply{Status: http.StatusBadRequest, Text: "Encrypted content is not supported with this model."}}
	case r.Store == nil || *r.Store || r.Model != NoReasoning && !encrypted:
		errs = append(errs, errors.New("the conversation would be stored, or its reasoning lost"))
	}
	c := conversation{Request: Request{Model: r.Model, System: r.Instructions}}
	for _, t := range r.Tools {
		errs = append(errs, c.tool(t.Name, t.Parameters))
		if t.Type != "function" || t.Strict == nil || *t.Strict {
			errs = append(errs, fmt.Errorf("%s is no function, or is strict although its schema is not", t.Name))
		}
	}
	var turn []json.RawMessage // the model's items since the user's last
	var last responsesItem
	for _, raw := range r.Input {
		var item responsesItem
		errs = append(errs, decodeStrictly(raw, &item))
		theirs := item.Role == "user" || item.Type == "function_call_output"
		switch {
		case theirs && last.Type == "reasoning":
			errs = append(errs, fmt.Errorf("item %s of type reasoning was provided without its required following item", last.ID))
		case theirs && len(turn) > 0:
			errs, turn = append(errs, signed.check(item.CallID, turn)), nil
		case !theirs:
			if len(turn) == 0 {
				c.News, errs = nil, append(errs, c.settled())
			}
			turn = append(turn, raw)
		}
		errs, last = append(errs, item.addTo(&c)), item
	}
	return c.Request, errors.Join(append(errs, c.end())...)
}

func (item responsesItem) addTo(c *conversation) error {
	switch {
	case item.Type == "function_call":
		return c.call(item.CallID, item.Name, []byte(item.Arguments))
	case item.Type == "function_call_output":
		return c.result(item.CallID, item.Output)
	case item.Type == "reasoning" && item.Encrypted == signature, item.Role == "assistant" && item.Content != nil:
		return nil
	case item.Role == "user":
		var text string
		err := json.Unmarshal(item.Content, &text)
		c.hear(text)
		return errors.Join(err, c.settled())
	}
	return fmt.Errorf("the item %q of type %q is not found or not whole", item.ID, item.Type)
}

func (responses) reply(model string, r Reply, ids []string) (answer, turn any) {
	output := []object{}
	think := func(i int) {
		if r.Thinking && model != NoReasoning {
			output = append(output, object{"type": "reasoning", "id": fmt.Sprint("rs_", i), "summary": []object{}, "encrypted_content": signature})
		}
	}
	think(0)
	part := object{"type": "output_text", "text": r.Text, "annotations": []object{}}
	if r.Declined {
		part = object{"type": "refusal", "refusal": r.Text}
	}
	if r.Text != "" {
		output = append(output, object{"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "phase": "commentary", "content": []object{part}})
	}
	for i, c := range r.Calls {
		if i > 0 {
			think(i)
		}
		output = append(output, object{"type": "function_call", "id": fmt.Sprint("fc_", i), "call_id": ids[i], "name": c.Name, "arguments": c.Arguments, "status": "completed"})
	}
	response := object{
		"id": "resp_1", "object": "response", "model": model, "status": "completed", "error": nil, "incomplete_details": nil, "output": output,
		"usage": object{"input_tokens": r.Read, "output_tokens": OutputTokens, "input_tokens_details": object{"cached_tokens": CachedTokens}},
	}
	if r.CutOff {
		response["status"], response["incomplete_details"] = "incomplete", object{"reason": "max_output_tokens"}
	}
	return response, output
}
