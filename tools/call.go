package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/files"
	"github.com/axwright/axwright/pool"
)

// call is the state of one request, which all the steps of a batch share.
type call struct {
	reply
	cfg     Config
	session *pool.Session
	roots   func(context.Context) []string
	look    look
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
	if err := c.checkOutputs(ctx, s); err != nil {
		return err
	}
	if p := c.current(); p != nil && s.tool.effect == inputs && p.ChoosingFile() && p.Dialog() == nil {
		return errors.New("a file chooser is open. Answer it with browser_file_upload; with no paths, that cancels it")
	}
	c.tabsListed = false
	return s.run(ctx, c)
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
	tabs, err := c.session.Context(ctx)
	if err != nil {
		return nil, err
	}
	return tabs.Page(ctx)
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
	if c.cfg.OmitCode {
		return
	}
	for i, locator := range outcome.Locators {
		if locator == "" {
			c.ran("// No locator matches this element alone.")
			return
		}
		outcome.Locators[i] = "page." + locator
	}
	c.ran(code(outcome))
}

func (c *call) ran(code string) {
	if c.cfg.OmitCode || code == "" || c.codeBytes > maxCode {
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

func (c *call) files(ctx context.Context) files.Policy {
	policy := files.Policy{OutputDir: c.cfg.OutputDir, Unrestricted: c.cfg.UnrestrictedFiles}
	if c.roots != nil {
		policy.Roots = c.roots(ctx)
	}
	return policy
}

// readable returns the absolute paths of files that the caller may use.
func (c *call) readable(ctx context.Context, paths []string) ([]string, error) {
	resolved := make([]string, len(paths))
	for i, path := range paths {
		var err error
		if resolved[i], err = c.files(ctx).Readable(path); err != nil {
			return nil, err
		}
	}
	return resolved, nil
}

// save writes data under the caller's name for it, or else in the output
// folder, and returns a Markdown link to it.
func (c *call) save(ctx context.Context, title, name, extension string, data []byte) (string, error) {
	policy := c.files(ctx)
	var path string
	var err error
	if name != "" {
		path, err = policy.Write(name, data)
	} else {
		stamp := strings.ReplaceAll(time.Now().UTC().Format("2006-01-02T15-04-05.000Z"), ".", "-")
		path, err = store(policy, "page-"+stamp+"."+extension, bytes.NewReader(data))
	}
	if err != nil {
		return "", err
	}
	return "- [" + title + "](" + axtree.Inline(policy.Display(path)) + ")", nil
}

// store writes a new file in the output folder.
func store(policy files.Policy, suggested string, content io.Reader) (string, error) {
	f, err := policy.Create(suggested)
	if err != nil {
		return "", err
	}
	_, err = io.Copy(f, content)
	return f.Name(), errors.Join(err, f.Close())
}

// toFile is the argument of every tool whose result can be long.
type toFile struct {
	Filename string `arg:"filename" help:"Save to this file"`
}

func (a toFile) outputs() []string {
	if a.Filename == "" {
		return nil
	}
	return []string{a.Filename}
}

// checkOutputs refuses a call, before it has any effect, if it could not save its result.
func (c *call) checkOutputs(ctx context.Context, s step) error {
	for _, name := range s.outputs {
		if err := c.files(ctx).Writable(name); err != nil {
			return err
		}
	}
	return nil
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
