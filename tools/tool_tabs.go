package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/axwright/axwright/cdp"
	"github.com/axwright/axwright/internal/remedy"
	"github.com/axwright/axwright/internal/step"
	"github.com/axwright/axwright/pool"
)

const noTabs = "No open tabs. Use browser_navigate to open one."

type tabsArgs struct {
	Action          string `arg:"action,required" enum:"list,new,close,select,list_user,adopt"`
	Index           *int   `arg:"index" min:"0" help:"For select, adopt (from list_user), or close (default: current)"`
	URL             string `arg:"url" strict:"true" help:"For new"`
	IsolatedContext string `arg:"isolatedContext" help:"For new: name of a separate set of cookies and storage"`
}

func (a *tabsArgs) check(e *Executor) (err error) {
	if (a.Action == "select" || a.Action == "adopt") && a.Index == nil {
		return fmt.Errorf("index is required to %s a tab", a.Action)
	}
	if a.Action == "new" && a.URL != "" {
		a.URL, err = normalizeURL(e.cfg.fromBase(a.URL), e.cfg.UnrestrictedFiles)
	}
	return err
}

func (a *tabsArgs) repeated(_ []cdp.Outcome, failed bool) (any, string) {
	if failed || a.Action == "list" || a.Action == "list_user" {
		return nil, ""
	}
	return a, ""
}

var tabsTool = define(spec{
	name: tabsName, title: "Tabs", effect: changes, browses: true, byAction: true, export: exporting.tabs,
	description: "List, open, close or select tabs.",
}, onTabs(func(ctx context.Context, c *call, tabs *cdp.Context, a *tabsArgs) error {
	var err error
	switch a.Action {
	case "new":
		err = newTab(ctx, c, tabs, a)
	case "select", "close":
		err = switchTabs(ctx, c, tabs, a)
	case "list_user":
		return listUserTabs(ctx, c, tabs)
	case "adopt":
		err = adoptTab(ctx, c, tabs, *a.Index)
	}
	if err != nil {
		return err
	}
	tabs.RefreshTitles(ctx)
	c.Tabs, c.tabsListed = listTabs(tabs), true
	c.Results = append(c.Results, tabLines(c.Tabs)...)
	if len(c.Tabs) == 0 {
		c.resultf(noTabs)
	}
	return nil
}))

func newTab(ctx context.Context, c *call, tabs *cdp.Context, a *tabsArgs) error {
	p, err := tabs.NewTab(ctx, a.IsolatedContext)
	if err != nil {
		return err
	}
	c.choseTab(p)
	if a.URL == "" {
		return nil
	}
	return navigate(ctx, c, a.URL)
}

// meantTab returns the tab of that number or, with none, the current one.
func meantTab(c *call, tabs *cdp.Context, index *int) (*cdp.Page, error) {
	p, open := tabs.Current(), tabs.Tabs()
	switch {
	case p == nil:
		return nil, errors.New("no tab is open. Use browser_navigate to open one")
	case index == nil:
		return p, c.checkCurrent(tabs, p)
	case *index >= len(open):
		return nil, fmt.Errorf("there is no tab %d. The open tabs are 0 to %d", *index, len(open)-1)
	}
	return open[*index], c.checkIndex(tabs, *index, open[*index])
}

func switchTabs(ctx context.Context, c *call, tabs *cdp.Context, a *tabsArgs) error {
	p, err := meantTab(c, tabs, a.Index)
	if err != nil {
		return err
	}
	if a.Action == "select" {
		tabs.Select(p)
		c.choseTab(p)
		c.show(lookPage)
		return nil
	}
	if p == tabs.Current() {
		c.show(lookChanges)
	}
	c.closing(ctx, p)
	if err := tabs.CloseTab(ctx, p); err != nil {
		return err
	}
	c.closedTab(tabs, p)
	if p.Adopted() {
		c.resultf("The tab is the user's, so it was given back and not closed.")
	}
	return nil
}

// userTabs are the user's tabs as they were last listed, which gives their numbers a meaning.
type userTabs struct{ listed []cdp.UserTab }

func listUserTabs(ctx context.Context, c *call, tabs *cdp.Context) error {
	listed, err := tabs.UserTabs(ctx)
	if err != nil {
		return err
	}
	pool.State[userTabs](c.session).listed = listed
	if len(listed) == 0 {
		c.resultf("The user has no web page open that is allowed here.")
		return nil
	}
	c.resultf("The user's tabs. Adopt one only if they asked for that:")
	for i, t := range listed {
		c.Results = append(c.Results, tabLine(i, Tab{URL: c.redact(t.URL), Title: c.redact(t.Title)}))
	}
	return nil
}

func adoptTab(ctx context.Context, c *call, tabs *cdp.Context, index int) error {
	listed := pool.State[userTabs](c.session).listed
	if index >= len(listed) {
		return remedy.ListUserTabs.Errorf("no tab %d of the user's has been listed", index)
	}
	p, err := tabs.Adopt(ctx, listed[index])
	if err == nil {
		c.choseTab(p)
		c.show(lookPage)
	}
	return err
}

var closeTool = define(spec{
	name: "browser_close", title: "Close", effect: changes, browses: true, closes: true, export: exporting.byHand,
	description: "Close the browser. The next call starts a new one.",
}, func(ctx context.Context, c *call, _ *noArgs) error {
	result := noTabs
	if tabs := c.session.Running(); tabs != nil {
		c.closing(ctx, nil)
		c.reportEvents(ctx, tabs) // they go with the browser otherwise
		if tabs.Attached() {
			result = "Closed this session's tabs. The user's are as they were."
		} else if tabs.Borrowed() {
			result = "Disconnected. The browser is still running with its tabs, as axwright did not start it."
		}
	}
	pool.Forget[knownTabs](c.session)
	pool.Forget[userTabs](c.session)
	pool.Forget[lastAction](c.session) // these alone would keep the session from ending
	c.afterReport = append(c.afterReport, c.session.CloseBrowser())
	c.Results = append(c.Results, result)
	c.ran(step.Browser.Do("close"))
	return nil
})

// toolAliases are the tools that became actions of browser_tabs. The unlisted
// browser_navigate_forward and browser_reload have no newer twin.
var toolAliases = map[string]string{
	"browser_tab_new":    "new",
	"browser_tab_list":   "list",
	"browser_tab_select": "select",
	"browser_tab_close":  "close",
}
