package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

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
	for _, dir := range dirs {
		entries, _ := os.ReadDir(dir) // a folder that cannot be read holds nothing to remove
		for _, entry := range entries {
			path := filepath.Join(dir, entry.Name())
			if !entry.Type().IsRegular() || !stamped.MatchString(entry.Name()) && !recall(path).disposable {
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
			forget(f.path)
		}
	}
}
