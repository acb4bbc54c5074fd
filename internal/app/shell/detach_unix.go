//go:build unix

package shell

import (
	"os"
	"strconv"
	"syscall"
)

// detached lets a process outlive its terminal and its caller's process group. It
// also keeps back the pipes and locks that we inherited, on which others may wait.
func detached() *syscall.SysProcAttr {
	open, _ := os.ReadDir("/dev/fd") // where there is no such list, they stay open
	for _, entry := range open {
		if fd, err := strconv.Atoi(entry.Name()); err == nil && fd > 2 {
			syscall.CloseOnExec(fd)
		}
	}
	return &syscall.SysProcAttr{Setsid: true}
}
