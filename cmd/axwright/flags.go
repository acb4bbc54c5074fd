package main

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/rs/zerolog"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/tools"
)

// flags keep Playwright MCP's names wherever it has the same setting.
type flags struct {
	Browser           string   `group:"Browser" placeholder:"NAME" help:"chrome, chromium, msedge, one of their channels, or headless-shell. Default: the first found."`
	ExecutablePath    string   `group:"Browser" placeholder:"PATH" help:"The browser program to start."`
	Headless          bool     `group:"Browser" help:"Show no window. Implied when there is no display."`
	UserDataDir       string   `group:"Browser" placeholder:"DIR" xor:"profile" help:"The profile folder. Default: a persistent one in the user's cache folder."`
	Isolated          bool     `group:"Browser" xor:"profile" help:"Use a temporary profile and remove it afterwards."`
	NoSandbox         bool     `group:"Browser" help:"Turn Chrome's sandbox off. Implied for root."`
	CDPEndpoint       string   `group:"Browser" name:"cdp-endpoint" placeholder:"URL" help:"Connect to a running browser (http or ws) instead of starting one."`
	CDPHeader         []string `group:"Browser" name:"cdp-header" sep:"none" placeholder:"'NAME: VALUE'" help:"A header for that connection. May be repeated."`
	ViewportSize      string   `group:"Browser" placeholder:"WxH" help:"The viewport. Default: 1280x720 when headless, else the window's size."`
	UserAgent         string   `group:"Browser" placeholder:"TEXT" help:"The User-Agent to send."`
	IgnoreHTTPSErrors bool     `group:"Browser" name:"ignore-https-errors" help:"Accept invalid certificates."`
	ProxyServer       string   `group:"Browser" placeholder:"URL" help:"A proxy, such as http://user:password@host:3128 or socks5://host:1080."`
	ProxyBypass       string   `group:"Browser" placeholder:"HOSTS" help:"Hosts to reach without the proxy, comma-separated."`

	TimeoutAction     int `group:"Waiting" default:"5000" placeholder:"MS" help:"How long to wait for a target, and again for an action's effects. Default: ${default}."`
	TimeoutNavigation int `group:"Waiting" default:"60000" placeholder:"MS" help:"How long to wait for a server's answer or a script's result. Default: ${default}."`
	TimeoutSettle     int `group:"Waiting" default:"1000" placeholder:"MS" help:"The longest timer or animation that an action waits for; 0 turns waiting off. Default: ${default}."`

	SnapshotMode     string   `group:"Replies" default:"diff" enum:"diff,full,file,none" placeholder:"MODE" help:"What follows an action: diff, full, file or none. Default: ${default}."`
	SnapshotMaxBytes int      `group:"Replies" default:"32000" placeholder:"N" help:"Fold snapshots that are longer; 0 for no limit. Default: ${default}."`
	Codegen          string   `group:"Replies" default:"typescript" enum:"typescript,none" placeholder:"LANG" help:"typescript, or none to leave the Playwright code out. Default: ${default}."`
	ImageResponses   string   `group:"Replies" default:"allow" enum:"allow,omit" placeholder:"MODE" help:"allow, or omit to only save screenshots. Default: ${default}."`
	TestIDAttribute  string   `group:"Replies" name:"test-id-attribute" default:"data-testid" placeholder:"NAME" help:"The attribute that getByTestId reads. Default: ${default}."`
	Caps             []string `group:"Replies" placeholder:"NAME" help:"Optional tools to add: network."`

	OutputDir                   string `group:"Files" placeholder:"DIR" help:"Where screenshots and downloads go. Default: .axwright in the workspace."`
	IgnoreRoots                 bool   `group:"Files" help:"Take the working folder for the workspace, whatever roots the client offers."`
	AllowUnrestrictedFileAccess bool   `group:"Files" help:"Allow files outside the workspace, and file:// URLs."`

	LogLevel string           `default:"warn" enum:"debug,info,warn,error" placeholder:"LEVEL" help:"debug, info, warn or error. Logs go to standard error. Default: ${default}."`
	Version  kong.VersionFlag `short:"V" env:"-" help:"Print the version."`

	viewport cdp.Size
	headers  http.Header
	proxy    cdp.Proxy
}

const maxTimeoutMS = 3_600_000

var viewportSize = regexp.MustCompile(`^\s*([1-9]\d{0,3})\s*[xX×,]\s*([1-9]\d{0,3})\s*$`)

