package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/axwright/axwright/internal/plainjson"
	"github.com/axwright/axwright/internal/wholefile"
	"github.com/axwright/axwright/pool"
	"github.com/axwright/axwright/tools"
)

type recordCommand struct {
	URL  string `arg:"" help:"The first page; the scheme may be left out."`
	Save string `env:"-" placeholder:"FILE" help:"Write a scenario (.yaml) or a Playwright test (.ts, .py). Default: print Playwright code."`
}

// Run saves however the recording ends: by its Stop button, with the window, or by a signal.
func (c *recordCommand) Run(ctx context.Context, s *setup) error {
	browser := &s.pool.Browser.Launch
	// A replay starts with no cookies, so a recording does too.
	browser.Isolated = browser.UserDataDir == "" && !browser.Connects()
	s.pool.Service, s.tools.SnapshotMode = false, "none"
	s.tools.Capabilities = slices.Concat(s.tools.Capabilities, []string{"devtools"})
	s.tools.UnrestrictedFiles = true // it is the user who names the page and the file
	executor, sessions := s.start()
	open, stop := plainjson.Line(map[string]string{"url": c.URL}), plainjson.Line(map[string]string{"filename": c.Save})
	if err := executor.Check("browser_navigate", []byte(open)); err != nil {
		return usageError{err}
	}
	err := executor.Check("browser_stop_recording", []byte(stop))
	if err == nil && c.Save != "" {
		err = wholefile.CanReplace(c.Save)
	}
	if err != nil {
		return usageError{fmt.Errorf("--save: %w", err)}
	}

	session, done, err := sessions.Open(pool.Key{})
	if err != nil {
		return err
	}
	defer done()
	call := func(ctx context.Context, tool, arguments string) (tools.Reply, error) {
		result := executor.Call(ctx, tools.Request{Tool: tool, Arguments: []byte(arguments), Replace: true})
		if result.IsError {
			return result.Reply, errors.New(result.Error)
		}
		return result.Reply, nil
	}
	// Begun first, the recording has the address as it was given, and not where that leads.
	if _, err := call(ctx, "browser_start_recording", "{}"); err != nil {
		return err
	}
	if tabs := session.Running(); tabs != nil && !tabs.Windowed() {
		return errors.New("recording needs a window, and this browser has none. Run it on a desktop with a full browser, and without --headless")
	}
	if _, err := call(ctx, "browser_navigate", open); err != nil {
		return err
	}
	fmt.Fprintln(os.Stderr, "Recording. Verify adds a check. To end, press Stop, close the window, or press Ctrl-C.")
	tools.AwaitRecording(ctx, session)

	ctx = context.WithoutCancel(ctx)
	reply, failure := call(ctx, "browser_stop_recording", stop)
	if failure != nil && c.Save != "" { // the person's work is not lost with the file
		reply, _ = call(ctx, "browser_stop_recording", "{}")
	}
	if reply.Code != nil {
		reply.Results = append(reply.Results, reply.Code.Text)
	}
	fmt.Println(strings.Join(reply.Results, "\n"))
	return failure
}
