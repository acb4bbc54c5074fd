package launch

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/axwright/axwright/internal/remedy"
)

// TestMain doubles as a server for tests that kill one.
func TestMain(m *testing.M) {
	if os.Getenv("AXWRIGHT_TEST_SERVER") == "" {
		goleak.VerifyTestMain(m)
		return
	}
	o := options()
	o.Isolated = true
	b, err := Start(context.Background(), o)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println("ready")
	_, _ = io.Copy(io.Discard, os.Stdin)
	_ = b.Close()
}

func TestIsolatedBrowser(t *testing.T) {
	tmp := sandbox(t)
	o := options()
	o.Isolated = true
	ctx, cancel := context.WithCancel(t.Context())
	b, err := Start(ctx, o)
	cancel() // The browser must outlive it.
	if err != nil {
		t.Fatal(err)
	}
	defer b.Close()
	if !b.Owned || b.Headless != o.Headless || len(b.Notes) > 0 {
		t.Errorf("got %+v", b)
	}

	c := attach(t, b)
	if tabs := c.targets("page"); len(tabs) != 1 || c.eval("location.href") != "about:blank" {
		t.Errorf("tabs = %v, want one blank tab", tabs)
	}
	for _, expression := range []string{
		`matchMedia('(hover: hover) and (pointer: fine)').matches`,
		`!!document.createElement('canvas').getContext('webgl2')`,
		`!!window.open('about:blank')`,
	} {
		if got := c.eval(expression); got != "true" {
			t.Errorf("%s = %s", expression, got)
		}
	}
	if got := len(c.eval(`'x'.repeat(12 << 20)`)); got != 12<<20 {
		t.Errorf("a large reply has %d bytes", got)
	}
	c.open(site(t, `<iframe src="`+strings.Replace(site(t, "inner"), "127.0.0.1", "localhost", 1)+`"></iframe>`))
	if frames := c.targets("iframe"); len(frames) != 1 {
		t.Errorf("out-of-process frames = %v, want one", frames)
	}

	if err := errors.Join(b.Close(), b.Close()); err != nil {
		t.Fatal(err)
	}
	if left := processes(tmp); len(left) > 0 {
		t.Errorf("processes left: %v", left)
	}
	if left := names(t, tmp); len(left) > 0 {
		t.Errorf("files left: %v", left)
	}
}

func TestDefaultProfile(t *testing.T) {
	tmp := sandbox(t)
	url := site(t, "page")
	const state = `document.cookie + localStorage.length`

	first := start(t, options())
	c := attach(t, first)
	c.open(url)
	c.eval(`(document.cookie = 'user=ada; max-age=3600', localStorage.k = 'v')`)

	second := start(t, options())
	if len(second.Notes) != 1 || !strings.Contains(second.Notes[0], "in use") {
		t.Errorf("notes = %q", second.Notes)
	}
	c = attach(t, second)
	c.open(url)
	if got := c.eval(state); got != "0" {
		t.Errorf("the temporary profile holds %q", got)
	}
	if err := errors.Join(first.Close(), second.Close()); err != nil {
		t.Fatal(err)
	}
	if left := names(t, tmp); len(left) > 0 {
		t.Errorf("files left: %v", left)
	}

	c = attach(t, start(t, options()))
	c.open(url)
	if got := c.eval(state); got != "user=ada1" {
		t.Errorf("after a restart the profile holds %q", got)
	}
	if tabs := c.targets("page"); len(tabs) != 1 {
		t.Errorf("tabs after a restart = %v", tabs)
	}
}

func TestDefaultProfileThatCannotBeMade(t *testing.T) {
	sandbox(t)
	t.Setenv("XDG_CACHE_HOME", script(t, ""))
	t.Setenv("HOME", script(t, ""))
	if b := start(t, options()); len(b.Notes) != 1 || !strings.Contains(b.Notes[0], "temporary profile") {
		t.Errorf("notes = %q", b.Notes)
	}
}

func TestChosenProfileInUse(t *testing.T) {
	sandbox(t)
	o := options()
	o.UserDataDir = t.TempDir()
	start(t, o)
	_, err := Start(t.Context(), o)
	wantError(t, err, o.UserDataDir, "in use")
	wantRemedy(t, err, remedy.FreeProfile)
}

func TestProfileHeldByAnotherChrome(t *testing.T) {
	sandbox(t)
	path, err := Find("", false)
	if err != nil || productName(path) == headlessShell {
		t.Fatalf("this test needs a full browser: found %q, %v", path, err)
	}
	o := Options{ExecutablePath: path, Headless: true, UserDataDir: t.TempDir()}
	// The first start meets the lock of a container that was killed.
	if err := os.Symlink("other-host-41", filepath.Join(o.UserDataDir, "SingletonLock")); err != nil {
		t.Fatal(err)
	}
	start(t, o)
	// Without our lock it looks like a browser that someone else started.
	if err := os.Remove(filepath.Join(o.UserDataDir, lockName)); err != nil {
		t.Fatal(err)
	}
	_, err = Start(t.Context(), o)
	wantError(t, err, "in use")
}

