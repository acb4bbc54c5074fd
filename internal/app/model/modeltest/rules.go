package modeltest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
)

// The model's reasoning, and what it is signed with.
const thought, signature = "Let me <see>.", "c2lnbmVk"

// signedTurns are the turns that came with reasoning, by the ID of their first call.
type signedTurns map[string]any

// check demands that the turn which holds a call has come back whole and in order.
func (s signedTurns) check(callID string, turn any) error {
	if sent, ok := s[callID]; ok && !reflect.DeepEqual(plain(sent), plain(turn)) {
		return fmt.Errorf("the turn of %s must come back with its reasoning, as %v, and not as %v", callID, plain(sent), plain(turn))
	}
	return nil
}

func plain(value any) (decoded any) {
	text, _ := json.Marshal(value) // it was JSON, or is about to be
	_ = json.Unmarshal(text, &decoded)
	return decoded
}

var identifier = regexp.MustCompile(`^[\w-]{1,64}$`)

// conversation applies the rules that all the APIs have.
type conversation struct {
	Request
	ids, unanswered []string
}

// decodeStrictly rejects fields that the API does not have.
func decodeStrictly(body []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	return decoder.Decode(into)
}

func (c *conversation) tool(name string, schema json.RawMessage) error {
	var s struct{ Type string }
	if json.Unmarshal(schema, &s) != nil || s.Type != "object" {
		return fmt.Errorf("the schema of %s is not of type object: %s", name, schema)
	}
	if !identifier.MatchString(name) || slices.Contains(c.Tools, name) {
		return fmt.Errorf("the tool name %q is invalid or not unique", name)
	}
	c.Tools = append(c.Tools, name)
	return nil
}

func (c *conversation) call(id, name string, arguments []byte) error {
	if !identifier.MatchString(id) || slices.Contains(c.ids, id) || !identifier.MatchString(name) {
		return fmt.Errorf("the call %q of %q has an invalid or repeated ID, or an invalid name", id, name)
	}
	if !json.Valid(arguments) || arguments[0] != '{' {
		return fmt.Errorf("the arguments of %s are not an object: %s", id, arguments)
	}
	c.ids, c.unanswered = append(c.ids, id), append(c.unanswered, id)
	return nil
}

func (c *conversation) result(id, text string) error {
	i := slices.Index(c.unanswered, id)
	if i < 0 {
		return fmt.Errorf("the result for %q answers no call of the turn before", id)
	}
	c.unanswered = slices.Delete(c.unanswered, i, i+1)
	c.hear(text)
	return nil
}

func (c *conversation) hear(text string) {
	c.Texts, c.News = append(c.Texts, text), append(c.News, text)
}

// settled must hold before anything but a result.
func (c *conversation) settled() error {
	if len(c.unanswered) > 0 {
		return fmt.Errorf("the calls %q are not followed by their results", c.unanswered)
	}
	return nil
}

func (c *conversation) end() error {
	if c.Model == "" || len(c.News) == 0 {
		return errors.New("a request needs a model, and must end with the user's turn")
	}
	return c.settled()
}
