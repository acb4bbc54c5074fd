package scenario

import (
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

var checker = Checker{
	Tools: []Tool{
		{Name: "browser_navigate", Schema: json.RawMessage(`{"properties":{"url":{}},"required":["url"]}`)},
		{Name: "browser_reload"},
		{Name: "browser_click", Schema: json.RawMessage(`{"properties":{"target":{},"button":{}},"required":["target"]}`)},
		{Name: "browser_type", Schema: json.RawMessage(`{"properties":{"target":{},"text":{},"submit":{}},"required":["target","text"]}`)},
		{Name: "browser_fill_form", Schema: json.RawMessage(`{"properties":{"fields":{"items":{"properties":{"target":{},"value":{}}}}}}`)},
		{Name: "browser_evaluate", Schema: json.RawMessage(`{"properties":{"function":{}},"required":["function"]}`)},
		{Name: "browser_verify_request", Verifies: true, Schema: json.RawMessage(`{"properties":{"url":{},"json":{}}}`)},
	},
	Check: func(_ string, arguments json.RawMessage) error {
		if strings.Contains(string(arguments), `"button":"top"`) {
			return errors.New("button must be one of left, right")
		}
		return nil
	},
	Secrets: []string{"PASSWORD"},
}

// bind writes main.yaml and further files, given as name and content.
func bind(t *testing.T, in Inputs, main string, more ...string) (*Plan, error) {
	t.Helper()
	files := append([]string{"main.yaml", main}, more...)
	for i := 0; i < len(files); i += 2 {
		if err := errors.Join(os.MkdirAll(filepath.Dir(files[i]), 0o700), os.WriteFile(files[i], []byte(files[i+1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	s, err := Load("main.yaml")
	if err != nil {
		return nil, err
	}
	return s.Bind(checker, in)
}

func calls(p *Plan) string {
	var lines []string
	for _, s := range p.Steps {
		lines = append(lines, fmt.Sprintf("%s %s %s", filepath.ToSlash(s.At.String()), s.Tool, s.Arguments))
	}
	return strings.Join(lines, "\n")
}

const whole = `version: 1
name: Café
baseUrl: http://file.test/app
variables: {who: "O'Brien & co", zip: 007, both: "${who} ${zip}"}
steps:
  - navigate: /find?q=${who}
  - include: {file: parts/login.yaml, with: {user: "${both}"}}
  - click: &row {target: "getByText('${who}')"}
  - Click: {<<: *row, Button: right}
  - reload
  - evaluate: |
      f('${who}', ${zip}, ` + "`${own}`" + `)
  - verify_request: {url: ./api/*, json: {n: 1.50, ok: true, url: "?${who}", price: "$${x}"}}
`

const login = `parameters: {user: Who signs in, role: {default: admin}}
secrets: [PASSWORD]
allow: {pageErrors: [Resize*loop], noVerification: true}
steps:
  - fill_form: {fields: [{selector: "#u", value: "${user}/${role}"}, {target: "#p", value: "${PASSWORD}"}]}
`

func TestBindHoweverTheFileIsSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	want := `main.yaml:6 browser_navigate {"url":"http://flag.test/find?q=O%27Brien+%26+co"}
parts/login.yaml:5 browser_fill_form {"fields":[{"target":"#u","value":"O'Brien & co 007/admin"},{"target":"#p","value":"PASSWORD"}]}
main.yaml:8 browser_click {"target":"getByText('O\\'Brien & co')"}
main.yaml:9 browser_click {"button":"right","target":"getByText('O\\'Brien & co')"}
main.yaml:10 browser_reload {}
main.yaml:11 browser_evaluate {"function":"f('O\\u0027Brien\\u0020\\u0026\\u0020co', \"007\", ` + "`${own}`" + `)\n"}
main.yaml:13 browser_verify_request {"url":"http://flag.test/v2/api/*","json":{"n":1.50,"ok":true,"url":"?O'Brien & co","price":"${x}"}}`
	crlf := func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") }
	for name, save := range map[string]func(string) string{
		"plain":       func(s string) string { return s },
		"BOM":         func(s string) string { return "\uFEFF" + s },
		"CRLF":        crlf,
		"blank lines": func(s string) string { return s + "\n  \n\n" },
		"UTF-16": func(s string) string {
			s, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf(s))
			return s
		},
	} {
		plan, err := bind(t, Inputs{BaseURL: "http://flag.test/v2/"}, save(whole), "parts/login.yaml", save(login))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if got := calls(plan); got != want || plan.Name != "Café" {
			t.Errorf("%s: %s has\n%s\nwant\n%s", name, plan.Name, got, want)
		}
		if a := plan.Allow; a.NoVerification || !a.PageErrors.Covers("ResizeObserver loop ended") || a.PageErrors.Covers("TypeError") || a.ServerErrors.Covers("") {
			t.Errorf("%s: allowances %+v", name, a)
		}
	}
}

func TestMistakes(t *testing.T) {
	t.Chdir(t.TempDir())
	bomb, doubling := "a0: &a0 [x, x, x, x]\n", "variables:\n  v0: xxxxxxxx\n"
	for i := range 40 {
		bomb += fmt.Sprintf("a%d: &a%d [*a%d, *a%[3]d, *a%[3]d]\n", i+1, i+1, i)
		doubling += fmt.Sprintf("  v%d: ${v%d}${v%[2]d}\n", i+1, i)
	}
	fifty := func(step string) string { return "steps:\n" + strings.Repeat("  - "+step+"\n", 50) }
	for source, want := range map[string]string{
		"":                                  "main.yaml:1: a scenario is a mapping",
		"name: x\nstep:\n  - reload":        `main.yaml:2: a scenario has no key "step". Did you mean steps?`,
		"name: x\nsteps: []":                "main.yaml:2: steps must be a list",
		"steps:\n  - click: text=Order #12": `main.yaml:2: # starts a comment, so the value is only "text=Order"`,
		"steps:\n  - verify_request:\n      url: /a\n      json:": "main.yaml:4: json is empty",
		"version: 2":                           "main.yaml:1: version must be 1",
		"steps:\n  - clcik: a\n  - navigat: b": "main.yaml:2: there is no tool \"clcik\". Did you mean click?\nmain.yaml:3: there is no tool \"navigat\". Did you mean navigate?",
		"steps:\n  - type:\n      text: a\n      sumbit: true":   `main.yaml:4: type has no argument "sumbit". Did you mean submit?`,
		"steps:\n  - fill_form: {fields: [{valeu: 1}]}":          "Did you mean value?",
		"steps:\n  - click:\n      target: a\n      button: top": "main.yaml:4: click: button must be one of",
		"steps:\n  - click:\n    target: a":                      "main.yaml:3: a step has one tool. Indent",
		"steps:\n  - click:\n      target: #save":                "main.yaml:3: target is empty. Put a selector that starts with # in quotes",
		"steps:\n  - click: e12":                                 "main.yaml:2: e12 is a ref",
		"steps:\n  - type: hello":                                "main.yaml:2: type takes a mapping",
		"steps:\n  - navigate: /x":                               `main.yaml:2: the path "/x" needs a base URL`,
		"variables: {user: a}\nsteps:\n  - click: ${usr}":        "Did you mean user?",
		"secrets: [TOKEN]\nsteps: [reload]":                      `main.yaml:1: the secret "TOKEN" has no value`,
		"secrets: PASSWORD\nsteps:\n- click: a${PASSWORD}":       "main.yaml:3: the secret PASSWORD must be the whole",
		"allow: {pageError: true}\nsteps: [reload]":              "Did you mean pageErrors?",
		"steps:\n  - include: gone.yaml":                         "main.yaml:2: there is no file gone.yaml",
		"steps:\n  - include: back.yaml":                         "back.yaml:1: including main.yaml makes a cycle",
		"steps:\n  - include: login.yaml":                        "main.yaml:2: login.yaml needs the parameter user",
		"steps:\n- include: {file: login.yaml, with: {usr: a}}":  "Did you mean user?",
		"steps:\n\t- reload":                                     "main.yaml:2: this is not valid YAML",
		"name: a\nname: b":                                       "main.yaml:2: this is not valid YAML",
		"steps: [reload]\n---\nsteps: [reload]":                  "main.yaml:3: a second document",
		"steps: &a [*a]":                                         "there is no anchor",
		"steps: " + strings.Repeat("[", 50_000):                  "nested more than 32 deep",
		strings.Repeat("- ", 5_000) + "x":                        "nested more than 32 deep",
		strings.Repeat("#\n", 600_000):                           "over the limit of 1 MB",
		bomb:                                                     "aliases expand to more than",
		doubling + "steps: [reload]":                             "variables expand to more than",
		fifty("include: fifty.yaml"):                             "more than 2000 steps",
	} {
		_, err := bind(t, Inputs{}, source, "login.yaml", login, "back.yaml", "steps: [include: main.yaml]", "fifty.yaml", fifty("reload"))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q gave %v, want %s", source, err, want)
		}
	}
}

func TestIncludesStayWithinARoot(t *testing.T) {
	t.Chdir(t.TempDir())
	if _, err := bind(t, Inputs{}, "steps: [reload]", "suite/a.yaml", "steps:\n- include: ../main.yaml", "suite/b.yaml", "steps: [reload]"); err != nil {
		t.Fatal(err)
	}
	if _, err := LoadWithin("suite", "suite/a.yaml"); err == nil || !strings.Contains(err.Error(), "inside suite") {
		t.Errorf("an include left the folder: %v", err)
	}
	if _, err := LoadWithin("suite", "suite/b.yaml"); err != nil {
		t.Error(err)
	}
}

var pieces = []string{
	"a", "Z", "1", "0x1F", "1e3", " ", "\n", "\t", "\r", "'", `"`, `\`, "$", "${", "}", "{", "[", "]", ",", ":", ": ", "- ", "#", "&", "*", "!", "|", ">", "%", "@", "?",
	"null", "true", "no", "~", ".", "/", "_", "é", "😀", "\u2028", "\u00a0", "\uFEFF", "\x00", "\x1b", "---", "<<",
}

func jumble(r *rand.Rand, most int) string {
	var s strings.Builder
	for range r.IntN(most + 1) {
		s.WriteString(pieces[r.IntN(len(pieces))])
	}
	return s.String()
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	t.Chdir(t.TempDir())
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		want := map[string]any{"json": map[string]any{jumble(r, 3): []any{jumble(r, 6), jumble(r, 2), 1.5, true, nil}}}
		arguments, _ := json.Marshal(want)
		source, err := Draft{Name: jumble(r, 4), Steps: []Step{{Tool: "browser_verify_request", Arguments: arguments}}}.YAML()
		if err != nil {
			t.Fatal(err)
		}
		var got map[string]any
		plan, err := bind(t, Inputs{}, string(source))
		if err != nil || json.Unmarshal(plan.Steps[0].Arguments, &got) != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("%s was written as\n%sand read as %q, %v", arguments, source, got, err)
		}
	}
}

func TestDamagedFilesGetAPosition(t *testing.T) {
	t.Chdir(t.TempDir())
	r := rand.New(rand.NewPCG(3, 4))
	for range 400 {
		at := r.IntN(len(whole))
		source := whole[:at] + jumble(r, 3) + whole[min(at+r.IntN(20), len(whole)):]
		_, err := bind(t, Inputs{}, source, "parts/login.yaml", login)
		if _, located := errors.AsType[*Problem](err); err != nil && !located {
			t.Fatalf("%q: %v", source, err)
		}
	}
}

func TestWideMappingsAreRefusedBeforeParsing(t *testing.T) {
	for _, c := range []struct {
		line    string
		refused bool
	}{
		{"  k%d: v\n", true}, {"  k%d:\n", true}, {"  k%d:\n# a\n    inner: v\n", true}, {"  k%d:\n  - a: b\n", true},
		{"  ? k%d\n", true}, {"  &a k%d: v\n", true}, {"- k%d: v\n  other: v\n", false}, {"-\n  k%d: v\n", false},
	} {
		var source strings.Builder
		source.WriteString("top:\n")
		for i := range maxKeys + 1 {
			fmt.Fprintf(&source, c.line, i)
		}
		_, err := readYAML("wide.yaml", source.String())
		if (err != nil) != c.refused || err != nil && !strings.Contains(err.Error(), "more than 5000 keys") {
			t.Errorf("%q: %v", c.line, err)
		}
	}
}
