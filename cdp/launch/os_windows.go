package launch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/axwright/axwright/internal/procgroup"
)

func startGroup(cmd *exec.Cmd, commands, replies *os.File) (procgroup.Group, error) {
	in, out := syscall.Handle(commands.Fd()), syscall.Handle(replies.Fd())
	for _, h := range []syscall.Handle{in, out} {
		if err := syscall.SetHandleInformation(h, syscall.HANDLE_FLAG_INHERIT, syscall.HANDLE_FLAG_INHERIT); err != nil {
			return 0, err
		}
	}
	cmd.Args = slices.Insert(cmd.Args, 1, fmt.Sprintf("--remote-debugging-io-pipes=%d,%d", in, out))
	cmd.SysProcAttr = &syscall.SysProcAttr{AdditionalInheritedHandles: []syscall.Handle{in, out}}
	return procgroup.Start(cmd)
}

// tryLock locks the file at path until it is closed, or returns errInUse.
func tryLock(path string) (*os.File, error) { return openAlone(path, windows.OPEN_ALWAYS) }

// openAlone opens a file so that others can delete it but not open it.
func openAlone(path string, disposition uint32) (*os.File, error) {
	name, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return nil, err
	}
	h, err := windows.CreateFile(name, windows.GENERIC_WRITE, windows.FILE_SHARE_DELETE, nil,
		disposition, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if errors.Is(err, windows.ERROR_SHARING_VIOLATION) {
		return nil, errInUse
	} else if err != nil {
		return nil, &fs.PathError{Op: "lock", Path: path, Err: err}
	}
	return os.NewFile(uintptr(h), path), nil
}

// chromeHolds reports whether a Chrome has the profile's own lock file open.
func chromeHolds(dir string) bool {
	f, err := openAlone(filepath.Join(dir, "lockfile"), windows.OPEN_EXISTING)
	if err == nil {
		_ = f.Close()
	}
	return errors.Is(err, errInUse)
}

// ownedByUser is always true, as each Windows user has a temporary folder.
func ownedByUser(fs.FileInfo) bool { return true }
