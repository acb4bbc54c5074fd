package main

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/alecthomas/kong"
	"github.com/rs/zerolog"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/internal/app/config"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
)

// flags keep Playwright MCP's names wherever it has the same setting.
type flags struct {
	Browser           string     `group:"Browser" placeholder:"NAME" help:"chrome, chromium, msedge, one of their channels, chrome-for-testing or headless-shell. Default: the first found."`
	ExecutablePath    string     `group:"Browser" placeholder:"PATH" env:"AXWRIGHT_EXECUTABLE_PATH,CHROME_EXECUTABLE_PATH" help:"The browser program to start."`
	Headless          bool       `group:"Browser" help:"Show no window. Implied when there is no display."`
	UserDataDir       string     `group:"Browser" placeholder:"DIR" xor:"profile" help:"The profile folder. Default: a persistent one in the user's cache folder."`
	Isolated          bool       `group:"Browser" xor:"profile" help:"Use a temporary profile and remove it afterwards."`
	NoSandbox         bool       `group:"Browser" xor:"sandbox" help:"Turn Chrome's sandbox off. Implied for root."`
	Sandbox           bool       `group:"Browser" xor:"sandbox" help:"Insist on the sandbox, also for root."`
	Attach            attachFlag `group:"Browser" help:"Work beside you in your running Chrome or Edge, with your cookies. --attach=DIR names its profile folder."`
	CDPEndpoint       string     `group:"Browser" name:"cdp-endpoint" placeholder:"URL" help:"Connect to a running browser (http or ws) instead of starting one."`
	CDPHeader         []string   `group:"Browser" name:"cdp-header" sep:"none" secret:"" placeholder:"'NAME: VALUE'" help:"A header for that connection. May be repeated."`
	CDPTimeout        *int       `group:"Browser" name:"cdp-timeout" placeholder:"MS" help:"How long that connection may take; 0 for an hour. Default: 30000."`
	IgnoreHTTPSErrors bool       `group:"Browser" name:"ignore-https-errors" help:"Accept invalid certificates."`
	ProxyServer       string     `group:"Browser" placeholder:"URL" env:"AXWRIGHT_PROXY_SERVER,PROXY_SERVER" help:"A proxy, such as http://user:password@host:3128 or socks5://host:1080."`
	ProxyBypass       string     `group:"Browser" placeholder:"HOSTS" help:"Hosts to reach without the proxy, comma-separated."`

	pageFlags

	TimeoutAction     int  `group:"Waiting" default:"${action}" placeholder:"MS" help:"How long to wait for a target, and again for an action's effects. Default: ${default}."`
	TimeoutNavigation int  `group:"Waiting" default:"${navigation}" placeholder:"MS" help:"How long to wait for a server's answer or a script's result; 0 for an hour. Default: ${default}, and 45000 over MCP."`
	TimeoutSettle     int  `group:"Waiting" default:"${settle}" placeholder:"MS" help:"The longest timer or animation that an action waits for; 0 turns waiting off. Default: ${default}."`
	TimeoutExpect     *int `group:"Waiting" placeholder:"MS" help:"How long a verification retries. Default: --timeout-action."`

	SnapshotMode     string   `group:"Replies" default:"${snapshotMode}" enum:"diff,full,file,none,incremental" placeholder:"MODE" help:"What follows an action: diff, full, file or none. Default: ${default}."`
	SnapshotMaxBytes int      `group:"Replies" default:"${snapshotBudget}" placeholder:"N" help:"Fold snapshots that are longer; 0 for no limit. Default: ${default}."`
	SnapshotBoxes    bool     `group:"Replies" help:"Give each element's box in snapshots. Actions then show the page, not a diff."`
	Codegen          string   `group:"Replies" default:"${codegen}" enum:"typescript,python,java,csharp,none" placeholder:"LANG" help:"The language of the Playwright code: typescript, python, java, csharp or none. Default: ${default}."`
	ImageResponses   string   `group:"Replies" default:"allow" enum:"allow,omit,only,auto" placeholder:"MODE" help:"allow, omit to only save screenshots, or only to send an image with no text. Default: ${default}."`
	NoWebMCP         bool     `group:"Replies" name:"no-webmcp" help:"Do not offer the tools that a page registers through WebMCP."`
	ConsoleLevel     string   `group:"Replies" default:"error" enum:"error,warning,info,debug" placeholder:"LEVEL" help:"The least severe console message that replies report unasked: error, warning, info or debug. Default: ${default}."`
	RedactURLParams  []string `group:"Replies" name:"redact-url-params" placeholder:"NAME" help:"Query and fragment parameters whose values are hidden."`
	TestIDAttribute  string   `group:"Replies" name:"test-id-attribute" default:"${testID}" placeholder:"NAME" help:"The attribute that getByTestId reads. Default: ${default}."`
	Caps             []string `group:"Replies" placeholder:"NAME" help:"Optional tools to add: config, devtools, network, pdf, storage, testing, vision."`

	OutputDir                   string `group:"Files" placeholder:"DIR" help:"Where screenshots and downloads go. Default: .axwright in the workspace."`
	OutputMaxSize               int64  `group:"Files" placeholder:"BYTES" help:"Remove the oldest files that axwright put there when they exceed this. Default: no limit."`
	FilePaths                   string `group:"Files" default:"relative" enum:"relative,absolute" placeholder:"MODE" help:"How replies name files: relative to the workspace, or absolute. Default: ${default}."`
	SaveSession                 bool   `group:"Files" help:"Log each call and its reply to a Markdown file in the output folder."`
	IgnoreRoots                 bool   `group:"Files" help:"Take the working folder for the workspace, whatever roots the client offers."`
	AllowUnrestrictedFileAccess bool   `group:"Files" help:"Allow files outside the workspace, and file:// URLs."`

	foreignFlags

	Config   string           `placeholder:"FILE" help:"A config file in Playwright MCP's format, JSON or INI. Flags and variables win over it."`
	LogLevel string           `default:"warn" enum:"debug,info,warn,error" placeholder:"LEVEL" help:"debug, info, warn or error. Logs go to standard error. Default: ${default}."`
	Version  kong.VersionFlag `short:"V" env:"-" help:"Print the version."`

	sources config.Sources
}

