package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/axwright/axwright/internal/wholefile"
)

func holds(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %q, want %q: %v", path, got, want, err)
	}
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	dir := realPath(t.TempDir())
	good, link := filepath.Join(dir, "auth.json"), filepath.Join(dir, "link")
	must(t, os.WriteFile(good, []byte("good"), 0o600))
	must(t, os.Symlink("auth.json", link))
	full := errors.New("the disk is full")
	half := func(w io.Writer) error { return errors.Join(wholefile.Bytes([]byte("ha"))(w), full) }
	_, created := Policy{OutputDir: dir}.Create("a.bin", half)
	for _, err := range []error{created, wholefile.Replace(good, half), wholefile.Replace(link, half), wholefile.Replace(filepath.Join(dir, "new"), half)} {
		if !errors.Is(err, full) {
			t.Errorf("got %v", err)
		}
	}
	must(t, errors.Join(wholefile.CanReplace(good), wholefile.CanReplace(filepath.Join(dir, "new"))))
	holds(t, good, "good")
	if left, _ := filepath.Glob(filepath.Join(dir, "*")); !slices.Equal(left, []string{good, link}) {
		t.Errorf("the folder holds %v", left)
	}

	must(t, wholefile.Replace(link, wholefile.Bytes([]byte("better"))))
	holds(t, good, "better")
	if info, err := os.Stat(good); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("a private file became %v: %v", info.Mode(), err)
	}
	must(t, wholefile.Replace(os.DevNull, wholefile.Bytes([]byte("x"))))
	if wholefile.CanReplace(dir) == nil {
		t.Error("a folder can be replaced")
	}
}

func TestPreserveReplacesOnlyOurOwn(t *testing.T) {
	p, base := workspace(t)
	p.Preserve = true
	write := func(name, text, want string) {
		t.Helper()
		got, renamed, err := p.Write(name, []byte(text))
		if err != nil || p.Display(got) != want || renamed != (name != want) {
			t.Errorf("Write(%q) = %q, %v, %v, want %q", name, got, renamed, err, want)
		}
		holds(t, got, text)
	}
	write("in.txt", "one", "in-1.txt")
	write("to-in", "two", "in-2.txt")
	holds(t, filepath.Join(base, "root/in.txt"), "root/in.txt")
	write("ours.txt", "one", "ours.txt")
	write("ours.txt", "two", "ours.txt")
	must(t, os.WriteFile(filepath.Join(base, "root/ours.txt"), []byte("edited by hand"), 0o644))
	write("ours.txt", "three", "ours-1.txt")
}

func TestWithNoWorkspaceNamesStartAtTheOutputFolder(t *testing.T) {
	_, base := workspace(t)
	t.Chdir("/")
	for out, dir := range map[string]string{"": privateDir(), base + "/out": base + "/out"} {
		p := Policy{OutputDir: out}
		got, _, err := p.Write("a.png", nil)
		read, _ := p.Readable("a.png")
		if want := filepath.Join(dir, "a.png"); err != nil || p.Display(got) != want || read != want {
			t.Errorf("wrote %q and read %q, want %q: %v", got, read, want, err)
		}
		if got, _, err := p.Write("../a.png", nil); err == nil {
			t.Errorf("wrote %s", got)
		}
	}
}
