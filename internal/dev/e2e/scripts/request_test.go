package scripts

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// echo answers with what it was sent.
func (a agent) echo() {
	a.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_ = json.NewEncoder(w).Encode(map[string]string{
			"method": r.Method, "query": r.URL.RawQuery, "body": string(body), "type": r.Header.Get("Content-Type"),
			"cookie": r.Header.Get("Cookie"), "extra": r.Header.Get("X-Extra"), "auth": r.Header.Get("Authorization"),
		})
	})
}

func TestRequestsShareCookiesAndKeepToTheGuard(t *testing.T) {
	var reached atomic.Int32
	blocked := browsertest.NewSite(t)
	blocked.HandleFunc("/", func(http.ResponseWriter, *http.Request) { reached.Add(1) })
	a := start(t, "--blocked-origins", blocked.URL)
	a.echo()
	a.HandleFunc("/go", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Set-Cookie", `token={"a":1}; HttpOnly`)
		w.Header().Add("Set-Cookie", "foreign=1; Domain=other.localhost")
		http.Redirect(w, r, r.URL.Query().Get("to"), http.StatusFound)
	})
	a.Open(`<script>document.cookie = 'mine=1'</script>`)
	fill := strings.NewReplacer("SITE", a.URL, "CROSS", a.CrossURL, "BLOCKED", blocked.URL).Replace
	a.gives(fill(`const r = await page.request.get('SITE/go', { params: { to: '/echo' } }), cookies = await page.context().cookies();
		return [r.ok(), r.url().endsWith('/echo'), (await r.json()).cookie, cookies.map((c) => c.name + c.httpOnly)]`),
		`[true,true,"mine=1; token={\"a\":1}",["minefalse","tokentrue"]]`)
	a.gives(fill(`const sent = async (options) => { const { type, body } = await (await page.context().request.post('SITE/echo', options)).json(); return type + ' ' + body };
		const parts = await sent({ multipart: { n: 1, f: { name: 'a"b', mimeType: 'text/plain', buffer: Buffer.from('hi') } } });
		return [await sent({ data: { a: 1 } }), await sent({ form: { a: 'b c' } }), await sent({ data: 's' }), parts.includes('filename="a%22b"\r\nContent-Type: text/plain\r\n\r\nhi\r\n')]`),
		`["application/json {\"a\":1}","application/x-www-form-urlencoded a=b+c","application/octet-stream s",true]`)
	a.gives(fill(`const { cookie, auth } = await (await page.request.get('SITE/go?to=CROSS/echo', { headers: { authorization: 'mine' } })).json(); return cookie + auth`), `""`)
	a.gives(fill(`return (await page.request.get('SITE/go?to=/echo', { maxRedirects: 0 })).status()`), "302")
	a.gives(fill(`await page.route('**/old', async (route) => route.fulfill({ response: await route.fetch({ url: 'SITE/echo' }) }), { times: 1 });
		return page.evaluate(async () => (await (await fetch('/old', { method: 'PUT', body: 'kept' })).json()).body)`), `"kept"`)
	for code, want := range map[string]string{
		`page.request.get('BLOCKED/')`:                                      "is blocked",
		`page.request.get('SITE/go?to=BLOCKED/')`:                           "is blocked",
		`page.request.get('SITE/echo', { headers: { host: 'localhost' } })`: "Host header",
		`page.request.get('file:///x')`:                                     "http://",
		`page.request.get('/echo')`:                                         "baseURL",
		`page.request.get('SITE/hang', { timeout: 50 })`:                    "TimeoutError",
		`page.request.get('SITE/status/404', { failOnStatusCode: true })`:   "404 Not Found",
		`page.request.get('SITE/echo', { proxy: 'x' })`:                     "the option proxy",
	} {
		a.fails(fill(code), want)
	}
	if reached.Load() > 0 {
		t.Error("a request reached the blocked origin")
	}

	a.gives(`const cdp = await page.context().newCDPSession(page), heard = [];
		cdp.on('Runtime.consoleAPICalled', (e) => heard.push(e.args[0].value));
		await cdp.send('Runtime.enable');
		await cdp.send('Emulation.setTimezoneOverride', { timezoneId: 'Asia/Tokyo' });
		const { result } = await cdp.send('Runtime.evaluate', { expression: 'console.log("said"), 6 * 7' });
		const refused = [];
		for (const method of ['Target.getTargets', 'Browser.getHistograms', 'Storage.getCookies', 'Page.navigate', 'Fetch.enable', 'DOM.setFileInputFiles', 'Network.loadNetworkResource']) {
			refused.push(await cdp.send(method).then(() => method, (e) => /is refused: it/.test(e.message)));
		}
		return [result.value, heard, new Set(refused)]`, `[42,["said"],[true]]`)
	a.Expect("new Date(0).getHours()", 9)
}

func TestRequestsAndTheProtocolNeedTheirTools(t *testing.T) {
	a := start(t, "--deny-tools", "evaluate")
	for _, code := range []string{`page.request.post('` + a.URL + `')`, `page.context().newCDPSession(page)`, `page.clock.install()`, `page.exposeFunction('f', () => 1)`} {
		a.fails(code, "browser_evaluate")
	}
}
