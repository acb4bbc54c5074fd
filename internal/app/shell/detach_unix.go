//go:build unix

package shell

import "syscall"

// detached lets a process outlive its terminal and its caller's process group.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
