package chrome_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

type (
	args  = browsertest.Args
	agent = browsertest.Agent
)

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// fullBrowser returns a browser that is no headless shell, whichever the other tests use.
func fullBrowser(t *testing.T) string {
	t.Helper()
	path, err := launch.Find("", false)
	if err != nil || strings.Contains(filepath.Base(path), "headless") {
		t.Fatalf("this test needs a full browser: found %q, %v", path, err)
	}
	return path
}

// startFull starts the server with a full browser, and a site that has /private and /to-app.
func startFull(t *testing.T, env []string, flags ...string) *agent {
	t.Helper()
	return withSite(browsertest.StartWith(t, mcpclient.Options{Env: env, Args: append([]string{"--executable-path", fullBrowser(t)}, flags...)}))
}

func withSite(a *agent) *agent {
	a.HandleFunc("/private", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("WWW-Authenticate", "Basic")
		http.Error(w, "Who is it?", http.StatusUnauthorized)
	})
	a.Handle("/to-app", http.RedirectHandler("meetapp:back", http.StatusFound))
	return a
}

// runBrowser starts a full browser as a user would, and returns its endpoint.
func runBrowser(t *testing.T, env []string, flags ...string) string {
	t.Helper()
	dir := browsertest.ShortTempDir(t)
	cmd := exec.Command(fullBrowser(t), append([]string{
		"--remote-debugging-port=0", "--user-data-dir=" + dir + "/profile", "--no-first-run", "--no-sandbox",
		"--disable-background-networking", "--disable-component-update", "--password-store=basic",
		"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1",
	}, flags...)...)
	cmd.Env, cmd.SysProcAttr = append(append(os.Environ(), "TMPDIR="+dir), env...), &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_, _ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL), cmd.Wait() // it ends by the signal
		browsertest.Eventually(t, "the browser has gone", func() bool { return len(browsertest.Processes(dir)) == 0 })
	})
	var port int
	browsertest.Eventually(t, "the browser listens", func() bool {
		text, _ := os.ReadFile(filepath.Join(dir, "profile", "DevToolsActivePort"))
		_, err := fmt.Sscanf(string(text), "%d\n", &port)
		return err == nil
	})
	return fmt.Sprint("http://127.0.0.1:", port)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}
