package launch

import (
	"os"

	"golang.org/x/sys/unix"
)

// growPipe enlarges a pipe. A refusal only makes large replies slower.
func growPipe(f *os.File) {
	_, _ = unix.FcntlInt(f.Fd(), unix.F_SETPIPE_SZ, pipeSize)
}

// smallSharedMemory reports whether /dev/shm is too small for Chrome, whose
// renderers crash when it fills up. Containers get 64 MB by default.
func smallSharedMemory() bool {
	var stat unix.Statfs_t
	return unix.Statfs("/dev/shm", &stat) != nil || float64(stat.Bavail)*float64(stat.Bsize) < 1<<30
}
