package launch

import "os"

// SharedMemoryDir returns the folder in which a launched browser keeps its shared memory.
func SharedMemoryDir() string {
	if smallSharedMemory() {
		return os.TempDir()
	}
	return "/dev/shm"
}
