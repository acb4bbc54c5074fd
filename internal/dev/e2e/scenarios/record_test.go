package scenarios

import (
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/report"
)

const (
	password = "pa$$ w'ord-77"
	token    = "tok-5f3a9c1e"
	note     = "It's \"${HOME}\" \\ <b> é"
	secrets  = "TOKEN=" + token + "\nPASSWORD=\"" + password + "\"\n"
)

// recordSession signs in to a site that accepts only the right values, by refs,
// and goes through what Playwright does in another way: dialogs, files and tabs.
func recordSession(t *testing.T) *browsertest.Agent {
	env := folder(t, map[string]string{"env": "TOKEN=" + token})
	a := browsertest.Start(t, "--caps", "testing,network", "--codegen", "none", "--secrets", filepath.Join(env, "env"))
	must(t, os.WriteFile(filepath.Join(a.Dir, "cv.txt"), []byte("cv"), 0o600))
	a.Page("/login", `<form><label>Note <input name=note></label><label>Password <input name=password type=password></label>
		<label>Token <input name=token></label><label><input name=keep type=checkbox> Keep</label><button>Sign in</button></form>
		<button onclick="confirm('Sure?') && (out.textContent = 'Hello ' + prompt('Name?'))">Greet</button>
		<button onclick="file.click()">Attach</button><input id=file type=file hidden onchange="out.textContent = 'Got ' + files[0].name">
		<a href=/help target=_blank>Help</a><p id=out role=status>Ready</p>
		<script>document.forms[0].onsubmit = async e => {
			e.preventDefault();
			out.textContent = (await (await fetch('/api/login', { method: 'POST', body: new URLSearchParams(new FormData(e.target)) })).json()).say;
		}</script>`)
	a.Page("/help", `<h1>Manual</h1><p id=out></p><script>fetch('/api/news').then(r => r.text()).then(text => out.textContent = text)</script>`)
	a.Serve("/api/me", "application/json", `[{"name":"bob"},{"name":"ann","admin":true,"tags":["a","b"]}]`)
	a.HandleFunc("/api/login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("note") != note || r.FormValue("password") != password || r.FormValue("token") != token || r.FormValue("keep") != "on" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		_, _ = io.WriteString(w, `{"say":"Signed in","ok":true}`)
	})

	page := a.Do("navigate", args{"url": a.URL + "/login"})
	a.Fail("click", args{"target": "e999"})
	a.Snapshot()
	a.Do("fill_form", args{"fields": []args{
		{"ref": page.Ref(`textbox "Note"`), "name": "Note", "type": "textbox", "value": note},
		{"ref": page.Ref(`textbox "Password"`), "value": password},
		{"ref": page.Ref(`checkbox "Keep"`), "value": true},
	}})
	a.Do("batch", args{"steps": []args{
		{"tool": "type", "arguments": args{"target": page.Ref(`textbox "Token"`), "text": token}},
		{"tool": "click", "arguments": args{"target": page.Ref(`button "Sign in"`), "element": "the button"}},
	}})
	a.Do("verify_request", args{"url": a.URL + "/api/login", "method": "post", "status": 200, "json": args{"ok": true}})
	a.Do("verify_request", args{"url": "/api/me", "fetch": true, "json": args{"admin": true, "tags": []string{"b"}}})
	a.Do("verify_value", args{"target": page.Ref(`textbox "Note"`), "value": note})
	a.Do("verify_value", args{"target": page.Ref(`textbox "Password"`), "value": password})
	a.Do("verify_list_visible", args{"target": page.Ref("status"), "items": []string{"Signed in"}})
	a.Click(page.Ref(`button "Greet"`))
	a.Do("handle_dialog", args{"accept": true})
	a.Do("handle_dialog", args{"accept": true, "promptText": "Ann"})
	a.Do("verify_text_visible", args{"text": "Hello Ann"})
	a.Click(page.Ref(`button "Attach"`))
	a.Do("file_upload", args{"paths": []string{"cv.txt"}})
	a.Do("route", args{"pattern": "**/api/news", "body": "All quiet"})
	a.Click(page.Ref(`link "Help"`))
	a.Do("tabs", args{"action": "select", "index": 1})
	a.Do("verify_text_visible", args{"text": "All quiet"})
	a.Do("evaluate", args{"function": "() => { out.textContent = `n${1 + 1}` }"})
	a.Do("evaluate", args{"target": "#out", "function": "el => el.append('!')"})
	a.Do("verify_text_visible", args{"text": "n2!"})
	a.Do("tabs", args{"action": "close"})
	a.Do("verify_text_visible", args{"text": "Got cv.txt"})
	return a
}

