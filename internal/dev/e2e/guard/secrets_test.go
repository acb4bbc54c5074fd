package guard

import (
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func write(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSecrets(t *testing.T) {
	t.Parallel()
	const value, mask = `Tiger$LILY "&<ü>/ 4711+x`, "<secret>TOKEN</secret>"
	saved, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# as Notepad saves it\r\n TOKEN = '" + value + "' \r\nPIN=9182\r\n")
	if err != nil {
		t.Fatal(err)
	}
	audit, dotenv := filepath.Join(t.TempDir(), "audit.jsonl"), write(t, ".env", saved)
	a := browsertest.Start(t, "--secrets", dotenv, "--audit-log", audit, "--log-level", "debug", "--save-session", "--allow-unrestricted-file-access")
	a.Page("/echo", "ok")
	a.Open(`<input id=a><input id=b type=password><textarea id=c></textarea><input id=d><input id=e><p id=shown style="text-transform: uppercase"></p>
		<button onclick="answer = prompt('Token?')">Ask</button>`)
	var said strings.Builder
	do := func(tool string, with args) browsertest.Reply {
		t.Helper()
		r := a.Do(tool, with)
		said.WriteString(r.Text)
		return r
	}
	do("type", args{"target": "#a", "text": "TOKEN"}).Has("fill(process.env['TOKEN'])", mask)
	do("batch", args{"steps": []args{{"tool": "fill_form", "arguments": args{"fields": []args{{"target": "#b", "value": "TOKEN"}}}}}}).Has("process.env['TOKEN']")
	do("type", args{"target": "#c", "text": "PIN", "slowly": true}).Has("process.env['PIN']")
	do("run_code", args{"code": `async (page) => {
		await page.fill('#d', 'TOKEN');
		await page.focus('#e');
		await page.keyboard.type(process.env['TOKEN']);
		return page.inputValue('#d');
	}`}).In("Result").Has(mask)
	do("click", args{"target": "button"})
	do("handle_dialog", args{"accept": true, "promptText": "TOKEN"})
	literal, _ := json.Marshal(value)
	a.Expect("[a.value, b.value, d.value, e.value, answer].map((v) => v === "+string(literal)+").concat(c.value == 9182)", []bool{true, true, true, true, true, true})

	do("evaluate", args{"function": `async () => {
		const v = shown.textContent = document.title = a.value, base64 = (s) => btoa(String.fromCharCode(...new TextEncoder().encode(s)));
		console.error(v);
		await fetch('/echo?' + new URLSearchParams({ v }), { method: 'POST', body: JSON.stringify({ v }), headers: { 'X-Key': base64('me:' + v) } });
		return [v, encodeURIComponent(v), encodeURI(v), JSON.stringify(v), shown.innerHTML, base64(v), base64('a' + v), base64('ab' + v), base64(JSON.stringify({ v }))];
	}`})
	if masks := strings.Count(said.String()[strings.LastIndex(said.String(), "### Result"):], mask); masks < 9 {
		t.Errorf("only %d of the spellings are masked:\n%s", masks, said.String())
	}
	do("network_request", args{"index": 2}).Has(mask)
	do("network_request", args{"index": 2, "part": "request-body"}).Has(mask)
	for _, tool := range []string{"snapshot", "read", "console_messages", "network_requests"} {
		do(tool, nil).Has(mask)
		do(tool, args{"filename": tool + ".txt"})
	}
	// Wherever a long text is cut, no piece of the value is left.
	do("evaluate", args{"function": `() => { for (let n = 380; n < 400; n += 3) console.error('x'.repeat(n) + a.value);
		shown.textContent = a.value + 'y'.repeat(70) + 'needle' + 'z'.repeat(600) }`})
	do("find", args{"text": "needle"})
	said.WriteString(a.Fail("click", args{"target": "text=no " + value}).Text)
	a.Fail("drop", args{"target": "#c", "paths": []string{dotenv}}, "secrets or audit log")
	a.Fail("drop", args{"target": "#c", "paths": []string{filepath.Dir(dotenv)}}, "secrets or audit log")
	a.Fail("snapshot", args{"filename": audit}, "secrets or audit log")

	written, _ := os.ReadFile(audit)
	said.WriteString(a.Log() + string(written))
	files := 0
	_ = fs.WalkDir(os.DirFS(a.Dir), ".", func(path string, _ fs.DirEntry, _ error) error {
		if text, err := os.ReadFile(filepath.Join(a.Dir, path)); err == nil {
			said.Write(text)
			files++
		}
		return nil
	})
	for _, piece := range []string{"tiger", "lily", "4711+", "4711%", "== 9182", "vglnzx"} {
		if at := strings.Index(strings.ToLower(said.String()), piece); at >= 0 || files < 4 {
			t.Errorf("%d files; %q is in: %.300s", files, piece, said.String()[max(at-100, 0):])
		}
	}
}
