//go:build !linux

package launch

import "os"

// Only Linux can resize a pipe, and only there does Chrome use /dev/shm.

func growPipe(*os.File) {}

func smallSharedMemory() bool { return false }
