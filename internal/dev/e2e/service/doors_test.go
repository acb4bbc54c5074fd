package service_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/axwright/axwright/internal/dev/browsertest"
)

func TestDoors(t *testing.T) {
	t.Parallel()
	tokens := write(t, filepath.Join(t.TempDir(), "tokens"), "\uFEFF# callers\r\nada = ada-token \r\nbob bob-token\r\n")
	s := start(t, append(noBrowser, "--auth-token-file", tokens, "--auth-token", "single", "--cors-origins", "https://App.example/",
		"--max-body-bytes", "1000", "--max-upload-bytes", "10", "--require-metadata", "test_case_id, step_number")...)

	for _, request := range []string{"POST /mcp", "GET /mcp", "DELETE /mcp", "GET /sse", "POST /sse", "POST /v1/execute", "GET /v1/files", "PUT /v1/files/a", "DELETE /v1/session", "GET /ui"} {
		s.do(t, request, "").is(401).has("WWW-Authenticate", "Bearer .*")
		s.do(t, request, "", "Authorization: Bearer ada").is(401, "not valid")
		s.do(t, request, "", ada, "Host: rebound.example").is(403, "--allowed-hosts")
		for _, origin := range []string{"https://other.example", "null", "http://localhost:1"} {
			s.do(t, request, "", ada, "Origin: "+origin).is(403, "--cors-origins")
		}
	}
	for _, header := range []string{"Authorization: bearer single", "Authorization: Basic " + base64.StdEncoding.EncodeToString([]byte("me:bob-token")), "Origin: " + s.url, "Host: [::1]:1"} {
		s.do(t, "POST /mcp/", initialize, ada, header).is(200)
	}
	for _, path := range []string{"/health", "/v1/health", "/livez"} {
		s.do(t, "GET "+path, "", "Host: 192.0.2.1").is(200)
	}
	s.do(t, "GET /v1/execute", "", ada).is(405).has("Allow", "POST")

	const app = "Origin: https://app.example"
	s.do(t, "OPTIONS /mcp", "", app, "Access-Control-Request-Method: POST", "Access-Control-Request-Headers: authorization").
		is(204).has("Access-Control-Allow-Origin", "https://app.example").has("Access-Control-Allow-Headers", "authorization")
	s.do(t, "POST /mcp", initialize, ada, app).is(200).has("Access-Control-Expose-Headers", ".*Mcp-Session-Id.*")

	large := strings.Repeat(" ", 1000) + initialize
	s.do(t, "POST /mcp", large, ada).is(413, "--max-body-bytes")
	s.do(t, "POST /v1/execute", large, ada).is(413)
	unsized, _ := http.NewRequest(http.MethodPut, s.url+"/v1/files/big?session=a", io.MultiReader(strings.NewReader(large))) // the address is valid
	unsized.SetBasicAuth("", "ada-token")
	res, err := s.client.Do(unsized)
	if err != nil || res.StatusCode != http.StatusRequestEntityTooLarge {
		t.Fatalf("an upload with no length: %v, %v", res, err)
	}
	res.Body.Close()
	s.do(t, "GET /v1/files?session=a", "", ada).is(200, `"files":[]`)
	for i := range 10 {
		s.do(t, fmt.Sprintf("PUT /v1/files/%d?session=a", i), "0123456789", ada).is(201)
	}
	s.do(t, "PUT /v1/files/more?session=a", "0", ada).is(413, "takes no more")

	s.do(t, "POST /v1/execute", script("", args{"action": "close", "metadata": args{"test_case_id": "T1"}}), ada).is(400, "lacks step_number")
	s.do(t, "POST /v1/execute", script("", args{"action": "close", "metadata": args{"test_case_id": "T1", "step_number": 0}}), ada).is(200, `"test_case_id":"T1"`)

	write(t, tokens, "bob:bob-token\n")
	browsertest.Eventually(t, "the token is revoked", func() bool { return s.do(t, "POST /mcp", initialize, ada).status == 401 })
	s.do(t, "POST /mcp", initialize, bob).is(200)
}

