package cft

import (
	"archive/zip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

const (
	maxEntries  = 20_000
	maxUnpacked = 4 << 30
	maxLink     = 4 << 10
)

// unpack writes the archive's files under dir, and nowhere else. The zip
// reader checks each against its stated size and checksum.
func unpack(ctx context.Context, archive, dir string) error {
	z, err := zip.OpenReader(archive)
	if err != nil {
		return err
	}
	defer z.Close()
	if len(z.File) > maxEntries {
		return fmt.Errorf("it has over %d files", maxEntries)
	}
	room := uint64(maxUnpacked)
	for _, f := range z.File {
		if f.UncompressedSize64 > room {
			return fmt.Errorf("it holds over %d MB", maxUnpacked>>20)
		}
		room -= f.UncompressedSize64
	}
	if err := os.Mkdir(dir, 0o755); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, f := range z.File {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err := extract(root, f); err != nil {
			return fmt.Errorf("%q: %w", f.Name, err)
		}
	}
	return nil
}

func extract(root *os.Root, f *zip.File) error {
	name := filepath.FromSlash(f.Name)
	if !filepath.IsLocal(name) {
		return errors.New("the path leaves the archive")
	}
	if f.Mode().IsDir() {
		return root.MkdirAll(filepath.Clean(name), 0o755)
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	in, err := f.Open()
	if err != nil {
		return err
	}
	defer in.Close()
	if f.Mode()&fs.ModeSymlink != 0 {
		target, err := io.ReadAll(io.LimitReader(in, maxLink))
		if err != nil {
			return err
		}
		// The links in a macOS framework all point downwards.
		if !filepath.IsLocal(string(target)) {
			return errors.New("the link leaves its folder")
		}
		return root.Symlink(filepath.Clean(string(target)), name)
	}
	out, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644|f.Mode()&0o111)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Sync(), out.Close())
}
