package guard

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestAPasswordIsInNoRecord(t *testing.T) {
	t.Parallel()
	audit := filepath.Join(t.TempDir(), "audit.jsonl")
	macro := write(t, "login.yaml", "name: login\nparameters: [user, pass]\nsteps:\n  - type: {target: '#user', text: '${user}'}\n  - type: {target: '#off', text: '${pass}'}\n")
	a := browsertest.Start(t, "--audit-log", audit, "--save-session", "--caps", "testing", "--timeout-action", "400",
		"--macros", filepath.Dir(macro), "--secrets", write(t, ".env", "TOK=alpha\u00a0bravo77\u200b88"))
	a.Open(`<p>Stay calm</p><input id=user><input id=pw type=password><input id=off type=password disabled><input id=short maxlength=2>`)
	// The short timeout is for the calls that must fail.
	patiently := func(tool string, with args) (r browsertest.Reply) {
		browsertest.Eventually(t, tool+" works", func() bool { r = a.Try(tool, with); return !r.IsError })
		return r
	}
	patiently("type", args{"target": "#pw", "text": "q7Z"})
	patiently("verify_value", args{"type": "textbox", "element": "Password", "target": "#pw", "value": "q7Z"})
	for _, key := range []string{"§", "Shift+KeyQ", "Backspace"} {
		patiently("press_key", args{"key": key})
	}
	a.Fail("type", args{"target": "#off", "text": "hidden-1"})
	a.Fail("type", args{"target": "#pw", "value": "hidden-2"})
	a.Fail("fill_form", args{"fields": `[{"target": "#none", "value": "x"}, {"target": "#pw", "Value": 770077}]`})
	a.Fail("batch", args{"steps": []args{
		{"tool": "wait_for", "arguments": args{"text": "Stay calm"}},
		{"tool": "type", "arguments": args{"target": "#short", "text": "plain but long"}},
		{"tool": "type", "arguments": args{"target": "#pw", "text": "hidden-3"}},
	}})
	a.Fail("batch", args{"steps": []args{{"tool": "login", "arguments": args{"user": "plain name", "pass": "hidden-4"}}}})
	patiently("run_code_unsafe", args{"code": `await page.fill('#user', 'ann'); await page.fill('#pw', 'w8Y');
		await page.keyboard.type("¤9"); await page.keyboard.press('¥'); await page.locator('#pw').pressSequentially('¿\'')`}).
		Has("'ann'", "fill('#pw', '<secret>')", `type("<secret>")`).Lacks("w8Y", "¤", "¥", "¿")
	// Calls of the wrong shape, whose errors are logged too.
	a.Fail("type", args{"target": "#pw", "text": []string{"hidden-5"}}, "text must be of type string, not a list")
	a.Fail("type", args{"target": "#pw", "text": args{"target": "hidden-6"}}, "not an object")
	for _, fields := range []any{"#pw=hidden-7", [][]string{{"#pw", "hidden-8"}}, `[{"target": "#pw", "value": "hidden-9"`, args{"#pw": "hidden-10"}} {
		a.Fail("fill_form", args{"fields": fields}, "fields[0]")
	}
	a.Fail("press_key", args{"key": "hidden-11"}, "unknown key")
	a.Fail("batch", args{"steps": []args{{"tool": "type", "arguments": `{"target": "#pw", "text": "hidden-12"`}}}, "must be an object")
	a.Fail("batch", args{"calls": []args{{"name": "navigate", "args": args{"url": "/kept", "wait": 1}}}}, "no argument")
	patiently("type", args{"target": "#user", "text": "TOK"}).Has("<secret>TOK</secret>")
	patiently("press_key", args{"key": "¶"})
	patiently("read", nil).Lacks("bravo")

	logs, _ := filepath.Glob(filepath.Join(a.Dir, ".axwright", "session-*.md"))
	if len(logs) != 1 {
		t.Fatalf("the session's logs are %v", logs)
	}
	for _, path := range []string{audit, logs[0]} {
		text, _ := os.ReadFile(path)
		browsertest.Text(t, string(text)).Lacks("q7Z", "w8Y", "¤", "¥", "¿", "§", "KeyQ", "hidden-", "770077", "bravo").Has(`"Backspace"`, `"Stay calm"`, `"TOK"`, `"¶"`, `"#off"`)
	}
	refused, _ := os.ReadFile(audit)
	browsertest.Text(t, string(refused)).Has(`"/kept"`, "not a list")
}

func TestAPassphraseIsMaskedWholeAndForGood(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open(`<p>That is correct, a correct horse.</p><input id=pw type=password><input id=again type=password>`)
	a.Do("type", args{"target": "#again", "text": "correct horse battery", "slowly": true})
	a.Click("#pw")
	for _, key := range "lamp oil" {
		a.Do("press_key", args{"key": string(key)})
	}
	a.Snapshot().Has("That is correct, a correct horse.")

	var fields strings.Builder
	for i := range 250 {
		fields.WriteString("<input type=password value=filled-" + strconv.Itoa(1000+i) + ">")
	}
	a.Open(fields.String())
	a.Open(`<p>A lamp</p><p>1: correct horse battery</p><p>2: lamp oil</p>`).Has("A lamp", "1: <secret>", "2: <secret>")
}
