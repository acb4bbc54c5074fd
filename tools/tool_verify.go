package tools

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/step"
)

// expecting gives a verification its time.
func expecting(ctx context.Context, c *call) context.Context {
	if c.cfg.ExpectTimeout > 0 {
		return cdp.WithTargetTimeout(ctx, c.cfg.ExpectTimeout)
	}
	return ctx
}

// verify runs a check on the current tab, and says what held.
func verify(ctx context.Context, c *call, held string, check func(context.Context, *cdp.Page) (cdp.Outcome, error), steps stepsOf) error {
	p, err := c.page(ctx)
	if err != nil {
		return err
	}
	outcome, err := check(expecting(ctx, c), p)
	if err != nil {
		return err
	}
	c.resultf("Verified: %s.", held)
	c.Results = append(c.Results, outcome.Notes...)
	c.ranOn(outcome, steps)
	return nil
}

// presence is the argument that turns a check of visibility round.
type presence struct {
	Absent bool `arg:"absent" help:"Check that it is gone or hidden instead"`
}

func (a presence) state() string {
	if a.Absent {
		return " is not visible"
	}
	return " is visible"
}

func (a presence) steps(d done) []step.Step {
	s := d.on.Expect("toBeVisible")
	s.Not = a.Absent
	return one(s)
}