func newParser(c *cli) *kong.Kong {
	return c.sources.Parser(c, "AXWRIGHT", kong.Name("axwright"), kong.Help(printHelp),
		kong.Description("A browser MCP server that needs only Chrome."), defaults())
}

// defaults gives the flags' tags the values that the packages own.
func defaults() kong.Vars {
	p, t, s := pool.DefaultConfig(), tools.DefaultConfig(), server.DefaultConfig()
	b := p.Browser
	vars := kong.Vars{}
	for name, value := range map[string]any{
		"action": b.ActionTimeout.Milliseconds(), "navigation": b.NavigationTimeout.Milliseconds(), "settle": b.SettleLimit.Milliseconds(),
		"testID": b.TestIDAttribute, "downloads": b.DownloadLimit >> 20,
		"minBrowsers": p.MinBrowsers, "maxBrowsers": p.MaxBrowsers, "maxSessions": p.MaxSessions, "maxQueue": p.MaxQueue,
		"queueTimeout": span(p.QueueTimeout), "sessionTimeout": span(p.SessionTimeout), "browserIdle": span(p.BrowserIdleTimeout),
		"retireAfter": p.RetireAfter, "retireMemory": p.RetireMemory >> 20, "probeInterval": span(p.ProbeInterval),
		"snapshotMode": t.SnapshotMode, "snapshotBudget": t.SnapshotBudget, "codegen": t.Codegen,
		"toolTimeout": span(t.ToolTimeout), "testsTimeout": span(t.Suite.Timeout),
		"version": s.Version, "host": s.HTTP.Host, "maxBody": s.HTTP.MaxBodyBytes, "maxUpload": s.HTTP.MaxUploadBytes, "shutdown": span(s.ShutdownTimeout),
	} {
		vars[name] = fmt.Sprint(value)
	}
	return vars
}

// parse fills c from args, the environment and the config file, in that order of precedence.
func parse(c *cli, args []string) (*kong.Context, error) {
	c.sources.Environ = os.Environ()
	parser := newParser(c)
	parsed, err := parser.Parse(config.Spread(parser.Model, args))
	if err == nil {
		err = c.check()
	}
	return parsed, c.sources.Explain(err)
}

