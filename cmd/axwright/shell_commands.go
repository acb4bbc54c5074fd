package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
	"github.com/cli/browser"

	"github.com/axwright/axwright/internal/app/config"
	"github.com/axwright/axwright/internal/app/shell"
	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/server"
)

type shellCommands struct {
	Commands    commandsCommand `cmd:"" help:"List the browser commands: click, type, close and more."`
	Sessions    sessionsCommand `cmd:"" help:"List the browser commands' running sessions."`
	View        viewCommand     `cmd:"" help:"Watch those sessions in the live view."`
	Guide       skillCommand    `cmd:"" name:"skill" help:"Print a guide to the browser commands, for agents."`
	KeepSession keepCommand     `cmd:"" hidden:""`
}

type commandsCommand struct{}

func (commandsCommand) Run(parsed *kong.Context) error {
	_, err := fmt.Print(newCatalog(parsed.Model).Overview())
	return err
}

type sessionsCommand struct {
	Session *string `placeholder:"NAME" help:"The session to mark as current. Default: this folder's."`
	JSON    bool    `name:"json" env:"-" help:"Print them as JSON."`
}

func (c *sessionsCommand) Run(ctx context.Context) error {
	current, _ := wire.Here(c.Session) // a folder that is gone has no session
	sessions := shell.Sessions(ctx, current)
	if c.JSON {
		return plainjson.Write(os.Stdout, sessions, "")
	}
	return shell.PrintSessions(os.Stdout, sessions)
}

type viewCommand struct {
	Session *string `placeholder:"NAME" help:"The session to show first. Default: this folder's."`
	NoOpen  bool    `env:"-" help:"Only print the address."`
}

// Run serves until it is interrupted. Other users can reach a loopback port, so the address holds a token.
func (c *viewCommand) Run(ctx context.Context, s *setup) error {
	cfg := s.server
	cfg.HTTP = server.HTTPConfig{Host: "127.0.0.1", Token: rand.Text()}
	if s.cli.sources.Level("port") == config.FromCommandLine {
		cfg.HTTP.Port = *s.cli.Port
	}
	if given := slices.DeleteFunc(s.cli.sources.OnCommandLine("Service"), func(flag string) bool { return flag == "--port" }); len(given) > 0 {
		return usageError{fmt.Errorf("%s: the view is for this machine, and takes only --port", strings.Join(given, ", "))}
	}
	listener, err := server.NewListener(cfg)
	if err != nil {
		return err
	}
	if err := listener.Listen(); err != nil {
		return err
	}
	current, _ := wire.Here(c.Session) // a folder that is gone has no session
	// The page compares the fragment with encodeURIComponent's form of a name.
	first := strings.ReplaceAll(url.QueryEscape(shell.Info{Session: current}.Label()), "+", "%20")
	address := fmt.Sprintf("http://view:%s@127.0.0.1:%d/ui#%s", cfg.HTTP.Token, listener.Port(), first)
	fmt.Println(address)
	fmt.Fprintln(os.Stderr, "The live view is at that address until you press Ctrl-C.")
	if !c.NoOpen {
		go func() { // some openers last as long as the browser
			if err := browser.OpenURL(address); err != nil {
				fmt.Fprintln(os.Stderr, "Open it yourself, as no browser could be started:", err)
			}
		}()
	}
	return listener.ServeViews(ctx, shell.Views)
}

type skillCommand struct {
	Install string `placeholder:"DIR" env:"-" help:"Write it to DIR/axwright/SKILL.md, as with .claude/skills."`
}

func (c *skillCommand) Run() error {
	if c.Install == "" {
		_, err := fmt.Print(shell.Skill)
		return err
	}
	path, err := shell.InstallSkill(c.Install)
	if err != nil {
		return fmt.Errorf("--install: %w. Name a folder that can be written", err)
	}
	_, err = fmt.Println(path)
	return err
}
