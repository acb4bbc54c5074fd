package launch

import (
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// A snap has a /tmp of its own, and may not use the hidden folders of the home
// folder. So all that it shares with us lies in its folder under ~/snap.

// maxWrapper is well above the size of Ubuntu's chromium-browser script.
const maxWrapper = 16 << 10

var snapCommand = regexp.MustCompile(`(?m)^\s*exec\s+"?/snap/bin/([a-z0-9-]+)`)

// snapFolder returns our folder in the snap that the program at path is, links
// to or wraps. It returns "" for any other program.
func snapFolder(path string) string {
	home, err := os.UserHomeDir()
	if name := snapName(path); name != "" && err == nil {
		return snapFolderIn(home, name)
	}
	return ""
}

func snapFolderIn(home, name string) string {
	return filepath.Join(home, "snap", name, "common", "axwright")
}

// snapFolders returns those that exist.
func snapFolders() []string {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil
	}
	folders, _ := filepath.Glob(snapFolderIn(home, "*")) // An odd home folder has none.
	return folders
}

func snapName(path string) string {
	// A snap's command is a link, named SNAP or SNAP.APP, to the snap program.
	for range 8 {
		target, err := os.Readlink(path)
		if err != nil {
			break
		}
		if filepath.Base(target) == "snap" {
			name, _, _ := strings.Cut(filepath.Base(path), ".")
			return name
		}
		if !filepath.IsAbs(target) {
			target = filepath.Join(filepath.Dir(path), target)
		}
		path = target
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	start, _ := io.ReadAll(io.LimitReader(file, maxWrapper)) // What cannot be read is no script.
	if m := snapCommand.FindSubmatch(start); m != nil {
		return string(m[1])
	}
	return ""
}
