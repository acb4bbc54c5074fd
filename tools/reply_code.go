package tools

import (
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/codegen"
	"github.com/axwright/axwright/internal/step"
)

const (
	// maxCodeText keeps a long argument from coming back in full with the reply.
	maxCodeText = 4000
	// maxCode caps the code of a whole batch or form.
	maxCode = maxText
)

// done is an action that has happened, with its locators ready for steps.
type done struct {
	cdp.Outcome
	// on is the first target, or the page if there is none, and to the second.
	on, to step.Chain
}

// stepsOf says in Playwright's terms what an action did.
type stepsOf func(done) []step.Step

func one(s step.Step) []step.Step { return []step.Step{s} }

// always is for an action whose steps are known beforehand.
func always(steps ...step.Step) stepsOf { return func(done) []step.Step { return steps } }

// calling is for an action that is one call on its target.
func calling(method string, args ...any) stepsOf {
	return func(d done) []step.Step { return one(d.on.Do(method, args...)) }
}

// typed stands for text that went into a field, which may be a password or a secret.
func (d done) typed(text string) any {
	switch {
	case d.SecretName != "":
		return step.Env{Name: d.SecretName}
	case d.Secret:
		return cdp.Redacted
	}
	return text
}

// ranOn adds the steps of an action that has succeeded.
func (c *call) ranOn(outcome cdp.Outcome, steps stepsOf) {
	c.taken.outcomes = append(c.taken.outcomes, outcome)
	if !c.wantsCode() {
		return
	}
	var targets [2]step.Chain
	for i, locator := range outcome.Locators[:min(len(outcome.Locators), len(targets))] {
		if locator == "" {
			if c.executor.pool.Locators() { // else none was looked for
				c.ran(step.Step{Note: "No locator matches this element alone."})
			}
			return
		}
		targets[i] = selector.Chain(outcome.Steps(locator))
	}
	c.ran(steps(done{outcome, targets[0], targets[1]})...)
}

// wantsCode reports whether the reply or the recorder has a use for steps.
func (rq *request) wantsCode() bool {
	return rq.cfg.Codegen != "none" || slices.Contains(rq.cfg.Capabilities, capTesting) || Recording(rq.session)
}

// ran adds what a tool has done to the reply and the recording.
func (c *call) ran(steps ...step.Step) {
	for _, s := range steps {
		s.Call = s.Call.Map(func(value any) any {
			if text, ok := value.(string); ok && len(text) > maxCodeText {
				c.taken.clipped = true
				return axtree.Clip(c.redact(text), maxCodeText)
			}
			return value
		})
		c.taken.steps = append(c.taken.steps, s)
		c.steps = append(c.steps, s)
	}
}

// printSteps writes steps in a language, as many as fit in a reply.
func printSteps(language string, steps []step.Step, redact func(string) string) string {
	var lines []string
	size := 0
	for _, s := range steps {
		// Redacted first, as each language escapes a secret in its own way.
		line, _ := codegen.Print(language, s.MapText(redact))
		if size += len(line); size > maxCode {
			line, _ = codegen.Print(language, step.Step{Note: "The rest is left out. Make smaller calls to see all the code."})
			return strings.Join(append(lines, line), "\n")
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// literal quotes text for a step's note.
func literal(text string) string { return codegen.Quote(axtree.Clip(text, maxCodeText)) }

// WithoutCode returns the result as it reads without its Playwright code.
func (r Result) WithoutCode() Result {
	if r.Reply.Code != nil {
		r.Reply.Code = nil
		r.render()
	}
	return r
}
