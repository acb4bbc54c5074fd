package tools

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

type snapshotArgs struct {
	Target      target `arg:"target" help:"Only this ref or selector"`
	Depth       int    `arg:"depth" min:"0" help:"Levels to show"`
	Offset      int    `arg:"offset" min:"0" help:"As a folded line gives it" doc:"Counts from 0"`
	Interactive bool   `arg:"interactive" help:"Controls only"`
	MaxBytes    *int   `arg:"maxBytes" min:"0" help:"0 for no limit" doc:"Default: --snapshot-max-bytes"`
	Boxes       bool   `arg:"boxes" help:"Add x,y,width,height in the viewport"`
	toFile
}

var snapshotTool = define(spec{
	name: "browser_snapshot", title: "Snapshot", effect: reads,
	description: "Show the page's accessibility tree with refs, folded if large. Rarely needed after an action, which replies with what changed.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *snapshotArgs) error {
	view, err := p.Capture(ctx)
	if err != nil {
		return err
	}
	o := axtree.Options{Budget: usable(c.cfg.SnapshotBudget), Depth: a.Depth, Offset: a.Offset, Interactive: a.Interactive}
	if a.Filename != "" {
		o.Budget = 0
	}
	if a.MaxBytes != nil {
		o.Budget = usable(*a.MaxBytes)
	}
	if a.Target == "" && a.Filename == "" && a.Depth+a.Offset == 0 && !a.Interactive && !a.Boxes {
		c.look = lookNone // in a batch, this covers the steps before it
		return c.showPage(ctx, view, o)
	}
	root, err := a.root(ctx, view, &o)
	if err != nil {
		return err
	}
	if a.Boxes || c.cfg.SnapshotBoxes {
		if o.Boxes, err = view.Boxes(ctx, root); err != nil {
			return err
		}
	}
	if a.Filename != "" {
		return c.savePage(ctx, view, root, o, a.Filename)
	}
	c.showTree(view, root, o)
	return nil
}))

// root reads and returns the part of the page that the arguments ask for.
func (a *snapshotArgs) root(ctx context.Context, view *cdp.View, o *axtree.Options) (root *axtree.Node, err error) {
	if a.Target != "" {
		root, err = view.Subtree(ctx, string(a.Target))
	} else {
		if a.Offset == 0 && !a.Interactive && o.Budget > 0 {
			o.Viewport, err = view.Viewport(ctx, o.Budget)
		}
		if err == nil && (o.Viewport == nil || a.Depth > 0) {
			err = view.Complete(ctx)
		}
		root = view.Root
	}
	if err == nil && !a.Interactive && a.Offset > 0 && a.Offset >= root.Span() {
		err = fmt.Errorf("offset %d is past the end: %s has %d children", a.Offset, root.Label(), root.Span())
	}
	return root, err
}

type findArgs struct {
	Text       string `arg:"text" help:"In any letter case"`
	Regex      string `arg:"regex" help:"Instead of text; /a/i ignores case"`
	MaxResults int    `arg:"maxResults" min:"0" doc:"Default: as many as fit"`
	Offset     int    `arg:"offset" min:"0" help:"Matches to skip" doc:"Counts from 0"`
	toFile

	pattern pattern
}

func (a *findArgs) check(*Executor) (err error) {
	words := strings.Join(strings.Fields(a.Text), " ")
	if (words == "") == (a.Regex == "") {
		return errors.New("give either text or regex")
	}
	if a.Regex == "" {
		a.pattern, err = compilePattern("text", "(?i)"+regexp.QuoteMeta(words))
	} else {
		a.pattern, err = compilePattern("regex", a.Regex)
	}
	return err
}

var findTool = define(spec{
	name: "browser_find", title: "Find", effect: reads,
	description: "Search the whole snapshot, folded parts too. Returns matches in context, with refs.",
}, onPage(func(ctx context.Context, c *call, p *cdp.Page, a *findArgs) error {
	view, err := p.Capture(ctx)
	if err == nil && a.pattern.linear != nil {
		err = view.ReadMatches(ctx, a.pattern.linear)
	} else if err == nil {
		err = view.Complete(ctx)
	}
	if err != nil {
		return err
	}
	q := axtree.Query{ClipHint: clipHint, Matcher: a.pattern, Offset: a.Offset, Limit: a.MaxResults}
	if a.Filename == "" {
		q.Budget = usable(maxText)
	}
	found := axtree.Search(view.Root, q)
	if err := a.pattern.err(); err != nil {
		return err
	}
	view.Shown(found.Output)
	what := quote(a.Text+a.Regex, 100)
	switch found.Total {
	case 0:
		c.resultf("No matches for %s.", what)
		if a.Filename == "" {
			return nil
		}
	case 1:
		c.resultf("Found 1 match for %s:", what)
	default:
		c.resultf("Found %d matches for %s:", found.Total, what)
	}
	if found.Count == 0 && found.Total > 0 {
		return fmt.Errorf("offset %d is past the last match", a.Offset)
	}
	if err := c.deliver(ctx, "Matches", a.Filename, found.Text, func(s string) string { return "```yaml\n" + s + "\n```" }); err != nil {
		return err
	}
	if next := a.Offset + found.Count; next < found.Total {
		c.resultf("Showing %d. Pass offset=%d for the rest.", found.Count, next)
	}
	return nil
}))
