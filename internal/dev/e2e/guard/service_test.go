package guard

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// startService runs axwright over HTTP, and returns its address.
func startService(t *testing.T, flags ...string) *url.URL {
	cmd := exec.Command(browsertest.Binary(), append(flags, "--port", "0")...)
	cmd.Dir = t.TempDir()
	stderr, err := cmd.StderrPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if cmd.Process.Signal(os.Interrupt) != nil {
			_ = cmd.Process.Kill()
		}
		_, _ = io.Copy(io.Discard, stderr)
		_ = cmd.Wait()
	})
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		var line struct{ URL string }
		if json.Unmarshal(lines.Bytes(), &line) == nil && line.URL != "" {
			if u, err := url.Parse(line.URL); err == nil {
				return u
			}
		}
	}
	t.Fatal("the service did not say where it listens")
	return nil
}

func execute(t *testing.T, service *url.URL, actions string) string {
	t.Helper()
	reply, err := http.Post(service.String()+"/v1/execute", "application/json", strings.NewReader(`{"actions": [`+actions+`]}`))
	if err != nil {
		t.Fatal(err)
	}
	defer reply.Body.Close()
	text, _ := io.ReadAll(reply.Body)
	return string(text)
}

func TestPagesCannotReachTheService(t *testing.T) {
	t.Parallel()
	site := channelSite(t)
	for name, flags := range map[string]func(*testing.T) []string{
		"launched": func(*testing.T) []string { return browsertest.BrowserFlags() },
		"endpoint": func(t *testing.T) []string { return []string{"--cdp-endpoint", browsertest.Endpoint(t)} },
	} {
		t.Run(name, func(t *testing.T) {
			service := startService(t, flags(t)...)
			port := ":" + service.Port() + "/livez"
			for _, address := range []string{"http://2130706433" + port, site.URL + "/hop?to=http://a.localhost" + port} {
				if got := execute(t, service, `{"action": "goto", "url": "`+address+`"}`); !strings.Contains(got, `"kind":"denied"`) || !strings.Contains(got, "own service") {
					t.Errorf("%s: %s", address, got)
				}
			}
			script := `() => Promise.all(['http://localhost` + port + `', 'http://127.0.0.1` + port + `', '` + site.CrossURL + `'].map(` +
				`(url) => fetch(url, {mode: 'no-cors'}).then(() => 'reached', () => 'stopped'))).then(String)`
			got := execute(t, service, `{"action": "goto", "url": "`+site.URL+`"}, {"action": "browser_evaluate", "function": "`+script+`"}`)
			if !strings.Contains(got, "stopped,stopped,reached") {
				t.Errorf("fetching gave %s", got)
			}
		})
	}
}
