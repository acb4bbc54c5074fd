// Package browsertest drives the built binary against a real browser, as a
// client would. Set AXWRIGHT_TEST_TRACE to log every call and reply.
package browsertest

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"testing"
)

var binary string

// Binary returns the path of the program that Main built.
func Binary() string { return binary }

// Main builds the program, with the race detector if the tests have it, and
// runs the tests. Call it from TestMain. AXWRIGHT_TEST_BINARY names a program to
// use instead, which saves linking one for each package.
func Main(m *testing.M) int {
	if binary = os.Getenv("AXWRIGHT_TEST_BINARY"); binary != "" {
		return m.Run()
	}
	dir, err := os.MkdirTemp("", "axwright-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "axwright")
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	args := []string{"build", "-ldflags=-w", "-o", binary}
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		args = append(args, "-race")
	}
	if out, err := exec.Command("go", append(args, "github.com/axwright/axwright/cmd/axwright")...).CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "building axwright: %v\n%s", err, out)
		return 1
	}
	return m.Run()
}

// BrowserFlags returns the flags that pick the browser under test.
func BrowserFlags() []string {
	var flags []string
	options := Launch()
	if options.Headless {
		flags = append(flags, "--headless")
	}
	if options.ExecutablePath != "" {
		flags = append(flags, "--executable-path", options.ExecutablePath)
	}
	return flags
}
