//go:build soak

package faults_test

import (
	"encoding/json"
	"net/http"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// These wait for the real limits, which make test has no time for.
func TestSoakWaits(t *testing.T) {
	for name, test := range map[string]func(*testing.T){
		"a silent server": func(t *testing.T) {
			a := browsertest.Start(t)
			a.Open("<h1>Before</h1>")
			a.Fail("navigate", args{"url": a.URL + "/hang"}, "did not answer within 45s").Lacks("frozen")
		},
		"an endless script": func(t *testing.T) {
			a := browsertest.Start(t)
			a.Open("<h1>Before</h1>")
			a.Fail("evaluate", args{"function": "() => new Promise(() => {})"}, "did not finish within 45s")
		},
		"a silent launch": func(t *testing.T) {
			browsertest.Start(t, "--executable-path", browsertest.Wrapper(t, "exec sleep 600")).Fail("snapshot", nil, "45s")
		},
		"a long batch": func(t *testing.T) {
			wait := args{"tool": "wait_for", "arguments": args{"time": 30}}
			browsertest.Start(t).Fail("batch", args{"steps": []args{wait, wait}}, "client would soon have given up")
		},
		"a frozen browser": func(t *testing.T) {
			a, temp := startMarked(t)
			a.Open(`<script>document.cookie = 'kept=1'</script>`)
			freeze(t, browsertest.Browsers(temp))
			a.Open("<h1>After</h1>").Has(`heading "After"`, "Restored")
			a.Expect("document.cookie", "kept=1")
		},
		"a frozen browser and a short limit": func(t *testing.T) {
			a, temp := startMarked(t, "--timeout-navigation", "8000")
			a.Open("<h1>Before</h1>")
			freeze(t, browsertest.Browsers(temp))
			a.Fail("navigate", args{"url": a.URL + "/status/200"}, "browser is not answering")
		},
		"leaving a wedged tab": func(t *testing.T) {
			a := attach(t, browsertest.Endpoint(t))
			a.Do("navigate", args{"url": redirectWithDialog(a)}).Has(`heading "Arrived"`)
		},
		"a worker that starts again": testRestartedWorker,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t)
		})
	}
}

func testRestartedWorker(t *testing.T) {
	endpoint := browsertest.Endpoint(t)
	a := attach(t, endpoint, "--caps", "network")
	a.Serve("/worker.js", "text/javascript", `const life = Math.random(); onactivate = (e) => e.waitUntil(clients.claim());
		onfetch = (e) => e.respondWith(e.request.url.endsWith('/life') ? new Response(life) : fetch(e.request))`)
	a.Open(`<script>controlled = new Promise((done) => { navigator.serviceWorker.oncontrollerchange = () => done(true); navigator.serviceWorker.register('worker.js') })</script>`)
	a.Expect("controlled", true)
	const life = "fetch('/life').then((r) => r.text())"
	first := a.Eval(life)
	get := func(path string, into any) {
		reply, err := http.Get(endpoint + path)
		if err != nil {
			t.Fatal(err)
		}
		defer reply.Body.Close()
		_ = json.NewDecoder(reply.Body).Decode(into) // a close answers in words
	}
	var targets []struct{ ID, Type string }
	get("/json/list", &targets)
	for _, target := range targets {
		if target.Type == "service_worker" {
			get("/json/close/"+target.ID, nil)
		}
	}
	a.Do("route", args{"pattern": "**/api", "body": "mock"})
	browsertest.Eventually(t, "the worker has started again", func() bool { return a.Eval(life) != first })
	a.Expect("fetch('/api').then((r) => r.text())", "mock")
}
