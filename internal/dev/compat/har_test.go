//go:build compat

package compat_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/peers"
)

// harSchema compiles the published schema of HAR 1.2.
func harSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	published, cache := peers.Package{Name: "har-schema", Version: "2.0.0"}, filepath.Join(filepath.Dir(modules), "har")
	if err := peers.Install(t.Context(), cache, published); err != nil {
		t.Fatal(err)
	}
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	schema, err := compiler.Compile(filepath.Join(published.Dir(cache), "lib", "har.json"))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestHARFilesFitThePublishedSchema(t *testing.T) {
	schema, dir := harSchema(t), t.TempDir()
	config := filepath.Join(dir, "config.ini")
	if err := os.WriteFile(config, []byte("browser.contextOptions.recordHar.path = recorded.har"), 0o600); err != nil {
		t.Fatal(err)
	}
	a := browsertest.Start(t, "--caps", "devtools", "--config", config)
	a.Handle("/moved", http.RedirectHandler("/pixel?a=1;2&b", http.StatusFound))
	a.Serve("/pixel", "image/png", "\x89PNG\xff")
	a.Do("start_tracing", nil)
	a.Open(`<img src="/moved">`)
	a.Eval(`Promise.allSettled([fetch('/status/500', { method: 'POST', body: 'text' }), fetch('/pixel', { method: 'PUT', body: new Uint8Array([255]) }),
		fetch('/hang', { signal: AbortSignal.timeout(50) })])`)
	a.Do("stop_tracing", args{"filename": "traced.har"})
	a.Do("close", nil)
	for _, path := range []string{filepath.Join(dir, "recorded.har"), filepath.Join(a.Dir, "traced.har")} {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		browsertest.Text(t, string(text)).Has("/moved", "/status/500", "/hang")
		for content, valid := range map[string]bool{string(text): true, strings.ReplaceAll(string(text), `"httpVersion"`, `"_version"`): false} {
			log, err := jsonschema.UnmarshalJSON(strings.NewReader(content))
			if err == nil {
				err = schema.Validate(log)
			}
			if (err == nil) != valid {
				t.Errorf("%s: want valid to be %v, got %v", path, valid, err)
			}
		}
	}
}
