//go:build deploy && linux

package deploytest

import (
	"debug/elf"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/buildinfo"
)

// TestRelease works on the last commit, not on uncommitted changes.
func TestRelease(t *testing.T) {
	url := "file://" + must(filepath.Abs(checkout))(t)
	want := buildinfo.Release + "+" + buildinfo.Commit(output(t, command(nil, "git", "rev-parse", "HEAD")), false)
	in := func(dir string, env []string, name string, args ...string) string {
		t.Helper()
		cmd := command(env, name, args...)
		cmd.Dir = dir
		return output(t, cmd)
	}
	clone := func() string {
		dir := t.TempDir()
		in(dir, nil, "git", "clone", "--quiet", "--depth", "1", url, ".")
		return dir
	}
	try := func(program string) {
		t.Helper()
		if got := strings.TrimSpace(in(t.TempDir(), nil, program, "--version")); got != want {
			t.Errorf("the version is %s, want %s", got, want)
		}
		wantParts(t, in(t.TempDir(), nil, program, "demo", "--headless"), "browser_navigate", "Buy milk")
	}

	var outs, sums []string
	for _, env := range [][]string{{"TZ=UTC"}, {"TZ=Asia/Tokyo", "GOFLAGS=-tags=netgo"}} {
		source, out := clone(), t.TempDir()
		t.Log(in(source, env, "go", "run", "./internal/dev/release", "-targets", "linux/"+runtime.GOARCH, "-out", out))
		check(t, os.RemoveAll(source))
		outs, sums = append(outs, out), append(sums, string(must(os.ReadFile(filepath.Join(out, "SHA256SUMS")))(t)))
	}
	if sums[0] != sums[1] {
		t.Errorf("two builds differ:\n%s%s", sums[0], sums[1])
	}
	folder := "axwright_" + buildinfo.Release + "_linux_" + runtime.GOARCH
	in(outs[0], nil, "sha256sum", "--check", "--strict", "SHA256SUMS")
	in(outs[0], nil, "tar", "-xzf", folder+".tar.gz")
	wantParts(t, in(outs[0], nil, "cat", folder+"/THIRD_PARTY_LICENSES.txt"), "github.com/chromedp/cdproto@", "Permission is hereby granted")
	program := filepath.Join(outs[0], folder, "axwright")
	binary := must(elf.Open(program))(t)
	defer binary.Close()
	if slices.ContainsFunc(binary.Progs, func(p *elf.Prog) bool { return p.Type == elf.PT_INTERP }) {
		t.Error("the binary is not static")
	}
	try(program)

	source, bin := clone(), t.TempDir()
	in(source, []string{"GOBIN=" + bin}, "go", "install", "-buildvcs=true", "./cmd/axwright")
	check(t, os.RemoveAll(source))
	try(filepath.Join(bin, "axwright"))
}
