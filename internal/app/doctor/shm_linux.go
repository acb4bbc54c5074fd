package doctor

import (
	"fmt"

	"golang.org/x/sys/unix"

	"github.com/axwright/axwright/cdp/launch"
)

// roomForPages is about what a few heavy pages map.
const roomForPages = 256 << 20

func free(dir string) uint64 {
	var stat unix.Statfs_t
	if unix.Statfs(dir, &stat) != nil {
		return 0
	}
	return stat.Bavail * uint64(stat.Bsize)
}

func sharedMemory() (f finding, applies bool) {
	text := fmt.Sprintf("%d MB free in /dev/shm", free("/dev/shm")>>20)
	dir := launch.SharedMemoryDir()
	if dir == "/dev/shm" {
		return finding{level: fine, text: text}, true
	}
	room := free(dir)
	text += fmt.Sprintf(", so the browser uses %s, with %d MB", dir, room>>20)
	if room < roomForPages {
		return finding{warning, text, "give either over 1 GB (docker run --shm-size 2g), or heavy pages will crash"}, true
	}
	return finding{level: fine, text: text}, true
}
