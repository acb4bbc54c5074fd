package ship

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/cft"
	"github.com/axwright/axwright/internal/cft/cfttest"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

func write(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

// mirrorEnv is the environment of a user with an empty cache, whose mirror has
// wrappers of the browser under test. They set a user agent that names them.
func mirrorEnv(t *testing.T) []string {
	path := browsertest.BrowserPath(t)
	m := cfttest.NewMirror(t)
	for _, b := range []cft.Binary{cft.Chrome, cft.HeadlessShell} {
		m.Publish(cfttest.Stable, cft.Platform(), string(b), cfttest.Zip(t, cfttest.File{
			Name: b.Executable(cft.Platform()), Mode: 0o755,
			Content: "#!/bin/sh\nexec '" + path + "' --headless --user-agent=downloaded-" + string(b) + ` "$@"`,
		}))
	}
	return []string{"XDG_CACHE_HOME=" + t.TempDir(), cft.MirrorVariable + "=" + m.URL}
}

func TestInstallThenDoctor(t *testing.T) {
	t.Parallel()
	env := mirrorEnv(t)
	run(t, env, []string{"doctor", "--browser", "chrome-for-testing"}, 1, "FAIL  browser", "`axwright install`", "Not ready")
	run(t, env, []string{"install", "--release", "beta"}, 1, "has no chrome "+cfttest.Beta)
	run(t, env, []string{"install", "--mirror", "ftp://localhost"}, 1, "http or https")
	run(t, env, []string{"install", "firefox"}, 2, "headless-shell")
	run(t, env, []string{"install", "headless-shell"}, 0, "Downloading chrome-headless-shell "+cfttest.Stable, "is installed")
	out := run(t, env, []string{"install", "headless-shell"}, 0, "already installed")
	_, path, _ := strings.Cut(out, "\n")
	run(t, env, []string{"doctor", "--headless"}, 0,
		"ok    browser        "+path, "ok    launch", "sandbox", "fonts", "shared memory", "ok    temp folder", "ok    output folder", "Ready.")
}

func TestInstallTool(t *testing.T) {
	t.Parallel()
	a := browsertest.StartWith(t, mcpclient.Options{Env: mirrorEnv(t), Args: []string{"--browser", "chrome-for-testing", "--headless", "--isolated"}})
	a.Fail("navigate", browsertest.Args{"url": a.URL}, "axwright install")
	a.Do("install", nil).Has("Installed Chrome for Testing " + cfttest.Stable)
	a.Open("<h1>Hello</h1>").Has(`heading "Hello"`)
	a.Expect("navigator.userAgent", "downloaded-chrome")
	a.Do("install", nil).Has("already installed")

	a = browsertest.StartWith(t, mcpclient.Options{Env: mirrorEnv(t), Args: []string{"--executable-path", filepath.Join(t.TempDir(), "missing")}})
	a.Fail("install", nil, "would not help", "--executable-path")
}

func TestDoctorNamesFixes(t *testing.T) {
	t.Parallel()
	broken := write(t, "#!/bin/sh\necho 'error while loading shared libraries: libnss3.so' >&2; exit 127")
	run(t, nil, []string{"doctor", "--executable-path", broken, "--output-dir", filepath.Join(broken, "out")}, 1,
		"FAIL  launch", "A system library is missing", "FAIL  output folder", "another --output-dir", "2 of the checks failed")

	// A machine without the emoji font.
	fonts := write(t, `<fontconfig><dir>/usr/share/fonts</dir><cachedir>/var/cache/fontconfig</cachedir><selectfont>
		<rejectfont><glob>*Noto*</glob><glob>*noto*</glob></rejectfont></selectfont></fontconfig>`)
	run(t, []string{"FONTCONFIG_FILE=" + fonts}, append(browsertest.BrowserFlags(), "doctor"), 0, "warn  fonts", "fonts-noto-color-emoji")
}

func TestHealth(t *testing.T) {
	t.Parallel()
	var status atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, "asked for "+r.URL.Path, int(status.Load()))
	}))
	defer server.Close()
	env := []string{"AXWRIGHT_HOST=0.0.0.0", "AXWRIGHT_PORT=" + strings.TrimPrefix(server.URL, "http://127.0.0.1:")}
	status.Store(http.StatusOK)
	run(t, env, []string{"health"}, 0, "asked for /health")
	status.Store(http.StatusServiceUnavailable)
	run(t, env, []string{"health"}, 1, "503")
	run(t, nil, []string{"health"}, 2, "--port")
}

func TestBashCompletion(t *testing.T) {
	t.Parallel()
	script := write(t, run(t, nil, []string{"completion", "bash"}, 0))
	for line, want := range map[string][]string{
		"axwright doc":                 {"doctor"},
		"axwright install --mir":       {"--mirror"},
		"axwright install head":        {"headless-shell"},
		"axwright --snapshot-mode f":   {"file", "full"},
		"axwright --executable-path /": nil, // which leaves it to the shell's file names
	} {
		out, err := exec.CommandContext(t.Context(), "bash", "-c",
			`source "$1"; COMP_LINE="$2 more" COMP_POINT=${#2}; _axwright "$3"; echo "${COMPREPLY[@]}"`, "bash", script, line, browsertest.Binary()).CombinedOutput()
		if got := slices.Sorted(strings.FieldsSeq(string(out))); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q completes to %q (%v), want %q", line, got, err, want)
		}
	}
}