// Validate is called by kong, so that bad flags fail before anything starts.
func (f *flags) Validate() (err error) {
	switch {
	case f.TimeoutAction < 1 || f.TimeoutNavigation < 1 || f.TimeoutSettle < 0 || max(f.TimeoutAction, f.TimeoutNavigation, f.TimeoutSettle) > maxTimeoutMS:
		return fmt.Errorf("--timeout-action, --timeout-navigation and --timeout-settle are milliseconds from 1 to %d; only the last may be 0", maxTimeoutMS)
	case f.SnapshotMaxBytes < 0:
		return errors.New("--snapshot-max-bytes must be 0 or more")
	case len(f.CDPHeader) > 0 && f.CDPEndpoint == "":
		return errors.New("--cdp-header needs --cdp-endpoint")
	case f.ProxyServer != "" && f.CDPEndpoint != "":
		return errors.New("--proxy-server cannot change a running browser. Start that browser with the proxy instead")
	}
	if f.ViewportSize != "" {
		m := viewportSize.FindStringSubmatch(f.ViewportSize)
		if m == nil {
			return fmt.Errorf("--viewport-size must look like 1280x720, not %q", f.ViewportSize)
		}
		f.viewport.Width, _ = strconv.Atoi(m[1])
		f.viewport.Height, _ = strconv.Atoi(m[2])
	}
	f.headers = http.Header{}
	for _, header := range f.CDPHeader {
		name, value, found := strings.Cut(strings.TrimSpace(header), ":")
		if name = strings.TrimSpace(name); !found || name == "" || strings.ContainsAny(name, " \t") || strings.ContainsAny(name+value, "\r\n") {
			return errors.New(`--cdp-header must be one line of the form "Name: value"`)
		}
		f.headers.Add(name, strings.TrimSpace(value))
	}
	for i, name := range f.Caps {
		f.Caps[i] = strings.ToLower(strings.TrimSpace(name))
	}
	if f.proxy, err = cdp.ParseProxy(f.ProxyServer, f.ProxyBypass); err != nil {
		return fmt.Errorf("--proxy-server: %w", err)
	}
	return nil
}

func (f *flags) missingCapabilities() []string {
	return slices.DeleteFunc(slices.Clone(f.Caps), func(name string) bool { return slices.Contains(tools.Capabilities(), name) })
}

func (f *flags) browserConfig() cdp.Config {
	return cdp.Config{
		Launch: launch.Options{
			ExecutablePath: f.ExecutablePath, Browser: f.Browser, Headless: f.Headless,
			UserDataDir: f.UserDataDir, Isolated: f.Isolated, NoSandbox: f.NoSandbox,
			Endpoint: f.CDPEndpoint, Headers: f.headers,
		},
		ActionTimeout:     time.Duration(f.TimeoutAction) * time.Millisecond,
		NavigationTimeout: time.Duration(f.TimeoutNavigation) * time.Millisecond,
		SettleLimit:       time.Duration(f.TimeoutSettle) * time.Millisecond,
		Viewport:          f.viewport, UserAgent: f.UserAgent, IgnoreHTTPSErrors: f.IgnoreHTTPSErrors, Proxy: f.proxy,
		TestIDAttribute: f.TestIDAttribute, Locators: f.Codegen != "none" || slices.Contains(f.Caps, "testing"),
	}
}

func (f *flags) toolsConfig() tools.Config {
	return tools.Config{
		SnapshotMode: f.SnapshotMode, SnapshotBudget: f.SnapshotMaxBytes,
		Codegen: f.Codegen, OmitImages: f.ImageResponses == "omit", Capabilities: f.Caps,
		OutputDir: f.OutputDir, UnrestrictedFiles: f.AllowUnrestrictedFileAccess,
	}
}

func newParser(c *cli) *kong.Kong {
	return kong.Must(c, kong.Name("axwright"), kong.Description("A browser MCP server that needs only Chrome."),
		kong.DefaultEnvars("AXWRIGHT"), kong.Vars{"version": version()})
}

func parse(c *cli, args []string) (*kong.Context, error) { return newParser(c).Parse(args) }

func (f *flags) configure(s *setup) error {
	level, err := zerolog.ParseLevel(f.LogLevel)
	if err != nil {
		return err
	}
	s.log = zerolog.New(os.Stderr).Level(level).With().Timestamp().Logger()
	for _, name := range f.missingCapabilities() {
		s.log.Warn().Str("capability", name).Msg("axwright has no such capability; going on without it")
	}
	s.pool.Browser, s.tools, s.server.IgnoreRoots = f.browserConfig(), f.toolsConfig(), f.IgnoreRoots
	return nil
}
