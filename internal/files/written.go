package files

import (
	"io/fs"
	"os"
	"slices"
	"sync"
)

// maxRemembered bounds the memory of a server that runs for months.
const maxRemembered = 10_000

// writtenFile is a file as this process left it.
type writtenFile struct {
	path       string
	info       fs.FileInfo
	disposable bool // nobody asked for it by name, so Trim may remove it
}

// written holds the latest files that a Policy has written, oldest first.
var written struct {
	sync.Mutex
	files []writtenFile
}

func remember(path string, disposable bool) {
	forget(path)
	info, err := os.Lstat(path)
	if err != nil {
		return
	}
	written.Lock()
	defer written.Unlock()
	written.files = append(written.files[max(len(written.files)-maxRemembered, 0):], writtenFile{path, info, disposable})
}

func forget(path string) {
	written.Lock()
	defer written.Unlock()
	written.files = slices.DeleteFunc(written.files, func(f writtenFile) bool { return f.path == path })
}

func recall(path string) writtenFile {
	written.Lock()
	defer written.Unlock()
	if i := slices.IndexFunc(written.files, func(f writtenFile) bool { return f.path == path }); i >= 0 {
		return written.files[i]
	}
	return writtenFile{}
}

// isOurs reports whether this process wrote the file, and nobody has changed it since.
func isOurs(path string) bool {
	then := recall(path).info
	now, err := os.Lstat(path)
	return err == nil && then != nil && then.Size() == now.Size() && then.ModTime().Equal(now.ModTime())
}
