package args

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/axtree"
)

// Limits on what a call may carry.
const (
	MaxBytes = 16 << 20
	MaxItems = 1000
)

// Object is arguments that have not been decoded yet.
type Object map[string]json.RawMessage

// Word is a type of string that is trimmed and checked as it is decoded.
type Word interface{ Check() error }

// Aliases are the names that older clients use. They apply to any tool that has the new name and not the old.
var Aliases = map[string]string{
	"ref":           "target",
	"selector":      "target",
	"startRef":      "startTarget",
	"startSelector": "startTarget",
	"endRef":        "endTarget",
	"endSelector":   "endTarget",
	"includeStatic": "static",
	// A batch's steps, as MCP spells a call.
	"calls": "steps",
	"name":  "tool",
	"args":  "arguments",
}

// Parse splits a call's arguments.
func Parse(raw json.RawMessage) (Object, error) {
	if len(raw) > MaxBytes {
		return nil, fmt.Errorf("the arguments are over the limit of %d MB. Put large content in a file", MaxBytes>>20)
	}
	var o Object
	if raw = unwrap(raw, '{'); len(raw) > 0 && json.Unmarshal(raw, &o) != nil {
		return nil, fmt.Errorf("the arguments must be a JSON object, not %s", shapeOf(raw))
	}
	return o, nil
}

// unwrap undoes a model's habit of sending a list or object as a string.
func unwrap(raw json.RawMessage, opening byte) json.RawMessage {
	var inner string
	if raw = bytes.TrimSpace(raw); len(raw) > 0 && raw[0] == '"' && json.Unmarshal(raw, &inner) == nil {
		if text := bytes.TrimSpace([]byte(inner)); len(text) > 0 && text[0] == opening && json.Valid(text) {
			return text
		}
	}
	return raw
}

// Excerpt quotes the start of a value for an error.
func Excerpt(raw []byte) string { return axtree.Inline(axtree.Clip(string(raw), 60)) }

// shapeOf names a value of the wrong shape without quoting it: a password may be anywhere in it.
func shapeOf(raw json.RawMessage) string {
	switch {
	case IsNull(raw):
		return "null"
	case !json.Valid(raw):
		return "malformed JSON"
	case bytes.HasPrefix(raw, []byte(`"{`)), bytes.HasPrefix(raw, []byte(`"[`)):
		return "a string. Send the JSON itself, with every bracket and quote closed"
	}
	return cmp.Or(map[byte]string{'{': "an object", '[': "a list", '"': "a string", 't': "true", 'f': "false"}[raw[0]], "a number")
}

// IsNull reports whether a value is null or missing.
func IsNull(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }

// Canonical renames aliases, and refuses what the tool does not know: an
// ignored argument would be a success that did not happen.
func Canonical(params []Param, args Object, path string) (Object, error) {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	known := Object{}
	// Backwards, so that "target" beats "selector" and "ref".
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(args))) {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
		if i < 0 {
			i = slices.Index(names, Aliases[key])
		}
		switch {
		case i < 0 && IsNull(args[key]):
		case i < 0 && len(names) == 0:
			// Some clients cannot send an empty object, and make up a key.
		case i < 0:
			return nil, fmt.Errorf("there is no argument %s. Use %s", axtree.Quote(path+axtree.Clip(key, 60)), strings.Join(names, ", "))
		case IsNull(known[names[i]]) || string(known[names[i]]) == `""` || key == names[i] && len(args[key]) > 2 && !IsNull(args[key]):
			known[names[i]] = args[key]
		}
	}
	return known, nil
}

// Decode fills the struct v, whose params they are. path begins each name in an error.
func Decode(v reflect.Value, params []Param, args Object, path string) error {
	args, err := Canonical(params, args, path)
	if err != nil {
		return err
	}
	for _, p := range params {
		raw, given := args[p.Name]
		// Models fill optional arguments with empty strings.
		blank := string(raw) == `""` && !p.Required && p.Type != reflect.TypeFor[*string]()
		switch {
		case given && IsNull(raw) && p.Null != "":
			raw = json.RawMessage(strconv.Quote(p.Null))
		case !IsNull(raw) && !blank:
		case p.Required:
			return fmt.Errorf("%s%s is required", path, p.Name)
		case p.Default == "":
			continue
		default:
			raw = json.RawMessage(strconv.Quote(p.Default))
		}
		if err := p.Decode(v.FieldByIndex(p.Index), raw, path+p.Name); err != nil {
			return err
		}
	}
	return nil
}

