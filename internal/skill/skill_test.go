package skill

import (
	"encoding/binary"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"unicode/utf16"
)

const sample = `---
description: Test the café.
license: MIT
allowed-origins: [http://localhost:3000, "*.example.test"]
allowed-tools:
  - browser_navigate
  - mcp__axwright__browser_click
denied-tools: evaluate, route
---
# Café

Order a crème.
`

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestHoweverItIsSaved(t *testing.T) {
	crlf := strings.ReplaceAll(sample, "\n", "\r\n")
	wide, _ := binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\uFEFF"+crlf)))
	files := map[string]string{
		"clean/SKILL.md": sample, "lower/skill.md": sample, "bom.md": "\uFEFF" + sample, "crlf.MD": crlf, "wide.md": string(wide),
		"blank.md": "\n\n" + strings.ReplaceAll(sample, "---\n", "--- \n\n") + "\n\n",
		"keys.md":  strings.NewReplacer("allowed-origins", "allowedOrigins", "allowed-tools", "Allowed_Tools").Replace(sample),
		// No skills:
		"README.md": "About", "notes.txt": "x", "assets/logo.md": "x", ".hidden.md": "x",
	}
	set, err := Load(folder(t, files))
	if err != nil || len(set) != 7 {
		t.Fatalf("%d skills, %v", len(set), err)
	}
	for _, got := range set {
		want := Skill{
			Name: got.Name, Path: got.Path, Description: "Test the café.", Body: "# Café\n\nOrder a crème.",
			AllowedOrigins: []string{"http://localhost:3000", "*.example.test"},
			AllowedTools:   []string{"browser_navigate", "browser_click"}, DeniedTools: []string{"evaluate", "route"},
		}
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: %+v", got.Name, got)
		}
	}
	if s, err := set.Find("CLEAN"); err != nil || s.Name != "clean" {
		t.Error(s.Name, err)
	}
	if _, err := set.Find("../clean"); err == nil || !strings.Contains(err.Error(), "blank, bom, clean") {
		t.Error(err)
	}
}

func TestWithoutFrontMatter(t *testing.T) {
	for _, text := range []string{"# Log in\nUse the form.", "---\n---\n# Log in\nUse the form."} {
		if s, err := parse("a", "a.md", text); err != nil || s.Description != "Log in" || s.Body != "# Log in\nUse the form." {
			t.Errorf("%+v, %v", s, err)
		}
	}
}

// A limit that cannot be read must never be dropped.
func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"---\nname: a\nalowed-origins: x\n---\nGo":      "a.md:3: alowed-origins is not a limit",
		"\n---\nallowed-tools: []\n---\nGo":             "a.md:3: allowed-tools is empty",
		"---\nallowed-tools:\n---\nGo":                  "a.md:2: allowed-tools is empty",
		"---\ntools: a\nallowed-tools: b\n---\nGo":      "a.md:3: allowed-tools is given twice",
		"---\nallowed-origins: *.example.test\n---\nGo": "starts with *",
		"---\nallowed-origins: {a: b}\n---\nGo":         "must be a list",
		"<!-- c -->\n---\nallowed-tools: a\n---\nGo":    "a.md:3: a limit holds only in front matter",
		"---\nmetadata:\n  allowed-tools: a\n---\nGo":   "a.md:2: metadata holds a limit",
		"---\nallowed-tools: a\nGo":                     "does not end",
		"---\ndescription: x\n---\n":                    "no instructions",
		strings.Repeat("x", maxBytes+1):                 "Split it",
	} {
		if _, err := parse("a", "a.md", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: %v, want %s", text, err, want)
		}
	}
	if _, err := Load(folder(t, map[string]string{"a.md": "x", "A/SKILL.md": "y"})); err == nil || !strings.Contains(err.Error(), "both named") {
		t.Error(err)
	}
}

func TestDamagedFilesGiveASkillOrNameThePath(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	const marks = "-:[]{}*&!|>#\"'\n \t?,"
	for range 3000 {
		text := []byte(sample)
		for range 1 + random.IntN(4) {
			text[random.IntN(len(text))] = marks[random.IntN(len(marks))]
		}
		if s, err := parse("a", "a.md", string(text)); err == nil && s.Body == "" || err != nil && !strings.HasPrefix(err.Error(), "a.md") {
			t.Fatalf("%q: %+v, %v", text, s, err)
		}
	}
}
