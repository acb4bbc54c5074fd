//go:build compat

package compat_test

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestStorageStateBothWays(t *testing.T) {
	site := browsertest.NewSite(t)
	site.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "s3ss10n", Path: "/", HttpOnly: true, SameSite: http.SameSiteStrictMode})
		http.SetCookie(w, &http.Cookie{Name: "theme", Value: "dark", Path: "/", MaxAge: 3600})
		_, _ = io.WriteString(w, `<!doctype html><meta charset=utf-8><script>localStorage.cart = '["żółw", "🐢"]'</script>`)
	})
	site.HandleFunc("/state", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><p>sent %d</p><script>document.write(document.cookie, ' ', JSON.parse(localStorage.cart).join('+'))</script>`, len(r.Cookies()))
	})
	for writer, reader := range map[string]string{ours: theirs, theirs: ours} {
		t.Run(writer+" writes", func(t *testing.T) {
			dir := t.TempDir()
			w := start(t, writer, dir, nil)
			w.do("navigate", args{"url": site.URL + "/login"})
			w.do("storage_state", args{"filename": "state.json"})

			byFlag, byTool := start(t, reader, dir, nil, "--storage-state", filepath.Join(dir, "state.json")), start(t, reader, dir, nil)
			byTool.do("set_storage_state", args{"filename": "state.json"})
			for _, r := range []server{byFlag, byTool} {
				r.do("navigate", args{"url": site.URL + "/state"})
				// Both cookies are sent, and the HttpOnly one stays hidden from the page.
				const want = `"sent 2\n\ntheme=dark żółw+🐢"`
				if got := r.do("evaluate", args{"function": "() => document.body.innerText"}).Section("Result"); got != want {
					t.Errorf("%s shows %s, want %s", reader, got, want)
				}
			}
		})
	}
}

const orderForm = `<title>Order</title><form method=post action=/order>
<label>Name <input name=name></label> <input name=note placeholder="Note" data-testid=note>
<label>Size <select name=size><option>Small<option value=l>Large</select></label>
<label><input type=checkbox name=gift> Gift</label>
<ul><li>Tea <button type=button onclick="item.value += 'tea'">Add</button><li>Rye <button type=button onclick="item.value += 'rye'">Add</button></ul>
<p onmouseenter="seen.value = 'terms'">Terms</p>
<iframe title=Coupon src=/coupon></iframe>
<input type=hidden name=item id=item><input type=hidden name=seen id=seen><input type=hidden name=coupon id=coupon><input type=hidden name=width id=width>
<label>Search <input name=q></label><button>Send</button></form>`

// TestGeneratedCodeRuns records a flow, runs its code under Playwright's test
// runner, and compares what the site got from the two.
func TestGeneratedCodeRuns(t *testing.T) {
	site, orders := browsertest.NewSite(t), make(chan string, 2)
	site.Page("/", `<a href=/form>Start an order</a>`)
	site.Page("/form", orderForm)
	site.Page("/coupon", `<button onclick="parent.coupon.value = 'free'">Use coupon</button>`)
	site.HandleFunc("POST /order", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		orders <- string(body)
		_, _ = io.WriteString(w, "<!doctype html><h1>Thank you</h1>")
	})

	dir := t.TempDir()
	s := start(t, ours, dir, nil)
	var recorded strings.Builder
	record := func(tool string, arguments args) {
		t.Helper()
		lines := strings.Split(s.do(tool, arguments).Section("Ran Playwright code"), "\n")
		if len(lines) < 3 {
			t.Fatalf("%s gave no code", tool)
		}
		recorded.WriteString(strings.Join(lines[1:len(lines)-1], "\n") + "\n")
	}
	ref := func(line string) string {
		t.Helper()
		page := s.do("snapshot", nil)
		found, ok := page.Ref(line)
		if !ok {
			t.Fatalf("no %s in:\n%s", line, page.Text)
		}
		return found
	}
	record("navigate", args{"url": site.URL})
	record("resize", args{"width": 900, "height": 700})
	record("click", args{"target": ref(`link "Start an order"`)})
	record("type", args{"target": ref(`textbox "Name"`), "text": `O'Brien "ż" \ ${x}`})
	record("type", args{"target": ref(`textbox "Note"`), "text": "no rush", "slowly": true})
	record("select_option", args{"target": ref(`combobox "Size"`), "values": []string{"Large"}})
	record("fill_form", args{"fields": []args{{"name": "Gift", "type": "checkbox", "target": ref(`checkbox "Gift"`), "value": "true"}}})
	record("click", args{"target": "li:nth-child(2) button", "doubleClick": true})
	record("hover", args{"target": ref("Terms")})
	record("click", args{"target": ref(`button "Use coupon"`)})
	record("evaluate", args{"function": "() => { width.value = innerWidth } // of the viewport"})
	record("evaluate", args{"function": "width.value += 'p'"})
	record("evaluate", args{"function": "el => { /*\n### Heading */ el.value += 'x' }", "target": "#width"})
	record("type", args{"target": ref(`textbox "Search"`), "text": "x", "submit": true})
	record("wait_for", args{"text": "Thank you"})
	record("verify_element_visible", args{"role": "heading", "accessibleName": "Thank you"})
	record("verify_text_visible", args{"text": "Thank you"})

	const want = "name=O%27Brien+%22%C5%BC%22+%5C+%24%7Bx%7D&note=no+rush&size=l&gift=on&item=ryerye&seen=terms&coupon=free&width=900px&q=x"
	write(t, dir, "flow.spec.ts", fmt.Sprintf(`import { test, expect } from 'playwright/test';
test.use({ launchOptions: { executablePath: %q } });
test('the recorded flow', async ({ page }) => {
%s});`, browsertest.BrowserPath(t), &recorded))
	t.Logf("recorded:\n%s", &recorded)
	if out, status := run(t, dir, "node", filepath.Join(modules, "playwright", "cli.js"), "test", "--timeout", "120000"); status != 0 {
		t.Fatalf("Playwright failed:\n%s", out)
	}
	close(orders)
	if first, second := <-orders, <-orders; first != want || second != want {
		t.Errorf("the site got\n%s from axwright and\n%s from Playwright, want\n%s", first, second, want)
	}
}
