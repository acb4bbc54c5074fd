package args

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

type formField struct {
	Target string `arg:"target,required"`
	Value  string `arg:"value,required"`
}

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
	o, err := Parse(raw)
	if err == nil {
		err = Decode(reflect.ValueOf(&a).Elem(), ParamsOf(reflect.TypeOf(a)), o, "")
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
			Fields: []formField{{Target: "e1", Value: pick()}},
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
		`{"text":"","tags":[` + strings.Repeat("1,", MaxItems) + `1]}`: "limit is 1000",
		`{"text":"` + strings.Repeat("a", MaxBytes) + `"}`:             "over the limit",
	} {
		if _, err := decodeSample([]byte(raw)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80s: %v; want %q", raw, err, want)
		}
	}
}
