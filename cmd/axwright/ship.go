package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/axwright/axwright/internal/app/doctor"
	"github.com/axwright/axwright/internal/buildinfo"
	"github.com/axwright/axwright/internal/cft"
)

type shipCommands struct {
	Doctor     doctorCommand     `cmd:"" help:"Check the browser and this machine, and name each fix."`
	Install    installCommand    `cmd:"" help:"Download Chrome for Testing into the user's cache folder."`
	Health     healthCommand     `cmd:"" help:"Exit with 0 if the server on --port is healthy."`
	Completion completionCommand `cmd:"" help:"Print a script that completes commands and flags."`
}

type doctorCommand struct{}

func (doctorCommand) Run(ctx context.Context, s *setup) error {
	fmt.Printf("axwright %s\n\n", buildinfo.Version())
	if !doctor.Run(ctx, os.Stdout, doctor.Config{Launch: s.pool.Browser.Launch, OutputDir: s.tools.OutputDir}) {
		return errReported
	}
	return nil
}

type installCommand struct {
	Build   string `arg:"" optional:"" default:"chrome" enum:"chrome,headless-shell" help:"chrome (the default), or headless-shell, which is smaller and has no window."`
	Release string `default:"stable" placeholder:"NAME" help:"stable, beta, dev, canary, a milestone or a full version. Default: ${default}."`
	Mirror  string `placeholder:"URL" help:"A server to download from instead of Google's."`
}

func (c *installCommand) Run(ctx context.Context) error {
	o := cft.Options{Binary: cft.Chrome, Release: c.Release, Mirror: c.Mirror}
	if c.Build == "headless-shell" {
		o.Binary = cft.HeadlessShell
	}
	var bar *progressbar.ProgressBar
	o.Progress = func(version string, size int64) io.Writer {
		fmt.Fprintf(os.Stderr, "Downloading %s %s for %s\n", o.Binary, version, cft.Platform())
		if !term.IsTerminal(int(os.Stderr.Fd())) || size == 0 {
			return io.Discard
		}
		bar = progressbar.NewOptions64(size, progressbar.OptionSetWriter(os.Stderr), progressbar.OptionShowBytes(true),
			progressbar.OptionShowCount(), progressbar.OptionSetWidth(25), progressbar.OptionThrottle(100*time.Millisecond))
		return bar
	}
	result, err := cft.Install(ctx, o)
	if bar != nil {
		_ = bar.Exit()
		fmt.Fprintln(os.Stderr)
	}
	if err != nil {
		return err
	}
	state := "was already installed"
	if result.Downloaded {
		state = "is installed"
	}
	fmt.Fprintf(os.Stderr, "%s %s %s. Run axwright doctor to check that it starts.\n", o.Binary, result.Version, state)
	if result.Warning != "" {
		fmt.Fprintln(os.Stderr, result.Warning)
	}
	_, err = fmt.Println(result.Path)
	return err
}
