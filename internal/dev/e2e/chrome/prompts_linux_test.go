package chrome_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

const promptsPage = `<title>Prompts</title><a id=app href="meetapp:join">App</a> <a id=redirect href=/to-app>Redirect</a>
<button id=framed onclick="document.body.append(Object.assign(document.createElement('iframe'), { src: 'meetapp:frame' }))">Frame</button>
<button id=passkey onclick="ask(navigator.credentials.get({ publicKey: { challenge: new Uint8Array(16) }, signal: stop.signal }))">Passkey</button>
<button id=share onclick="ask(navigator.mediaDevices.getDisplayMedia())">Share</button>
<button id=paper onclick="print()">Print</button>
<button id=login onclick="ask(fetch('/private'))">Private</button>
<button id=locate onclick="ask(new Promise((yes, no) => navigator.geolocation.getCurrentPosition(yes, no)))">Locate</button>
<button id=other onclick="seen.push('click')">Other</button>
<script>
  var seen = [], answer = '', stop = new AbortController();
  const ask = (promise) => promise.then((v) => answer = v.status, (e) => answer = e.name ?? e.message);
  onkeyup = (e) => seen.push(e.key);
  onafterprint = () => answer = 'printed';
</script>`

// hears asserts that input arrives, and nothing else.
func hears(a *agent) {
	a.T.Helper()
	a.Do("press_key", args{"key": "a"}).Lacks("Modal state")
	a.Click("#other")
	a.Expect("seen.splice(0)", []string{"a", "click"})
}

// deaf waits for the prompt to open, and asserts that input is refused in its name.
func deaf(a *agent, wish string) {
	a.T.Helper()
	browsertest.Eventually(a.T, "a reply names the prompt", func() bool { return a.Try("snapshot", nil).Contains("Modal state", wish) })
	a.Fail("press_key", args{"key": "a"}, wish, "browser_navigate")
	a.Fail("hover", args{"target": "#other"}, wish)
}

func TestPromptsThatNobodyCanAnswer(t *testing.T) {
	t.Parallel()
	a := startFull(t, nil, "--headless", "--isolated")
	page := a.Page("/prompts", promptsPage)
	a.Do("navigate", args{"url": page})
	for _, c := range []struct{ id, wish, answer string }{
		{"app", `another application ("meetapp:join")`, `""`},
		{"redirect", "meetapp:back", `""`},
		{"framed", "meetapp:frame", `""`},
		{"passkey", "for a passkey", `"NotAllowedError"`},
		{"paper", "to print", `"printed"`},
		{"share", "to share the screen", `"NotAllowedError"`},
		{"login", "for a login", "401"},
		{"locate", "the geolocation permission", `"User denied Geolocation"`},
	} {
		r := a.Click("#"+c.id).Has(c.wish, "eclined").Lacks("Still pending")
		browsertest.Eventually(t, "the page has its answer to "+r.Text, func() bool { return a.Eval("answer") == c.answer })
		hears(a)
	}
	a.Do("navigate", args{"url": a.URL + "/private"}).Has("Who is it?", "user:password@")

	// Nothing can keep this one from opening.
	a.Do("navigate", args{"url": page})
	hears(a)
	a.Eval(`document.body.insertAdjacentHTML('beforeend', '<iframe src="meetapp:markup"></iframe>')`)
	deaf(a, "meetapp:markup")
	a.Do("reload", nil).Has("Prompts")
	hears(a)

	openLong(a)
	checkHoverStays(a)
}

func TestPromptsThatAPersonCanAnswer(t *testing.T) {
	t.Parallel()
	a := startFull(t, browsertest.Display(t), "--isolated")
	page := a.Page("/prompts", promptsPage)
	a.Do("navigate", args{"url": page})

	a.Click("#locate").Has("the geolocation permission", "waits for a person")
	hears(a)

	// The prompt closes by itself, as it does when it is answered.
	a.Click("#passkey").Has("for a passkey")
	deaf(a, "for a passkey")
	a.Eval("stop.abort()")
	browsertest.Eventually(t, "the prompt has gone", func() bool { return a.Snapshot().Section("Modal state") == "" })
	hears(a)

	// An image's challenge is not paused, so only the input that it swallows tells of it.
	a.Eval("new Image().src = '/private'")
	browsertest.Eventually(t, "a click names the prompt", func() bool {
		return a.Try("click", args{"target": "#other"}).Contains("Error", "the browser's own prompt is open")
	})
	a.Do("navigate", args{"url": page})
	hears(a)

	for _, c := range []struct{ id, wish string }{{"app", "another application"}, {"login", "for a login"}, {"share", "to share the screen"}, {"paper", "to print"}} {
		a.Click("#"+c.id).Has(c.wish).Lacks("Still pending", "Declined")
		deaf(a, c.wish)
		a.Do("navigate", args{"url": page}).Lacks("Modal state")
		a.Click("#"+c.id).Has("Declined", c.wish)
		hears(a)
	}
}

// The extension discards every tab but the one in front, as Memory Saver does.
const discarder = `(async function discard() {
  const tabs = await chrome.tabs.query({});
  const front = tabs.find((tab) => tab.title === 'Prompts');
  if (!front || tabs.filter((tab) => tab.title === 'Behind' && tab.status === 'complete').length < 2) return setTimeout(discard, 50);
  await chrome.tabs.update(front.id, { active: true });
  for (const tab of tabs) if (tab !== front) await chrome.tabs.discard(tab.id);
  fetch(new URL('/discarded', front.url), { mode: 'no-cors' });
})()`

func TestAttachedBrowser(t *testing.T) {
	t.Parallel()
	site, extension := browsertest.NewSite(t), t.TempDir()
	var discarded atomic.Bool
	site.HandleFunc("/discarded", func(http.ResponseWriter, *http.Request) { discarded.Store(true) })
	write(t, filepath.Join(extension, "manifest.json"), `{"name": "Discarder", "version": "1", "manifest_version": 3, "permissions": ["tabs"],
		"host_permissions": ["http://localhost/*"], "background": {"service_worker": "worker.js"}}`)
	write(t, filepath.Join(extension, "worker.js"), discarder)
	behind, front := site.Page("/behind", "<title>Behind</title><h1>Woken</h1>"), site.Page("/prompts", promptsPage)
	endpoint := runBrowser(t, browsertest.Display(t), "--load-extension="+extension, behind, front, behind+"?2")
	browsertest.Eventually(t, "the tabs are discarded", discarded.Load)

	a := browsertest.StartWith(t, mcpclient.Options{Args: []string{"--cdp-endpoint", endpoint, "--timeout-action", "20000"}})
	a.Snapshot().Has(`button "Passkey"`)
	a.Click("#app").Has("meetapp:join")
	deaf(a, "another application")
	a.Do("navigate", args{"url": front})
	hears(a)

	a.Do("tabs", args{"action": "close"})
	if text := a.Snapshot().Text; !strings.Contains(text, "Woken") {
		t.Errorf("the discarded tab did not wake:\n%s", text)
	}
}
