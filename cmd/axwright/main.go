// Command axwright is a browser MCP server.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/axwright/axwright/internal/app/shell"
	"github.com/axwright/axwright/internal/app/shell/wire"
	"github.com/axwright/axwright/tools"
)

// Exit codes.
const (
	exitFailure = shell.ExitFailure
	exitUsage   = shell.ExitUsage
)

// usageError is a bad command line or a bad file that it names.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// errReported is a failure that the command has already shown.
var errReported = errors.New("failed")

type cli struct {
	flags
	storageFlags
	guardFlags
	macroFlags
	suiteFlags
	serviceFlags
	poolFlags

	Serve    serveCommand    `cmd:"" default:"1" help:"The default: speak MCP on stdio, or with --port on HTTP."`
	Test     testCommand     `cmd:"" help:"Replay scenarios, with no model, and write reports."`
	Record   recordCommand   `cmd:"" help:"Record what you do in a window, as a scenario or code."`
	Agent    agentCommand    `cmd:"" help:"Have a model carry out tests written in plain language."`
	Demo     demoCommand     `cmd:"" help:"Drive a built-in to-do app over MCP, and print each call."`
	Snapshot snapshotCommand `cmd:"" help:"Print one page's snapshot."`
	shellCommands
	shipCommands
}

func main() {
	runAsInit()
	if response := runTool(os.Args[1:]); response.Code != wire.Declined {
		os.Exit(response.Print())
	}
	err := run(os.Args[1:])
	if err == nil {
		return
	}
	if !errors.Is(err, errReported) {
		fmt.Fprintln(os.Stderr, "axwright:", tools.Advise(err))
	}
	if _, usage := errors.AsType[usageError](err); usage {
		os.Exit(exitUsage)
	}
	os.Exit(exitFailure)
}

func run(args []string) error {
	s := &setup{cli: &cli{}}
	defer s.close()
	parsed, err := parse(s.cli, args)
	if err != nil {
		return usageError{fmt.Errorf("%w\nRun axwright --help for the commands and flags", err)}
	}
	if err := s.configure(); err != nil {
		return usageError{fmt.Errorf("%w\nRun axwright --help for the flags", s.cli.sources.Explain(err))}
	}
	// A client that has gone must not kill us before the browser is closed.
	signal.Ignore(syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	s.closers = append([]func(){stop}, s.closers...) // last, so that a second signal cannot cut the clean-up short
	parsed.BindTo(ctx, (*context.Context)(nil))
	return parsed.Run(s)
}
