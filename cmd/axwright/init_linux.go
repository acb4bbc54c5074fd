package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

// runAsInit returns at once unless this is process 1, which inherits every
// orphan and must wait for it. Waiting for any child would take exit statuses
// from os/exec, so process 1 does only that, and a child does the real work.
func runAsInit() {
	if os.Getpid() != 1 {
		return
	}
	code, err := supervise()
	if err != nil {
		fmt.Fprintln(os.Stderr, "axwright: as process 1:", err)
		code = exitFailure
	}
	os.Exit(code)
}

func supervise() (code int, err error) {
	self, err := os.Executable()
	if err != nil { // There is no /proc.
		if self, err = exec.LookPath(os.Args[0]); err != nil {
			return 0, err
		}
	}
	signals := make(chan os.Signal, 16)
	signal.Notify(signals, syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2)
	// The child takes over the terminal, or it would get each Ctrl-C twice.
	foreground, err := unix.IoctlGetInt(0, unix.TIOCGPGRP)
	child, err := syscall.ForkExec(self, os.Args, &syscall.ProcAttr{
		Env: os.Environ(), Files: []uintptr{0, 1, 2},
		Sys: &syscall.SysProcAttr{Foreground: err == nil && foreground == 1},
	})
	if err != nil {
		return 0, err
	}
	go func() {
		for s := range signals {
			_ = syscall.Kill(child, s.(syscall.Signal)) // It fails only once the child has ended.
		}
	}()
	for {
		var status syscall.WaitStatus
		pid, err := syscall.Wait4(-1, &status, 0, nil)
		switch {
		case err != nil && !errors.Is(err, syscall.EINTR):
			return 0, err
		case pid == child && status.Signaled():
			return 128 + int(status.Signal()), nil
		case pid == child:
			return status.ExitStatus(), nil
		}
	}
}
