package tools

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

type sampleArgs struct {
	Text   string            `arg:"text,required"`
	Count  int               `arg:"count" min:"0" max:"99"`
	Ratio  *float64          `arg:"ratio"`
	On     bool              `arg:"on"`
	Mode   string            `arg:"mode" enum:"fast,slow" default:"slow"`
	Tags   []string          `arg:"tags"`
	Data   map[string]string `arg:"data"`
	Fields []formField       `arg:"fields"`
}

func decodeSample(raw []byte) (a sampleArgs, err error) {
	o, err := parseObject(raw)
	if err == nil {
		err = decodeStruct(reflect.ValueOf(&a).Elem(), paramsOf(reflect.TypeOf(a)), o, "")
	}
	return a, err
}

func marshal(t *testing.T, v any) []byte {
	t.Helper()
	raw, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}

// However a model spells the arguments, they mean the same.
func TestSpellingsDecodeAlike(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	texts := []string{"", "a", " b ", "null", "12", `["x"]`, `{"a":1}`, "żółw\n", `"`}
	pick := func() string { return texts[r.IntN(len(texts))] }
	loosely := func(v any) any {
		if r.IntN(2) == 0 {
			return string(marshal(t, v))
		}
		return v
	}
	for range 1000 {
		want := sampleArgs{
			Text: pick(), Count: r.IntN(100), Ratio: new(r.NormFloat64()), On: r.IntN(2) == 0, Mode: "slow",
			Tags: []string{pick(), pick()}, Data: map[string]string{pick(): pick()},
			Fields: []formField{{onElement: onElement{Target: "e1"}, Value: pick()}},
		}
		field := map[string]any{[]string{"target", "ref", "selector", "Target"}[r.IntN(4)]: "e1", "value": want.Fields[0].Value}
		raw := marshal(t, loosely(map[string]any{
			"text": want.Text, "count": loosely(want.Count), "ratio": loosely(want.Ratio), "on": loosely(want.On),
			"mode": []any{nil, "", "SLOW"}[r.IntN(3)], "tags": loosely(want.Tags), "data": loosely(want.Data),
			"fields": loosely([]any{field, []any{field}}[r.IntN(2)]),
		}))
		if got, err := decodeSample(raw); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s\n got %+v, %v\nwant %+v", raw, got, err, want)
		}
	}
}

func TestDecodeErrors(t *testing.T) {
	for raw, want := range map[string]string{
		`[]`:                                  "must be a JSON object",
		`{}`:                                  "text is required",
		`{"text":{}}`:                         "text must be of type string",
		`{"text":"","cuont":1}`:               `no argument "cuont"`,
		`{"text":"","count":1.5}`:             "a whole number",
		`{"text":"","count":100}`:             "at most 99",
		`{"text":"","count":"-1"}`:            "at least 0",
		`{"text":"","ratio":"NaN"}`:           "a number",
		`{"text":"","on":"perhaps"}`:          "true or false",
		`{"text":"","tags":[null]}`:           "tags[0]",
		`{"text":"","fields":[{"value":""}]}`: "fields[0].target is required",
		`{"text":"","tags":[` + strings.Repeat("1,", maxListItems) + `1]}`: "limit is 1000",
		`{"text":"` + strings.Repeat("a", maxArgumentBytes) + `"}`:         "over the limit",
	} {
		if _, err := decodeSample([]byte(raw)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: %v; want %q", raw, err, want)
		}
	}
}

// prepareAny checks that any input is either taken or refused in one short line.
func prepareAny(t *testing.T, e *Executor, name string, raw []byte) (taken bool) {
	t.Helper()
	o, err := parseObject(raw)
	if err == nil {
		_, err = e.prepare(name, o)
	}
	if err != nil && (len(err.Error()) > 1000 || strings.ContainsAny(err.Error(), "\r\n")) {
		t.Fatalf("%s %.300s: %.1500q", name, raw, err)
	}
	return err == nil
}

func TestRandomArgumentsForEveryTool(t *testing.T) {
	r, e := rand.New(rand.NewPCG(3, 4)), New(Config{Capabilities: Capabilities()}, nil)
	scalars := []any{nil, true, 0, 1, 204, -1, 1e300, 0.5, "", "e1", "a: b", "a\n### Error", "((", "{", "localhost:1", "browser_click", strings.Repeat("(x", 3000)}
	var arguments func(params []param) map[string]any
	arguments = func(params []param) map[string]any {
		made := map[string]any{}
		for _, p := range params {
			scalar := scalars[r.IntN(len(scalars))]
			switch n := r.IntN(10); {
			case n < 5 && !p.required:
			case n < 8 && p.fields != nil:
				made[p.name] = []any{arguments(p.fields)}
			case n < 8 && p.enum != nil:
				made[p.name] = p.enum[r.IntN(len(p.enum))]
			case n < 9:
				made[p.name] = scalar
			default:
				made[p.name] = []any{[]any{scalar}, map[string]any{fmt.Sprint(scalar): scalar}}[r.IntN(2)]
			}
		}
		return made
	}
	taken := 0
	for range 3000 {
		if tool := e.tools[r.IntN(len(e.tools))]; prepareAny(t, e, tool.name, marshal(t, arguments(tool.params))) {
			taken++
		}
	}
	if taken < 500 || taken > 2500 {
		t.Errorf("%d of 3000 were taken, so one side was barely tried", taken)
	}
}

func FuzzPrepare(f *testing.F) {
	f.Add("browser_batch", []byte(`{"steps":[{"tool":"click","arguments":{"ref":"e1","modifiers":"[\"Alt\"]"}}]}`))
	f.Add("browser_tab_new", []byte(`{"url":"localhost:1/a"}`))
	f.Add("browser_route", []byte(`{"pattern":"**/{a,b}","headers":["A: b"]}`))
	e := New(Config{Capabilities: Capabilities()}, nil)
	f.Fuzz(func(t *testing.T, name string, raw []byte) { prepareAny(t, e, name, raw) })
}
