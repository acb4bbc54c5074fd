package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"
)

type file struct {
	name string
	mode fs.FileMode
	data []byte
}

func sizeOf(files []file) (size int) {
	for _, f := range files {
		size += len(f.data)
	}
	return size
}

// pack puts the files in one folder of an archive of the system's usual kind.
// Nothing of the building machine goes in: no owner, and no time but the given one.
func pack(folder, goos string, files []file, at time.Time) (name string, data []byte, err error) {
	if size := sizeOf(files); size >= maxUnpacked {
		return "", nil, fmt.Errorf("it unpacks to %.1f MB, and must stay under %d MB", float64(size)/1e6, maxUnpacked/1_000_000)
	}
	write, extension := writeTar, ".tar.gz"
	if goos == "windows" {
		write, extension = writeZip, ".zip"
	}
	var archive bytes.Buffer
	err = write(&archive, folder, files, at)
	return folder + extension, archive.Bytes(), err
}

func writeTar(w io.Writer, folder string, files []file, at time.Time) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	for _, f := range files {
		header := &tar.Header{Name: folder + "/" + f.name, Mode: int64(f.mode), Size: int64(len(f.data)), ModTime: at, Format: tar.FormatUSTAR}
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
		header := &zip.FileHeader{Name: folder + "/" + f.name, Method: zip.Deflate, Modified: at}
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
