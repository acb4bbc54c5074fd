package scripts

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestErrorsAndLimits(t *testing.T) {
	a := start(t)
	a.Open(`<button>Go</button>`)
	a.Do("run_code", args{"code": "async function (page) { console.log('a', { b: 1 }); return 1; }"}).
		Has("### Result\n1\nLogged:", `a {"b":1}`, "await (async function (page) {")
	a.file("s.js", "\uFEFF// Saved on Windows\r\nasync (page) => page.locator('button').count();\r\n")
	a.Do("run_code_unsafe", args{"filename": "s.js", "code": "ignored"}).Has("### Result\n1\n")
	a.Fail("run_code_unsafe", args{"filename": "../s.js"}, "outside")
	a.Fail("run_code_unsafe", nil, "code is empty")
	for code, want := range map[string]string{
		"async (page) => {\n  const a = ;\n}":              "line 2: SyntaxError",
		"await page.title();\n\nawait page.routeFromHAR()": "line 3: page.routeFromHAR: it is not supported",
		"page.fly()":                                         "fly() is not supported",
		"fetch('/')":                                         "fetch is not supported",
		"require('fs')":                                      "require is not supported",
		"document.title":                                     "use page.evaluate",
		"page.screenshot({ path: '../a.png' })":              "outside",
		"page.goto('file:///a')":                             "file:// URLs are refused",
		"page.setViewportSize({ width: '1' })":               "cannot be a value of type string",
		"page.evaluate(() => { throw new Error('no') })":     "page.evaluate: the script threw Error: no",
		"throw 'a\\n### Result'":                             "a\n ### Result",
		"const f = () => f() + 1; await 0; f()":              "too much recursion",
		"for (const a = []; ;) a.push(new ArrayBuffer(1e7))": "over 256 MB",
		"for (;;) page.title()":                              "calls under way",
	} {
		if r := a.Try("run_code_unsafe", args{"code": code}); !r.IsError || !strings.Contains(r.Section("Error"), want) {
			t.Errorf("%s should fail with %q:\n%.600s", code, want, r.Text)
		}
	}
	if r := a.run(`for (let i = 0; i < 100; i++) console.log('y'.repeat(1000)); return 'x'.repeat(1e5)`).Has("Cut at", "left out"); len(r.Text) > 50_000 {
		t.Errorf("the reply has %d bytes", len(r.Text))
	}
	a.run(`async (page) => { page.click('nav', { timeout: 20 }); }`).Has("Uncaught: line 1: TimeoutError: page.click")
}

func TestTheToolTimeoutStopsAScript(t *testing.T) {
	a := start(t, "--timeout-tool", "1500")
	// On a busy machine, the browser's start can outlast a few calls.
	url := a.Page("/", `<title>Alive</title>`)
	eventually := func(tool string, with args) {
		for range 30 {
			if !a.Try(tool, with).IsError {
				return
			}
		}
		a.Do(tool, with)
	}
	eventually("navigate", args{"url": url})
	a.fails(`console.log('began'); while (true) {}`, "time limit")
	a.fails(`new Promise(() => {})`, "time limit")
	a.fails(`page.evaluate(() => { for (;;); })`, "time limit")
	eventually("run_code_unsafe", args{"code": `expect(await page.evaluate('document.title')).toBe('Alive')`})
}

func TestGuardRailsHoldInScripts(t *testing.T) {
	secrets := filepath.Join(t.TempDir(), "secrets.env")
	if err := os.WriteFile(secrets, []byte("TOKEN=hunter2-hunter2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	a := start(t, "--deny-tools", "browser_click,browser_read,browser_tab_close", "--secrets", secrets, "--codegen", "python")
	a.Open(`<input id=a><input id=b><input id=c type=checkbox>`)
	for _, code := range []string{`page.click('#c')`, `page.check('#c')`, `page.mouse.click(1, 1)`, `page._ask('mouseDown')`} {
		a.fails(code, "browser_click is not allowed")
	}
	a.run(`await page.fill('#a', process.env['TOKEN']); await page.focus('#b'); await page.keyboard.type('TOKEN');
		const value = await page.inputValue('#a'); console.log(value); return [value, btoa(value)]`).Lacks("hunter2", "aHVudGVy").Has("# Not translated")
	a.Expect(`[a.value === b.value, a.value.length, c.checked]`, []any{true, 15, false})
	a.fails(`page.content()`, "browser_read is not allowed")
	a.fails(`const other = await page.context().newPage();
		await other.close()`, "line 2", "browser_tabs is not allowed")
	a.run(`await page.evaluate(() => { localStorage.token = a.value; }); await page.context().storageState({ path: 'state.json' })`)
	if state := a.saved("state.json"); strings.Contains(state, "hunter2") || !strings.Contains(state, `"token"`) {
		t.Errorf("the state should hold the item, masked:\n%s", state)
	}
	a.Do("type", args{"target": "#a", "text": "TOKEN"}).Has("```python\npage.locator(\"#a\").fill(os.environ[\"TOKEN\"])\n```")
}

func TestReadOnlyScriptsOnlyRead(t *testing.T) {
	a := start(t, "--read-only")
	a.gives(`await page.goto('`+a.Page("/", `<input value=old>`)+`'); await page.waitForSelector('input'); return page.inputValue('input')`, `"old"`)
	a.gives(`const input = page.locator('input'), allowed = [];
		for (const act of [() => input.fill('new'), () => input.press('a'), () => input.evaluate((el) => el.value = ''), () => page.waitForFunction('true'),
			() => page.setContent(''), () => page.addInitScript('1'), () => input.dispatchEvent('click'), () => page.keyboard.insertText('a'),
			() => page.route('**', () => {}), () => page.context().clearCookies(), () => page.localStorage.clear(), () => input.setInputFiles([]),
			() => page.mouse.wheel(0, 1), async () => page.on('dialog', () => {})]) {
			await act().then(() => allowed.push('' + act), (e) => /--read-only/.test(e.message) || allowed.push(e.message));
		}
		return [allowed, await input.inputValue()];`, `[[],"old"]`)
}