var maxTimeoutMS = int(config.MaxTimeout.Milliseconds())

// check refuses what is wrong in itself, so that the message can say where it was set.
func (f *flags) check() error {
	for _, timeout := range []struct {
		name  string
		ms    *int
		least int
	}{
		{"--timeout-action", &f.TimeoutAction, 1}, {"--timeout-expect", f.TimeoutExpect, 1},
		{"--timeout-navigation", &f.TimeoutNavigation, 0}, {"--timeout-settle", &f.TimeoutSettle, 0}, {"--cdp-timeout", f.CDPTimeout, 0},
	} {
		if ms := timeout.ms; ms != nil && (*ms < timeout.least || *ms > maxTimeoutMS) {
			return fmt.Errorf("%s must be from %d to %d milliseconds", timeout.name, timeout.least, maxTimeoutMS)
		}
	}
	switch {
	case f.SnapshotMaxBytes < 0:
		return errors.New("--snapshot-max-bytes must be 0 or more")
	case f.OutputMaxSize < 0:
		return errors.New("--output-max-size must be 0 or more")
	case len(f.sources.File.Certificates) > 0 && f.CDPEndpoint != "":
		return errors.New("clientCertificates cannot be given to a running browser. Install them in that browser, or leave --cdp-endpoint out")
	case f.ProxyServer != "" && f.CDPEndpoint != "":
		return errors.New("--proxy-server cannot change a running browser. Start that browser with the proxy instead")
	}
	f.Caps, f.GrantPermissions, f.RedactURLParams = names(f.Caps), names(f.GrantPermissions), names(f.RedactURLParams)
	f.renameForeign()
	return cmp.Or(f.checkAttach(), f.refuseForeign())
}

// names tidies a list whose items are the same in any letter case.
func names(items []string) (tidy []string) {
	for _, item := range trimmedItems(items) {
		if name := strings.ToLower(item); !slices.Contains(tidy, name) {
			tidy = append(tidy, name)
		}
	}
	return tidy
}

func (f *flags) configure(s *setup) error {
	level, err := zerolog.ParseLevel(f.LogLevel)
	if err != nil {
		return err
	}
	zerolog.ErrorMarshalFunc = func(err error) any { return tools.Advise(err) }
	s.log = zerolog.New(os.Stderr).Level(level).With().Timestamp().Logger()
	for _, warning := range f.warnings() {
		s.log.Warn().Msg(warning)
	}
	s.cli.SecretValues = f.sources.File.Secrets
	s.tools, s.server.IgnoreRoots = f.toolsConfig(), f.IgnoreRoots
	s.pool.Browser, err = f.browserConfig()
	s.pool.Browser.Recording = f.recording(&s.log)
	return err
}

// recording returns what every session records, or nil.
func (f *flags) recording(log *zerolog.Logger) *cdp.Recording {
	r := &f.sources.File.Recording
	if r.HAR == "" && r.VideoDir == "" {
		return nil
	}
	r.Failed = func(err error) { log.Error().Err(err).Msg("a recording was not saved") }
	return r
}

func (f *flags) warnings() []string {
	all := slices.Concat(f.sources.Warnings, f.idleForeign())
	for _, name := range f.Caps {
		// The tools of Playwright MCP's core capabilities are always on.
		if !strings.HasPrefix(name, "core") && !slices.Contains(tools.Capabilities(), name) {
			all = append(all, fmt.Sprintf("--caps %s: axwright has no such capability, only %s", name, strings.Join(tools.Capabilities(), ", ")))
		}
	}
	if len(f.CDPHeader) > 0 && f.CDPEndpoint == "" {
		all = append(all, "--cdp-header has no effect without --cdp-endpoint")
	}
	file := &f.sources.File
	if f.Attach != "" && (f.Headless || f.ExecutablePath != "" || len(file.Args)+len(file.WithoutArgs)+len(file.Env) > 0) {
		all = append(all, "--headless, --executable-path and launchOptions have no effect with --attach")
	}
	if f.CDPEndpoint != "" && len(file.Args)+len(file.WithoutArgs)+len(file.Env) > 0 {
		all = append(all, "launchOptions has no effect with --cdp-endpoint: start that browser with those switches and variables")
	}
	return all
}

