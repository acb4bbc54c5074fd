//go:build unix

package launch

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/axwright/axwright/internal/procgroup"
)

func startGroup(cmd *exec.Cmd, commands, replies *os.File) (procgroup.Group, error) {
	cmd.ExtraFiles = []*os.File{commands, replies} // Descriptors 3 and 4.
	return procgroup.Start(cmd)
}

// tryLock locks the file at path until it is closed, or returns errInUse.
func tryLock(path string) (_ *os.File, err error) {
	f, err := os.OpenFile(path, os.O_CREATE|os.O_RDWR|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			_ = f.Close()
		}
	}()
	if err := syscall.Flock(int(f.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); errors.Is(err, syscall.EWOULDBLOCK) {
		return nil, errInUse
	} else if err != nil {
		return nil, err
	}
	// The last holder may have removed the file since we opened it.
	held, err := f.Stat()
	if err != nil {
		return nil, err
	}
	if now, err := os.Stat(path); err != nil || !os.SameFile(held, now) {
		return nil, errInUse
	}
	return f, nil
}

// chromeHolds reports whether a Chrome listens on the profile's own socket.
func chromeHolds(dir string) bool {
	socket, err := os.Readlink(filepath.Join(dir, "SingletonSocket"))
	if err != nil {
		return false
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return false
	}
	_ = conn.Close()
	return true
}

func ownedByUser(info fs.FileInfo) bool {
	stat, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(stat.Uid) == os.Geteuid()
}
