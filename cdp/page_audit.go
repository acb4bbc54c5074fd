package cdp

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
)

// AuditOptions say what an accessibility audit covers.
type AuditOptions struct {
	// Target is a ref or selector; "" is the whole page.
	Target string
	// Keyboard also walks the page with the Tab key.
	Keyboard bool
	Accept   []AuditException
	// Listed is how many elements are named for each rule.
	Listed int
	// AtMost, if set, has the audit wait for a page with more barriers to change, as a verification does.
	AtMost *int
}

// AuditException accepts what a rule finds within a selector's matches. An empty field stands for all.
type AuditException struct{ Rule, Selector string }

// Audit is what an audit found.
type Audit struct {
	Barriers []Barrier
	// Notes say what could not be checked.
	Notes []string
}

// Barrier is a rule that Count elements break.
type Barrier struct {
	Rule     string
	Count    int
	Elements []Culprit
}

// Culprit is an element that a finding is blamed on. Detail is the page's text.
type Culprit struct{ Label, Detail string }

// maxTabPresses bounds the walk of a page with no end.
const maxTabPresses = 300

// auditor is one run of Audit.
type auditor struct {
	AuditOptions
	page     *Page
	parts    []auditPart
	findings []finding
	notes    []string
}

// auditPart is what is audited of one document.
type auditPart struct {
	doc   *document
	scope injected.AuditScope
}

type finding struct {
	injected.Finding
	doc *document
}

// Audit finds accessibility barriers in the page and the frames that it shows.
func (p *Page) Audit(ctx context.Context, o AuditOptions) (report Audit, err error) {
	_, err = p.perform(ctx, func(ctx context.Context, a *action) error {
		au := &auditor{AuditOptions: o, page: p}
		tooMany := errors.New("too many barriers")
		err := p.retry(ctx, func() error {
			if err := au.scan(ctx); err != nil || o.AtMost == nil || len(au.findings) <= *o.AtMost {
				return err
			}
			return &retryableError{func(context.Context) error { return tooMany }}
		})
		if err != nil && !errors.Is(err, tooMany) {
			return err
		}
		if o.Keyboard {
			if err := au.walk(ctx, a); err != nil {
				return err
			}
		}
		report = au.report(ctx)
		return nil
	})
	return report, err
}

// scan applies the rules that need no input.
func (au *auditor) scan(ctx context.Context) error {
	p := au.page
	au.parts, au.findings, au.notes = nil, nil, nil
	top, err := p.refresh(ctx, forQuery)
	if err != nil {
		return err
	}
	root := &element{doc: top}
	if au.Target != "" {
		if root, err = p.find(ctx, au.Target); err != nil {
			return err
		}
		if shown, err := root.shown(ctx); err != nil {
			return err
		} else if !shown {
			return unmet(func(ctx context.Context) string {
				return p.label(ctx, root) + " is not visible, so there is nothing to audit. Show it first"
			})
		}
	}
	exceptions := map[*document][]injected.Exception{}
	for _, e := range au.Accept {
		if e.Selector == "" {
			continue
		}
		found, err := p.allMatches(ctx, top, e.Selector)
		if err != nil {
			return err
		}
		if len(found.ids) > 0 {
			exceptions[found.doc] = append(exceptions[found.doc], injected.Exception{Rule: e.Rule, Within: found.ids})
		}
	}
	return au.scanFrom(ctx, root, exceptions)
}

// allMatches returns what a selector finds now, which may be nothing.
func (p *Page) allMatches(ctx context.Context, top *document, target string) (scope, error) {
	steps, err := selector.Parse(target)
	if err != nil {
		return scope{}, err
	}
	found, _, err := p.resolve(ctx, top, steps, everyMatch)
	if errors.As(err, new(injected.ScriptError)) {
		err = invalidSelector(target, err)
	}
	return found, err
}

func (au *auditor) scanFrom(ctx context.Context, root *element, exceptions map[*document][]injected.Exception) error {
	d := root.doc
	if err := d.script.LoadOnDemand(ctx); err != nil {
		return err
	}
	part := auditPart{d, injected.AuditScope{Root: root.id, Exceptions: append([]injected.Exception{}, exceptions[d]...)}}
	found, err := d.script.Audit(part.scope).Do(ctx)
	if err != nil {
		return err
	}
	au.parts = append(au.parts, part)
	au.add(d, found.Findings)
	children := map[localID]*document{}
	for _, child := range read(au.page.b, au.page.frames.liveDocuments) {
		if owner, err := child.owner(ctx); err == nil && owner.doc == d {
			children[owner.id] = child
		}
	}
	for _, id := range found.Frames {
		if children[id] == nil {
			au.notes = append(au.notes, au.page.label(ctx, &element{doc: d, id: id})+" was not audited: it is loading or does not answer.")
		} else if err := au.scanFrom(ctx, &element{doc: children[id]}, exceptions); err != nil {
			return err
		}
	}
	return nil
}

// add keeps one finding for each rule and element.
func (au *auditor) add(d *document, found []injected.Finding) {
	seen := map[injected.Finding]bool{}
	for _, f := range found {
		key := injected.Finding{Rule: f.Rule, ID: f.ID}
		if !seen[key] && !slices.Contains(au.Accept, AuditException{Rule: f.Rule}) {
			au.findings = append(au.findings, finding{f, d})
		}
		seen[key] = true
	}
}

// walk presses Tab until the focus has been all round, and puts it back.
func (au *auditor) walk(ctx context.Context, a *action) (err error) {
	defer func() {
		// A call that is cancelled must not leave the page changed.
		ctx := context.WithoutCancel(ctx)
		for _, part := range au.parts {
			if au.page.Blocked() != nil {
				return
			}
			found, failure := ask(ctx, part.doc, part.doc.script.EndTabWalk())
			au.add(part.doc, found)
			if err == nil {
				err = failure
			}
		}
	}()
	for _, part := range slices.Backward(au.parts) {
		if err := part.doc.script.BeginTabWalk(part.scope).Run(ctx); err != nil {
			return err
		}
	}
	for range maxTabPresses {
		if err := a.stroke(ctx, "Tab"); err != nil {
			return err
		}
		for _, part := range au.parts {
			if over, err := ask(ctx, part.doc, part.doc.script.TabStop()); err != nil || over {
				return err
			}
		}
	}
	au.notes = append(au.notes, fmt.Sprintf("The keyboard was checked for only %d presses of Tab. Give a target for the rest.", maxTabPresses))
	return nil
}

func (au *auditor) report(ctx context.Context) Audit {
	report := Audit{Notes: au.notes}
	for _, f := range au.findings {
		i := slices.IndexFunc(report.Barriers, func(b Barrier) bool { return b.Rule == f.Rule })
		if i < 0 {
			i, report.Barriers = len(report.Barriers), append(report.Barriers, Barrier{Rule: f.Rule})
		}
		b := &report.Barriers[i]
		b.Count++
		if b.Count <= au.Listed {
			b.Elements = append(b.Elements, Culprit{au.page.label(ctx, &element{doc: f.doc, id: f.ID}), f.Detail})
		}
	}
	return report
}
