package configuring_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReplySettings(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	out := filepath.Join(dir, "out")
	if err := os.Mkdir(out, 0o700); err != nil {
		t.Fatal(err)
	}
	write(t, out, "thesis.txt", strings.Repeat("mine ", 1000))
	write(t, out, "page-2020-01-01T00-00-00-000Z.png", "from an earlier run")
	a := start(t, dir, `{
		"outputDir": "out", "outputMaxSize": 10, "saveSession": true, "imageResponses": "only", "filePaths": "absolute",
		"redactUrlParams": ["code"], "console": {"level": "warning"}, "snapshot": {"boxes": true}
	}`, nil)
	page := a.Page("/", `<body style="margin: 0"><button style="display: block; width: 80px; height: 30px" onclick="console.warn('careful'); console.log('chatter')">Go</button>
		<a href="/next?a=1&CODE=grant-in-link#code=grant-in-hash">Next</a><input type=password>`)
	a.Do("navigate", args{"url": page + "?code=grant-in-url&state=kept"}).
		Has("?code=<redacted>&state=kept", "CODE=<redacted>#code=<redacted>", "[box=0,0,80,30]").Lacks("grant-in")
	a.Expect("location.search.length", len("?code=grant-in-url&state=kept"))
	a.Click("button").Has("- Console warning: careful", "[box=0,0,80,30]").Lacks("chatter")
	a.Do("type", args{"target": "input", "text": "typed-password"})

	saved := filepath.Join(a.Dir, "saved.yml")
	a.Do("snapshot", args{"filename": "saved.yml"}).Has("(" + saved + ")")
	a.Fail("resume", args{"anything": 1}, "not part of axwright", "nothing is paused")
	for range 2 {
		if shot := a.Do("take_screenshot", nil); shot.Text != "" || len(shot.Images) != 1 {
			t.Errorf("want one image alone, got %d and %q", len(shot.Images), shot.Text)
		}
	}

	glob := func(pattern string) []string {
		paths, _ := filepath.Glob(filepath.Join(out, pattern))
		return paths
	}
	logs := glob("session-*.md")
	if shots := glob("*.png"); len(shots) != 1 || strings.Contains(shots[0], "2020-") || len(logs) != 1 || len(glob("thesis.txt")) != 1 {
		t.Fatalf("want the last screenshot, the log and the user's own file, got %v", glob("*"))
	}
	for path, parts := range map[string][]string{
		saved:   {"CODE=<redacted>", "[box=0,0,80,30]"},
		logs[0]: {" browser_navigate\n", `{"target":"button"}`, "Console warning: careful", "[Screenshot of viewport]"},
	} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		contains(t, string(data), parts...)
		if strings.Contains(string(data), "grant-in") || strings.Contains(string(data), "typed-password") {
			t.Errorf("%s holds a secret:\n%s", path, data)
		}
	}
}
