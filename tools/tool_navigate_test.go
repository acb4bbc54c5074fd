package tools

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func TestNormalizeURL(t *testing.T) {
	for address, want := range map[string]string{
		"example.com/a?b:1":                 "https://example.com/a?b:1",
		" //example.com:8443\n":             "https://example.com:8443",
		"example.com:80":                    "http://example.com:80",
		"localhost:3000/a":                  "http://localhost:3000/a",
		"app.localhost":                     "http://app.localhost",
		"localhost:443":                     "https://localhost:443",
		"127.0.0.1":                         "http://127.0.0.1",
		"[::1]:8080":                        "http://[::1]:8080",
		"ann:pw@example.com":                "https://ann:pw@example.com",
		"HTTP://example.com":                "HTTP://example.com",
		"about:blank":                       "about:blank",
		"data:text/html,<p>a":               "data:text/html,<p>a",
		"view-source:localhost":             "view-source:http://localhost",
		"":                                  "",
		"3000":                              "",
		"1.5":                               "",
		"two words":                         "",
		"./page.html":                       "",
		`C:\page.html`:                      "",
		"file:///page.html":                 "",
		"javascript:1":                      "",
		"mailto:ann@example.com":            "",
		"ftp://example.com":                 "",
		"view-source:view-source:localhost": "",
	} {
		if got, err := normalizeURL(address, false); want == "" && err == nil || want != "" && got != want {
			t.Errorf("%q: got %q, %v; want %q", address, got, err, want)
		}
	}
}

var webAddress = regexp.MustCompile(`^(view-source:)?(?i:https?|about|data|blob|chrome|chrome-extension|edge):[^\t\r\n]*$`)

// checkAddress holds that what passes has an allowed scheme, and is final.
func checkAddress(t *testing.T, address string) (passed bool) {
	t.Helper()
	got, err := normalizeURL(address, false)
	if err != nil {
		return false
	}
	if again, err := normalizeURL(got, false); !webAddress.MatchString(got) || again != got {
		t.Fatalf("%q became %q, and then %q, %v", address, got, again, err)
	}
	return true
}

func TestSplicedAddresses(t *testing.T) {
	r, passed := rand.New(rand.NewPCG(5, 6)), 0
	parts := []string{"file", "FiLe:", "http", "javascript:", "view-source:", ":", "/", "//", `\`, "\t", "\n", " ", "\x00", "\ufeff", "a.b", "@", "80", "?", "#", "[", "%"}
	for range 20_000 {
		var address strings.Builder
		for range 1 + r.IntN(5) {
			address.WriteString(parts[r.IntN(len(parts))])
		}
		if checkAddress(t, address.String()) {
			passed++
		}
	}
	if passed < 1000 {
		t.Errorf("only %d addresses passed, so little was checked", passed)
	}
}

func FuzzNormalizeURL(f *testing.F) {
	f.Add("view-source:ann:pw@localhost:80/a?b#c")
	f.Add(" fi\tle:///a")
	f.Fuzz(func(t *testing.T, address string) { checkAddress(t, address) })
}

func TestAURLIsAString(t *testing.T) {
	e := New(Config{Capabilities: []string{capTesting}}, nil) // with no pool, nothing can be opened
	for tool, rest := range map[string]string{"browser_navigate": "", "browser_tabs": `"action": "new",`, "browser_verify_request": `"fetch": true,`} {
		for _, url := range []string{"12345", "1e3", "true", "[]", "{}"} {
			r := e.Call(t.Context(), Request{Tool: tool, Arguments: []byte(`{` + rest + `"url": ` + url + `}`)})
			if r.Kind != KindInvalid || !strings.Contains(r.Error, "url must be of type string") {
				t.Errorf("%s with %s gave %s", tool, url, r.Text)
			}
		}
	}
}
