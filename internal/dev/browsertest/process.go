package browsertest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/axwright/axwright/cdp/launch"
)

// Patience only keeps a condition that never holds from hanging the run.
const Patience = 2 * time.Minute

// Eventually waits until a condition holds.
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// BrowserPath returns the program of the browser under test.
func BrowserPath(t testing.TB) string {
	t.Helper()
	options := Launch()
	if options.ExecutablePath != "" {
		return options.ExecutablePath
	}
	path, err := launch.Find("", options.Headless)
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// Wrapper writes a bash script to stand in for the browser, and returns its
// path. In it, $browser is the real one and $here a folder of its own.
func Wrapper(t testing.TB, script string) string {
	t.Helper()
	here := t.TempDir()
	path := filepath.Join(here, "browser")
	text := fmt.Appendf(nil, "#!/usr/bin/env bash\nbrowser=%q here=%q\n%s\n", BrowserPath(t), here, script)
	syscall.ForkLock.RLock() // a fork in another test would make the open file "busy"
	defer syscall.ForkLock.RUnlock()
	if err := os.WriteFile(path, text, 0o700); err != nil {
		t.Fatal(err)
	}
	return path
}

// ShortTempDir is a TMPDIR for one server, short enough for Chrome's sockets.
// Its path marks the processes of that server's browsers.
func ShortTempDir(t testing.TB) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "ax")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}

// Processes returns the command lines, by id, that name a path inside dir. It needs /proc.
func Processes(dir string) map[int]string {
	found := map[int]string{}
	paths, _ := filepath.Glob("/proc/[0-9]*/cmdline") // the pattern is valid
	for _, path := range paths {
		if line, _ := os.ReadFile(path); bytes.Contains(line, []byte(dir+"/")) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			found[pid] = string(line)
		}
	}
	return found
}

// Browsers returns the ids of the main processes among those of Processes,
// without the shell scripts that start them.
func Browsers(dir string) []int {
	var ids []int
	for pid, line := range Processes(dir) {
		program, _, _ := strings.Cut(line, "\x00")
		wrapper := filepath.Base(program) == "sh" || filepath.Base(program) == "bash"
		if strings.Contains(line, "--remote-debugging-pipe") && !strings.Contains(line, "--type=") && !wrapper {
			ids = append(ids, pid)
		}
	}
	return ids
}

// Kill ends processes at once. Some may have gone already.
func Kill(ids ...int) {
	for _, id := range ids {
		if p, err := os.FindProcess(id); err == nil {
			_, _ = p.Kill(), p.Release()
		}
	}
}

// Memory returns a figure of a process's status, such as VmRSS or VmHWM, in MB.
func Memory(t testing.TB, pid int, figure string) float64 {
	t.Helper()
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), figure+":")
	var kB float64
	if _, scanErr := fmt.Sscan(rest, &kB); scanErr != nil {
		t.Fatalf("reading %s: %v, %v", figure, err, scanErr)
	}
	return kB / 1024
}

// Endpoint starts a browser as a user would, and returns the address to attach to.
func Endpoint(t testing.TB) string {
	t.Helper()
	options := Launch()
	options.Isolated, options.UserDataDir, options.Args = false, t.TempDir(), []string{"--remote-debugging-port=0"}
	options.WithoutArgs = []string{"--disable-features"}
	browser, err := launch.Start(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = browser.Close() })
	var port string
	Eventually(t, "the browser listens", func() (found bool) {
		text, _ := os.ReadFile(filepath.Join(options.UserDataDir, "DevToolsActivePort"))
		port, _, found = strings.Cut(string(text), "\n")
		return found
	})
	return "http://127.0.0.1:" + port
}
