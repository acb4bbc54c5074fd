package files

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/axwright/axwright/internal/wholefile"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workspace makes a root with links that stay inside and links that leave, and
// returns its policy and the folder around it.
func workspace(t *testing.T) (Policy, string) {
	t.Helper()
	base := realPath(t.TempDir())
	for _, name := range []string{"root/in.txt", "root/sub/deep.txt", "root/leaky/a.txt", "root-2/secret.txt", "second/b.txt", "tmp/x"} {
		path := filepath.Join(base, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o755))
		must(t, os.WriteFile(path, []byte(name), 0o644))
	}
	for link, target := range map[string]string{
		"alias":             "root",
		"root/to-in":        "in.txt",
		"root/to-new":       "sub/new.txt",
		"root/sub/self":     ".",
		"root/to-secret":    "../root-2/secret.txt",
		"root/to-outside":   filepath.Join(base, "root-2"),
		"root/dangling":     "../root-2/new.txt",
		"root/winding":      "absent/../to-outside",
		"root/loop":         "loop",
		"root/leaky/link":   "../to-secret",
		"second/via-inside": "../root/leaky",
	} {
		must(t, os.Symlink(target, filepath.Join(base, link)))
	}
	t.Setenv("TMPDIR", filepath.Join(base, "tmp"))
	return Policy{Roots: []string{filepath.Join(base, "alias"), filepath.Join(base, "second")}}, base
}

func TestReadable(t *testing.T) {
	p, base := workspace(t)
	for path, want := range map[string]string{
		"in.txt":               "root/in.txt",
		"to-in":                "root/in.txt",
		"sub":                  "root/sub",
		"../second/b.txt":      "second/b.txt",
		base + "/alias/in.txt": "root/in.txt",
	} {
		if got, err := p.Readable(path); err != nil || got != filepath.Join(base, want) {
			t.Errorf("Readable(%q) = %q, %v", path, got, err)
		}
	}
	for path, want := range map[string]string{
		"":                      "is empty",
		"a\x00":                 "NUL",
		"absent":                "does not exist",
		"loop":                  "too many levels",
		"../root-2/secret.txt":  "outside",
		"../root-2/absent":      "outside",
		"to-secret":             "outside",
		"to-outside/secret.txt": "outside",
		"winding/secret.txt":    "outside",
		"leaky":                 "outside",
		"../second":             "outside",
	} {
		if got, err := p.Readable(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Readable(%q) = %q, %v; want %q", path, got, err, want)
		}
	}
	p.Unrestricted = true
	if got, err := p.Readable("to-secret"); err != nil || got != filepath.Join(base, "root-2/secret.txt") {
		t.Errorf("unrestricted: %q, %v", got, err)
	}
}

func TestWrite(t *testing.T) {
	p, base := workspace(t)
	p.OutputDir = filepath.Join(base, "out")
	for name, want := range map[string]string{
		"a/b/c.txt":         "root/a/b/c.txt",
		"in.txt":            "root/in.txt",
		"to-new":            "root/sub/new.txt",
		base + "/out/d.txt": "out/d.txt",
	} {
		got, _, err := p.Write(name, []byte("new"))
		if data, _ := os.ReadFile(got); err != nil || got != filepath.Join(base, want) || string(data) != "new" {
			t.Errorf("Write(%q) = %q, %v, holding %q", name, got, err, data)
		}
	}
	for _, name := range []string{"", ".", "sub", "fresh/", "loop", "in.txt/x", "../root-2/x", "to-secret", "dangling", "to-outside/a/b", "winding/x"} {
		if got, _, err := p.Write(name, []byte("new")); err == nil {
			t.Errorf("Write(%q) = %q", name, got)
		}
	}
	entries, err := os.ReadDir(filepath.Join(base, "root-2"))
	must(t, err)
	if data, _ := os.ReadFile(filepath.Join(base, "root-2/secret.txt")); len(entries) != 1 || string(data) == "new" {
		t.Errorf("the folder outside changed: %v, %q", entries, data)
	}
	p.Unrestricted = true
	if got, _, err := p.Write("dangling", nil); err != nil || got != filepath.Join(base, "root-2/new.txt") {
		t.Errorf("unrestricted: %q, %v", got, err)
	}
}

func create(t *testing.T, p Policy, suggested string) string {
	t.Helper()
	path, err := p.Create(suggested, wholefile.Bytes(nil))
	must(t, err)
	if _, err := p.Readable(path); err != nil {
		t.Errorf("a created file cannot be read: %v", err)
	}
	return path
}

func TestCreate(t *testing.T) {
	p, _ := workspace(t)
	for _, test := range [][2]string{
		{"a.txt", "a.txt"},
		{"a.txt", "a-1.txt"},
		{`..\..\a.txt`, "a-2.txt"},
		{"../x", "x"},
		{"..", "file"},
		{"CON", "_CON"},
		{"nul.tar.gz", "_nul.tar.gz"},
		{"nul.tar.gz", "_nul-1.tar.gz"},
		{".bashrc", "bashrc"},
		{"a\nb:\u202ec. ", "a_b__c"},
		{strings.Repeat("ż", 300) + ".pdf", strings.Repeat("ż", maxStem/2) + ".pdf"},
	} {
		if got := p.Display(create(t, p, test[0])); got != filepath.Join(defaultOutput, test[1]) {
			t.Errorf("Create(%q) = %q, want %q", test[0], got, test[1])
		}
	}
}

func TestCreateFallsBack(t *testing.T) {
	for name, block := range map[string]func(string) error{
		"unwritable":    func(path string) error { return os.WriteFile(path, nil, 0o644) },
		"leads outside": func(path string) error { return os.Symlink("../root-2", path) },
	} {
		t.Run(name, func(t *testing.T) {
			p, base := workspace(t)
			must(t, block(filepath.Join(base, "root", defaultOutput)))
			if got := p.Display(create(t, p, "a")); got != filepath.Join(privateDir(), "a") {
				t.Errorf("created %s", got)
			}
			must(t, os.Chmod(privateDir(), 0o777))
			if _, err := p.Create("a", wholefile.Bytes(nil)); err == nil || !strings.Contains(err.Error(), "--output-dir") {
				t.Errorf("with a folder that others can write: %v", err)
			}
		})
	}
}

func TestWorkingFolder(t *testing.T) {
	_, base := workspace(t)
	var p Policy
	t.Chdir(filepath.Join(base, "root"))
	if got, err := p.Readable("in.txt"); err != nil || p.Display(got) != "in.txt" {
		t.Errorf("got %q, %v", got, err)
	}

	t.Chdir("/")
	if got, err := p.Readable(filepath.Join(base, "root/in.txt")); err == nil {
		t.Errorf("starting in / allows %s", got)
	}
	if got := p.Display(create(t, p, "a")); got != filepath.Join(privateDir(), "a") {
		t.Errorf("created %s", got)
	}
}

func FuzzSafeName(f *testing.F) {
	for _, seed := range []string{"", "../..", `C:\x`, "a.tar.", "\xff.\x00", "COM1 .txt", "-rf"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, suggested string) {
		stem, ext := safeName(suggested)
		name := stem + ext
		if !filepath.IsLocal(name) || !utf8.ValidString(name) || len(name) > 230 || name[0] == '.' ||
			strings.ContainsAny(name, "/\\:\n\x00") || device.MatchString(name) {
			t.Errorf("safeName(%q) = %q", suggested, name)
		}
	})
}
