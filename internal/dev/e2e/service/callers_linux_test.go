package service_test

import (
	"bufio"
	"context"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// stall posts actions with a large reply, and reads no more than its first line.
func (s *service) stall(t *testing.T, request args) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.url, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = conn.Close() })
	request["actions"] = slices.Repeat([]args{{"action": "browser_evaluate", "function": "() => 'x'.repeat(1e6)"}}, 8)
	body := encode(request)
	fmt.Fprintf(conn, "POST /v1/execute HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n%s", len(body), body)
	if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, "200") {
		t.Fatalf("%q, %v", line, err)
	}
}

func TestQuietCallersHoldNothing(t *testing.T) {
	t.Parallel()
	s := start(t, "--timeout-action", "60000")
	g := newGate(t)
	ctx, hangUp := context.WithCancel(t.Context())
	go s.try(ctx, http.MethodPost, "/v1/execute", encode(args{"keep_session": true, "actions": []args{{"action": "goto", "url": g.url}}})) //nolint:errcheck // It ends by being cancelled.
	g.await(t)
	s.awaitMetric(t, "mcp_sessions_active 1")
	hangUp()
	s.awaitMetric(t, "mcp_sessions_active 0")

	s.stall(t, args{"session": "b"})
	s.do(t, "POST /v1/execute", script("b", args{"action": "browser_evaluate", "function": "() => 6 * 7"})).is(200, `"value":42`)
	s.do(t, "POST /v1/execute", script("b", args{"action": "browser_evaluate", "function": "() => 'x'.repeat(5e7)"})).is(200, "over 1 MiB")
}

// It runs alone, as it keeps every processor busy.
func TestBusyProcessorsPaceCalls(t *testing.T) {
	t.Setenv("GOMAXPROCS", "1") // two calls at a time
	s, g := start(t), newGate(t)
	const sessions = 5
	for i := range sessions {
		s.do(t, "POST /v1/execute", script(fmt.Sprint(i), args{"action": "goto", "url": "about:blank"})).is(200, `"ok":true`)
	}
	busy, rest := context.WithCancel(t.Context())
	defer rest()
	for range runtime.NumCPU() + 1 {
		spinner := exec.CommandContext(busy, "nice", "-n", "19", "sh", "-c", "while :; do :; done")
		if err := spinner.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = spinner.Wait() })
	}
	began := time.Now()
	var answers []func() answer
	for i := range sessions {
		answers = append(answers, s.begin(t, "POST /v1/execute", script(fmt.Sprint(i), args{"action": "goto", "url": g.url})))
	}
	browsertest.Eventually(t, "calls that wait for a server let the others start", func() bool { return len(g.reached) == sessions })
	// A slow machine only adds to this.
	if held := time.Since(began); held < 1500*time.Millisecond {
		t.Errorf("the fifth call started after %v, before two turns had passed", held)
	}
	rest()
	g.open()
	for _, wait := range answers {
		wait().is(200, `"ok":true`)
	}
}
