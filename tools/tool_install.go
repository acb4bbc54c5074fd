package tools

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/axwright/axwright/cdp/launch"
	"github.com/axwright/axwright/internal/cft"
)

var installTool = define(spec{
	name: "browser_install", title: "Install a browser", effect: changes, unlisted: true, untimed: true, notInScenarios: true,
	description: "Download Chrome for Testing if no browser is installed.",
}, func(ctx context.Context, c *call, _ *struct{}) error {
	wanted := c.executor.pool.Launch()
	if wanted.Connects() {
		c.resultf("Nothing to install: axwright uses the browser at --cdp-endpoint.")
		return nil
	}
	_, missing := wanted.Program()
	binary, helps := launch.Download(wanted.Browser)
	switch {
	case missing == nil:
		c.resultf("A browser is already installed. Go on with browser_navigate.")
		return nil
	case c.req.Remote:
		return withKind(KindDenied, errors.New("a remote caller cannot install software on the server. Ask its operator to run axwright install"))
	case !helps || wanted.ExecutablePath != "":
		return withKind(KindFatal, fmt.Errorf("a download would not help: %w", missing))
	}
	installed, err := cft.Install(ctx, cft.Options{Binary: binary, Mirror: os.Getenv(cft.MirrorVariable)})
	if err != nil {
		return err
	}
	c.resultf("Installed Chrome for Testing %s. Go on with browser_navigate.", installed.Version)
	if installed.Warning != "" {
		c.resultf("%s", installed.Warning)
	}
	return nil
})
