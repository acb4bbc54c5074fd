package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// grammar is a small command line, to test the reader apart from axwright's flags.
type grammar struct {
	Config        string   `placeholder:"FILE"`
	Isolated      bool     `xor:"profile"`
	UserDataDir   string   `xor:"profile" placeholder:"DIR"`
	TimeoutAction int      `default:"5" placeholder:"MS"`
	Mode          string   `default:"a" enum:"a,b"`
	InitScript    []string `sep:"none" placeholder:"FILE"`

	sources Sources
	dir     string
}

func read(t *testing.T, file, environ, line string) (*grammar, error) {
	t.Helper()
	g := &grammar{dir: t.TempDir(), sources: Sources{Environ: strings.Fields(environ)}}
	path := filepath.Join(g.dir, "c.json")
	if err := os.WriteFile(path, []byte(file), 0o600); err != nil {
		t.Fatal(err)
	}
	parser := g.sources.Parser(g, "APP")
	_, err := parser.Parse(Spread(parser.Model, append([]string{"--config", path}, strings.Fields(line)...)))
	return g, g.sources.Explain(err)
}

func TestTheHighestLevelWins(t *testing.T) {
	const file = `{"timeouts": {"action": 6}}`
	for _, c := range []struct {
		file, environ, line string
		want                int
		level               Level
	}{
		{`{}`, "", "", 5, FromDefault},
		{`{"timeouts": {"action": null}}`, "", "", 5, FromDefault},
		{`{"TimeoutAction": "6"}`, "", "", 6, FromFile},
		{file, "APP_TIMEOUT_ACTION=", "", 6, FromFile},
		{file, "PLAYWRIGHT_MCP_TIMEOUT_ACTION=7", "", 7, FromEnvironment},
		{file, "PLAYWRIGHT_MCP_TIMEOUT_ACTION=7 APP_TIMEOUT_ACTION=8", "", 8, FromEnvironment},
		{file, "APP_TIMEOUT_ACTION=8", "--timeout-action 9", 9, FromCommandLine},
	} {
		g, err := read(t, c.file, c.environ, c.line)
		if level := g.sources.Level("timeout-action"); err != nil || g.TimeoutAction != c.want || level != c.level {
			t.Errorf("%+v gave %d at level %d: %v", c, g.TimeoutAction, level, err)
		}
	}
}

func TestAHigherLevelOverrulesARivalFlag(t *testing.T) {
	g, err := read(t, `{"browser": {"isolated": true}}`, "", "--user-data-dir p")
	if err != nil || g.Isolated || g.UserDataDir != "p" {
		t.Errorf("isolated %t, folder %q: %v", g.Isolated, g.UserDataDir, err)
	}
}

func TestListsAndPaths(t *testing.T) {
	g, err := read(t, `{"browser": {"initScript": ["a.js"]}}`, "", "")
	if err != nil || !slices.Equal(g.InitScript, []string{filepath.Join(g.dir, "a.js")}) {
		t.Errorf("a path starts from the file's folder, not %v: %v", g.InitScript, err)
	}
	g, err = read(t, `{}`, "", "--init-script a.js b.js --mode b")
	if err != nil || !slices.Equal(g.InitScript, []string{"a.js", "b.js"}) || g.Mode != "b" {
		t.Errorf("scripts %v, mode %q: %v", g.InitScript, g.Mode, err)
	}
}

func TestMistakesNameTheirPlace(t *testing.T) {
	for _, c := range [][4]string{
		{"", "", "c.json:1", "empty"},
		{"{\n\"mode\": \"c\"}", "", "c.json:2", "one of a, b"},
		{"{\"timeouts\": {\n\n\"action\": \"soon\"}}", "", "c.json:3", "milliseconds"},
		{`{"browser": {"locale": "de"}}`, "", "c.json:1", "belongs at browser.contextOptions.locale"},
		{`{"mcpServers": {}}`, "", "c.json:1", "an MCP client's configuration"},
		{`{}`, "APP_ISOLATED=perhaps", "APP_ISOLATED", "true or false"},
		{`{}`, "APP_ISOLATED=1 APP_USER_DATA_DIR=p", "is set by APP_ISOLATED", "is set by APP_USER_DATA_DIR"},
	} {
		if _, err := read(t, c[0], c[1], ""); err == nil || !strings.Contains(err.Error(), c[2]) || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q gave %v", c, err)
		}
	}
}

func TestWhatHasNoEffectIsAWarning(t *testing.T) {
	g, err := read(t, "{\"mode\": \"a\",\n\"mode\": \"B\"}", "APP_MOOD=a APP_TEST_X=1", "")
	all := strings.Join(g.sources.Warnings, "\n")
	if err != nil || g.Mode != "b" || len(g.sources.Warnings) != 2 || !strings.Contains(all, "APP_MOOD") || !strings.Contains(all, "the later one counts") {
		t.Errorf("mode %q, %v, warnings:\n%s", g.Mode, err, all)
	}
}
