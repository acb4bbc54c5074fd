package launch

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/target"

	"github.com/axwright/axwright/internal/remedy"
)

// options returns the options for the browser under test.
func options() Options {
	return Options{
		ExecutablePath: os.Getenv("AXWRIGHT_TEST_BROWSER"),
		Headless:       os.Getenv("AXWRIGHT_TEST_HEADED") == "",
	}
}

// sandbox gives the test its own temporary and cache folders, and returns the
// first. Its name is short, as Chrome makes sockets in it.
func sandbox(t *testing.T) string {
	t.Helper()
	home := t.TempDir()
	dir, err := os.MkdirTemp("/tmp", "ax")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	t.Setenv("TMPDIR", dir)
	t.Setenv("XDG_CACHE_HOME", home)
	t.Setenv("HOME", home)
	return dir
}

func start(t *testing.T, o Options) *Browser {
	t.Helper()
	b, err := Start(t.Context(), o)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := b.Close(); err != nil {
			t.Error(err)
		}
	})
	return b
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("got no error, want one with %q", parts)
	}
	for _, part := range parts {
		if !strings.Contains(err.Error(), part) {
			t.Errorf("error lacks %q:\n%v", part, err)
		}
	}
}

func wantRemedy(t *testing.T, err error, want remedy.Code) {
	t.Helper()
	if e, ok := errors.AsType[*remedy.Error](err); !ok || e.Code != want {
		t.Errorf("error lacks remedy %d:\n%v", want, err)
	}
}

func eventually(t *testing.T, what string, ok func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !ok(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

func script(t *testing.T, body string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+body+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func names(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// processes lists the live processes whose command line holds marker.
func processes(marker string) []string {
	files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
	var found []string
	for _, file := range files {
		if line, _ := os.ReadFile(file); bytes.Contains(line, []byte(marker)) {
			found = append(found, filepath.Base(filepath.Dir(file)))
		}
	}
	return found
}

func site(t *testing.T, html string) string {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html")
		if r.URL.Path == "/" {
			_, _ = io.WriteString(w, html)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

// client sends one command at a time to a browser's first tab.
type client struct {
	t       *testing.T
	b       *Browser
	id      int64
	session target.SessionID
}

type targetInfo struct{ TargetID, Type, URL string }

func attach(t *testing.T, b *Browser) *client {
	t.Helper()
	c := &client{t: t, b: b, id: 1}
	var pages []targetInfo
	eventually(t, "the first tab", func() bool { pages = c.targets("page"); return len(pages) > 0 })
	var reply struct{ SessionID target.SessionID }
	c.call("Target.attachToTarget", fmt.Sprintf(`{"targetId":%q,"flatten":true}`, pages[0].TargetID), &reply)
	c.session = reply.SessionID
	return c
}

func (c *client) call(method, params string, result any) {
	c.t.Helper()
	c.id++
	msg := cdproto.Message{ID: c.id, Method: cdproto.MethodType(method), Params: []byte(params)}
	if !strings.HasPrefix(method, "Target.") {
		msg.SessionID = c.session
	}
	err := c.b.Transport.Write(c.t.Context(), &msg)
	for msg.ID = 0; err == nil && msg.ID != c.id; {
		msg = cdproto.Message{}
		err = c.b.Transport.Read(c.t.Context(), &msg)
	}
	if err == nil && msg.Error != nil {
		err = msg.Error
	}
	if err == nil && result != nil {
		err = json.Unmarshal(msg.Result, result)
	}
	if err != nil {
		c.t.Fatalf("%s: %v", method, err)
	}
}

func (c *client) targets(typ string) []targetInfo {
	c.t.Helper()
	var reply struct{ TargetInfos []targetInfo }
	c.call("Target.getTargets", fmt.Sprintf(`{"filter":[{"type":%q}]}`, typ), &reply)
	return reply.TargetInfos
}

func (c *client) eval(expression string) string {
	c.t.Helper()
	var reply struct{ Result struct{ Value string } }
	c.call("Runtime.evaluate", fmt.Sprintf(`{"expression":%q}`, "String("+expression+")"), &reply)
	return reply.Result.Value
}

func (c *client) open(url string) {
	c.t.Helper()
	c.call("Page.navigate", fmt.Sprintf(`{"url":%q}`, url), nil)
	eventually(c.t, url, func() bool { return c.eval("location.href + document.readyState") == url+"complete" })
}
