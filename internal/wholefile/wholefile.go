// Package wholefile writes files so that each is whole or absent, whatever fails.
// Nothing else opens a file for writing, as a test in internal/dev/style checks.
package wholefile

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// PartialPrefix starts the name of a file that is still being written.
const PartialPrefix = ".partial-"

// Content writes what a file is to hold.
type Content func(io.Writer) error

// Bytes is content that is already in memory.
func Bytes(data []byte) Content {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// Replace writes the file at a path that the user gave, and makes its folders.
// If that fails, what was there stays as it was.
func Replace(path string, content Content) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() { // such as /dev/stdout
		f, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		return errors.Join(content(f), f.Close())
	}
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	_, err := Write(filepath.Dir(path), filepath.Base(path), content, nil)
	return err
}

// CanReplace reports why Replace would fail, and leaves the file as it is.
func CanReplace(path string) error {
	enough := errors.New("it can be written")
	if err := Replace(path, func(io.Writer) error { return enough }); !errors.Is(err, enough) {
		return err
	}
	return nil
}

// Empty is CanReplace for a file whose content is out of date. It makes no new one.
func Empty(path string) error {
	if _, err := os.Stat(path); err != nil {
		return CanReplace(path)
	}
	return Replace(path, Bytes(nil))
}

// ReplaceIn is Replace for a name inside root.
func ReplaceIn(root *os.Root, name string, content Content) error {
	_, err := write(root, name, content, nil)
	return err
}

// Write writes a name inside dir, which no link can lead it out of, and returns
// the file's path. With instead it replaces nothing, but tries instead(1),
// instead(2) and so on in the same folder.
func Write(dir, name string, content Content, instead func(n int) string) (string, error) {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if name, err = write(root, name, content, instead); err != nil {
		return "", err
	}
	return filepath.Join(dir, name), nil
}

// write gives a file its name only once it is complete, and returns that name.
func write(root *os.Root, name string, content Content, instead func(n int) string) (_ string, err error) {
	dir := filepath.Dir(name)
	if err := root.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	var old fs.FileInfo
	if instead == nil {
		if old, err = replaceable(root, name); err != nil {
			return "", err
		}
	}
	partial := filepath.Join(dir, PartialPrefix+rand.Text())
	defer func() {
		if err != nil {
			_ = root.Remove(partial) // the first failure is the one to tell
		}
	}()
	if err := fill(root, partial, content, old); err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok && filepath.Base(failed.Path) == filepath.Base(partial) {
			return "", &fs.PathError{Op: "write", Path: name, Err: failed.Err} // nobody knows the other name
		}
		return "", err
	}
	if instead != nil {
		if name, err = reserve(root, name, instead); err != nil {
			return "", err
		}
	}
	if err = root.Rename(partial, name); err != nil && instead != nil {
		_ = root.Remove(name) // as above
	}
	return name, err
}

// replaceable describes the file of that name, if there is one. A rename would
// pass over its write protection.
func replaceable(root *os.Root, name string) (fs.FileInfo, error) {
	f, err := root.OpenFile(name, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return f.Stat()
}

// fill writes a new file. One that will replace old is as private as that, and
// reaches the disk first, so that a power cut leaves one of the two.
func fill(root *os.Root, name string, content Content, old fs.FileInfo) error {
	f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if err != nil {
		return err
	}
	if old != nil {
		_ = f.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	if err = content(f); err == nil && old != nil {
		err = f.Sync()
	}
	return errors.Join(err, f.Close())
}

// reserve takes the first name that is free, against other writers too.
func reserve(root *os.Root, name string, instead func(n int) string) (string, error) {
	for n := 1; ; n++ {
		// O_EXCL also refuses to follow a link of that name.
		f, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if err == nil {
			return name, f.Close()
		}
		if !errors.Is(err, fs.ErrExist) {
			return "", err
		}
		name = filepath.Join(filepath.Dir(name), instead(n))
	}
}

// Append adds an entry to a log, whole or not at all. A new log is private.
func Append(path string, entry []byte) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	n, err := f.Write(entry)
	if err != nil && n > 0 {
		if end, failed := f.Seek(0, io.SeekCurrent); failed == nil {
			_ = os.Truncate(path, end-int64(n)) // the first failure is the one to tell
		}
	}
	return errors.Join(err, f.Close())
}
