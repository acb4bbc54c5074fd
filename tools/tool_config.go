package tools

import (
	"context"
	"fmt"

	"github.com/axwright/axwright/tools/internal/args"
)

const overlay = "draws actions into a video. Use browser_video_chapter and browser_highlight"

var (
	resumeTool = lacking("browser_resume", "steps through a paused Playwright test. Here nothing is paused: go on with the next call")

	showActionsTool, hideActionsTool = lacking("browser_video_show_actions", overlay), lacking("browser_video_hide_actions", overlay)
)

var configTool = define(spec{
	name: "browser_get_config", title: "Configuration", effect: reads, capability: "config", pageless: true,
	description: "Show the settings in force, from flags, environment and config file. Secrets are hidden.",
}, func(_ context.Context, c *call, _ *noArgs) error {
	if c.cfg.Report == nil {
		c.resultf("{}")
		return nil
	}
	text, err := c.cfg.Report()
	if err == nil {
		c.Results = append(c.Results, text)
	}
	return err
})

// lacking answers for a tool of Playwright MCP's that axwright does not have, whatever its arguments.
func lacking(name, instead string) *tool {
	return &tool{
		spec: spec{name: name, unlisted: true, description: "Refused: in Playwright MCP it " + instead + "."},
		bind: func(*Executor, args.Object) (boundCall, error) {
			return boundCall{}, fmt.Errorf("%s is not part of axwright. In Playwright MCP it %s", name, instead)
		},
	}
}
