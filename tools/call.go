package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/pool"
)

// call is the state of one request, which all the steps of a batch share.
type call struct {
	reply
	executor  *Executor
	cfg       Config
	req       Request
	start     time.Time
	session   *pool.Session
	name      string // of the session
	madeUp    bool   // the caller named no session, and has been given one
	restored  bool   // its reply tells of a restored page
	navigated bool   // it has a page of its own choosing, whatever was restored
	told      func() // runs once the reply is complete
	look      look
	taken     taken
	kept      callDetail

	tool *tool // of the running step
	// codeBytes is how much code the steps have generated.
	codeBytes int
	// tabsListed is set when the result already shows the tabs as they are.
	tabsListed bool
}

// look is what the reply should show of the page.
type look int

const (
	lookNone      look = iota
	lookIfChanged      // the changes, if there are any
	lookChanges        // the changes, or that there are none
	lookPage           // the whole page
)

func (c *call) show(l look) { c.look = max(c.look, l) }

func (c *call) run(ctx context.Context, s step) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if err := c.cfg.Suite.permitOutputs(s); err != nil {
		return err
	}
	if err := c.checkOutputs(ctx, s); err != nil {
		return err
	}
	if p := c.current(); p != nil && s.tool.effect == inputs && p.ChoosingFile() && p.Dialog() == nil {
		return errors.New("a file chooser is open. Answer it with browser_file_upload; with no paths, that cancels it")
	}
	c.tabsListed = false
	c.tool = s.tool
	c.noteAction(s.tool)
	err := s.run(ctx, c)
	c.record(s, err)
	return err
}

// current returns the current tab, if there is one, and starts nothing.
func (c *call) current() *cdp.Page {
	if tabs := c.session.Running(); tabs != nil {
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
	return tabs.Page(ctx)
}

// context returns the session's tabs, starting the browser if need be.
func (c *call) context(ctx context.Context) (*cdp.Context, error) {
	navigating := c.tool.name == navigateName
	tabs, err := c.session.Context(ctx, navigating)
	c.navigated = c.navigated || navigating
	if err == nil && c.tool.effect != reads && c.tool.name != tabsName {
		err = c.checkRestored()
	}
	return tabs, err
}

// act runs an action on the current tab and adds its outcome to the reply.
// code gets the action's locators, each already an expression on `page`.
func (c *call) act(ctx context.Context, do func(*cdp.Page) (cdp.Outcome, error), code func(cdp.Outcome) string) error {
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
	c.results = append(c.results, outcome.Notes...)
	c.ranOn(outcome, code)
	return nil
}

func (c *call) ranOn(outcome cdp.Outcome, code func(cdp.Outcome) string) {
	c.noteOutcome(outcome)
	if !c.wantsCode() {
		return
	}
	outcome.Locators = slices.Clone(outcome.Locators)
	for i, locator := range outcome.Locators {
		if locator == "" {
			if c.executor.pool.Locators() { // else none was looked for
				c.ran("// No locator matches this element alone.")
			}
			return
		}
		outcome.Locators[i] = "page." + locator
	}
	c.ran(code(outcome))
}

// wantsCode reports whether the reply or the recorder has a use for code.
func (c *call) wantsCode() bool {
	return c.cfg.Codegen != "none" || slices.Contains(c.cfg.Capabilities, "testing")
}

func (c *call) ran(code string) {
	c.noteCode(code)
	if !c.wantsCode() || code == "" || c.codeBytes > maxCode {
		return
	}
	if c.codeBytes += len(code); c.codeBytes > maxCode {
		code = "// The rest is left out. Make smaller calls to see all the code."
	}
	c.code = append(c.code, code)
}

func (c *call) resultf(format string, args ...any) {
	c.results = append(c.results, fmt.Sprintf(format, args...))
}

// maxText caps every text result but a snapshot, which has its own budget.
const maxText = 32_000

// deliver adds text to the result, or saves it whole when the caller named a
// file. inline turns the text, cut to the cap, into what the reply shows.
func (c *call) deliver(ctx context.Context, title, filename, text string, inline func(string) string) error {
	text = c.session.Redact(text)
	if filename != "" {
		link, err := c.save(ctx, title, filename, "", []byte(text))
		if err == nil {
			c.results = append(c.results, link)
		}
		return err
	}
	shown := axtree.Clip(text, maxText)
	if inline != nil {
		shown = inline(shown)
	}
	c.results = append(c.results, shown)
	if len(text) > maxText {
		c.resultf("Cut at %d of %d bytes. Pass filename to save all of it.", maxText, len(text))
	}
	return nil
}
