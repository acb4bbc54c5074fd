package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/axwright/axwright/internal/app/demo"
	"github.com/axwright/axwright/tools"
)

type demoCommand struct {
	Serve     *uint16 `placeholder:"PORT" help:"Only serve the app, on this loopback port, for the examples."`
	BrokenAPI bool    `name:"broken-api" help:"With --serve: answer every write with 500, while the page says that it saved."`
}

// Run starts this program again as the server, with the same flags.
func (c *demoCommand) Run(ctx context.Context, s *setup) error {
	if c.Serve != nil {
		return demo.Serve(ctx, os.Stdout, int(*c.Serve), c.BrokenAPI)
	}
	if c.BrokenAPI {
		return usageError{errors.New("--broken-api needs --serve")}
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	var args []string
	if browser := s.pool.Browser.Launch; browser.UserDataDir == "" && !browser.Connects() {
		args = append(args, "--isolated")
	}
	at := slices.Index(os.Args, "demo")
	return demo.Run(ctx, os.Stdout, self, slices.Concat(args, os.Args[1:at], os.Args[at+1:]))
}

type snapshotCommand struct {
	URL string `arg:"" help:"The page; the scheme may be left out."`
}

// Run prints the YAML, and on standard error whatever else the reply says.
func (c *snapshotCommand) Run(ctx context.Context, s *setup) error {
	browser := &s.pool.Browser.Launch
	browser.Headless, browser.Isolated = true, browser.UserDataDir == ""
	s.tools.SnapshotMode, s.pool.Service = "full", false
	executor, _ := s.start()
	arguments, err := json.Marshal(map[string]string{"url": c.URL})
	if err != nil {
		return err
	}
	result := executor.Call(ctx, tools.Request{Tool: "browser_navigate", Arguments: arguments})
	if result.IsError {
		return errors.New(result.Error)
	}
	shown := result.Reply.Snapshots
	if len(shown) == 0 || shown[0].Kind != tools.SnapshotTree {
		return fmt.Errorf("the page gave no snapshot:\n%s", result.Text)
	}
	if shown[0].Folded {
		fmt.Fprintln(os.Stderr, "Parts are folded. Pass --snapshot-max-bytes 0 for the whole page.")
	}
	if result.Events != "" {
		fmt.Fprintln(os.Stderr, result.Events)
	}
	_, err = fmt.Println(shown[0].Text)
	return err
}
