package tools

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// request is who asks for what, and the session that it is for.
type request struct {
	executor *Executor
	cfg      Config
	req      Request
	start    time.Time
	session  *pool.Session   // nil until the request has its turn
	name     string          // of the session
	plain    map[string]bool // by the text that it has entered: whether that went only into ordinary fields
	scripted []string        // what its scripts have entered in password fields
	madeUp   bool            // the caller named no session, and has been given one
}

// call is a request on its way to its reply. All the steps of a batch share it.
type call struct {
	request
	replyBuilder

	tool  *tool // of the running step
	taken taken // by the running step

	restored     bool // its reply tells of a restored page
	navigated    bool // it has a page of its own choosing, whatever was restored
	strayed      bool // a step was refused, as the tabs were not those that the caller knew
	inMacro      bool
	toolsChanged bool // the page's, since the last reply
	kept         callDetail
	traced       bool // it is on the running trace
	invitation   *Invitation
	// afterReport runs once the reply is complete.
	afterReport []func()
}

func (e *Executor) newCall(req Request) *call {
	return &call{request: request{executor: e, cfg: e.cfg, req: req, start: time.Now(), name: req.Session}}
}

// run runs one step: the request's own, or one of a batch or macro.
func (c *call) run(ctx context.Context, b boundCall) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	c.tool, c.taken = b.tool, taken{}
	for _, h := range hooks {
		if h.beforeStep == nil {
			continue
		}
		if err := h.beforeStep(ctx, c, b); err != nil {
			return err
		}
	}
	if c.tabsListed {
		c.Tabs, c.tabsListed = nil, false
	}
	err := b.run(ctx, c)
	for _, h := range slices.Backward(hooks) {
		if h.afterStep != nil {
			h.afterStep(c, b, err)
		}
	}
	return err
}

// checkChooser refuses input that an open file chooser would swallow.
func checkChooser(_ context.Context, c *call, b boundCall) error {
	if p := c.current(); p != nil && b.tool.effect == inputs && p.ChoosingFile() && p.Dialog() == nil {
		return errors.New("a file chooser is open. Answer it with browser_file_upload; with no paths, that cancels it")
	}
	return nil
}

// checkPrompt refuses input that one of the browser's own prompts would swallow.
func checkPrompt(ctx context.Context, c *call, b boundCall) error {
	if p := c.current(); p != nil && b.tool.effect == inputs {
		if q := p.Prompt(ctx); q != nil {
			return q.Err()
		}
	}
	return nil
}

func (c *call) result() Result {
	r := c.build(c.cfg.Codegen, c.redact)
	r.Session, r.Restored, r.ToolsChanged, r.Invitation = c.name, c.restored, c.toolsChanged, c.invitation
	return r
}

func (rq *request) redact(text string) string {
	switch {
	case rq.session != nil:
		return rq.session.Redact(text)
	case rq.executor.pool != nil:
		return rq.executor.pool.Redact(text)
	}
	return text
}

// current returns the current tab, if there is one, and starts nothing.
func (rq *request) current() *cdp.Page {
	if tabs := rq.session.Running(); tabs != nil {
		return tabs.Current()
	}
	return nil
}

// page returns the current tab, starting the browser or a tab if need be.
func (c *call) page(ctx context.Context) (*cdp.Page, error) {
	tabs, err := c.context(ctx)
	if err != nil {
		return nil, err
	}
	if p := tabs.Current(); p != nil {
		return p, c.checkTab(tabs, p) // it may have changed this instant
	}
	p, err := tabs.NewTab(ctx, "")
	if err == nil && c.tool.effect != reads {
		c.choseTab(p)
	}
	return p, err
}

// context returns the session's tabs, starting the browser if need be.
func (c *call) context(ctx context.Context) (*cdp.Context, error) {
	tabs, err := c.session.Context(ctx, c.tool.navigates)
	c.navigated = c.navigated || c.tool.navigates
	if err != nil {
		return nil, err
	}
	c.keepDownloads(ctx, tabs)
	return tabs, c.checkTab(tabs, tabs.Current())
}

// act runs an action on the current tab and adds its outcome to the reply.
func (c *call) act(ctx context.Context, do func(*cdp.Page) (cdp.Outcome, error), steps stepsOf) error {
	p, err := c.page(ctx)
	if err != nil {
		return err
	}
	c.show(lookIfChanged)
	outcome, err := do(p)
	if err != nil {
		return err
	}
	c.show(lookChanges)
	c.Results = append(c.Results, outcome.Notes...)
	c.ranOn(outcome, steps)
	return nil
}

// maxText caps every text result but a snapshot, which has its own budget.
const maxText = 32_000

// deliver adds text to the result, or saves it whole when the caller named a
// file. inline turns the text, cut to the cap, into what the reply shows.
func (c *call) deliver(ctx context.Context, title, filename, text string, inline func(string) string) error {
	text = c.session.Redact(text)
	if filename != "" {
		return c.attach(ctx, title, filename, "", []byte(c.session.RedactFile(text)))
	}
	shown := axtree.Clip(text, maxText)
	if inline != nil {
		shown = inline(shown)
	}
	c.Results = append(c.Results, shown)
	if len(text) > maxText {
		c.resultf("Cut at %d of %d bytes. Pass filename to save all of it.", maxText, len(text))
	}
	return nil
}
