// Package suite finds and runs the tests that a project already has, inside
// one folder that the operator has named.
package suite

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Folder holds tests. Its path is absolute, with no symbolic links.
type Folder struct{ path string }

// Open checks that dir is a folder.
func Open(dir string) (*Folder, error) {
	path, err := filepath.Abs(dir)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err == nil {
		_, err = os.ReadDir(path)
	}
	if err != nil {
		return nil, err
	}
	return &Folder{path}, nil
}

// Path is where the folder is.
func (f *Folder) Path() string { return f.path }

// Resolve returns the real path of a file or folder inside f; "" is f itself.
func (f *Folder) Resolve(target string) (string, error) {
	// pytest reads more arguments from a file named after an @.
	if strings.HasPrefix(target, "-") || strings.HasPrefix(target, "@") || strings.ContainsFunc(target, unicode.IsControl) {
		return "", fmt.Errorf("target %.100q is not a path. Give one from list_test_files; options cannot be passed", target)
	}
	// One message for both, so that it tells nothing about files outside.
	missing := fmt.Errorf("there is no %.200q in the tests folder. Give a path from list_test_files", target)
	path := filepath.FromSlash(target)
	if !filepath.IsAbs(path) {
		path = filepath.Join(f.path, path)
	}
	if !f.holds(path) {
		return "", missing
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil || !f.holds(path) {
		return "", missing
	}
	return path, nil
}

func (f *Folder) holds(path string) bool {
	relative, err := filepath.Rel(f.path, path)
	return err == nil && filepath.IsLocal(relative)
}

// Collects reports whether tests are taken from dir, which need not exist yet.
func (f *Folder) Collects(dir string) bool {
	path, err := filepath.Abs(dir)
	if dir == "" || err != nil || f.hides(path) {
		return false
	}
	for parent := filepath.Dir(path); parent != path; path, parent = parent, filepath.Dir(parent) {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			return f.holds(resolved)
		}
	}
	return false
}

// hides reports whether a path in f passes through a name that starts with a dot.
func (f *Folder) hides(path string) bool {
	return f.holds(path) && strings.Contains(filepath.ToSlash(strings.TrimPrefix(path, f.path)), "/.")
}

// Relative removes the folder's own path from text, which callers need not know.
func (f *Folder) Relative(text string) string {
	return strings.ReplaceAll(text, f.path+string(filepath.Separator), "")
}

// Files are the tests in a folder, as slash-separated paths from the top.
type Files struct {
	Scenarios, Pytest []string
	// Links lead out of the folder.
	Links []string
}

// maxEntries stops a walk of a folder that cannot be meant, such as a home.
const maxEntries = 200_000

var skipped = []string{"node_modules", "__pycache__", "venv", "build", "dist"}

// List finds the tests under a path from Resolve.
func (f *Folder) List(under string) (Files, error) {
	var files Files
	entries := 0
	err := filepath.WalkDir(under, func(path string, entry fs.DirEntry, err error) error {
		if entries++; entries > maxEntries {
			return errors.New("the tests folder holds too many files. Name a folder inside it")
		}
		if err != nil {
			return err
		}
		name, relative := entry.Name(), filepath.ToSlash(f.Relative(path))
		ignored := path != under && (strings.HasPrefix(name, ".") || entry.IsDir() && slices.Contains(skipped, name))
		switch extension := strings.ToLower(filepath.Ext(name)); {
		case ignored && entry.IsDir():
			return fs.SkipDir
		case ignored || entry.IsDir():
		case entry.Type()&fs.ModeSymlink != 0 && !f.resolves(path):
			files.Links = append(files.Links, relative)
		case extension == ".yaml" || extension == ".yml":
			files.Scenarios = append(files.Scenarios, relative)
		case extension == ".py" && (strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test.py")):
			files.Pytest = append(files.Pytest, relative)
		}
		return nil
	})
	return files, err
}

func (f *Folder) resolves(path string) bool {
	_, err := f.Resolve(path)
	return err == nil
}
