package tools

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/internal/codegen"
	"github.com/axwright/axwright/internal/glob"
)

var (
	//go:embed export/helpers.ts
	typescriptHelpers string
	//go:embed export/helpers.py
	pythonHelpers string
)

// testDialect is how one language writes a Playwright test. Most steps bring
// their own code; these are the formats of the lines for those that cannot.
type testDialect struct {
	language, indent, gap, helpers string
	// quote writes a text, and data a JSON value.
	quote, data func(string) string

	imports, base, begin, end   string
	watch, forget               string
	open                        string
	request, answer, dialogs    string
	awaitChooser, choose        string
	newTab, selectTab, closeTab string
	route, unroute, unrouteAll  string
	missing                     string
}

var typescriptTest = &testDialect{
	language: "typescript", indent: "  ", gap: "\n\n", helpers: typescriptHelpers,
	quote: func(text string) string { return plainJSON(text) }, data: func(raw string) string { return raw },
	imports: "import { test, expect, type BrowserContext, type Page, type Request } from '@playwright/test';",
	base:    "const baseURL = process.env.BASE_URL ?? %s;", begin: "test(%s, async ({ page, context }) => {", end: "\n});",
	watch: "const requests: Request[] = [];\ncontext.on('request', request => requests.push(request));", forget: "requests.length = 0;",
	open:    "await page.goto(%s);",
	request: "await expectRequest(requests, %s, %s);", answer: "await expectAnswer(page, %s, %s);", dialogs: "answerDialogs(page, %s);",
	awaitChooser: "const chooser%d = page.waitForEvent('filechooser');", choose: "await (await chooser%d).setFiles(%s);",
	newTab: "page = await context.newPage();", selectTab: "page = await tab(context, %d);", closeTab: "await (await tab(context, %d)).close();",
	route:   "await context.route(%s, route => route.fulfill({ status: %d, headers: %s, body: %s }));",
	unroute: "await context.unroute(%s);", unrouteAll: "await context.unrouteAll();",
	missing: "throw new Error(%s);",
}

var pythonTest = &testDialect{
	language: "python", indent: "    ", gap: "\n\n\n", helpers: pythonHelpers,
	quote: strconv.Quote, data: pythonData,
	imports: "import os\nimport re\nimport time\nfrom urllib.parse import urljoin, urlsplit\n\nfrom playwright.sync_api import BrowserContext, Error, Page, expect",
	base:    `BASE_URL = os.environ.get("BASE_URL", %s)`, begin: "def test_%s(page: Page, context: BrowserContext):",
	watch: "requests = []\ncontext.on(\"request\", lambda request: requests.append(request))", forget: "requests.clear()",
	open:    "page.goto(%s)",
	request: "expect_request(page, requests, %s, %s)", answer: "expect_answer(page, %s, %s)", dialogs: "answer_dialogs(page, %s)",
	awaitChooser: "with page.expect_file_chooser() as chooser%d:", choose: "chooser%d.value.set_files(%s)",
	newTab: "page = context.new_page()", selectTab: "page = tab(context, %d)", closeTab: "tab(context, %d).close()",
	route:   "context.route(%s, lambda route: route.fulfill(status=%d, headers=%s, body=%s))",
	unroute: "context.unroute(%s)", unrouteAll: "context.unroute_all()",
	missing: "raise NotImplementedError(%s)",
}

var jsonWord = regexp.MustCompile(jsonString.String() + `|true|false|null`)

func pythonData(raw string) string {
	return jsonWord.ReplaceAllStringFunc(raw, func(word string) string {
		var text string
		_ = json.Unmarshal([]byte(word), &text) // only a string needs it
		return cmp.Or(map[string]string{"true": "True", "false": "False", "null": "None"}[word], strconv.Quote(text))
	})
}

// exported holds the arguments of the tools whose code is written here.
type exported struct {
	URL, Action, IsolatedContext string
	Function                     string
	Index                        *int
	Fetch                        bool
	Accept                       bool
	PromptText                   *string
	Paths                        []string
	Pattern, ContentType         string
	Body                         *string
	Headers                      []string
	expectation
}

type expectation struct {
	Method string          `json:"method,omitempty"`
	Status int             `json:"status,omitempty"`
	JSON   json.RawMessage `json:"json,omitempty"`
}

func (s recorded) exported() (a exported) {
	_ = json.Unmarshal(s.arguments, &a) // another tool's may be of other types
	return a
}

// export writes the test for Playwright. A step that has no counterpart there
// becomes a line that fails, and a remark.
func (t *savedTest) export(d *testDialect) string {
	var body []string
	watching := false
	for i, s := range t.steps {
		code, ok := d.step(t, i)
		if !ok {
			remark := fmt.Sprintf("Write step %d (%s) by hand: it has no Playwright code.", i+1, s.tool.name)
			t.remarks, code = append(t.remarks, remark), fmt.Sprintf(d.missing, d.quote(remark))
		}
		if s.tool.effect != reads && !answers(s) {
			code = d.prepared(code, t.steps, i)
		}
		if s.tab >= 0 && s.exported().Action != "new" {
			code += "\n" + fmt.Sprintf(d.selectTab, s.tab)
		}
		if watching = watching || watches(s); strings.TrimSpace(code) != "" {
			body = append(body, strings.TrimSpace(code))
		}
	}
	if watching {
		body = slices.Insert(body, 0, d.watch)
	}
	name := d.quote(t.name)
	if d == pythonTest {
		name = cmp.Or(strings.TrimPrefix(slug(t.name), "test_"), "recorded_session")
	}
	head := d.imports
	if t.baseURL != "" {
		head += "\n\n" + fmt.Sprintf(d.base, d.quote(t.baseURL))
	}
	test := fmt.Sprintf(d.begin, name) + "\n" + d.indented(strings.Join(body, "\n")) + d.end
	return strings.Join(append([]string{head, test}, d.helpersOf(test)...), d.gap) + "\n"
}

