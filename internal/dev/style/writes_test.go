package style

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// opensToWrite matches the calls of os and os.Root that can leave half a file.
var opensToWrite = regexp.MustCompile(`\b(os|[rR]oot)\.(Create|CreateTemp|CopyFS)\(|\.(WriteFile|OpenFile)\(`)

// mayWrite are the files that do not go through internal/wholefile.
var mayWrite = []string{
	"internal/wholefile/wholefile.go",
	"cdp/launch/os_unix.go",         // a lock, which stays empty
	"internal/app/doctor/doctor.go", // a probe, which stays empty
	"internal/app/shell/client.go",  // a process's standard error
	"internal/cft/unpack.go",        // into a folder that is renamed once it is complete
}

func TestEveryFileIsWrittenWhole(t *testing.T) {
	var writers []string
	err := fs.WalkDir(os.DirFS(root), ".", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case d.IsDir() && (d.Name()[0] == '.' || path == "internal/dev" || d.Name() == "testdata" || d.Name() == "node_modules"):
			return fs.SkipDir
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		source, err := os.ReadFile(filepath.Join(root, path))
		if opensToWrite.Match(source) {
			writers = append(writers, path)
		}
		return err
	})
	if err != nil || !slices.Contains(writers, mayWrite[0]) {
		t.Fatalf("found only %v: %v", writers, err)
	}
	for _, path := range writers {
		if !slices.Contains(mayWrite, path) {
			t.Errorf("%s opens a file to write it. Use internal/wholefile or, in a tool, a files.Policy", path)
		}
	}
}
