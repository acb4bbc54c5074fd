package model

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/sjson"
)

// Object returns the call's arguments as a JSON object. It accepts what small
// models often write instead: nothing, or the object inside a JSON string.
func (c Call) Object() (json.RawMessage, error) {
	text := strings.TrimSpace(c.Arguments)
	var inner string
	if json.Unmarshal([]byte(text), &inner) == nil {
		text = strings.TrimSpace(inner)
	}
	if text == "" {
		return json.RawMessage("{}"), nil
	}
	var raw json.RawMessage
	if err := json.Unmarshal([]byte(text), &raw); err != nil {
		return nil, fmt.Errorf("the arguments are not valid JSON (%w)", err)
	}
	if raw[0] != '{' {
		return nil, errors.New("the arguments are not a JSON object")
	}
	return raw, nil
}

var toolName = regexp.MustCompile(`^[\w-]{1,64}$`)

// echo is the call as it goes back in the history. Providers reject a whole
// conversation over a malformed call, even one that their own model made.
func (c Call) echo() (name string, arguments json.RawMessage) {
	if name = c.Name; !toolName.MatchString(name) {
		name = "invalid_name"
	}
	arguments, err := c.Object()
	if err != nil {
		arguments = json.RawMessage("{}")
	}
	return name, arguments
}

// addCall adds a call to a turn, and returns it. It gets an ID if it has none or
// shares one, as some local servers leave them.
func (m *Message) addCall(c Call) Call {
	if c.ID == "" || slices.ContainsFunc(m.Calls, func(other Call) bool { return other.ID == c.ID }) {
		c.ID = "call_" + rand.Text()
	}
	m.Calls = append(m.Calls, c)
	return c
}

// mend sets members of a block that goes back, and keeps the others.
func mend(block string, members map[string]any) json.RawMessage {
	for name, value := range members {
		block, _ = sjson.Set(block, name, value) // it is an object, and the names are plain
	}
	return json.RawMessage(block)
}

// silence stands for an empty turn, which no API takes back.
const silence = "(nothing)"
