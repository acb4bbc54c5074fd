package cft

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/wholefile"
)

// MirrorVariable is the environment variable that names a mirror.
const MirrorVariable = "AXWRIGHT_MIRROR"

const (
	stagePrefix = ".partial-"
	// abandonedAfter is the age at which a stage cannot be a running install's.
	abandonedAfter = 24 * time.Hour
)

// Options says what to install.
type Options struct {
	Binary Binary
	// Release is a channel, a milestone or a full version. The default is stable.
	Release string
	// Mirror stands in for both of Google's hosts.
	Mirror string
	// Progress, if set, returns a writer that sees the archive as it arrives.
	// The size is -1 if the server does not give it.
	Progress func(version string, size int64) io.Writer
}

// Result is an installed browser.
type Result struct {
	Version, Path string
	// Downloaded is false if that version was there already.
	Downloaded bool
	// Warning says why it may not start, or is empty.
	Warning string
}

// Install fetches a version, unless it is there, and makes it the one that
// Installed returns. A version appears whole or not at all, so installs may
// run side by side, and beside running browsers.
func Install(ctx context.Context, o Options) (Result, error) {
	if Platform() == "" {
		return Result{}, fmt.Errorf("there is no Chrome for Testing for %s/%s. Install Chromium from the system's packages", runtime.GOOS, runtime.GOARCH)
	}
	from, err := sourceOf(o.Mirror)
	if err != nil {
		return Result{}, err
	}
	version, err := from.resolve(ctx, cmp.Or(o.Release, "stable"))
	if err != nil {
		return Result{}, err
	}
	s, err := shelfOf(o.Binary)
	if err != nil {
		return Result{}, err
	}
	stage, err := s.newStage()
	if err != nil {
		return Result{}, fmt.Errorf("cannot write to the cache folder: %w. Make it writable, or move it with XDG_CACHE_HOME", err)
	}
	defer os.RemoveAll(stage)

	folder := filepath.Join(s.dir, version)
	result := Result{Version: version, Path: s.executableIn(folder)}
	if result.Downloaded = !isFile(result.Path); result.Downloaded {
		archive, unpacked := filepath.Join(stage, "archive.zip"), filepath.Join(stage, "unpacked")
		if err := download(ctx, from, o, version, archive); err != nil {
			return Result{}, err
		}
		if err := unpack(ctx, archive, unpacked); err != nil {
			return Result{}, fmt.Errorf("cannot unpack the download, so nothing was installed: %w. Check the free disk space and the mirror, then try again", err)
		}
		if err := s.publish(unpacked, folder); err != nil {
			return Result{}, err
		}
	}
	result.Warning = admitSandbox(ctx, result.Path)
	return result, wholefile.Replace(s.currentFile(), wholefile.Bytes([]byte(version+"\n")))
}

// newStage makes a working folder on the shelf's own file system, and removes
// those that killed installs left.
func (s shelf) newStage() (string, error) {
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		return "", err
	}
	entries, _ := os.ReadDir(s.dir) // What stays is left to the next install.
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasPrefix(entry.Name(), stagePrefix) && time.Since(info.ModTime()) > abandonedAfter {
			_ = os.RemoveAll(filepath.Join(s.dir, entry.Name()))
		}
	}
	return os.MkdirTemp(s.dir, stagePrefix)
}

func download(ctx context.Context, from source, o Options, version, path string) error {
	address := from.archives.JoinPath(version, Platform(), fmt.Sprintf("%s-%s.zip", o.Binary, Platform()))
	err := wholefile.Replace(path, func(file io.Writer) error {
		return fetch(ctx, address, maxArchive, func(size int64) io.Writer {
			if o.Progress == nil {
				return file
			}
			return io.MultiWriter(file, o.Progress(version, size))
		})
	})
	if errors.Is(err, errNotFound) {
		err = fmt.Errorf("%s has no %s %s for %s. Choose another release, or install Chromium from the system's packages", address.Host, o.Binary, version, Platform())
	}
	return err
}

// publish moves an unpacked archive into place.
func (s shelf) publish(unpacked, folder string) error {
	if !isFile(s.executableIn(unpacked)) {
		return fmt.Errorf("the download does not hold %s, so nothing was installed. Check the mirror", s.binary.Executable(Platform()))
	}
	// An archive that was packed again on Windows has lost its modes.
	if err := os.Chmod(s.executableIn(unpacked), 0o755); err != nil {
		return err
	}
	// Another install may have been faster.
	if os.Rename(unpacked, folder) == nil || isFile(s.executableIn(folder)) {
		return nil
	}
	// What is in the way has lost its program.
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	return os.Rename(unpacked, folder)
}
