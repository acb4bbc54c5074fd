//go:build compat

package compat_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/devices"
	"github.com/axwright/axwright/internal/app/config"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestVariables(t *testing.T) {
	rows := regexp.MustCompile("(?m)^\\| --([a-z-]+).*`(PLAYWRIGHT_MCP_\\w+)(=false)?`").FindAllStringSubmatch(read(t, peerFile("README.md")), -1)
	t.Logf("%d variables", len(rows))
	if len(rows) < 40 {
		t.Fatal("the table of flags in the README was not understood")
	}
	for _, row := range rows {
		flag := row[1]
		if row[3] != "" {
			flag = strings.TrimPrefix(flag, "no-")
		}
		if got := config.PlaywrightVariable(flag); got != row[2] {
			t.Errorf("--%s is read from %s, not %s", row[1], got, row[2])
		}
	}
}

var declaration = regexp.MustCompile(`(?m)^( +)(\w+)\??: (.*)$`)

// declaredKeys returns the paths of the members of a TypeScript type, and of the objects in it.
func declaredKeys(t *testing.T, source, opening string, depth int) (paths []string) {
	t.Helper()
	_, body, found := strings.Cut(source, opening)
	if !found {
		t.Fatalf("no %q", opening)
	}
	body, _, _ = strings.Cut(body, "\n}")
	var parent string
	for _, m := range declaration.FindAllStringSubmatch(body, -1) {
		switch level := len(m[1]) / 2; {
		case level == 1:
			parent, paths = m[2], append(paths, m[2])
		case level <= depth:
			paths = append(paths, parent+"."+m[2])
		}
	}
	return paths
}

// TestConfigKeys gives each declared key as null, which only a key that axwright knows may be.
func TestConfigKeys(t *testing.T) {
	paths := declaredKeys(t, read(t, peerFile("config.d.ts")), "export type Config = {", 2)
	types := read(t, filepath.Join(modules, "playwright-core", "types", "types.d.ts"))
	for key, name := range map[string]string{"launchOptions": "LaunchOptions", "contextOptions": "BrowserContextOptions"} {
		for _, path := range declaredKeys(t, types, "export interface "+name+" {", 1) {
			paths = append(paths, "browser."+key+"."+path)
		}
	}
	t.Logf("%d keys", len(paths))
	if len(paths) < 80 {
		t.Fatal("the declarations were not understood")
	}
	dir := t.TempDir()
	for _, path := range append(paths, "browser.noSuchKey") {
		text := "null"
		for _, name := range slices.Backward(strings.Split(path, ".")) {
			text = fmt.Sprintf("{%q: %s}", name, text)
		}
		out, status := run(t, dir, browsertest.Binary(), "--config", write(t, dir, "config.json", text))
		if (status == 0) == (path == "browser.noSuchKey") {
			t.Errorf("%s: status %d\n%s", path, status, out)
		}
	}
}

// leaves flattens JSON into path → value.
func leaves(path string, raw json.RawMessage, into map[string]string) {
	var members map[string]json.RawMessage
	if json.Unmarshal(raw, &members) != nil {
		into[path] = strings.Join(strings.Fields(string(raw)), "")
	}
	for name, member := range members {
		leaves(strings.TrimPrefix(path+"."+name, "."), member, into)
	}
}

// TestSameSettings gives both servers one file, environment and command line.
func TestSameSettings(t *testing.T) {
	dir, elsewhere := t.TempDir(), t.TempDir()
	write(t, elsewhere, "init.js", "window.ready = true")
	file := write(t, elsewhere, "config.json", `{
		"browser": {
			"initScript": ["init.js"],
			"contextOptions": {
				"locale": "de-DE", "timezoneId": "Asia/Tokyo", "colorScheme": "dark", "serviceWorkers": "block",
				"userAgent": "File", "viewport": {"width": 300, "height": 200}, "geolocation": {"latitude": 1, "longitude": 2}
			}
		},
		"outputDir": "out", "outputMaxSize": 5000, "testIdAttribute": "data-file", "codegen": "java",
		"timeouts": {"action": 1111, "navigation": 2222, "expect": 3333, "settle": 444, "idle": 55555},
		"console": {"level": "warning"}, "snapshot": {"mode": "none", "boxes": true},
		"imageResponses": "only", "filePaths": "absolute", "redactUrlParams": ["code"], "ignoreRoots": true
	}`)
	env := []string{
		"PLAYWRIGHT_MCP_CONFIG=" + file, "PLAYWRIGHT_MCP_USER_AGENT=Environment", "PLAYWRIGHT_MCP_VIEWPORT_SIZE=400x300",
		"PLAYWRIGHT_MCP_TIMEOUT_ACTION=1234", "PLAYWRIGHT_MCP_IGNORE_HTTPS_ERRORS=1", "PLAYWRIGHT_MCP_TEST_ID_ATTRIBUTE=",
		"PLAYWRIGHT_MCP_BLOCKED_ORIGINS=http://localhost:1;http://localhost:2",
	}
	settings := map[string]map[string]string{ours: {}, theirs: {}}
	for name, into := range settings {
		s := start(t, name, dir, env, "--viewport-size", "500x400", "--grant-permissions", "geolocation,clipboard-read", "--codegen", "python")
		text := s.do("get_config", nil).Section("Result")
		leaves("", json.RawMessage(text), into)
	}
	if len(settings[theirs]) < 30 {
		t.Fatalf("too few settings: %v", settings[theirs])
	}
	// Playwright MCP adds these by itself.
	for _, path := range []string{"browser.browserName", "browser.launchOptions.channel", "browser.launchOptions.args", "configFile"} {
		delete(settings[theirs], path)
	}
	for path, want := range settings[theirs] {
		if got := settings[ours][path]; got != want {
			t.Errorf("%s is %s, and %s in Playwright MCP", path, got, want)
		}
	}
}

func TestDevices(t *testing.T) {
	out, _ := run(t, "", "node", "-p", `JSON.stringify(require("playwright-core").devices)`)
	var known map[string]struct {
		Viewport          cdp.Size
		DeviceScaleFactor float64
		IsMobile          bool
	}
	must(t, json.Unmarshal([]byte(out), &known))
	for name, want := range known {
		got, err := devices.Find(name)
		taller := got.Viewport.Height - want.Viewport.Height
		if err != nil || got.Mobile != want.IsMobile || got.Scale != want.DeviceScaleFactor || got.Viewport.Width != want.Viewport.Width || max(taller, -taller) > 1 {
			t.Errorf("%s: %+v, %v; want %+v", name, got, err, want)
		}
	}
	t.Logf("%d devices", len(known))
	if len(known) < 100 {
		t.Error("too few devices")
	}
}
