package faults_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func freeze(t *testing.T, ids []int) {
	t.Helper()
	if len(ids) == 0 {
		t.Fatal("there is no process to freeze")
	}
	for _, id := range ids {
		_ = syscall.Kill(id, syscall.SIGSTOP) // it may have gone
	}
}

func TestAFrozenTabIsReplaced(t *testing.T) {
	t.Parallel()
	a, temp := startMarked(t)
	a.Open(`<script>document.cookie = 'kept=1'</script>`)
	a.Do("resize", args{"width": 500, "height": 400})
	freeze(t, renderers(temp))
	a.Open("<h1>After</h1>").Has(`heading "After"`, "was frozen").Lacks("1: ")
	a.Click("h1")
	a.Expect("[document.cookie, innerWidth]", []any{"kept=1", 500})
}

// redirectWithDialog leaves the tab with an alert that opened while /ok was committing.
func redirectWithDialog(a *browsertest.Agent) (destination string) {
	destination = a.Page("/ok", "<h1>Arrived</h1>")
	a.Open(`<script>location.href = "/ok"; for (const t = Date.now(); Date.now() - t < 600;); alert("going")</script>`)
	browsertest.Eventually(a.T, "the dialog is open", func() bool { return strings.Contains(a.Try("snapshot", nil).Text, "going") })
	return destination
}

func attach(t *testing.T, endpoint string, flags ...string) *browsertest.Agent {
	return browsertest.StartWith(t, mcpclient.Options{Args: append(flags, "--cdp-endpoint", endpoint)})
}

func TestADialogDuringARedirect(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	redirectWithDialog(a)
	a.Do("handle_dialog", args{"accept": true}).Has(`heading "Arrived"`).Lacks("frozen")

	a = attach(t, browsertest.Endpoint(t))
	redirectWithDialog(a)
	a.Do("handle_dialog", args{"accept": true}).Has(`heading "Arrived"`)
	a.Click("h1")
}
