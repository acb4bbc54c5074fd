package released

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
)

// The files in testdata/formats were written or read by the first release.
// They are never edited: a new version of a format gets a new sample.

func TestMain(m *testing.M) { os.Exit(browsertest.Main(m)) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func sample(t *testing.T, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("testdata", "formats", name))
	check(t, err)
	return path
}

func newForm(t *testing.T) string {
	site := browsertest.NewSite(t)
	site.Serve("/api/x", "application/json", "{}")
	site.Page("/", `<label>Name <input id=n></label><label>Password <input type=password id=p></label>
		<button id=b onclick="fetch('/api/x'); console.error('oops')">Go</button>`)
	return site.CrossURL
}

// shape lists each place in a JSON file with the type of what is there.
func shape(t *testing.T, path string) map[string]bool {
	t.Helper()
	text, err := os.ReadFile(path)
	check(t, err)
	var top any
	check(t, json.Unmarshal(text, &top))
	places := map[string]bool{}
	var walk func(at string, v any)
	walk = func(at string, v any) {
		places[fmt.Sprintf("%s (%T)", at, v)] = true
		switch v := v.(type) {
		case map[string]any:
			for key, member := range v {
				walk(at+"."+key, member)
			}
		case []any:
			for _, item := range v {
				walk(at+"[]", item)
			}
		}
	}
	walk("", top)
	return places
}

func TestScenarioAndItsReport(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out, err := exec.CommandContext(t.Context(), browsertest.Binary(), append(browsertest.BrowserFlags(), "test", sample(t, "scenario.yaml"),
		"--secrets", sample(t, "secrets.env"), "--base-url", newForm(t), "--report-dir", dir, "--timeout-action", "30000")...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	now := shape(t, filepath.Join(dir, "report.json"))
	for place := range shape(t, sample(t, "report.json")) {
		if !now[place] {
			t.Errorf("report.json has lost %s", place)
		}
	}
}

func TestConfigMacroSecretsAndStorageState(t *testing.T) {
	t.Parallel()
	origin, state := newForm(t), filepath.Join(t.TempDir(), "state.json")
	saved, err := os.ReadFile(sample(t, "state.json"))
	check(t, err)
	check(t, os.WriteFile(state, regexp.MustCompile(`http://127\.0\.0\.1:\d+`).ReplaceAll(saved, []byte(origin)), 0o600))

	a := browsertest.Start(t, "--config", sample(t, "config.json"), "--secrets", sample(t, "secrets.env"), "--storage-state", state, "--caps", "storage")
	a.Do("navigate", browsertest.Args{"url": origin})
	a.Expect(`[innerWidth, navigator.language, localStorage.k]`, []any{900, "de-DE", "v"})
	a.Do("cookie_get", browsertest.Args{"name": "a"}).Has("a=b", "httpOnly: true")
	a.Do("batch", browsertest.Args{"steps": []browsertest.Args{{"tool": "sign_in", "arguments": browsertest.Args{"user": "tester"}}}})
	a.Expect(`[n.value, p.value === 'two words']`, []any{"tester", true})
	a.Do("type", browsertest.Args{"target": "#p", "text": "INLINE"})
	a.Expect(`p.value === 'from-the-file'`, true)
}

func TestTokenFile(t *testing.T) {
	cfg := server.DefaultConfig()
	cfg.HTTP.TokenFile = sample(t, "tokens.txt")
	listener, err := server.NewListener(cfg)
	check(t, err)
	check(t, listener.Listen())
	sessions := pool.New(pool.Config{})
	defer sessions.Close()
	ctx, stop := context.WithCancel(t.Context())
	served := make(chan error)
	go func() { served <- listener.Serve(ctx, tools.New(tools.Config{}, sessions), sessions) }()

	for token, want := range map[string]int{"first-sample-token": 200, "second-sample-token": 200, "admin": 401} {
		req, err := http.NewRequest(http.MethodGet, strings.Replace(listener.URL(), "://", "://any:"+token+"@", 1)+"/metrics", nil)
		check(t, err)
		resp, err := http.DefaultClient.Do(req)
		check(t, err)
		check(t, resp.Body.Close())
		if resp.StatusCode != want {
			t.Errorf("%s got %d, not %d", token, resp.StatusCode, want)
		}
	}
	stop()
	check(t, <-served)
}