func (d *testDialect) indented(code string) string {
	return d.indent + strings.ReplaceAll(code, "\n", "\n"+d.indent)
}

// answers reports whether a step answers something that the action before it opened.
func answers(s recorded) bool {
	return s.tool.name == "browser_handle_dialog" || s.tool.name == "browser_file_upload"
}

func watches(s recorded) bool { return s.tool.name == "browser_verify_request" && !s.exported().Fetch }

// prepared puts before action i what Playwright must know in advance of the steps after it.
func (d *testDialect) prepared(code string, steps []recorded, i int) string {
	var dialogs []any
	forget := false
	for j := i + 1; j < len(steps) && (steps[j].tool.effect == reads || answers(steps[j])); j++ {
		switch a := steps[j].exported(); {
		case steps[j].tool.name == "browser_file_upload":
			if d == pythonTest {
				code = d.indented(code)
			}
			code = fmt.Sprintf(d.awaitChooser, j+1) + "\n" + code
		case !answers(steps[j]):
			forget = forget || watches(steps[j])
		case a.Accept && a.PromptText != nil:
			dialogs = append(dialogs, *a.PromptText)
		default:
			dialogs = append(dialogs, a.Accept)
		}
	}
	if dialogs != nil {
		code = fmt.Sprintf(d.dialogs, d.data(plainJSON(dialogs))) + "\n" + code
	}
	if forget {
		code = d.forget + "\n" + code
	}
	return code
}

func (d *testDialect) step(t *savedTest, i int) (code string, ok bool) {
	s := t.steps[i]
	a := s.exported()
	address := d.quote(a.URL)
	if t.baseURL != "" && (strings.HasPrefix(a.URL, "/") || strings.HasPrefix(a.URL, "./")) {
		address = "at(" + address + ")"
	}
	switch strings.TrimPrefix(s.tool.name, "browser_") {
	case "navigate":
		return fmt.Sprintf(d.open, address), true
	case "verify_request":
		want := d.data(plainJSON(a.expectation))
		if a.Fetch {
			return fmt.Sprintf(d.answer, address, want), true
		}
		if strings.HasPrefix(a.URL, "./") {
			a.URL = "**" + a.URL[1:]
		}
		match, err := glob.Compile(a.URL)
		return fmt.Sprintf(d.request, d.quote(fmt.Sprint(match)), want), err == nil
	case "handle_dialog":
		return "", true
	case "file_upload":
		return fmt.Sprintf(d.choose, i+1, d.data(plainJSON(append([]string{}, a.Paths...)))), true
	case "tabs":
		return d.tabs(a, address)
	case "route":
		return d.routed(a)
	case "unroute":
		if a.Pattern == "" {
			return d.unrouteAll, true
		}
		return fmt.Sprintf(d.unroute, d.quote(a.Pattern)), true
	case "close":
		return "", false
	case "evaluate":
		if source := js(a.Function); d == typescriptTest {
			s.code = strings.Replace(s.code, ".evaluate("+source, ".evaluate(runScript, "+source, 1)
		}
	}
	code, err := codegen.Translate(d.language, s.code)
	return code, err == nil && code != "" && !shortfall.MatchString(s.code)
}

// shortfall finds a line by which a tool says that its code falls short.
var shortfall = regexp.MustCompile(`^//|\n// No locator|// then arrow keys`)

func (d *testDialect) tabs(a exported, address string) (code string, ok bool) {
	switch {
	case a.Action == "new" && a.URL != "":
		code = d.newTab + "\n" + fmt.Sprintf(d.open, address)
	case a.Action == "new":
		code = d.newTab
	case a.Action == "close" && a.Index != nil:
		code = fmt.Sprintf(d.closeTab, *a.Index)
	case a.Action == "close":
		code, _ = codegen.Translate(d.language, "await page.close();") // every language has it
	}
	return code, a.IsolatedContext == ""
}

func (d *testDialect) routed(a exported) (code string, ok bool) {
	headers, body := map[string]string{}, ""
	for _, header := range a.Headers {
		name, value, _ := strings.Cut(header, ":")
		headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	if a.ContentType != "" {
		headers["Content-Type"] = a.ContentType
	}
	if a.Body != nil {
		body = *a.Body
	}
	return fmt.Sprintf(d.route, d.quote(a.Pattern), cmp.Or(a.Status, 200), d.data(plainJSON(headers)), d.quote(body)), a.Status != 0 || a.Body != nil
}

var helperName = regexp.MustCompile(`(?m)^(?:async )?(?:function|def) (\w+)`)

// helpersOf returns the helpers that code needs. Each may call those above it.
func (d *testDialect) helpersOf(code string) (needed []string) {
	for _, helper := range slices.Backward(strings.Split(strings.TrimSpace(d.helpers), d.gap)) {
		if regexp.MustCompile(`\b` + helperName.FindStringSubmatch(helper)[1] + `(\(|, ')`).MatchString(code) {
			needed, code = append(needed, helper), code+helper
		}
	}
	return needed
}
