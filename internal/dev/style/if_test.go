// Package style holds the checks of the source that no linter has.
package style

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const root = "../../.."

// hides reports whether an if's header does something that its condition does not test.
func hides(s *ast.IfStmt) bool {
	var assigned []ast.Expr
	switch init := s.Init.(type) {
	case nil:
		return false
	case *ast.AssignStmt:
		assigned = init.Lhs
	case *ast.IncDecStmt:
		assigned = []ast.Expr{init.X}
	}
	for n := range ast.Preorder(s.Cond) {
		used, ok := n.(ast.Expr)
		if ok && slices.ContainsFunc(assigned, func(e ast.Expr) bool { return types.ExprString(e) == types.ExprString(used) }) {
			return false
		}
	}
	return true
}

// hiding returns the places of such headers in a file. source may be nil.
func hiding(t *testing.T, path string, source any) (places []token.Position) {
	t.Helper()
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, path, source, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	for n := range ast.Preorder(file) {
		if s, ok := n.(*ast.IfStmt); ok && hides(s) {
			places = append(places, files.Position(s.Pos()))
		}
	}
	return places
}

func TestNoIfHeaderHidesAStatement(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case d.IsDir() && (d.Name()[0] == '.' || slices.Contains([]string{"bin", "testdata", "node_modules"}, d.Name())):
			return fs.SkipDir
		case strings.HasSuffix(path, ".go"):
			checked++
			for _, place := range hiding(t, path, nil) {
				t.Errorf("%s: the condition does not test what the header does. Give that a line of its own", place)
			}
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Fatalf("%d files were checked: %v", checked, err)
	}
}

func TestWhatCountsAsHiding(t *testing.T) {
	for header, want := range map[string]int{
		"x":                          0,
		"v, err := f(); err != nil":  0,
		"a.n += 2; a.n > limit":      0,
		"a.n++; ok && full(a.n)":     0,
		"d.delivered = true; d.held": 1,
		"x := f(); y":                1,
		"f(); y":                     1,
		"<-ready; y":                 1,
		"a.n--; a.m == 0":            1,
	} {
		if got := hiding(t, "a.go", "package a; func _() { if y {} else if "+header+" {} }"); len(got) != want {
			t.Errorf("if %s: found %d", header, len(got))
		}
	}
}
