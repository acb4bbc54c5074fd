package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

// finish adds the state of the browser to the reply.
func (c *call) finish(ctx context.Context) {
	c.reportNews()
	c.reportReturn()
	tabs := c.session.Running()
	if tabs == nil {
		return
	}
	p := tabs.Current()
	if p != nil && c.look != lookNone && c.cfg.SnapshotMode != modeNone {
		c.reportSnapshot(ctx, p)
	} else if p != nil && c.look != lookNone {
		p.NotePasswords(ctx) // as the snapshot would have
	}
	tabsChanged := c.reportEvents(ctx, tabs)
	if p = tabs.Current(); p == nil {
		return
	}
	if c.look >= lookChanges && c.err == nil || len(c.snapshot) > 0 || tabsChanged {
		if len(tabs.Tabs()) > 1 || tabsChanged || c.cfg.SnapshotMode == modeNone || p.Dialog() != nil {
			tabs.RefreshTitles(ctx)
		}
		if (len(tabs.Tabs()) > 1 || tabsChanged) && !c.tabsListed {
			c.tabs = tabList(tabs)
		}
		c.about = describePage(p.Info())
	}
	if d := p.Dialog(); d != nil {
		c.modal = append(c.modal, fmt.Sprintf("- [%q dialog with message %s]: can be handled by browser_handle_dialog", d.Type, quote(d.Message, 1000)))
	}
	if p.ChoosingFile() {
		c.modal = append(c.modal, "- [File chooser]: can be handled by browser_file_upload")
	}
}

func quote(text string, limit int) string  { return axtree.Quote(axtree.Clip(text, limit)) }
func inline(text string, limit int) string { return axtree.Inline(axtree.Clip(text, limit)) }

// blankURL is where a tab is before its first navigation.
const blankURL = "about:blank"

func describePage(info cdp.Info) []string {
	lines := []string{"- Page URL: " + inline(cmp.Or(info.URL, blankURL), 2000)}
	if info.Title != "" {
		lines = append(lines, "- Page Title: "+inline(info.Title, 300))
	}
	if info.Status >= 400 {
		lines = append(lines, fmt.Sprintf("- HTTP status: %d", info.Status))
	}
	if info.Errors+info.Warnings > 0 {
		lines = append(lines, fmt.Sprintf("- Console: %d errors, %d warnings", info.Errors, info.Warnings))
	}
	return lines
}

// maxTabsListed keeps a browser with hundreds of tabs from flooding each reply.
const maxTabsListed = 100

func tabList(tabs *cdp.Context) []string {
	var lines []string
	open := tabs.Tabs()
	for i, p := range open {
		info, mark := p.Info(), ""
		if p == tabs.Current() {
			mark = "(current) "
		} else if i >= maxTabsListed {
			continue
		}
		title := strings.NewReplacer("[", `\[`, "]", `\]`).Replace(inline(info.Title, 100))
		line := fmt.Sprintf("- %d: %s[%s](%s)", i, mark, title, inline(cmp.Or(info.URL, blankURL), 200))
		if name := tabs.Isolation(p); name != "" {
			line += " [isolatedContext=" + quote(name, 60) + "]"
		}
		if info.Crashed {
			line += " [crashed]"
		}
		lines = append(lines, line)
	}
	if len(open) > len(lines) {
		lines = append(lines, fmt.Sprintf("- and more, up to index %d", len(open)-1))
	}
	return lines
}

// reportSnapshot shows the page after an action. The action has happened, so
// trouble here is a remark and not the call's error.
func (c *call) reportSnapshot(ctx context.Context, p *cdp.Page) {
	err := p.Blocked()
	if err == nil {
		err = c.captureChanges(ctx, p)
	}
	if err != nil && c.err == nil && !errors.Is(err, cdp.ErrDialog) {
		c.snapshot = []string{"Not taken: " + err.Error() + "."}
	}
}

func (c *call) captureChanges(ctx context.Context, p *cdp.Page) error {
	view, err := p.Capture(ctx)
	if err != nil {
		return err
	}
	diff, comparable := view.Changes()
	unchanged := comparable && diff.Text == ""
	budget := usable(c.cfg.SnapshotBudget)
	switch {
	case c.look == lookIfChanged && unchanged:
		return nil
	case c.look == lookIfChanged && !comparable && c.err != nil:
		c.about = describePage(p.Info()) // another page may be why the call failed
		return nil
	case c.cfg.SnapshotMode == modeFile:
		return c.savePage(ctx, view, view.Root, axtree.Options{}, "")
	case c.cfg.SnapshotMode == modeFull || !comparable || c.look == lookPage:
	case unchanged:
		c.snapshot = append(c.snapshot, "No changes.")
		view.Reported()
		return nil
	case budget > 0 && len(diff.Text) > budget:
		defer func() { c.snapshot = append(c.snapshot, "Too much changed to list, so this is the page itself.") }()
	case !axtree.Fits(view.Root, len(diff.Text)):
		c.snapshot = append(c.snapshot, "```diff\n"+diff.Text+"\n```")
		c.noteModal(view.Root)
		view.Shown(diff)
		view.Reported()
		return nil
	}
	return c.showPage(ctx, view, axtree.Options{Budget: budget})
}

// usable leaves room in a budget for the fence and the notes below it.
func usable(budget int) int { return max(budget-400, (budget+1)/2) }

// showPage shows the whole page, folded around the viewport if it is too long.
func (c *call) showPage(ctx context.Context, view *cdp.View, o axtree.Options) (err error) {
	switch {
	case o.Budget == 0:
		err = view.Complete(ctx)
	case !axtree.Fits(view.Root, o.Budget):
		o.Viewport, err = view.Viewport(ctx, o.Budget)
	}
	if err == nil {
		err = c.addBoxes(ctx, view, view.Root, &o)
	}
	if err != nil {
		return err
	}
	o.Brief = o.Budget > 0
	c.showTree(view, view.Root, o)
	view.Reported()
	return nil
}

func (c *call) showTree(view *cdp.View, root *axtree.Node, o axtree.Options) {
	out := axtree.Render(root, o)
	view.Shown(out)
	c.snapshot = append(c.snapshot, "```yaml\n"+out.Text+"\n```")
	if out.Folded {
		also := "and its offset"
		if o.Interactive {
			also = "its offset and interactive=true"
		}
		c.snapshot = append(c.snapshot, "To open a folded line, call browser_snapshot with its ref as target, "+also+". browser_find searches folded lines too.")
	}
	c.noteModal(view.Root)
}

func (c *call) noteModal(root *axtree.Node) {
	if modal := root.OpenModal(); modal != nil {
		c.snapshot = append(c.snapshot, fmt.Sprintf("The %s %s is modal: the page behind it cannot be used until it is closed.", modal.Role, modal.Ref))
	}
}

// savePage writes a snapshot to a file, where it needs no budget.
func (c *call) savePage(ctx context.Context, view *cdp.View, root *axtree.Node, o axtree.Options, filename string) error {
	whole := root == view.Root
	if whole {
		if err := view.Complete(ctx); err != nil {
			return err
		}
		root = view.Root
	}
	if err := c.addBoxes(ctx, view, root, &o); err != nil {
		return err
	}
	out := axtree.Render(root, o)
	link, err := c.save(ctx, "Snapshot", filename, "yml", []byte(c.session.Redact(out.Text)+"\n"))
	if err != nil {
		return err
	}
	c.snapshot = append(c.snapshot, link)
	if view.Shown(out); whole {
		view.Reported()
	}
	return nil
}
