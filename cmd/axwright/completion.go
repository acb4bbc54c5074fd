package main

import (
	"context"
	"embed"
	"os"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"

	"github.com/axwright/axwright/internal/app/shell"
	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/tools"
)

//go:embed completion/*
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

// Run prints the shell's script. That script runs this command again with the
// line so far in COMP_LINE, to get the words that fit.
func (c *completionCommand) Run(ctx context.Context, parsed *kong.Context) error {
	if os.Getenv("COMP_LINE") != "" {
		return completeLine(ctx, parsed)
	}
	script, err := completionScripts.ReadFile("completion/" + c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}

func completeLine(ctx context.Context, parsed *kong.Context) error {
	root, err := kongplete.Command(parsed.Kong)
	if err != nil {
		return err
	}
	sessions := complete.PredictFunc(func(complete.Args) (names []string) {
		for _, s := range shell.Sessions(ctx, wire.Session{}) {
			if s.Name != "" {
				names = append(names, s.Name)
			}
		}
		return names
	})
	for _, command := range newCatalog(parsed.Model).Listed() {
		flags := complete.Flags{"--code": complete.PredictNothing, "--json": complete.PredictNothing, "--session": sessions}
		var positional []string
		for _, p := range command.Tool.Parameters {
			switch name := "--" + shell.FlagName(p); {
			case p.Required && p.Type == tools.TypeBoolean:
				positional = append(positional, "true", "false")
			case p.Required:
				positional = append(positional, p.Enum...)
			case p.Type == tools.TypeBoolean:
				flags[name] = complete.PredictNothing
			default:
				flags[name] = complete.PredictSet(p.Enum...)
			}
		}
		root.Sub[command.Name] = complete.Command{Flags: flags, Args: complete.PredictSet(positional...)}
	}
	completer := complete.New(parsed.Model.Name, root)
	completer.Out = parsed.Stdout
	completer.Complete()
	return nil
}
