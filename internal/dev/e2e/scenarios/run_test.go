package scenarios

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/report"
)

func TestExamplePassesUntilItsAPIBreaks(t *testing.T) {
	t.Parallel()
	app, url := serveApp(t)
	dir := t.TempDir()
	has(t, replay(t, dir, 0, "--base-url", url, example(t, "scenarios")), "passed  Add a task", "passed, 0 failed")
	green := results(t, dir)["Add a task"]
	if green.Layers != (report.Layers{Tool: report.Passed, Page: report.Passed, Backend: report.Passed}) {
		t.Errorf("layers: %+v", green.Layers)
	}
	has(t, fmt.Sprint(green.Steps[1].Diff, green.Steps[1].Requests), "Milk", "POST "+url+"/api/tasks fetch 201")

	app.Broken.Store(true)
	has(t, replay(t, dir, 1, "--base-url", url, "--timeout-expect", "1000", example(t, "scenarios/add-task.yaml")), "add-task.yaml:7: The app's server failed: POST", "page passed, back end failed")
	has(t, read(t, dir, "axwright-report", report.JUnitFile), `failures="1"`, `type="backend"`)
	has(t, read(t, dir, "axwright-report", report.HTMLFile), "data:image/jpeg;base64,/9j/", "Task saved", "/api/tasks")
}

