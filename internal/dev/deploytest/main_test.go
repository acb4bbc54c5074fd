//go:build deploy && linux

package deploytest

import (
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

const (
	checkout = "../../.."
	token    = "a-token-that-only-these-tests-use"
)

func TestMain(m *testing.M) {
	if spec := os.Getenv(containerVariable); spec != "" {
		enterContainer(spec)
	}
	os.Exit(browsertest.Main(m))
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		check(t, err)
		return value
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command prepares a program that runs in the checkout.
func command(env []string, name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = checkout, append(os.Environ(), env...), time.Second
	return cmd
}

// output runs a command that must succeed.
func output(t *testing.T, cmd *exec.Cmd) string {
	t.Helper()
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %v\n%s", cmd, err, out)
	}
	return string(out)
}

func read(t *testing.T, name string) string {
	t.Helper()
	return string(must(os.ReadFile(filepath.Join(checkout, name)))(t))
}

func wantParts(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Fatalf("%q is missing from:\n%s", part, text)
		}
	}
}

// daemon starts a command that is killed when the test ends, and whose log a failed test shows.
func daemon(t *testing.T, cmd *exec.Cmd) *exec.Cmd {
	t.Helper()
	log := must(os.Create(filepath.Join(t.TempDir(), "log")))(t)
	cmd.Stdout, cmd.Stderr = log, log
	check(t, cmd.Start())
	t.Cleanup(func() {
		force := time.AfterFunc(10*time.Second, func() { _ = cmd.Process.Kill() })
		_, _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait(), log.Close() // The test may have ended it.
		force.Stop()
		if t.Failed() {
			text, _ := os.ReadFile(log.Name())
			t.Logf("%s:\n%s", cmd.Args[0], text[max(0, len(text)-4000):])
		}
	})
	return cmd
}

func freePort(t *testing.T) string {
	l := must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer l.Close()
	return strconv.Itoa(l.Addr().(*net.TCPAddr).Port)
}

// answer is an HTTP response, with the status 0 if there was none.
type answer struct {
	status        int
	replica, body string
}

// send makes a request with the token: a POST if there is a body. Headers come in pairs.
func send(client *http.Client, url, body string, headers ...string) answer {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	req, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		return answer{body: err.Error()}
	}
	headers = append(headers, "Authorization", "Bearer "+token, "Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	resp, err := client.Do(req)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(resp.Body) // The caller checks what came.
	return answer{resp.StatusCode, resp.Header.Get("X-Replica"), string(text)}
}

var web = &http.Client{Timeout: browsertest.Patience}

func waitHealthy(t *testing.T, client *http.Client, url string) {
	t.Helper()
	browsertest.Eventually(t, url+" answers", func() bool { return send(client, url, "").status == http.StatusOK })
}

// serve starts axwright on a loopback address.
func serve(t *testing.T, host, port string, flags ...string) *exec.Cmd {
	cmd := command([]string{"AXWRIGHT_AUTH_TOKEN=" + token, "TMPDIR=" + browsertest.ShortTempDir(t)}, browsertest.Binary(),
		append(append(browsertest.BrowserFlags(), "--host", host, "--port", port, "--allowed-hosts", "*"), flags...)...)
	cmd.Dir = t.TempDir()
	return daemon(t, cmd)
}

func dial(t *testing.T, r mcpclient.Remote) *mcpclient.Client {
	t.Helper()
	r.Token = token
	c := must(mcpclient.Dial(t.Context(), r))(t)
	t.Cleanup(func() { _ = c.Close() }) // Its server may be dead.
	return c
}

// call runs a tool that must succeed.
func call(t *testing.T, c *mcpclient.Client, tool string, args browsertest.Args) mcpclient.Reply {
	t.Helper()
	reply := must(c.Call(t.Context(), "browser_"+tool, args))(t)
	if reply.IsError {
		t.Fatalf("%s: %s", tool, reply.Text)
	}
	return reply
}
