package faults_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func contentOf(t *testing.T, path ...string) browsertest.Reply {
	t.Helper()
	data, _ := os.ReadFile(filepath.Join(path...)) // a missing file holds nothing
	return browsertest.Text(t, string(data))
}

func TestLateDownloadsAreSaved(t *testing.T) {
	t.Parallel()
	a, temp := startMarked(t, "--timeout-settle", "0")
	var gates sync.Map
	gate := func(name string) chan struct{} {
		made, _ := gates.LoadOrStore(name, make(chan struct{}))
		return made.(chan struct{})
	}
	a.HandleFunc("/file/{name}", func(w http.ResponseWriter, r *http.Request) {
		name := r.PathValue("name")
		w.Header().Set("Content-Disposition", "attachment")
		w.Header().Set("Content-Type", "application/octet-stream")
		if name != "orphan" {
			_, _ = w.Write(make([]byte, 4096))
			w.(http.Flusher).Flush()
		}
		close(gate(name + " asked"))
		select {
		case <-gate(name):
			_, _ = w.Write([]byte("end of " + name))
		case <-r.Context().Done():
		}
	})
	finish := func(name, savedAs string) {
		close(gate(name))
		browsertest.Eventually(t, name+" is saved with no call", func() bool {
			return strings.HasSuffix(contentOf(t, a.Dir, ".axwright", savedAs).Text, "end of "+name)
		})
	}
	page := a.Page("/", "Files")
	s := session{a, "named"}
	// A timer starts it, so that no call waits for it.
	begin := func(name string) {
		s.do("navigate", args{"url": page})
		s.eval("void setTimeout(() => location = '/file/" + name + "', 300)")
		browsertest.Eventually(t, name+" has begun", func() bool {
			running, _ := filepath.Glob(filepath.Join(temp, "axwright-download-*", "*.crdownload"))
			return len(running) > 0
		})
	}
	begin("late")
	finish("late", "late")

	s.eval(`void document.body.append(Object.assign(document.createElement('iframe'), {srcdoc: '<a id=g href=/file/orphan download></a><script>g.click()</script>'}))`)
	<-gate("orphan asked")
	s.eval("document.querySelector('iframe').remove()")
	finish("orphan", "download")
	browsertest.Kill(browsertest.Browsers(temp)...)
	var told string
	browsertest.Eventually(t, "the session is told", func() bool {
		told += s.Try("console_messages", s.with(nil)).Text
		return strings.Contains(told, "browser exited")
	})
	browsertest.Text(t, told).Has("Downloaded file download to")

	begin("endless")
	s.do("close", nil).Has("Download failed: endless", "cancelled")
	browsertest.Text(t, listing(t, a.Dir)).Lacks("endless", "partial", "late-1", "download-1")
}

func TestASaveDestroysNothing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, text := range map[string]string{"main.go": "package main", "auth.json": "of last week", "c.json": `{"secrets": {"TOK": "cfg-secret-99"}}`} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	a := browsertest.StartWith(t, mcpclient.Options{Dir: dir, Args: append(browsertest.BrowserFlags(), "--isolated", "--caps", "storage", "--config", "c.json")})
	a.Serve("/big.bin", "application/octet-stream", strings.Repeat("x", 50_000))
	a.Open(`<a href=/big.bin download>Get</a><script>localStorage.a = 'small'</script>`)
	a.Do("snapshot", args{"filename": "main.go"}).Has(`Saved as "main-1.go"`)
	contentOf(t, dir, "main.go").Has("package main")
	a.Fail("evaluate", args{"function": "() => 1", "filename": "c.json"}, "tools cannot use")
	a.Fail("file_upload", args{"paths": []string{"c.json"}}, "tools cannot use")
	a.Do("storage_state", args{"filename": "auth.json"})

	// The limit stands in for a full disk. The browser already runs, and does not have it.
	if err := unix.Prlimit(a.Client.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Cur: 4096, Max: 4096}, nil); err != nil {
		t.Fatal(err)
	}
	a.Eval("(localStorage.a = 'x'.repeat(50000)).length")
	a.Fail("storage_state", args{"filename": "auth.json"}, "file too large")
	contentOf(t, dir, "auth.json").Has(`"small"`)
	a.Click("a").Has("could not save it")
	left, _ := filepath.Glob(filepath.Join(dir, "*"))
	browsertest.Text(t, strings.Join(left, " ")+listing(t, dir)).Lacks("partial", "big.bin")
}

func TestTheCookieJarSurvivesACrash(t *testing.T) {
	t.Parallel()
	a, temp := startMarked(t, "--caps", "storage")
	a.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		for _, cookie := range []string{
			"session=1; HttpOnly", "lasting=2; Expires=Fri, 01 Jan 2100 00:00:00 GMT; SameSite=Strict", "deep=3; Path=/deep", "empty=", "nameless",
			"__Host-safe=4; Secure; Path=/; SameSite=None", "part=5; Secure; Path=/; SameSite=None; Partitioned", "dropped=6",
		} {
			w.Header().Add("Set-Cookie", cookie)
		}
	})
	a.HandleFunc("/deep/echo", func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(r.Header.Get("Cookie"))) })
	all := []session{{a, ""}, {a, "named"}}
	jar := func(s session) []string {
		sent := strings.Split(strings.Trim(s.eval("fetch('/deep/echo').then((r) => r.text())").Text, "\"\n"), "; ")
		return slices.Sorted(slices.Values(append(sent, strings.Split(s.do("cookie_list", nil).In("Result").Text, "\n")...)))
	}
	var before [][]string
	home := a.Page("/", "Home")
	for _, s := range all {
		s.do("navigate", args{"url": home})
		s.eval("fetch('/login').then(() => 1)")
		s.do("cookie_delete", args{"name": "dropped"})
		before = append(before, jar(s))
	}
	browsertest.Kill(browsertest.Browsers(temp)...)
	for i, s := range all {
		browsertest.Text(t, strings.Join(before[i], " ")).Has("session=1", "deep=3", "part=5", "__Host-safe=4", "nameless").Lacks("dropped")
		browsertest.Eventually(t, "the session is restored", func() bool { return s.Try("snapshot", s.with(nil)).Contains("Events", "7 cookies") })
		if after := jar(s); !slices.Equal(after, before[i]) {
			t.Errorf("the jar was\n%q\nand is\n%q", before[i], after)
		}
	}
}
