// Package cfttest serves Chrome for Testing's published formats on loopback.
package cfttest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"
)

// The versions that a mirror lists. Old is milestone 120.
const (
	Stable = "156.0.8078.80"
	Beta   = "157.0.8103.38"
	Old    = "120.0.6099.109"
)

// Mirror has the version lists, and the archives that a test publishes.
type Mirror struct {
	*http.ServeMux
	URL string
}

// NewMirror starts a server that ends with the test.
func NewMirror(t testing.TB) *Mirror {
	m := &Mirror{ServeMux: http.NewServeMux()}
	m.serve("/last-known-good-versions.json", fmt.Appendf(nil, `{"timestamp":"2026-11-08T00:00:00.000Z","channels":{
		"Stable":{"channel":"Stable","version":%q,"revision":"2"},"Beta":{"channel":"Beta","version":%q,"revision":"3"}}}`, Stable, Beta))
	m.serve("/latest-versions-per-milestone.json", fmt.Appendf(nil, `{"timestamp":"2026-11-08T00:00:00.000Z","milestones":{
		"120":{"milestone":"120","version":%q,"revision":"1"}}}`, Old))
	server := httptest.NewServer(m)
	t.Cleanup(server.Close)
	m.URL = server.URL
	return m
}

func (m *Mirror) serve(path string, body []byte) {
	m.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		http.ServeContent(w, r, path, time.Time{}, bytes.NewReader(body))
	})
}

// Publish serves an archive at its published path.
func (m *Mirror) Publish(version, platform, binary string, archive []byte) {
	m.serve(fmt.Sprintf("/%s/%s/%s-%s.zip", version, platform, binary, platform), archive)
}

// File is an entry of an archive. A link's content is its target.
type File struct {
	Name, Content string
	Mode          fs.FileMode
}

// Zip packs files without compression.
func Zip(t testing.TB, files ...File) []byte {
	t.Helper()
	var archive bytes.Buffer
	z := zip.NewWriter(&archive)
	for _, f := range files {
		header := &zip.FileHeader{Name: f.Name}
		header.SetMode(f.Mode)
		w, err := z.CreateHeader(header)
		if err == nil {
			_, err = io.WriteString(w, f.Content)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}
