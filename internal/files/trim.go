package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"sync"
)

// maxRemembered bounds the memory of a server that runs for months.
const maxRemembered = 10_000

// created holds the latest files that Create has made.
var created struct {
	sync.Mutex
	paths []string
}

func remember(path string) {
	created.Lock()
	defer created.Unlock()
	created.paths = append(created.paths[max(len(created.paths)-maxRemembered, 0):], path)
}

// stamped matches the names that axwright makes up, in this run or an earlier one.
var stamped = regexp.MustCompile(`^[a-z-]+-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z(-\d+)?\.\w+$`)

// Trim removes the oldest files of the output folder until those that are left
// fit in limit bytes. The folder may be one that people use too, so only files
// that axwright named count. Those whose names keep reports stay in any case.
func (p Policy) Trim(limit int64, keep func(name string) bool) {
	dirs := []string{realPath(p.OutputDir)}
	if p.OutputDir == "" {
		dirs = nil
		if dir, _, err := p.confine(defaultOutput); err == nil {
			dirs = append(dirs, dir)
		}
		if isPrivate(privateDir()) {
			dirs = append(dirs, privateDir())
		}
	}
	type file struct {
		path string
		fs.FileInfo
	}
	var ours []file
	var total int64
	created.Lock()
	defer created.Unlock()
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // a folder that cannot be read holds nothing to remove
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if !entry.Type().IsRegular() || !stamped.MatchString(entry.Name()) && !slices.Contains(created.paths, path) {
				continue
			}
			if info, err := entry.Info(); err == nil {
				ours, total = append(ours, file{path, info}), total+info.Size()
			}
		}
	}
	slices.SortStableFunc(ours, func(a, b file) int { return a.ModTime().Compare(b.ModTime()) })
	for _, f := range ours {
		if total > limit && !keep(f.Name()) && os.Remove(f.path) == nil {
			total -= f.Size()
			created.paths = slices.DeleteFunc(created.paths, func(path string) bool { return path == f.path })
		}
	}
}
