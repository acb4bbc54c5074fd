package configuring_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestContextOptions(t *testing.T) {
	t.Parallel()
	dir, site := t.TempDir(), browsertest.NewSite(t)
	write(t, dir, "first.js", "\uFEFFconst order = ['first']; window.order = order // no line end")
	write(t, dir, "second.js", "const order = window.order; order.push('second')")
	a := start(t, dir, fmt.Sprintf(`{
		"browser": {
			"initScript": ["first.js", "second.js"],
			"launchOptions": {"args": ["--js-flags=--expose-gc", "--disable-blink-features=AutomationControlled"]},
			"contextOptions": {
				"baseURL": %q, "locale": "de-DE", "timezoneId": "Asia/Tokyo", "colorScheme": "dark", "reducedMotion": "reduce",
				"viewport": {"width": 300, "height": 200}, "screen": {"width": 1000, "height": 900}, "deviceScaleFactor": 2, "userAgent": "File",
				"geolocation": {"latitude": 52.5, "longitude": 0}, "serviceWorkers": "block", "bypassCSP": true, "acceptDownloads": false,
				"extraHTTPHeaders": {"X-Team": "blue", "X-Api-Key": "key-from-the-file"},
				"httpCredentials": {"username": "ada", "password": "login-from-the-file", "origin": %[1]q}
			}
		},
		"secrets": {"PIN": "pin-from-the-file"},
		"capabilities": ["core", "config"]
	}`, site.URL), []string{"PLAYWRIGHT_MCP_USER_AGENT=Environment", "PLAYWRIGHT_MCP_VIEWPORT_SIZE=400x300"},
		"--viewport-size", "500x400", "--grant-permissions", "geolocation", "clipboard-read", "notifications")
	site.HandleFunc("/private", func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user != "ada" || password != "login-from-the-file" {
			w.Header().Set("WWW-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	site.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, r.UserAgent(), " ", r.Header.Get("Accept-Language"), " ", r.Header.Get("X-Team"), " ", r.Header.Get("X-Api-Key"))
	})
	const facts = `[navigator.language, new Date(0).getHours(), (1.5).toLocaleString(), await (await fetch('/echo')).text()]`
	wanted := []any{"de-DE", 9, "1,5", "Environment de-DE blue <secret>"}
	site.Serve("/worker.js", "text/javascript", "(async () => postMessage("+facts+"))()")
	site.Page("/frame", "<script>(async () => parent.postMessage([order, "+facts+"], '*'))()</script>")
	site.Page("/", `<meta http-equiv=Content-Security-Policy content="script-src 'none'">
		<script>order.push('page'); fromFrame = new Promise(r => onmessage = e => r(e.data))</script>
		<iframe src={{cross}}/frame></iframe><input aria-label=Pin><a href=/echo download>Save</a><a href=/popup target=_blank>Popup</a>`)
	site.Page("/popup", "<script>order.push('popup')</script>")

	check := func() {
		t.Helper()
		a.Expect("[order, typeof gc, navigator.webdriver]", []any{[]string{"first", "second", "page"}, "function", false})
		a.Expect("[innerWidth, innerHeight, screen.width, devicePixelRatio]", []int{500, 400, 1000, 2})
		a.Expect(facts, wanted)
		a.Expect("matchMedia('(prefers-color-scheme: dark) and (prefers-reduced-motion)').matches", true)
		a.Expect("new Promise((r, e) => navigator.geolocation.getCurrentPosition(p => r([p.coords.latitude, p.coords.longitude]), e))", []float64{52.5, 0})
		a.Expect("Promise.all(['clipboard-read', 'camera'].map(async name => (await navigator.permissions.query({name})).state == 'granted'))", []bool{true, false})
	}
	a.Do("navigate", args{"url": "/"})
	check()
	a.Expect("fromFrame", []any{[]string{"first", "second"}, wanted})
	a.Expect("new Promise(r => new Worker('/worker.js').onmessage = e => r(e.data))", wanted)
	a.Expect("(await navigator.serviceWorker.register('/worker.js'), (await navigator.serviceWorker.getRegistrations()).length)", 0)
	a.Expect("(await fetch('/private')).status", 200)
	a.Do("type", args{"target": "input", "text": "PIN"})
	a.Expect("document.querySelector('input').value.length", len("pin-from-the-file"))
	a.Click("a[download]").Lacks("Downloaded")
	if entries, _ := os.ReadDir(filepath.Join(a.Dir, ".axwright")); len(entries) > 0 {
		t.Errorf("a download was saved: %v", entries)
	}
	a.Click("a[target]")
	a.Do("tabs", args{"action": "select", "index": 1})
	a.Do("wait_for", args{"time": 0.01})
	a.Expect("order", []string{"first", "second", "popup"})

	a.Do("tabs", args{"action": "new", "url": site.URL, "isolatedContext": "other"})
	check()
	a.Do("navigate", args{"url": site.CrossURL + "/popup"})
	a.Expect("(await fetch('/private')).status", 401)

	a.Do("get_config", nil).Has(`"locale": "de-DE"`, `"userAgent": "Environment"`, `"width": 500`, `"X-Team": "<secret>"`, `"PIN": "<secret>"`).Lacks("from-the-file", "blue")
	if log := a.Log(); log != "" {
		t.Errorf("nothing should be warned of:\n%s", log)
	}
}

func TestDevice(t *testing.T) {
	t.Parallel()
	a := start(t, t.TempDir(), `{"browser": {"contextOptions": {"viewport": {"width": 900, "height": 900}, "userAgent": "File", "isMobile": false}}}`,
		nil, "--mobile", "--grant-permissions", "accelerometer,ambient-light-sensor,background-sync,camera,clipboard-read,clipboard-write,geolocation,gyroscope,"+
			"local-fonts,local-network-access,magnetometer,microphone,midi,midi-sysex,notifications,payment-handler,screen-wake-lock,storage-access")
	const buttons = `<button style="margin: 1800px 0 0 %dpx" onclick="this.textContent = 'Hit'">Far</button>`
	a.Open(`<meta name=viewport content="width=device-width">` + fmt.Sprintf(buttons, 250))
	a.Expect("[innerWidth, innerHeight, screen.height, devicePixelRatio, navigator.maxTouchPoints, matchMedia('(pointer: coarse) and (hover: none)').matches]", []any{360, 732, 808, 3, 1, true})
	a.Expect(`[/Pixel 10.*Chrome\/\d{3}\..* Mobile/.test(navigator.userAgent), navigator.userAgentData.mobile, screen.orientation.type]`, []any{true, true, "portrait-primary"})
	a.Click("button").Has(`"Hit"`)

	// Without the meta tag a phone lays the page out wide, and shows it small.
	a.Open(fmt.Sprintf(buttons, 800))
	a.Expect("innerWidth", 980)
	a.Click("button").Has(`"Hit"`)
	a.Open(`<meta name=viewport content="width=device-width, initial-scale=1">` + fmt.Sprintf(buttons, 1500))
	a.Click("button").Has(`"Hit"`)
	a.Open(`<meta name=viewport content="width=device-width, initial-scale=1"><div style="width: 1500px; height: 9px"></div>
		<button style="margin-left: 900px" onclick="this.textContent = 'Hit'">Aside</button>`)
	a.Click("button").Has(`"Hit"`)
	shot, err := png.DecodeConfig(bytes.NewReader(a.Do("take_screenshot", nil).Images[0].Data))
	if err != nil || shot.Width != 360 || shot.Height != 732 {
		t.Errorf("the screenshot should show the screen, but is %d×%d: %v", shot.Width, shot.Height, err)
	}
	a.Do("resize", args{"width": 700, "height": 300})
	a.Expect("[devicePixelRatio, screen.orientation.type]", []any{3, "landscape-primary"})
}

func TestOfflineAndInlineState(t *testing.T) {
	t.Parallel()
	a := start(t, t.TempDir(), `{"capabilities": ["network", "testing"], "timeouts": {"expect": 50}, "browser": {"contextOptions": {"offline": true,
		"storageState": {"cookies": [{"name": "theme", "value": "dark", "domain": "localhost", "path": "/"}], "origins": []}}}}`, nil)
	a.Fail("navigate", args{"url": a.URL}, "ERR_INTERNET_DISCONNECTED")
	a.Do("network_state_set", args{"state": "online"})
	a.Open("<p>Here</p>")
	a.Expect("document.cookie", "theme=dark")
	a.Fail("verify_text_visible", args{"text": "Elsewhere"}, "after 50ms")
}

func TestProxyLoginAndNoScripts(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Proxy-Authorization") != "Basic "+base64.StdEncoding.EncodeToString([]byte("ada:p@ss/word :1")) {
			w.Header().Set("Proxy-Authenticate", `Basic realm="test"`)
			w.WriteHeader(http.StatusProxyAuthRequired)
			return
		}
		_, _ = fmt.Fprintf(w, `<!doctype html><h1>Proxied %s</h1><script>document.write('Script ran')</script>
			<form action=/sent><input name=q aria-label=Query><button>Send</button></form>`, r.URL.RequestURI())
	}))
	t.Cleanup(proxy.Close)
	a := start(t, t.TempDir(), fmt.Sprintf(`{"capabilities": ["config"], "browser": {
		"launchOptions": {"proxy": {"server": %q, "username": "ada", "password": "p@ss/word :1", "bypass": "127.0.0.1"}},
		"contextOptions": {"javaScriptEnabled": false}}}`, proxy.URL), nil)
	a.Do("navigate", args{"url": site.URL + "/form"}).Has("Proxied /form").Lacks("Script ran")
	a.Do("type", args{"target": "input", "text": "tea"})
	a.Click("button").Has("Proxied /sent?q=tea")
	site.Page("/direct", "<h1>Direct</h1>")
	a.Do("navigate", args{"url": site.CrossURL + "/direct"}).Has(`"Direct"`)
	a.Do("get_config", nil).Has("http://<secret>@127.0.0.1:").Lacks("ada", "word")
}
