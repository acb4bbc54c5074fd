package launch

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/axwright/axwright/internal/remedy"
)

const (
	maxShownLines = 12
	maxLineLength = 500
)

// Chrome prints one of these and runs on, without its pipe.
const (
	everydayProfile = `remote debugging requires a non-default data directory`
	forbidden       = `remote debugging is disallowed`
)

var (
	debuggingRefused    = regexp.MustCompile(everydayProfile + "|" + forbidden)
	errDebuggingRefused = errors.New("refuses to be debugged")
)

// fixes maps what a browser prints when it cannot start to what helps.
var fixes = []struct {
	symptom *regexp.Regexp
	fix     string
	remedy  remedy.Code
}{
	{
		regexp.MustCompile(`error while loading shared libraries|Library not loaded|Error loading shared library`),
		"A system library is missing. Install Chromium from the system's packages, which brings its libraries along (Debian: sudo apt-get install chromium)",
		remedy.None,
	},
	{
		regexp.MustCompile(`No usable sandbox|SUID sandbox helper|Failed to move to new namespace|Running as root without`),
		"Chrome's sandbox cannot start here. Allow unprivileged user namespaces or install the sandbox helper (Debian: sudo apt-get install chromium-sandbox)",
		remedy.NoSandbox,
	},
	{
		regexp.MustCompile(`(?i)sandbox cannot access executable`),
		"Chrome's sandbox may not read the program's folder. Run `axwright install` again, which lets it, or install Google Chrome",
		remedy.None,
	},
	{
		regexp.MustCompile(`Missing X server|cannot open display|Failed to connect to Wayland|platform failed to initialize`),
		"The display cannot be opened",
		remedy.Headless,
	},
	{
		regexp.MustCompile(`requires the chromium snap`),
		"This command is only a placeholder. Run `axwright install`, or `sudo snap install chromium`",
		remedy.None,
	},
	{
		regexp.MustCompile(everydayProfile),
		"Chrome refuses to be automated in its everyday profile",
		remedy.OtherProfile,
	},
	{
		regexp.MustCompile(forbidden),
		"A policy on this machine forbids automating this browser",
		remedy.OtherBrowser,
	},
}

const generalFix = "Check that this is Chrome, Chromium or Edge and that it starts by itself"

var (
	profileRefused = regexp.MustCompile(`ProcessSingleton|SingletonLock|profile appears to be in use|existing browser session`)
	// noise is printed by healthy browsers too, or is a stack dump.
	noise = regexp.MustCompile(`dbus/|^#\d+ 0x|^\s+\w{2,3}: [0-9a-f]{16}|^\[end of stack trace\]`)
)

// explain ends a browser that did not answer, and says why it did not.
func explain(ctx context.Context, p *process, prof *profile) error {
	// The pipe closes a moment before the exit status is there to be read.
	exited := ctx.Err() == nil && p.wait(time.Second)
	killErr := p.kill()
	output := p.output.String()
	if prof.persistent() && profileRefused.MatchString(output) {
		return &profileError{prof.dir, errors.New("the browser could not lock it")}
	}

	var what error
	switch {
	case exited:
		what = fmt.Errorf("%s ended while starting (%s)", p.cmd.Path, p.cmd.ProcessState)
	case errors.Is(context.Cause(ctx), errDebuggingRefused):
		what = fmt.Errorf("%s %w", p.cmd.Path, errDebuggingRefused)
	case ctx.Err() != nil:
		what = fmt.Errorf("%s had not answered when the start was given up (%w)", p.cmd.Path, context.Cause(ctx))
	default:
		what = fmt.Errorf("%s does not speak the DevTools protocol on its pipe", p.cmd.Path)
	}
	fix, code := fixFor(output)
	if exited && fix == generalFix {
		what = transientError{what}
	}
	return errors.Join(fmt.Errorf("%w.%s", code.Errorf("%w. %s", what, fix), excerpt(output)), killErr)
}

func fixFor(output string) (string, remedy.Code) {
	for _, f := range fixes {
		if f.symptom.MatchString(output) {
			return f.fix, f.remedy
		}
	}
	return generalFix, remedy.CheckBrowser
}

// excerpt returns the telling lines of the browser's output, indented.
func excerpt(output string) string {
	var lines []string
	for line := range strings.Lines(output) {
		if line = strings.TrimRight(line, " \r\n"); line == "" || noise.MatchString(line) {
			continue
		}
		if len(line) > maxLineLength {
			line = strings.ToValidUTF8(line[:maxLineLength], "") + "…"
		}
		lines = append(lines, line)
	}
	if len(lines) == 0 {
		return " It printed nothing."
	}
	if len(lines) > maxShownLines {
		const half = maxShownLines / 2
		lines = append(append(lines[:half:half], "…"), lines[len(lines)-half:]...)
	}
	return " Its output:\n  " + strings.Join(lines, "\n  ")
}
