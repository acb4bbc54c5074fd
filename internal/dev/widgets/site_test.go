//go:build widgets

package widgets

import (
	"crypto/sha256"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// build installs the libraries and bundles the pages into cache/dist.
func build(t *testing.T, cache string) {
	t.Helper()
	must(t, os.MkdirAll(cache, 0o750))
	manifests := []string{"package.json", "package-lock.json"}
	produce(t, cache, "node_modules", manifests, "npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund")
	produce(t, cache, "dist", append(manifests, "bundle.mjs", "staff.js", "pages"), "node", "bundle.mjs")
}

// produce copies inputs from testdata to cache and runs a command there, unless
// the folder output was already made from the same inputs.
func produce(t *testing.T, cache, output string, inputs []string, command string, args ...string) {
	t.Helper()
	source := os.DirFS("testdata")
	files := map[string][]byte{}
	hash := sha256.New()
	for _, input := range inputs {
		must(t, fs.WalkDir(source, input, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			files[name], err = fs.ReadFile(source, name)
			hash.Write(fmt.Appendf(nil, "%q %x\n", name, sha256.Sum256(files[name])))
			return err
		}))
	}
	stamp, sum := filepath.Join(cache, output, ".inputs"), fmt.Sprintf("%x", hash.Sum(nil))
	if old, err := os.ReadFile(stamp); err == nil && string(old) == sum {
		return
	}

	for _, stale := range append([]string{output}, inputs...) {
		must(t, os.RemoveAll(filepath.Join(cache, stale)))
	}
	for name, data := range files {
		path := filepath.Join(cache, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o750))
		must(t, os.WriteFile(path, data, 0o600))
	}
	cmd := exec.CommandContext(t.Context(), command, args...)
	cmd.Dir = cache
	t.Logf("making %s: %s", output, cmd)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v (the suite needs Node 20 or later and npm)\n%s", cmd, err, out)
	}
	must(t, os.WriteFile(stamp, []byte(sum), 0o600))
}

const shell = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>%[1]s</title>
<link rel="icon" href="data:,">
%[2]s
<div id="root"></div>
<script src="/assets/%[1]s.js"></script>
`

// serve serves each task's page at /NAME and returns the site's URL.
func serve(t *testing.T, dist string) string {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("GET /assets/", http.StripPrefix("/assets/", http.FileServer(http.Dir(dist))))
	mux.HandleFunc("POST /upload", echoUpload)
	for _, task := range tasks {
		style := ""
		if _, err := os.Stat(filepath.Join(dist, task.name+".css")); err == nil {
			style = fmt.Sprintf(`<link rel="stylesheet" href="/assets/%s.css">`, task.name)
		}
		mux.HandleFunc("GET /"+task.name, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/html")
			// Keeps the libraries from loading anything from another host.
			w.Header().Set("Content-Security-Policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:")
			_, _ = fmt.Fprintf(w, shell, task.name, style)
		})
	}
	site := httptest.NewServer(mux)
	t.Cleanup(site.Close)
	return site.URL
}

// echoUpload answers with the file's name and content. Upload widgets keep the
// answer, so their state shows what arrived.
func echoUpload(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<20)
	file, header, err := r.FormFile("file")
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	content, err := io.ReadAll(file)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	w.Header().Set("Content-Type", "text/plain")
	_, _ = fmt.Fprintf(w, "%s=%s", header.Filename, content)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