// orAnHour reads 0 as Playwright MCP's "no timeout".
func orAnHour(ms int) time.Duration {
	return cmp.Or(time.Duration(ms)*time.Millisecond, config.MaxTimeout)
}

var consoleLevels = map[string]cdp.Level{"error": cdp.LevelError, "warning": cdp.LevelWarning, "info": cdp.LevelInfo, "debug": cdp.LevelDebug}

func (f *flags) browserConfig() (cfg cdp.Config, err error) {
	file := &f.sources.File
	cfg = cdp.Config{
		Launch: launch.Options{
			ExecutablePath: f.ExecutablePath, Browser: f.Browser, Headless: f.Headless,
			UserDataDir: f.UserDataDir, Isolated: f.Isolated, NoSandbox: f.NoSandbox, Sandbox: f.Sandbox,
			Args: file.Args, WithoutArgs: file.WithoutArgs, Env: file.Env, Endpoint: f.CDPEndpoint,
			Attach: f.Attach != "", AttachProfile: f.Attach.profile(),
		},
		ActionTimeout:     time.Duration(f.TimeoutAction) * time.Millisecond,
		NavigationTimeout: orAnHour(f.TimeoutNavigation),
		SettleLimit:       time.Duration(f.TimeoutSettle) * time.Millisecond,
		ConnectTimeout:    file.LaunchTimeout,
		IgnoreHTTPSErrors: f.IgnoreHTTPSErrors, Emulation: file.Emulation, ClientCertificates: file.Certificates,
		NoWebMCP: f.NoWebMCP, TestIDAttribute: f.TestIDAttribute, Locators: f.Codegen != "none" || slices.Contains(f.Caps, "testing"),
	}
	cfg.Emulation.ConsoleEvents, cfg.Emulation.Redact = consoleLevels[f.ConsoleLevel], cdp.NewURLParams(f.RedactURLParams)
	if f.CDPEndpoint != "" || f.Attach != "" && f.CDPTimeout != nil {
		cfg.ConnectTimeout = orAnHour(*cmp.Or(f.CDPTimeout, new(30_000)))
	}
	if cfg.Launch.Headers, err = parseHeaders(f.CDPHeader); err != nil {
		return cfg, err
	}
	if cfg.Proxy, err = cdp.ParseProxy(f.ProxyServer, f.ProxyBypass); err != nil {
		return cfg, fmt.Errorf("--proxy-server: %w", err)
	}
	return cfg, f.apply(&cfg, &f.sources)
}

func parseHeaders(lines []string) (http.Header, error) {
	headers := http.Header{}
	for _, header := range lines {
		name, value, _ := strings.Cut(strings.TrimSpace(header), ":")
		if name = strings.TrimSpace(name); name == "" || strings.ContainsAny(name, " \t") || strings.ContainsAny(name+value, "\r\n") {
			return nil, errors.New(`--cdp-header must be one line of the form "Name: value"`)
		}
		headers.Add(name, strings.TrimSpace(value))
	}
	return headers, nil
}

func (f *flags) toolsConfig() tools.Config {
	cfg := tools.Config{
		SnapshotMode: f.SnapshotMode, SnapshotBudget: f.SnapshotMaxBytes,
		Codegen: f.Codegen, OmitImages: f.ImageResponses == "omit", Capabilities: f.Caps,
		OutputDir: f.OutputDir, UnrestrictedFiles: f.AllowUnrestrictedFileAccess,
		Settings: tools.Settings{
			SnapshotBoxes: f.SnapshotBoxes, ImagesOnly: f.ImageResponses == "only", AbsolutePaths: f.FilePaths == "absolute",
			OutputMaxSize: f.OutputMaxSize, SaveSession: f.SaveSession, BaseURL: f.sources.File.BaseURL, Report: f.sources.Report,
		},
	}
	if f.TimeoutExpect != nil {
		cfg.ExpectTimeout = time.Duration(*f.TimeoutExpect) * time.Millisecond
	}
	if f.SnapshotBoxes && f.SnapshotMode == "diff" {
		cfg.SnapshotMode = "full" // a diff would not show what has only moved
	}
	return cfg
}
