package capabilities

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// bundle has a function of its own on the first line, and a package's on the second.
func bundle(name string) string {
	return fmt.Sprintf("function %[1]s(){lib%[1]s()}\nfunction lib%[1]s(){throw new Error('no %[1]s')}\n", name)
}

func mapOf(name string, line rune) string {
	return fmt.Sprintf(`{"version":3,"sources":["../src/%s.ts","../vendor/lib.ts"],"ignoreList":[1],"mappings":"AA%cA;ACAA"}`, name, line)
}

func TestSourceMaps(t *testing.T) {
	t.Parallel()
	a := start(t)
	const script, line5, line9 = "text/javascript", 'I', 'Q'
	var fetched atomic.Int32
	a.HandleFunc("/js/linked.map", func(w http.ResponseWriter, _ *http.Request) {
		line := line5
		if fetched.Add(1) > 1 {
			line = line9
		}
		_, _ = fmt.Fprint(w, mapOf("linked", line))
	})
	a.Serve("/js/linked.js", script, bundle("linked")+"//# sourceMappingURL=linked.map")
	a.Serve("/js/inline.js", script, bundle("inline")+"//# sourceMappingURL=data:application/json;base64,"+base64.StdEncoding.EncodeToString([]byte(mapOf("inline", line5))))
	a.HandleFunc("/js/header.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("SourceMap", "indexed.map")
		_, _ = fmt.Fprint(w, "\n"+bundle("header"))
	})
	a.Serve("/js/indexed.map", "application/json", `{"version":3,"sections":[{"offset":{"line":1,"column":0},"map":`+mapOf("header", line5)+`}]}`)
	a.Serve("/js/bad.js", script, bundle("bad")+"//# sourceMappingURL=/status/200")
	a.Serve("/js/missing.js", script, bundle("missing")+"//# sourceMappingURL=/status/404")
	a.Serve("/js/huge.js", script, bundle("huge")+"//# sourceMappingURL=huge.map")
	a.Serve("/js/huge.map", "application/json", mapOf("huge", line5)+strings.Repeat(" ", 64<<20)) // good, but for its size
	page := "<script>setInterval(() => { debugger }, 1)</script>"
	for _, name := range (list{"linked", "inline", "header", "bad", "missing", "huge"}) {
		page += fmt.Sprintf(`<script src=/js/%[1]s.js></script><button id=_%[1]s onclick=%[1]s()>%[1]s</button>`, name)
	}
	url := a.Page("/app", page)
	a.goTo(url)
	if fetched.Load() != 0 {
		t.Error("a map was fetched before any error")
	}
	for _, name := range (list{"linked", "inline", "header", "linked"}) {
		a.Click("#_" + name).In("Events").Has(fmt.Sprintf("Uncaught Error: no %[1]s @ src/%[1]s.ts:5", name))
	}
	for _, name := range (list{"bad", "missing"}) {
		a.Click("#_"+name).In("Events").Has("Error: no "+name).Lacks(" @ ", "Request failed")
	}
	a.Do("console_messages", nil).Has("at linked (src/linked.ts:5:1)", "/js/bad.js:2").Lacks("vendor", "liblinked")
	a.Do("network_requests", args{"static": true}).Lacks(".map")

	a.goTo(url)
	a.Click("#_linked").Has("src/linked.ts:9")
	a.Do("console_messages", args{"all": true}).Has("src/linked.ts:5", "src/linked.ts:9")
	a.Click("#_huge").In("Events").Has("Error: no huge").Lacks(" @ ") // last, as it may slow the other maps
}

func TestSourceMapsKeepToAllowedOrigins(t *testing.T) {
	t.Parallel()
	a := start(t, "--allowed-origins", "http://localhost:*")
	a.HandleFunc("/outside.map", func(http.ResponseWriter, *http.Request) { t.Error("a map was fetched from a blocked origin") })
	a.Handle("/moved.map", http.RedirectHandler(a.CrossURL+"/outside.map", http.StatusFound))
	var page string
	for name, address := range map[string]string{"direct": a.CrossURL + "/outside.map", "moved": "/moved.map", "near": a.Serve("/near.map", "application/json", mapOf("near", 'I'))} {
		page += "<script src=" + a.Serve("/"+name+".js", "text/javascript", bundle(name)+name+"()\n//# sourceMappingURL="+address) + "></script>"
	}
	a.Open(page).In("Events").Has("no direct", "no moved", "no near @ src/near.ts:5")
}

func TestIssues(t *testing.T) {
	t.Parallel()
	a := start(t, "--ignore-https-errors", "--config", write(t, t.TempDir(), "config.json",
		`{"browser": {"launchOptions": {"args": ["--host-resolver-rules=MAP plain.test 127.0.0.1"]}}}`))
	a.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Set-Cookie", "sid=hunter2; SameSite=None")
	})
	a.Open(`<meta http-equiv=Content-Security-Policy content="img-src 'none'">
		<button onclick="fetch('/login'); new Image().src = '/logo.png'">Go</button>`)
	// Issues come by another way than the page's work, and may be in the next reply.
	var told string
	clickUntil := func(issues int) {
		for i := 0; i < 50 && strings.Count(told, "Issue: ") < issues; i++ {
			told += a.Click("button").Text
		}
		told += a.Click("button").Text
	}
	clickUntil(2)

	// Chrome trusts loopback by its usual names.
	plain := strings.Replace(a.URL, "localhost", "plain.test", 1) + "/data"
	a.HandleFunc("/data", func(http.ResponseWriter, *http.Request) { t.Error("mixed content was loaded") })
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = fmt.Fprintf(w, `<!doctype html><button onclick="fetch('%s').catch(() => {})">Go</button>`, plain)
	}))
	t.Cleanup(secure.Close)
	a.goTo(secure.URL)
	clickUntil(3)
	for text, want := range map[string]int{
		`Issue: The cookie "sid" was not accepted from ` + a.URL + "/login: SameSite=None needs Secure": 1,
		"Issue: The Content Security Policy's img-src blocked " + a.URL + "/logo.png":                   1,
		"Issue: Mixed content: an HTTPS page may not load " + plain:                                     1,
		"Console error": 0, "hunter2": 0,
	} {
		if got := strings.Count(told, text); got != want {
			t.Errorf("%q came %d times:\n%.2000s", text, got, told)
		}
	}
}
