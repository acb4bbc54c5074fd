package tools

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/axwright/axwright/axtree"
	"github.com/axwright/axwright/cdp"
)

// reportBrowser adds the state of the browser to the reply.
func (c *call) reportBrowser(ctx context.Context) {
	tabs := c.session.Running()
	if tabs == nil {
		c.reportEvents(ctx, nil)
		return
	}
	p := tabs.Current()
	if p != nil && c.look != lookNone && c.cfg.SnapshotMode != modeNone {
		c.reportSnapshot(ctx, p)
	} else if p != nil && c.look != lookNone {
		p.NotePasswords(ctx) // as the snapshot would have
	}
	moved := c.tellTabs(tabs) // before the events, which then cover all that it has noted
	tabsChanged := c.reportEvents(ctx, tabs) || moved
	if p = tabs.Current(); p == nil {
		return
	}
	if c.look >= lookChanges && c.err == nil || len(c.Snapshots) > 0 || tabsChanged {
		if len(tabs.Tabs()) > 1 || tabsChanged || c.cfg.SnapshotMode == modeNone || p.Dialog() != nil {
			tabs.RefreshTitles(ctx)
		}
		if len(tabs.Tabs()) > 1 || tabsChanged {
			c.Tabs = listTabs(tabs)
		}
		c.Page, c.pageKnown = describePage(p)
		// Beside a diff, an address and a title that have not changed are no news either.
		c.pageKnown = c.pageKnown && !tabsChanged && len(c.Snapshots) > 0 && !slices.ContainsFunc(c.Snapshots, func(s Snapshot) bool {
			return s.Kind != SnapshotDiff && s.Kind != SnapshotUnchanged
		})
	}
	if d := p.Dialog(); d != nil {
		c.Modals = append(c.Modals, Modal{Kind: ModalDialog, Type: d.Type, Message: d.Message})
	}
	if q := p.Prompt(ctx); q != nil {
		c.Modals = append(c.Modals, Modal{Kind: ModalPrompt, Type: q.Kind, Message: q.String()})
	}
	if p.ChoosingFile() {
		c.Modals = append(c.Modals, Modal{Kind: ModalFileChooser})
	}
}

// blankURL is where a tab is before its first navigation.
const blankURL = "about:blank"

func describePage(p *cdp.Page) (about *Page, known bool) {
	info, known := p.ReportInfo()
	return &Page{URL: cmp.Or(info.URL, blankURL), Title: info.Title, Status: info.Status, Errors: info.Errors, Warnings: info.Warnings}, known
}

func listTabs(tabs *cdp.Context) (list []Tab) {
	for _, p := range tabs.Tabs() {
		info := p.Info()
		list = append(list, Tab{URL: cmp.Or(info.URL, blankURL), Title: info.Title, Current: p == tabs.Current(), IsolatedContext: tabs.Isolation(p), Crashed: info.Crashed})
	}
	return list
}

// reportSnapshot shows the page after an action. The action has happened, so
// trouble here is a remark and not the call's error.
func (c *call) reportSnapshot(ctx context.Context, p *cdp.Page) {
	err := p.Blocked()
	if err == nil {
		err = c.captureChanges(ctx, p)
	}
	if err != nil && c.err == nil && !errors.Is(err, cdp.ErrDialog) && !errors.Is(err, cdp.ErrPrompt) {
		c.Snapshots = []Snapshot{{Kind: SnapshotFailed, Text: Advise(err).Error()}}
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
	page := axtree.Options{Budget: budget}
	if budget > 0 && c.cfg.SnapshotMode != modeFull {
		page.Detail = axtree.Brief
	}
	switch {
	case c.look == lookIfChanged && unchanged:
		return nil
	case c.look == lookIfChanged && !comparable && c.err != nil:
		c.Page, _ = describePage(p) // another page may be why the call failed
		return nil
	case c.cfg.SnapshotMode == modeFile:
		return c.savePage(ctx, view, view.Root, axtree.Options{}, "")
	case c.cfg.SnapshotMode == modeFull || !comparable || c.look == lookPage:
	case unchanged:
		c.Snapshots = append(c.Snapshots, Snapshot{Kind: SnapshotUnchanged})
		view.Reported()
		return nil
	case budget > 0 && len(diff.Text) > budget:
		err := c.showPage(ctx, view, page)
		if err == nil {
			c.noteSnapshot("Too much changed to list, so this is the page itself.")
		}
		return err
	case !axtree.Fits(view.Root, len(diff.Text)):
		c.Snapshots = append(c.Snapshots, Snapshot{Kind: SnapshotDiff, Text: diff.Text, Folded: diff.Folded})
		c.noteOmissions(diff, false)
		c.noteModal(view.NewModal())
		view.Shown(diff)
		view.Reported()
		return nil
	}
	return c.showPage(ctx, view, page)
}

// usable leaves room in a budget for the fence and the notes below it.
func usable(budget int) int { return max(budget-400, (budget+1)/2) }

// screenful is the size of a page from which it matters what is on screen.
const screenful = 8 << 10

// showPage shows the whole page, folded around the viewport if it is too long.
func (c *call) showPage(ctx context.Context, view *cdp.View, o axtree.Options) (err error) {
	switch {
	case o.Budget == 0:
		err = view.Complete(ctx)
	case !axtree.Fits(view.Root, min(o.Budget, screenful)):
		o.Viewport, err = view.Viewport(ctx, o.Budget)
	}
	if err == nil {
		err = c.addBoxes(ctx, view, view.Root, &o)
	}
	if err != nil {
		return err
	}
	if o.Budget > 0 {
		o.Detail = max(o.Detail, axtree.Overview)
	}
	c.showTree(view, view.Root, o)
	view.Reported()
	return nil
}

func (b *replyBuilder) showTree(view *cdp.View, root *axtree.Node, o axtree.Options) {
	out := renderTree(root, o)
	view.Shown(out)
	b.Snapshots = append(b.Snapshots, Snapshot{Kind: SnapshotTree, Text: out.Text, Folded: out.Folded})
	b.noteOmissions(out, o.Interactive)
	b.noteModal(view.Root.OpenModal())
}

// noteOmissions says how to get what the latest snapshot leaves out.
func (b *replyBuilder) noteOmissions(out axtree.Output, interactive bool) {
	if out.Terse {
		b.noteSnapshot("browser_snapshot has each link and /url.")
	}
	if out.Folded {
		also := "and its offset"
		if interactive {
			also = "its offset and interactive=true"
		}
		b.noteSnapshot("To open a folded line, call browser_snapshot with its ref as target, %s. browser_find searches folded lines too.", also)
	}
}

func (b *replyBuilder) noteModal(modal *axtree.Node) {
	if modal != nil {
		b.noteSnapshot("The %s %s is modal: the page behind it cannot be used until it is closed.", modal.Role, modal.Ref)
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
	out := renderTree(root, o)
	path, err := c.write(ctx, filename, "yml", []byte(c.session.RedactFile(out.Text)+"\n"))
	if err != nil {
		return err
	}
	c.Snapshots = append(c.Snapshots, Snapshot{Kind: SnapshotFile, Text: path})
	view.Shown(out)
	if whole {
		view.Reported()
	}
	return nil
}

// addBoxes asks for the boxes under root, if every snapshot is to have them.
func (c *call) addBoxes(ctx context.Context, view *cdp.View, root *axtree.Node, o *axtree.Options) (err error) {
	if c.cfg.SnapshotBoxes && o.Boxes == nil {
		o.Boxes, err = view.Boxes(ctx, root)
	}
	return err
}
