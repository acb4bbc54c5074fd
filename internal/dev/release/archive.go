package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"
)

type file struct {
	Name string
	mode fs.FileMode
	data []byte
}

// Sum returns the SHA-256 of the content, in hexadecimal.
func (f file) Sum() string { return fmt.Sprintf("%x", sha256.Sum256(f.data)) }

func sizeOf(files []file) (size int) {
	for _, f := range files {
		size += len(f.data)
	}
	return size
}

// pack puts the files in one folder, which may be "", of an archive of the kind that its name says.
// Nothing of the building machine goes in: no owner, and no time but the given one.
func pack(name, folder string, files []file, at time.Time) (file, error) {
	if size := sizeOf(files); size >= maxUnpacked {
		return file{}, fmt.Errorf("%s unpacks to %.1f MB, and must stay under %d MB", name, float64(size)/1e6, maxUnpacked/1_000_000)
	}
	write := writeZip
	if strings.HasSuffix(name, "gz") {
		write = writeTar
	}
	var archive bytes.Buffer
	err := write(&archive, folder, files, at)
	return file{name, 0o644, archive.Bytes()}, err
}

func writeTar(w io.Writer, folder string, files []file, at time.Time) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: path.Join(folder, f.Name), Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: at, Format: tar.FormatUSTAR}
		if err := archive.WriteHeader(header); err != nil {
			return err
		}
		if _, err := archive.Write(f.data); err != nil {
			return err
		}
	}
	return errors.Join(archive.Close(), compressed.Close())
}

func writeZip(w io.Writer, folder string, files []file, at time.Time) error {
	archive := zip.NewWriter(w)
	for _, f := range files {
		header := &zip.FileHeader{Name: path.Join(folder, f.Name), Method: zip.Deflate, Modified: at}
		header.SetMode(f.mode)
		entry, err := archive.CreateHeader(header)
		if err != nil {
			return err
		}
		if _, err := entry.Write(f.data); err != nil {
			return err
		}
	}
	return archive.Close()
}
