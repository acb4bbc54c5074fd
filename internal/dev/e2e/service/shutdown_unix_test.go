//go:build unix

package service_test

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// navigation starts a call, and returns its reply's text when that comes.
func navigation(a *browsertest.Agent, g *gate) <-chan string {
	text := make(chan string, 1)
	go func() {
		reply, err := a.Client.Call(a.T.Context(), "browser_navigate", args{"url": g.url})
		if err != nil {
			reply.Text = err.Error()
		}
		text <- reply.Text
	}()
	g.await(a.T)
	return text
}

func terminate(t *testing.T, pid int) {
	t.Helper()
	if err := syscall.Kill(pid, syscall.SIGTERM); err != nil {
		t.Fatal(err)
	}
}

func TestShutdown(t *testing.T) {
	t.Parallel()
	s, gates := start(t, "--shutdown-timeout", "5m"), []*gate{newGate(t), newGate(t), newGate(t), newGate(t)}
	replies := []<-chan string{
		navigation(s.agent(t, nil, mcpclient.Remote{}), gates[0]),
		navigation(s.agent(t, nil, mcpclient.Remote{URL: "/sse"}), gates[1]),
	}
	rest := s.begin(t, "POST /v1/execute", script("", args{"action": "goto", "url": gates[2].url}, args{"action": "get_text", "selector": "h1"}))
	gates[2].await(t)
	endless := navigation(s.agent(t, nil, mcpclient.Remote{}), gates[3])

	terminate(t, s.cmd.Process.Pid)
	browsertest.Eventually(t, "intake has stopped", func() bool {
		_, err := s.try(t.Context(), "GET", "/livez", "")
		return err != nil
	})
	for i, reply := range replies {
		gates[i].open()
		if text := <-reply; !strings.Contains(text, "Through") {
			t.Errorf("call %d did not finish: %s", i, text)
		}
	}
	gates[2].open()
	rest().is(200, `"value":"Through"`)

	if err := s.cmd.Process.Signal(os.Interrupt); err != nil { // a second signal ends the wait
		t.Fatal(err)
	}
	if text := <-endless; !strings.Contains(text, "shutting down") {
		t.Errorf("the call that was cut short got: %s", text)
	}
	if err := s.wait(); err != nil {
		t.Error(err)
	}
}

func TestShutdownOnStdio(t *testing.T) {
	t.Parallel()
	a, g := browsertest.Start(t, "--shutdown-timeout", "5m"), newGate(t)
	reply := navigation(a, g)
	terminate(t, a.Client.PID())
	browsertest.Eventually(t, "intake has stopped", func() bool {
		return strings.Contains(a.Try("close", args{"session": "other"}).Text, "shutting down")
	})
	g.open()
	if text := <-reply; !strings.Contains(text, "Through") {
		t.Errorf("the call did not finish: %s", text)
	}
}