func TestNoFalsePasses(t *testing.T) {
	t.Parallel()
	site := browsertest.NewSite(t)
	site.Page("/", `<h1>Shop</h1>
		<button onclick="fetch('/status/503')">Own</button>
		<button onclick="fetch('{{cross}}/status/500', {mode: 'no-cors'})">Foreign</button>
		<button onclick="fetch('{{cross}}/status/502').catch(() => {})">Gateway</button>
		<button onclick="fetch('/cut', {method: 'POST'}).catch(() => {})">Cut</button>
		<button onclick="fetch('/half').then((r) => r.text()).catch(() => {})">Half</button>
		<button onclick="new WebSocket('/status/500')">Socket</button>
		<button onclick="fetch('/status/404'); console.error('Uncaught, but only in words')">Harmless</button>
		<button onclick="null.price">Throw</button>
		<button onclick="Promise.reject(new Error('no stock'))">Reject</button>
		<button onclick="setTimeout(() => { for (let i = 0; i < 2100; i++) console.log(i) }); throw new Error('buried')">Flood</button>
		<button onclick="total()">Mapped</button><script src=/bundle.js></script>
		<button onclick="window.open('/popup', '', 'noopener')">Popup</button>`)
	site.Serve("/bundle.js", "text/javascript", "function total(){throw new Error('no rate')}\n//# sourceMappingURL=bundle.map")
	site.Serve("/bundle.map", "application/json", `{"version":3,"sources":["src/cart.ts"],"mappings":"AAIA"}`)
	site.Page("/popup", `<script>throw new Error('in a popup')</script>`)
	site.HandleFunc("/cut", func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
	site.HandleFunc("/half", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "100")
		_, _ = io.WriteString(w, "the start")
	})
	site.Serve("/good.js", "text/javascript", `oninstall = (e) => e.waitUntil(fetch('/'))`)
	site.Serve("/bad.js", "text/javascript", `oninstall = (e) => e.waitUntil(fetch('/status/507'))`)
	register := func(script string) string {
		return `evaluate: "() => navigator.serviceWorker.register('` + script + `').then(() => navigator.serviceWorker.ready).then(() => 1)"`
	}
	var visits atomic.Int32
	site.HandleFunc("/shaky", func(w http.ResponseWriter, _ *http.Request) {
		if visits.Add(1) == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
		_, _ = io.WriteString(w, "Shop")
	})
	steps := func(more ...string) string {
		return "steps:\n- navigate: /\n- verify_text_visible: Shop\n- " + strings.Join(more, "\n- ")
	}
	press := func(name string) string { return steps("click: text=" + name) }
	const passes = ""
	cases := map[string][2]string{
		"nothing":         {"steps: [navigate: /]", "verifies nothing"},
		"nothing-allowed": {"allow: {noVerification: true}\nsteps: [navigate: /]", passes},
		"own":             {press("Own"), "own.yaml:4: The app's server failed: GET " + site.URL + "/status/503 => 503"},
		"own-allowed":     {"allow: {serverErrors: /status/*3}\n" + press("Own"), passes},
		"other-allowed":   {"allow: {serverErrors: /other, pageErrors: true}\n" + press("Own"), "503"},
		"foreign":         {press("Foreign"), passes},
		"foreign-api":     {"api: [127.0.0.1]\n" + press("Foreign"), "500"},
		"gateway":         {"api: [127.0.0.1]\n" + press("Gateway"), "CORS"},
		"cut":             {press("Cut"), "net::ERR_"},
		"half":            {press("Half"), "/half => 200, then net::ERR_CONTENT_LENGTH_MISMATCH"},
		"socket":          {press("Socket"), "/status/500 => 500"},
		"worker":          {steps(register("/bad.js")), "/status/507 => 507"},
		"good-worker":     {steps(register("/good.js")), passes},
		"harmless":        {press("Harmless"), passes},
		"throw":           {press("Throw"), `The page threw "Uncaught TypeError`},
		"mapped":          {press("Mapped"), `no rate" at total (src/cart.ts:5:1)`},
		"reject":          {press("Reject"), "no stock"},
		"reject-allowed":  {"allow: {pageErrors: [no stock]}\n" + press("Reject"), passes},
		"flood":           {press("Flood"), "buried"},
		"popup":           {steps("click: text=Popup", "tabs: {action: close, index: 1}"), "in a popup"},
		"closed":          {steps("click: text=Own", "close"), "503"},
		"late":            {steps(`evaluate: "() => { navigator.sendBeacon('/status/500?delay=700') }"`), "500"},
		"abandoned":       {steps(`evaluate: "() => { fetch('/hang', { method: 'POST', keepalive: true }); location = '/?next' }"`), passes},
		"tool":            {steps("click: button", "reload"), "tool.yaml:4: click:"},
		"writes":          {steps(`evaluate: "() => { if (localStorage.seen || document.cookie) throw 1; localStorage.seen = document.cookie = 'a=b' }"`), passes},
	}
	cases["writes-too"] = cases["writes"]
	files := map[string]string{}
	for name, c := range cases {
		files[name+".yaml"] = c[0]
	}
	dir := folder(t, files)
	replay(t, dir, 1, "--base-url", site.URL, "--workers", "2", ".")
	got := results(t, dir)
	for name, c := range cases {
		if test := got[name]; (test.Status == report.Passed) != (c[1] == passes) || !strings.Contains(test.Error, c[1]) {
			t.Errorf("%s is %s: %s\nwant %q", name, test.Status, test.Error, c[1])
		}
	}
	lacks(t, fmt.Sprint(got["good-worker"].Notes), "no answer")
	has(t, fmt.Sprint(got["foreign"].Notes), "Another site failed")
	has(t, fmt.Sprint(got["abandoned"].Notes), "POST "+site.URL+"/hang had no answer")
	has(t, fmt.Sprint(got["harmless"].Steps[2].Console), "only in words")
	has(t, fmt.Sprint(got["mapped"].Steps[2].Console), "at total (src/cart.ts:5:1)")
	lacks(t, fmt.Sprint(got["mapped"].Steps[2].Console), "bundle.js")
	has(t, read(t, dir, "axwright-report", report.HTMLFile), "src/cart.ts:5")
	if test := got["tool"]; test.Layers.Tool != report.Failed || test.Steps[3].Status != report.Skipped {
		t.Errorf("after a failed action: %+v", test)
	}

	dir = folder(t, map[string]string{"shaky.yml": "steps: [navigate: /shaky, verify_text_visible: Shop]"})
	has(t, replay(t, dir, 0, "--base-url", site.URL, "--retries", "3", "--trace", "--video", "."), "flaky   shaky", "502", "1 flaky")
	if test := results(t, dir)["shaky"]; len(test.Earlier) != 1 || visits.Load() != 2 {
		t.Errorf("after %d visits: %+v", visits.Load(), test)
	}
	reports := filepath.Join(dir, "axwright-report")
	has(t, read(t, reports, report.HTMLFile), `href="./trace-1-1.html"`, `href="./video-1-1.mp4"`)
	has(t, read(t, reports, "trace-1-1.html"), "/shaky", "502", "data:image/")
	has(t, read(t, reports, "video-1-1.mp4")[:16], "ftyp")
	if files, _ := filepath.Glob(filepath.Join(reports, "*-1-2.*")); files != nil {
		t.Errorf("a passing attempt left %v", files)
	}
	replay(t, dir, 2, "gone.yaml")
	if files, _ := os.ReadDir(reports); len(files) > 0 {
		t.Errorf("a refused run left the last one's %v", files)
	}
}

