package cdp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp/internal/describe"
	"github.com/axwright/axwright/cdp/internal/fieldvalue"
	"github.com/axwright/axwright/cdp/internal/injected"
	"github.com/axwright/axwright/cdp/selector"
	"github.com/axwright/axwright/internal/remedy"
)

func quoted(text string) string { return axtree.Quote(axtree.Clip(text, 200)) }

// unmet is a reason to check again, whose text is made only when time is up.
func unmet(explain func(context.Context) string) error {
	return &retryableError{func(ctx context.Context) error { return errors.New(explain(ctx)) }}
}

// verify runs check until it holds or its time, which WithTargetTimeout can set, has passed.
func (p *Page) verify(ctx context.Context, check func(context.Context, *action) error) (Outcome, error) {
	return p.perform(ctx, func(ctx context.Context, a *action) error {
		return p.retry(ctx, func() error { return check(ctx, a) })
	})
}

// visibleElement returns the one element that target names, if it is visible.
func (a *action) visibleElement(ctx context.Context, target string) (*element, error) {
	p := a.page
	el, err := a.target(target)(ctx)
	if err != nil {
		return nil, err
	}
	if shown, err := el.shown(ctx); err != nil || shown {
		return el, err
	}
	return nil, unmet(func(ctx context.Context) string {
		return fmt.Sprintf("%s is in the page, but not visible after %v", p.label(ctx, el), p.c.targetTimeout(ctx))
	})
}

// shown reports whether the element and the frames around it are drawn.
func (e *element) shown(ctx context.Context) (shown bool, err error) {
	if err = e.doc.script.Shown(e.id).Into(ctx, &shown); err != nil || !shown || e.doc.frame == e.doc.frame.page.frames.main {
		return shown, err
	}
	owner, err := e.doc.owner(ctx)
	if err != nil {
		return false, err
	}
	return owner.shown(ctx)
}

// VerifyVisible checks that the target is visible.
func (p *Page) VerifyVisible(ctx context.Context, target string) (Outcome, error) {
	return p.verify(ctx, func(ctx context.Context, a *action) error {
		el, err := a.visibleElement(ctx, target)
		if err == nil {
			a.locate(ctx, el)
		}
		return err
	})
}

// wholeView reads all of the page.
func (p *Page) wholeView(ctx context.Context) (*View, error) {
	v := &View{p: p}
	var err error
	if v.top, err = p.sync(ctx, forQuery); err != nil {
		return nil, err
	}
	return v, v.Complete(ctx)
}

// elementAt returns the element of a line of the view.
func (p *Page) elementAt(ctx context.Context, n *axtree.Node) (*element, error) {
	d := p.c.document(n.Key.Doc)
	if d == nil {
		return nil, errGone
	}
	ids, err := d.script.Adopt(ctx, n.Start().Node)
	if err != nil {
		return nil, err
	}
	return &element{doc: d, id: ids[0], node: n}, nil
}

func roleStep(role, name string) selector.Step {
	return selector.Step{Kind: selector.Role, Value: strings.ToLower(role), Text: &selector.Text{Value: name}}
}

// visibleByRole returns the first visible match in any frame, or nil.
func (p *Page) visibleByRole(ctx context.Context, step selector.Step) (*element, error) {
	view, err := p.wholeView(ctx)
	if err != nil {
		return nil, err
	}
	for n := range view.Root.All() {
		// A paragraph or an alert has no name, and is known by its text.
		if n.Start().Node == 0 || !matchesRole(n, step) && (n.Name != "" || n.Role != step.Value || !step.Text.Match(describe.SpacedWords(n))) {
			continue
		}
		if !n.Interactive() && needsUnseenText(n, step.Text) {
			continue
		}
		el, err := p.elementAt(ctx, n)
		if err != nil {
			return nil, err
		}
		if shown, err := el.shown(ctx); err != nil || shown {
			return el, err
		}
	}
	return view.visibleWithoutLine(ctx, step)
}

// visibleWithoutLine returns a visible element that has the role by ARIA's
// rules, and that the snapshot left out or merged, or nil.
func (v *View) visibleWithoutLine(ctx context.Context, step selector.Step) (*element, error) {
	if v.Root.OpenModal() != nil {
		return nil, nil
	}
	for _, d := range v.top.shownDocuments() {
		ids, err := d.script.Query([]selector.Step{step}, nil, injected.AsWritten).Do(ctx)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			el := &element{doc: d, id: id}
			if n := v.Root.Find(el.key()); n != nil && n.Role == step.Value {
				continue
			}
			if shown, err := el.shown(ctx); err != nil || shown {
				return el, err
			}
		}
	}
	return nil, nil
}

// needsUnseenText reports whether n has the text only in words that nobody can read.
func needsUnseenText(n *axtree.Node, text *selector.Text) bool {
	words, unseen := cmp.Or(n.Name, describe.SpacedWords(n)), n.UnseenWords()
	for _, part := range unseen {
		words = strings.Replace(words, part, "", 1)
	}
	return len(unseen) > 0 && !text.Match(words)
}

