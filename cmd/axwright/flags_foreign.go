package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/app/config"
)

// foreignFlags are Playwright MCP's flags for what axwright does not do. They
// are parsed so that the user hears what to do instead.
type foreignFlags struct {
	Extension      bool     `hidden:""`
	Endpoint       string   `hidden:""`
	InitPage       []string `hidden:"" sep:"none"`
	RemoteHeader   []string `hidden:"" sep:"none" secret:""`
	Vision         bool     `hidden:""`
	Background     bool     `hidden:""`
	NoTabGroup     bool     `hidden:""`
	SessionName    string   `hidden:""`
	SessionColor   string   `hidden:""`
	ProfileDirName string   `hidden:""`
}

func (f *foreignFlags) refuseForeign() error {
	switch {
	case f.Extension:
		return errors.New("--extension: " + config.NoExtension)
	case f.Endpoint != "":
		return errors.New("--endpoint: " + config.NoEndpoint)
	case len(f.InitPage) > 0:
		return errors.New("--init-page: " + config.NoInitPage)
	}
	return nil
}

// renameForeign turns the older names that Playwright MCP still takes into today's.
func (f *flags) renameForeign() {
	if f.Vision {
		f.Caps = append(f.Caps, "vision")
	}
	if i := slices.Index(f.Caps, "tracing"); i >= 0 {
		f.Caps[i] = "devtools"
	}
	f.Caps = names(f.Caps)
	if f.SnapshotMode == "incremental" {
		f.SnapshotMode = "diff"
	}
	if f.ImageResponses == "auto" {
		f.ImageResponses = "allow"
	}
}

// idleForeign returns warnings for the flags that a server can start without.
func (f *flags) idleForeign() (warnings []string) {
	for flag, given := range map[string]bool{
		"--background": f.Background, "--no-tab-group": f.NoTabGroup, "--session-name": f.SessionName != "",
		"--session-color": f.SessionColor != "", "--profile-dir-name": f.ProfileDirName != "",
	} {
		if given {
			warnings = append(warnings, flag+" has no effect: "+config.NoExtension)
		}
	}
	if len(f.RemoteHeader) > 0 {
		warnings = append(warnings, "--remote-header has no effect: "+config.NoEndpoint)
	}
	if f.Vision {
		warnings = append(warnings, "--vision is an old name. Pass --caps vision")
	}
	// The first call that needs a browser fails too, where the agent can see it.
	if name := strings.ToLower(strings.TrimSpace(f.Browser)); name == "firefox" || name == "webkit" {
		warnings = append(warnings, "--browser "+name+": axwright drives only Chromium browsers. Pass --browser chrome, or use Playwright MCP")
	}
	slices.Sort(warnings)
	return warnings
}
