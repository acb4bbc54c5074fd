// Package args derives a tool's JSON Schema and its decoding from the tags of a
// struct. It takes arguments in the loose forms in which models send them.
package args

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
)

// Param is one argument, as its struct field's tags declare it:
//
//	arg:"name[,required]"  help:"…"  enum:"a,b"  default:"a"  min:"0"  max:"9"
//	null:"a" is the value that an explicit null stands for
//	strict:"true" takes only a string, where a number would be misread
//	doc:"…" is for the reference alone, and costs a model no tokens
type Param struct {
	Name, Help, Doc  string
	Required, Strict bool
	Enum             []string
	Default, Null    string
	Min, Max         *float64
	Index            []int
	Type             reflect.Type
	Fields           []Param // of the struct that it lists or points to
}

// ParamsOf returns the arguments that a struct declares.
func ParamsOf(t reflect.Type) []Param {
	var params []Param
	for _, f := range reflect.VisibleFields(t) {
		tag, ok := f.Tag.Lookup("arg")
		if !ok {
			continue
		}
		p := Param{Help: f.Tag.Get("help"), Doc: f.Tag.Get("doc"), Default: f.Tag.Get("default"), Null: f.Tag.Get("null"), Index: f.Index, Type: f.Type}
		p.Strict = f.Tag.Get("strict") != ""
		p.Name, p.Required = strings.CutSuffix(tag, ",required")
		if enum := f.Tag.Get("enum"); enum != "" {
			p.Enum = strings.Split(enum, ",")
		}
		p.Min, p.Max = bound(f.Tag.Get("min")), bound(f.Tag.Get("max"))
		if kind := f.Type.Kind(); (kind == reflect.Slice || kind == reflect.Pointer) && f.Type.Elem().Kind() == reflect.Struct {
			p.Fields = ParamsOf(f.Type.Elem())
		}
		params = append(params, p)
	}
	return params
}

func bound(tag string) *float64 {
	if n, err := strconv.ParseFloat(tag, 64); err == nil {
		return &n
	}
	return nil
}

// schema is the subset of JSON Schema that OpenAI, Anthropic and Gemini all accept.
type schema struct {
	Type        string      `json:"type"`
	Description string      `json:"description,omitempty"`
	Enum        []string    `json:"enum,omitempty"`
	Default     any         `json:"default,omitempty"`
	Items       *schema     `json:"items,omitempty"`
	Properties  *properties `json:"properties,omitempty"`
	Required    []string    `json:"required,omitempty"`
	Additional  any         `json:"additionalProperties,omitempty"` // a schema, or true
}

// properties keep the order of their declaration.
type properties []Param

func (ps properties) MarshalJSON() ([]byte, error) {
	var parts [][]byte
	for _, p := range ps {
		s := p.schema(p.Type)
		s.Description = p.Help
		switch {
		case p.Default == "":
		case s.Type == "string":
			s.Default = p.Default
		default:
			s.Default = json.RawMessage(p.Default)
		}
		value, err := json.Marshal(s)
		if err != nil {
			return nil, err
		}
		parts = append(parts, append([]byte(strconv.Quote(p.Name)+":"), value...))
	}
	return []byte("{" + string(bytes.Join(parts, []byte(","))) + "}"), nil
}

func objectSchema(params []Param) *schema {
	s := &schema{Type: "object", Properties: (*properties)(&params)}
	for _, p := range params {
		if p.Required {
			s.Required = append(s.Required, p.Name)
		}
	}
	return s
}

// TypeName is the argument's type in words, for the reference.
func (p Param) TypeName() string {
	name, list := p.ItemType()
	if list {
		return "list of " + name + "s"
	}
	return name
}

// ItemType is the argument's type in JSON Schema or, for a list, that of its items.
func (p Param) ItemType() (name string, list bool) {
	s := p.schema(p.Type)
	if s.Items != nil {
		return s.Items.Type, true
	}
	return s.Type, false
}

func (p Param) schema(t reflect.Type) *schema {
	switch t.Kind() {
	case reflect.Pointer:
		return p.schema(t.Elem())
	case reflect.Bool:
		return &schema{Type: "boolean"}
	case reflect.Int:
		return &schema{Type: "integer"}
	case reflect.Float64:
		return &schema{Type: "number"}
	case reflect.Slice:
		return &schema{Type: "array", Items: p.schema(t.Elem())}
	case reflect.Struct:
		return objectSchema(p.Fields)
	case reflect.Map:
		s := objectSchema(nil)
		s.Additional = true
		if t.Elem().Kind() == reflect.String {
			s.Additional = &schema{Type: "string"}
		}
		return s
	default:
		return &schema{Type: "string", Enum: p.Enum}
	}
}

// Schema returns the JSON Schema of a tool that has these arguments.
func Schema(params []Param) json.RawMessage {
	raw, _ := json.Marshal(objectSchema(params)) // plain data
	return raw
}
