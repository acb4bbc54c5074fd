package sourcemap

import (
	"bytes"
	"fmt"
	"testing"
)

const (
	plain   = `{"version":3,"sources":["../src/a.js","webpack://app/./lib/b.js?1f"],"ignoreList":[1,7],"mappings":"AAAA,UACE;;ACCF"}`
	indexed = `{"version":3,"sections":[{"offset":{"line":0,"column":0},"map":` + plain + `},
		{"offset":{"line":5,"column":100},"map":{"version":3,"sourceRoot":"/home/app","sources":["c.ts"],"mappings":"AAAA;AACA,KACA"}}]}`
)

func TestFind(t *testing.T) {
	for _, c := range []struct {
		name, data   string
		line, column int
		want         string
	}{
		{"first character", plain, 0, 3, "src/a.js:1:1 false"},
		{"second segment", plain, 0, 10, "src/a.js:2:3 false"},
		{"line without mappings", plain, 1, 0, ""},
		{"past the last segment", plain, 2, 50, "lib/b.js:3:1 true"},
		{"past the last line", plain, 3, 0, ""},
		{"guarded", "\uFEFF)]}'\r\n" + plain, 0, 0, "src/a.js:1:1 false"},
		{"first section", indexed, 0, 12, "src/a.js:2:3 false"},
		{"before a section", indexed, 5, 99, ""},
		{"section's first line", indexed, 5, 100, "/home/app/c.ts:1:1 false"},
		{"section's later line", indexed, 6, 5, "/home/app/c.ts:3:1 false"},
		{"source out of range", `{"version":3,"sources":["a"],"mappings":"AKAA"}`, 0, 0, ""},
	} {
		m, err := Parse("http://localhost/assets/main.js.map", []byte(c.data))
		if err != nil {
			t.Fatal(c.name, err)
		}
		got := ""
		if o, ok := m.Find(c.line, c.column); ok {
			got = fmt.Sprintf("%s:%d:%d %v", o.File, o.Line, o.Column, o.Library)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestSizeLimit(t *testing.T) {
	padded := append([]byte(plain), bytes.Repeat([]byte(" "), MaxBytes+1-len(plain))...)
	if _, err := Parse("", padded); err == nil {
		t.Error("a map over the limit was read")
	}
}

func TestDefined(t *testing.T) {
	for line, column := range map[string]int{
		"export async function total(a) {": 28, "export function total(a) {": 1, "const total = (a) => {": 15, "  total(a) {": 8, "{ other: () => 1, total: function () {": 35,
	} {
		if got := (Original{Line: 2, Column: column, text: "\n" + line}).Defined("e"); got != "total" {
			t.Errorf("%s: got %q", line, got)
		}
	}
	if got := (Original{Line: 1, Column: 31, text: "function total() { return map((a) => a) }"}).Defined(""); got != "" {
		t.Errorf("a callback is named %q", got)
	}
}

func TestRewrite(t *testing.T) {
	got := Rewrite("Error: no\n    at f (http://h/(app)/a.js:1:5)\n    at Array.map (<anonymous>)\n    at async http://h/b.js:2:1 and more", func(frames []Frame) []string {
		return []string{fmt.Sprint(frames)}
	})
	if want := "Error: no\n    at [{f  http://h/(app)/a.js 0 4} {  http://h/b.js 1 0}] and more"; got != want {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{plain, indexed, "<html>", `{"sections":[{}]}`, `{"mappings":"DDDD,////"}`, `{"sources":[null],"sourcesContent":[null,"x"],"mappings":"AADD"}`} {
		f.Add(seed, 0, 0)
	}
	f.Fuzz(func(t *testing.T, data string, line, column int) {
		m, err := Parse("", []byte(data))
		if err != nil {
			return
		}
		if o, ok := m.Find(line, column); ok && (o.Line < 1 || o.Column < 1) {
			t.Errorf("found %+v", o)
		}
	})
}
