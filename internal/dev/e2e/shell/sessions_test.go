//go:build unix

package shell_test

import (
	"bufio"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestSessionsAndTheirView(t *testing.T) {
	t.Parallel()
	sh, site := newTerminal(t), browsertest.NewSite(t)
	page := site.Page("/", todoPage)
	var first sync.WaitGroup
	for range 4 {
		first.Go(func() { sh.run(0, "evaluate", "window.calls = (window.calls ?? 0) + 1", "--headless") })
	}
	first.Wait()
	sh.expect("calls", "4")
	sh.run(0, "open", page)
	sh.run(0, "cookie-set", "who", "first")
	if dir, err := os.Stat(filepath.Dir(sh.files("*.sock")[0])); err != nil || dir.Mode().Perm() != 0o700 {
		t.Errorf("the sockets' folder is %v, %v", dir.Mode(), err)
	}

	other := sh.elsewhere()
	other.run(0, "open", page+"?other", "--headless")
	other.expect("document.cookie", `""`)
	sh.run(0, "sessions").prints("* "+sh.dir, "  "+other.dir, page+"?other")

	view := sh.command("view", "--no-open")
	printed, _ := view.StdoutPipe() // Start fails too
	if err := view.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = view.Process.Signal(os.Interrupt), view.Wait() }()
	line, _ := bufio.NewReader(printed).ReadString('\n') // an empty one fails below
	address, err := url.Parse(strings.TrimSpace(line))
	if err != nil {
		t.Fatal(err)
	}
	response, err := http.Get("http://" + address.Host + "/ui/state")
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusUnauthorized {
		t.Errorf("without the token: %s", response.Status)
	}
	address.Fragment, address.RawFragment = other.dir, url.QueryEscape(other.dir)
	sh.run(0, "open", address.String())
	sh.run(0, "wait-for", "--text", page+"?other", "--time", "30")
	sh.expect("document.querySelectorAll('#sessions button').length", "2")
	sh.run(0, "click", "getByRole('button', { name: 'Take over' })")
	sh.run(0, "wait-for", "--text", "a person is in control", "--time", "30")

	// Another build is told once, and finds the pages.
	newer := sh
	newer.program = filepath.Join(t.TempDir(), "axwright")
	if out, err := exec.Command("cp", sh.program, newer.program).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	newer.run(0, "cookie-list").prints("first").warns("After axwright close, this build takes over")
	newer.run(0, "cookie-list").lacks("build")

	for _, s := range sh.sessions() {
		if s.Current {
			_ = syscall.Kill(s.PID, syscall.SIGKILL) // the wait below tells
		}
	}
	browsertest.Eventually(t, "the killed session is not listed", func() bool { return len(sh.sessions()) == 1 })
	newer.run(0, "cookie-list", "--headless").warns("was not running").lacks("first", "build")
}

func TestASessionEndsWhenItHasNothingToKeep(t *testing.T) {
	t.Parallel()
	sh, page := newTerminal(t), browsertest.NewSite(t).Page("/", todoPage)
	sh.run(0, "close")
	sh.run(1, "open", page, "--executable-path", "absent").prints("--executable-path")
	sh.run(0, "open", page, "--headless", "--idle-timeout", "500ms").prints("New task")
	browsertest.Eventually(t, "the idle session ends", func() bool { return len(sh.files("*.sock"))+len(browsertest.Browsers(sh.temp)) == 0 })

	if err := os.Chmod(filepath.Dir(sh.files("start.lock")[0]), 0o755); err != nil {
		t.Fatal(err)
	}
	sh.run(1, "open", page).prints("not a folder that only you can enter")
}
