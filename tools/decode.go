package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

// Limits on what a call may carry.
const (
	maxArgumentBytes = 16 << 20
	maxListItems     = 1000
)

// object is arguments that have not been decoded yet.
type object map[string]json.RawMessage

// target is a ref or a selector; it is checked as it is decoded.
type target string

func parseObject(raw json.RawMessage) (object, error) {
	if len(raw) > maxArgumentBytes {
		return nil, fmt.Errorf("the arguments are over the limit of %d MB. Put large content in a file", maxArgumentBytes>>20)
	}
	var o object
	if raw = unwrap(raw, '{'); len(raw) > 0 && json.Unmarshal(raw, &o) != nil {
		return nil, fmt.Errorf("the arguments must be a JSON object, not %s", excerpt(raw))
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

func excerpt(raw []byte) string { return axtree.Inline(axtree.Clip(string(raw), 60)) }

func isNull(raw json.RawMessage) bool { return len(raw) == 0 || string(raw) == "null" }

// canonical renames aliases, and refuses what the tool does not know: an
// ignored argument would be a success that did not happen.
func canonical(params []param, args object, path string) (object, error) {
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.name
	}
	known := object{}
	// Backwards, so that "target" beats "selector" and "ref".
	for _, key := range slices.Backward(slices.Sorted(maps.Keys(args))) {
		i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, key) })
		if i < 0 {
			i = slices.Index(names, argumentAliases[key])
		}
		switch {
		case i < 0 && isNull(args[key]):
		case i < 0 && len(names) == 0:
			// Some clients cannot send an empty object, and make up a key.
		case i < 0:
			return nil, fmt.Errorf("there is no argument %s. Use %s", axtree.Quote(path+axtree.Clip(key, 60)), strings.Join(names, ", "))
		case isNull(known[names[i]]) || string(known[names[i]]) == `""` || key == names[i] && len(args[key]) > 2 && !isNull(args[key]):
			known[names[i]] = args[key]
		}
	}
	return known, nil
}

func decodeStruct(v reflect.Value, params []param, args object, path string) error {
	args, err := canonical(params, args, path)
	if err != nil {
		return err
	}
	for _, p := range params {
		raw, given := args[p.name]
		// Models fill optional arguments with empty strings.
		blank := string(raw) == `""` && !p.required && p.typ != reflect.TypeFor[*string]()
		switch {
		case given && isNull(raw) && p.null != "":
			raw = json.RawMessage(strconv.Quote(p.null))
		case !isNull(raw) && !blank:
		case p.required:
			return fmt.Errorf("%s%s is required", path, p.name)
		case p.fallback == "":
			continue
		default:
			raw = json.RawMessage(strconv.Quote(p.fallback))
		}
		if err := p.decode(v.FieldByIndex(p.index), raw, path+p.name); err != nil {
			return err
		}
	}
	return nil
}

func (p param) decode(v reflect.Value, raw json.RawMessage, path string) error {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		return p.decode(v.Elem(), raw, path)
	case reflect.Slice:
		return p.decodeList(v, raw, path)
	case reflect.Struct, reflect.Map:
		return p.decodeObject(v, raw, path)
	default:
		return p.decodeScalar(v, raw, path)
	}
}

func (p param) decodeList(v reflect.Value, raw json.RawMessage, path string) error {
	var items []json.RawMessage
	if json.Unmarshal(unwrap(raw, '['), &items) != nil {
		items = []json.RawMessage{raw} // one item, without its brackets
	}
	if len(items) > maxListItems {
		return fmt.Errorf("%s has %d items, and the limit is %d. Split the call", path, len(items), maxListItems)
	}
	v.Set(reflect.MakeSlice(v.Type(), len(items), len(items)))
	for i, item := range items {
		if err := p.decode(v.Index(i), item, fmt.Sprintf("%s[%d]", path, i)); err != nil {
			return err
		}
	}
	return nil
}

func (p param) decodeObject(v reflect.Value, raw json.RawMessage, path string) error {
	o, err := parseObject(raw)
	switch {
	case err != nil:
		return fmt.Errorf("%s must be an object, not %s", path, excerpt(raw))
	case v.Kind() == reflect.Struct:
		return decodeStruct(v, p.fields, o, path+".")
	case v.Type() == reflect.TypeFor[object]():
		v.Set(reflect.ValueOf(o))
		return nil
	}
	v.Set(reflect.MakeMap(v.Type()))
	for key, item := range o {
		value := reflect.New(v.Type().Elem()).Elem()
		if err := p.decode(value, item, path+"."+axtree.Inline(axtree.Clip(key, 60))); err != nil {
			return err
		}
		v.SetMapIndex(reflect.ValueOf(key), value)
	}
	return nil
}

// decodeScalar takes any of a string, a number and a boolean for any other.
func (p param) decodeScalar(v reflect.Value, raw json.RawMessage, path string) error {
	text := string(raw)
	wrong := func(want string) error { return fmt.Errorf("%s must be %s, not %s", path, want, excerpt(raw)) }
	if isNull(raw) || raw[0] == '{' || raw[0] == '[' || raw[0] == '"' && json.Unmarshal(raw, &text) != nil {
		return wrong("of type " + p.schema(v.Type()).Type)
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
		case err != nil || math.IsNaN(n) || math.Abs(n) > math.MaxInt32 && (p.max == nil || n < 0):
			return wrong("a number")
		case p.min != nil && n < *p.min:
			return wrong(fmt.Sprintf("at least %v", *p.min))
		case p.max != nil && n > *p.max:
			return wrong("at most " + strconv.FormatFloat(*p.max, 'f', -1, 64))
		case v.Kind() == reflect.Float64:
			v.SetFloat(n)
		case n != math.Trunc(n):
			return wrong("a whole number")
		default:
			v.SetInt(int64(n))
		}
	default:
		if p.enum != nil {
			i := slices.IndexFunc(p.enum, func(e string) bool { return strings.EqualFold(e, word) })
			if i < 0 {
				return wrong("one of " + strings.Join(p.enum, ", "))
			}
			text = p.enum[i]
		}
		if v.Type() == reflect.TypeFor[target]() {
			if err := cdp.CheckTarget(word); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
			text = word
		}
		v.SetString(text)
	}
	return nil
}
