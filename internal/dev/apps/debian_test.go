//go:build apps

package apps

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// debianRoot holds the files of the application's Debian packages.
func (s *site) debianRoot() string { return filepath.Join(s.programs, "debian") }

// unpackDebian unpacks packages beside the system's: installing them would need root and start services.
func (s *site) unpackDebian() {
	stamp, wanted := filepath.Join(s.debianRoot(), "installed"), strings.Join(s.app.debian, " ")
	if have, _ := os.ReadFile(stamp); string(have) == wanted {
		return
	}
	s.t.Logf("unpacking %s", wanted)
	const script = `root=$1; shift; apt-get download "$@" && for deb in *.deb; do dpkg-deb -x "$deb" "$root" || exit; done`
	cmd := exec.CommandContext(s.t.Context(), "sh", append([]string{"-c", script, "sh", s.debianRoot()}, s.app.debian...)...)
	cmd.Dir = s.t.TempDir()
	if out, err := cmd.CombinedOutput(); err != nil {
		s.t.Fatalf("%s needs the package lists of Debian 12 (apt-get update): %v\n%s", s.app.name, err, out)
	}
	must(s.t, os.WriteFile(stamp, []byte(wanted), 0o600))
}
