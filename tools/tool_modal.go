package tools

import (
	"context"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/step"
)

type uploadArgs struct {
	Paths []string `arg:"paths" help:"Workspace files; none cancels"`
}

var uploadTool = define(spec{
	name: "browser_file_upload", title: "Upload files", effect: changes, answers: ModalFileChooser, export: exporting.chosen,
	description: "Answer the file chooser that a click opened.",
}, func(ctx context.Context, c *call, a *uploadArgs) error {
	paths, err := c.readable(ctx, a.Paths)
	if err != nil {
		return err
	}
	return c.act(ctx,
		func(p *cdp.Page) (cdp.Outcome, error) { return p.Upload(ctx, paths) },
		always(step.FileChooser.Do("setFiles", step.Strings(paths))))
})

type dialogArgs struct {
	Accept     bool    `arg:"accept,required" doc:"False dismisses. For a beforeunload dialog, true leaves the page"`
	PromptText *string `arg:"promptText" doc:"The answer to a prompt. Default: the one that it offers"`
}

var dialogTool = define(spec{
	name: "browser_handle_dialog", title: "Answer a dialog", effect: changes, answers: ModalDialog, export: exporting.answered,
	description: "Accept or dismiss the open alert, confirm or prompt.",
}, func(ctx context.Context, c *call, a *dialogArgs) error {
	return c.act(ctx, func(p *cdp.Page) (cdp.Outcome, error) {
		d := p.Dialog()
		outcome, err := p.HandleDialog(ctx, a.Accept, a.PromptText)
		if d != nil && err == nil { // in a batch, the caller has not seen it
			c.resultf("Answered the %s dialog %s.", d.Type, quote(d.Message, 300))
		}
		return outcome, err
	}, always())
})
