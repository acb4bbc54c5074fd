package scenario

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"
)

//go:embed frame.schema.json
var frame string

// Schema returns a JSON Schema of scenario files that use the given tools.
func Schema(tools []Tool) ([]byte, error) {
	steps := map[string]json.RawMessage{includeKey: json.RawMessage(`{"$ref":"#/definitions/include"}`)}
	var bare []string
	for _, t := range tools {
		var arguments schemaNode
		if err := json.Unmarshal(t.Schema, &arguments); err != nil {
			return nil, fmt.Errorf("the schema of %s: %w", t.Name, err)
		}
		name := strings.TrimPrefix(t.Name, toolPrefix)
		step := arguments.loosened()
		switch len(arguments.Required) {
		case 0:
			bare, step.Type = append(bare, name), []string{"object", "null"}
		case 1:
			if only := step.Properties[arguments.Required[0]]; only.Type != "object" {
				step = &schemaNode{AnyOf: []*schemaNode{step, only}}
			}
		}
		step.Description = t.Description
		steps[name], _ = json.Marshal(step) // plain data
	}
	stepsJSON, _ := json.Marshal(steps)
	bareJSON, _ := json.Marshal(bare)
	whole := strings.NewReplacer(`"TOOLS"`, string(stepsJSON), `"TOOLS WITHOUT ARGUMENTS"`, string(bareJSON)).Replace(frame)
	out, err := json.MarshalIndent(json.RawMessage(whole), "", "  ")
	return append(out, '\n'), err
}

type schemaNode struct {
	Ref         string                 `json:"$ref,omitempty"`
	Type        any                    `json:"type,omitempty"` // a name, or a list of them
	Description string                 `json:"description,omitempty"`
	Enum        []string               `json:"enum,omitempty"`
	Items       *schemaNode            `json:"items,omitempty"`
	Properties  map[string]*schemaNode `json:"properties,omitempty"`
	Required    []string               `json:"required,omitempty"`
	Additional  json.RawMessage        `json:"additionalProperties,omitempty"`
	AnyOf       []*schemaNode          `json:"anyOf,omitempty"`
}

// loosened lets a variable stand for any scalar and a number for a text, and
// closes objects so that an editor marks a misspelt argument.
func (s schemaNode) loosened() *schemaNode {
	switch {
	case s.Type == "object":
		properties := map[string]*schemaNode{}
		for name, p := range s.Properties {
			properties[name] = p.loosened()
		}
		s.Properties = properties
		if s.Additional == nil {
			s.Additional = json.RawMessage("false")
		}
	case s.Items != nil:
		s.Items = s.Items.loosened()
	case s.Type == "string" && s.Enum == nil:
		s.Type = []string{"string", "number", "boolean"}
	case s.Type != nil:
		return &schemaNode{Description: s.Description, AnyOf: []*schemaNode{{Type: s.Type, Enum: s.Enum}, {Ref: "#/definitions/variable"}}}
	}
	return &s
}
