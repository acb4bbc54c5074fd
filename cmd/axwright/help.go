package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/alecthomas/kong"
)

const commonFlags = `
Common flags: --headless, --isolated, --port=N, --caps=NAME,..., --config=FILE.
"axwright serve --help" lists all flags, with their environment variables.
"axwright <command> --help" has those of one command.
`

// printHelp keeps the program's own help to one screen. A command's lists every flag.
func printHelp(options kong.HelpOptions, ctx *kong.Context) error {
	if ctx.Selected() != nil {
		return kong.DefaultHelpPrinter(options, ctx)
	}
	w := tabwriter.NewWriter(ctx.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "Usage: axwright [<command>] [flags]\n%s\n\nCommands:\n", ctx.Model.Help)
	fmt.Fprintln(w, "  open <url>\tOpen a page in this folder's browser, and keep it open.")
	for _, command := range ctx.Model.Children {
		if command.Hidden {
			continue
		}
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