func TestSelectionAndBadUsage(t *testing.T) {
	t.Parallel()
	const fine = "steps: [navigate: 'about:blank']\n"
	dir := folder(t, map[string]string{
		"a.yaml": "name: Alpha\n" + fine, "b.yaml": "name: Beta\nsteps: [include: part.yaml]", "c.YML": "name: Gamma\n" + fine,
		"part.yaml": fine, "macro.yaml": "parameters: [who]\nsteps: [click: 'text=${who}']",
		"bad.txt": "steps:\n  - navigate: {url: /x}\n  - verify_text_visble: {text: a}\n  - type: {target: a, txt: b}\n  - press_key: Entr\n",
	})
	list := func(flags ...string) string { return replay(t, dir, 0, append(flags, "--list", ".")...) }
	first, second := list("--shard", "1/2"), list("--shard", "2/2")
	has(t, first, "Alpha", "Gamma", "macro.yaml, part.yaml")
	has(t, second, "Beta")
	lacks(t, first, "Beta")
	lacks(t, second, "Alpha", "Gamma")
	has(t, list("--filter", "^GAM"), "Gamma")
	lacks(t, list("--filter", "^GAM"), "Alpha")
	has(t, list("--var", "who=a;b"), "macro.yaml: macro")

	linked := folder(t, map[string]string{"typo.yaml": "parameters: [who]\nsecrets: [PW]\nsteps: [navigate: /a, clik: '${who}']"})
	must(t, os.Symlink(linked, filepath.Join(dir, "linked")))
	lacks(t, browsertest.Text(t, replay(t, dir, 2, "--list", ".")).Has(`typo.yaml:3: there is no tool "clik"`).Text, "secret", "base URL")
	must(t, os.Remove(filepath.Join(dir, "linked")))

	has(t, replay(t, dir, 2, "a.yaml", "bad.txt"), "bad.txt:2: the path \"/x\" needs a base URL",
		"bad.txt:3: there is no tool \"verify_text_visble\". Did you mean verify_text_visible?", "bad.txt:4: type has no argument \"txt\". Did you mean text?", "bad.txt:5: press_key:")
	for arguments, want := range map[string]string{
		"": "name a scenario", "gone.yaml": "no file gone.yaml", "macro.yaml": "--var who=", ". --filter zzz": "matches no scenario", ". --filter (": "--filter",
		". --shard 3/2": "--shard", ". --workers 0": "--workers", ". --base-url example": "--base-url", ". --var woh=a": "woh", ". --report-dir a.yaml": "--report-dir",
	} {
		has(t, replay(t, dir, 2, strings.Fields(arguments)...), want)
	}
	if _, err := os.Stat(filepath.Join(dir, "axwright-report")); err == nil {
		t.Error("a run that never began wrote a report")
	}
}
