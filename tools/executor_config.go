package tools

import (
	"net/url"
	"regexp"
	"strings"
	"time"
)

// The values of Config.SnapshotMode.
const (
	modeDiff = "diff"
	modeFull = "full"
	modeFile = "file"
	modeNone = "none"
)

// Config shapes the replies. Start from DefaultConfig: the zero value sets no limits.
type Config struct {
	SnapshotMode   string // diff, full, file or none
	SnapshotBudget int    // bytes; 0 for no limit
	Codegen        string // typescript (the default), python, java, csharp or none
	OmitImages     bool
	Capabilities   []string
	Settings

	OutputDir         string
	UnrestrictedFiles bool

	Policy Policy
	Macros Macros
	Suite  Suite

	// ToolTimeout bounds one call from its turn on; 0 sets no limit.
	ToolTimeout time.Duration
	// SharedSession gives every call the one session that has a browser to itself.
	SharedSession bool
	// NamePrefix begins the session names that are made up for remote callers.
	NamePrefix string
	// Observers see every finished call. They run on the caller's goroutine.
	Observers []func(Record)
}

// DefaultConfig returns the settings that axwright has without flags.
func DefaultConfig() Config {
	return Config{
		SnapshotMode: modeDiff, SnapshotBudget: 32_000, Codegen: "typescript",
		ToolTimeout: 2 * time.Minute, Suite: Suite{Timeout: 5 * time.Minute},
	}
}

// Settings is the rest of the configuration that tools obey or show.
type Settings struct {
	SnapshotBoxes bool
	// ImagesOnly drops the text of a reply that has an image.
	ImagesOnly    bool
	AbsolutePaths bool
	OutputMaxSize int64 // bytes; 0 for no limit
	SaveSession   bool
	// ExpectTimeout is how long a verification retries; 0 for the action timeout.
	ExpectTimeout time.Duration
	BaseURL       string
	// Report returns the configuration as JSON, with no secrets in it.
	Report func() (string, error)
}

var relativeURL = regexp.MustCompile(`^\s*(\.\.?/|/[^/]|/$)`)

// fromBase completes an address that is only a path, if there is a base URL.
func (s Settings) fromBase(address string) string {
	base, err := url.Parse(s.BaseURL)
	if s.BaseURL == "" || err != nil || !relativeURL.MatchString(address) {
		return address
	}
	whole, err := base.Parse(strings.TrimSpace(address))
	if err != nil {
		return address
	}
	return whole.String()
}
