// Package doctor checks that a machine can run axwright, and names each fix.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/axwright/axwright/cdp/launch"
)

// Config is the set-up to check.
type Config struct {
	Launch    launch.Options
	OutputDir string
}

type level string

const (
	fine    level = "ok"
	warning level = "warn"
	failure level = "FAIL"
	skipped level = "skip"
)

// finding is the outcome of one check.
type finding struct {
	level     level
	text, fix string
}

type report struct {
	w      io.Writer
	counts map[level]int
}

func (r report) add(check string, f finding) {
	const indent = "\n                     "
	r.counts[f.level]++
	if f.fix != "" {
		f.text += "\nFix: " + f.fix
	}
	fmt.Fprintf(r.w, "%-4s  %-13s  %s\n", f.level, check, strings.ReplaceAll(f.text, "\n", indent))
}

// Run prints a line for each check, and reports whether none failed.
func Run(ctx context.Context, w io.Writer, cfg Config) bool {
	r := report{w, map[level]int{}}
	r.browser(ctx, cfg.Launch)
	if !cfg.Launch.Connects() {
		if f, applies := sharedMemory(); applies {
			r.add("shared memory", f)
		}
	}
	r.folders(cfg)
	if failed := r.counts[failure]; failed > 0 {
		fmt.Fprintf(w, "\nNot ready: %d of the checks failed.\n", failed)
		return false
	}
	fmt.Fprintln(w, "\nReady.")
	return true
}

func (r report) folders(cfg Config) {
	// Only a folder that the user named has no fallback.
	r.add("temp folder", writable(os.TempDir(), false, failure, "point TMPDIR at a writable folder; in a read-only container, mount one at /tmp"))
	if cfg.OutputDir != "" {
		r.add("output folder", writable(cfg.OutputDir, true, failure, "make it writable, or choose another --output-dir"))
	} else {
		r.add("output folder", writable(".axwright", true, warning, "pass --output-dir, or files go to the temporary folder"))
	}
	if cfg.Launch.Connects() {
		return
	}
	if dir := cfg.Launch.UserDataDir; dir != "" {
		r.add("profile", writable(dir, true, failure, "make it writable, or choose another --user-data-dir"))
	}
	const fix = "set HOME or XDG_CACHE_HOME to a writable folder, or sign-ins are not kept and axwright install fails"
	if cache, err := os.UserCacheDir(); err != nil {
		r.add("cache folder", finding{warning, err.Error(), fix})
	} else {
		r.add("cache folder", writable(filepath.Join(cache, "axwright"), true, warning, fix))
	}
}

// writable tries to write in dir or, if axwright would make dir, where it would
// be made. It leaves nothing behind.
func writable(dir string, made bool, otherwise level, fix string) finding {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return finding{otherwise, err.Error(), fix}
	}
	existing := dir
	for made && existing != filepath.Dir(existing) {
		if _, err := os.Stat(existing); !os.IsNotExist(err) {
			break
		}
		existing = filepath.Dir(existing)
	}
	probe, err := os.CreateTemp(existing, ".axwright-doctor-")
	if err == nil {
		defer os.Remove(probe.Name())
		_, err = probe.WriteString("a full disk refuses this")
		_ = probe.Close()
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err != nil {
		return finding{otherwise, fmt.Sprintf("cannot write to %s: %v", dir, err), fix}
	}
	return finding{level: fine, text: dir}
}
