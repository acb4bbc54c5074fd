//go:build unix

package cft

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAdmitSandbox(t *testing.T) {
	dir := t.TempDir()
	program := filepath.Join(dir, "chrome.exe")
	if warning := admitSandbox(t.Context(), program); warning != "" {
		t.Errorf("with no setup.exe: %s", warning)
	}
	for code, fails := range map[string]bool{"78": false, "79": true} {
		setup := "#!/bin/sh\n[ \"$1\" = '--configure-browser-in-directory=" + dir + "' ] && exit " + code
		if err := os.WriteFile(filepath.Join(dir, "setup.exe"), []byte(setup), 0o700); err != nil {
			t.Fatal(err)
		}
		if warning := admitSandbox(t.Context(), program); (warning != "") != fails || fails && !strings.Contains(warning, code) {
			t.Errorf("exit code %s: warning %q", code, warning)
		}
	}
}
