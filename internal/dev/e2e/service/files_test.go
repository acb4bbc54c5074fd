package service_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

var fileLink = regexp.MustCompile(`http://[^\s")]+/v1/files/[^\s")]+`)

// The server runs with --allow-unrestricted-file-access, which is not for remote callers.
func testFiles(t *testing.T, s *service) {
	a := s.agent(t, browsertest.NewSite(t), mcpclient.Remote{Token: "ada-token", URL: "/mcp?session=my+files"})
	a.HandleFunc("/report", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="report (1) 50%.html"`)
		_, _ = io.WriteString(w, "<b>totals</b>") // the browser may have gone
	})
	s.do(t, "PUT /v1/files/in/cv.txt?session=my+files", "my life", ada).is(201, `"size":7`)
	a.Open(`<a href="/report">Report</a><input type="file" multiple>`)

	link := fileLink.FindString(a.Click("a").In("Events").Text)
	s.do(t, "GET "+link, "", ada, "X-Browser-Session: another").is(200, "<b>totals</b>").
		has("Content-Disposition", "attachment.*").has("Content-Security-Policy", "sandbox.*")
	s.do(t, "GET "+link, "").is(401)
	s.do(t, "GET "+link, "", bob).is(404)
	s.do(t, "GET "+fileLink.FindString(a.Do("take_screenshot", args{"filename": "shots/a.png"}).Text), "", ada).is(200, "\x89PNG")

	private := write(t, filepath.Join(s.dir, "private.txt"), "the server's own")
	s.do(t, "PUT /v1/files/theirs.txt?session=theirs", "another session's", ada).is(201)
	a.Click("input")
	for _, path := range []string{private, "private.txt", "../private.txt", "theirs.txt", s.url + "/v1/files/theirs.txt?session=theirs"} {
		a.Fail("file_upload", args{"paths": []string{path}}, "PUT "+s.url+"/v1/files/NAME?session=my+files")
	}
	a.Do("file_upload", args{"paths": []string{"in/cv.txt", link}})
	a.Expect("Promise.all([...document.querySelector('input').files].map((f) => f.text()))", []string{"my life", "<b>totals</b>"})

	a.Fail("snapshot", args{"filename": private}, "outside this session's files")
	for _, address := range []string{"file://" + filepath.ToSlash(private), "view-source:file://" + filepath.ToSlash(private), "chrome://version", "about:version"} {
		a.Fail("navigate", args{"url": address}, "remote callers")
		a.Fail("tabs", args{"action": "new", "url": address}, "remote callers")
	}
	for _, name := range []string{"..%2Fa", "%2E%2E/a", "%2Fa", "a%5Cb", "a%00", strings.Repeat("a", 300)} {
		s.do(t, "GET /v1/files/"+name+"?session=my+files", "", ada).is(400)
		s.do(t, "PUT /v1/files/"+name+"?session=my+files", "x", ada).is(400)
	}
	s.do(t, "PUT /v1/files/in?session=my+files", "x", ada).is(409)
	s.do(t, "GET /v1/files/in/cv.txt", "", ada).is(400, "?session=")
	if left, _ := os.ReadDir(s.dir); len(left) != 1 {
		t.Errorf("the server's folder holds %v", left)
	}

	s.do(t, "DELETE /v1/files/shots/a.png?session=my+files", "", ada).is(204)
	if list := s.do(t, "GET /v1/files?session=my+files", "", ada).is(200, "in/cv.txt", link); strings.Count(list.body, `"name"`) != 2 {
		t.Errorf("the list is %s", list.body)
	}
	s.do(t, "DELETE /v1/session?session=my+files", "", ada).is(204)
	s.do(t, "GET "+link, "", ada).is(404)
}
