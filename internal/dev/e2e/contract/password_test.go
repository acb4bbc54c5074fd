package contract_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

// password needs escaping everywhere. No escaping changes its two words, so
// they show any leak.
const password = `Zebra7 '"\&<é+%/quokka`

// watcher is an agent whose every reply, file and log line is checked.
type watcher struct{ *agent }

func watch(t *testing.T, flags ...string) watcher {
	w := watcher{browsertest.Start(t, append(flags, "--log-level", "debug")...)}
	t.Cleanup(func() {
		w.check("the log", w.Log())
		err := filepath.WalkDir(w.Dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() {
				w.check(path, file(w.agent, reply{}, path).Text)
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	})
	return w
}

func (w watcher) check(where, text string) {
	w.T.Helper()
	for _, word := range []string{"Zebra", "quokka", "WmVicmE3", "F1b2tr", "cXVva2"} { // the last three in base64
		if i := strings.Index(text, word); i >= 0 {
			w.T.Errorf("%s shows the password: …%.200s", where, text[max(i-100, 0):])
			return
		}
	}
}

func (w watcher) call(tool string, arguments args) reply {
	w.T.Helper()
	r := w.Try(tool, arguments)
	w.check("the reply of "+tool, r.Text)
	return r
}

// hides is call for a reply that would have shown the password.
func (w watcher) hides(tool string, arguments args) reply {
	w.T.Helper()
	return w.call(tool, arguments).Has("<secret>")
}

// signInPage returns a page, and the passwords that its form sends.
func (w watcher) signInPage(attributes string) (string, <-chan string) {
	sent := make(chan string, 10)
	w.HandleFunc("/session", func(out http.ResponseWriter, r *http.Request) {
		sent <- r.FormValue("pw")
		_, _ = fmt.Fprintf(out, "Welcome, %s", r.FormValue("pw"))
	})
	return w.Page("/", `<form action=/session><label>Password <input type=password id=pw name=pw `+attributes+`></label><button>Sign in</button></form>
		<button id=show onclick="pw.type = 'text'">Show</button><p id=echo></p>`), sent
}

func expectSent(t *testing.T, sent <-chan string, want string) {
	t.Helper()
	browsertest.Eventually(t, "the form arrives", func() bool { return len(sent) > 0 })
	if got := <-sent; got != want {
		t.Errorf("the server got %q, want %q", got, want)
	}
}

func TestPasswordByEveryRoute(t *testing.T) {
	t.Parallel()
	w := watch(t)
	page, sent := w.signInPage("")
	w.Serve("/api", "text/plain", "ok")
	w.call("navigate", args{"url": page})
	w.hides("type", args{"target": "#pw", "text": password}).In(codeSection).Has(".fill('<secret>')")
	w.call("snapshot", nil)

	for _, expression := range []string{
		"pw.value", "({ [pw.value]: JSON.stringify({ p: pw.value }) })", "encodeURIComponent(encodeURIComponent(pw.value))", "encodeURI(pw.value)",
		"new URL('/?' + pw.value, location).href", "btoa('ann:' + unescape(encodeURIComponent(pw.value)))",
		"(pw.setAttribute('value', pw.value), pw.outerHTML)", "(echo.textContent = 'a: ' + pw.value, echo.innerHTML)", "document.title = pw.value",
		"(() => { throw new Error(pw.value) })()", "(() => { throw 'x'.repeat(994) + pw.value })()", fmt.Sprintf("pw.value === %q", password),
	} {
		w.hides("evaluate", args{"function": "() => " + expression})
	}
	w.call("evaluate", args{"function": "() => pw.value", "filename": "value.json"})
	w.hides("read", nil)
	w.hides("wait_for", args{"text": password})
	w.hides("tabs", args{"action": "list"})

	w.hides("evaluate", args{"function": `async () => {
		console.log({ p: pw.value }); console.error('x'.repeat(394) + pw.value);
		const form = new FormData(document.forms[0]);
		form.append('file', new Blob([new Uint8Array([255])]));
		for (const body of [JSON.stringify({ p: pw.value }), new URLSearchParams({ p: pw.value }), form, new Uint8Array([255, ...new TextEncoder().encode(pw.value)])])
			await (await fetch('/api', { method: 'POST', body, headers: { 'X-Password': encodeURIComponent(pw.value) } })).text();
		await fetch('/status/500?p=' + encodeURIComponent(pw.value));
	}`}).In("Events").Has("Request failed")
	w.hides("console_messages", nil)
	w.call("console_messages", args{"filename": "console.log"})
	w.hides("network_requests", nil)
	w.call("network_requests", args{"filename": "requests.log"})
	for line := range strings.Lines(w.call("network_requests", args{"filter": "/api"}).Section("Result")) {
		index, _, _ := strings.Cut(line, ".")
		w.hides("network_request", args{"index": index})
		w.call("network_request", args{"index": index, "part": "request-body"})
	}

	w.call("evaluate", args{"function": "() => alert(pw.value)"}).In("Modal state").Has("<secret>")
	w.call("handle_dialog", args{"accept": true})
	w.call("click", args{"target": "#show"})
	w.hides("snapshot", nil)
	w.call("snapshot", args{"filename": "page.yml"})
	w.call("find", args{"text": "Password", "filename": "found.yml"})
	w.hides("click", args{"target": "text=Sign in"})
	expectSent(t, sent, password)

	// The session remembers it for as long as it lasts.
	w.call("close", nil)
	w.hides("navigate", args{"url": w.URL + "/session?pw=Zebra7+%27%22%5C%26%3C%C3%A9%2B%25%2Fquokka"})
}

func TestPasswordTypedIntoARevealedField(t *testing.T) {
	t.Parallel()
	w := watch(t)
	page, sent := w.signInPage("")
	w.call("navigate", args{"url": page})
	w.call("click", args{"target": "#show"})
	w.hides("fill_form", args{"fields": []args{{"target": "#pw", "value": password}}})
	w.hides("press_key", args{"key": "Enter"})
	expectSent(t, sent, password)
}

func TestPasswordTypedKeyByKey(t *testing.T) {
	t.Parallel()
	w := watch(t)
	page, sent := w.signInPage("")
	steps := []args{step("navigate", args{"url": page}), step("click", args{"target": "#pw"})}
	for _, key := range "quokka" {
		steps = append(steps, step("press_key", args{"key": string(key)}))
	}
	w.hides("batch", batch(append(steps, step("press_key", args{"key": "Enter"}))...)).Lacks("'q'")
	expectSent(t, sent, "quokka")
}

func TestPasswordThatNoSnapshotHasSeen(t *testing.T) {
	t.Parallel()
	w := watch(t, "--snapshot-mode", "none")
	page, sent := w.signInPage(`value="Zebra-prefilled"`)
	w.call("navigate", args{"url": page})
	w.call("evaluate", args{"function": "() => pw.value", "filename": "first.json"})
	w.call("evaluate", args{"function": "() => pw.value = 'quo' + 'kka-scripted'", "filename": "second.json"})
	w.hides("click", args{"target": "text=Sign in"})
	expectSent(t, sent, "quokka-scripted")
}

func TestPasswordCannotEraseAHeading(t *testing.T) {
	t.Parallel()
	a := browsertest.Start(t)
	a.Open(`<input type=password value=Error>`)
	a.Fail("click", args{"target": "e99"}, "never given out")
}

func TestPasswordInAnAddress(t *testing.T) {
	t.Parallel()
	w := watch(t)
	w.HandleFunc("/private", func(out http.ResponseWriter, r *http.Request) {
		if _, got, _ := r.BasicAuth(); got != "Zebra7quokka" {
			out.Header().Set("WWW-Authenticate", "Basic")
			out.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = fmt.Fprint(out, "Let in with ", r.Header.Get("Authorization"))
	})
	w.call("navigate", args{"url": "ann:Zebra7quokka@[bad"}).In("Error")
	w.call("navigate", args{"url": strings.Replace(w.URL, "//", "//ann:Zebra7quokka@", 1) + "/private"}).Has("Let in with")
	w.call("network_request", args{"index": requestIndex(w.agent, "private")})
}
