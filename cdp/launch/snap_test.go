package launch

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestSnapName(t *testing.T) {
	dir := t.TempDir()
	command, alias := filepath.Join(dir, "chromium"), filepath.Join(dir, "browser")
	if err := errors.Join(os.Symlink("/usr/bin/snap", command), os.Symlink("chromium", alias)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		command: "chromium",
		alias:   "chromium",
		script(t, "if ! [ -x /snap/bin/chromium ]; then exit 1; fi\nexec /snap/bin/chromium \"$@\""): "chromium",
		script(t, "# unlike /snap/bin/chromium\nexec /usr/lib/chromium/chromium"):                    "",
	} {
		if got := snapName(path); got != want {
			t.Errorf("snapName(%s) = %q, want %q", path, got, want)
		}
	}
}

func TestSnapKeepsItsFilesInItsOwnFolder(t *testing.T) {
	tmp := sandbox(t)
	o := options()
	exe, err := o.executable()
	if err != nil {
		t.Fatal(err)
	}
	o.ExecutablePath = script(t, `exec "`+exe.path+`" "$@"`+"\nexec /snap/bin/chromium")
	folder := filepath.Join(os.Getenv("HOME"), "snap", "chromium", "common", "axwright")
	if err := os.MkdirAll(filepath.Join(folder, scratchPrefix+"1"), 0o700); err != nil {
		t.Fatal(err)
	}
	Sweep()
	b := start(t, o)
	if used := names(t, tmp); filepath.Dir(b.SharedDir) != folder || len(used) > 0 {
		t.Errorf("the shared folder is %s, and the temporary one holds %v", b.SharedDir, used)
	}
	if err := b.Close(); err != nil {
		t.Fatal(err)
	}
	if left := names(t, folder); !slices.Equal(left, []string{"profile-custom-browser"}) {
		t.Errorf("left in the snap's folder: %v", left)
	}
}
