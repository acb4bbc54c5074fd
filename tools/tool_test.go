package tools

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/axwright/axwright/tools/internal/args"
)

// prepareAny checks that any input is either taken or refused in one short line.
func prepareAny(t *testing.T, e *Executor, name string, raw []byte) (taken bool) {
	t.Helper()
	o, err := args.Parse(raw)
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
	var arguments func(params []args.Param) map[string]any
	arguments = func(params []args.Param) map[string]any {
		made := map[string]any{}
		for _, p := range params {
			scalar := scalars[r.IntN(len(scalars))]
			switch n := r.IntN(10); {
			case n < 5 && !p.Required:
			case n < 8 && p.Fields != nil:
				made[p.Name] = []any{arguments(p.Fields)}
			case n < 8 && p.Enum != nil:
				made[p.Name] = p.Enum[r.IntN(len(p.Enum))]
			case n < 9:
				made[p.Name] = scalar
			default:
				made[p.Name] = []any{[]any{scalar}, map[string]any{fmt.Sprint(scalar): scalar}}[r.IntN(2)]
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

func marshal(t *testing.T, v any) []byte {
	t.Helper()
	raw, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return raw
}