func expectTexts(d done, texts []string) []step.Step {
	steps := make([]step.Step, len(texts))
	for i, text := range texts {
		steps[i] = d.on.Expect("toContainText", text, step.With("ignoreCase", true))
		if d.Method != "" {
			words := strings.Fields(strings.ReplaceAll(regexp.QuoteMeta(text), "/", `\/`))
			steps[i] = d.on.Expect(d.Method, step.Regexp{Source: strings.Join(words, `\s+`), Flags: "i"})
		}
	}
	return steps
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

type verifyElementArgs struct {
	Role           string `arg:"role" help:"As in the snapshot"`
	AccessibleName string `arg:"accessibleName" help:"All or part of its name"`
	Target         target `arg:"target" help:"Ref or selector, instead of role and name"`
	presence
}

func (a *verifyElementArgs) check(*Executor) error {
	if a.Role = strings.TrimSpace(a.Role); (a.Role == "") == (a.Target == "") || a.Target != "" && a.AccessibleName != "" {
		return errors.New("give either role and accessibleName, or target")
	}
	if _, isRef := axtree.ParseRef(string(a.Target)); isRef && a.Absent {
		return errors.New("a ref ends with its element, so it cannot show an absence. Give role and accessibleName, or a selector")
	}
	steps, _ := selector.Parse(string(a.Target)) // what is wrong with it is reported elsewhere
	for _, s := range append(steps, selector.Step{Kind: selector.Role, Value: strings.ToLower(a.Role)}) {
		if a.Absent && s.Kind == selector.Role && s.Value != "" && !axtree.IsRole(s.Value) {
			return fmt.Errorf("%s is no role, and so would always be absent. Spell it as the snapshot does", quote(s.Value, 40))
		}
	}
	return nil
}

var verifyElementTool = define(spec{
	name: "browser_verify_element_visible", title: "Verify an element", effect: reads, capability: capTesting, verifies: true,
	description: "Check that an element is visible. Like every verification, retries until it holds or times out.",
}, func(ctx context.Context, c *call, a *verifyElementArgs) error {
	what := quote(string(a.Target), 200)
	if a.Target == "" {
		what = inline(a.Role, 40) + " " + quote(a.AccessibleName, 200)
	}
	return verify(ctx, c, what+a.state(), func(ctx context.Context, p *cdp.Page) (cdp.Outcome, error) {
		switch {
		case a.Target != "" && a.Absent:
			return p.VerifyAbsent(ctx, string(a.Target))
		case a.Target != "":
			return p.VerifyVisible(ctx, string(a.Target))
		case a.Absent:
			return p.VerifyRoleAbsent(ctx, a.Role, a.AccessibleName)
		}
		return p.VerifyRole(ctx, a.Role, a.AccessibleName)
	}, a.steps)
})

type verifyTextArgs struct {
	Text   string `arg:"text,required" help:"In any letter case"`
	Target target `arg:"target" help:"Only within this ref or selector"`
	presence
}

func (a *verifyTextArgs) check(*Executor) error {
	if blank(a.Text) {
		return errors.New("text is empty, and so would always be found. Give the text to look for")
	}
	return nil
}

var verifyTextTool = define(spec{
	name: "browser_verify_text_visible", title: "Verify text", effect: reads, capability: capTesting, verifies: true,
	description: "Check that the page, or one element, shows a text.",
}, func(ctx context.Context, c *call, a *verifyTextArgs) error {
	held := "the text " + quote(a.Text, 200) + a.state()
	if a.Target != "" {
		held += " in " + quote(string(a.Target), 200)
	}
	steps := func(d done) []step.Step {
		if d.Method != "" || a.Target != "" && !a.Absent {
			return expectTexts(d, []string{a.Text})
		}
		return a.steps(d)
	}
	return verify(ctx, c, held, func(ctx context.Context, p *cdp.Page) (cdp.Outcome, error) {
		switch {
		case a.Absent:
			return p.VerifyTextAbsent(ctx, string(a.Target), a.Text)
		case a.Target != "":
			return p.VerifyContent(ctx, string(a.Target), []string{a.Text})
		}
		return p.VerifyText(ctx, a.Text)
	}, steps)
})

type verifyListArgs struct {
	onElement
	Items []string `arg:"items,required" help:"Texts that it must show, in any order"`
}

func (a *verifyListArgs) check(*Executor) error {
	if slices.ContainsFunc(a.Items, blank) {
		return errors.New("items has an empty text, which would always be found. Leave it out")
	}
	if len(a.Items) == 0 {
		return errors.New("items is empty, so nothing would be checked. Give a text, or use browser_verify_element_visible")
	}
	return nil
}

var verifyListTool = define(spec{
	name: "browser_verify_list_visible", title: "Verify a list", effect: reads, capability: capTesting, verifies: true,
	description: "Check that a list or table is visible and shows the items.",
}, func(ctx context.Context, c *call, a *verifyListArgs) error {
	return verify(ctx, c, quote(string(a.Target), 200)+" shows "+quote(strings.Join(a.Items, ", "), 200),
		func(ctx context.Context, p *cdp.Page) (cdp.Outcome, error) {
			return p.VerifyContent(ctx, string(a.Target), a.Items)
		},
		func(d done) []step.Step { return expectTexts(d, a.Items) })
})

type verifyValueArgs struct {
	Type string `arg:"type" enum:"textbox,checkbox,radio,combobox,slider" doc:"Not needed: the field itself decides"`
	onElement
	Value string `arg:"value,required" help:"The whole text, an option's label or value, or true or false"`
}

var verifyValueTool = define(spec{
	name: "browser_verify_value", title: "Verify a value", effect: reads, enters: true, capability: capTesting, verifies: true,
	description: "Check what a form field holds.",
}, func(ctx context.Context, c *call, a *verifyValueArgs) error {
	var found cdp.Assertion
	return verify(ctx, c, quote(string(a.Target), 200)+" holds that value", func(ctx context.Context, p *cdp.Page) (o cdp.Outcome, err error) {
		found, err = p.VerifyValue(ctx, string(a.Target), a.Value)
		c.noteEntered(a.Value, found.Outcome)
		return found.Outcome, err
	}, func(d done) []step.Step {
		if found.Matcher == "toHaveValues" {
			return one(d.on.Expect(found.Matcher, step.Strings(found.Arguments)))
		}
		matcher, negated := strings.CutPrefix(found.Matcher, "not.")
		s := d.on.Expect(matcher)
		s.Not = negated
		for _, text := range found.Arguments {
			s.Args = append(s.Args, d.typed(text))
		}
		return one(s)
	})
})
