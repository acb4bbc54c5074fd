package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/files"
	"github.com/axwright/axwright/internal/script"
	"github.com/axwright/axwright/internal/secret"
	"github.com/axwright/axwright/internal/step"
	"github.com/axwright/axwright/internal/textfile"
	"github.com/axwright/axwright/pool"
)

// maxScript is far above what is written by hand or by a model.
const maxScript = 1 << 20

type runCodeArgs struct {
	Code     string `arg:"code" doc:"Such as async (page) => page.title(). Statements that use page work too"`
	Filename string `arg:"filename" doc:"A workspace file to read the code from instead"`
}

func (a *runCodeArgs) check(*Executor) error {
	if a.Filename != "" {
		return nil
	}
	return checkScript("code", a.Code)
}

func checkScript(name, code string) error {
	switch {
	case strings.TrimSpace(code) == "":
		return fmt.Errorf("%s is empty. Give a function such as async (page) => page.title()", name)
	case len(code) > maxScript:
		return fmt.Errorf("%s is over the limit of %d MB. Split the script", name, maxScript>>20)
	}
	return nil
}

func (a *runCodeArgs) source(ctx context.Context, c *call) (string, error) {
	if a.Filename == "" {
		return a.Code, nil
	}
	paths, err := c.readable(ctx, []string{a.Filename})
	if err != nil {
		return "", err
	}
	code, err := textfile.Read(paths[0])
	if err != nil {
		return "", err
	}
	return code, checkScript(quote(a.Filename, 200), code)
}

// scripting holds a session's engine while a script's routes or listeners need it.
type scripting struct{ engine *script.Engine }

// Close ends the engine with its session.
func (s *scripting) Close() {
	if s.engine != nil {
		s.engine.Close()
	}
}

var runCodeTool = define(spec{
	name: "browser_run_code_unsafe", aliases: []string{"browser_run_code"}, title: "Run a script", effect: changes, browses: true,
	description: "Run Playwright code: async (page) => result.",
}, func(ctx context.Context, c *call, a *runCodeArgs) error {
	code, err := a.source(ctx, c)
	if err != nil {
		return withKind(KindInvalid, err)
	}
	tabs, err := c.context(ctx)
	if err != nil {
		return err
	}
	p, err := tabs.Page(ctx)
	if err != nil {
		return err
	}
	state := pool.State[scripting](c.session)
	if state.engine == nil || !state.engine.Serves(tabs) {
		state.Close()
		if state.engine, err = script.Start(tabs); err != nil {
			return err
		}
	}
	c.show(lookIfChanged)
	rules := &scriptRules{call: c, files: c.files(ctx)}
	result, err := state.engine.Run(ctx, p, code, rules)
	reportScript(c, result, rules.saved)
	// The session does not mask a password that is short enough to be part of anything.
	c.scripted = append(c.scripted, result.Passwords...)
	literals := secret.Literals(result.Passwords)
	a.Code = literals.Redact(a.Code) // for the recordings
	if failure, ok := errors.AsType[*script.Failure](err); ok {
		failure.Text = axtree.Clip(c.redact(literals.Redact(failure.Text)), maxCodeText)
		return fmt.Errorf("the script failed: %w", failure)
	}
	if err == nil {
		c.ran(scriptStep(literals.Redact(result.Function), code))
	}
	return err
})

func reportScript(c *call, result script.Result, saved []string) {
	if text := c.redact(result.JSON); text != "" {
		c.Results = append(c.Results, axtree.Clip(text, maxText))
		if len(text) > maxText {
			c.resultf("Cut at %d of %d bytes. Return less.", maxText, len(text))
		}
	}
	if len(result.Logs) > 0 {
		c.Results = append(c.Results, "Logged:", fence("", strings.Join(result.Logs, "\n")))
	}
	if more := len(saved) - maxSavedLinks; more > 0 {
		saved = append(saved[:maxSavedLinks], fmt.Sprintf("- And %d more files.", more))
	}
	c.Results = append(append(c.Results, saved...), result.Notes...)
}

const maxSavedLinks = 20

func scriptStep(function, code string) step.Step {
	if len(code) > maxCode/2 {
		return step.Step{Note: "A script ran that is too long to repeat here."}
	}
	return step.Step{Script: step.Function(function)}
}

// scriptRules holds a script to the rules of the call that runs it.
type scriptRules struct {
	call *call
	// files is resolved while the client can be asked for its roots: handlers read files later too.
	files files.Policy
	saved []string // links
}

func (r *scriptRules) Permit(name string) error {
	t, given := r.call.executor.find(name, nil)
	if t == nil {
		return fmt.Errorf("there is no tool %s to judge this by", name)
	}
	return withKind(KindDenied, r.call.cfg.Policy.permit(t, given))
}

func (r *scriptRules) URL(address string) (string, error) {
	address, err := normalizeURL(r.call.cfg.fromBase(address), r.call.cfg.UnrestrictedFiles)
	if err != nil {
		return "", err
	}
	return address, checkReach(r.call, address)
}

func (r *scriptRules) Readable(paths []string) (resolved []string, err error) {
	resolved = slices.Clone(paths)
	for i := 0; i < len(paths) && err == nil; i++ {
		resolved[i], err = r.files.Readable(paths[i])
	}
	return resolved, err
}

func (r *scriptRules) Secrets() []string { return r.call.cfg.Macros.Secrets }

func (r *scriptRules) Explain(err error) (timeout bool, advised error) {
	kind := kindOf(err)
	return kind == KindTimeout || kind == KindNotFound || errors.Is(err, cdp.ErrNotReady), Advise(err)
}

func (r *scriptRules) Redact(text string) string { return r.call.redact(text) }

func (r *scriptRules) Save(ctx context.Context, name, extension string, data []byte) (string, error) {
	path, err := r.call.write(ctx, name, extension, data)
	if err == nil {
		r.saved = append(r.saved, link("File", path))
	}
	return path, err
}
