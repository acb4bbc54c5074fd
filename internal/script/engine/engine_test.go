package engine

import (
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// host stands in for the parent of an engine, with no browser behind it.
type host struct {
	t       *testing.T
	process *exec.Cmd
	in      *json.Encoder
	out     *json.Decoder
}

func startEngine(t *testing.T) *host {
	t.Helper()
	process := exec.CommandContext(t.Context(), os.Args[0], Argument)
	in, _ := process.StdinPipe() // Start reports any failure
	out, _ := process.StdoutPipe()
	if err := process.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Wait() }) // the test's context has killed it
	return &host{t, process, json.NewEncoder(in), json.NewDecoder(out)}
}

type ending struct{ JSON, Function, Error string }

// run gives a script's end and the operations that it asked for. Each is
// answered with "answer", and a click with an error. ok is false if the engine died.
func (h *host) run(code string) (end ending, asked []string, ok bool) {
	h.t.Helper()
	reply := map[string]any{"run": map[string]any{"code": code, "page": 1, "secrets": []string{"TOKEN"}, "action": 1000, "navigation": 1000}}
	for {
		var request struct {
			ID   int
			Op   string
			Args json.RawMessage
		}
		if h.in.Encode(reply) != nil || h.out.Decode(&request) != nil {
			return end, asked, false
		}
		if request.Op == "end" {
			return end, asked, json.Unmarshal(request.Args, &end) == nil
		}
		asked, reply = append(asked, request.Op), map[string]any{"id": request.ID, "value": "answer"}
		if request.Op == "click" {
			reply["error"], reply["timeout"] = "it is covered", true
		}
	}
}

func TestScriptsGiveTheirResults(t *testing.T) {
	h := startEngine(t)
	for code, want := range map[string]string{
		`1 + 1`:                         `2`,
		`async (page) => page.title();`: `"answer"`,
		`export default async function (p) { return 3 }`:      `3`,
		`const n = 2; return n * 2`:                           `4`,
		`const n = 5; async function main(page) { return n }`: `5`,
		`() => 6; // a remark`:                                `6`,
		`const order = []; setTimeout(() => order.push('b'), 1); await null; order.push('a'); await new Promise((r) => setTimeout(r, 2)); return order.includes('a') && order[0]`: `"a"`,
		`btoa('ab') + atob('YWI=')`:                           `"YWI=ab"`,
		`new URL('../b?c=1', 'http://localhost:1/a/x/').href`: `"http://localhost:1/a/b?c=1"`,
		`[process.env.TOKEN, process.env.PATH ?? null]`:       `["TOKEN",null]`,
		`let unused`: ``,
	} {
		if end, _, _ := h.run(code); strings.Join(strings.Fields(end.JSON), "") != want || end.Error != "" {
			t.Errorf("%s gave %+v, not %s", code, end, want)
		}
	}
}

func TestErrorsNameTheirLine(t *testing.T) {
	h := startEngine(t)
	for code, want := range map[string]string{
		"1;\nconst a = ;":                          "line 2: SyntaxError",
		"1;\n\nthrow new RangeError('no')":         "line 3: RangeError: no",
		"1;\nawait page.click('a')":                "line 2: TimeoutError: page.click: it is covered",
		"document.title":                           "use page.evaluate",
		"require('fs')":                            "require is not supported",
		"const f = () => f() + 1; f()":             "too much recursion",
		"function a(page) {}\nfunction b(page) {}": "defines a and b, and calls none",
	} {
		if end, _, _ := h.run(code); !strings.Contains(end.Error, want) {
			t.Errorf("%q gave %+v, not %q", code, end, want)
		}
	}
}

func TestARunWaitsForWhatWasNotAwaited(t *testing.T) {
	end, asked, _ := startEngine(t).run(`async (page) => { page.fill('a', 'b'); }`)
	if len(asked) == 0 || end.Function != `(async (page) => { page.fill('a', 'b'); })` {
		t.Errorf("it asked for %v and ended with %+v", asked, end)
	}
}

func TestMemoryIsLimited(t *testing.T) {
	h := startEngine(t)
	if end, _, alive := h.run(`for (const a = []; ;) a.push(new ArrayBuffer(1e7))`); alive {
		t.Fatalf("it ended with %+v", end)
	}
	err := h.process.Wait()
	if h.process.ProcessState.ExitCode() != ExitMemory {
		t.Errorf("the engine ended with %v", err)
	}
}
