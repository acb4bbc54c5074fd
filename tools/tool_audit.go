package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

const (
	// auditBytes leaves room for the rest of a reply within 4 KB.
	auditBytes = 3400
	// How many elements are named for each rule, in a reply and in a file.
	auditListed, auditSaved = 5, 1000
)

// auditScope has the arguments that the audit and its verification share.
type auditScope struct {
	Target   target `arg:"target" help:"Only within this ref or selector"`
	Keyboard bool   `arg:"keyboard" default:"true" help:"Walk the page with Tab"`
}

func (a auditScope) audit(ctx context.Context, c *call, p *cdp.Page, o cdp.AuditOptions) (cdp.Audit, error) {
	o.Target, o.Keyboard = string(a.Target), a.Keyboard && !c.cfg.Policy.ReadOnly
	found, err := p.Audit(ctx, o)
	if a.Keyboard && !o.Keyboard {
		found.Notes = append(found.Notes, "Traps and visible focus were not checked: a read-only server presses no keys.")
	}
	return found, err
}

type auditArgs struct {
	auditScope
	toFile
}

var auditTool = define(spec{
	name: "browser_audit", title: "Audit accessibility", effect: reads, presses: true, capability: capDevtools,
	description: "Find accessibility barriers, each with its ref, WCAG criterion and fix.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *auditArgs) error {
	o := cdp.AuditOptions{Listed: auditListed}
	if a.Filename != "" {
		o.Listed = auditSaved
	}
	found, err := a.audit(ctx, c, p, o)
	if err != nil {
		return err
	}
	text := "No barriers found."
	if n := countBarriers(found); n > 0 {
		text = plural(n, "barrier") + ":\n"
		if a.Filename != "" {
			text += strings.Join(barrierLines(found, auditSaved), "\n")
		} else {
			text += briefBarriers(found)
		}
	}
	return c.deliver(ctx, "Audit", a.Filename, strings.Join(append([]string{text}, found.Notes...), "\n"), nil)
}))

func countBarriers(found cdp.Audit) (n int) {
	for _, b := range found.Barriers {
		n += b.Count
	}
	return n
}

// barrierLines has an entry for each broken rule, with up to listed of its elements.
func barrierLines(found cdp.Audit, listed int) (entries []string) {
	for _, rule := range auditRules {
		i := slices.IndexFunc(found.Barriers, func(b cdp.Barrier) bool { return b.Rule == rule.name })
		if i < 0 {
			continue
		}
		b, source := found.Barriers[i], "best practice"
		if rule.criterion != "" {
			source = "WCAG " + rule.criterion
		}
		entry := fmt.Sprintf("- %s ×%d (%s). %s.", rule.name, b.Count, source, rule.fix)
		for _, el := range b.Elements[:min(len(b.Elements), listed)] {
			entry += "\n  - " + culpritText(el)
		}
		entries = append(entries, entry)
	}
	return entries
}

func culpritText(el cdp.Culprit) string {
	// A detail such as "<img>" would only repeat the label.
	if el.Detail == "" || strings.HasPrefix(el.Label, el.Detail) {
		return el.Label
	}
	return el.Label + ": " + inline(el.Detail, 120)
}

// briefBarriers fits the findings into a reply, by naming fewer elements and then fewer rules.
func briefBarriers(found cdp.Audit) string {
	var entries []string
	size := func() int { return len(strings.Join(entries, "\n")) }
	listed := auditListed
	for entries = barrierLines(found, listed); size() > auditBytes && listed > 1; entries = barrierLines(found, listed) {
		listed--
	}
	for size() > auditBytes {
		entries = entries[:len(entries)-1]
	}
	if left := len(found.Barriers) - len(entries); left > 0 {
		entries = append(entries, fmt.Sprintf("And %s. browser_audit with filename lists all.", plural(left, "more rule")))
	} else if slices.ContainsFunc(found.Barriers, func(b cdp.Barrier) bool { return b.Count > listed }) {
		entries = append(entries, "browser_audit with filename lists all.")
	}
	return strings.Join(entries, "\n")
}

type auditException struct {
	Rule   string `arg:"rule" help:"Such as color-contrast"`
	Within string `arg:"within" help:"Selector, which may match many"`
}

type verifyAccessibleArgs struct {
	auditScope
	Max    int              `arg:"max" min:"0" help:"Barriers to tolerate"`
	Accept []auditException `arg:"accept" help:"Barriers that do not count"`
}

func (a *verifyAccessibleArgs) check(*Executor) error {
	var names []string
	for _, rule := range auditRules {
		names = append(names, rule.name)
	}
	for i := range a.Accept {
		e := &a.Accept[i]
		e.Rule, e.Within = strings.ToLower(strings.TrimSpace(e.Rule)), strings.TrimSpace(e.Within)
		switch {
		case e.Rule == "" && e.Within == "":
			return errors.New("accept has an empty entry, which would accept everything. Give rule, within or both")
		case e.Rule != "" && !slices.Contains(names, e.Rule):
			return fmt.Errorf("accept names no rule %s. Use %s", quote(e.Rule, 40), strings.Join(names, ", "))
		case e.Within != "":
			if err := checkSelector("accept", e.Within); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkSelector is for an argument that stands for any number of elements.
func checkSelector(argument, text string) error {
	if _, isRef := axtree.ParseRef(text); isRef {
		return fmt.Errorf("%s takes selectors, and %s is a ref. browser_generate_locator gives one", argument, text)
	}
	if err := cdp.CheckTarget(text); err != nil {
		return fmt.Errorf("%s: %w", argument, err)
	}
	return nil
}

var verifyAccessibleTool = define(spec{
	name: "browser_verify_accessible", title: "Verify accessibility", effect: reads, presses: true, capability: capTesting, verifies: true, export: exporting.byHand,
	description: "Check that an accessibility audit finds no barriers, or no more than max.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *verifyAccessibleArgs) error {
	o := cdp.AuditOptions{Listed: auditListed, AtMost: &a.Max}
	for _, e := range a.Accept {
		o.Accept = append(o.Accept, cdp.AuditException{Rule: e.Rule, Selector: e.Within})
	}
	found, err := a.audit(expecting(ctx, c), c, p, o)
	if err != nil {
		return err
	}
	n := countBarriers(found)
	if n > a.Max {
		return fmt.Errorf("the audit found %s, and max is %d. Mend them, or list them in accept:\n%s", plural(n, "barrier"), a.Max, briefBarriers(found))
	}
	c.resultf("Verified: the audit found %s.", plural(n, "barrier"))
	c.Results = append(c.Results, found.Notes...)
	return nil
}))
