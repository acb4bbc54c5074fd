package tools

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/axwright/axwright/internal/plainjson"
)

// decodeJSON keeps numbers as text, since ids can be too long for a float.
func decodeJSON(data []byte) (value any, err error) {
	if data = bytes.TrimPrefix(data, []byte("\uFEFF")); !json.Valid(data) {
		return nil, errors.New("not JSON")
	}
	d := json.NewDecoder(bytes.NewReader(data))
	d.UseNumber()
	err = d.Decode(&value)
	return value, err
}

func briefJSON(value any) string { return inline(plainjson.Line(value), 300) }

// bodyDifference is difference for a whole body. The subset is an object, so
// of a list it describes one item.
func bodyDifference(want, got any) string {
	if _, isList := got.([]any); isList {
		want = []any{want}
	}
	return difference("the body", want, got)
}

// difference says where got falls short of want, or returns "". Objects may
// have more keys, and lists more items and another order.
func difference(path string, want, got any) string {
	switch want := want.(type) {
	case map[string]any:
		have, ok := got.(map[string]any)
		if !ok {
			break
		}
		for _, key := range slices.Sorted(maps.Keys(want)) {
			value, ok := have[key]
			if !ok {
				return fmt.Sprintf("%s has no %s: it is %s", path, quote(key, 60), briefJSON(got))
			}
			inner := path + "." + inline(key, 60)
			if path == "the body" {
				inner = inline(key, 60)
			}
			if d := difference(inner, want[key], value); d != "" {
				return d
			}
		}
		return ""
	case []any:
		// An empty list would be a subset of any, and is never meant so.
		if have, ok := got.([]any); ok && (len(want) > 0 || len(have) == 0) {
			if i := unmatched(want, have); i >= 0 {
				return fmt.Sprintf("%s has no item like %s: it is %s", path, briefJSON(want[i]), briefJSON(got))
			}
			return ""
		}
	case json.Number:
		if have, ok := got.(json.Number); ok && sameNumber(want, have) {
			return ""
		}
	default:
		if want == got {
			return ""
		}
	}
	return fmt.Sprintf("%s is %s, not %s", path, briefJSON(got), briefJSON(want))
}

func sameNumber(a, b json.Number) bool {
	x, _, errA := big.ParseFloat(string(a), 10, 200, big.ToNearestEven)
	y, _, errB := big.ParseFloat(string(b), 10, 200, big.ToNearestEven)
	return a == b || errA == nil && errB == nil && x.Cmp(y) == 0
}

// unmatched gives each wanted item one of its own, and returns the index of the
// first that gets none, or -1.
func unmatched(want, have []any) int {
	takenBy := map[int]int{}
	var assign func(i int, tried map[int]bool) bool
	assign = func(i int, tried map[int]bool) bool {
		var taken []int
		for j, item := range have {
			if tried[j] || difference("", want[i], item) != "" {
				continue
			}
			if _, ok := takenBy[j]; !ok {
				takenBy[j] = i
				return true
			}
			taken = append(taken, j)
		}
		// Another wanted item may have a second choice.
		for _, j := range taken {
			if !tried[j] {
				tried[j] = true
				if assign(takenBy[j], tried) {
					takenBy[j] = i
					return true
				}
			}
		}
		return false
	}
	for i := range want {
		if !assign(i, map[int]bool{}) {
			return i
		}
	}
	return -1
}
