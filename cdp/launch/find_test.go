package launch

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/axwright/axwright/internal/remedy"
)

func TestFind(t *testing.T) {
	dir := t.TempDir()
	for _, variable := range []string{"PATH", "XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, dir)
	}
	// Keep to PATH, so that the machine's own browsers stay out of the test.
	installed := products
	t.Cleanup(func() { products = installed })
	products = nil
	for _, p := range installed {
		products = append(products, product{name: p.name, commands: p.commands[:min(1, len(p.commands))]})
	}

	_, err := Find("", true)
	wantError(t, err, "no Chrome, Chromium or Edge", "`axwright install`")
	wantRemedy(t, err, remedy.NameExecutable)
	_, err = Find("chrome-beta", true)
	wantError(t, err, "chrome-beta was not found", "google.com/chrome/beta")

	for _, test := range []struct {
		install, browser string
		headless         bool
		want             string
	}{
		{"chromium-headless-shell", "", false, "chromium-headless-shell"},
		{"microsoft-edge-stable", "", false, "microsoft-edge-stable"},
		{"chromium", "", false, "chromium"},
		{"chromium", "", true, "chromium-headless-shell"},
		{"chromium", "chromium", true, "chromium"},
		{"chromium", "Edge", true, "microsoft-edge-stable"},
	} {
		if err := os.WriteFile(filepath.Join(dir, test.install), nil, 0o755); err != nil {
			t.Fatal(err)
		}
		if got, err := Find(test.browser, test.headless); err != nil || got != filepath.Join(dir, test.want) {
			t.Errorf("Find(%q, %v) = %q, %v; want %s", test.browser, test.headless, got, err, test.want)
		}
	}
}

func TestPlacesOnOtherSystems(t *testing.T) {
	t.Setenv("ProgramFiles", `C:\Program Files`)
	chrome, err := candidates("chrome", false)
	if err != nil {
		t.Fatal(err)
	}
	for goos, want := range map[string]string{
		"darwin":  "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"windows": `C:\Program Files\Google\Chrome\Application\chrome.exe`,
	} {
		if got := chrome[0].places(goos); !slices.Contains(got, want) {
			t.Errorf("places on %s = %q", goos, got)
		}
	}
}

func TestInstallAdviceOnMacOS(t *testing.T) {
	if how := howToInstall("chromium", "darwin"); !strings.Contains(how, "--cask google-chrome") || strings.Contains(how, "--cask chromium") {
		t.Errorf("advice = %q", how)
	}
}
