//go:build deploy && linux

package deploytest

import (
	"bytes"
	"fmt"
	"image/png"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/axwright/axwright/internal/app/mcpclient"
	"github.com/axwright/axwright/internal/dev/browsertest"
)

// gather builds an image's root as the Dockerfile does, and logs its size.
func gather(t *testing.T, target string, parts ...string) container {
	if os.Geteuid() != 0 {
		t.Fatal("namespaces and chroot need root: run make test-image")
	}
	root := t.TempDir()
	for _, part := range parts {
		output(t, command(nil, "sh", "deploy/image/gather.sh", part, root))
	}
	measure := func(what string) {
		var size, packed float64
		must(fmt.Sscan(output(t, command(nil, "sh", "-c", `du -sb "$0" | cut -f1; tar -C "$0" -cz . | wc -c`, root)), &size, &packed))(t)
		t.Logf("%s, %s: %.1f MB, %.1f MB gzipped", target, what, size/1e6, packed/1e6)
	}
	measure("gathered")
	output(t, command([]string{"CGO_ENABLED=0"}, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags", "-s -w", "-o", filepath.Join(root, "usr/bin/axwright"), "./cmd/axwright"))
	measure("with axwright")
	check(t, os.Chmod(root, 0o755))

	for _, program := range must(filepath.Glob(filepath.Join(root, "*/*bin/*")))(t) {
		if name := filepath.Base(program); name != "axwright" && name != "chromium-headless-shell" {
			t.Errorf("the image has the program %s", name)
		}
	}
	return fromDockerfile(t, target, root).with("AXWRIGHT_HOST=127.0.0.1", "AXWRIGHT_PORT="+freePort(t), "AXWRIGHT_AUTH_TOKEN="+token)
}

func (c container) url() string {
	i := slices.IndexFunc(c.Env, func(v string) bool { return strings.HasPrefix(v, "AXWRIGHT_PORT=") })
	return "http://127.0.0.1:" + strings.TrimPrefix(c.Env[i], "AXWRIGHT_PORT=")
}

func (c container) waitHealthy(t *testing.T) {
	t.Helper()
	browsertest.Eventually(t, "the HEALTHCHECK passes", func() bool { return c.healthcheck(t).Run() == nil })
}

// session clicks in a page that comes over TLS, and looks at the result.
func session(t *testing.T, url string) *mcpclient.Client {
	site := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><meta charset=utf-8><h1>Zażółć Ωμέγα Привет 🚀 中文</h1>
			<button onclick="document.body.style.background = '#0f0'">Paint</button>`)
	}))
	t.Cleanup(site.Close)
	c := dial(t, mcpclient.Remote{URL: url + "/mcp"})
	call(t, c, "navigate", browsertest.Args{"url": site.URL})
	call(t, c, "click", browsertest.Args{"target": "button"})
	wantParts(t, call(t, c, "evaluate", browsertest.Args{"function": "() => !!new OffscreenCanvas(1, 1).getContext('webgl')"}).Section("Result"), "true")
	images := call(t, c, "take_screenshot", nil).Images
	if len(images) != 1 {
		t.Fatalf("got %d images", len(images))
	}
	picture := must(png.Decode(bytes.NewReader(images[0].Data)))(t)
	check(t, os.WriteFile(filepath.Join(t.ArtifactDir(), "screenshot.png"), images[0].Data, 0o644))
	if r, g, b, _ := picture.At(600, 400).RGBA(); r != 0 || g != 0xffff || b != 0 {
		t.Errorf("the page is not green: %v", picture.At(600, 400))
	}
	return c
}

func TestImage(t *testing.T) {
	image := gather(t, "full", "base", "browser").with("AXWRIGHT_IGNORE_HTTPS_ERRORS=true")

	t.Run("doctor", func(t *testing.T) {
		report := output(t, image.with("AXWRIGHT_AUTH_TOKEN=", "AXWRIGHT_HOST=0.0.0.0").run(t, "doctor"))
		wantParts(t, report, "64 MB free in /dev/shm", "off, as asked", "Ready.")
		if os.Getenv("CJK") == "true" {
			wantParts(t, report, "ok    fonts")
		} else {
			wantParts(t, report, "none for CJK, so")
		}
		cmd := image.with("AXWRIGHT_NO_SANDBOX=false").run(t, "doctor")
		out, _ := cmd.CombinedOutput()
		wantParts(t, fmt.Sprint(string(out), cmd.ProcessState), "FAIL  sandbox", "user namespaces", "exit status 1")
	})

	t.Run("stdio", func(t *testing.T) {
		c := must(mcpclient.Start(t.Context(), image.with("AXWRIGHT_PORT=").commandLine(t)))(t)
		defer c.Close()
		wantParts(t, call(t, c, "navigate", browsertest.Args{"url": browsertest.NewSite(t).Page("/", "<h1>Inside</h1>")}).Text, `heading "Inside"`)
	})

	t.Run("service", func(t *testing.T) {
		if image.healthcheck(t).Run() == nil {
			t.Fatal("the HEALTHCHECK passes with no server")
		}
		first := daemon(t, image.run(t))
		image.waitHealthy(t)
		pid := first.Process.Pid
		wantParts(t, string(must(os.ReadFile(fmt.Sprintf("/proc/%d/status", pid)))(t)), "Uid:\t65532", fmt.Sprintf("NSpid:\t%d\t1\n", pid), "CapEff:\t0000000000000000")
		if err := os.WriteFile(fmt.Sprintf("/proc/%d/root/file", pid), nil, 0o644); !strings.Contains(fmt.Sprint(err), "read-only") {
			t.Errorf("writing to the root: %v", err)
		}
		c := session(t, image.url())

		// Killing the browser orphans its children.
		browser := slices.DeleteFunc(descendants(t, pid), func(p process) bool { return !strings.Contains(p.name, "chromium") })
		if len(browser) < 3 {
			t.Fatalf("the browser's processes are %v", browser)
		}
		for _, p := range browser {
			_ = syscall.Kill(p.pid, syscall.SIGKILL) // It may have followed its parent.
		}
		browsertest.Eventually(t, "the orphans are reaped", func() bool {
			return !slices.ContainsFunc(descendants(t, pid), func(now process) bool {
				return slices.ContainsFunc(browser, func(old process) bool { return old.pid == now.pid })
			})
		})
		call(t, c, "navigate", browsertest.Args{"url": "about:blank"})

		check(t, first.Process.Signal(syscall.SIGTERM))
		check(t, first.Wait())
	})

	t.Run("sandbox", func(t *testing.T) {
		sandboxed := image.with("AXWRIGHT_NO_SANDBOX=false")
		sandboxed.Pivot = true
		pid := daemon(t, sandboxed.run(t)).Process.Pid
		sandboxed.waitHealthy(t)
		session(t, sandboxed.url())
		namespace := func(pid int) string { name, _ := os.Readlink(fmt.Sprintf("/proc/%d/ns/user", pid)); return name }
		if !slices.ContainsFunc(descendants(t, pid), func(p process) bool { return namespace(p.pid) != "" && namespace(p.pid) != namespace(pid) }) {
			t.Error("no process is in a user namespace of its own")
		}
	})
}

func TestImageWithoutBrowser(t *testing.T) {
	port := freePort(t)
	daemon(t, command(nil, "/usr/lib/chromium/chromium-headless-shell", "--no-sandbox", "--disable-background-networking",
		"--remote-debugging-port="+port, "--user-data-dir="+t.TempDir()))
	waitHealthy(t, web, "http://127.0.0.1:"+port+"/json/version")

	image := gather(t, "browserless", "base").with("AXWRIGHT_CDP_ENDPOINT=http://127.0.0.1:"+port, "AXWRIGHT_IGNORE_HTTPS_ERRORS=true")
	wantParts(t, output(t, image.run(t, "doctor")), "ok    launch", "Ready.")
	daemon(t, image.run(t))
	image.waitHealthy(t)
	session(t, image.url())
}