func TestKilledServerLeavesNothing(t *testing.T) {
	tmp := sandbox(t)
	exe, err := options().executable()
	if err != nil {
		t.Fatal(err)
	}
	server := exec.CommandContext(t.Context(), os.Args[0])
	// The wrapper does not exec, so the browser is the server's grandchild.
	server.Env = append(os.Environ(), "AXWRIGHT_TEST_SERVER=1", "AXWRIGHT_TEST_BROWSER="+script(t, `"`+exe.path+`" "$@"; exit`))
	_, inErr := server.StdinPipe()
	stdout, outErr := server.StdoutPipe()
	if err := errors.Join(inErr, outErr, server.Start()); err != nil {
		t.Fatal(err)
	}
	if line, _ := bufio.NewReader(stdout).ReadString('\n'); line != "ready\n" {
		t.Fatalf("the server said %q", line)
	}
	if runtime.GOOS == "linux" && len(processes(tmp)) < 2 {
		t.Fatal("the browser's processes cannot be seen")
	}

	bystander := filepath.Join(tmp, scratchPrefix+"notes")
	if err := os.Mkdir(bystander, 0o700); err != nil {
		t.Fatal(err)
	}
	before := names(t, tmp)
	Sweep()
	if after := names(t, tmp); len(before) != 2 || !slices.Equal(before, after) {
		t.Fatalf("sweeping beside a live server turned %v into %v", before, after)
	}

	if err := server.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = server.Wait()
	eventually(t, "the browser to exit", func() bool { return len(processes(tmp)) == 0 })
	Sweep()
	if left := names(t, tmp); !slices.Equal(left, []string{filepath.Base(bystander)}) {
		t.Errorf("after the sweep: %v", left)
	}
}

func TestFailedStart(t *testing.T) {
	for name, test := range map[string]struct {
		body string
		want []string
	}{
		"library": {
			`echo "chrome: error while loading shared libraries: libnss3.so" >&2; exit 127`,
			[]string{"libnss3.so", "exit status 127", "apt-get install chromium"},
		},
		"sandbox": {`echo "FATAL: No usable sandbox!" >&2; exit 1`, []string{"No usable sandbox", "sandbox helper"}},
		"access":  {`echo "Sandbox cannot access executable. Check filesystem permissions" >&2; exit 1`, []string{"axwright install"}},
		"profile": {`echo "DevTools remote debugging requires a non-default data directory." >&2; sleep 600`, []string{"refuses to be debugged", "everyday profile"}},
		"policy":  {`seq 5000; printf "DevTools remote debugging"; sleep 0.1; echo " is disallowed by the system admin."; sleep 600`, []string{"A policy"}},
		"silent":  {`exit 0`, []string{"printed nothing", "starts by itself"}},
		"flood":   {`echo first; seq 100000; echo last; exit 1`, []string{"first", "last"}},
		"garbage": {`printf 'hello\0' >&4; sleep 600`, []string{"does not speak"}},
	} {
		t.Run(name, func(t *testing.T) {
			tmp := sandbox(t)
			_, err := Start(t.Context(), Options{ExecutablePath: script(t, test.body), Isolated: true})
			wantError(t, err, test.want...)
			if len(err.Error()) > 1000 {
				t.Errorf("the error has %d bytes", len(err.Error()))
			}
			if left := names(t, tmp); len(left) > 0 {
				t.Errorf("files left: %v", left)
			}
		})
	}
}

func TestCancelledStart(t *testing.T) {
	tmp := sandbox(t)
	started := filepath.Join(t.TempDir(), "started")
	path := script(t, `touch "`+started+`"; sleep 600; exit`)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	failed := make(chan error, 1)
	go func() {
		_, err := Start(ctx, Options{ExecutablePath: path, Isolated: true})
		failed <- err
	}()
	eventually(t, "the script to run", func() bool { _, err := os.Stat(started); return err == nil })
	cancel()
	if err := <-failed; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if left := append(processes(tmp), names(t, tmp)...); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func TestBadOptions(t *testing.T) {
	for want, o := range map[string]Options{
		"exclude each other":       {Isolated: true, UserDataDir: "x"},
		"is not a switch":          {Args: []string{"example"}},
		"profile cannot be set":    {Args: []string{"--user-data-dir=x"}},
		"cannot run":               {ExecutablePath: filepath.Join(t.TempDir(), "absent")},
		"firefox is not supported": {Browser: "firefox", ExecutablePath: "sh"},
		"unknown browser":          {Browser: "lynx"},
		"must be an http":          {Endpoint: "ftp://localhost"},
	} {
		_, err := Start(t.Context(), o)
		wantError(t, err, want)
	}
}

func TestSwitches(t *testing.T) {
	args := switches(Options{Args: []string{"--disable-features=Mine", "--lang=fr"}}, false, "dir", "linux")
	lists := slices.DeleteFunc(slices.Clone(args), func(a string) bool { return !strings.HasPrefix(a, "--disable-features=") })
	if len(lists) != 1 || !strings.Contains(lists[0], "Translate") || !strings.HasSuffix(lists[0], ",Mine") {
		t.Errorf("feature lists = %q", lists)
	}
	if !slices.Contains(args, "--lang=fr") || slices.Contains(args, "--no-sandbox") || slices.Contains(args, "--headless") {
		t.Errorf("switches = %q", args)
	}
	windows := strings.Join(switches(Options{}, false, "dir", "windows"), " ")
	for _, want := range []string{"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch", "--disable-stack-profiler", "Translate,TcpPortRandomizationWin"} {
		if !strings.Contains(windows, want) || strings.Contains(strings.Join(args, " "), want) {
			t.Errorf("%s must be passed on Windows, and only there", want)
		}
	}
}

func TestOldVersions(t *testing.T) {
	for product, old := range map[string]bool{"Chrome/120.0.6099.1": true, "HeadlessChrome/99.0": true, "Edg/121.0.1": false, "Chrome/1000.1": false, "": false, "Other": false} {
		if notes := (version{Product: product}).notes(); (len(notes) > 0) != old {
			t.Errorf("%q: notes = %q", product, notes)
		}
	}
}