// Decode fills v with the value of one argument.
func (p Param) Decode(v reflect.Value, raw json.RawMessage, path string) error {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return p.Decode(v.Elem(), raw, path)
	case reflect.Slice:
		return p.decodeList(v, raw, path)
	case reflect.Struct, reflect.Map:
		return p.decodeObject(v, raw, path)
	default:
		return p.decodeScalar(v, raw, path)
	}
}

func (p Param) decodeList(v reflect.Value, raw json.RawMessage, path string) error {
	var items []json.RawMessage
	if json.Unmarshal(unwrap(raw, '['), &items) != nil {
		items = []json.RawMessage{raw} // one item, without its brackets
	}
	if len(items) > MaxItems {
		return fmt.Errorf("%s has %d items, and the limit is %d. Split the call", path, len(items), MaxItems)
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := p.Decode(v.Index(i), item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func (p Param) decodeObject(v reflect.Value, raw json.RawMessage, path string) error {
	o, err := Parse(raw)
	switch {
	case err != nil:
		return fmt.Errorf("%s must be an object, not %s", path, shapeOf(raw))
	case v.Kind() == reflect.Struct:
		return Decode(v, p.Fields, o, path+".")
	case v.Type() == reflect.TypeFor[Object]():
		v.Set(reflect.ValueOf(o))
		return nil
	}
	v.Set(reflect.MakeMap(v.Type()))
	for key, item := range o {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := p.Decode(value, item, path+"."+axtree.Inline(axtree.Clip(key, 60))); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(key), value)
	}
	return nil
}

// decodeScalar takes any of a string, a number and a boolean for any other.
func (p Param) decodeScalar(v reflect.Value, raw json.RawMessage, path string) error {
	text := string(raw)
	wrong := func(want string) error { return fmt.Errorf("%s must be %s, not %s", path, want, Excerpt(raw)) }
	if IsNull(raw) || raw[0] == '{' || raw[0] == '[' || p.Strict && raw[0] != '"' || raw[0] == '"' && json.Unmarshal(raw, &text) != nil {
		return fmt.Errorf("%s must be of type %s, not %s", path, p.schema(v.Type()).Type, shapeOf(raw))
	}
	word := strings.TrimSpace(text)
	switch v.Kind() {
	case reflect.Bool:
		b, err := strconv.ParseBool(strings.ToLower(word))
		if err != nil {
			return wrong("true or false")
		}
		v.SetBool(b)
	case reflect.Int, reflect.Float64:
		n, err := strconv.ParseFloat(word, 64)
		switch {
		case err != nil || math.IsNaN(n) || math.Abs(n) > math.MaxInt32 && (p.Max == nil || n < 0):
			return wrong("a number")
		case p.Min != nil && n < *p.Min:
			return wrong(fmt.Sprintf("at least %v", *p.Min))
		case p.Max != nil && n > *p.Max:
			return wrong("at most " + strconv.FormatFloat(*p.Max, 'f', -1, 64))
		case v.Kind() == reflect.Float64:
			v.SetFloat(n)
		case n != math.Trunc(n):
			return wrong("a whole number")
		default:
			v.SetInt(int64(n))
		}
	default:
		if p.Enum != nil {
			i := slices.IndexFunc(p.Enum, func(e string) bool { return strings.EqualFold(e, word) })
			if i < 0 {
				return wrong("one of " + strings.Join(p.Enum, ", "))
			}
			text = p.Enum[i]
		}
		v.SetString(text)
		if _, isWord := v.Interface().(Word); isWord {
			v.SetString(word)
			if err := v.Interface().(Word).Check(); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return nil
}
