package agent_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// call calls a tool whose name does not start with browser_.
func call(a *browsertest.Agent, works bool, tool string, args browsertest.Args) browsertest.Reply {
	a.T.Helper()
	reply, err := a.Client.Call(a.T.Context(), tool, args)
	if err != nil || reply.IsError == works {
		a.T.Fatalf("%s %v: %v\n%s", tool, args, err, reply.Text)
	}
	return browsertest.Text(a.T, reply.Text)
}

func TestTheShippedSkill(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--skills", example(t, "skills"), "--skill", "web-testing", "--caps", "testing")
	prompts, err := a.Client.MCP().ListPrompts(t.Context(), mcp.ListPromptsRequest{})
	if err != nil || len(prompts.Prompts) != 1 || !strings.HasPrefix(prompts.Prompts[0].Description, "Test a flow") {
		t.Fatalf("%+v, %v", prompts, err)
	}
	prompt, err := a.Client.MCP().GetPrompt(t.Context(), mcp.GetPromptRequest{Params: mcp.GetPromptParams{Name: "web-testing", Arguments: map[string]string{"task": "Add a task"}}})
	if err != nil {
		t.Fatal(err)
	}
	browsertest.Text(t, mcp.GetTextFromContent(prompt.Messages[0].Content)).Has("A toast is not proof", "The task: Add a task").Lacks("allowed-origins")
	call(a, true, "read_skill", nil).Has("- web-testing: Test a flow")
	call(a, false, "read_skill", browsertest.Args{"name": "../add-task.txt"}).Has("Use one of: web-testing")
	body := call(a, true, "read_skill", browsertest.Args{"name": "web-testing"}).Text
	tools, err := a.Client.ToolsJSON(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for word := range strings.SplitSeq(body, "`") {
		if strings.HasPrefix(word, "browser_") {
			browsertest.Text(t, string(tools)).Has(`"` + word + `"`)
		}
	}
	a.Fail("evaluate", browsertest.Args{"function": "() => 1"}, "the skill web-testing")
}

func TestASkillsLimitsAndTheTestsFolder(t *testing.T) {
	u := newUser(t)
	var reached atomic.Bool
	other := browsertest.NewSite(t)
	other.HandleFunc("/", func(http.ResponseWriter, *http.Request) { reached.Store(true) })
	u.write("skills/narrow.md", "---\nallowed-origins: "+u.url+"\nallowed-tools: navigate, type, batch, verify_*, run_*, list_test_files\n---\nStay here.")
	u.write("outside.yaml", "name: Outside\nsteps:\n  - navigate: /todo\n")
	u.write("tests/add.yaml", "name: Add\nsteps:\n  - navigate: /todo\n  - type: {target: '#new', text: Milk, submit: true}\n  - verify_text_visible: Milk\n")
	u.write("tests/more/leave.yaml", "name: Leave\nsteps:\n  - navigate: "+other.URL+"\n  - verify_text_visible: x\n")
	u.write("tests/more/include.yaml", "name: Include\nsteps:\n  - include: ../../outside.yaml\n")
	u.write("tests/test_sum.py", "def test_ok(): pass\ndef test_sum(): assert 'hush-' + 'hush-1234' == ''\n")
	u.write("secrets.env", "KEY=hush-hush-1234")
	in := func(name string) string { return filepath.Join(u.dir, name) }
	a := browsertest.Start(t, "--skills", in("skills"), "--skill", "narrow", "--tests-dir", in("tests"), "--secrets", in("secrets.env"))

	a.Do("navigate", browsertest.Args{"url": u.url})
	a.Fail("navigate", browsertest.Args{"url": other.URL}, "the skill narrow")
	a.Fail("batch", browsertest.Args{"steps": []browsertest.Args{{"tool": "click", "arguments": browsertest.Args{"target": "button"}}}}, "the skill narrow")

	call(a, true, "list_test_files", nil).Has("- add.yaml", "- more/leave.yaml", "For run_pytest:\n- test_sum.py")
	scenario := func(works bool, target string) browsertest.Reply {
		t.Helper()
		return call(a, works, "run_scenario", browsertest.Args{"target": target, "baseUrl": u.url}).Lacks(in("tests/add"), in("tests/more"))
	}
	scenario(true, "add.yaml").Has(`"ok":true,"passed":1`)
	scenario(false, "more/leave.yaml").Has(`"test":"more/leave.yaml"`, "the skill narrow")
	scenario(false, "more/include.yaml").Has("more/include.yaml:3")
	scenario(false, "../outside.yaml").Has("in the tests folder")
	if reached.Load() {
		t.Error("the browser left the skill's origin")
	}
	call(a, false, "run_pytest", nil).Has("1 test failed", `"passed":1`, `"test":"test_sum.py::test_sum"`, "KEY").Lacks("hush-hush-1234")
	call(a, false, "run_pytest", browsertest.Args{"target": "--version"}).Has("options cannot be passed")

	u.write("slow/test_slow.py", "import threading\ndef test_slow(): threading.Event().wait()\n")
	a = browsertest.Start(t, "--tests-dir", in("slow"), "--tests-timeout", "300ms")
	call(a, false, "run_pytest", nil).Has(`"ok":false`, "raise --tests-timeout")
	a.Fail("evaluate", browsertest.Args{"function": "() => 1", "filename": "conftest.py"}, "pytest could run it")
	u.run(2, "--tests-dir", "slow", "--output-dir", "slow/new/out").Has("Move it out")
	u.run(2, "--skills", "skills", "--skill", "wide").Has("Use one of: narrow")
}
