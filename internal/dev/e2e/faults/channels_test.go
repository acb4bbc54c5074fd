package faults_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestRoutesAndOfflineCoverWorkersAndSockets(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--caps", "network")
	for _, scope := range []string{"first", "later", "shared"} {
		a.Serve("/"+scope+"/api", "text/plain", "real")
	}
	var handshakes atomic.Int32
	a.HandleFunc("/ws/", func(w http.ResponseWriter, _ *http.Request) {
		handshakes.Add(1)
		w.WriteHeader(http.StatusBadGateway)
	})
	a.Serve("/shared.js", "text/javascript", `onconnect = ({ ports: [port] }) => port.onmessage = () => fetch('/shared/api').then((r) => r.text(), () => 'failed').then((text) => port.postMessage(text))`)
	open := func(scope string) {
		a.Serve("/"+scope+"/worker.js", "text/javascript", `oninstall = () => skipWaiting(); onactivate = (e) => e.waitUntil(clients.claim()); onfetch = (e) => e.respondWith(fetch(e.request))`)
		a.Do("navigate", args{"url": a.Page("/"+scope+"/", `<script>
			controlled = new Promise((done) => { navigator.serviceWorker.oncontrollerchange = () => done(true); navigator.serviceWorker.register('worker.js') });
			const { port } = new SharedWorker('/shared.js', location.pathname);
			both = async () => [await fetch('api').then((r) => r.text(), () => 'failed'), await new Promise((done) => { port.onmessage = (e) => done(e.data); port.postMessage(0) })].join();
			connect = (path) => new Promise((done) => new WebSocket(path).onclose = () => done(true));
		</script>`)})
		a.Expect("controlled", true)
	}
	open("first")
	a.Expect("both()", "real,real")
	if log := a.Do("network_requests", nil).Has("/shared/api").Text; strings.Count(log, "/first/api") != 1 {
		t.Errorf("a request that a worker passes on should be listed once:\n%s", log)
	}
	a.Do("route", args{"pattern": "**/api", "body": "mock"})
	a.Expect("both()", "mock,mock")
	open("later")
	a.Expect("both()", "mock,mock")
	a.Do("unroute", nil)
	a.Do("network_state_set", args{"state": "offline"})
	a.Expect("both()", "failed,failed")
	a.Expect("connect('/ws/a')", true)
	a.Do("network_state_set", args{"state": "online"})
	a.Expect("both()", "real,real")
	if handshakes.Load() != 0 {
		t.Error("a WebSocket connected offline")
	}

	// The workers outlive the tab that started them.
	a.Do("tabs", args{"action": "new", "url": a.URL + "/later/"})
	a.Do("tabs", args{"action": "close", "index": 0})
	a.Do("route", args{"pattern": "**/api", "body": "again"})
	a.Expect("both()", "again,again")

	for _, pattern := range []string{"**/ws/{a,b}", "/ws/one/*", "ws" + strings.TrimPrefix(a.URL, "http") + "/ws/all/**", "**/ws/q?id=*"} {
		a.Do("route", args{"pattern": pattern, "status": 404})
	}
	for path, routed := range map[string]bool{"b": true, "c": false, "a?x": false, "one/1": true, "one/1/2": false, "all/1/2?x": true, "q?id=1": true, "q?x": false} {
		before := handshakes.Load()
		r := a.Do("evaluate", args{"function": fmt.Sprintf("() => connect('/ws/%s')", path)})
		if reached := handshakes.Load() > before; reached == routed {
			t.Errorf("/ws/%s reached its server: %v", path, reached)
		} else if routed {
			r.Has("a route matches it")
		} else {
			r.Has("[502]")
		}
	}
}