// VerifyRole checks that some frame shows an element of that role whose name
// has the given text.
func (p *Page) VerifyRole(ctx context.Context, role, name string) (Outcome, error) {
	return p.verify(ctx, func(ctx context.Context, a *action) error {
		el, err := p.visibleByRole(ctx, roleStep(role, name))
		switch {
		case err != nil:
			return err
		case el != nil:
			a.locate(ctx, el)
			return nil
		}
		return unmet(func(ctx context.Context) string {
			return fmt.Sprintf("no %s %s is visible after %v.%s", axtree.Inline(axtree.Clip(role, 40)), quoted(name), p.c.targetTimeout(ctx), p.instead(p.snapshot.view, role, name))
		})
	})
}

// instead lists the lines that are most like a role and a text.
func (p *Page) instead(root *axtree.Node, role, text string) string {
	like := describe.Like(text)
	found := describe.Top(slices.Collect(root.All()), 5, 0, func(n *axtree.Node) float64 {
		words := describe.OwnWords(n)
		if n.Parent == nil || words == "" && n.Role != role {
			return -1
		}
		score := like(axtree.Clip(words, 200))
		if strings.EqualFold(n.Role, role) || n.Role == "alert" || n.Role == "status" {
			score += 0.3 // a message often says why
		}
		return score
	})
	if len(found) == 0 {
		return " The page shows no text"
	}
	list := " The closest on the page are:"
	for _, n := range found {
		list += "\n- " + n.Role
		if words := describe.OwnWords(n); words != "" {
			list += " " + quoted(words)
		}
		if n.Ref != 0 {
			p.c.refs().MarkShown([]*axtree.Node{n})
			list += " [ref=" + n.Ref.String() + "]"
		}
	}
	return list
}

// textHolder returns an element, of any frame, that shows the text, or nil.
func (p *Page) textHolder(ctx context.Context, text string) (*element, error) {
	top, err := p.refresh(ctx, forQuery)
	if err != nil {
		return nil, err
	}
	return top.textHolder(ctx, text)
}

// textHolder searches d and the frames in it, as they were last captured.
func (d *document) textHolder(ctx context.Context, text string) (*element, error) {
	for _, inner := range d.shownDocuments() {
		id, err := inner.script.TextHolder(text).Do(ctx)
		if err != nil || id != 0 {
			return &element{doc: inner, id: id}, err
		}
	}
	return nil, nil
}

// VerifyText checks that some frame shows the text, in any letter case.
func (p *Page) VerifyText(ctx context.Context, text string) (Outcome, error) {
	return p.verify(ctx, func(ctx context.Context, a *action) error {
		holder, err := p.textHolder(ctx, text)
		if err != nil {
			return err
		}
		if holder != nil {
			a.locateText(ctx, holder, text)
			a.noteValue(ctx, holder)
			return nil
		}
		return &retryableError{func(ctx context.Context) error {
			view, err := p.wholeView(ctx)
			if err != nil {
				return err
			}
			return fmt.Errorf("the text %s is not visible after %v.%s", quoted(text), p.c.targetTimeout(ctx), p.instead(view.Root, "", text))
		}}
	})
}

// noteValue names the matcher for a text that a field shows: Playwright's text matchers cannot see it.
func (a *action) noteValue(ctx context.Context, el *element) {
	var field bool
	if a.page.c.wantsLocators() && el.doc.script.ShowsValue(el.id).Into(ctx, &field) == nil && field {
		a.Method = "toHaveValue"
	}
}

func (a *action) locateText(ctx context.Context, el *element, text string) {
	if !a.page.c.wantsLocators() {
		return
	}
	steps := []selector.Step{{Kind: selector.ByText, Text: &selector.Text{Value: text}}, {Kind: selector.Filter, Visible: new(true)}}
	var ids []localID
	if el.doc.script.Query(steps[:1], nil, injected.AsWritten).Into(ctx, &ids) == nil && len(ids) > 0 {
		if len(ids) == 1 {
			steps = steps[:1]
		} else {
			steps = append(steps, selector.Step{Kind: selector.Nth})
		}
		if el.steps = a.page.throughFrames(ctx, el.doc, steps); el.steps == nil {
			a.Locators = []string{""}
			return
		}
	}
	a.locate(ctx, el)
}

// VerifyContent checks that the target is visible and shows each of the texts.
func (p *Page) VerifyContent(ctx context.Context, target string, texts []string) (Outcome, error) {
	return p.verify(ctx, func(ctx context.Context, a *action) error {
		el, err := a.visibleElement(ctx, target)
		if err != nil {
			return err
		}
		content, err := el.doc.script.Lacks(el.id, texts).Do(ctx)
		if err != nil {
			return err
		}
		if len(content.Missing) == 0 {
			a.locate(ctx, el)
			a.noteValue(ctx, el)
			return nil
		}
		return unmet(func(ctx context.Context) string {
			return fmt.Sprintf("%s does not show %s after %v. It shows %s", p.label(ctx, el), quotedList(content.Missing), p.c.targetTimeout(ctx), quotedList(content.Lines))
		})
	})
}

