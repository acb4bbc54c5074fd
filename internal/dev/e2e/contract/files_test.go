package contract_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

const (
	refused    = "outside the allowed folders"
	uploadPage = `<input type=file id=pick><a href=/report>Report</a>`
)

func upload(a *agent, path, content string) {
	a.T.Helper()
	a.Click("#pick")
	a.Do("file_upload", args{"paths": []string{path}})
	a.Expect("pick.files[0].text()", content)
}

func link(t *testing.T, to, at string) {
	t.Helper()
	if err := os.Symlink(to, at); err != nil {
		t.Fatal(err)
	}
}

func TestFilesStayInTheWorkingFolder(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	outside := t.TempDir()
	private := write(t, outside, "private.txt", "private")
	link(t, private, filepath.Join(a.Dir, "file-link"))
	link(t, outside, filepath.Join(a.Dir, "folder-link"))
	link(t, filepath.Join(outside, "new.txt"), filepath.Join(a.Dir, "dangling"))
	link(t, write(t, a.Dir, "own.txt", "own"), filepath.Join(a.Dir, "inner-link"))
	a.Handle("/to-file", http.RedirectHandler("file://"+private, http.StatusFound))
	a.Open(uploadPage + `<a id=local href="file://` + private + `">Local</a>`)
	upload(a, "inner-link", "own")

	for _, path := range []string{private, "../" + filepath.Base(outside) + "/private.txt", "file-link", "folder-link/private.txt", "folder-link/new.txt", "dangling"} {
		a.Fail("file_upload", args{"paths": []string{path}}, refused, "--allow-unrestricted-file-access")
		a.Fail("drop", args{"target": "#pick", "paths": []string{path}}, refused)
		a.Fail("evaluate", args{"function": "() => window.ran = true", "filename": path}, refused)
		a.Fail("find", args{"text": "Report", "filename": path}, refused)
		a.Fail("network_request", args{"index": 1, "filename": path}, refused)
		for _, tool := range []string{"snapshot", "read", "take_screenshot", "console_messages", "network_requests"} {
			a.Fail(tool, args{"filename": path}, refused)
		}
	}
	a.Expect("'ran' in window", false)
	a.Fail("file_upload", args{"paths": []string{"missing.txt"}}, "does not exist")
	if got := names(t, outside); !slices.Equal(got, []string{"private.txt"}) || file(a, reply{}, private).Text != "private" {
		t.Errorf("the folder outside was changed: %q", got)
	}

	for _, address := range []string{"file://" + private, " FI\tLE:" + private, "view-source:file://" + private} {
		a.Fail("navigate", args{"url": address}, "file:// URLs are refused")
		a.Fail("tabs", args{"action": "new", "url": address}, "file:// URLs are refused")
	}
	a.Fail("navigate", args{"url": private}, "is a path")
	a.Click("#local")
	a.Expect("location.protocol", "http:")
	a.Fail("navigate", args{"url": a.URL + "/to-file"}, "ERR_UNSAFE_REDIRECT")
}

func TestRootsAndOutputDir(t *testing.T) {
	t.Parallel()
	first, second, output := filepath.Join(t.TempDir(), "a b#ż"), t.TempDir(), filepath.Join(t.TempDir(), "made")
	if err := os.Mkdir(first, 0o700); err != nil {
		t.Fatal(err)
	}
	a := browsertest.StartWith(t, mcpclient.Options{
		Args: append(browsertest.BrowserFlags(), "--isolated", "--output-dir", output), Roots: []string{first, second},
	})
	a.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report.csv"`)
		_, _ = w.Write([]byte("a,b"))
	})
	a.Open(uploadPage)
	write(t, first, "one.txt", "one")
	upload(a, "one.txt", "one")
	upload(a, write(t, second, "two.txt", "two"), "two")
	a.Fail("file_upload", args{"paths": []string{write(t, a.Dir, "cwd.txt", "")}}, refused)

	file(a, a.Do("snapshot", args{"filename": "sub/page.yml"}), filepath.Join(first, "sub/page.yml")).Has("Report")
	linked(a, a.Do("take_screenshot", nil).Has(output)).Has("PNG")
	r := a.Click("text=Report")
	browsertest.Eventually(t, "the download is reported", func() bool {
		done := strings.Contains(r.Text, "Downloaded file report.csv")
		r = a.Snapshot()
		return done
	})
	upload(a, filepath.Join(output, "report.csv"), "a,b")
	if got := names(t, a.Dir); !slices.Equal(got, []string{"cwd.txt"}) {
		t.Errorf("the working folder holds %q", got)
	}
}

func TestIgnoreRoots(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	a := browsertest.StartWith(t, mcpclient.Options{Args: append(browsertest.BrowserFlags(), "--isolated", "--ignore-roots"), Roots: []string{root}})
	a.Fail("snapshot", args{"filename": filepath.Join(root, "page.yml")}, refused, a.Dir)
}

func TestUnrestrictedFiles(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t, "--allow-unrestricted-file-access")
	outside := t.TempDir()
	a.Do("navigate", args{"url": "file://" + write(t, outside, "page.html", uploadPage)}).Has(`link "Report"`)
	upload(a, write(t, outside, "far.txt", "far"), "far")
	saved := filepath.Join(outside, "page.yml")
	file(a, a.Do("snapshot", args{"filename": saved}), saved).Has("Report")
}
