package agent_test

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/model/modeltest"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestFromPlainLanguageToAReplay(t *testing.T) {
	u := newUser(t)
	model := u.model(
		modeltest.Say(modeltest.Reply{Status: 429, Text: "Slow down.", RetryAfter: "0.01"}),
		openApp, addMilk,
		modeltest.Do("browser_verify_text_visible", `{"text":"Task saved"}`, "browser_verify_text_visible", `{"text":"1 item left"}`, finish, passed),
		modeltest.Do(finish, passed), // on its word alone
		modeltest.Do("browser_verify_request", `{"url":"/api/tasks","fetch":true,"json":{"title":"Milk"}}`, finish, passed),
	)
	u.run(0, "agent", "run", "-v", "-f", example(t, "add-task.txt"), "--base-url", u.url, "--save", "add-task.yaml", "--report-file", "run.json",
		"--llm-model", modeltest.ResponsesOnly).
		Has("429: Slow down", "refused finish_step", "Passed. Steps: 4 passed", "Tokens: 50000 in, 35 out", "axwright test add-task.yaml")
	first := model.Requests()[0]
	browsertest.Text(t, strings.Join(first.Tools, " ")).Has("browser_verify_request").Lacks("evaluate", "run_code", "route", "batch")
	browsertest.Text(t, first.Body).Lacks(`"session"`)

	var report struct {
		OK    bool
		Tests []struct{ Layers map[string]string }
		Steps []struct {
			Check     bool
			Exchanges []struct{ Error string }
			Calls     []struct{ Tool, Reply string } `json:"tool_calls"`
		}
	}
	if err := json.Unmarshal([]byte(u.read("run.json").Lacks(modeltest.Key).Text), &report); err != nil {
		t.Fatal(err)
	}
	if s := report.Steps; !report.OK || report.Tests[0].Layers["backend"] != "passed" || len(s[0].Exchanges) != 2 || s[0].Exchanges[0].Error == "" ||
		s[1].Check || !strings.Contains(s[1].Calls[0].Reply, "Milk") || !s[2].Check || len(s[3].Exchanges) != 2 {
		t.Errorf("%+v", report)
	}
	u.read("axwright-report/junit.xml").Has(`name="add-task"`, `failures="0"`)
	u.read("axwright-report/report.html").Has("Open /todo", "/api/tasks")

	u.env = nil // no model from here on
	u.read("add-task.yaml").Has("# 1. Open /todo", "navigate: {url: /todo}", "New task", "verify_request")
	u.run(0, "test", "add-task.yaml").Has("1 passed")
	u.app.Broken.Store(true)
	u.run(1, "test", "add-task.yaml", "--timeout-action", "2000").Has("/api/tasks => 500")
}

func TestABrokenAPIBehindAToastFailsTheRun(t *testing.T) {
	u := newUser(t)
	u.app.Broken.Store(true)
	u.model(openApp, addMilk)
	u.run(1, "agent", "run", "Open /todo", "Add Milk", "Milk is listed", "--base-url", u.url, "--save", "a.yaml", "--llm-model", "claude-scripted").
		Has("FAIL", "/api/tasks => 500", "--allow-server-errors", "1 passed, 1 failed, 1 not run", "Not saved")
	u.lacksFile("a.yaml")
	u.read("axwright-report/junit.xml").Has(`failures="1"`)
	u.read("axwright-report/report.html").Has("data:image/")
}

func TestInteractiveKeepsSecretsAndGoesOnAfterAFailure(t *testing.T) {
	u := newUser(t)
	const secret, typed = "correct-horse-7", "staple-battery-9"
	page := browsertest.NewSite(t).Page("/login", `<input aria-label=Token oninput="out.textContent='Got '+value"><input type=password aria-label=Password><p id=out></p>`)
	u.write("secrets.env", "TOKEN="+secret)
	model := u.model(
		modeltest.Do("browser_navigate", `{"url":"`+page+`"}`, finish, passed),
		onRef(`textbox "Token"`, "browser_type", `{"target":"REF","text":"TOKEN"}`, finish, `{"verdict":"pass","reason":"My key is `+modeltest.Key+`"}`),
		modeltest.Do("browser_type", `{"target":"e999","text":"`+typed+`"}`),
		onRef(`textbox "Password"`, "browser_type", `{"target":"REF","text":"`+typed+`"}`, finish, passed),
		modeltest.Do("browser_verify_text_visible", `{"text":"Welcome"}`), modeltest.Do(finish, passed),
		modeltest.Do("browser_verify_text_visible", `{"text":"Got"}`, finish, passed),
	)
	u.stdin = "\uFEFFOpen the login page\r\n\r\nType " + secret + " as the token\nType " + typed + " as the password\nページに挨拶が表示される\nThe token is echoed\nexit\nNever run\n"
	u.run(1, "agent", "interactive", "--secrets", "secrets.env", "--report-dir", "out", "--timeout-action", "2000").
		Has("The model said that the step passed, but browser_verify_text_visible failed", "4 passed, 1 failed").Lacks(secret, modeltest.Key, "Never run")
	for _, name := range []string{"junit.xml", "report.json", "report.html"} {
		u.read("out/"+name).Has("as the token").Lacks(secret, typed, modeltest.Key)
	}
	for _, r := range model.Requests() {
		browsertest.Text(t, r.Body).Has("TOKEN").Lacks(secret)
	}
}

