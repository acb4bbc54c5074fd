package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/scenario"
	"github.com/axwright/axwright/internal/secret"
	"github.com/axwright/axwright/pool"
)

// The formats in which a session can be saved.
const (
	formatYAML       = "yaml"
	formatTypeScript = "typescript"
	formatPytest     = "pytest"
)

type saveArgs struct {
	Name    string `arg:"name" help:"Of the test"`
	Format  string `arg:"format" enum:"yaml,typescript,pytest" doc:"Default: by the filename's extension, else yaml"`
	BaseURL string `arg:"baseUrl" strict:"true" doc:"Addresses below it are written as paths. Default: the first page's origin"`
	Clear   bool   `arg:"clear" help:"Then start a new recording"`
	Skip    int    `arg:"skip" min:"0" doc:"Leave out this many of the first steps"`
	toFile
}

func (a *saveArgs) check(*Executor) error {
	extension := filepath.Ext(a.Filename)
	byExtension := map[string]string{".ts": formatTypeScript, ".py": formatPytest, ".yaml": formatYAML, ".yml": formatYAML, "": formatYAML}
	if a.Format = cmp.Or(a.Format, byExtension[strings.ToLower(extension)]); a.Format == "" {
		return fmt.Errorf("no format is written as %s. End the filename in .yaml, .ts or .py, or give format", quote(extension, 20))
	}
	if a.Name = strings.Join(strings.Fields(a.Name), " "); a.Name == "" && a.Filename != "" {
		a.Name = strings.TrimSuffix(strings.TrimSuffix(filepath.Base(a.Filename), extension), ".spec")
	}
	a.Name = cmp.Or(a.Name, "Recorded session")
	if err := scenario.CheckBaseURL(a.BaseURL); err != nil && a.BaseURL != "" {
		return fmt.Errorf("baseUrl: %w", err)
	}
	return nil
}

var saveScenarioTool = define(spec{
	name: "browser_save_scenario", title: "Save as a test", effect: reads, replaces: true, capability: capTesting, pageless: true, notInScenarios: true, mayWriteCode: true,
	description: "Write this session's actions and verifications as a scenario for axwright test, or as a Playwright test. Without a filename, show it.",
}, func(ctx context.Context, c *call, a *saveArgs) error {
	collectActs(ctx, c)
	r := cmp.Or(pool.Existing[recording](c.session), &recording{})
	err := saveRecording(ctx, c, r, a)
	if a.Clear && (err == nil || r.flaw != "") {
		*r = recording{tab: r.tab}
	}
	return err
})

// savedTest is a recording with nothing secret left in it.
type savedTest struct {
	name, baseURL string
	steps         []recorded
	secrets       []string
	// remarks say what a person has to do before it can pass.
	remarks []string
}

func saveRecording(ctx context.Context, c *call, r *recording, a *saveArgs) error {
	if r.flaw != "" {
		return fmt.Errorf("the session cannot be saved: %s. To record afresh, call this tool with clear=true and repeat the steps", r.flaw)
	}
	if p := c.current(); p != nil {
		p.NotePasswords(ctx)
	}
	test := publishable(c, r, a)
	if len(test.steps) == 0 {
		return errors.New("nothing has been recorded in this session. Navigate, act and verify first")
	}
	var text string
	comment := "# "
	switch a.Format {
	case formatTypeScript:
		text, comment = test.export(typescriptTest), "// "
	case formatPytest:
		text = test.export(pythonTest)
	default:
		draft := scenario.Draft{Name: test.name, BaseURL: test.baseURL, Secrets: test.secrets}
		for _, s := range test.steps {
			draft.Steps = append(draft.Steps, scenario.Step{Tool: s.tool.name, Arguments: s.arguments})
		}
		yaml, err := draft.YAML()
		text = string(yaml)
		if err != nil {
			return err
		}
	}
	if len(test.secrets) > 0 {
		where := "in the environment"
		if a.Format == formatYAML {
			where = "in the file given to --secrets"
		}
		test.remarks = append(test.remarks, fmt.Sprintf("Set %s %s.", strings.Join(test.secrets, ", "), where))
	}
	if len(test.remarks) > 0 {
		text = comment + strings.Join(test.remarks, "\n"+comment) + "\n" + text
	}
	if a.Filename == "" {
		if len(text) > maxText {
			return fmt.Errorf("the test has %d bytes, too many for a reply. Pass filename", len(text))
		}
		c.Results = append(c.Results, strings.TrimSuffix(text, "\n"))
		return nil
	}
	if err := c.attach(ctx, "Test of "+plural(len(test.steps), "step"), a.Filename, "", []byte(text)); err != nil {
		return err
	}
	c.Results = append(c.Results, test.remarks...)
	if r.failed > 0 {
		c.resultf("Left out: %s.", plural(r.failed, "failed call"))
	}
	c.resultf("Run it with %s.", map[string]string{formatYAML: "axwright test", formatTypeScript: "npx playwright test", formatPytest: "pytest and pytest-playwright"}[a.Format])
	return nil
}

