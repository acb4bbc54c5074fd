package capabilities

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestCookiesAndWebStorage(t *testing.T) {
	t.Parallel()
	a := start(t)
	a.Fail("cookie_set", args{"name": "a", "value": "1"}, "domain")
	a.Fail("localstorage_list", nil, "browser_navigate")
	a.Open(`<p>Shop`)
	a.Do("cookie_set", args{"name": "a", "value": "1"})
	a.Do("cookie_set", args{"name": "sid", "value": "7", "httpOnly": true, "expires": 2100000000})
	a.Do("cookie_set", args{"name": "a", "value": "2", "domain": ".shop.example", "path": "/p", "secure": true, "sameSite": "None"})
	a.Expect("document.cookie", "a=1")
	a.Do("cookie_list", args{"domain": "shop.example"}).Has("a=2 (domain: .shop.example, path: /p)").Lacks("a=1")
	a.Do("cookie_get", args{"name": "sid"}).Has("sid=7", "httpOnly: true", "expires: 20")
	a.Fail("cookie_set", args{"name": "__Host-x", "value": "1", "domain": "shop.example"}, "refused")
	a.Fail("cookie_set", args{"name": "x", "value": "1; Path=/"}, "semicolon")
	a.Do("cookie_delete", args{"name": "a", "domain": "localhost"}).Has("removed: 1")
	a.Expect("document.cookie", "")
	a.Do("cookie_clear", nil).Has("removed: 2")
	a.Do("cookie_list", nil).Has("No cookies")

	for _, area := range (list{"localStorage", "sessionStorage"}) {
		tool := strings.ToLower(area)
		a.Do(tool+"_set", args{"key": "length", "value": "x\n### Error"})
		a.Do(tool+"_set", args{"key": "empty", "value": ""})
		a.Expect(area+".getItem('length')", "x\n### Error")
		a.Do(tool+"_list", nil).Has("empty=\nlength=\"x").Lacks("\n### Error")
		a.Do(tool+"_delete", args{"key": "length"}).Has("removed: 1")
		a.Do(tool+"_get", args{"key": "length"}).Has("no key")
		a.Do(tool+"_clear", nil).Has("removed: 1")
		a.Expect(area+".length", 0)
	}
}

func TestStorageState(t *testing.T) {
	t.Parallel()
	secrets := write(t, t.TempDir(), "env", "TOKEN=tok-5f1e9c")
	a := start(t, "--secrets", secrets)
	var strayed atomic.Int32
	a.HandleFunc("/.axwright-blank", func(http.ResponseWriter, *http.Request) { strayed.Add(1) })
	const state = "[document.cookie, JSON.stringify(localStorage)]"
	home, other := a.Page("/app", `<p>App`), a.CrossURL+"/app"
	a.goTo(other)
	a.Eval(`(localStorage.far = 'żółć', document.cookie = 'b=2')`)
	a.goTo(home)
	a.Eval(`(localStorage.token = 'Bearer tok-' + '5f1e9c', document.cookie = 'a=1')`)
	a.Do("storage_state", args{"filename": "state.json"}).Has("Cookies: 2", "local storage: 2", "same --secrets").Lacks("Open tabs")
	saved := a.read("state.json")
	if strings.Contains(saved, "tok-5f1e9c") {
		t.Errorf("the file has the secret:\n%s", saved)
	}
	restored := func(a agent) {
		t.Helper()
		a.goTo(other)
		a.Expect(state, list{"b=2", `{"far":"żółć"}`})
		a.goTo(home)
		a.Expect("[document.cookie, localStorage.length, localStorage.token === 'Bearer tok-' + '5f1e9c']", []any{"a=1", 1, true})
	}

	// A bad file changes nothing.
	for content, want := range map[string]string{
		"{\n\"cookies\": [,]}":                     "line 2",
		`{"cookies": [{"name": "x"}]}`:             "domain",
		`{"cookies": [{"name": 1}]}`:               "cookies.name",
		`{"name": "package"}`:                      "no cookies and no origins",
		`{"origins": [{"origin": "example.com"}]}`: "origin 1",
	} {
		write(t, a.Dir, "bad.json", content)
		a.Fail("set_storage_state", args{"filename": "bad.json"}, "bad.json", want)
	}
	restored(a)

	write(t, a.Dir, "odd.json", fmt.Sprintf(`{"cookies": [{"name": "old", "value": "1", "url": %q, "expires": 5}, {"name": "new", "value": "1", "url": %[1]q}],
		"origins": [{"origin": %[1]q, "localStorage": [], "indexedDB": [{}]}]}`, a.URL))
	a.Do("set_storage_state", args{"filename": "odd.json"}).Has(`expired: "old"`).Lacks("passed over")
	a.Expect(state, list{"new=1", "{}"})
	a.goTo(other)
	a.Expect(state, list{"", "{}"})

	windows, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(saved, "\n", " \r\n"))
	if err != nil {
		t.Fatal(err)
	}
	write(t, a.Dir, "windows.json", windows)
	a.Do("set_storage_state", args{"filename": "windows.json"})
	restored(a)

	b := start(t, "--secrets", secrets, "--storage-state", filepath.Join(a.Dir, "windows.json"))
	restored(b)
	b.Do("tabs", args{"action": "new", "isolatedContext": "second"}).Lacks("- 2:")
	restored(b)
	b.Do("navigate", args{"url": other, "session": "third"})
	b.Do("localstorage_get", args{"key": "far", "session": "third"}).Has("far=żółć")
	if n := strayed.Load(); n != 0 {
		t.Errorf("the server was asked %d times", n)
	}
}
