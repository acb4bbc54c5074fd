package configuring_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/youmark/pkcs8"
	"software.sslmate.com/src/go-pkcs12"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestRecordingsAreWrittenAtTheEnd(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	a := start(t, dir, `; in INI
		secrets.PIN = hush-hush
		browser.contextOptions.recordHar.path = logs/a.har
		[browser.contextOptions]
		viewport = 640x480
		recordVideo.dir = videos`, nil)
	a.Serve("/app.js", "text/javascript; charset=utf-8", "window.loaded = true")
	a.Serve("/pixel", "image/png", "\x89PNG\xff")
	a.Serve("/api", "text/plain", "answered")
	a.Open(`<script src="/app.js?a=1;2"></script><h1>First</h1>`)
	a.Expect("[innerWidth, navigator.webdriver]", []any{640, false})
	a.Eval(`Promise.all([fetch('/pixel'), fetch('/api', { method: 'POST', body: 'pin=hush' + '-hush' })].map(async (r) => (await r).text()))`)
	a.Do("close", nil)
	a.Open(`<h1>Second</h1>`)
	if err := a.Client.Close(); err != nil {
		t.Fatal(err)
	}

	first := string(must(os.ReadFile(filepath.Join(dir, "logs/a.har"))))
	contains(t, first, "<h1>First</h1>", `"text": "answered"`, `"text": "pin=<secret>PIN</secret>"`, `"text": "iVBOR/8="`, `"size": 20`,
		`"httpVersion": "HTTP/1.1"`, `"mimeType": "text/javascript; charset=utf-8"`, `"value": "1;2"`)
	contains(t, string(must(os.ReadFile(filepath.Join(dir, "logs/a-2.har")))), "<h1>Second</h1>")
	videos := must(filepath.Glob(filepath.Join(dir, "videos/*.mp4")))
	if len(videos) != 2 {
		t.Fatalf("want a video for each browser, got %q\n%s", videos, a.Log())
	}
	for _, video := range videos {
		contains(t, string(must(os.ReadFile(video))), "ftyp", "mdat")
	}
}

