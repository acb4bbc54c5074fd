package tools

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
)

// param is one argument, as its struct field's tags declare it:
//
//	arg:"name[,required]"  help:"…"  enum:"a,b"  default:"a"  min:"0"  max:"9"
//	null:"a" is the value that an explicit null stands for
//	doc:"…" is for the reference alone, and costs a model no tokens
type param struct {
	name, help, doc string
	required        bool
	enum            []string
	fallback, null  string
	min, max        *float64
	index           []int
	typ             reflect.Type
	fields          []param // of the struct that it lists or points to
}

func paramsOf(t reflect.Type) []param {
	var params []param
	for _, f := range reflect.VisibleFields(t) {
		tag, ok := f.Tag.Lookup("arg")
		if !ok {
			continue
		}
		p := param{help: f.Tag.Get("help"), doc: f.Tag.Get("doc"), fallback: f.Tag.Get("default"), null: f.Tag.Get("null"), index: f.Index, typ: f.Type}
		p.name, p.required = strings.CutSuffix(tag, ",required")
		if enum := f.Tag.Get("enum"); enum != "" {
			p.enum = strings.Split(enum, ",")
		}
		p.min, p.max = bound(f.Tag.Get("min")), bound(f.Tag.Get("max"))
		if kind := f.Type.Kind(); (kind == reflect.Slice || kind == reflect.Pointer) && f.Type.Elem().Kind() == reflect.Struct {
			p.fields = paramsOf(f.Type.Elem())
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
	Default     string      `json:"default,omitempty"`
	Items       *schema     `json:"items,omitempty"`
	Properties  *properties `json:"properties,omitempty"`
	Required    []string    `json:"required,omitempty"`
	Additional  any         `json:"additionalProperties,omitempty"` // a schema, or true
}

// properties keep the order of their declaration.
type properties []param

func (ps properties) MarshalJSON() ([]byte, error) {
	var parts [][]byte
	for _, p := range ps {
		s := p.schema(p.typ)
		s.Description, s.Default = p.help, p.fallback
		value, err := json.Marshal(s)
		if err != nil {
			return nil, err
		}
		parts = append(parts, append([]byte(strconv.Quote(p.name)+":"), value...))
	}
	return []byte("{" + string(bytes.Join(parts, []byte(","))) + "}"), nil
}

func objectSchema(params []param) *schema {
	s := &schema{Type: "object", Properties: (*properties)(&params)}
	for _, p := range params {
		if p.required {
			s.Required = append(s.Required, p.name)
		}
	}
	return s
}

func (p param) schema(t reflect.Type) *schema {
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
		return objectSchema(p.fields)
	case reflect.Map:
		s := objectSchema(nil)
		if s.Additional = true; t.Elem().Kind() == reflect.String {
			s.Additional = &schema{Type: "string"}
		}
		return s
	default:
		return &schema{Type: "string", Enum: p.enum}
	}
}

func schemaOf(params []param) json.RawMessage {
	raw, _ := json.Marshal(objectSchema(params)) // plain data
	return raw
}
