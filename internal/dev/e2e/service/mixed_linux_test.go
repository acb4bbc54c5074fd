//go:build soak

package service_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

const mixedPage = `<input aria-label=Name oninput="document.cookie = 'who=' + this.value">
	<button id=render onclick="list.innerHTML = ('<li><a href=#>Row ' + ++round + '</a>').repeat(100); console.log({ rows: [...list.children] })">Render</button>
	<button id=ask onclick="answer.textContent = confirm('Sure?')">Ask</button><p id=answer></p>
	<a id=popup href=/frame target=_blank>Popup</a><a id=file href=/file download>File</a>
	<ul id=list></ul><iframe src="{{cross}}/frame"></iframe><script>round = 0; navigator.serviceWorker.register('/worker.js')</script>`

// chores are what agents do. Each starts and ends on mixedPage, and checks its effect.
var chores = []func(a *browsertest.Agent, name string){
	func(a *browsertest.Agent, _ string) {
		for range 10 {
			a.Click("#render").Has("Row")
		}
	},
	func(a *browsertest.Agent, name string) {
		a.Do("type", args{"target": "input", "text": name})
		a.Do("navigate", args{"url": a.URL})
		a.Expect("document.cookie", "who="+name)
	},
	func(a *browsertest.Agent, _ string) {
		a.Click("#ask").Has("Sure?")
		a.Do("handle_dialog", args{"accept": true})
		a.Expect("answer.textContent", "true")
	},
	func(a *browsertest.Agent, _ string) {
		a.Click("#popup")
		a.Do("tabs", args{"action": "close", "index": 1})
	},
	func(a *browsertest.Agent, name string) {
		a.Do("route", args{"pattern": "**/api", "body": name})
		a.Expect("fetch('/api').then((r) => r.text())", name)
		a.Do("unroute", nil)
	},
	func(a *browsertest.Agent, _ string) { a.Click("#file").Has("report.txt") },
	func(a *browsertest.Agent, _ string) { a.Do("take_screenshot", nil) },
	func(a *browsertest.Agent, _ string) { a.Snapshot().Has("Framed") },
	func(a *browsertest.Agent, _ string) {
		a.Fail("evaluate", args{"function": "() => null.x"}, "TypeError")
	},
}

// TestSoakMixed has half its sessions last the whole run, while the others come and go.
func TestSoakMixed(t *testing.T) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("SOAK_TIME"), "1m"))
	if err != nil {
		t.Fatal(err)
	}
	const sessions = 12
	temp := browsertest.ShortTempDir(t)
	t.Setenv("TMPDIR", temp)
	t.Setenv("GOGC", "") // as the server runs for its users
	s := start(t, "--max-sessions", "16", "--max-browsers", "2", "--browser-idle-timeout", "1s", "--timeout-action", "30000", "--caps", "network", "--log-level", "warn")
	site := browsertest.NewSite(t)
	site.Page("/", mixedPage)
	site.Page("/frame", "<p>Framed")
	site.Serve("/worker.js", "text/javascript", `onfetch = (e) => e.respondWith(fetch(e.request))`)
	site.HandleFunc("/file", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", "attachment; filename=report.txt")
		fmt.Fprint(w, "A report")
	})
	var done, visits atomic.Int64
	visit := func(t *testing.T, random *rand.Rand, count int, end time.Time) {
		name := fmt.Sprint("s", visits.Add(1))
		a := s.agent(t, site, mcpclient.Remote{URL: "/mcp?session=" + name})
		a.Do("navigate", args{"url": site.URL})
		for ; count != 0 && time.Now().Before(end); count-- {
			chores[random.IntN(len(chores))](a, name)
			done.Add(1)
		}
		s.do(t, "DELETE /v1/session?session="+name, "")
	}
	run := func(length time.Duration) footprint {
		end := time.Now().Add(length)
		var agents sync.WaitGroup
		for i := range sessions {
			agents.Go(func() {
				random, count := rand.New(rand.NewPCG(uint64(i), 0)), []int{-1, 8}[i%2]
				for time.Now().Before(end) && !t.Failed() {
					t.Run("visit", func(t *testing.T) { visit(t, random, count, end) })
				}
			})
		}
		agents.Wait()
		return s.footprint(t, temp)
	}
	before := run(length / 4)
	after := run(length - length/4)
	t.Logf("%d chores in %d sessions\nbefore %+v\nafter  %+v", done.Load(), visits.Load(), before, after)
	if done.Load() < sessions {
		t.Error("too little was done to prove anything")
	}
	if after.exceeds(before) {
		t.Error("the server has grown")
	}
}

func TestSoakAStalledCallerIsCutOff(t *testing.T) {
	s := start(t, "--timeout-action", "60000")
	s.stall(t, args{"keep_session": true})
	s.awaitMetric(t, "mcp_sessions_active 1")
	s.awaitMetric(t, "mcp_sessions_active 0")
}
