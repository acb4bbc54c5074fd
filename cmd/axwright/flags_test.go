package main

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/axwright/axwright/cdp"
)

// given is one way to start the program. The file is config.json in the working folder.
type given struct{ args, env, file string }

func (g given) settle(t *testing.T) (*setup, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for entry := range strings.FieldsSeq(g.env) {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
	args := strings.Fields(g.args)
	if g.file != "" {
		if err := os.WriteFile("config.json", []byte(g.file), 0o600); err != nil {
			t.Fatal(err)
		}
		args = append(args, "--config", "config.json")
	}
	s := &setup{cli: &cli{}}
	t.Cleanup(s.close)
	if _, err := parse(s.cli, args); err != nil {
		return nil, err
	}
	s.cli.LogLevel = "error" // tests read the warnings themselves
	return s, s.cli.sources.Explain(s.configure())
}

func (g given) must(t *testing.T) *setup {
	t.Helper()
	s, err := g.settle(t)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestPrecedence(t *testing.T) {
	const file = `{"timeouts": {"action": 1, "idle": 7}, "snapshotMaxBytes": 9, "browser": {"isolated": true, "launchOptions": {"headless": true, "chromiumSandbox": true}}}`
	action := func(s *setup) any { return s.cli.TimeoutAction }
	profile := func(s *setup) any { return []any{s.cli.Isolated, s.cli.UserDataDir} }
	sandbox := func(s *setup) any { return []bool{s.cli.Sandbox, s.cli.NoSandbox} }
	viewport := func(s *setup) any { return s.pool.Browser.Viewport }
	for name, c := range map[string]struct {
		given
		get  func(*setup) any
		want any
	}{
		"file":            {given{"", "", file}, action, 1},
		"their variable":  {given{"", "PLAYWRIGHT_MCP_TIMEOUT_ACTION=2", file}, action, 2},
		"our variable":    {given{"", "PLAYWRIGHT_MCP_TIMEOUT_ACTION=2 AXWRIGHT_TIMEOUT_ACTION=3", file}, action, 3},
		"flag":            {given{"--timeout-action 4", "AXWRIGHT_TIMEOUT_ACTION=bad", file}, action, 4},
		"empty variable":  {given{"", "AXWRIGHT_TIMEOUT_ACTION=", file}, action, 1},
		"own flag as key": {given{"", "", file}, func(s *setup) any { return s.tools.SnapshotBudget }, 9},
		"another group":   {given{"", "", file}, func(s *setup) any { return s.pool.OwnIdleTimeout }, 7 * time.Millisecond},
		"opposite key":    {given{"", "", `{"webmcp": false}`}, func(s *setup) any { return s.pool.Browser.NoWebMCP }, true},
		"switched off":    {given{"", "PLAYWRIGHT_MCP_HEADLESS=0", file}, func(s *setup) any { return s.cli.Headless }, false},
		"rival above":     {given{"--user-data-dir p", "", file}, profile, []any{false, "p"}},
		"rival is off":    {given{"", "AXWRIGHT_ISOLATED=no AXWRIGHT_USER_DATA_DIR=p", ""}, profile, []any{false, "p"}},
		"sandbox on":      {given{"", "", file}, sandbox, []bool{true, false}},
		"sandbox off":     {given{"", "PLAYWRIGHT_MCP_SANDBOX=false", file}, sandbox, []bool{false, true}},
		"device":          {given{"--device iphone15landscape", "AXWRIGHT_VIEWPORT_SIZE=5x5", ""}, viewport, cdp.Size{Width: 734, Height: 343}},
		"over the device": {given{"--viewport-size 5x6", "", `{"device": "Pixel 7"}`}, viewport, cdp.Size{Width: 5, Height: 6}},
		"several values": {given{"--grant-permissions camera Midi,geolocation --headless serve", "AXWRIGHT_GRANT_PERMISSIONS=microphone", ""},
			func(s *setup) any { return s.cli.GrantPermissions }, []string{"camera", "midi", "geolocation"}},
		"list variable": {given{"", "PLAYWRIGHT_MCP_BLOCKED_ORIGINS=localhost:1;localhost:2;", ""},
			func(s *setup) any { return s.cli.BlockedOrigins }, []string{"localhost:1", "localhost:2"}},
		"older names": {given{"--vision --caps tracing --snapshot-mode incremental --remote-header A:b C:d", "", `{"imageResponses": "auto"}`},
			func(s *setup) any { return []any{s.tools.Capabilities, s.tools.SnapshotMode, s.tools.OmitImages} }, []any{[]string{"devtools", "vision"}, "diff", false}},
		"empty header":    {given{"--cdp-header X-Empty", "", ""}, func(s *setup) any { return s.pool.Browser.Launch.Headers["X-Empty"] }, []string{""}},
		"port's language": {given{"", "PW_LANG_NAME=python", ""}, func(s *setup) any { return s.tools.Codegen }, "python"},
		"file over that":  {given{"", "PW_LANG_NAME=python", "codegen = java"}, func(s *setup) any { return s.tools.Codegen }, "java"},
		"INI list":        {given{"", "", "network.blockedOrigins = localhost:1, localhost:2"}, func(s *setup) any { return s.cli.BlockedOrigins }, []string{"localhost:1", "localhost:2"}},
		"irregular name": {given{"--cdp-endpoint localhost:1", "PLAYWRIGHT_MCP_CDP_HEADERS=A:b,c", ""},
			func(s *setup) any { return s.pool.Browser.Launch.Headers.Get("A") }, "b,c"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := c.get(c.must(t)); !reflect.DeepEqual(got, c.want) {
				t.Errorf("got %v, want %v", got, c.want)
			}
		})
	}
}

func TestBadConfiguration(t *testing.T) {
	options := func(text string) given { return given{file: "{\"browser\": {\"contextOptions\": {\n\n" + text + "}}}"} }
	const at = "config.json:3: browser.contextOptions."
	for want, g := range map[string]given{
		`config.json:3: not JSON near "codegen"|Remove the comma`:    {file: "{\n\"codegen\": \"none\",\n}"},
		"config.json:2: not JSON|no comments":                        {file: "{\n// why\n}"},
		`config.json:1: not JSON near "outputDir"|backslash`:         {file: `{"outputDir": "C:\out"}`},
		"config.json:1: the config file is empty":                    {file: " "},
		"config.json:2: must be an object":                           {file: "\n[]"},
		"config.json:2: timeouts.acton: no such key|action":          {file: "{\"timeouts\":\n{\"acton\": 1}}"},
		"browser.headless|belongs at browser.launchOptions.headless": {file: `{"browser": {"headless": true}}`},
		"mcpServers|client's configuration":                          {file: `{"mcpServers": {}}`},
		"config.json:1: timeouts.action: must be a whole number":     {file: `{"timeouts": {"action": "soon"}}`},
		"must be from 1|is set by config.json:1: timeouts.action":    {file: `{"timeouts": {"action": -1}}`},
		"config.json:1: codegen: must be one of typescript":          {file: `{"codegen": "cobol"}`},
		"config.json:1: capabilities[1]: must be a string":           {file: `{"capabilities": ["pdf", {}]}`},
		"config.json:1: browser.browserName|only Chromium":           {file: `{"browser": {"browserName": "firefox"}}`},
		"config.json:1: extension|--cdp-endpoint":                    {file: `{"extension": true}`},
		"gone.js|is set by config.json:1: browser.initScript":        {file: `{"browser": {"initScript": ["gone.js"]}}`},
		"can't be used together|config.json:1: browser.isolated":     {file: `{"browser": {"isolated": true, "userDataDir": "p"}}`},
		"--block-resources|is set by config.json:1: blockResources":  {file: `{"blockResources": ["smells"]}`},
		at + "viewport: needs height":                                options(`"viewport": {"width": 1}`),
		at + "geolocation.latitude: must be a number from -90 to 90": options(`"geolocation": {"latitude": 91, "longitude": 0}`),
		at + "extraHTTPHeaders.A: not a valid header":                options(`"extraHTTPHeaders": {"A": "b\r\nC: d"}`),
		at + "httpCredentials[0].pass: no such key":                  options(`"httpCredentials": [{"username": "a", "pass": "b"}]`),
		at + "recordHar: needs path":                                 options(`"recordHar": {"mode": "full"}`),
		at + "clientCertificates[0]: needs either":                   options(`"clientCertificates": [{"origin": "https://localhost"}]`),
		"config.json:3: timeouts.acton: no such key":                 {file: "; INI\n[timeouts]\nacton = 1"},
		"config.json:2: neither JSON nor INI":                        {file: "headless\ncodegen: none"},
		"config.json:2: timeouts.action: an earlier line":            {file: "timeouts = 1\ntimeouts.action = 1"},
		"no permission \"mind\"|" + at + "permissions":               options(`"permissions": ["mind"]`),
		"PLAYWRIGHT_MCP_HEADLESS: must be true or false":             {env: "PLAYWRIGHT_MCP_HEADLESS=maybe"},
		"AXWRIGHT_IDLE_TIMEOUT: must be milliseconds":                {env: "AXWRIGHT_IDLE_TIMEOUT=soon"},
		"--init-script|is set by PLAYWRIGHT_MCP_INIT_PAGE":           {env: "PLAYWRIGHT_MCP_INIT_PAGE=a.ts"},
		"--config|gone.json":                                         {env: "PLAYWRIGHT_MCP_CONFIG=gone.json"},
		"--endpoint|--cdp-endpoint":                                  {args: "--endpoint ws://localhost:1"},
		`no device "Pixel"|Pixel 10`:                                 {args: "--device Pixel"},
		"--device and --mobile":                                      {args: "--device iPad --mobile"},
	} {
		t.Run("", func(t *testing.T) {
			_, err := g.settle(t)
			for part := range strings.SplitSeq(want, "|") {
				if err == nil || !strings.Contains(err.Error(), part) {
					t.Errorf("%+v: want %q in: %v", g, part, err)
				}
			}
		})
	}
}

func TestWarnings(t *testing.T) {
	s := given{"--session-name a --no-webmcp --browser webkit", "AXWRIGHT_READONLY=1 AXWRIGHT_WORKERS=2 PLAYWRIGHT_MCP_TELEPATHY=1 PLAYWRIGHT_MCP_WEBMCP=false",
		`{"extension": false, "webmcp": true, "browser": {"initPage": [], "launchOptions": {"slowMo": 50}}, "codegen": "java", "codegen": "none"}`}.must(t)
	warnings := s.cli.warnings()
	for i, want := range []string{"AXWRIGHT_READONLY", "PLAYWRIGHT_MCP_TELEPATHY", "slowMo", "the later one counts", "--browser webkit", "--session-name"} {
		if len(warnings) != 6 || !strings.Contains(warnings[i], want) {
			t.Fatalf("want %q as number %d of 6: %q", want, i, warnings)
		}
	}
}

const sample = `{
  "browser": {
    "cdpEndpoint": "wss://ada:hush1@localhost:1/hush2?token=hush3",
    "cdpHeaders": {"Authorization": "hush4"},
    "launchOptions": {"args": ["--key=hush5"], "env": {"KEY": "hush6"}},
    "contextOptions": {"colorScheme": "dark", "httpCredentials": [{"username": "a", "password": "hush7"}], "extraHTTPHeaders": {"X": "hush8"}}
  },
  "secrets": {"PIN": "hush9"},
  "capabilities": ["config"],
  "timeouts": {"action": 8000},
  "codegen": "python"
}`

const sampleINI = `; The same as sample.
capabilities[] = config
codegen = python ; a comment
secrets.PIN = "hush9"
timeouts.action = 8000

[browser]
cdpEndpoint = wss://ada:hush1@localhost:1/hush2?token=hush3
cdpHeaders.Authorization = hush4
launchOptions.args[] = --key=hush5
launchOptions.env.KEY = true

# Another comment.
[browser.contextOptions]
colorScheme=dark
extraHTTPHeaders.X = hush#8
httpCredentials.username = a
httpCredentials.password = 007
`

func TestINIReadsAsJSONDoes(t *testing.T) {
	want := shownConfig(t, strings.NewReplacer("[{", "{", "}]", "}").Replace(sample))
	for _, text := range []string{sampleINI, "\uFEFF" + strings.ReplaceAll(sampleINI, "\n", " \r\n\t")} {
		if got := shownConfig(t, text); got != want {
			t.Errorf("%q reads as\n%s\nwant\n%s", text, got, want)
		}
	}
	if e := (given{file: sampleINI}).must(t).pool.Browser.Emulation; e.Headers["X"] != "hush#8" || e.Logins[0].Password != "007" {
		t.Errorf("got %v and %v", e.Headers, e.Logins)
	}
	random := rand.New(rand.NewPCG(1, 2))
	pieces := []string{"", "[", "]", "[]", ".", "=", `"`, "`", `"""`, "\n", ";", "null"}
	for range 45 {
		at := random.IntN(len(sampleINI))
		text := sampleINI[:at] + pieces[random.IntN(len(pieces))] + sampleINI[at+1:]
		if _, err := (given{file: text}).settle(t); err != nil && !strings.Contains(err.Error(), "config.json:") {
			t.Fatalf("%v\n%s", err, text)
		}
	}
}

func shownConfig(t *testing.T, file string) string {
	t.Helper()
	text, err := given{file: file}.must(t).tools.Report()
	if err != nil || !json.Valid([]byte(text)) {
		t.Fatalf("%v\n%s", err, text)
	}
	return text
}

func TestReportHidesSecrets(t *testing.T) {
	if text := shownConfig(t, sample); strings.Contains(text, "hush") || !strings.Contains(text, "wss://<secret>@localhost:1/<secret>") || !strings.Contains(text, `"action": 8000`) {
		t.Error(text)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	want := shownConfig(t, sample)
	windows := strings.ReplaceAll(sample, "\n", " \r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	loose := strings.NewReplacer(`"python"`, `" Python "`, `"timeouts"`, `" Timeouts"`, "8000", `"8000 "`, `"config"`, `"Config "`, `"dark"`, `"Dark"`).Replace(sample)
	for name, text := range map[string]string{"BOM": "\uFEFF" + sample, "CRLF": windows, "float": strings.Replace(sample, "8000", "8e3", 1), "UTF-16": utf16, "loose": "\n " + loose + "\n\n"} {
		if got := shownConfig(t, text); got != want {
			t.Errorf("%s reads as\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestPathsStartFromTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "config.json")
	if err := os.WriteFile(path, []byte(`{"outputDir": "out", "browser": {"launchOptions": {"executablePath": "chromium"}}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("AXWRIGHT_CONFIG", path)
	if c := (given{}).must(t).cli; c.OutputDir != filepath.Join(filepath.Dir(path), "out") || c.ExecutablePath != "chromium" {
		t.Errorf("got %s and %s", c.OutputDir, c.ExecutablePath)
	}
}

// TestDamagedFiles wants a file that is read, or an error with a line, and never a secret in it.
func TestDamagedFiles(t *testing.T) {
	random, refused := rand.New(rand.NewPCG(1, 2)), 0
	pieces := []string{"", "null", "[]", "{}", "[null]", `""`, "-1", "1e99", "true", `"`, ",", "\n", "."}
	for range 45 {
		tokens := strings.SplitAfter(sample, ": ")
		i := 1 + random.IntN(len(tokens)-1)
		var value json.RawMessage
		rest := strings.Join(tokens[i:], "")
		if err := json.NewDecoder(strings.NewReader(rest)).Decode(&value); err != nil {
			t.Fatal(err)
		}
		text := strings.Join(tokens[:i], "") + pieces[random.IntN(len(pieces))] + rest[len(value):]
		if _, err := (given{file: text}).settle(t); err != nil {
			refused++
			if !strings.Contains(err.Error(), "config.json:") || strings.Contains(err.Error(), "hush") {
				t.Fatalf("%v\n%s", err, text)
			}
		}
	}
	if refused < 15 || refused == 45 {
		t.Errorf("%d of 45 were refused", refused)
	}
}

func TestOnlyALongerLimitOfTheUsersLiftsTheCallLimit(t *testing.T) {
	for g, want := range map[given]time.Duration{
		{}: callLimit, {args: "--timeout-action 10000 --timeout-navigation 45000"}: callLimit,
		{args: "--timeout-navigation 60000"}: 0, {args: "--timeout-navigation 0"}: 0, {args: "--timeout-tool 2m"}: 0,
		{env: "AXWRIGHT_TIMEOUT_EXPECT=90000"}: 0, {file: `{"timeouts": {"navigation": 60000}}`}: 0,
	} {
		t.Run("", func(t *testing.T) {
			if s := g.must(t); s.server.CallLimit != want || s.tools.ToolTimeout < 2*time.Minute {
				t.Errorf("%+v: MCP calls may take %v, and others %v", g, s.server.CallLimit, s.tools.ToolTimeout)
			}
		})
	}
}
