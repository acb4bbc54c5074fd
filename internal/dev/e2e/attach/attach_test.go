//go:build linux

package attach

import (
	"errors"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

type args = browsertest.Args

// listen makes a usual profile in home, whose port file names a server of the test's.
func listen(t *testing.T, home, name, socket string, handler http.HandlerFunc) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	dir := filepath.Join(home, ".config", name)
	port := server.URL[strings.LastIndex(server.URL, ":")+1:]
	check(t, errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, "DevToolsActivePort"), []byte(port+"\r\n"+socket+"\r\n"), 0o600)))
}

const ourPage = `<title>Ours</title><input aria-label="Name"><input type="file" aria-label="Photo">
<button onclick="document.title = confirm('Sure?')">Ask</button>
<button onclick="document.execCommand('copy'); navigator.clipboard.writeText('ours').catch((e) => document.title = e.name)">Copy</button>
<button onclick="open('{{cross}}/trap'); open('').fetch('{{cross}}/trap')">Leak</button>
<a href="/file/ours.txt">Save</a> <a href="/next" target="_blank">Next</a> <a href="/aside">Aside</a>`

func TestAttach(t *testing.T) {
	p := newPerson(t)
	var connections, trapped atomic.Int32
	relay := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: "127.0.0.1:" + p.port})
	listen(t, p.home, "google-chrome", "/devtools/browser/gone", http.NotFound)
	listen(t, p.home, "microsoft-edge", p.socket, func(w http.ResponseWriter, r *http.Request) {
		connections.Add(1)
		relay.ServeHTTP(w, r)
	})
	p.HandleFunc("/trap", func(http.ResponseWriter, *http.Request) { trapped.Add(1) })
	theirs, ours := p.URL+"/theirs", p.Page("/ours", ourPage)
	next, aside := p.Page("/next", `<title>Next</title><h1>Next page</h1>`), p.Page("/aside", `<title>Aside</title>`)
	start := func(flags ...string) *browsertest.Agent {
		return browsertest.StartWith(t, mcpclient.Options{Env: p.environ(), Args: append(flags, "--caps", "storage")})
	}
	wantTabs := func(want map[string]bool) {
		t.Helper()
		browsertest.Eventually(t, "the browser has the expected tabs", func() bool { return maps.Equal(p.tabs(), want) })
	}
	a := start("--attach", "--allowed-origins", p.URL)
	p.xdotool("type", "copied")
	p.xdotool("key", "ctrl+a", "ctrl+c", "End")
	p.await("the person has typed", func(s seen) bool { return s.Text == "copied" })

	p.typeDuring(func() {
		a.Do("navigate", args{"url": ours}).Lacks("Their notes")
		a.Expect("document.cookie", "user=signed-in")
		a.Do("type", args{"target": "input >> nth=0", "text": "Ada"})
		a.Expect("document.querySelector('input').value", "Ada")
		a.Expect("history.length", 2)
		a.Do("resize", args{"width": 500, "height": 400})
		a.Do("tabs", args{"action": "new", "url": next}).Has("Ours").Lacks("Their notes")
		a.Do("tabs", args{"action": "select", "index": 0})
		a.Do("take_screenshot", nil)
		wantTabs(map[string]bool{theirs: false, "about:blank": false, ours: true, next: true})
		a.Do("tabs", args{"action": "close", "index": 1})

		a.Do("press_key", args{"key": "Control+a"})
		a.Fail("press_key", args{"key": "Control+c"}, "the clipboard is the user's")
		a.Fail("press_key", args{"key": "Control+v"}, "the clipboard is the user's")
		a.Click("text=Copy").Has("refused the clipboard", "NotAllowedError")
		a.Click("[type=file]").Has("File chooser")
		a.Do("file_upload", nil)

		a.Fail("navigate", args{"url": p.CrossURL + "/trap"}, "blocked")
		a.Expect("fetch('"+p.CrossURL+"/trap', { mode: 'no-cors' }).then(() => 'reached', () => 'stopped')", "stopped")
		for _, tool := range []string{"cookie_list", "cookie_clear", "storage_state"} {
			a.Fail(tool, nil, "whole profile", "--allow-profile-access")
		}
		a.Fail("cookie_set", args{"name": "user", "value": "other"}, "whole profile")
		a.Do("navigate", args{"url": next, "session": "apart"})
		a.Do("cookie_list", args{"session": "apart"}).Lacks("signed-in")
		a.Do("close", args{"session": "apart"})
	})
	p.typeDuring(func() {
		a.Click("text=Ask").Has("Sure?")
		a.Do("handle_dialog", args{"accept": true})
		a.Expect("document.title", "true")
	})
	p.typeDuring(func() { a.Click("text=Save").Has("Downloaded file ours.txt to", ".axwright/ours.txt") })
	p.xdotool("key", "ctrl+a", "ctrl+v", "F2")
	p.await("the person's clipboard is pasted", func(s seen) bool { return s.Text == "copied" })
	browsertest.Eventually(t, "the download folder has only the person's file", func() bool {
		files, _ := os.ReadDir(filepath.Join(p.home, "Downloads"))
		return len(files) == 1 && files[0].Name() == "theirs.txt"
	})

	a.Do("click", args{"target": "text=Aside", "modifiers": []string{"Control"}}).Has(aside)
	a.Click("text=Next").Has(next).Lacks("theirs.txt")
	wantTabs(map[string]bool{theirs: false, "about:blank": false, ours: true, next: true, aside: true})
	browsertest.Eventually(t, "the popup has given the keyboard back", p.hasKeyboard)
	a.Do("tabs", args{"action": "select", "index": 2})
	a.Click("h1")
	if !p.hasKeyboard() {
		t.Error("a click in the popup took the keyboard")
	}
	a.Do("tabs", args{"action": "select", "index": 0})
	a.Click("text=Leak")
	a.Do("close", nil)
	wantTabs(map[string]bool{theirs: false})
	if trapped.Load() > 0 || !p.seen().Allows {
		t.Errorf("the blocked origin had %d requests from our tabs, and the person's page says %+v", trapped.Load(), p.seen())
	}

	a.Fail("tabs", args{"action": "adopt", "index": 0}, "list_user")
	a.Do("tabs", args{"action": "list_user"}).Has("- 0: [Their notes](" + theirs + ")")
	wantTabs(map[string]bool{theirs: false})
	a.Do("tabs", args{"action": "adopt", "index": 0}).Has("textbox", "copied")
	a.Do("type", args{"target": "textarea", "text": "helped"})
	p.await("the agent's text is in the person's page", func(s seen) bool { return s.Text == "helped" })
	a.Do("tabs", args{"action": "close"}).Has("given back")
	wantTabs(map[string]bool{theirs: false})
	if n := connections.Load(); n != 1 {
		t.Errorf("the person would have been asked %d times", n)
	}

	trusted := start("--attach="+filepath.Join(p.profile, "Default"), "--allow-profile-access")
	trusted.Do("navigate", args{"url": next})
	trusted.Do("cookie_list", nil).Has("signed-in")
	trusted.Do("tabs", args{"action": "list_user"})
	trusted.Do("tabs", args{"action": "adopt", "index": 0})
	check(t, trusted.Client.Close())
	wantTabs(map[string]bool{theirs: false})
}

