package main

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/axwright/axwright/server"
)

type serviceFlags struct {
	Port                 *int     `group:"Service" placeholder:"N" help:"Serve HTTP on this port instead of stdio; 0 takes a free one."`
	Host                 string   `group:"Service" default:"${host}" placeholder:"HOST" help:"The address to bind; 0.0.0.0 for all. Default: ${default}."`
	AllowedHosts         []string `group:"Service" placeholder:"HOST" help:"The Host headers to serve, or * for any. Default: localhost, loopback addresses and --host."`
	CORSOrigins          []string `group:"Service" name:"cors-origins" placeholder:"ORIGIN" help:"Web pages that may call the service, such as https://app.example.com. Default: none."`
	AuthToken            string   `group:"Service" secret:"" placeholder:"TOKEN" help:"The bearer token that callers must send. Prefer the variable: others can read a command line."`
	AuthTokenFile        string   `group:"Service" placeholder:"FILE" help:"Tokens of named callers, one name:token a line. It is read again when it changes."`
	AllowUnauthenticated bool     `group:"Service" help:"Allow a --host other than loopback with no token."`
	TLSCert              string   `group:"Service" name:"tls-cert" placeholder:"FILE" help:"Serve HTTPS with this PEM certificate chain. It is read again when it changes."`
	TLSKey               string   `group:"Service" name:"tls-key" placeholder:"FILE" help:"Its PEM key."`
	RateLimit            int      `group:"Service" placeholder:"N" help:"Requests a minute for each caller. Default: no limit."`
	MaxBodyBytes         int64    `group:"Service" default:"${maxBody}" placeholder:"N" help:"The largest MCP or REST request. Default: ${default}."`
	MaxUploadBytes       int64    `group:"Service" default:"${maxUpload}" placeholder:"N" help:"The largest file that a caller may supply. Default: ${default}."`
	RequireMetadata      []string `group:"Service" placeholder:"KEY" help:"Keys that the metadata of every REST action must have."`
	SharedBrowserContext bool     `group:"Service" help:"Give all callers one session, with the same tabs, cookies and files."`
	Replica              string   `group:"Service" placeholder:"NAME" help:"Begin session ids and made-up session names with NAME and a dot, for a load balancer."`
	ShutdownTimeout      span     `group:"Service" default:"${shutdown}" placeholder:"TIME" help:"How long running calls may take after SIGTERM, on stdio too. Default: ${default}."`
}

var (
	replicaName = regexp.MustCompile(`^[\w-]*$`)
	hostEntry   = regexp.MustCompile(`^(\*|[\w.:\[\]%-]+)$`)
)

func (f *serviceFlags) configure(s *setup) error {
	s.server.ShutdownTimeout = time.Duration(f.ShutdownTimeout)
	host := strings.TrimSpace(f.Host)
	switch {
	case f.Port != nil && (*f.Port < 0 || *f.Port > 65535):
		return fmt.Errorf("--port must be from 0 to 65535, not %d", *f.Port)
	case host == "*" || !hostEntry.MatchString(host) || strings.Count(host, ":") == 1:
		return fmt.Errorf("--host must be a name or an address, such as localhost or 0.0.0.0, with the port in --port; not %q", f.Host)
	case (f.TLSCert == "") != (f.TLSKey == ""):
		return errors.New("--tls-cert and --tls-key go together. Give both")
	case f.RateLimit < 0 || f.MaxBodyBytes < 1 || f.MaxUploadBytes < 1:
		return errors.New("--rate-limit must be 0 or more, and --max-body-bytes and --max-upload-bytes 1 or more")
	case len(f.Replica) > 63 || !replicaName.MatchString(f.Replica):
		return fmt.Errorf("--replica must be at most 63 letters, digits, hyphens and underscores, not %q", f.Replica)
	}
	web := server.HTTPConfig{
		Host: host, AllowedHosts: trimmedItems(f.AllowedHosts), Replica: f.Replica, RequiredMetadata: trimmedItems(f.RequireMetadata),
		Token: f.AuthToken, TokenFile: f.AuthTokenFile, AllowUnauthenticated: f.AllowUnauthenticated, CertFile: f.TLSCert, KeyFile: f.TLSKey,
		RateLimit: f.RateLimit, MaxBodyBytes: f.MaxBodyBytes, MaxUploadBytes: f.MaxUploadBytes,
	}
	for _, allowed := range web.AllowedHosts {
		if !hostEntry.MatchString(allowed) {
			return fmt.Errorf("--allowed-hosts takes names such as browser.example.com or browser:8931, or *; not %q", allowed)
		}
	}
	for _, origin := range trimmedItems(f.CORSOrigins) {
		origin = strings.ToLower(strings.TrimSuffix(origin, "/"))
		if u, err := url.Parse(origin); origin != "*" && (err != nil || u.Host == "" || origin != u.Scheme+"://"+u.Host) {
			return fmt.Errorf("--cors-origins takes origins such as https://app.example.com, or *; not %q", origin)
		}
		web.CORSOrigins = append(web.CORSOrigins, origin)
	}
	if f.Port != nil {
		web.Port = *f.Port
	}
	s.server.HTTP = web
	return nil
}

// trimmedItems drops the spaces and empty items of a list as people write it.
func trimmedItems(list []string) (items []string) {
	for _, item := range list {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

type serveCommand struct{}

func (serveCommand) Run(ctx context.Context, s *setup) error {
	s.server.Hurry = secondSignal(ctx)
	s.tools.Observers = append(s.tools.Observers, server.LogCalls(s.log))
	if s.cli.Port == nil {
		executor, _ := s.start()
		return server.ServeStdio(ctx, s.server, executor, os.Stdin, os.Stdout)
	}
	s.server.Metrics, s.server.SharedSession = server.NewMetrics(), s.cli.SharedBrowserContext
	if s.cli.UserDataDir != "" && !s.server.SharedSession {
		s.log.Warn().Msg("--user-data-dir has no effect: with --port each session starts empty. Add --shared-browser-context to use the profile, or give --storage-state")
	}
	listener, err := server.NewListener(s.server)
	if err != nil {
		return usageError{err}
	}
	if err := listener.Listen(); err != nil {
		return err
	}
	s.pool.Service = true
	s.pool.Browser.Guard.ProtectPort(listener.Port())
	s.tools.SharedSession, s.tools.NamePrefix = s.server.SharedSession, s.server.HTTP.NamePrefix()
	s.tools.Observers = append(s.tools.Observers, s.server.Metrics.Observe)
	executor, sessions := s.start()
	return listener.Serve(ctx, executor, sessions)
}

// secondSignal is closed by a signal that follows the one that ends ctx.
func secondSignal(ctx context.Context) <-chan struct{} {
	hurry := make(chan struct{})
	context.AfterFunc(ctx, func() {
		again := make(chan os.Signal, 1)
		signal.Notify(again, os.Interrupt, syscall.SIGTERM)
		<-again
		close(hurry)
	})
	return hurry
}
