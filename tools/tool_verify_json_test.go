package tools

import "testing"

func TestJSONSubset(t *testing.T) {
	for _, c := range [][3]string{
		{`{}`, `{"a": 1}`, ""},
		{`{"a": 1}`, `{"a": 1.0, "b": 2}`, ""},
		{`{"a": 1}`, `[{"a": 2}, {"a": 1}]`, ""},
		{`{"a": [{}, {"b": 1}]}`, `{"a": [{"b": 1}, {"b": 2}]}`, ""},
		{`{"a": []}`, `{"a": []}`, ""},
		{`{"a": []}`, `{"a": [1]}`, "a is [1], not []"},
		{`{"a": [1, 1]}`, `{"a": [1, 2]}`, "a has no item like 1: it is [1,2]"},
		{`{"a": 1}`, `{"a": "1"}`, `a is "1", not 1`},
		{`{"a": null}`, `{}`, `the body has no "a": it is {}`},
		{`{"a": {"b": true}}`, `{"a": {"b": {}}}`, "a.b is {}, not true"},
	} {
		want, _ := decodeJSON([]byte(c[0]))
		got, _ := decodeJSON([]byte(c[1]))
		if d := bodyDifference(want, got); d != c[2] {
			t.Errorf("%s in %s: got %q, want %q", c[0], c[1], d, c[2])
		}
	}
}