func publishable(c *call, r *recording, a *saveArgs) *savedTest {
	t := &savedTest{name: c.redact(a.Name), baseURL: strings.TrimSuffix(withoutLogin(a.BaseURL), "/"), steps: slices.Clone(r.steps[min(a.Skip, len(r.steps)):])}
	for _, remark := range r.remarks {
		t.remarks = append(t.remarks, c.redact(remark))
	}
	for len(t.steps) > 0 && t.steps[len(t.steps)-1].tool.closes {
		t.steps = t.steps[:len(t.steps)-1]
	}
	for i := range t.steps {
		s := &t.steps[i]
		remark := func(text string) {
			t.remarks = append(t.remarks, fmt.Sprintf("Edit step %d (%s): %s.", i+1, s.tool.name, text))
		}
		var given struct {
			URL string `json:"url"`
		}
		if json.Unmarshal(s.arguments, &given) == nil && given.URL != "" {
			if withoutLogin(given.URL) != given.URL {
				remark("the user and password are left out of its address")
			}
			path := t.relative(withoutLogin(given.URL), s.tool.verifies)
			s.arguments = json.RawMessage(strings.Replace(string(s.arguments), `"url":`+plainjson.Line(given.URL), `"url":`+plainjson.Line(path), 1))
		}
		// A password may have become known only after the step that shows it.
		s.steps = slices.Clone(s.steps)
		for j := range s.steps {
			s.steps[j] = s.steps[j].MapText(c.redact)
		}
		s.arguments = secret.RedactJSON(s.arguments, func(text string) string {
			if slices.Contains(s.secrets, text) {
				return text
			}
			return c.redact(text)
		})
		if strings.Contains(string(s.arguments), cdp.Redacted) {
			remark("a secret in it is masked as " + cdp.Redacted)
		}
		if strings.Contains(string(s.arguments), "aria-ref=") {
			remark("its script uses a ref, which lasts for one session")
		}
		t.secrets = append(t.secrets, s.secrets...)
	}
	slices.Sort(t.secrets)
	t.secrets, t.baseURL = slices.Compact(t.secrets), c.redact(t.baseURL)
	if !slices.ContainsFunc(t.steps, func(s recorded) bool { return s.tool.verifies }) {
		advice := "Call a browser_verify_ tool and save again."
		if r.byHand {
			advice = "Add a verification, or press Verify while recording."
		}
		t.remarks = append(t.remarks, "It verifies nothing, so it does not count as a passing test. "+advice)
	}
	return t
}

// relative writes an address as a path if it is below the base URL, which the
// first address that was opened sets if need be.
func (t *savedTest) relative(address string, verified bool) string {
	if u, err := url.Parse(address); t.baseURL == "" && !verified && err == nil && scenario.CheckBaseURL(address) == nil {
		t.baseURL = u.Scheme + "://" + u.Host
	}
	base, err := url.Parse(t.baseURL)
	if err != nil || t.baseURL == "" {
		return address
	}
	rest, sameOrigin := strings.CutPrefix(address, base.Scheme+"://"+base.Host)
	switch {
	case !sameOrigin || strings.HasPrefix(rest, "//"):
	case rest == "" || rest[0] == '?' || rest[0] == '#':
		return "/" + rest
	case base.Path != "" && strings.HasPrefix(rest, base.EscapedPath()+"/"):
		return "." + strings.TrimPrefix(rest, base.EscapedPath())
	case rest[0] == '/':
		return rest
	}
	return address
}
