package scenario

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"
)

// A file is refused with a position, or gives calls that are JSON objects. How
// it was saved makes no difference.
func FuzzLoad(f *testing.F) {
	f.Add(whole)
	f.Add(login)
	f.Add("steps:\n  - &a {click: &b [*a, *b]}\n  - ? x\n  - !!binary a\n---\n")
	dir := f.TempDir()
	path := filepath.Join(dir, "main.yaml")
	if err := errors.Join(os.Mkdir(filepath.Join(dir, "parts"), 0o700), os.WriteFile(filepath.Join(dir, "parts/login.yaml"), []byte(login), 0o600)); err != nil {
		f.Fatal(err)
	}
	outcome := func(t *testing.T, source string) string {
		defer os.Remove(path) // a new file is much faster than a truncated one
		if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
			t.Fatal(err)
		}
		var plan *Plan
		s, err := LoadWithin(dir, path)
		if err == nil {
			plan, err = s.Bind(checker, Inputs{})
		}
		if _, located := errors.AsType[*Problem](err); located {
			return err.Error()
		} else if err != nil {
			t.Fatalf("no position: %v", err)
		}
		for _, step := range plan.Steps {
			if !json.Valid(step.Arguments) || step.Arguments[0] != '{' || step.At.Line < 1 {
				t.Errorf("%s at %v has the arguments %s", step.Tool, step.At, step.Arguments)
			}
		}
		return calls(plan)
	}
	f.Fuzz(func(t *testing.T, source string) {
		clean := outcome(t, source)
		if !utf8.ValidString(source) || strings.ContainsAny(source, "\r\x00\uFEFF") {
			return
		}
		if saved := outcome(t, "\uFEFF"+strings.ReplaceAll(source, "\n", "\r\n")); saved != clean {
			t.Errorf("with a BOM and CRLF:\n%s\nwithout:\n%s", saved, clean)
		}
	})
}

// Any text that a recording holds reads back as it was.
func FuzzDraft(f *testing.F) {
	f.Add("a: b", "${x} #'\"\n\u2028")
	f.Add("null", "0x10")
	path := filepath.Join(f.TempDir(), "main.yaml")
	f.Fuzz(func(t *testing.T, name, text string) {
		if !utf8.ValidString(name) || !utf8.ValidString(text) {
			return
		}
		arguments, _ := json.Marshal(map[string][]string{"json": {text}})
		source, err := Draft{Name: name, Steps: []Step{{Tool: "browser_verify_request", Arguments: arguments}}}.YAML()
		defer os.Remove(path)
		if err = errors.Join(err, os.WriteFile(path, source, 0o600)); err != nil {
			t.Fatal(err)
		}
		s, err := Load(path)
		if err != nil {
			t.Fatalf("%s%v", source, err)
		}
		var got struct{ JSON []string }
		plan, err := s.Bind(checker, Inputs{})
		if err != nil || json.Unmarshal(plan.Steps[0].Arguments, &got) != nil || len(got.JSON) != 1 || got.JSON[0] != text {
			t.Errorf("%q was written as\n%sand read as %q, %v", text, source, got.JSON, err)
		}
	})
}
