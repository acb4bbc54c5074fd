package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// A refusal names the file, and how the file was saved makes no difference.
func FuzzFile(f *testing.F) {
	f.Add(`{"timeouts": {"action": 6},` + "\n" + `"Mode": "b", "unknown": [1], "secrets": {"A": "b"}}`)
	f.Add(`{"browser": {"isolated": true, "initScript": ["a.js"], "launchOptions": {"args": ["--a"], "env": {"A": "b"}, "proxy": {"server": "x"}},` + "\n" +
		`"contextOptions": {"viewport": {"width": 9, "height": 9}, "geolocation": {"latitude": 1, "longitude": 2}, "storageState": {"cookies": []}}}}`)
	f.Add("{\n\"a\": 1,\n}")
	f.Add("# INI\ntimeouts.action = 6\n[browser]\nisolated = true\ninitScript[] = \"a.js\"\n")
	path := filepath.Join(f.TempDir(), "c.json")
	outcome := func(t *testing.T, text string) (*grammar, error) {
		defer os.Remove(path) // a new file is much faster than a truncated one
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		g := &grammar{}
		_, err := g.sources.Parser(g, "APP").Parse([]string{"--config", path})
		return g, g.sources.Explain(err)
	}
	settings := func(g *grammar) []any {
		return []any{g.Isolated, g.UserDataDir, g.TimeoutAction, g.Mode, g.InitScript, &g.sources.File, g.sources.Warnings}
	}
	f.Fuzz(func(t *testing.T, text string) {
		clean, err := outcome(t, text)
		if err != nil && !strings.Contains(err.Error(), "c.json") {
			t.Errorf("the error does not name the file: %v", err)
		}
		if !utf8.ValidString(text) || strings.ContainsAny(text, "\r\x00\uFEFF") {
			return
		}
		saved, savedErr := outcome(t, "\uFEFF"+strings.ReplaceAll(text, "\n", "\r\n"))
		if fmt.Sprint(savedErr) != fmt.Sprint(err) || err == nil && !reflect.DeepEqual(settings(saved), settings(clean)) {
			t.Errorf("with a BOM and CRLF: %+v, %v\nwithout: %+v, %v", settings(saved), savedErr, settings(clean), err)
		}
	})
}
