package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/buildinfo"
)

const program = "./cmd/axwright"

var licenceFile = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice)([._-](md|txt|[a-z0-9]{3,}))?$`)

// source is the checkout that is being released.
type source struct {
	dir, revision string
	dirty         bool
	time          time.Time
}

func readSource(ctx context.Context) (source, error) {
	var s source
	var err error
	if s.dir, err = s.output(ctx, nil, "git", "rev-parse", "--show-toplevel"); err != nil {
		return s, fmt.Errorf("a release names its commit, so run this in a git checkout: %w", err)
	}
	head, err := s.output(ctx, nil, "git", "log", "-1", "--no-show-signature", "--format=%H %ct")
	if err != nil {
		return s, err
	}
	revision, stamp, _ := strings.Cut(head, " ")
	seconds, err := strconv.ParseInt(stamp, 10, 64)
	if err != nil {
		return s, err
	}
	changes, err := s.output(ctx, nil, "git", "status", "--porcelain")
	s.revision, s.time, s.dirty = revision, time.Unix(seconds, 0).UTC(), changes != ""
	return s, err
}

func (s source) output(ctx context.Context, env []string, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = s.dir, append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}

func programName(goos string) string {
	if goos == "windows" {
		return "axwright.exe"
	}
	return "axwright"
}

// contents builds the files of one target's archive.
func (s source) contents(ctx context.Context, goos, goarch string) ([]file, error) {
	scratch, err := os.MkdirTemp("", "axwright-release-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	name := programName(goos)
	// The builder's own settings must not reach the binary.
	env := []string{"GOOS=" + goos, "GOARCH=" + goarch, "CGO_ENABLED=0", "GOAMD64=v1", "GOARM64=v8.0", "GOFLAGS=-mod=readonly", "GOEXPERIMENT=", "GOWORK=off"}
	link := "-s -w -buildid= -X github.com/axwright/axwright/internal/buildinfo.commit=" + buildinfo.Commit(s.revision, s.dirty)
	if _, err := s.output(ctx, env, "go", "build", "-trimpath", "-buildvcs=false", "-ldflags", link, "-o", filepath.Join(scratch, name), program); err != nil {
		return nil, err
	}
	files := []file{{Name: name, mode: 0o755}, {Name: "LICENSE", mode: 0o644}, {Name: "README.md", mode: 0o644}}
	for i, dir := range []string{scratch, s.dir, s.dir} {
		if files[i].data, err = os.ReadFile(filepath.Join(dir, files[i].Name)); err != nil {
			return nil, err
		}
	}
	notices, err := s.licences(ctx, env)
	return append(files, file{"THIRD_PARTY_LICENSES.txt", 0o644, notices}), err
}

// licences joins the licences of the modules that are linked in.
func (s source) licences(ctx context.Context, env []string) ([]byte, error) {
	list, err := s.output(ctx, env, "go", "list", "-deps", "-f", `{{with .Module}}{{if not .Main}}{{.Path}}@{{.Version}} {{.Dir}}{{end}}{{end}}`, program)
	if err != nil {
		return nil, err
	}
	var text bytes.Buffer
	for _, line := range slices.Compact(slices.Sorted(strings.SplitSeq(list, "\n"))) {
		module, dir, ok := strings.Cut(line, " ")
		if !ok {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !licenceFile.MatchString(entry.Name()) {
				continue
			}
			licence, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(&text, "==== %s: %s ====\n\n%s\n", module, entry.Name(), licence)
		}
	}
	return text.Bytes(), nil
}
