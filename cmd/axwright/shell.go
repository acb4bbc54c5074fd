package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/axwright/axwright/internal/app/config"
	"github.com/axwright/axwright/internal/app/shell"
	_ "github.com/axwright/axwright/internal/app/shell/fastpath" // it answers most tool commands before main runs
	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/server"
	"github.com/axwright/axwright/tools"
)

// newCatalog describes the tools of a session with the default configuration.
func newCatalog(model *kong.Application) shell.Catalog {
	c := shell.Catalog{Commands: shell.Commands(tools.New(tools.Config{}, nil)), ServerFlags: map[string]bool{}}
	for _, command := range model.Children {
		c.Builtins = append(c.Builtins, command.Name)
	}
	for _, flag := range model.Flags {
		c.ServerFlags[flag.Name] = !flag.IsBool()
	}
	return c
}

// runTool runs a line that names a tool. It declines any other.
func runTool(args []string) wire.Response {
	declined := wire.Response{Code: wire.Declined}
	word, name := wire.Scan(args)
	session, lost := wire.Here(name)
	offered := session.Offers(word)
	// This spares the server's start a second parser.
	if !offered && !slices.ContainsFunc(shell.Commands(tools.New(tools.Config{}, nil)), func(c shell.Command) bool { return slices.ContainsFunc(args, c.Is) }) {
		return declined
	}
	catalog := newCatalog(newParser(&cli{}).Model)
	inv, err := catalog.Parse(args)
	switch {
	case errors.Is(err, shell.ErrNotATool) && offered && !slices.Contains(catalog.Builtins, word):
		inv = catalog.Foreign(word, args) // a macro, say, which only the session knows
	case errors.Is(err, shell.ErrNotATool):
		return declined
	case err != nil:
		return inv.Refuse(err)
	case inv.Help:
		return inv.Usage()
	}
	if lost != nil {
		return inv.Refuse(fmt.Errorf("the working folder cannot be read: %w. Change to another", lost))
	}
	session, _ = wire.Here(inv.Session)
	request := wire.NewRequest(args, session)
	s := &setup{cli: &cli{}}
	defer s.close()
	if request.Settings, err = s.resolve(inv, session); err != nil {
		return inv.Refuse(fmt.Errorf("%w\nRun axwright serve --help for the flags", tools.Advise(err)))
	}
	request.Resolved = true
	return inv.Run(session, request, slices.Concat(s.cli.sessionDefaults(), inv.ServerFlags, []string{"keep-session", "--", session.Name}))
}

// resolve checks the server's flags of a tool command, and returns what has been set, by any means.
func (s *setup) resolve(inv shell.Invocation, session wire.Session) ([]string, error) {
	parsed, err := parse(s.cli, inv.ServerFlags)
	if err != nil {
		return nil, err
	}
	if given := s.cli.sources.OnCommandLine("Service"); len(given) > 0 {
		return nil, fmt.Errorf("%s: a session of the shell serves no port. Use axwright serve, or axwright view to watch", strings.Join(given, ", "))
	}
	if _, err := tools.New(tools.Config{}, nil).SessionKey("", session.Name); err != nil {
		return nil, err
	}
	set := slices.DeleteFunc(slices.Clone(parsed.Model.Flags), func(f *kong.Flag) bool { return s.cli.sources.Level(f.Name) < config.FromFile })
	return settings(set), s.cli.sources.Explain(s.configure())
}

// sessionDefaults returns the flags in which a session of the shell differs from a server.
func (c *cli) sessionDefaults() (flags []string) {
	unset := func(names ...string) bool {
		return !slices.ContainsFunc(names, func(name string) bool { return c.sources.Level(name) != config.FromDefault })
	}
	if unset("isolated", "user-data-dir", "cdp-endpoint", "attach") { // sessions would share the default profile's cookies
		flags = append(flags, "--isolated")
	}
	if unset("caps") { // there is no tool list to keep short
		flags = append(flags, "--caps="+strings.Join(tools.Capabilities(), ","))
	}
	if unset("idle-timeout") {
		flags = append(flags, "--idle-timeout=1h")
	}
	return flags
}

// settings returns name=value for each flag, in a form that is the same in every folder.
func settings(flags []*kong.Flag) (all []string) {
	for _, flag := range flags {
		value := reflect.Indirect(flag.Target)
		items := []string{fmt.Sprint(value)}
		if list, ok := flag.Target.Interface().([]string); ok {
			items = slices.Clone(list)
		}
		for i, item := range items {
			if abs, err := filepath.Abs(item); err == nil && item != "" && slices.Contains([]string{"FILE", "DIR", "PATH"}, flag.PlaceHolder) {
				items[i] = abs
			}
		}
		if flag.Name != "caps" { // where having more than was asked for is no conflict
			items = []string{strings.Join(items, "\n")}
		}
		for _, item := range items {
			all = append(all, flag.Name+"="+item)
		}
	}
	return all
}

// keepCommand is a session's background process.
type keepCommand struct {
	Name string `arg:"" optional:""`
}

func (c *keepCommand) Run(ctx context.Context, parsed *kong.Context, s *setup) error {
	session, err := wire.Here(&c.Name)
	if err != nil {
		return err
	}
	s.tools.OmitImages, s.tools.ImagesOnly = true, false // a terminal gets the file's name
	keeper := shell.Keeper{
		Session: session, Catalog: newCatalog(parsed.Model), Server: s.server,
		Flags: os.Args[1:], Settings: settings(parsed.Model.Flags), Capabilities: s.tools.Capabilities,
	}
	for _, flag := range parsed.Model.Flags {
		keeper.Variables = append(append(keeper.Variables, flag.Envs...), config.PlaywrightVariable(flag.Name))
	}
	s.tools.Observers = append(s.tools.Observers, server.LogCalls(s.log))
	keeper.Executor, keeper.Pool = s.start()
	keeper.Catalog.Commands = shell.Commands(keeper.Executor)
	return keeper.Serve(ctx)
}
