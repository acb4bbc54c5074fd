package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/alecthomas/kong"
)

const commonFlags = `
Common flags:
  --headless	Show no window.
  --isolated	Use a temporary profile.
  --port=N	Serve HTTP on this port instead of stdio.
  --caps=NAME,...	Add optional tools, such as testing or network.
  --config=FILE	Read settings from a JSON file.

"axwright serve --help" lists all flags, with their environment variables.
"axwright <command> --help" adds those of that command.
`

// printHelp keeps the program's own help to one screen. A command's lists every flag.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if ctx.Selected() != nil {
		return kong.DefaultHelpPrinter(options, ctx)
	}
	w := tabwriter.NewWriter(ctx.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Usage: axwright [<command>] [flags]\n%s\n\nCommands:\n", ctx.Model.Help)
	for _, command := range ctx.Model.Children {
		usage := command.Name
		for _, arg := range command.Positional {
			if arg.Required {
				usage += " " + arg.Summary()
			}
		}
		fmt.Fprintf(w, "  %s\t%s\n", usage, command.Help)
	}
	fmt.Fprint(w, commonFlags)
	return w.Flush()
}
