package cft

import (
	"archive/zip"
	"bytes"
	"context"
	"io"
	"io/fs"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/axwright/axwright/internal/cft/cfttest"
)

var program = Chrome.Executable(Platform())

func emptyCache(t *testing.T) string {
	dir := t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, dir)
	}
	return dir
}

func serve(m *cfttest.Mirror, version string, archive []byte) {
	m.Publish(version, Platform(), string(Chrome), archive)
}

func browser(t *testing.T, content string, more ...cfttest.File) []byte {
	return cfttest.Zip(t, append(more, cfttest.File{Name: program, Mode: 0o755, Content: content})...)
}

func wantInstalled(t *testing.T, content string) {
	t.Helper()
	path, ok := Installed(Chrome)
	if got, err := os.ReadFile(path); !ok || string(got) != content {
		t.Fatalf("the installed program holds %q (%v), want %q", got, err, content)
	}
}

func TestReleases(t *testing.T) {
	emptyCache(t)
	m := cfttest.NewMirror(t)
	for _, version := range []string{cfttest.Stable, cfttest.Beta, cfttest.Old} {
		serve(m, version, browser(t, version))
	}
	for _, test := range []struct {
		release, want string
		downloaded    bool
	}{
		{"", cfttest.Stable, true},
		{" Beta ", cfttest.Beta, true},
		{"120", cfttest.Old, true},
		{cfttest.Stable, cfttest.Stable, false},
	} {
		got, err := Install(t.Context(), Options{Binary: Chrome, Release: test.release, Mirror: m.URL + "/"})
		if err != nil || got.Version != test.want || got.Downloaded != test.downloaded {
			t.Fatalf("%q: got %+v, %v", test.release, got, err)
		}
		wantInstalled(t, test.want)
	}

	path, _ := Installed(Chrome)
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	if _, ok := Installed(Chrome); ok {
		t.Fatal("a version without its program counts as installed")
	}
	if _, err := Install(t.Context(), Options{Binary: Chrome, Mirror: m.URL}); err != nil {
		t.Fatal(err)
	}
	wantInstalled(t, cfttest.Stable)

	emptyCache(t)
	var installs sync.WaitGroup
	for range 4 {
		installs.Go(func() {
			if _, err := Install(t.Context(), Options{Binary: Chrome, Mirror: m.URL}); err != nil {
				t.Error(err)
			}
		})
	}
	installs.Wait()
	wantInstalled(t, cfttest.Stable)
}

func TestFailureKeepsWhatWasInstalled(t *testing.T) {
	cache := emptyCache(t)
	m := cfttest.NewMirror(t)
	serve(m, cfttest.Stable, browser(t, "good"))
	if _, err := Install(t.Context(), Options{Binary: Chrome, Mirror: m.URL}); err != nil {
		t.Fatal(err)
	}
	listing := func() (names string) {
		_ = filepath.WalkDir(cache, func(path string, _ fs.DirEntry, err error) error { names += path + "\n"; return err })
		return names
	}
	before := listing()

	serve(m, "1.0.0.1", []byte("<html>Sign in to this network</html>"))
	serve(m, "1.0.0.2", browser(t, "x", cfttest.File{Name: "../../escaped"}))
	serve(m, "1.0.0.3", browser(t, "x", cfttest.File{Name: "link", Mode: fs.ModeSymlink, Content: cache}, cfttest.File{Name: "link/escaped"}))
	serve(m, "1.0.0.4", cfttest.Zip(t, cfttest.File{Name: "README"}))
	serve(m, "1.0.0.5", bytes.Replace(browser(t, "checksummed"), []byte("checksummed"), []byte("CHECKSUMMED"), 1))
	m.HandleFunc("/1.0.0.6/", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", "1000")
		_, _ = io.WriteString(w, "PK")
	})
	var bomb bytes.Buffer
	z := zip.NewWriter(&bomb)
	if _, err := z.CreateRaw(&zip.FileHeader{Name: program, Method: zip.Deflate, UncompressedSize64: 1 << 40}); err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	serve(m, "1.0.0.7", bomb.Bytes())
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	m.HandleFunc("/1.0.0.8/", func(_ http.ResponseWriter, r *http.Request) {
		interrupt()
		<-r.Context().Done()
	})
	for _, test := range []struct{ release, want string }{
		{"1.0.0.1", "not a valid zip"},
		{"1.0.0.2", "leaves the archive"},
		{"1.0.0.3", "link leaves"},
		{"1.0.0.4", "does not hold"},
		{"1.0.0.5", "checksum"},
		{"1.0.0.6", "unexpected EOF"},
		{"1.0.0.7", "over 4096 MB"},
		{"9.9.9.9", "has no chrome 9.9.9.9"},
		{"7", "no version for 7"},
		{"../x", "is not a release"},
		{"1.0.0.8", "canceled"},
	} {
		_, err := Install(ctx, Options{Binary: Chrome, Release: test.release, Mirror: strings.Replace(m.URL, "//", "//user:hunter2@", 1)})
		if err == nil || !strings.Contains(err.Error(), test.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s: got %v, want %q", test.release, err, test.want)
		}
		if after := listing(); after != before {
			t.Fatalf("%s left:\n%s", test.release, after)
		}
		wantInstalled(t, "good")
	}
}

// Whatever an archive's names and links are, nothing appears outside its folder.
func TestUnpackStaysInside(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	name := func() string {
		var parts []string
		for range 1 + random.IntN(3) {
			parts = append(parts, []string{"a", "a", "b", "b", ".", "..", ""}[random.IntN(7)])
		}
		return strings.TrimRight(strings.Join(parts, "/"), "/")
	}
	for range 100 {
		var files []cfttest.File
		for range 4 {
			files = append(files, cfttest.File{Name: name(), Mode: []fs.FileMode{0o644, fs.ModeSymlink}[random.IntN(2)], Content: name()})
		}
		outside := t.TempDir()
		archive := filepath.Join(outside, "archive.zip")
		if err := os.WriteFile(archive, cfttest.Zip(t, files...), 0o644); err != nil {
			t.Fatal(err)
		}
		_ = unpack(t.Context(), archive, filepath.Join(outside, "inside")) // Most are refused.
		if entries, _ := os.ReadDir(outside); len(entries) != 2 {
			t.Fatalf("%v wrote %v", files, entries)
		}
	}
}

func TestMacBundleKeepsItsLinks(t *testing.T) {
	dir := t.TempDir()
	archive := filepath.Join(dir, "archive.zip")
	if err := os.WriteFile(archive, cfttest.Zip(t,
		cfttest.File{Name: "A.framework/", Mode: fs.ModeDir},
		cfttest.File{Name: "A.framework/Helper", Mode: fs.ModeSymlink, Content: "Versions/Current/Helper"},
		cfttest.File{Name: "A.framework/Versions/Current", Mode: fs.ModeSymlink, Content: "1.2"},
		cfttest.File{Name: "A.framework/Versions/1.2/Helper", Mode: 0o777 | fs.ModeSetuid},
	), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := unpack(t.Context(), archive, filepath.Join(dir, "out")); err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(filepath.Join(dir, "out", "A.framework", "Helper"))
	if err != nil || info.Mode()&(fs.ModeSetuid|0o122) != 0o100 {
		t.Errorf("got %v, %v", info, err)
	}
}
