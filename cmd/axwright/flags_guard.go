package main

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/secret"
	"github.com/axwright/axwright/internal/textfile"
	"github.com/axwright/axwright/tools"
)

type guardFlags struct {
	AllowedOrigins     []string `group:"Guard rails" sep:";" placeholder:"ORIGIN" help:"The only origins that the browser may reach, separated by semicolons, such as https://*.example.com;http://localhost:*."`
	BlockedOrigins     []string `group:"Guard rails" sep:";" placeholder:"ORIGIN" help:"Origins that the browser may not reach, even if they are allowed."`
	BlockResources     []string `group:"Guard rails" placeholder:"KIND" help:"Loads to skip: image, font, media, stylesheet."`
	Secrets            string   `group:"Guard rails" placeholder:"FILE" help:"A dotenv file. Typing a name from it enters the value, which is masked in replies, logs and files."`
	AllowTools         []string `group:"Guard rails" placeholder:"TOOL" help:"The only tools that may be called, such as navigate,snapshot,verify_*."`
	DenyTools          []string `group:"Guard rails" placeholder:"TOOL" help:"Tools that may not be called, even if they are allowed."`
	ReadOnly           bool     `group:"Guard rails" help:"Allow only the tools that look at pages and move between them."`
	AllowProfileAccess bool     `group:"Guard rails" help:"With --attach, allow the tools that read or change all your cookies or permissions."`
	AuditLog           string   `group:"Guard rails" placeholder:"FILE" help:"Add a JSON line for each call to this file."`

	// SecretValues are the config file's own secrets. The dotenv file wins over them.
	SecretValues map[string]string `kong:"-"`
}

func (f *guardFlags) configure(s *setup) (err error) {
	g := &s.pool.Browser.Guard
	g.WholeProfile = f.AllowProfileAccess
	if g.Origins, err = g.Origins.Block("--blocked-origins", f.BlockedOrigins); err != nil {
		return err
	}
	if g.Origins, err = g.Origins.Narrow("--allowed-origins", f.AllowedOrigins); err != nil {
		return err
	}
	if g.Skipped, err = f.skipped(); err != nil {
		return err
	}
	if g.Secrets, err = f.secrets(); err != nil {
		return fmt.Errorf("--secrets: %w", err)
	}
	s.log = s.log.Output(g.Secrets.LogWriter(os.Stderr))
	if f.Secrets != "" && g.Secrets == nil {
		s.log.Warn().Str("file", f.Secrets).Msg("the --secrets file has no NAME=value line, so names are typed as they are")
	}
	if !g.Origins.Open() && s.pool.Browser.Launch.Connects() {
		s.log.Warn().Msg("with --cdp-endpoint or --attach the origin lists stop HTTP requests and WebSockets only, not WebRTC or WebTransport; let axwright start the browser to stop those")
	}
	s.tools.Policy = tools.Policy{ReadOnly: f.ReadOnly}.Deny("--deny-tools", f.DenyTools).Narrow("--allow-tools", f.AllowTools)
	s.tools.Policy.Sealed = slices.DeleteFunc([]string{f.Secrets, f.AuditLog, s.cli.Config}, func(path string) bool { return path == "" })
	return f.audit(s)
}

func (f *guardFlags) skipped() (kinds []string, err error) {
	for _, given := range strings.Fields(strings.Join(f.BlockResources, " ")) {
		kind := strings.TrimSuffix(strings.ToLower(given), "s")
		if !slices.Contains(cdp.ResourceKinds(), kind) {
			return nil, fmt.Errorf("--block-resources: %q is not one of %s", given, strings.Join(cdp.ResourceKinds(), ", "))
		}
		kinds = append(kinds, kind)
	}
	return kinds, nil
}

func (f *guardFlags) secrets() (*secret.Set, error) {
	if f.Secrets == "" {
		return secret.New(f.SecretValues)
	}
	text, err := textfile.Read(f.Secrets)
	if err != nil {
		return nil, err
	}
	fromFile, err := secret.ParseDotenv(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Secrets, err)
	}
	values := map[string]string{}
	maps.Copy(values, f.SecretValues)
	maps.Copy(values, fromFile)
	return secret.New(values)
}

func (f *guardFlags) audit(s *setup) error {
	if f.AuditLog == "" {
		return nil
	}
	audit, err := tools.OpenAuditLog(f.AuditLog, func(err error) { s.log.Error().Err(err).Msg("a call is missing from the audit log") })
	if err != nil {
		return fmt.Errorf("--audit-log: %w. Name a file in a folder that can be written", err)
	}
	s.tools.Observers = append(s.tools.Observers, audit.Observe)
	return nil
}
