//go:build !linux

package doctor

// Only on Linux does Chrome keep its shared memory in a file system.
func sharedMemory() (f finding, applies bool) { return finding{}, false }
