package tools

import (
	"context"

	"github.com/axwright/axwright/cdp"
)

type uploadArgs struct {
	Paths []string `arg:"paths" help:"Files inside the workspace; none cancels the chooser"`
}

var uploadTool = define(spec{
	name: "browser_file_upload", title: "Upload files", effect: changes,
	description: "Answer the file chooser that a click opened.",
}, func(ctx context.Context, c *call, a *uploadArgs) error {
	paths, err := c.readable(ctx, a.Paths)
	if err != nil {
		return err
	}
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.Upload(ctx, paths) },
		func(cdp.Outcome) string { return "await fileChooser.setFiles(" + jsList(paths) + ");" })
})

type dialogArgs struct {
	Accept     bool    `arg:"accept,required"`
	PromptText *string `arg:"promptText" help:"The answer to a prompt"`
}

var dialogTool = define(spec{
	name: "browser_handle_dialog", title: "Answer a dialog", effect: changes,
	description: "Accept or dismiss the open alert, confirm, prompt or beforeunload dialog.",
}, func(ctx context.Context, c *call, a *dialogArgs) error {
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.HandleDialog(ctx, a.Accept, a.PromptText) },
		func(cdp.Outcome) string { return "" })
})
