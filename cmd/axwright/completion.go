package main

import (
	"embed"
	"os"

	"github.com/alecthomas/kong"
	"github.com/willabides/kongplete"
)

//go:embed completion/*
var completionScripts embed.FS

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

// Run prints the shell's script. That script runs this command again with the
// line so far in COMP_LINE, to get the words that fit.
func (c *completionCommand) Run(parsed *kong.Context) error {
	if os.Getenv("COMP_LINE") != "" {
		var err error
		kongplete.Complete(parsed.Kong, kongplete.WithExitFunc(func(int) {}), kongplete.WithErrorHandler(func(e error) { err = e }))
		return err
	}
	script, err := completionScripts.ReadFile("completion/" + c.Shell)
	if err == nil {
		_, err = os.Stdout.Write(script)
	}
	return err
}