func TestOnAServer(t *testing.T) {
	u := newUser(t)
	const token = "AXWRIGHT_AUTH_TOKEN=0123456789abcdef0123456789abcdef"
	u.env = []string{token}
	server := u.command("--port", "0", "--caps", "testing")
	log, err := os.Create(filepath.Join(u.dir, "server.log"))
	server.Stderr = log
	if err != nil || server.Start() != nil {
		t.Fatal("the server did not start", err)
	}
	t.Cleanup(func() {
		if server.Process.Signal(os.Interrupt) != nil {
			_ = server.Process.Kill()
		}
		_, _ = server.Wait(), log.Close()
	})
	var address string
	browsertest.Eventually(t, "the server's address", func() bool {
		address = regexp.MustCompile(`http://(localhost|127\.0\.0\.1):\d+`).FindString(u.read("server.log").Text)
		return address != ""
	})
	agent := func(code int, args ...string) browsertest.Reply {
		t.Helper()
		return u.run(code, append([]string{"agent", "--mcp-server-url", address + "/mcp", "--base-url", u.url}, args...)...)
	}
	u.model(modeltest.Say(modeltest.Reply{Text: "Ready!"}), modeltest.Do("ready", "{}"), modeltest.Do(), openApp, addMilk, seeMilk, seeMilk, seeMilk, openApp, addMilk)
	agent(1, "check").Has("FAIL browser", "AXWRIGHT_AUTH_TOKEN", "FAIL model", "called no tool")
	u.env = append(u.env, token)
	agent(0, "check").Has("ok   browser", "ok   model")
	agent(1, "run", "--session", "mine", "Open /todo", "Add Milk").Has("Nothing was verified")
	agent(0, "step", "--session", "mine", "--save", "milk.yaml", "Milk", "is", "listed").Lacks("not judged")
	u.read("milk.yaml").Has("navigate", "text: Milk, submit: true", "verify_text_visible")
	// A run saves only its own steps, and the session keeps the others.
	agent(0, "run", "--session", "mine", "--save", "own.yaml", "Milk is listed")
	u.read("own.yaml").Has("Add the steps that lead there", "steps:\n  - verify_text_visible").Lacks("navigate", "submit", "}\n  - verify")
	agent(0, "step", "--session", "mine", "--save", "all.yaml", "Milk is listed")
	u.read("all.yaml").Has("navigate", "submit")
	u.app.Broken.Store(true)
	agent(1, "run", "Open /todo", "Add Milk").Has("/api/tasks => 500")
}

func TestHealProposesAndChangesNothing(t *testing.T) {
	u := newUser(t)
	moved := strings.ReplaceAll(`name: Moved
steps:
  - navigate: /todo
  - type: {target: "#old-field", text: Milk, submit: true} # renamed since
  - verify_text_visible: Milk`, "\n", "\r\n")
	u.write("tests/a moved.yaml", moved)
	u.write("tests/b.yaml", "name: Gone\nsteps:\n  - navigate: /todo\n  - verify_element_visible: {target: '#old-field'}\n")
	model := u.model(
		modeltest.Do("browser_click", `{"target":"button"}`),
		onRef(`textbox "New task"`, "propose_target", `{"ref":"REF","reason":"It is the only field."}`),
	)
	u.run(1, "test", "tests", "--heal", "--base-url", u.url, "--timeout-action", "2000").
		Has("0 passed, 2 failed", "heal-1.patch", "It is the only field", "those are never changed")
	browsertest.Text(t, model.Requests()[1].News[0]).Has("there is no tool")
	u.lacksFile("axwright-report/heal-2.patch")
	if u.read("tests/a moved.yaml").Text != moved {
		t.Fatal("the scenario was edited")
	}
	apply := exec.Command("git", "apply", "axwright-report/heal-1.patch")
	apply.Dir, apply.Env = u.dir, append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(u.dir))
	if out, err := apply.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s\n%s", err, out, u.read("axwright-report/heal-1.patch").Text)
	}
	u.read("tests/a moved.yaml").Has("New task", "# renamed since\r\n")
	u.run(0, "test", "tests/a moved.yaml", "--base-url", u.url)
}

func TestBadUsageAsksNoModel(t *testing.T) {
	u := newUser(t)
	u.write("steps.txt", "Open /\nClick Add\n")
	u.run(0, "agent", "run", "--list", "-f", example(t, "add-task.txt")).Has("2. action: Type", "4. check: Check")
	u.run(2, "agent", "run", "Open /").Has("no model is set up")
	u.model()
	for want, args := range map[string][]string{
		"give either steps":    {"run"},
		"Put -f before it":     {"run", "steps.txt"},
		"nowhere.txt":          {"run", "-f", "nowhere.txt"},
		"raise --max-steps":    {"run", "-f", "steps.txt", "--max-steps", "1"},
		"overwrite the steps":  {"run", "-f", "steps.txt", "--report-file", "steps.txt"},
		"cannot be written":    {"step", "Open /", "--report-file", "steps.txt/a.json"},
		"ends in .yaml":        {"step", "Open /", "--save", "a.txt"},
		"no check could pass":  {"step", "Open /", "--deny-tools", "verify_*"},
		"Give those flags":     {"step", "Open /", "--read-only", "--mcp-server-url", u.url},
		"Add --mcp-server-url": {"step", "Open /", "--session", "a"},
	} {
		u.run(2, append([]string{"agent"}, args...)...).Has(want)
	}
}