func TestRateLimit(t *testing.T) {
	t.Parallel()
	tokens := write(t, filepath.Join(t.TempDir(), "tokens"), "ada:ada-token\nbob:bob-token")
	s := start(t, append(noBrowser, "--auth-token-file", tokens, "--rate-limit", "1")...)
	id := s.handshake(t, ada)
	s.do(t, "POST /v1/execute", "", ada).is(429).has("Retry-After", `[1-9]\d?`)
	s.do(t, "POST /mcp", toolCall("close", nil), ada, id).is(429)
	s.do(t, "POST /mcp", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}}`, ada, id).is(202)
	s.do(t, "DELETE /mcp", "", ada, id).is(200)
	s.do(t, "GET /health", "", ada).is(200)
	s.handshake(t, bob)
}

func TestHealthWithoutABrowser(t *testing.T) {
	t.Parallel()
	missing := filepath.Join(t.TempDir(), "no-browser")
	s := start(t, "--executable-path", missing)
	browsertest.Eventually(t, "health has the cause", func() bool {
		return strings.Contains(s.do(t, "GET /health", "").is(503, "unavailable").body, "no browser can be started")
	})
	s.do(t, "GET /livez", "").is(200)
	s.do(t, "POST /v1/execute", script("", args{"action": "goto", "url": "about:blank"})).is(200, `"kind":"fatal"`)
}

// issue writes a self-signed certificate, and returns it.
func issue(t *testing.T, dir string, life time.Duration) *x509.Certificate {
	t.Helper()
	public, private, keyErr := ed25519.GenerateKey(nil)
	template := &x509.Certificate{DNSNames: []string{"localhost"}, NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(life)}
	der, certErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, encodeErr := x509.MarshalPKCS8PrivateKey(private)
	cert, parseErr := x509.ParseCertificate(der)
	if err := errors.Join(keyErr, certErr, encodeErr, parseErr); err != nil {
		t.Fatal(err)
	}
	write(t, filepath.Join(dir, "cert"), string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})))
	write(t, filepath.Join(dir, "key"), string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})))
	return cert
}

func TestTLS(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := issue(t, dir, 24*time.Hour)
	s := start(t, append(noBrowser, "--tls-cert", filepath.Join(dir, "cert"), "--tls-key", filepath.Join(dir, "key"))...)
	serves := func(cert *x509.Certificate) bool {
		roots := x509.NewCertPool()
		roots.AddCert(cert)
		s.client = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true, ForceAttemptHTTP2: true}}
		a, err := s.try(t.Context(), http.MethodGet, "/metrics", "")
		return err == nil && strings.Contains(a.body, fmt.Sprint("mcp_tls_certificate_expiry_timestamp_seconds ", float64(cert.NotAfter.Unix())))
	}
	if !serves(first) || !strings.Contains(s.log(), "expires soon") {
		t.Fatal("the first certificate is not served, or not warned about")
	}
	s.handshake(t)
	s.do(t, "PUT /v1/files/a?session=a", "a").is(201, "https://localhost")

	write(t, filepath.Join(dir, "key"), "half written")
	browsertest.Eventually(t, "a broken key leaves the old pair", func() bool { return serves(first) && strings.Contains(s.log(), "could not reload") })
	second := issue(t, dir, 90*24*time.Hour)
	browsertest.Eventually(t, "the second certificate is served", func() bool { return serves(second) })
}

func TestBadSettings(t *testing.T) {
	t.Parallel()
	for want, flags := range map[string][]string{
		"--allow-unauthenticated": {"--host", "0.0.0.0"},
		"port in --port":          {"--host", "localhost:80"},
		"go together":             {"--tls-cert", "a"},
		"--cors-origins takes":    {"--cors-origins", "example.com"},
		"--allowed-hosts takes":   {"--allowed-hosts", "http://example.com"},
		"--replica must":          {"--replica", "a.b"},
		"holds no token":          {"--auth-token-file", write(t, filepath.Join(t.TempDir(), "tokens"), "# none\n")},
	} {
		cmd := exec.CommandContext(t.Context(), browsertest.Binary(), slices.Concat([]string{"--port", "0"}, flags)...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(string(out), want) {
			t.Errorf("%v: %v: %s", flags, cmd.ProcessState, out)
		}
	}
}
