package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	toolOrFlag = regexp.MustCompile(`browser_[a-z]|--[a-z]`)
	// foreign is a switch of Chrome's, which stands alone, or another program's flag in a sentence.
	foreign = regexp.MustCompile(`^--[a-z-]+(=.*)?$|brew install --cask|--name or --name=value`)
)

func namesToolOrFlag(text string) bool {
	return toolOrFlag.MatchString(foreign.ReplaceAllString(text, ""))
}

func TestNothingBelowToolsNamesAToolOrFlag(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f",
		`{{if and .Module .Module.Main}}{{range .GoFiles}}{{$.Dir}}/{{.}}{{"\n"}}{{end}}{{end}}`, "./pool", "./cdp/...", "./axtree")
	list.Dir = root
	paths, err := list.Output()
	if err != nil || len(paths) == 0 {
		t.Fatalf("no files were listed: %v", err)
	}
	files := token.NewFileSet()
	for path := range strings.Lines(string(paths)) {
		file, err := parser.ParseFile(files, strings.TrimSpace(path), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			if literal, ok := n.(*ast.BasicLit); ok && literal.Kind == token.STRING {
				if text, _ := strconv.Unquote(literal.Value); namesToolOrFlag(text) {
					t.Errorf("%s names a tool or flag. Use a code of internal/remedy, and word it in tools/advice.go", files.Position(n.Pos()))
				}
			}
		}
	}
}

func TestWhatCountsAsAToolOrFlag(t *testing.T) {
	for text, want := range map[string]bool{
		"Take a browser_snapshot":   true,
		"raise --timeout-tool":      true,
		"--isolated excludes that":  true,
		"--headless":                false,
		"--host-rules=MAP * ~NONE":  false,
		"the browser argument --%s": false,
	} {
		if namesToolOrFlag(text) != want {
			t.Errorf("%q: want %v", text, want)
		}
	}
}
