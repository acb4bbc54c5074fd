//go:build clients

package service_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/axwright/axwright/internal/dev/browsertest"
	"github.com/axwright/axwright/internal/dev/peers"
)

var (
	sdk         = peers.Package{Name: "@modelcontextprotocol/sdk", Version: "1.32.3"}
	conformance = peers.Package{Name: "@modelcontextprotocol/conformance", Version: "0.1.16"}
)

// scenarios are those that need none of the conformance suite's own test
// tools, resources and prompts on the server.
var scenarios = []string{
	"server-initialize", "ping", "logging-set-level", "tools-list", "resources-list", "prompts-list",
	"server-sse-multiple-streams", "dns-rebinding-protection",
}

func node(t *testing.T, dir string, arguments ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "node", arguments...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("node %v: %v\n%s", arguments, err, out)
	}
	return string(out)
}

func TestClients(t *testing.T) {
	cache, err := filepath.Abs("../../../../.cache/clients")
	if err == nil {
		err = peers.Install(t.Context(), cache, sdk, conformance)
	}
	source, readErr := os.ReadFile("testdata/sdk.mjs")
	if err != nil || readErr != nil {
		t.Fatal(err, readErr)
	}
	s := start(t)
	page := browsertest.NewSite(t).Page("/", `<button onclick="this.textContent = 'Done'">Go</button>`)
	program := write(t, filepath.Join(cache, "sdk.mjs"), string(source)) // beside node_modules
	for name, target := range map[string][]string{
		"http": {s.url + "/mcp"}, "sse": {s.url + "/sse"}, "stdio": slices.Concat([]string{browsertest.Binary(), "--isolated"}, browsertest.BrowserFlags()),
	} {
		t.Run("sdk/"+name, func(t *testing.T) { node(t, t.TempDir(), append([]string{program, name, page}, target...)...) })
	}

	if major, _ := strconv.Atoi(node(t, cache, "-e", "process.stdout.write(process.versions.node.split('.')[0])")); major < 22 {
		t.Fatalf("the conformance suite needs Node.js 22 or later on the PATH, not %d", major)
	}
	passed := regexp.MustCompile(`Passed: [1-9]\d*/\d+, 0 failed`)
	for _, scenario := range scenarios {
		t.Run("conformance/"+scenario, func(t *testing.T) {
			out := node(t, t.TempDir(), filepath.Join(conformance.Dir(cache), "dist", "index.js"), "server", "--url", s.url+"/mcp", "--scenario", scenario)
			if !passed.MatchString(out) {
				t.Fatal(out)
			}
			t.Log(passed.FindString(out))
		})
	}
}
