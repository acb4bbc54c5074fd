//go:build unix

package procgroup

import (
	"errors"
	"os/exec"
	"syscall"
)

// Group is the ID of a process group.
type Group int

// Start starts cmd in a group of its own, which also keeps a terminal's Ctrl-C
// from reaching it before we have closed it.
func Start(cmd *exec.Cmd) (Group, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return 0, err
	}
	return Group(cmd.Process.Pid), nil
}

// Kill ends every process of the group. Call it once.
func (g Group) Kill() error {
	err := syscall.Kill(-int(g), syscall.SIGKILL)
	// macOS answers EPERM for a group that holds only zombies.
	if errors.Is(err, syscall.ESRCH) || errors.Is(err, syscall.EPERM) {
		return nil
	}
	return err
}
