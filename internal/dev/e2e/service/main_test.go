// Package service_test checks the HTTP service through the built binary: its
// transports, sessions, files, REST, doors and signals.
package service_test

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

type args = browsertest.Args

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

// service is a running server.
type service struct {
	url, dir, logPath string
	cmd               *exec.Cmd
	wait              func() error
	client            *http.Client
}

var listening = regexp.MustCompile(`"url":"([^"]+)"`)

// noBrowser is for tests that never open a page.
var noBrowser = []string{"--min-browsers", "0"}

func start(t *testing.T, flags ...string) *service {
	t.Helper()
	s := &service{dir: t.TempDir(), logPath: filepath.Join(t.TempDir(), "log"), client: &http.Client{Transport: &http.Transport{}}}
	log, err := os.Create(s.logPath)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	s.cmd = exec.Command(browsertest.Binary(), slices.Concat(browsertest.BrowserFlags(), []string{"--port", "0", "--log-level", "info"}, flags)...)
	s.cmd.Dir, s.cmd.Stderr, s.cmd.Env = s.dir, log, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	s.wait = sync.OnceValue(s.cmd.Wait)
	t.Cleanup(func() {
		s.client.CloseIdleConnections()
		if s.cmd.Process.Signal(syscall.SIGTERM) != nil {
			_ = s.cmd.Process.Kill() // it has ended, or this is Windows
		}
		_ = s.wait() // TestShutdown checks the status
		if text := s.log(); t.Failed() || strings.Contains(text, "DATA RACE") || strings.Contains(text, "panic") {
			t.Errorf("the end of the server's log:\n%s", text[max(0, len(text)-3000):])
		}
	})
	browsertest.Eventually(t, "the server listens", func() bool { return listening.MatchString(s.log()) })
	s.url = listening.FindStringSubmatch(s.log())[1]
	return s
}

func (s *service) log() string {
	text, _ := os.ReadFile(s.logPath)
	return string(text)
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// agent connects an MCP client. r.URL is a path.
func (s *service) agent(t *testing.T, site *browsertest.Site, r mcpclient.Remote) *browsertest.Agent {
	t.Helper()
	r.URL, r.HTTP = s.url+cmp.Or(r.URL, "/mcp"), s.client
	client, err := mcpclient.Dial(t.Context(), r)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = client.Close() }) // the server may have gone
	return &browsertest.Agent{Site: site, T: t, Client: client}
}

// answer is an HTTP response, with assertions.
type answer struct {
	t      *testing.T
	status int
	header http.Header
	body   string
}

func (s *service) try(ctx context.Context, method, address, body string, headers ...string) (answer, error) {
	if strings.HasPrefix(address, "/") {
		address = s.url + address
	}
	req, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(body))
	if err != nil {
		return answer{}, err
	}
	req.Header.Set("Content-Type", "application/json")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		req.Header.Set(name, value)
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host)
	res, err := s.client.Do(req)
	if err != nil {
		return answer{}, err
	}
	defer res.Body.Close()
	text, err := io.ReadAll(res.Body)
	return answer{status: res.StatusCode, header: res.Header, body: string(text)}, err
}

// do sends a request such as "GET /health". Headers are "Name: value".
func (s *service) do(t *testing.T, request, body string, headers ...string) answer {
	t.Helper()
	return s.begin(t, request, body, headers...)()
}

// begin sends a request, and returns the wait for its answer.
func (s *service) begin(t *testing.T, request, body string, headers ...string) func() answer {
	method, address, _ := strings.Cut(request, " ")
	var a answer
	done := make(chan error, 1)
	go func() {
		ctx, cancel := context.WithTimeout(t.Context(), 2*browsertest.Patience)
		defer cancel()
		var err error
		a, err = s.try(ctx, method, address, body, headers...)
		done <- err
	}()
	return func() answer {
		t.Helper()
		if err := <-done; err != nil {
			t.Fatalf("%s: %v", request, err)
		}
		a.t = t
		return a
	}
}

func (a answer) is(status int, parts ...string) answer {
	a.t.Helper()
	if a.status != status || slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(a.body, part) }) {
		a.t.Fatalf("want %d with %q, got %d:\n%.2000s", status, parts, a.status, a.body)
	}
	return a
}

func (a answer) has(header, want string) answer {
	a.t.Helper()
	if got := a.header.Get(header); !regexp.MustCompile("^(?:" + want + ")$").MatchString(got) {
		a.t.Fatalf("%s is %q, want %q", header, got, want)
	}
	return a
}

func encode(value any) string {
	text, _ := json.Marshal(value) // tests pass plain values
	return string(text)
}

func script(session string, actions ...args) string {
	return encode(args{"session": session, "actions": actions})
}

const initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`

// handshake returns the header of a new transport session.
func (s *service) handshake(t *testing.T, headers ...string) string {
	t.Helper()
	return "Mcp-Session-Id: " + s.do(t, "POST /mcp", initialize, headers...).is(200).header.Get("Mcp-Session-Id")
}

func toolCall(tool string, arguments args) string {
	return encode(args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": args{"name": "browser_" + tool, "arguments": arguments}})
}

// gate is an address whose answer the test holds back.
type gate struct {
	url     string
	reached chan struct{}
	open    func()
}

func newGate(t *testing.T) *gate {
	opened := make(chan struct{})
	site, g := browsertest.NewSite(t), &gate{reached: make(chan struct{}, 10), open: sync.OnceFunc(func() { close(opened) })}
	site.HandleFunc("/gate", func(w http.ResponseWriter, r *http.Request) {
		g.reached <- struct{}{}
		select {
		case <-opened:
			_, _ = io.WriteString(w, "<h1>Through</h1>") // the browser may have gone
		case <-r.Context().Done():
		}
	})
	g.url = site.URL + "/gate"
	return g
}

func (g *gate) await(t *testing.T) {
	t.Helper()
	browsertest.Eventually(t, "the browser is at the gate", func() bool { return len(g.reached) > 0 })
}

// TestService runs all that can share one server and its browser.
func TestService(t *testing.T) {
	t.Parallel()
	tokens := write(t, filepath.Join(t.TempDir(), "tokens"), "ada: ada-token\nbob: bob-token\n")
	s := start(t, "--auth-token-file", tokens, "--replica", "one", "--allow-unrestricted-file-access", "--deny-tools", "browser_resize",
		"--timeout-navigation", "3600000")
	for name, test := range map[string]func(*testing.T, *service){
		"transports": testTransports, "naming": testNaming, "made-up names": testMadeUpNames, "ends": testEnds,
		"cancellation stays with its caller": testForeignCancellation, "replicas": testReplicas, "files": testFiles, "kinds": testKinds,
		"REST": testREST, "REST failures": testRESTFailures, "REST refusals": testRESTRefusals, "observability": testObservability,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, s)
		})
	}
}

const (
	ada = "Authorization: Bearer ada-token"
	bob = "Authorization: Bearer bob-token"
)
