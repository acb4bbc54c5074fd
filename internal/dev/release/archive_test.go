package main

import (
	"archive/zip"
	"bytes"
	"io/fs"
	"strings"
	"testing"
	"time"
)

func TestZip(t *testing.T) {
	at := time.Date(2026, 1, 2, 3, 4, 6, 0, time.UTC)
	packed, err := pack("folder.zip", "folder", []file{{"axwright.exe", 0o755, []byte("program")}}, at)
	if err != nil {
		t.Fatal(err)
	}
	archive, err := zip.NewReader(bytes.NewReader(packed.data), int64(len(packed.data)))
	if err != nil {
		t.Fatal(err)
	}
	got, err := fs.ReadFile(archive, "folder/axwright.exe")
	if err != nil || string(got) != "program" || !archive.File[0].Modified.Equal(at) {
		t.Errorf("got %q of %v, %v", got, archive.File[0].Modified, err)
	}
}

func TestRefusals(t *testing.T) {
	half := make([]byte, maxUnpacked/2)
	_, tooLarge := pack("folder.tar.gz", "folder", []file{{"a", 0o644, half}, {"b", 0o644, half}}, time.Time{})
	for want, err := range map[string]error{
		"under 50 MB":        tooLarge,
		"is not a target":    run(t.Context(), t.TempDir(), []string{"plan9/amd64"}, ""),
		"internal/buildinfo": run(t.Context(), t.TempDir(), nil, "v999.0.0"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
