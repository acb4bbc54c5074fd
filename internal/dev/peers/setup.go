package peers

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
)

// Main runs a measuring command until it ends or is interrupted.
func Main(name string, run func(context.Context) error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", name, err)
		os.Exit(1)
	}
}

// Setup is what a comparison runs on.
type Setup struct {
	Binary     string
	BinaryArgs []string
	Browser    string
	Cache      string
	// Machine names the browser's version and the hardware, for the report.
	Machine string
}

// ParseFlags adds the setup's flags to the command's own, and reads them all.
func (s *Setup) ParseFlags() {
	flag.StringVar(&s.Binary, "axwright", "bin/axwright", "the axwright binary; arguments after -- go to it")
	flag.StringVar(&s.Browser, "browser", "chromium-headless-shell", "the browser that every server uses")
	flag.StringVar(&s.Cache, "cache", ".cache/bench", "folder for the peers and the servers' logs")
	flag.Parse()
	s.BinaryArgs = flag.Args()
}

// Prepare finds the programs. Paths become absolute, because each server runs
// in a folder of its own.
func (s *Setup) Prepare(ctx context.Context) (err error) {
	if s.Browser, err = findProgram(s.Browser); err != nil {
		return fmt.Errorf("%w; install chromium-headless-shell or pass -browser", err)
	}
	if s.Binary, err = findProgram(s.Binary); err != nil {
		return fmt.Errorf("%w; run make build, or pass -axwright", err)
	}
	if s.Cache, err = filepath.Abs(s.Cache); err != nil {
		return err
	}
	version, err := exec.CommandContext(ctx, s.Browser, "--version").Output()
	if err != nil {
		return fmt.Errorf("run %s --version: %w", s.Browser, err)
	}
	s.Machine = fmt.Sprintf("%s on %s/%s, %d cores", strings.TrimSpace(string(version)), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	return os.MkdirAll(s.Cache, 0o750)
}

// ClearSettings keeps the caller's proxies and server settings out of the figures.
func ClearSettings() {
	prefixes := []string{"AXWRIGHT_", "PLAYWRIGHT_MCP_", "CHROME_DEVTOOLS_MCP_", "AGENT_BROWSER_", "BROWSER_POOL_",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "PROXY_SERVER"}
	for _, entry := range os.Environ() {
		key, _, _ := strings.Cut(entry, "=")
		if slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(strings.ToUpper(key), p) }) {
			_ = os.Unsetenv(key)
		}
	}
}

func findProgram(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}
