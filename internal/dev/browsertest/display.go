package browsertest

import (
	"bufio"
	"os/exec"
	"strings"
	"syscall"
	"testing"
)

// Display starts an X server for one test, and returns the variables that lead to it.
func Display(t *testing.T) []string {
	t.Helper()
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x900x24")
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		t.Fatalf("this test needs Xvfb, which `sh .ci/setup xvfb` installs: %v", err)
	}
	t.Cleanup(func() { _, _ = cmd.Process.Signal(syscall.SIGTERM), cmd.Wait() })
	number, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatal(err)
	}
	return []string{"DISPLAY=:" + strings.TrimSpace(number), "WAYLAND_DISPLAY="}
}
