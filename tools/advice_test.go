package tools

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/internal/remedy"
)

func TestEveryRemedyIsWorded(t *testing.T) {
	for code, advice := range remedies {
		if remedy.Code(code) != remedy.None && !strings.Contains(advice, "browser_") && !strings.Contains(advice, "--") {
			t.Errorf("remedy %d names no tool or flag: %q", code, advice)
		}
	}
}

func TestAdvise(t *testing.T) {
	_, unknownRef := new(axtree.Refs).Lookup(7)
	_, twoProfiles := launch.Start(t.Context(), launch.Options{Isolated: true, UserDataDir: "x"})
	covered := &cdp.ActionabilityError{Reason: cdp.ReasonCovered, Element: `button "%s"`, Blocker: "dialog", Controls: []string{`button "%s off"`, "link"}}
	for want, err := range map[string]error{
		"100%s plain": errors.New("100%s plain"),
		"step 2: the page crashed. Use browser_navigate to load it again (twice)":                                 fmt.Errorf("step 2: %w (twice)", cdp.ErrCrashed),
		"ref e7 was never given out. Take a browser_snapshot and use a ref from it":                               unknownRef,
		"--isolated and --user-data-dir exclude each other: pass one of them":                                     twoProfiles,
		`button "%s" is covered by dialog, so nothing was done. Dismiss that first; it has button "%s off", link`: covered,
	} {
		if got := Advise(Advise(err)); got.Error() != want || !errors.Is(got, err) {
			t.Errorf("got  %v\nwant %s", got, want)
		}
	}
	if err := Advise(nil); err != nil {
		t.Errorf("no error became %v", err)
	}
}

func TestAdviceComesBeforeTheOutputOfABrowser(t *testing.T) {
	program := filepath.Join(t.TempDir(), "browser")
	if err := os.WriteFile(program, []byte("#!/bin/sh\necho 'No usable sandbox' >&2\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err := launch.Start(t.Context(), launch.Options{ExecutablePath: program, Isolated: true})
	if got := fmt.Sprint(Advise(err)); !strings.HasSuffix(got, "in a container that you trust, pass --no-sandbox. Its output:\n  No usable sandbox") {
		t.Error(got)
	}
}