func TestRecordingReplays(t *testing.T) {
	t.Parallel()
	a := recordSession(t)
	a.Do("save_scenario", args{"filename": "in.yaml", "name": "Sign in"}).Has("Set PASSWORD, TOKEN", "1 failed call")
	a.Do("save_scenario", args{"filename": "in.spec.ts"}).Lacks("by hand")
	a.Do("save_scenario", args{"filename": "test_in.py"}).Lacks("by hand")
	yaml := read(t, a.Dir, "in.yaml")
	has(t, yaml, "baseUrl: \""+a.URL+"\"", "navigate: {url: /login}", `click: {target: "getByRole('button', { name: 'Sign in' })"}`, "value: PASSWORD", "text: TOKEN")
	lacks(t, yaml, "snapshot", "batch", "e999")
	has(t, read(t, a.Dir, "in.spec.ts"), "process.env['PASSWORD']", "expectRequest(")
	has(t, read(t, a.Dir, "test_in.py"), `os.environ["PASSWORD"]`, "def test_in(")
	execute(t, exec.CommandContext(t.Context(), "python3", "-m", "py_compile", filepath.Join(a.Dir, "test_in.py")), 0)

	shown := a.Do("save_scenario", args{"name": "Sign in", "clear": true}).Section("Result")
	if strings.TrimSpace(shown) != strings.TrimSpace(yaml) {
		t.Errorf("the reply has\n%s\nand the file\n%s", shown, yaml)
	}
	a.Fail("save_scenario", args{"filename": "in.spec.js"}, "No format", ".ts")
	a.Fail("save_scenario", nil, "Nothing has been recorded")
	a.Do("run_code_unsafe", args{"code": "async (page) => page.title()"})
	a.Do("save_scenario", args{"format": "pytest"}).Has("raise NotImplementedError", "Write step 1", "It verifies nothing")

	has(t, replay(t, a.Dir, 2, "in.yaml"), `the secret "PASSWORD" has no value`)
	must(t, os.WriteFile(filepath.Join(a.Dir, "env"), []byte(secrets), 0o600))
	replay(t, a.Dir, 0, "--secrets", "env", "--base-url", a.CrossURL, "in.yaml")
	for _, name := range []string{"in.yaml", "in.spec.ts", "test_in.py", "axwright-report/" + report.JSONFile, "axwright-report/" + report.HTMLFile} {
		lacks(t, read(t, a.Dir, name), "ord-77", token)
	}
}

func TestMacros(t *testing.T) {
	t.Parallel()
	app, url := serveApp(t)
	dir := folder(t, map[string]string{
		"add.yaml":   read(t, example(t, "macros/add-task.yaml")),
		"tick.yaml":  "parameters: [title]\nsteps:\n- click: \"getByRole('checkbox', { name: '${title}' })\"\n- evaluate: \"() => { window.ticked = '${title}' }\"",
		"sweep.yaml": "parameters: []\nsteps: [navigate: 'about:blank', hover: body]",
		"plain.yaml": "steps: [reload]",
	})
	a := browsertest.Start(t, "--macros", dir, "--deny-tools", "hover", "--timeout-expect", "1000")
	call := func(tool string, arguments args, fails bool, parts ...string) {
		t.Helper()
		reply, err := a.Client.Call(t.Context(), tool, arguments)
		must(t, err)
		if reply.IsError != fails {
			t.Fatalf("%s: %s", tool, reply.Text)
		}
		has(t, reply.Text, parts...)
	}
	const title = `x'); window.hacked = true; ('`
	call("add_task", args{"site": url}, true, "title is required")
	call("add_task", args{"site": url, "title": title}, false, "Verified", "Done: 3 of 3 steps", "1 item left")
	call("tick", args{"title": title}, false)
	call("sweep", nil, true, "no step ran", "--deny-tools")
	a.Expect("[window.ticked, 'hacked' in window, document.querySelector(':checked').parentNode.textContent]", []any{title, false, title})
	app.Broken.Store(true)
	call("add_task", args{"site": url, "title": "Tea"}, true, "Step 3 (browser_verify_request) failed")
	if reply, err := a.Client.Call(t.Context(), "plain", nil); err == nil && !reply.IsError {
		t.Error("a scenario without parameters became a tool")
	}

	for source, want := range map[string]string{
		"parameters: [a]\nsteps: [clik: '${a}']":            "m.yaml:2: there is no tool",
		"parameters: [session]\nsteps: [reload]":            "cannot have an argument session",
		"name: Click\nparameters: []\nsteps: [reload]":      "cannot name a new tool",
		"parameters: []\nsteps: [mouse_wheel: {deltaY: 1}]": "--caps vision",
		"steps: [reload]": "declares parameters",
	} {
		has(t, execute(t, exec.CommandContext(t.Context(), browsertest.Binary(), "--macros", folder(t, map[string]string{"m.yaml": source})), 2), want)
	}
}
