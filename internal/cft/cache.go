// Package cft installs Chrome for Testing in the user's cache, and finds it there.
package cft

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
)

// Binary is one of the programs that Chrome for Testing publishes.
type Binary string

// The binaries that axwright can drive.
const (
	Chrome        Binary = "chrome"
	HeadlessShell Binary = "chrome-headless-shell"
)

var fullVersion = regexp.MustCompile(`^\d{1,9}(\.\d{1,9}){3}$`)

// platforms maps Go's names to the published ones. Windows on Arm emulates x64.
var platforms = map[string]string{
	"linux/amd64": "linux64", "linux/arm64": "linux-arm64",
	"darwin/amd64": "mac-x64", "darwin/arm64": "mac-arm64",
	"windows/386": "win32", "windows/amd64": "win64", "windows/arm64": "win64",
}

// Platform returns this machine's published name, or "" if it has none.
func Platform() string { return platforms[runtime.GOOS+"/"+runtime.GOARCH] }

// Executable returns the program's path inside the platform's archive.
func (b Binary) Executable(platform string) string {
	name := string(b)
	switch {
	case strings.HasPrefix(platform, "win"):
		name += ".exe"
	case strings.HasPrefix(platform, "mac") && b == Chrome:
		name = "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing"
	}
	return string(b) + "-" + platform + "/" + name
}

// shelf is a binary's folder. It holds a folder for each version, and a file
// that names the one in use.
type shelf struct {
	binary Binary
	dir    string
}

func shelfOf(b Binary) (shelf, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return shelf{}, fmt.Errorf("there is no cache folder to install into: %w", err)
	}
	return shelf{b, filepath.Join(cache, "axwright", "browsers", string(b))}, nil
}

func (s shelf) currentFile() string { return filepath.Join(s.dir, "current") }

func (s shelf) executableIn(folder string) string {
	return filepath.Join(folder, filepath.FromSlash(s.binary.Executable(Platform())))
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// Installed returns the program that Install last put in place, if it is still there.
func Installed(b Binary) (path string, ok bool) {
	s, err := shelfOf(b)
	if err != nil {
		return "", false
	}
	text, _ := os.ReadFile(s.currentFile()) // Unreadable is as good as absent.
	version := strings.TrimSpace(string(text))
	path = s.executableIn(filepath.Join(s.dir, version))
	return path, fullVersion.MatchString(version) && isFile(path)
}