func TestAttachRefusals(t *testing.T) {
	home := t.TempDir()
	env := (&person{home: home}).environ()
	a := browsertest.StartWith(t, mcpclient.Options{Env: append(env, "AXWRIGHT_ATTACH=yes"), Args: []string{"--cdp-timeout", "1500"}})
	a.Fail("snapshot", nil, "running browser allows debugging", "chrome://inspect/#remote-debugging")
	var asked atomic.Int32
	listen(t, home, "chromium", "/devtools/browser/a", func(w http.ResponseWriter, r *http.Request) {
		if asked.Add(1) > 1 {
			<-r.Context().Done()
		}
		w.WriteHeader(http.StatusForbidden)
	})
	a.Fail("snapshot", nil, "did not allow the connection")
	a.Fail("snapshot", nil, "press Allow")
	if n := asked.Load(); n > 2 {
		t.Errorf("two calls asked the person %d times", n)
	}
	named := browsertest.StartWith(t, mcpclient.Options{Env: append(env, "AXWRIGHT_ATTACH=~/nowhere")})
	named.Fail("snapshot", nil, "nowhere", "chrome://version")

	cmd := exec.CommandContext(t.Context(), browsertest.Binary(), "--attach", "--isolated")
	cmd.Env = append(os.Environ(), env...)
	out, _ := cmd.CombinedOutput() // judged by its words
	browsertest.Text(t, string(out)).Has("--isolated cannot apply")
}