func TestClientCertificates(t *testing.T) {
	t.Parallel()
	dir, key := t.TempDir(), must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	issue := func(name string) *x509.Certificate {
		template := &x509.Certificate{Subject: pkix.Name{CommonName: name}, NotAfter: time.Now().Add(time.Hour)}
		return must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, template, template, key.Public(), key))))
	}
	ada, bob, trusted := issue("Ada"), issue("Bob"), x509.NewCertPool()
	trusted.AddCert(ada)
	trusted.AddCert(bob)
	serve := func() *httptest.Server {
		s := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, r.TLS.PeerCertificates[0].Subject.CommonName+" by "+r.Proto)
		}))
		s.EnableHTTP2, s.TLS = true, &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: trusted}
		s.Config.ErrorLog = log.New(io.Discard, "", 0)
		s.StartTLS()
		t.Cleanup(s.Close)
		return s
	}
	one, two, three := serve(), serve(), serve()
	asPEM := func(name, kind string, der []byte) string {
		return write(t, dir, name, string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	asPEM("ada.crt", "CERTIFICATE", ada.Raw)
	asPEM("eve.crt", "CERTIFICATE", issue("Eve").Raw)
	asPEM("locked.key", "ENCRYPTED PRIVATE KEY", must(pkcs8.MarshalPrivateKey(key, []byte("open"), nil)))
	asPEM("plain.key", "PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(key)))
	write(t, dir, "bob.pfx", string(must(pkcs12.Modern.Encode(key, bob, nil, "sesame"))))
	misnamed := strings.Replace(one.URL, "127.0.0.1", "localhost", 1)
	config := fmt.Sprintf(`{"browser": {"contextOptions": {"clientCertificates": [
		{"origin": %q, "certPath": "ada.crt", "keyPath": "locked.key", "passphrase": "open"},
		{"origin": %q, "pfxPath": "bob.pfx", "passphrase": "sesame"},
		{"origin": %q, "certPath": "eve.crt", "keyPath": "plain.key"},
		{"origin": %q, "certPath": "ada.crt", "keyPath": "plain.key"}]}}}`, one.URL, two.URL, three.URL, misnamed)

	a := start(t, dir, config, []string{"SSL_CERT_FILE=" + asPEM("server.crt", "CERTIFICATE", one.Certificate().Raw)})
	a.Do("navigate", args{"url": one.URL}).Has("Ada by HTTP/2.0")
	a.Do("navigate", args{"url": two.URL}).Has("Bob by HTTP/2.0")
	a.Fail("navigate", args{"url": three.URL}, "asks for a client certificate", "clientCertificates")
	a.Fail("navigate", args{"url": misnamed}, "ERR_CERT_COMMON_NAME_INVALID", "--ignore-https-errors")
	a.Open(`<p>Plain sites work beside them</p>`).Has("beside them")

	start(t, dir, "{}", nil, "--ignore-https-errors").Fail("navigate", args{"url": one.URL}, "asks for a client certificate")
}

// playwrightState has the forms in which Playwright saves IndexedDB.
const playwrightState = `{"cookies": [], "origins": [{"origin": %q, "localStorage": [], "indexedDB": [{"name": "db", "version": 3, "stores": [
	{"name": "a", "autoIncrement": true, "keyPath": "id", "records": [
		{"value": {"n": 1, "pin": "<secret>PIN</secret>", "id": 1}},
		{"valueEncoded": {"o": [{"k": "n", "v": 2}, {"k": "d", "v": {"d": "1970-01-01T00:00:00.005Z"}}, {"k": "nan", "v": {"v": "NaN"}},
			{"k": "bi", "v": {"bi": "5"}}, {"k": "r", "v": {"r": {"p": "a", "f": "g"}}}, {"k": "ta", "v": {"ta": {"b": "AQI=", "k": "ui8"}}},
			{"k": "ab", "v": {"ab": {"b": "Aw=="}}}, {"k": "m", "v": {"m": [{"k": 1, "v": 2}], "id": 2}}, {"k": "set", "v": {"s": [1], "id": 3}},
			{"k": "l", "v": {"a": [{"o": [], "id": 5}, {"ref": 5}], "id": 4}}, {"k": "id", "v": 2}], "id": 1}}],
		"indexes": [{"name": "m", "keyPathArray": ["p", "q"], "multiEntry": false, "unique": false}, {"name": "n", "keyPath": "n", "multiEntry": false, "unique": true}]},
	{"name": "b", "autoIncrement": false, "indexes": [], "records": [
		{"keyEncoded": {"d": "1970-01-01T00:00:00.001Z"}, "value": 0}, {"key": "nul", "value": null}, {"key": "und", "valueEncoded": {"v": "undefined"}}]}]}]}]}`

func TestALateStorageStateWithIndexedDB(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	a := start(t, dir, `{"secrets": {"PIN": "hush-hush"}}`, nil, "--caps", "storage", "--storage-state", filepath.Join(dir, "state.json"))
	page := a.Page("/app", `<script>
		const result = (request) => new Promise((resolve) => { request.onsuccess = () => resolve(request.result) });
		const byIndex = async (n) => result((await result(indexedDB.open('db'))).transaction('a').objectStore('a').index('n').get(n))</script>`)
	a.Fail("navigate", args{"url": page}, "storage state", "state.json")
	state := fmt.Sprintf(playwrightState, a.URL)
	write(t, dir, "state.json", state)
	a.Do("navigate", args{"url": page})
	a.Expect(`byIndex(1).then((v) => v.pin.length)`, len("hush-hush"))
	a.Expect(`byIndex(2).then((v) => [v.d.getTime(), v.bi === 5n, v.ta[1], v.m.get(1), v.l[0] === v.l[1]])`, []any{5, true, 2, 2, true})

	a.Do("storage_state", args{"filename": "saved.json"}).Has("indexedDB: true")
	normal := func(text []byte) string {
		var value any
		if err := json.Unmarshal(text, &value); err != nil {
			t.Fatal(err)
		}
		return string(must(json.Marshal(value)))
	}
	if got, want := normal(must(os.ReadFile(filepath.Join(a.Dir, "saved.json")))), normal([]byte(state)); got != want {
		t.Errorf("saved\n%s\nwant\n%s", got, want)
	}

	// The page still has the database open.
	write(t, a.Dir, "empty.json", "{}")
	a.Do("set_storage_state", args{"filename": "empty.json"})
	a.Expect(`indexedDB.databases()`, []any{})
}
