package guard

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

type auditLine struct {
	Time, Session, Tool, Outcome, Error string
	Arguments                           json.RawMessage
	Duration                            *float64 `json:"duration_ms"`
}

func TestToolPolicyAndAuditLog(t *testing.T) {
	t.Parallel()
	audit := filepath.Join(t.TempDir(), "logs", "audit.jsonl")
	macros := filepath.Dir(write(t, "press.yaml", "version: 1\nname: Press\nparameters: []\nsteps:\n  - click: button\n"))
	a := browsertest.Start(t, "--macros", macros, "--read-only", "--deny-tools", "Browser_Network_*, tab_close", "--audit-log", audit)
	listed, err := a.Client.Tools(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	names := map[string]bool{}
	for _, tool := range listed {
		names[strings.TrimPrefix(tool.Name, "browser_")] = true
	}
	if !names["snapshot"] || !names["navigate"] || !names["tabs"] || names["press"] || names["click"] || names["evaluate"] || names["network_requests"] {
		t.Errorf("the tools are %v", names)
	}
	a.Open(`<button onclick="this.textContent = 'Pressed'">Press</button>`)
	a.Fail("click", args{"target": "button", "session": "s1"}, "browser_click is not allowed", "--read-only")
	a.Fail("batch", args{"steps": []args{{"tool": "snapshot"}, {"tool": "click", "arguments": args{"target": "button"}}}}, "Step 2", "--read-only")
	if reply, err := a.Client.Call(t.Context(), "press", nil); err != nil || !strings.Contains(reply.Section("Error"), "browser_click is not allowed") {
		t.Errorf("the macro gave %v, %v", reply, err)
	}
	a.Do("run_code", args{"code": "(page) => page.locator('button').textContent()"}).In("Result").Has("Press")
	a.Fail("run_code", args{"code": "(page) => page.click('button')"}, "browser_click is not allowed")
	a.Fail("run_code", args{"code": "(page) => page.evaluate(() => document.querySelector('button').click())"}, "browser_evaluate is not allowed")
	a.Fail("network_requests", nil, "--deny-tools")
	a.Fail("tab_close", nil, "--deny-tools")
	a.Fail("tabs", args{"action": "close"}, "--deny-tools")
	a.Fail("snapshot", args{"depth": "deep"})
	a.Do("tabs", args{"action": "list"})
	a.Snapshot().Has(`"Press"`)

	text, err := os.ReadFile(audit)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for raw := range strings.Lines(string(text)) {
		var line auditLine
		if err := json.Unmarshal([]byte(raw), &line); err != nil || line.Time == "" || line.Duration == nil || (line.Error == "") != (line.Outcome == "ok") {
			t.Fatalf("%v: %s", err, raw)
		}
		got = append(got, strings.TrimPrefix(line.Tool, "browser_")+":"+line.Outcome)
		if line.Tool == "browser_click" && (line.Session != "s1" || !strings.Contains(string(line.Arguments), `"target":"button"`)) {
			t.Errorf("the click's line is %s", raw)
		}
	}
	if want := "navigate:ok click:denied batch:denied press:denied run_code_unsafe:ok run_code_unsafe:denied run_code_unsafe:denied " +
		"network_requests:denied tab_close:denied tabs:denied snapshot:invalid tabs:ok snapshot:ok"; strings.Join(got, " ") != want {
		t.Errorf("the log has %v", got)
	}
	if info, err := os.Stat(audit); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the log's mode: %v, %v", info, err)
	}
}

func TestAllowTools(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--allow-tools", "tab_new,snap*")
	a.Fail("navigate", args{"url": a.URL}, "not in --allow-tools")
	a.Fail("tabs", args{"action": "new", "url": a.URL}, "browser_navigate is not allowed")
	a.Fail("tab_list", nil, "not in --allow-tools")
	if listed, err := a.Client.Tools(t.Context()); err != nil || len(listed) != 2 {
		t.Errorf("%d tools are listed: %v", len(listed), err)
	}
}

func TestBadGuardFlags(t *testing.T) {
	t.Parallel()
	for _, c := range [][3]string{
		{"--deny-tools", "clik", `"clik" matches no tool`},
		{"--allow-tools", ",", "lists no tool"},
		{"--allowed-origins", "https://a.test/admin", "has a path"},
		{"--block-resources", "script", "not one of image"},
		{"--secrets", write(t, "bad.env", "A=1\nhunter2\n"), "bad.env: line 2"},
		{"--audit-log", t.TempDir(), "--audit-log"},
	} {
		cmd := exec.Command(browsertest.Binary(), c[0], c[1])
		out, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), c[2]) || strings.Contains(string(out), "hunter2") {
			t.Errorf("%s %s: %v: %s", c[0], c[1], cmd.ProcessState, out)
		}
	}
}