func quotedList(items []string) string {
	const most = 20
	if len(items) == 0 {
		return "nothing"
	}
	var list []string
	for _, item := range items[:min(len(items), most)] {
		list = append(list, quoted(item))
	}
	if len(items) > most {
		return strings.Join(list, ", ") + " and more"
	}
	return strings.Join(list, ", ")
}

// Assertion is a verification of a value, with the way to write it for Playwright.
type Assertion struct {
	Outcome
	// Matcher is such as toHaveValue or not.toBeChecked.
	Matcher   string
	Arguments []string
}

// VerifyValue checks what a form field holds, whatever kind of field it is.
func (p *Page) VerifyValue(ctx context.Context, target, want string) (Assertion, error) {
	var result Assertion
	var err error
	result.Outcome, err = p.verify(ctx, func(ctx context.Context, a *action) error {
		want := a.reveal(want)
		el, err := a.target(target)(ctx)
		if err != nil {
			return err
		}
		f, err := el.field(ctx)
		if err != nil {
			return err
		}
		a.Secret, a.Plain = f.Secret, !f.Secret
		if f.Secret {
			p.c.state.keepSecret(f.Value)
			p.c.state.keepSecret(want)
		}
		holds, err := f.compareWith(ctx, want, &result)
		if err != nil {
			return err
		}
		if holds != "" {
			return unmet(func(ctx context.Context) string {
				if f.Secret {
					return fmt.Sprintf("%s holds another password after %v", p.label(ctx, el), p.c.targetTimeout(ctx))
				}
				return fmt.Sprintf("%s does not hold %s after %v. It holds %s", p.label(ctx, el), quoted(want), p.c.targetTimeout(ctx), holds)
			})
		}
		if f.el.id != el.id {
			el = f.el // a matcher needs the field, not what wraps it
			el.node = p.snapshot.view.Find(el.key())
		}
		a.locate(ctx, el)
		return nil
	})
	return result, err
}

// compareWith returns "" if the field holds want, and else what it does hold.
func (f field) compareWith(ctx context.Context, want string, as *Assertion) (string, error) {
	var same bool
	holds := f.holds()
	as.Matcher, as.Arguments = "toHaveValue", []string{f.Value}
	text := selector.Text{Value: want, Exact: true}
	switch f.Kind {
	case fieldvalue.Toggle:
		checked, ok := parseChecked(want)
		if !ok {
			return "", fmt.Errorf("%s is checked or not: give true or false, not %s", f.el.doc.frame.page.label(ctx, f.el), quoted(want))
		}
		same, as.Matcher, as.Arguments = f.Value == strconv.FormatBool(checked), "toBeChecked", nil
		if !checked {
			as.Matcher = "not.toBeChecked"
		}
	case fieldvalue.Select:
		same, as.Arguments = len(f.Selected) == 0 && want == "", []string{""}
		if i := slices.IndexFunc(f.Selected, func(o injected.NativeOption) bool { return o.Value == want || text.Match(o.Label) }); i >= 0 {
			same, as.Arguments = true, []string{f.Selected[i].Value}
		}
		if len(f.Selected) > 1 {
			as.Matcher, as.Arguments = "toHaveValues", nil
			for _, o := range f.Selected {
				as.Arguments = append(as.Arguments, o.Value)
			}
		}
	case fieldvalue.Slider:
		same, as.Matcher, as.Arguments = sameNumber(f.Value, want), "toHaveAttribute", []string{"aria-valuenow", f.Value}
	case fieldvalue.Text, fieldvalue.Picked:
		same = f.Value == strings.ReplaceAll(want, "\r\n", "\n") || f.Type == "range" && sameNumber(f.Value, want)
	case fieldvalue.Rich, fieldvalue.Proxy:
		same, as.Matcher = text.Match(f.Value), "toHaveText"
	case fieldvalue.Combobox, fieldvalue.Listbox:
		chosen, err := f.el.doc.script.Chosen(f.el.id).Do(ctx)
		if err != nil {
			return "", err
		}
		same = slices.ContainsFunc(chosen, text.Match) || len(chosen) == 0 && want == ""
		holds, as.Matcher, as.Arguments = quotedList(chosen), "toContainText", []string{want}
	default:
		return "", remedy.VerifyText.Errorf("%s is not a form field", f.el.doc.frame.page.label(ctx, f.el))
	}
	if same {
		return "", nil
	}
	return holds, nil
}

func sameNumber(a, b string) bool {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(strings.TrimSpace(b), 64)
	return errA == nil && errB == nil && x == y
}
