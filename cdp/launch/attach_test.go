package launch

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
)

func TestUsualProfiles(t *testing.T) {
	env := map[string]string{"HOME": "/home", "LOCALAPPDATA": "/local"}
	for _, c := range []struct{ browser, goos, want string }{
		{"chrome", "linux", "/home/.config/google-chrome"},
		{"", "linux", "/home/snap/chromium/common/chromium"},
		{"MSEdge", "darwin", "/home/Library/Application Support/Microsoft Edge"},
		{"", "windows", "/local/Google/Chrome/User Data"},
	} {
		dirs := profilesOf(c.browser, c.goos, func(name string) string { return env[name] })
		if !slices.Contains(dirs, filepath.FromSlash(c.want)) || c.browser != "" && len(dirs) > 2 {
			t.Errorf("%q on %s: got %q, want %s", c.browser, c.goos, dirs, c.want)
		}
	}
}

func TestAttachReadsThePortFile(t *testing.T) {
	const socket = "ws://127.0.0.1:9222/devtools/browser/a-1"
	for text, want := range map[string]string{
		"9222\n/devtools/browser/a-1": socket, "\uFEFF 9222 \r\n/devtools/browser/a-1\r\n": socket,
		"": "", "9222": "", "example.test:9222\n/devtools/browser/a": "", "9222\n/other": "",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, portFile), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if got, err := socketOf(dir); (err != nil) != (want == "") || err == nil && got.String() != want {
			t.Errorf("%q: got %v, %v, want %q", text, got, err, want)
		}
	}
}
