// Command release builds the release archives, the packages whose manifests are
// in packaging/, and their checksums. It publishes nothing. The same
// commit and Go version give the same bytes on any machine.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/buildinfo"
)

var allTargets = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

const (
	maxUnpacked  = 50_000_000
	sumsFile     = "SHA256SUMS"
	registryFile = "server.json"
	skillFile    = "internal/app/shell/SKILL.md"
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
	r := &release{time: src.time}
	if r.skill, err = os.ReadFile(filepath.Join(src.dir, skillFile)); err != nil {
		return err
	}
	for _, target := range targets {
		b := &build{}
		b.goos, b.goarch, _ = strings.Cut(target, "/")
		if b.files, err = src.contents(ctx, b.goos, b.goarch); err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		fmt.Printf("%s: %.1f MB unpacked\n", target, float64(sizeOf(b.files))/1e6)
		r.Builds = append(r.Builds, b)
	}
	return r.write(out)
}

func (r *release) write(out string) error {
	artifacts, err := r.artifacts()
	if err != nil {
		return err
	}
	for _, f := range artifacts {
		if err := os.WriteFile(filepath.Join(out, f.Name), f.data, f.mode); err != nil {
			return err
		}
		fmt.Printf("%s: %.1f MB\n", filepath.Join(out, f.Name), float64(len(f.data))/1e6)
	}
	return nil
}

var artifactName = regexp.MustCompile(`^axwright(\.rb|[_-].*\.(zip|tar\.gz|tgz|mcpb))$`)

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
		if name == sumsFile || name == registryFile || artifactName.MatchString(name) {
			if err := os.Remove(filepath.Join(out, name)); err != nil {
				return err
			}
		}
	}
	return nil
}
