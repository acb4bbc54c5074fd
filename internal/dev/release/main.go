// Command release builds the release archives and their checksums. The same
// commit and Go version give the same bytes on any machine.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/buildinfo"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

const (
	maxUnpacked = 50_000_000
	sumsFile    = "SHA256SUMS"
)

func main() {
	out := flag.String("out", filepath.Join("bin", "release"), "the folder for the archives")
	targets := flag.String("targets", "", "some of "+strings.Join(allTargets, ",")+" (default: all)")
	tag := flag.String("tag", "", "fail unless this tag names the version and nothing is uncommitted")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *out, strings.Fields(strings.ReplaceAll(*targets, ",", " ")), *tag)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, out string, targets []string, tag string) error {
	if len(targets) == 0 {
		targets = allTargets
	}
	for _, target := range targets {
		if !slices.Contains(allTargets, target) {
			return fmt.Errorf("%q is not a target: choose from %s", target, strings.Join(allTargets, ", "))
		}
	}
	if want := "v" + buildinfo.Release; tag != "" && tag != want {
		return fmt.Errorf("the tag is %s, but the source is %s: change Release in internal/buildinfo, and tag that commit", tag, want)
	}
	src, err := readSource(ctx)
	if err != nil {
		return err
	}
	if tag != "" && src.dirty {
		return fmt.Errorf("%s cannot be built with uncommitted changes: see git status", tag)
	}
	if err := prepare(out); err != nil {
		return err
	}
	var sums strings.Builder
	for _, target := range targets {
		goos, goarch, _ := strings.Cut(target, "/")
		files, err := src.contents(ctx, goos, goarch)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		name, data, err := pack(fmt.Sprintf("axwright_%s_%s_%s", buildinfo.Release, goos, goarch), goos, files, src.time)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), data, 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(data), name)
		fmt.Printf("%s: %.1f MB, %.1f MB unpacked\n", filepath.Join(out, name), float64(len(data))/1e6, float64(sizeOf(files))/1e6)
	}
	return os.WriteFile(filepath.Join(out, sumsFile), []byte(sums.String()), 0o644)
}

// prepare makes the folder and clears it of an earlier release.
func prepare(out string) error {
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	entries, err := os.ReadDir(out)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		if name == sumsFile || strings.HasPrefix(name, "axwright_") && (strings.HasSuffix(name, ".zip") || strings.HasSuffix(name, ".tar.gz")) {
			if err := os.Remove(filepath.Join(out, name)); err != nil {
				return err
			}
		}
	}
	return nil
}
