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
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/step"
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
	quote: func(text string) string { return plainjson.Line(text) }, data: func(raw string) string { return raw },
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
		code, ok := d.step(t, s, i)
		if !ok {
			remark := fmt.Sprintf("Write step %d (%s) by hand: it has no Playwright code.", i+1, s.tool.name)
			t.remarks, code = append(t.remarks, remark), fmt.Sprintf(d.missing, d.quote(remark))
		}
		if s.tool.effect != reads && s.tool.answers == "" {
			code = d.prepared(code, t.steps, i)
		}
		if s.tab >= 0 && s.exported().Action != "new" {
			code += "\n" + fmt.Sprintf(d.selectTab, s.tab)
		}
		watching = watching || s.watches()
		if strings.TrimSpace(code) != "" {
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

// watches reports whether a step looks at the requests that the page has made.
func (s recorded) watches() bool { return s.tool.readsRequests && !s.exported().Fetch }

// prepared puts before action i what Playwright must know in advance of the steps after it.
func (d *testDialect) prepared(code string, steps []recorded, i int) string {
	var dialogs []any
	forget := false
	for j := i + 1; j < len(steps) && (steps[j].tool.effect == reads || steps[j].tool.answers != ""); j++ {
		switch a := steps[j].exported(); {
		case steps[j].tool.answers == ModalFileChooser:
			if d == pythonTest {
				code = d.indented(code)
			}
			code = fmt.Sprintf(d.awaitChooser, j+1) + "\n" + code
		case steps[j].tool.answers == "":
			forget = forget || steps[j].watches()
		case a.Accept && a.PromptText != nil:
			dialogs = append(dialogs, *a.PromptText)
		default:
			dialogs = append(dialogs, a.Accept)
		}
	}
	if dialogs != nil {
		code = fmt.Sprintf(d.dialogs, d.data(plainjson.Line(dialogs))) + "\n" + code
	}
	if forget {
		code = d.forget + "\n" + code
	}
	return code
}

// exporting is one step on its way into a test.
type exporting struct {
	*testDialect
	exported
	steps   []step.Step
	number  int
	address string // URL, as code
}

func (d *testDialect) step(t *savedTest, s recorded, i int) (code string, ok bool) {
	x := exporting{testDialect: d, exported: s.exported(), steps: s.steps, number: i + 1}
	x.address = d.quote(x.URL)
	if t.baseURL != "" && (strings.HasPrefix(x.URL, "/") || strings.HasPrefix(x.URL, "./")) {
		x.address = "at(" + x.address + ")"
	}
	if s.tool.export != nil {
		return s.tool.export(x)
	}
	return x.printed()
}

func (x exporting) printed() (code string, ok bool) {
	code, whole := codegen.Print(x.language, x.steps...)
	return code, whole && code != ""
}

// The methods below are for spec.export.

func (x exporting) opened() (string, bool) { return fmt.Sprintf(x.open, x.address), true }

// answered has nothing to write: Playwright is told before the dialog opens.
func (exporting) answered() (string, bool) { return "", true }

func (exporting) byHand() (string, bool) { return "", false }

func (x exporting) chosen() (string, bool) {
	return fmt.Sprintf(x.choose, x.number, x.data(plainjson.Line(append([]string{}, x.Paths...)))), true
}

func (x exporting) requested() (string, bool) {
	want := x.data(plainjson.Line(x.expectation))
	if x.Fetch {
		return fmt.Sprintf(x.answer, x.address, want), true
	}
	if strings.HasPrefix(x.URL, "./") {
		x.URL = "**" + x.URL[1:]
	}
	match, err := glob.Compile(x.URL)
	return fmt.Sprintf(x.request, x.quote(fmt.Sprint(match)), want), err == nil
}

func (x exporting) evaluated() (string, bool) {
	if x.testDialect == typescriptTest && len(x.steps) == 1 && slices.Equal(x.steps[0].Args, step.List{x.Function}) {
		x.steps = one(x.steps[0].On.Do("evaluate", step.Function("runScript"), x.Function))
	}
	return x.printed()
}

func (x exporting) unrouted() (string, bool) {
	if x.Pattern == "" {
		return x.unrouteAll, true
	}
	return fmt.Sprintf(x.unroute, x.quote(x.Pattern)), true
}

func (x exporting) tabs() (code string, ok bool) {
	switch {
	case x.Action == "new" && x.URL != "":
		code = x.newTab + "\n" + fmt.Sprintf(x.open, x.address)
	case x.Action == "new":
		code = x.newTab
	case x.Action == "close" && x.Index != nil:
		code = fmt.Sprintf(x.closeTab, *x.Index)
	case x.Action == "close":
		code, _ = codegen.Print(x.language, step.Page.Do("close"))
	}
	return code, x.IsolatedContext == "" && x.Action != "adopt"
}

func (x exporting) routed() (code string, ok bool) {
	headers, body := map[string]string{}, ""
	for _, header := range x.Headers {
		name, value, _ := strings.Cut(header, ":")
		headers[strings.TrimSpace(name)] = strings.TrimSpace(value)
	}
	if x.ContentType != "" {
		headers["Content-Type"] = x.ContentType
	}
	if x.Body != nil {
		body = *x.Body
	}
	return fmt.Sprintf(x.route, x.quote(x.Pattern), cmp.Or(x.Status, 200), x.data(plainjson.Line(headers)), x.quote(body)), x.Status != 0 || x.Body != nil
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
