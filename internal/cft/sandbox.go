package cft

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
)

// setupSucceeded is the exit code of a setup.exe that has configured a folder.
const setupSucceeded = 78

// admitSandbox lets Chrome's sandboxed processes read the program's folder, as
// on Windows an unpacked archive does not. Only those archives have a setup.exe.
func admitSandbox(ctx context.Context, program string) (warning string) {
	dir := filepath.Dir(program)
	setup := filepath.Join(dir, "setup.exe")
	if !isFile(setup) {
		return ""
	}
	err := exec.CommandContext(ctx, setup, "--configure-browser-in-directory="+dir).Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); err == nil || ok && exit.ExitCode() == setupSucceeded {
		return ""
	}
	return fmt.Sprintf("Chrome's sandbox may not start, as %s failed (%v). Install again, or install Google Chrome.", setup, err)
}
